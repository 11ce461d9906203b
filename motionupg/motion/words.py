"""What a text says about sides and body parts."""

import re
import unicodedata

from motionupg.body.parts import PART_NAMES

_SIDE_ENDINGS = r"(?:wards?|most|hand(?:ed)?|side)?"
_SIDED = re.compile(
    rf"\b(?:(?P<side>left|right)(?P<ending>{_SIDE_ENDINGS})|(?P<counter>(?:counter|anti)[- ]?)?clock[- ]?wise)\b",
    re.IGNORECASE,
)
_IDIOM = re.compile(r"right (?:away|angles?|side up)\b|left (?:off|over\b(?! (?:the )?right))\b", re.IGNORECASE)
# "Stops right after the jump" names no side, but "turns right after the jump" does.
_ADVERB = re.compile(r"right (?:after(?:wards?)?|before|now|there|here|next to|in front|where|back)\b", re.IGNORECASE)
_BEFORE_A_SIDE = re.compile(
    r"\b(?:the|his|her|their|your|its|my|to|and|or|then|go(?:es|ing)?|slightly|sharply|"
    r"(?:turn|veer|step|sidestep|lean|look|mov|walk|run|spin|shuffl|twist|jump|hop|curv|pivot|rotat|sway|fac)\w*) $",
    re.IGNORECASE,
)

_NOUNS = {
    "arm": r"(?:fore)?arms?|hands?|handed|elbows?|wrists?|shoulders?|fists?|palms?|fingers?|thumbs?",
    "leg": r"legs?|foot|feet|footed|knees?|ankles?|toes?|heels?|thighs?|shins?|calf|calves",
    "head": r"heads?|neck|chin|gaze",
    "torso": r"torso|body|waist|hips?|spine|chest|pelvis|trunk",
}
_NOUN = re.compile(
    r"\b(?P<before>(?:left|right)(?:(?: and | or |/)(?:the |your |his |her |their )?(?:left|right))?[- ]?"
    r"(?:(?:upper|lower|open|bent|straight) )?)?"
    rf"(?:{'|'.join(f'(?P<{part}>{nouns})' for part, nouns in _NOUNS.items())})\b"
    r"(?P<after> on (?:the|your|his|her|their) (?:left|right)\b"
    rf"(?! (?:{'|'.join(_NOUNS.values())})\b))?"
)


def mirror_words(text: str) -> str:
    """Exchange left with right and clockwise with counterclockwise, keeping the letter case."""
    return _SIDED.sub(_mirrored, text)


def words_in(text: str) -> list[str]:
    """Its runs of two or more letters, in lower case. One letter alone is a unit or what follows an apostrophe."""
    return re.findall(r"[^\W\d_]{2,}", unicodedata.normalize("NFKC", text).lower())


def parts_named(text: str) -> tuple[str, ...]:
    """The body parts that a text names, in the order of `PART_NAMES`. A limb without a side stands for both."""
    named: set[str] = set()
    for match in _NOUN.finditer(" ".join(text.lower().split())):
        part = next(part for part in _NOUNS if match[part])
        if part in PART_NAMES:
            named.add(part)
        else:
            sides = re.findall("left|right", match["before"] or match["after"] or "left right")
            named.update(f"{side}_{part}" for side in sides)
    return tuple(name for name in PART_NAMES if name in named)


def _mirrored(match: re.Match[str]) -> str:
    word, text, at = match[0], match.string, match.start()
    if match["side"]:
        before = text[max(0, at - 24) : at]
        if (_IDIOM.match(text, at) or _ADVERB.match(text, at)) and not _BEFORE_A_SIDE.search(before):
            return word
        other = ("right" if match["side"].lower() == "left" else "left") + match["ending"]
    else:
        other = "clockwise" if match["counter"] else "counterclockwise"
    if word.isupper():
        return other.upper()
    return other.capitalize() if word[0].isupper() else other
