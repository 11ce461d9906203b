"""Motion from text, and the files and datasets around it."""

import argparse
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from importlib.metadata import version

COMMANDS = ("generate", "edit", "studio", "describe", "convert", "prepare", "evaluate", "write", "judge", "push")


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="motionupg", description=__doc__)
    parser.add_argument("--version", action="version", version=version("motionupg"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in COMMANDS:
        module = import_module(f"motionupg.apps.{name.replace('-', '_')}")
        summary = (module.__doc__ or "").splitlines()[0]
        command = commands.add_parser(name, help=summary, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(run=module.run)
    args = parser.parse_args(arguments)
    with one_line_errors():
        args.run(args)


@contextmanager
def one_line_errors() -> Iterator[None]:
    """End the program on bad input with its cause and no traceback."""
    try:
        yield
    except (ValueError, OSError) as error:
        print(f"error: {' '.join(str(error).split())}", file=sys.stderr)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
