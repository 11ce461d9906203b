"""A run's folder: whole checkpoints, which of them to go on from, and the finished model."""

import json
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from motionupg.formats.files import read_text
from motionupg.inference.cards import CARD
from motionupg.training.arguments import TrainingArguments
from motionupg.training.console import say

FINISHED = "config.json"
ADAPTER_FOLDER = "adapter"
SEAL = "run.json"
DRAFTS = ".partial"
LATEST = ("true", "last")
ADJUSTABLE = ("max_steps", "num_train_epochs", "learning_rate")


def refuse_finished(args: TrainingArguments) -> None:
    folder = Path(args.output_dir)
    if folder.is_file():
        raise ValueError(f"output_dir {folder} is a file")
    for name, what in ((FINISHED, "a finished run"), (CARD, f"a {CARD} that would be lost")):
        if (folder / name).exists() and not args.overwrite:
            raise ValueError(f"{folder} holds {what}; choose another --output_dir, or pass --overwrite")


def checkpoints(folder: Path) -> list[Path]:
    """Oldest first."""
    return sorted((path for path in folder.glob("*") if re.fullmatch(r"checkpoint-\d+", path.name)), key=step_of)


def step_of(checkpoint: Path) -> int:
    return int(checkpoint.name.rpartition("-")[2])


def sealed_settings(checkpoint: Path) -> dict[str, Any] | None:
    """The settings of the run that wrote a checkpoint, or None if any of its files is absent or cut short."""
    try:
        seal = json.loads(read_text(checkpoint / SEAL))
        whole = all((checkpoint / name).stat().st_size == size for name, size in seal["files"].items())
        return seal["settings"] if whole else None
    except (ValueError, OSError, KeyError):
        return None


def admit(draft: Path, args: TrainingArguments, settings: Mapping[str, Any], best: str | None) -> None:
    """Seal a checkpoint that every process has written, give it its name, and only then drop older ones."""
    folder = Path(args.output_dir)
    (draft / "training_args.bin").unlink(missing_ok=True)  # a pickle, with any Hub token in it
    files = {path.relative_to(draft).as_posix(): path.stat().st_size for path in draft.rglob("*") if path.is_file()}
    (draft / SEAL).write_text(json.dumps({"settings": settings, "files": files}, indent=1), encoding="utf-8")
    discard(folder / draft.name)
    draft.rename(folder / draft.name)
    older = [path for path in checkpoints(folder) if step_of(path) < step_of(draft) and sealed_settings(path)]
    if args.save_total_limit and args.save_total_limit > 0:
        for path in older[::-1][args.save_total_limit - 1 :]:
            if path.name != Path(best or "").name:
                discard(path)


def discard(path: Path) -> None:
    """A folder loses its name before its files, so that a kill leaves no half of it to be found."""
    if path.exists():
        (path.parent / DRAFTS).mkdir(exist_ok=True)
        shutil.rmtree(path.rename(path.parent / DRAFTS / "discarded"))


def resume_point(args: TrainingArguments, settings: Mapping[str, Any]) -> Path | None:
    """The checkpoint to go on from. One that is asked for by name may be given a new length or learning rate."""
    asked, folder = args.resume_from_checkpoint, Path(args.output_dir)
    if args.overwrite and not asked:
        return None
    found = [Path(asked)] if asked and str(asked).lower() not in LATEST else checkpoints(folder)
    for checkpoint in reversed(found):
        if (before := sealed_settings(checkpoint)) is not None:
            _refuse_changes(checkpoint, before, settings, ADJUSTABLE if asked else ())
            return checkpoint
        say(args, f"Passing over {checkpoint}, which is not a whole checkpoint.")
    if asked:
        raise ValueError(f"there is no whole checkpoint to resume from in {found[0] if len(found) == 1 else folder}")
    return None


def _refuse_changes(checkpoint: Path, before: Mapping, now: Mapping, allowed: tuple[str, ...]) -> None:
    changed = [name for name in now if before.get(name) != now[name] and name not in allowed]
    if not changed:
        return
    name = min(changed, key=lambda name: name in ADJUSTABLE)
    what = f"other {name}" if name.endswith("contents") else f"{name} {before.get(name)}, not {now[name]}"
    going_on = "pass --resume_from_checkpoint last to go on with the new value" if name in ADJUSTABLE else "restore it"
    raise ValueError(f"{checkpoint} was trained with {what}; {going_on}, or pass --overwrite to start again")


def move_in(draft: Path, folder: Path) -> None:
    """Move a finished model in with config.json after the weights, so that no folder looks finished and is not."""
    for stale in [
        folder / FINISHED,
        folder / CARD,
        *folder.glob("model*.safetensors*"),
        *folder.glob("tokenizer*.json"),
    ]:
        stale.unlink(missing_ok=True)
    discard(folder / ADAPTER_FOLDER)
    for path in sorted(draft.iterdir(), key=lambda path: (path.name == CARD, path.name == FINISHED)):
        path.replace(folder / path.name)
