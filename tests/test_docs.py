"""The README's and the tutorial's commands, read from those files, and every link in the docs."""

import json
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys

import pytest
import tiny
from poses import raising_hand, walking
from rigs import bvh_text

from motionupg import Motion
from recipes import QUICK, ROOT, arguments

TUTORIAL = ROOT / "docs" / "own-style.md"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
BRIEF = QUICK | {"max_steps": 1, "per_device_train_batch_size": 2}
# Flags that are added to a command, to make it quick.
SHRINKING = {
    "prepare": ["--workers", "2"],
    "generate": ["--duration", "1", "--no-planning"],
    "evaluate": ["--repeats", "1", "--sections", "tokenizer", "realism", "--conditions", "caption"],
    "tokenizers/train_motion.py": arguments(**tiny.TOKENIZER, **BRIEF),
    "recipes/pretrain.py": arguments(architecture=tiny.LLAMA, dataloader_num_workers=1, **BRIEF),
    "recipes/instruct.py": arguments(rehearsal_clips=1, rehearsal_prompts="walk", speeds=1, **BRIEF),
}


def steps(text, port):
    """Python's blocks whole, and the shell's a line at a time. Installing and `make` are left to `.ci/run`."""
    for language, block in re.findall(r"^```(bash|python)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
        for line in block.splitlines() if language == "bash" else ():
            words = shlex.split(re.sub(r"^(accelerate launch|python) ", "", line), comments=True)
            if words[0] not in ("pip", "make"):
                name = words[words[0] == "motionupg"]
                yield words + (["--port", str(port)] if name == "studio" else SHRINKING[name])
        if language == "python":
            yield block


def test_the_readme_and_the_tutorial_run_with_no_fork_compiler_or_deepspeed(tmp_path):
    pytest.importorskip("gradio")
    home = tmp_path / "Zoë's clone"
    for name in ("recipes", "tokenizers"):
        shutil.copytree(ROOT / name, home / name)
    (home / "my_mocap").mkdir()
    (home / "my_takes").mkdir()
    (home / "my_mocap/walk.bvh").write_text(bvh_text(walking(2.5)))
    (home / "my_mocap/raise.bvh").write_text(bvh_text(raising_hand(2.5)))
    (home / "my_mocap/metadata.csv").write_text("file_name,caption,split\nwalk.bvh,walk,train\nraise.bvh,raise,test\n")
    for number in range(1, 17):  # enough for two processes
        (home / f"my_takes/childish_walk_{number:02}.bvh").write_text(bvh_text(walking(2, 0.5 + number / 40)))
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    tutorial = TUTORIAL.read_text("utf-8").partition("## Measuring it")[0]
    (home / "steps.json").write_text(json.dumps([*steps(PAGES[0].read_text("utf-8") + tutorial, port)]))

    command = [sys.executable, "-X", "warn_default_encoding", ROOT / "tests/laptop.py", "steps.json"]
    done = subprocess.run(command, cwd=home, env=os.environ | {"PATH": ""}, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]

    assert [len(Motion.load(home / f"{name}.bvh")) for name in ("walk", "edited", "jump")] == [80, 80, 20]
    assert "a person jumps" in (home / "jump.html").read_text("utf-8")
    assert "motionupg studio" in (home / "studio.html").read_text("utf-8")
    assert json.loads((home / "runs/report/report.json").read_bytes())["scores"]["tokenizer"]
    drafted = re.search(r"```csv\n(.*?)```", tutorial, re.DOTALL)[1]
    assert (home / "my_takes/metadata.csv").read_text("utf-8-sig").startswith(drafted)
    assert (home / "childish.glb").read_bytes().startswith(b"glTF")
    assert "from `starter`" in (home / "runs/my-style/README.md").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text("utf-8"), flags=re.DOTALL)
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose):
        name, _, anchor = link.partition("#")
        target = page.parent / (name or page.name)
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], link
