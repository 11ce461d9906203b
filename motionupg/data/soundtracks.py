"""A dataset with sound, made from one without: motion is retimed, and music or babble is synthesised to fit it."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from scipy.interpolate import CubicSpline
from tqdm import tqdm

from motionupg.body.features import features_to_joints, joints_to_features
from motionupg.body.skeleton import FPS
from motionupg.body.transforms import start_at_origin
from motionupg.data.casting import SHORTEST_FRAMES, fitting_span, roles_named
from motionupg.data.dataset import (
    GENERIC_CAPTIONS,
    SOUNDS,
    Clip,
    check_replaceable,
    load_prepared,
    row_clip,
    write_prepared,
)
from motionupg.data.parallel import map_in_processes
from motionupg.data.summary import Summary, Tally
from motionupg.data.synthetic_music import gain, synthesize_music
from motionupg.data.synthetic_speech import synthesize_speech
from motionupg.data.takes import Remark
from motionupg.data.timing import Warp, dance_warp, gesture_warp, still_warp
from motionupg.formats.audio import FRAME_SAMPLES, pack_audio

if TYPE_CHECKING:
    from datasets import Dataset

SILENT_SHARE = 0.06
MOST_VERSIONS = 40

_ROLES = {"music": "dance", "speech": "gesture"}
_WARPS = {"dance": dance_warp, "gesture": gesture_warp, "still": still_warp}


@dataclass(frozen=True)
class _Job:
    split: str
    clip: Clip
    role: str
    sound: str
    versions: int
    seed: int


def make_soundtracks(
    dataset: str | Path,
    out: str | Path,
    *,
    music: int = 3000,
    speech: int = 2000,
    seed: int = 0,
    workers: int | None = None,
) -> Summary:
    """Write about `music` and `speech` clips, over all splits. Each keeps the recording and split of its source."""
    if min(music, speech, seed) < 0:
        raise ValueError("the numbers of clips and the seed cannot be negative")
    if Path(out).resolve() == Path(dataset).resolve():
        raise ValueError(f"{out} is the dataset itself, which would be lost; choose another folder")
    check_replaceable(out)
    cast: dict[str, list[tuple[str, Clip]]] = defaultdict(list)
    for split, rows in load_prepared(dataset).items():
        for role, clip in _cast(rows):
            cast[role].append((split, clip))

    summary, jobs = Summary(), []
    for sound, wanted in zip(SOUNDS, (music, speech), strict=True):
        if wanted and not cast[_ROLES[sound]]:
            summary.notes.append(Remark(f"no {sound}", f"no clip of {dataset} is a captioned {_ROLES[sound]}"))
            continue
        for role, share in ((_ROLES[sound], 1 - SILENT_SHARE), ("still", SILENT_SHARE)):
            counts = _shared_out(wanted * share, [clip.recording for _, clip in cast[role]])
            for (split, clip), count in zip(cast[role], counts, strict=True):
                jobs += [_Job(split, clip, role, sound, int(count), seed)] if count else []
    if not jobs:
        raise ValueError(f"{dataset} has no captioned dances or gestures of {SHORTEST_FRAMES // FPS} s or more")

    def clips() -> Iterator[tuple[str, Clip]]:
        done = tqdm(map_in_processes(_versions, jobs, workers), "Synthesising", len(jobs), unit="source", delay=1)
        for versions, job in zip(done, jobs, strict=True):
            for clip in versions:
                summary.splits.setdefault(job.split, Tally()).add([clip])
                yield job.split, clip

    write_prepared(clips(), out)
    used = Counter(job.role for job in jobs if job.role != "still")
    summary.notes += [Remark("sources", f"{count:,} {role} clips") for role, count in used.items()]
    return summary


def _cast(rows: "Dataset") -> Iterator[tuple[str, Clip]]:
    """Each span of a clip without sound that fits a role."""
    numeric = rows.with_format("numpy")
    recordings, captions, frames, sounds = (rows[name][:] for name in ("recording", "captions", "frames", "sound"))
    said: dict[str, list[str]] = defaultdict(list)
    for recording, own in zip(recordings, captions, strict=True):
        said[recording] += own
    for index, recording in enumerate(recordings):
        roles = roles_named(captions[index] or said[recording])
        if frames[index] < SHORTEST_FRAMES or sounds[index] or not roles:
            continue
        clip = row_clip(numeric[index])
        joints = features_to_joints(clip.features)
        for role in roles:
            if span := fitting_span(role, joints):
                words = ["a person stands still"] if role == "still" else clip.captions
                start = clip.start + span.start / FPS
                yield role, replace(clip, features=clip.features[span], start=start, captions=words)
                break


def _shared_out(total: float, recordings: list[str]) -> np.ndarray:
    """How many versions each clip gets. A recording with many clips must not crowd out the rest."""
    sizes = Counter(recordings)
    weights = np.array([sizes[recording] ** -0.5 for recording in recordings])
    return np.diff(np.rint(total * np.cumsum(weights / weights.sum())), prepend=0).astype(int).clip(max=MOST_VERSIONS)


def _versions(job: _Job) -> list[Clip]:
    joints = features_to_joints(job.clip.features)
    curve = CubicSpline(np.arange(len(joints)) / FPS, joints)
    clips = []
    for version in range(job.versions):
        name = f"{job.clip.id}+{job.sound}{version}"
        # Seeded by name, so the result is the same on any number of cores.
        rng = np.random.default_rng([job.seed, zlib.crc32(name.encode())])
        warp = _WARPS[job.role](joints, rng)
        times = warp.times()
        clip = replace(
            job.clip,
            id=name,
            features=joints_to_features(start_at_origin(curve(times))),
            start=job.clip.start + float(times[0]),
            captions=list(dict.fromkeys([GENERIC_CAPTIONS[job.sound], *job.clip.captions])),
            snippets=(),
            snippets_by="",
            paragraphs=(),
            segment=False,
            audio=pack_audio(soundtrack(warp, job.sound, len(times) * FRAME_SAMPLES, rng)),
            sound=job.sound,
        )
        clips.append(clip)
    return clips


def soundtrack(warp: Warp, sound: str, samples: int, rng: np.random.Generator) -> np.ndarray:
    """Music on the warp's beats or babble in its phrases, at a random level, often over a noise floor."""
    spans, level = warp.spans, gain(rng, -26, -8)
    if not len(spans):
        return gain(rng, -90, -62) * (rng.random() < 0.5) * rng.standard_normal(samples, np.float32)
    if sound == "music":
        wave = synthesize_music(spans[:, 0], spans[:, 1] - spans[:, 0], samples, rng)
    else:
        wave = synthesize_speech(spans, samples, rng)
    wave *= level / max(np.abs(wave).max(), 1e-6)
    if rng.random() < (0.35 if sound == "music" else 0.8):
        wave += level * gain(rng, -66, -32) * rng.standard_normal(samples, np.float32)
    return wave
