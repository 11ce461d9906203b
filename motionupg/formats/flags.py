"""Flags and keys as people type them. A wrong one is refused in a line, with the nearest right one."""

import argparse
import difflib
import re
from collections.abc import Iterable
from typing import Any, NoReturn


def known_name(given: object, known: Iterable[str], what: str) -> str:
    """The known name that differs from the given one in no more than its case, and in - or a space for _."""
    names = {_folded(name): name for name in known}
    if _folded(given) in names:
        return names[_folded(given)]
    raise ValueError(f"unknown {what} {given!r}; the nearest is {_nearest(given, names)!r}")


def _folded(name: object) -> str:
    return re.sub(r"[\s_-]+", "_", str(name).strip().lstrip("-").lower())


def _nearest(given: object, names: dict[str, str]) -> str:
    """A name that was cut short, as `model` or `batch_size`, is first completed."""
    key = _folded(given)[:100]
    longer = [name for name in names if name.startswith(f"{key}_")] or [n for n in names if n.endswith(f"_{key}")]
    return names[(longer or difflib.get_close_matches(key, names, 1, cutoff=0))[0]]


class Parser(argparse.ArgumentParser):
    """Raises ValueError where argparse would print its usage, which for a recipe fills several screens."""

    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}; see `{self.prog} --help`")

    def parse_args(self, args: Iterable[str] | None = None, namespace: Any = None) -> Any:
        parsed, left_over = self.parse_known_intermixed_args(args, namespace)
        for word in left_over:
            if word.startswith("-"):
                flags = {_folded(flag): flag for action in self._actions for flag in action.option_strings[::-1]}
                flag = word.partition("=")[0]
                raise ValueError(f"unknown flag {flag}; the nearest is {_nearest(flag, flags)}")
        if left_over:
            raise ValueError(f"unexpected {' '.join(left_over)!r}; put quotes round a text or a path with spaces in it")
        return parsed
