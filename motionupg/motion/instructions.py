"""Which parts of the body an instruction moves, and what it asks of them."""

import re
from collections.abc import Iterable, Sequence

from motionupg.body.parts import PART_NAMES
from motionupg.body.splicing import CARRYING_PARTS
from motionupg.motion.words import parts_named

ARMS, LEGS = ("left_arm", "right_arm"), ("left_leg", "right_leg")

_OWNER = r"(?:(?:the|a|your|his|her|their|both|left|right|upper) )*"
# A part that only says where another goes: "above the head", "to shoulder height".
_LANDMARK = re.compile(
    r"\b(?:above|over|on|onto|to|towards?|at|behind|near|beside|below|under|across|of|from|than|level with|"
    rf"touch\w*|scratch\w*|pat\w*|rub\w*) {_OWNER}\w+|\b\w+[- ](?:height|level|high)\b"
)
_CARRIES = re.compile(
    r"\b(?:(?:walk|run|jog|sprint|(?:side)?step|march|crawl|climb|shuffl|strid|stroll|travel|jump|leap|hop|bounc|skip|"
    r"spin|pivot|sit|kneel|crouch|squat|lung|stand|danc|balanc|fall)(?:[nptg]?(?:ing|ed)|e?s|e)?|ran|sat|stood|"
    rf"l(?:ie|ay)s? down|lying|all fours|(?:turn|rotat)(?:e?s|ing|ed|e)?\b"
    rf"(?! {_OWNER}(?:head|neck|torso|hand|arm|wrist|foot|leg|shoulder)))\b"
)
_IMPLIED = (
    (re.compile(r"\b(?:wav(?:e[sd]?|ing)|clap|punch|salut|shrug|gestur|point|reach|touch|scratch)"), ARMS),
    (re.compile(r"\b(?:look|nod|glanc)"), ("head",)),
)
_NEGATION = re.compile(
    r"(?:please )?(?:do(?:es)? not|don['\u2019]?t|never|no(?: more)?|stop(?!,| and\b| then\b)|remove|undo)\b ?", re.I
)
_OFF_THE_FLOOR = re.compile(
    r"\b(?:climb|[ad]e?scend|(?:up|down)?stair|ladder|(?:step)?stool|platform|ledge|bench|beam|ramp|slope|"
    r"(?:up|down)hill|sw[iau]m|hang\w* (?:from|on)|float|hover|fl(?:y|ies)|step\w* (?:up|down)\b|"
    r"(?:step|jump|hop|get|stand)\w* (?:up )?(?:onto|off|on an?)\b)",
    re.IGNORECASE,
)
_LOWERS = re.compile(r"\b(?:lower|drop|down)", re.IGNORECASE)


def parts_acting(text: str) -> tuple[str, ...]:
    """The parts that a text names, without those that are only a place."""
    return parts_named(_LANDMARK.sub("", " ".join(text.lower().split())))


def parts_moved(text: str) -> tuple[str, ...]:
    """The parts that must change to do what the text says. Where it does not tell, all of them."""
    text = " ".join(text.lower().split())
    moved: set[str] = set()
    for clause in re.split(r"[,;.]| then ", text):
        if _CARRIES.search(clause):
            return PART_NAMES
        implied = next((parts for words, parts in _IMPLIED if words.search(clause)), ())
        named = parts_acting(clause)
        if clause.strip() and not (named or implied):
            return PART_NAMES
        moved.update(named or implied)
    # Legs that both change cannot hold the pelvis where it was.
    moved.update(CARRYING_PARTS if set(LEGS) <= moved else ())
    return tuple(name for name in PART_NAMES if name in moved) or PART_NAMES


def checked_parts(parts: object) -> tuple[str, ...]:
    """Names as people type them, in a list or with commas between, in the order of `PART_NAMES`."""
    items = parts if isinstance(parts, Iterable) and not isinstance(parts, str) else [parts]
    names = [name.strip() for item in items for name in str(item).split(",") if name.strip()]
    groups = {name: (name,) for name in PART_NAMES} | {"arms": ARMS, "legs": LEGS, "all": PART_NAMES}
    chosen: set[str] = set()
    for name in names or [""]:
        if (key := re.sub(r"[\s-]+", "_", name.lower())) not in groups:
            raise ValueError(f"unknown part {name!r}; the parts are {', '.join(groups)}")
        chosen.update(groups[key])
    return tuple(name for name in PART_NAMES if name in chosen)


def forbidden(text: str) -> str | None:
    """What an instruction such as "do not wave" forbids; None if it asks for something."""
    return text[match.end() :] if (match := _NEGATION.match(text)) else None


def forbids_lowering(text: str) -> bool:
    return bool(_LOWERS.search(forbidden(text) or ""))


def leaves_floor(text: str) -> bool:
    """Whether the words put the body on something other than the floor."""
    return bool(_OFF_THE_FLOOR.search(text))


def at_rest(parts: Sequence[str]) -> str:
    """The words for parts that are to do nothing. A model learns from what bodies do, never from what they do not."""
    if set(parts) == set(PART_NAMES):
        return "stand still, both arms down"
    arms = [part.replace("_", " ") for part in parts if part in ARMS]
    words = ["both arms down" if len(arms) == 2 else f"{arm} down" for arm in arms[:1]]
    return ", ".join(words + ["stay upright"] * ("torso" in parts))
