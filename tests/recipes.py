"""Runs a recipe in this process, which saves the seconds that importing the training stack takes."""

import json
import os
import runpy
import socket
import subprocess
import sys
from pathlib import Path
from unittest import mock

from safetensors.torch import load_file

ROOT = Path(__file__).parents[1]
QUICK = {"max_steps": 2, "per_device_train_batch_size": 4, "save_strategy": "no", "disable_tqdm": True}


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


def distance(first, second):
    """The largest difference between two models' weights."""
    first, second = (load_file(folder / "model.safetensors") for folder in (first, second))
    assert first.keys() == second.keys()
    return max((first[name].double() - second[name].double()).abs().max().item() for name in first)


class Trap:
    """Unpickling it makes a folder."""

    def __init__(self, folder):
        self.folder = str(folder)

    def __reduce__(self):
        return os.makedirs, (self.folder, 0o777, True)


def job(script, **flags):
    return {"script": script, "flags": flags}


def run_apart(jobs, folder, launch=None, **environment):
    """Run jobs (see jobs.py) in a new process or, with the name of an accelerate config, in two."""
    (folder / "jobs.json").write_text(json.dumps(jobs, default=str))
    command = [sys.executable]
    if launch:
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        command += ["-m", "accelerate.commands.launch", "--config_file", f"accelerate_configs/{launch}.yaml"]
        command += ["--num_processes", "2", "--main_process_ip", "127.0.0.1", "--main_process_port", str(port)]
    own = {"CUDA_VISIBLE_DEVICES": "", "GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    return subprocess.run(
        [*command, "tests/jobs.py", folder / "jobs.json"],
        cwd=ROOT,
        env=os.environ | own | environment,
        capture_output=True,
        text=True,
        timeout=900,
    )
