"""Runs a recipe in this process, which saves the seconds that importing the training stack takes."""

import json
import runpy
import sys
from pathlib import Path
from unittest import mock

ROOT = Path(__file__).parents[1]


def arguments(**flags):
    words = []
    for name, value in flags.items():
        values = value if isinstance(value, list) else [json.dumps(value) if isinstance(value, dict) else value]
        words += [f"--{name}", *map(str, values)]
    return words


def run(script, **flags):
    """Bad input raises its ValueError here, where a user would see it as one line."""
    with mock.patch.object(sys, "argv", [script, *arguments(**flags)]):
        runpy.run_path(str(ROOT / script))["main"]()
    return flags.get("output_dir")
