"""Work in fixed batches, each kept on disk, so that a run can be killed, resumed and shared among processes."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
import torch
from tqdm import tqdm

from motionupg.formats.files import replacing

Arrays = dict[str, np.ndarray]
Job = Callable[[], Arrays]
Results = Mapping[str, Arrays]


class Processes:
    """The processes of `accelerate launch`, or this one alone."""

    def __init__(self, device: str) -> None:
        self.rank, self.count, self.device = 0, 1, device
        self.wait: Callable[[], None] = lambda: None
        self.main_first: Callable[[], AbstractContextManager] = nullcontext
        # Accelerate's state is global and can be set only once, so a lone process leaves it to its caller.
        if int(os.environ.get("WORLD_SIZE", 1)) > 1:
            from accelerate import PartialState

            state = PartialState(cpu=torch.device(device).type == "cpu")
            self.rank, self.count, self.device = state.process_index, state.num_processes, str(state.device)
            self.wait, self.main_first = state.wait_for_everyone, state.main_process_first


def batches(count: int, size: int) -> list[slice]:
    return [slice(start, start + size) for start in range(0, count, size)]


class Cache:
    """A folder of finished batches. A task is a list of jobs, whose arrays are joined along their first axis."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def fill(self, tasks: Mapping[str, Sequence[Job]], processes: Processes) -> None:
        """Run this process's share of the unfinished jobs, and wait for the other processes."""
        jobs = [(self._path(name, index), job) for name, own in tasks.items() for index, job in enumerate(own)]
        share = jobs[processes.rank :: processes.count]
        pending = [(path, job) for path, job in share if not path.exists()]
        done = len(share) - len(pending)
        for path, job in tqdm(
            pending, "evaluating", len(share), initial=done, unit="batch", disable=processes.rank > 0
        ):
            arrays = job()
            with replacing(path) as draft:
                np.savez(draft, allow_pickle=False, **arrays)
        processes.wait()

    def read(self, name: str, count: int) -> Arrays:
        parts = [self._read(self._path(name, index)) for index in range(count)]
        return {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}

    def _path(self, name: str, index: int) -> Path:
        return self.folder / f"{name}-{index}.npz"

    @staticmethod
    def _read(path: Path) -> Arrays:
        try:
            with np.load(path) as arrays:
                return dict(arrays)
        except (OSError, ValueError, EOFError, BadZipFile) as error:
            raise ValueError(f"the cached batch {path} is missing or damaged; delete it and run again") from error
