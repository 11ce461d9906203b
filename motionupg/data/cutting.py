"""From a take and its labels to clips of at most 200 frames."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any

import numpy as np

from motionupg.body.features import joints_to_features
from motionupg.body.skeleton import FPS
from motionupg.body.transforms import facing, start_at_origin
from motionupg.data.dataset import MAX_FRAMES, Clip
from motionupg.data.glitches import find_glitches
from motionupg.data.loading import load_take
from motionupg.data.takes import Label, Remark, Take
from motionupg.formats.audio import FRAME_SAMPLES, pack_audio
from motionupg.motion.motion import Motion
from motionupg.motion.plan import SNIPPET_FRAMES, Plan

MIN_FRAMES = SNIPPET_FRAMES

# A piece that stays this high for longer than any jump was cut from the top of stairs or a platform.
_PLATFORM_HEIGHT = 0.1
_LONGEST_FLIGHT_FRAMES = 2 * FPS


@dataclass
class Cuts:
    clips: list[Clip] = field(default_factory=list)
    skipped: list[Remark] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)


def cut_take(take: Take, keep_glitches: bool, overrides: Mapping[str, Any]) -> Cuts:
    """Read the take once and cut out all its clips. What cannot be used is reported, never raised."""
    cuts = Cuts()
    try:
        motion, frames, audio, sound, labels = load_take(take, overrides, cuts.notes)
    # A damaged file can fail anywhere in a parser, and must not cost the rest of a long run.
    except Exception as error:
        cause = " ".join(str(error).split()) if isinstance(error, ValueError) else repr(error)
        return Cuts(skipped=[Remark("unreadable file", cause if take.path.name in cause else f"{take.path}: {cause}")])
    # The frame after a cut gives the last row its true speed.
    joints = motion.joints[: frames + 1]
    glitches = [] if keep_glitches or take.published else find_glitches(joints)
    has_whole = any(label.whole for label in labels)
    names: Counter[str] = Counter()
    for label in labels:
        try:
            first, last = _span(label, frames, clamp=take.published)
            label = _with_snippets(label, last - first, cuts.notes)
        except ValueError as error:
            short = label.whole and frames < MIN_FRAMES
            cuts.skipped.append(Remark("too short" if short else "bad span", f"{label.origin}: {error}"))
            continue
        pieces = list(even_pieces(last - first))
        for begin, stop in pieces:
            start, end = first + begin, first + stop
            if broken := [glitch for glitch in glitches if start <= glitch.frame < end - 1]:
                where = f"{take.path} from {start / FPS:g} to {end / FPS:g} s"
                # A test set that the source chose stays whole, so that scores on it can be compared.
                if take.split in (None, "train"):
                    cuts.skipped.append(Remark("capture glitch", f"{where}: {broken[0]}"))
                    continue
                cuts.notes.append(Remark("capture glitch kept in a given held-out split", f"{where}: {broken[0]}"))
            name = take.id if label.whole and len(pieces) == 1 else f"{take.id}:{start}-{end}"
            names[name] += 1
            clip = Clip(
                id=name if names[name] == 1 else f"{name}~{names[name]}",
                features=motion.features[start:end] if take.published else _cut_features(motion, joints, start, end),
                recording=take.recording,
                start=start / FPS,
                captions=label.captions,
                paragraphs=label.paragraphs if len(pieces) == 1 else (),
                mirrored=take.mirrored,
                excerpt=len(pieces) > 1,
                segment=has_whole and not label.whole,
            )
            if audio is not None:
                clip = replace(clip, audio=pack_audio(audio[start * FRAME_SAMPLES : end * FRAME_SAMPLES]), sound=sound)
            timed = label if label.snippets or not take.published else labels[0]
            cuts.clips.append(_with_words_of(clip, timed, begin if timed is label else start))
    return cuts


def even_pieces(frames: int) -> Iterator[tuple[int, int]]:
    """The fewest spans of at most 200 frames that cover a take, as equal as cuts between snippets allow."""
    snippets, count = math.ceil(frames / SNIPPET_FRAMES), math.ceil(frames / MAX_FRAMES)
    return pairwise(min(frames, index * snippets // count * SNIPPET_FRAMES) for index in range(count + 1))


def _span(label: Label, frames: int, clamp: bool) -> tuple[int, int]:
    if label.start < 0 or not math.isfinite(FPS * (label.start + abs(label.end or 0))):
        raise ValueError("times must be finite and not negative")
    first = round(label.start * FPS)
    if label.end is not None and label.end <= label.start:
        raise ValueError(f"the end ({label.end:g} s) is not after the start ({label.start:g} s)")
    last = frames if label.end is None else first + round((label.end - label.start) * FPS)
    # People round an end up to the next second. Further out, the times are probably frames or for another file.
    if first >= frames or (last > frames + FPS and not clamp):
        raise ValueError(f"{max(first, last) / FPS:g} s is past the motion's end at {frames / FPS:g} s")
    last = min(last, frames)
    if last - first < MIN_FRAMES:
        raise ValueError(f"{(last - first) / FPS:g} s is too short; a clip needs {MIN_FRAMES / FPS:g} s")
    return first, last


def _with_snippets(label: Label, frames: int, notes: list[Remark]) -> Label:
    """The label with its plan turned into snippets, and its prose into a paragraph."""
    count = math.ceil(frames / SNIPPET_FRAMES)
    if label.snippets and abs(len(label.snippets) - count) > 1:
        message = f"{label.origin}: {len(label.snippets)} snippets for {frames / FPS:g} s, which has {count}"
        notes.append(Remark("snippets padded or cut to fit", message))
    plan = Plan.parse(label.plan, duration=math.ceil(frames / FPS))
    snippets = label.snippets or (plan.snippets(count) if plan.lines else [])
    paragraphs = label.paragraphs + ([plan.prose] if plan.prose else [])
    return replace(label, snippets=snippets, paragraphs=paragraphs)


def _with_words_of(clip: Clip, label: Label, offset: int) -> Clip:
    """Give the clip, which starts `offset` frames into the label, the snippets that most nearly cover its own."""
    first, count = (offset + SNIPPET_FRAMES // 2) // SNIPPET_FRAMES, math.ceil(len(clip.features) / SNIPPET_FRAMES)
    if not (snippets := label.snippets[first : first + count]):
        return clip
    return replace(clip, snippets=snippets + [""] * (count - len(snippets)), snippets_by=label.snippets_by or "user")


def _cut_features(motion: Motion, joints: np.ndarray, start: int, end: int) -> np.ndarray:
    """Features that start as HumanML3D's clips do: on the floor, facing +Z."""
    if end - start == len(joints) and abs(facing(joints[0])) < 0.01:
        return motion.features[start:end]
    piece = start_at_origin(joints[start : end + 1])
    if len(piece) > _LONGEST_FLIGHT_FRAMES and (lowest := piece[..., 1].min()) > _PLATFORM_HEIGHT:
        piece[..., 1] -= lowest
    return joints_to_features(piece)[: end - start]
