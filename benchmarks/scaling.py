"""Peak memory and time of `prepare` and of both trainers, on a folder of mocap and on several copies of it.

Each stage is a process of its own with a cold cache, and trains a small model for a number of steps in proportion to
the data. Memory is the largest resident size of any one process, mapped files included. Time is CPU time, of all.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parents[1]
SMALL_CODEC = "--encoder_width 8 --part_width 8 --decoder_width 16 --codebook_size 32 --code_dim 4"
SMALL_LLAMA = "{hidden_size: 48, intermediate_size: 64, num_hidden_layers: 1}"
STEPS = 20


def measure(command: list, home: Path) -> tuple[float, float]:
    """MiB and seconds."""
    log = home / "log.txt"
    with log.open("w") as output:
        environment = os.environ | {"HF_DATASETS_CACHE": str(home / "cache"), "OMP_NUM_THREADS": "1"}
        process = subprocess.Popen([sys.executable, *map(str, command)], stdout=output, stderr=output, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(log.read_text()[-2000:])
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10), usage.ru_utime + usage.ru_stime


def stages(folder: Path, copies: int, plain: bool) -> dict[str, tuple[float, float]]:
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        (home / "mocap").mkdir()
        for copy in range(copies):
            (home / "mocap" / f"copy{copy}").symlink_to(folder.resolve())
        run = [
            "--dataset",
            home / "data",
            "--max_steps",
            STEPS * copies,
            "--save_strategy",
            "no",
            "--mirror",
            not plain,
        ]
        commands = {
            "prepare": ["-m", "motionupg.apps.cli", "prepare", home / "mocap", "--follow-links", "-o", home / "data"],
            "motion tokenizer": [ROOT / "tokenizers/train_motion.py", *run, *SMALL_CODEC.split()],
            "language model": [ROOT / "recipes/pretrain.py", *run, "--architecture", SMALL_LLAMA],
        }
        commands["motion tokenizer"] += ["--output_dir", home / "codec"]
        commands["language model"] += ["--motion_tokenizer", home / "codec", "--output_dir", home / "model"]
        commands["language model"] += ["--speeds", 1] if plain else []
        results = {}
        for name, command in commands.items():
            results[name] = measure(command, home)
            print("{} x, {}: {:,.0f} MiB, {:,.0f} s".format(copies, name, *results[name]), flush=True)
        return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="as for `motionupg prepare`")
    parser.add_argument("--copies", type=int, default=10, help="default: %(default)s")
    parser.add_argument("--plain", action="store_true", help="no mirror images and one speed: a sixth of the encoding")
    args = parser.parse_args()
    small, large = stages(args.folder, 1, args.plain), stages(args.folder, args.copies, args.plain)
    for name in small:
        memory, time = (after / before for before, after in zip(small[name], large[name], strict=True))
        print(f"{name}, with {args.copies} times the data: {memory:.2f} times the memory, {time:.1f} times the time")


if __name__ == "__main__":
    main()
