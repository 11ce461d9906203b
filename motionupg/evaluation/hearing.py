"""The sections on speech and music: motion is generated for the whole of each held-out recording's sound."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from motionupg.body.skeleton import BODY_JOINT_COUNT, FPS, HAND_JOINT_COUNT
from motionupg.evaluation import dance, gesture, metrics
from motionupg.evaluation.beats import can_find_beats, music_beats, speech_onsets
from motionupg.evaluation.jobs import Arrays, Job, Results, batches
from motionupg.evaluation.protocol import SOUND_SECTIONS, Protocol
from motionupg.evaluation.recordings import Recording, recordings
from motionupg.evaluation.subject import Output, Subject
from motionupg.formats.arrays import read_npy
from motionupg.formats.audio import AUDIO_RATE

Work = Iterator[tuple[str, Callable[[], float]]]

SHOWN_FRAMES = 20 * FPS
TRAINING_RECORDINGS = 200
SMPLX_JOINTS = 55


class Hearing(ABC):
    """One section. Its rows are `real`, `mismatched`, and the model's `unplanned` and `planned`."""

    section: str
    sound: str
    timing: str
    """The metric of each recording's timing."""

    def __init__(self, splits: Any, protocol: Protocol, subject: Subject) -> None:
        self.splits, self.protocol, self.subject = splits, protocol, subject
        self.takes = recordings(splits[protocol.split], self.sound, protocol.max_clips)
        rows = {"unplanned": "caption" in protocol.conditions, "planned": protocol.headline != "caption"}
        self.generated = [row for row, wanted in rows.items() if wanted]
        self.rows = ["real", *["mismatched"] * (len(self.takes) > 1 and can_find_beats()), *self.generated]

    @abstractmethod
    def facts(self) -> dict[str, Any]:
        """What the scores depend on, beside the model and the data."""

    @abstractmethod
    def caveat(self) -> str:
        """Why the scores differ from published ones."""

    @abstractmethod
    def _timing(self, joints: np.ndarray, wave: np.ndarray) -> tuple[float, float]:
        """The score, which is NaN if the sound has no beats, and its weight."""

    @abstractmethod
    def _describe(self, joints: np.ndarray) -> Arrays:
        """What the other metrics need of one motion, with a first axis to join along."""

    @abstractmethod
    def _distances(self, row: str, results: Results) -> Work: ...

    def task(self, row: str) -> str:
        return f"{self.sound}_{row}"

    def fixed_tasks(self) -> dict[str, list[Job]]:
        """Those that are the same in every repeat."""
        real = [row for row in self.rows if row not in self.generated]
        return {self.task(row): self._jobs(partial(self._real, row), len(self.takes)) for row in real}

    def tasks(self, rng: np.random.Generator, keep_joints: bool) -> dict[str, list[Job]]:
        seeds = rng.integers(2**31, size=len(self.takes)).tolist()
        return {
            self.task(row): self._jobs(partial(self._generate, row, seeds, keep_joints), len(self.takes))
            for row in self.generated
        }

    def figures(self, row: str, results: Results) -> Work:
        """Each metric's name, and a function that gives it or raises TooFewClips."""
        arrays = results[self.task(row)]
        if can_find_beats():
            yield self.timing, partial(self._mean_timing, arrays)
        if row != "mismatched" and arrays["finite"].any():
            yield from self._distances(row, results)

    def _mean_timing(self, arrays: Arrays) -> float:
        scored = np.isfinite(arrays["timing"])
        metrics.require(self.timing.upper(), int(scored.sum()), 1, f"recording with beats in its {self.sound}")
        return float(np.average(arrays["timing"][scored], weights=arrays["weight"][scored]))

    def _jobs(self, work: Callable[[slice], Arrays], count: int) -> list[Job]:
        return [partial(work, part) for part in batches(count, self.protocol.batch_size)]

    def _real(self, row: str, part: slice) -> Arrays:
        # A dataset's neighbours often share a piece of music, so the other sound comes from far down the list.
        others = np.roll(np.arange(len(self.takes)), len(self.takes) // 2 * (row == "mismatched"))
        pairs = zip(self.takes[part], others[part], strict=True)
        return _joined([self._measure(take.joints(), self.takes[other].wave()) for take, other in pairs])

    def _generate(self, row: str, seeds: Sequence[int], keep_joints: bool, part: slice) -> Arrays:
        waves = [take.wave() for take in self.takes[part]]
        outputs = self.subject.follow(self.sound, waves, seeds[part], planning=row == "planned")
        arrays = _joined([self._measure(output.joints, wave) for output, wave in zip(outputs, waves, strict=True)])
        arrays["plans"] = np.array([_shown_plan(output) for output in outputs])
        if keep_joints:
            shape = (HAND_JOINT_COUNT if self.subject.has_hands else BODY_JOINT_COUNT, 3)
            shown = [output.joints[:SHOWN_FRAMES] for output in outputs if output.finite]
            arrays["joints"] = np.concatenate([np.zeros((0, *shape), np.float32), *shown])
        return arrays

    def _measure(self, joints: np.ndarray, wave: np.ndarray) -> Arrays:
        frames, finite = min(len(joints), round(len(wave) / AUDIO_RATE * FPS)), bool(np.isfinite(joints).all())
        timing, weight = np.nan, 0.0
        if finite and can_find_beats():
            timing, weight = self._timing(joints[:frames], wave[: frames * AUDIO_RATE // FPS])
        described = self._describe(joints if finite else self.takes[0].joints())
        return {
            **{name: values if finite else values[:0] for name, values in described.items()},
            **{name: np.array([value]) for name, value in (("finite", finite), ("timing", timing), ("weight", weight))},
        }


class Dances(Hearing):
    section, sound, timing = "music_to_dance", "music", "bas"

    @cached_property
    def _variant(self) -> dance.DanceProtocol:
        return dance.PROTOCOLS[self.protocol.dance_protocol]

    @cached_property
    def _all(self) -> list[Recording]:
        return [take for split in self.splits.values() for take in recordings(split, self.sound)]

    def facts(self) -> dict[str, Any]:
        return {"recordings": len(self.takes), "real_dances": len(self._all), "protocol": self._variant.name}

    def caveat(self) -> str:
        name, fps, _, _ = self._variant
        return (
            f"The dance metrics follow {name}, but on HumanML3D's 22-joint body, turned to face +Z and interpolated "
            f"from {FPS} to {fps} fps. They differ from published scores, so compare them with real motion's here."
        )

    def fixed_tasks(self) -> dict[str, list[Job]]:
        def features(part: slice) -> Arrays:
            return _joined([self._describe(take.joints()) for take in self._all[part]])

        return super().fixed_tasks() | {self.task("dataset"): self._jobs(features, len(self._all))}

    def _timing(self, joints: np.ndarray, wave: np.ndarray) -> tuple[float, float]:
        return dance.beat_align_score(joints, music_beats(wave, self._variant.fps), self._variant), 1

    def _describe(self, joints: np.ndarray) -> Arrays:
        return {name: values[None] for name, values in dance.dance_features(joints, self._variant).items()}

    def _distances(self, row: str, results: Results) -> Work:
        for kind in ("kinetic", "geometric"):
            sets = results[self.task("dataset")][kind], results[self.task(row)][kind]
            yield f"fid_{kind[0]}", partial(dance.feature_fid, *sets)
            yield f"div_{kind[0]}", partial(dance.feature_diversity, *sets)


class Gestures(Hearing):
    section, sound, timing = "speech_to_gesture", "speech", "bc"

    def __init__(self, splits: Any, protocol: Protocol, subject: Subject) -> None:
        super().__init__(splits, protocol, subject)
        self.training = recordings(splits["train"], self.sound, TRAINING_RECORDINGS) if "train" in splits else []
        self.hands = subject.has_hands and all(take.hands for take in (*self.takes, *self.training))
        self.given_speeds = None if protocol.mean_speeds is None else _read_speeds(protocol.mean_speeds)

    def facts(self) -> dict[str, Any]:
        return {
            "recordings": len(self.takes),
            "hands": self.hands,
            "encoder": f"linear-{self.splits['train']._fingerprint}" if self.training else None,
            "mean_speeds": None if self.given_speeds is None else self.given_speeds.tolist(),
        }

    def caveat(self) -> str:
        fgd = (
            "FGD is not comparable with published scores: an encoder trained on this dataset stands in for EMAGE's."
            if self.training
            else "There is no FGD, since its encoder needs speech in the train split."
        )
        joints = "52 joints" if self.hands else "22 joints, since the model or some recording has no fingers,"
        speeds = "" if self.given_speeds is not None else " BC's mean speeds are this dataset's, not BEAT2's file."
        return (
            f"{fgd} The gesture metrics are on our skeleton's {joints} interpolated from {FPS} to {gesture.RATE} fps. "
            f"Published ones are on each speaker's {SMPLX_JOINTS}, and Diversity is a sum over joints.{speeds}"
        )

    def _scored(self, joints: np.ndarray) -> np.ndarray:
        return joints if self.hands else joints[:, :BODY_JOINT_COUNT]

    @cached_property
    def _encoder(self) -> gesture.GestureEncoder:
        return gesture.GestureEncoder([self._scored(take.joints()) for take in self.training])

    @cached_property
    def _mean_speeds(self) -> np.ndarray:
        if self.given_speeds is not None:
            return self.given_speeds
        takes = self.training or self.takes
        return np.concatenate([gesture.joint_speeds(gesture.rooted(take.joints())) for take in takes]).mean(axis=0)

    def _timing(self, joints: np.ndarray, wave: np.ndarray) -> tuple[float, float]:
        cut = gesture.TRIMMED_SECONDS * AUDIO_RATE
        if len(middle := wave[cut:-cut]) < AUDIO_RATE / 2:
            return np.nan, 0
        return gesture.beat_constancy(gesture.rooted(joints), speech_onsets(middle), self._mean_speeds), len(middle)

    def _describe(self, joints: np.ndarray) -> Arrays:
        joints = self._scored(joints)
        return {
            "frames": np.array([len(joints)]),
            "l1_diversity": np.array([gesture.l1_diversity(gesture.rooted(joints))]),
            **({"latents": self._encoder(joints)} if self.training else {}),
        }

    def _distances(self, row: str, results: Results) -> Work:
        own = results[self.task(row)]
        yield "l1_diversity", lambda: float(np.average(own["l1_diversity"], weights=own["frames"]))
        if self.training and row != "real":
            yield "fgd", partial(metrics.fid, results[self.task("real")]["latents"], own["latents"])


def choose_hearings(splits: Any, protocol: Protocol, subject: Subject, notes: set[str]) -> dict[str, Hearing]:
    """A section for each kind of sound that the split holds and the model knows."""
    chosen: dict[str, Hearing] = {}
    for kind in (Gestures, Dances):
        if kind.section in protocol.sections and subject.pipe is not None:
            hearing = kind(splits, protocol, subject)
            if hearing.takes and subject.follows(kind.sound):
                chosen[kind.section] = hearing
                notes.add(hearing.caveat())
            elif hearing.takes:
                notes.add(f"The model was not trained on {kind.sound}, so it has no scores for that.")
            elif set(protocol.sections) <= set(SOUND_SECTIONS):
                notes.add(f"The {protocol.split} split has no recording with {kind.sound} of 2 s or more.")
    if chosen and not can_find_beats():
        notes.add("BC and BAS need librosa: pip install 'motionupg[beats]'.")
    return chosen


def _read_speeds(path: str) -> np.ndarray:
    speeds = read_npy(Path(path))
    if speeds.shape != (SMPLX_JOINTS,) or speeds.dtype.kind != "f" or not np.isfinite(speeds).all():
        raise ValueError(f"{path} should hold the mean speeds of {SMPLX_JOINTS} joints, as BEAT2's mean_vel file does")
    return speeds


def _shown_plan(output: Output) -> str:
    return str(output.plan.crop(0, SHOWN_FRAMES / FPS)) if output.plan else ""


def _joined(items: Sequence[Arrays]) -> Arrays:
    return {name: np.concatenate([item[name] for item in items]) for name in items[0]}
