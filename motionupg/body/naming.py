"""What a joint's name says, in the conventions of the common rigs."""

import re
from functools import lru_cache
from typing import NamedTuple

_SIDES = {"left": "left", "l": "left", "lft": "left", "right": "right", "r": "right", "rt": "right", "rgt": "right"}
_ROLES = {
    **dict.fromkeys(["hand", "wrist"], "wrist"),
    **dict.fromkeys(["foot", "ankle"], "ankle"),
    **dict.fromkeys(["pelvis", "hips", "hip"], "pelvis"),
    "neck": "neck",
    "head": "head",
}
_HELPER_WORDS = {"twist", "roll", "ik", "pole", "target", "ctrl", "mch", "end", "nub", "top"}
_FILLER_WORDS = {"joint", "jnt", "jt", "bone", "bind", "bn", "def", "j"}
_FINGER_WORDS = {
    "thumb": "thumb",
    "index": "index",
    "mid": "middle",
    "ring": "ring",
    "pink": "pinky",
    "little": "pinky",
}


class Name(NamedTuple):
    side: str
    """"left", "right" or ""."""
    role: str
    """"wrist", "ankle", "pelvis", "neck", "head" or "". Rigs disagree on what they call the joints in between."""
    helper: bool
    """The joint spreads a twist or steers a control, and is no joint of the body."""


@lru_cache(maxsize=4096)
def read_name(name: str) -> Name:
    """Read names such as mixamorig:LeftHand, lHand, Bip01 L Hand, hand_l, DEF-hand.L, L_Wrist and lhand."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", without_namespace(name))]
    words = [part for word in words for part in _unglue(word) if part not in _FILLER_WORDS]
    side = next((_SIDES[word] for word in reversed(words) if word in _SIDES), "")
    words = [word for word in words if word not in _SIDES]
    helper = not _HELPER_WORDS.isdisjoint(words)
    return Name(side, _ROLES.get(words[-1], "") if words and not helper else "", helper)


def finger_named(name: str) -> str:
    """The finger in a name such as LeftHandIndex2, lMid1, f_pinky.01.L or J_Bip_L_Little1, or ""."""
    return next((finger for word, finger in _FINGER_WORDS.items() if word in without_namespace(name).lower()), "")


def without_namespace(name: str) -> str:
    return re.split(r"[:|]", name)[-1]


def _unglue(word: str) -> tuple[str, ...]:
    """Split lefthand and lfoot, but leave lowerback and root alone."""
    for side in _SIDES:
        if word.startswith(side) and word.removeprefix(side) in _ROLES:
            return side, word.removeprefix(side)
    return (word,)
