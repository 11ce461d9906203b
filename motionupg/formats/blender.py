"""FBX, in and out, through the user's own Blender."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from motionupg.formats.bvh import MAX_POSED_NODES

SETTING = "MOTIONUPG_BLENDER"
TIMEOUT_SECONDS = 1800
_USUAL_PLACES = ("blender", "/Applications/Blender.app/Contents/MacOS/Blender")
_SCRIPT = Path(__file__).with_name("blender_script.py")


def find_blender() -> str:
    chosen = os.environ.get(SETTING)
    for place in [os.path.expanduser(chosen)] if chosen else _USUAL_PLACES:  # noqa: PTH111
        if found := shutil.which(place):
            return found
    if chosen:
        raise ValueError(f"{SETTING} is {chosen}, which is not a program")
    raise ValueError(f"FBX needs Blender: put blender on the PATH, or set {SETTING} to the program")


def run_in_blender(script: Path, *arguments: object) -> None:
    """Run a script without a window, the user's add-ons or any script that a file holds."""
    command = [find_blender(), "--background", "--factory-startup", "--disable-autoexec", "-noaudio"]
    command += ["--python-exit-code", "1", "--python", str(script), "--", *map(str, arguments)]
    # A Blender that uses the system's Python looks for it on the PATH, and would find an active virtual environment's.
    environment = {name: value for name, value in os.environ.items() if name not in ("PYTHONPATH", "PYTHONHOME")}
    if os.name == "posix":
        environment["PATH"] = os.pathsep.join([os.defpath, environment.get("PATH", "")])
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", env=environment, timeout=TIMEOUT_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise ValueError(f"Blender did not finish within {TIMEOUT_SECONDS} s") from None
    if done.returncode:
        errors = re.findall(r"^\w*Error: (?!script failed)(.+)", done.stdout + done.stderr, re.MULTILINE)
        raise ValueError(f"Blender failed: {errors[-1] if errors else f'exit status {done.returncode}'}")


def convert(source: Path, target: Path, fps: float = 0, unit: float = 1, up: str = "y") -> None:
    """From .glb or .bvh to .fbx, at this rate and with this unit and up axis; or from .fbx to .glb or .npz."""
    run_in_blender(_SCRIPT, source.resolve(), target.resolve(), fps, unit, up.upper(), MAX_POSED_NODES)
    if not target.is_file():
        raise ValueError("Blender finished without writing its file")
