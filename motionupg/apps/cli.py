"""Motion from text, and the files and datasets around it."""

import argparse
import io
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.metadata import version

from motionupg.formats.flags import Parser, known_name

COMMANDS = ("generate", "edit", "studio", "describe", "convert", "prepare", "evaluate", "write", "judge", "push")


def main(arguments: Sequence[str] | None = None) -> None:
    first, *rest = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    with one_line_errors():
        if first.startswith("-"):
            _overview().parse_args([first])
        name = known_name(first, COMMANDS, "command")
        module = import_module(f"motionupg.apps.{name}")
        parser = Parser(prog=f"motionupg {name}", description=module.__doc__)
        module.add_arguments(parser)
        module.run(parser.parse_args(rest))


def _overview() -> Parser:
    summaries = {name: (import_module(f"motionupg.apps.{name}").__doc__ or "").splitlines()[0] for name in COMMANDS}
    commands = "".join(f"  {name:<10}{summary}\n" for name, summary in summaries.items())
    parser = Parser(
        prog="motionupg",
        usage="%(prog)s COMMAND [--help] ...",
        description=f"{__doc__}\n\ncommands:\n{commands}",
        epilog='To begin: motionupg generate "a person jumps" -o jump.html',
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=version("motionupg"))
    return parser


@contextmanager
def one_line_errors() -> Iterator[None]:
    """End the program on bad input with its cause and no traceback. A warning takes one line too."""
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a pipe on Windows cannot take every file's name
    try:
        yield
    except (ValueError, OSError) as error:
        print(f"error: {' '.join(str(error).split())}", file=sys.stderr)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
