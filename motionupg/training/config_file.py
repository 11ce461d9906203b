"""A recipe's `--config` file. A value is read as its flag would read it, not as YAML guesses: `no` may be a word."""

import os
import re
from argparse import Action, ArgumentTypeError
from collections.abc import Collection, Mapping
from typing import Any

import yaml

from motionupg.formats.files import MAX_TYPED_MB, parse_yaml, read_text
from motionupg.formats.flags import known_name

# With three decimals, the point may be one that marks thousands.
_WHOLE = re.compile(r"\d+(\.0{1,2}|(\.\d+)?e\+?\d{1,2})", re.IGNORECASE)
_KINDS = {"int": "a whole number such as 2000", "float": "a number such as 0.001 or 1e-3"}


def read_config_file(path: str, flags: Mapping[str, Action], optional: Collection[str]) -> dict[str, Any]:
    """flags: by their names. optional: those that may be null."""
    text = read_text(path, MAX_TYPED_MB).expandtabs(2).replace("\N{NO-BREAK SPACE}", " ")
    guessed, typed = parse_yaml(text, path), yaml.compose(text, yaml.SafeLoader)
    if guessed is None or typed is None:
        return {}
    if not isinstance(guessed, dict):
        raise ValueError(f"{path} must hold lines such as `max_steps: 100`, with a space after the colon")
    values: dict[str, Any] = {}
    for key, node in typed.value:
        try:
            name = known_name(key.value, flags, "config key")
            if name in values:
                raise ValueError(f"{name} is given twice")
            if guessed[key.value] is None and name not in optional:
                raise ValueError(f"{name} has no value")
            values[name] = _value(node, guessed[key.value], flags[name])
        except ValueError as error:
            raise ValueError(f"{path}, line {key.start_mark.line + 1}: {error}") from error
    return values


def _value(node: yaml.Node, guessed: Any, flag: Action) -> Any:
    if guessed is None:
        return None
    if flag.nargs == "+":
        return [_scalar(each, flag) for each in (node.value if isinstance(guessed, list) else [node])]
    # A flag that takes text may stand for more kinds of value than a command line can give.
    if flag.type in (str, dict) and not flag.choices and isinstance(guessed, bool | list | dict):
        return guessed
    return _scalar(node, flag)


def _scalar(node: yaml.Node, flag: Action) -> Any:
    convert: Any = flag.type
    if not isinstance(node, yaml.ScalarNode):
        raise ValueError(f"{flag.dest} takes one value here, not a list or a mapping")
    text = node.value.strip()
    if flag.choices:
        return convert(known_name(text, map(str, flag.choices), flag.dest))
    kind = convert.__name__
    if kind == "int" and _WHOLE.fullmatch(text) and float(text).is_integer():
        return int(float(text))
    if kind.endswith("bool") and text.lower() in yaml.SafeLoader.bool_values:
        return yaml.SafeLoader.bool_values[text.lower()]
    try:
        return convert(os.path.expanduser(text))  # noqa: PTH111  (Path would also rewrite text that is no path)
    except (ValueError, TypeError, ArgumentTypeError):
        wanted = "true or false" if kind.endswith("bool") else _KINDS.get(kind, f"a {kind}")
        wanted += ", or a list in [brackets]" if flag.nargs == "+" else ""
        raise ValueError(f"{flag.dest} must be {wanted}, not {text[:80]!r}") from None
