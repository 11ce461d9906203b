"""Whether a rewrite keeps the sides and body parts of the notes that it was written from."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from motionupg.body.skeleton import OTHER_SIDE
from motionupg.motion.plan import Plan
from motionupg.motion.words import mirror_words, parts_named

_ACTIONS = {
    "rises": r"rais\w+|lift\w*|ris(?:e|es|ing)|elevat\w+|up(?:wards?)?|overhead",
    "drops": r"lower(?:s|ed|ing)?(?! (?:body|leg|arm|back))|drop\w*|down(?:wards?)?",
    "bends": r"bend\w*|bent|flex\w*",
    "straightens": r"straight\w*|extend\w*|stretch\w*",
    "goes forward": r"forwards?|ahead|in front",
    "goes back": r"backwards?|back(?! (?:down|up|to)\b)|behind",
    "kicks": r"kick\w*",
    "waves": r"wav\w+",
    "turns": r"turn\w*|rotat\w+|pivot\w*|spin\w*|twist\w*|veer\w*",
    "leans": r"lean\w*|tilt\w*",
    "travels": r"(?:side)?step\w*|walk\w*|run\w*|travel\w*|shuffl\w+",
}
_CLAUSE_END = re.compile(r"[.,;:!?\n]|\b(?:(?<!left )(?<!right )and|and(?! (?:left|right))|while|then|as|before|but)\b")
_SIDE = re.compile(r"\b(left|right)(?:wards?)?\b((?:[- ](?:upper|lower))?[- ]\w+)?")
_PAIR = re.compile(r"\b(?:(?:fore)?arms|hands|elbows|wrists|shoulders|legs|feet|knees|ankles|(?:each|other) \w+)\b")
_TRAVEL = re.compile(r"\b(?:step|walk|run|jump|hop)\w* (forward|back)", re.IGNORECASE)


class _Claim(NamedTuple):
    side: str
    subject: str
    """arm, leg, or "" where the side is a direction"""
    action: str

    def mirror(self) -> "_Claim":
        return self._replace(side=OTHER_SIDE[self.side])


def objection(text: str, notes: Plan, caption: str = "") -> str | None:
    """Why `text` cannot stand for the notes, or None. Where the caption contradicts the notes, the notes hold."""
    source = ". ".join([notes.prose, *(line.text for line in notes.lines)])
    claims = list(_claims(text))
    starts: dict[_Claim, list[float]] = {}
    for start, _, words in [*notes.lines, (0.0, 0.0, notes.prose)]:
        for claim in set(_claims(words)):
            starts.setdefault(claim, []).append(start)
    if any(_swapped(claim, claims, starts) for claim in claims) or _fits_mirrored(claims, list(_claims(source))):
        return "swaps left and right"

    # "The body" is the whole person more often than the torso.
    named = _limbs(re.sub(r"(?i)(?<!upper )\bbody\b", "", text))
    allowed = {*parts_named(source), *parts_named(caption)}
    sided = {f"{claim.side}_{claim.subject}" for claim in claims if claim.subject}
    if named - _limbs(f"{source}. {caption}") or sided - allowed:
        return "adds a body part"
    if any(not claim.subject for claim in claims) and all(claim.subject for claim in [*starts, *_claims(caption)]):
        return "adds a direction"
    ways = {way.lower() for way in _TRAVEL.findall(text)}
    if any(not re.search(_ACTIONS[f"goes {way}"], f"{source}. {caption}".lower()) for way in ways):
        return "adds a direction"
    if 2 * len(_limbs(text) & _limbs(source)) < len(_limbs(source)):
        return "leaves out most body parts"
    return None


def _swapped(claim: _Claim, told: list[_Claim], starts: dict[_Claim, list[float]]) -> bool:
    other = claim.mirror()
    if other not in told:
        return other in starts and claim not in starts
    # Both sides are told, so only their order can be wrong. It is plain only where each side moves once.
    once = all(len(starts.get(side, ())) == told.count(side) == 1 for side in (claim, other))
    return once and starts[claim] > starts[other] and told.index(claim) < told.index(other)


def _fits_mirrored(told: list[_Claim], noted: list[_Claim]) -> bool:
    """In a long motion each side does everything at some time, and only the whole sequence shows a swap."""
    told, noted = ([claim for claim in claims if claim.action] for claims in (told, noted))
    straight, mirrored = (
        sum(block.size for block in SequenceMatcher(None, claims, noted, autojunk=False).get_matching_blocks())
        for claims in (told, [claim.mirror() for claim in told])
    )
    # The margin allows for two simultaneous movements told in either order.
    return mirrored > straight + 1


def _limbs(text: str) -> set[str]:
    return {part.split("_")[-1] for part in parts_named(text)}


def _claims(text: str) -> Iterator[_Claim]:
    """What the text says of each side, in order. A clause's actions belong to the first limb that it names."""
    for clause in _CLAUSE_END.split(" ".join(text.lower().split()).replace(" and the ", " , ")):
        actions = ["", *(action for action, words in _ACTIONS.items() if re.search(rf"\b(?:{words})\b", clause))]
        mentions: list[tuple[int, list[str]]] = [(m.start(), _sided(m[0])) for m in _PAIR.finditer(clause)]
        # A clause that mirroring leaves as it is has only idioms, such as "right after".
        for match in _SIDE.finditer(clause) if mirror_words(clause) != clause else ():
            if limbs := _sided(match[0]):
                mentions.append((match.start(), limbs))
            elif not parts_named(match[0]):
                yield from (_Claim(match[1], "", act) for act in actions if act in ("", "turns", "leans", "travels"))
        for place, (_, limbs) in enumerate(sorted(mentions)):
            for side, _, subject in (limb.partition("_") for limb in limbs):
                yield from (_Claim(side, subject, action) for action in (actions[:1] if place else actions))


def _sided(words: str) -> list[str]:
    return [part for part in parts_named(words) if "_" in part]
