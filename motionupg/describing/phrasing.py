"""Facts into words: plainly, or as variously as people write."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from motionupg.describing.grammar import BASE, ING, PAST, THIRD, Template, compile_template, draw, every_word
from motionupg.describing.kinds import GROUPS, IMPLIED, KINDS, SIDES, kind_name
from motionupg.describing.operators import Fact
from motionupg.describing.wording import CLAUSES, COUNTED, FRAGMENTS, LIMBS, MACROS, ROTATIONS, SUBJECTS
from motionupg.motion.plan import SNIPPET_SECONDS, Plan
from motionupg.motion.words import mirror_words

PLAIN_SHARE = 1 / 3
WHOLE_SHARE = 0.4
SALIENT_SHARE = 0.2
GIST_SHARE = 0.15

_SUBJECTS = [(compile_template(subject), determiners.split()) for subject, determiners in SUBJECTS]
_OPENING = compile_template("now|then|next|and|just|please|and then|start to|try to|continue to")
_THEN = compile_template(", then|, then| then| and then|, and then| and|{, after that|, next|, and afterwards}")
_MEANWHILE = compile_template(" and| and|,")
_TIMES = [compile_template(text) for text in ("||||once", "twice|two times|2 times", "three times|3 times")]
_OFTEN = compile_template("repeatedly|several times|a few times|again and again|")


class Voice(NamedTuple):
    """How one writer puts things: the form of the verbs, what comes before them, and the word before a body part."""

    form: int
    subject: str
    determiner: str


def phrase(facts: Sequence[Fact], rng: random.Random | None = None) -> Plan:
    """The facts as a plan, in which equal spans share a line. Without `rng`, in the plain wording."""
    if rng is not None and rng.random() < PLAIN_SHARE:
        rng = None
    spans: dict[tuple[int, int], list[str]] = defaultdict(list)
    implied = rng is not None and rng.random() < 0.15
    for kind, start, end in facts:
        if KINDS[kind].tier != IMPLIED or (implied and rng and rng.random() < 0.6):
            spans[start, end].append(kind)
    voice = _voice(rng, subject_share=0.15) if rng else None
    sentences = rng is not None and rng.random() < 0.15
    lines = []
    for (start, end), kinds in sorted(spans.items()):
        kinds.sort(key=lambda kind: KINDS[kind].rank)
        text = _varied_line(kinds, voice, rng) if voice and rng else ", ".join(map(plain_words, kinds))
        lines.append((start * SNIPPET_SECONDS, end * SNIPPET_SECONDS, _sentence(text) if sentences else text))
    return Plan(lines)


@cache
def plain_words(kind: str) -> str:
    """The one wording of a kind that says exactly it."""
    text = draw(compile_template(_expanded(KINDS[kind].family.plain, KINDS[kind].side)), None)
    return text.replace("@", "the").removeprefix("the ")


@cache
def all_words() -> frozenset[str]:
    """Whatever `phrase` and `summarize` can write between two spaces."""
    templates = [_OPENING, _THEN, _MEANWHILE, _OFTEN, *_TIMES, *(subject for subject, _ in _SUBJECTS)]
    for kind, each in KINDS.items():
        for fragment, wordings in enumerate((CLAUSES, FRAGMENTS)):
            forms = (BASE, THIRD, ING, PAST) if each.family.name in wordings else ()
            templates += [_template(kind, form, bool(fragment)) for form in forms]
    fixed = ["while is the your their his her", *map(plain_words, KINDS), *(own for _, own in SUBJECTS)]
    return frozenset(" ".join(fixed).split()).union(*map(every_word, templates))


def thin(facts: Sequence[Fact], rng: random.Random) -> list[Fact]:
    """The facts that a person might have typed: all, some whole groups of them, or the most striking group or two."""
    choice = rng.random()
    if choice < WHOLE_SHARE:
        return list(facts)
    if choice < WHOLE_SHARE + SALIENT_SHARE:
        kept = {KINDS[chosen[0].kind].group for chosen in _salient(facts, rng, rng.choice((1, 1, 2)))} | {IMPLIED}
    else:
        kept = {group for group in GROUPS if rng.random() < (0.35 if group.endswith("details") else 0.75)}
    return [fact for fact in facts if KINDS[fact.kind].group in kept]


def gist(facts: Sequence[Fact]) -> list[Fact]:
    """Without the facts that are slight beside the most striking one, which no caption could foretell."""
    worth = _worth(_by_kind(facts))
    least = GIST_SHARE * max(worth.values(), default=0.0)
    return [fact for fact in facts if fact.kind in worth and worth[fact.kind] >= least]


def summarize(facts: Sequence[Fact], rng: random.Random) -> str:
    """A caption as a user would type it, of the one to three most striking things in their order; "" if none."""
    chosen = sorted(_salient(facts, rng, rng.choice((1, 1, 2, 2, 3))), key=lambda same: same[0].start)
    voice = _voice(rng, subject_share=0.65)
    text, previous = voice.subject, None
    for same in chosen:
        first, form = same[0], voice.form
        if previous and first.start >= previous.end - 1 and first.start > previous.start:
            text += draw(_THEN, rng)
        elif previous and rng.random() < 0.4:
            text, form = text + " while", ING
        elif previous:
            text += draw(_MEANWHILE, rng)
        text += " " + _worded(first.kind, form, voice.determiner, rng, fragment=not voice.subject and len(chosen) == 1)
        if KINDS[first.kind].family.name in COUNTED and all(end - start <= 3 for _, start, end in same):
            text += " " + draw(_TIMES[len(same) - 1] if len(same) <= len(_TIMES) else _OFTEN, rng)
        previous = first
    if not chosen:
        return ""
    text = " ".join(text.split()).replace(" ,", ",")
    style = rng.random()
    return _sentence(text) if style < 0.15 else text + "." if style < 0.35 else text


def _by_kind(facts: Sequence[Fact]) -> dict[str, list[Fact]]:
    """Only the kinds that a caption might mention."""
    by_kind: dict[str, list[Fact]] = defaultdict(list)
    for fact in facts:
        if KINDS[fact.kind].family.weight:
            by_kind[fact.kind].append(fact)
    return by_kind


def _worth(by_kind: dict[str, list[Fact]]) -> dict[str, float]:
    return {
        kind: KINDS[kind].family.weight * sum(end - start for _, start, end in same) ** 0.5
        for kind, same in by_kind.items()
    }


def _salient(facts: Sequence[Fact], rng: random.Random, count: int) -> list[list[Fact]]:
    """Up to `count` kinds, and the other side of any of them that is as striking, each with all its facts."""
    by_kind = _by_kind(facts)
    worth = _worth(by_kind)
    ranked = sorted(worth, key=lambda kind: -worth[kind] * (0.5 + rng.random()))
    chosen: list[str] = []
    for kind in ranked:
        if len(chosen) >= count or (chosen and worth[kind] < 0.25 * worth[chosen[0]]):
            break
        # Naming one side of what both sides did would teach that the side means nothing.
        family = KINDS[kind].family
        sides = [name for side in family.sides if (name := kind_name(family.name, side)) in worth]
        sides = [
            name for name in sides if worth[name] > 0.7 * max(map(worth.__getitem__, sides)) and name not in chosen
        ]
        if len(chosen) + len(sides) <= 3:
            chosen += sides
    return [by_kind[kind] for kind in chosen]


def _voice(rng: random.Random, subject_share: float) -> Voice:
    if rng.random() < subject_share:
        template, determiners = rng.choice(_SUBJECTS)
        form = rng.choice((THIRD,) * 7 + (ING, ING, PAST))
        subject = draw(template, rng) + (" is" if form == ING and rng.random() < 0.8 else "")
        return Voice(form, subject, rng.choice(determiners))
    form = rng.choice((BASE,) * 4 + (THIRD, ING))
    return Voice(
        form, "", rng.choice(("the", "the", "your", "your", "") if form == BASE else ("the", "their", "his", "her", ""))
    )


def _varied_line(kinds: list[str], voice: Voice, rng: random.Random) -> str:
    clauses = []
    for kind in kinds:
        family, side = KINDS[kind][:2]
        split = side == "both" and rng.random() < 0.12
        for name in [kind_name(family.name, one) for one in rng.sample(SIDES, 2)] if split else [kind]:
            clauses.append(_worded(name, voice.form, voice.determiner, rng, fragment=not voice.subject))
    if len(clauses) > 1 and rng.random() < 0.5:
        rng.shuffle(clauses)
    text = (" and " if len(clauses) == 2 and rng.random() < 0.6 else ", ").join(clauses)
    if voice.subject:
        return f"{voice.subject} {text}"
    return f"{draw(_OPENING, rng)} {text}" if voice.form == BASE and rng.random() < 0.05 else text


def _worded(kind: str, form: int, determiner: str, rng: random.Random, fragment: bool) -> str:
    name = KINDS[kind].family.name
    if name not in CLAUSES or (fragment and rng.random() < 0.08):
        return plain_words(kind)
    template = _template(kind, form, fragment and name in FRAGMENTS and rng.random() < 0.2)
    return " ".join(draw(template, rng).replace("@", determiner).split())


@cache
def _template(kind: str, form: int, fragment: bool) -> Template:
    family, side = KINDS[kind][:2]
    return compile_template(_expanded((FRAGMENTS if fragment else CLAUSES)[family.name], side), form)


def _expanded(text: str, side: str) -> str:
    macros = MACROS | {noun: forms[side == "both"] for noun, forms in LIMBS.items()}
    macros["rotation"] = ROTATIONS.get(side, "")
    macros["sided"] = "{two-handed|double}" if side == "both" else "{#-handed|# hand|# arm|#-hand}"
    while "$" in text:
        text = re.sub(r"\$([a-z]+)", lambda match: macros[match[1]], text)
    return text.replace("#", "left and right" if side == "both" else side).replace("%", mirror_words(side))


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:] + "."
