"""Run by test_docs.py: carries out commands in one process, with what macOS and Windows lack taken away.

The argument is a JSON file. Each item is the words of a command, or Python's text.
"""

import gc
import json
import multiprocessing
import os
import pickle
import runpy
import sys
import time
import warnings
from pathlib import Path
from unittest import mock
from urllib.request import ProxyHandler, build_opener


def refuse_forks(event, _):
    if event in ("os.fork", "os.forkpty"):
        raise RuntimeError("there is no fork here")


def sending_as_to_a_worker(build):
    """A worker takes seconds to start, so most loaders have none. What they would send to one must still pickle."""

    def checked(loader, dataset, *arguments, **options):
        pickle.dumps((dataset, options.get("collate_fn")))
        build(loader, dataset, *arguments, **options)

    return checked


def visit_and_stop(port):
    def sleep(_):
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/") as page:
            Path("studio.html").write_bytes(page.read())
        raise KeyboardInterrupt

    return mock.patch("motionupg.apps.studio.time", mock.Mock(time, sleep=sleep))


def carry_out(words):
    from motionupg.apps.cli import main

    if words[0] != "motionupg":
        with mock.patch.object(sys, "argv", words):
            runpy.run_path(words[0], run_name="__main__")
    elif words[1] != "studio":
        main(words[1:])
    else:
        try:
            with visit_and_stop(words[-1]):
                main(words[1:])
        except SystemExit as stop:
            assert stop.code == 130


if __name__ == "__main__":
    gc.set_threshold(50_000)
    multiprocessing.set_start_method("spawn")
    sys.addaudithook(refuse_forks)
    sys.modules["deepspeed"] = None
    warnings.filterwarnings("error", category=EncodingWarning, module="motionupg")
    from torch.utils.data import DataLoader

    DataLoader.__init__ = sending_as_to_a_worker(DataLoader.__init__)
    for step in json.loads(Path(sys.argv[1]).read_bytes()):
        print(f"$ {step}", flush=True)
        gc.freeze()
        exec(step, {}) if isinstance(step, str) else carry_out(step)
    sys.stdout.flush()
    os._exit(0)  # tearing torch down takes a second
