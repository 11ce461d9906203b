"""What one browser tab has made."""

from dataclasses import dataclass, field
from functools import cached_property
from tempfile import TemporaryDirectory

from motionupg.describing.asked_edits import drafted
from motionupg.motion.motion import Motion
from motionupg.motion.plan import Plan

MAX_STEPS = 50


@dataclass(eq=False)
class Version:
    """name: for its files. seed: None for a dropped-in take. sound: "music" or "speech", if it was made to one."""

    motion: Motion
    name: str
    seed: int | None = None
    sound: str | None = None

    @cached_property
    def plan(self) -> Plan:
        """The plan that an edit starts from: the motion's own, or else the describer's."""
        return drafted(self.motion).motion.plan


@dataclass
class Step:
    """The variations that one request gave. before: the version that it changed, if it changed one."""

    title: str
    versions: list[Version]
    before: Version | None = None
    chosen: int = 0

    @property
    def version(self) -> Version:
        return self.versions[self.chosen]


@dataclass
class History:
    """download: the folder of the last file written, which is removed when nothing refers to it any more."""

    done: list[Step] = field(default_factory=list)
    undone: list[Step] = field(default_factory=list)
    download: TemporaryDirectory | None = None

    @property
    def step(self) -> Step:
        if not self.done:
            raise ValueError("there is no motion yet: generate one, or drop in a take")
        return self.done[-1]

    def add(self, step: Step) -> None:
        self.done, self.undone = [*self.done, step][-MAX_STEPS:], []

    def choose(self, index: int) -> None:
        if index not in range(len(self.step.versions)):
            raise ValueError(f"there are only {len(self.step.versions)} variations to choose from")
        self.step.chosen = index

    def undo(self) -> None:
        if not self.done:
            raise ValueError("there is nothing to undo")
        self.undone.append(self.done.pop())

    def redo(self) -> None:
        if not self.undone:
            raise ValueError("there is nothing to redo")
        self.done.append(self.undone.pop())
