"""Facts into words: plainly, or as variously as people write."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from motionupg.describing.everyday_wording import ASIDES
from motionupg.describing.grammar import BASE, ING, PAST, THIRD, Template, compile_template, draw, every_word
from motionupg.describing.kinds import IMPLIED, KINDS, SIDES, kind_name
from motionupg.describing.operators import Fact
from motionupg.describing.selection import striking
from motionupg.describing.wording import CLAUSES, COUNTED, FRAGMENTS, LIMBS, MACROS, ROTATIONS, SUBJECTS, UNSIDED
from motionupg.motion.plan import SNIPPET_SECONDS, Plan
from motionupg.motion.words import mirror_words

PLAIN_SHARE = 1 / 3
UNSIDED_SHARE = 0.08
_WORDINGS = {"clause": CLAUSES, "fragment": FRAGMENTS, "unsided": UNSIDED}

_SUBJECTS = [(compile_template(subject), determiners.split()) for subject, determiners in SUBJECTS]
_ASIDE = compile_template(ASIDES)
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


def reword(kinds: list[str], rng: random.Random) -> str:
    """One line of a plan, as variously as `phrase` writes it."""
    if rng.random() < PLAIN_SHARE / 3:
        return ", ".join(map(plain_words, kinds))
    return _varied_line(kinds, _voice(rng, subject_share=0.15), rng)


@cache
def plain_words(kind: str) -> str:
    """The one wording of a kind that says exactly it."""
    text = draw(compile_template(_expanded(KINDS[kind].family.plain, KINDS[kind].side)), None)
    return text.replace("@", "the").removeprefix("the ")


@cache
def all_words() -> frozenset[str]:
    """Whatever `phrase` and `summarize` can write between two spaces."""
    templates = [_ASIDE, _OPENING, _THEN, _MEANWHILE, _OFTEN, *_TIMES, *(subject for subject, _ in _SUBJECTS)]
    for kind, each in KINDS.items():
        for table, wordings in _WORDINGS.items():
            forms = (BASE, THIRD, ING, PAST) if each.family.name in wordings else ()
            templates += [_template(kind, form, table) for form in forms]
    fixed = ["while is the your their his her", *map(plain_words, KINDS), *(own for _, own in SUBJECTS)]
    return frozenset(" ".join(fixed).split()).union(*map(every_word, templates))


def summarize(facts: Sequence[Fact], rng: random.Random) -> str:
    """A caption as a user would type it, of the one to three most striking things in their order; "" if none."""
    return caption_for(striking(facts, rng), rng)


def caption_for(chosen: Sequence[Sequence[Fact]], rng: random.Random) -> str:
    """chosen: the facts of each kind that it is to name."""
    chosen = sorted(chosen, key=lambda same: same[0].start)
    voice = _voice(rng, subject_share=0.65)
    text, previous, families = voice.subject, None, [KINDS[same[0].kind].family for same in chosen]
    for same in chosen:
        first, form = same[0], voice.form
        if previous and first.start >= previous.end - 1 and first.start > previous.start:
            text += draw(_THEN, rng)
        elif previous and rng.random() < 0.4:
            text, form = text + " while", ING
        elif previous:
            text += draw(_MEANWHILE, rng)
        alone = families.count(KINDS[first.kind].family) == 1
        text += " " + _worded(first.kind, form, voice.determiner, rng, not voice.subject and len(chosen) == 1, alone)
        if KINDS[first.kind].family.name in COUNTED and all(end - start <= 3 for _, start, end in same):
            text += " " + draw(_TIMES[len(same) - 1] if len(same) <= len(_TIMES) else _OFTEN, rng)
        previous = first
        if rng.random() < 0.25 / len(chosen):
            text += " " + draw(_ASIDE, rng)
    if not chosen:
        return ""
    if rng.random() < 0.07:
        text = f"{draw(_ASIDE, rng)}, {text}"
    text = " ".join(text.split()).replace(" ,", ",")
    style = rng.random()
    return _sentence(text) if style < 0.15 else text + "." if style < 0.35 else text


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
            clauses.append(_worded(name, voice.form, voice.determiner, rng, not voice.subject, alone=not split))
    if len(clauses) > 1 and rng.random() < 0.5:
        rng.shuffle(clauses)
    text = (" and " if len(clauses) == 2 and rng.random() < 0.6 else ", ").join(clauses)
    if rng.random() < 0.06:
        text += " " + " ".join(draw(_ASIDE, rng).split())
    if voice.subject:
        return f"{voice.subject} {text}"
    return f"{draw(_OPENING, rng)} {text}" if voice.form == BASE and rng.random() < 0.05 else text


def _worded(kind: str, form: int, determiner: str, rng: random.Random, fragment: bool, alone: bool) -> str:
    """alone: the other side does not do the same, so the side may go unsaid."""
    name = KINDS[kind].family.name
    if name not in CLAUSES or (fragment and rng.random() < 0.08):
        return plain_words(kind)
    table = "fragment" if fragment and name in FRAGMENTS and rng.random() < 0.2 else "clause"
    if alone and KINDS[kind].side in SIDES and name in UNSIDED and rng.random() < UNSIDED_SHARE:
        table = "unsided"
    return " ".join(draw(_template(kind, form, table), rng).replace("@", determiner).split())


@cache
def _template(kind: str, form: int, table: str) -> Template:
    family, side = KINDS[kind][:2]
    return compile_template(_expanded(_WORDINGS[table][family.name], side), form)


def _expanded(text: str, side: str) -> str:
    macros = MACROS | {noun: forms[side == "both"] for noun, forms in LIMBS.items()}
    macros["rotation"] = ROTATIONS.get(side, "")
    macros["sided"] = "{two-handed|double}" if side == "both" else "{#-handed|# hand|# arm|#-hand}"
    while "$" in text:
        text = re.sub(r"\$([a-z]+)", lambda match: macros[match[1]], text)
    return text.replace("#", "left and right" if side == "both" else side).replace("%", mirror_words(side))


def _sentence(text: str) -> str:
    return text[0].upper() + text[1:] + "."
