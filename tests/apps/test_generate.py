import subprocess
import sys

import pytest

from motionupg import Motion
from motionupg.apps.cli import main


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([" "], "the prompt is empty"),
        (["walk", "--duration", "0"], "the duration must be"),
        (["--plan", "3-1s: jump"], "3-1s"),
        (["--music", "absent.wav"], "absent.wav"),
        (["walk", "--duraton", "2"], "unknown flag --duraton; the nearest is --duration"),
        (["walk", "--duration", "long"], "--duration: invalid float value: 'long'"),
        (["a", "person", "walks"], "unexpected 'person walks'; put quotes"),
        (["walk"], "no checkpoint folder"),
    ],
)
def test_bad_input_is_refused_in_one_line_before_the_model_is_sought(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    with pytest.raises(SystemExit, match="1"):
        main(["generate", *arguments, "--model", str(tmp_path / "absent model")])
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not list(tmp_path.iterdir())


def test_a_one_off_call_imports_no_training_stack_and_no_compiler(tmp_path):
    program = "import sys; from motionupg.apps.cli import main; main(); print(*sys.modules)"
    command = [sys.executable, "-c", program, "generate", "jump", "--duration", "1", "-o", tmp_path / "jump.npz"]
    imported = set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.split())
    assert len(Motion.load(tmp_path / "jump.npz")) == 20 and "motionupg.model.sampling" in imported
    training = {"trl", "peft", "datasets", "deepspeed", "transformers.trainer", "motionupg.training"}
    assert not imported & {*training, "torch._inductor.compile_fx"}
