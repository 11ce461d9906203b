"""A small grammar for wording: `{a|b|}` chooses, and `verb~` takes the form that the sentence needs."""

import random
import re

BASE, THIRD, ING, PAST = range(4)

Template = tuple["str | list[Template]", ...]

_TOKEN = re.compile(r"[{|}]|[^{|}]+")
_DOUBLING = {"step", "sidestep", "hop", "jog", "run", "sit", "squat", "spin", "clap", "drop", "put", "get", "jab"}
_DOUBLING |= {"stop", "tip", "bob", "dip", "flop", "let", "trot"}
_DOUBLING |= {"begin", "flag", "flap", "grab", "hit", "pat", "plod", "plop", "pop", "prop", "rub", "set", "skip"}
_DOUBLING |= {"slap", "slug", "snap", "spar", "tap", "wag", "whip"}
_PAST = {
    "run": "ran", "sit": "sat", "spin": "spun", "put": "put", "get": "got", "go": "went", "do": "did", "let": "let",
    "take": "took", "make": "made", "hold": "held", "keep": "kept", "bring": "brought", "throw": "threw",
    "bend": "bent", "stand": "stood", "lie": "lay", "kneel": "knelt", "swing": "swung", "rise": "rose",
    "come": "came", "stick": "stuck", "spread": "spread", "spring": "sprang", "give": "gave", "sink": "sank",
    "creep": "crept", "stride": "strode", "slide": "slid", "freeze": "froze", "strike": "struck", "hang": "hung",
    "shake": "shook", "lay": "laid", "draw": "drew", "begin": "began", "break": "broke", "burst": "burst",
    "arise": "arose", "catch": "caught", "drink": "drank", "drive": "drove", "eat": "ate", "fall": "fell",
    "flee": "fled", "fling": "flung", "fly": "flew", "have": "had", "hide": "hid", "hit": "hit",
    "say": "said", "send": "sent", "set": "set", "shoot": "shot", "sleep": "slept", "speed": "sped", "tear": "tore",
    "sweep": "swept", "thrust": "thrust", "tread": "trod", "wind": "wound", "withdraw": "withdrew",
}  # fmt: skip
_IRREGULAR = {("have", THIRD): "has", ("pogo", THIRD): "pogos"}
_IRREGULAR |= {("lie", ING): "lying", ("flee", ING): "fleeing", ("knee", ING): "kneeing"}


def inflect(verb: str, form: int) -> str:
    if form == BASE:
        return verb
    if (verb, form) in _IRREGULAR:
        return _IRREGULAR[verb, form]
    consonant_y = re.search(r"[^aeiou]y$", verb)
    if form == THIRD:
        return (
            verb[:-1] + "ies" if consonant_y else verb + ("es" if verb.endswith(("ch", "sh", "s", "x", "o")) else "s")
        )
    stem = verb + verb[-1] if verb in _DOUBLING else verb.removesuffix("e")
    if form == ING:
        return stem + "ing"
    return _PAST.get(verb) or (verb[:-1] + "ied" if consonant_y else stem + "ed")


def compile_template(text: str, form: int = BASE) -> Template:
    """A sequence of words and choices; a choice is a list of such sequences."""
    text = re.sub(r"(\w+)~", lambda match: inflect(match[1], form), text)
    stack: list[list[list]] = [[[]]]
    for token in _TOKEN.findall(text):
        if token == "{":
            stack.append([[]])
        elif token == "|":
            stack[-1].append([])
        elif token == "}":
            choice = [tuple(sequence) for sequence in stack.pop()]
            stack[-1][-1].append(choice)
        else:
            stack[-1][-1].append(token)
    (alternatives,) = stack
    return ([tuple(sequence) for sequence in alternatives],)


def draw(template: Template, rng: random.Random | None) -> str:
    """One wording; without `rng`, that of every first alternative. Empty choices leave spare spaces."""
    text = ""
    for item in template:
        text += item if isinstance(item, str) else draw(item[int(rng.random() * len(item)) if rng else 0], rng)
    return text


def every_word(template: Template) -> set[str]:
    """All that can stand between two spaces in its wordings, without listing the wordings."""
    finished: set[str] = set()

    def walk(sequence: Template, begun: set[str]) -> set[str]:
        for item in sequence:
            if not isinstance(item, str):
                begun = set().union(*(walk(choice, begun) for choice in item))
                continue
            first, *rest = item.split(" ")
            begun = {start + first for start in begun}
            if rest:
                finished.update(begun, rest[:-1])
                begun = {rest[-1]}
        return begun

    return (walk(template, {""}) | finished) - {""}
