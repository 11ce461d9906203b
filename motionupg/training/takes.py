"""What training reads: each clip mirrored, retimed, measured and tokenized once, and cached on disk."""

import hashlib
import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from datasets import Dataset, Features, List, Value

from motionupg.body.features import features_to_joints, joints_to_features
from motionupg.body.skeleton import FPS
from motionupg.body.transforms import mirror_joints, resample
from motionupg.codecs.audio import CODES_PER_STEP, AudioTokenizer
from motionupg.codecs.motion import MotionTokenizer, has_hands
from motionupg.data.dataset import row_clip
from motionupg.describing.operators import Fact, measure
from motionupg.formats.audio import unpack_audio
from motionupg.motion.plan import Plan
from motionupg.motion.words import mirror_words
from motionupg.sentences.layouts import Sound

CLIPS_PER_TASK = 16
COLUMNS = Features(
    clip=Value("int32"),
    mirrored=Value("bool"),
    speed=Value("float64"),
    frames=Value("int32"),
    excerpt=Value("bool"),
    captions=List(Value("string")),
    snippets=List(Value("string")),
    paragraphs=List(Value("string")),
    facts=Value("string"),
    codes=Value("binary"),
    sound=Value("string"),
    sound_codes=Value("binary"),
    hands=Value("bool"),
)


@dataclass(frozen=True)
class Take:
    """A row of the cache: clip number `clip` of its split, maybe mirrored, at some speed, with words to match."""

    clip: int
    mirrored: bool
    speed: float
    frames: int
    excerpt: bool
    captions: list[str]
    snippets: list[str]
    paragraphs: list[str]
    facts: str
    codes: bytes
    sound: str
    sound_codes: bytes
    hands: bool

    def snippet_plan(self) -> Plan:
        return Plan.from_snippets(self.snippets).stretch(1 / self.speed)

    def code_array(self, lanes: int) -> np.ndarray:
        return np.frombuffer(self.codes, np.int32).reshape(-1, lanes)

    def heard(self) -> Sound:
        return Sound(self.sound, np.frombuffer(self.sound_codes, np.int32).reshape(-1, CODES_PER_STEP))


def read_facts(stored: str) -> list[Fact]:
    return [Fact(*fact) for fact in json.loads(stored)]


def cached_takes(
    clips: Dataset,
    mirror: bool = False,
    speeds: Sequence[float] = (1.0,),
    tokenizer: MotionTokenizer | None = None,
    audio: AudioTokenizer | None = None,
) -> Dataset:
    """Rows of `Take`, with codes from whichever tokenizers are given. A clip with sound keeps its own speed.

    The cache is keyed by the clips, the tokenizers' weights and the source of all that shapes a row.
    """
    package = Path(__file__).parents[1]
    rooms = ("body", "motion", "describing", "codecs")
    weights = [each and each.fingerprint() for each in (tokenizer, audio)]
    key = hashlib.sha256(json.dumps([clips._fingerprint, mirror, speeds, weights]).encode())
    for path in [Path(__file__), *sorted(path for room in rooms for path in package.glob(f"{room}/*.py"))]:
        key.update(path.read_bytes())

    def rows() -> Iterator[dict[str, Any]]:
        work = _Variants(clips, mirror, speeds, tokenizer is not None, audio)
        workers = min(os.cpu_count() or 1, len(work) // (4 * CLIPS_PER_TASK))
        for batch in torch.utils.data.DataLoader(work, CLIPS_PER_TASK, num_workers=workers, collate_fn=_flatten):
            features = [row.pop("features") for row in batch]
            codes = tokenizer.encode(features) if tokenizer else [np.zeros(0)] * len(batch)
            yield from ({**row, "codes": own.astype(np.int32).tobytes()} for row, own in zip(batch, codes, strict=True))

    return Dataset.from_generator(rows, features=COLUMNS, fingerprint=key.hexdigest()[:32])


def _flatten(groups: list[list[dict[str, Any]]]) -> list[dict[str, Any]]:
    return [row for group in groups for row in group]


class _Variants(torch.utils.data.Dataset):
    def __init__(
        self, clips: Dataset, mirror: bool, speeds: Sequence[float], with_features: bool, audio: AudioTokenizer | None
    ) -> None:
        self.audio = audio
        self.clips, self.speeds, self.with_features = clips.with_format("numpy"), speeds, with_features
        self.sides = (False, True) if mirror else (False,)
        # A source that holds its own mirror images would otherwise have each of them twice.
        facts = clips.select_columns(["recording", "start", "frames", "mirrored"])[:]
        spans = list(zip(facts["recording"], facts["start"], facts["frames"], strict=True))
        originals = {span for span, mirrored in zip(spans, facts["mirrored"], strict=True) if not mirrored}
        self.indices = [
            index
            for index, (span, mirrored) in enumerate(zip(spans, facts["mirrored"], strict=True))
            if not (mirror and mirrored and span in originals)
        ]

    def __len__(self) -> int:
        return len(self.indices)

    def __getitem__(self, position: int) -> list[dict[str, Any]]:
        index = self.indices[position]
        clip = row_clip(self.clips[index])
        original = features_to_joints(clip.features)
        heard = self.audio.encode(unpack_audio(clip.audio)) if self.audio and clip.audio else np.zeros(0)
        rows = []
        for mirrored in self.sides:
            texts = {
                name: [mirror_words(text) if mirrored else text for text in getattr(clip, name)]
                for name in ("captions", "snippets", "paragraphs")
            }
            for speed in (1.0,) if clip.audio else self.speeds:
                joints = resample(mirror_joints(original) if mirrored else original, FPS * speed, FPS)
                features = None
                if self.with_features:
                    features = joints_to_features(joints) if mirrored or speed != 1 else clip.features
                rows.append(
                    {
                        "clip": index,
                        "mirrored": mirrored,
                        "speed": speed,
                        "frames": len(joints),
                        "excerpt": clip.excerpt,
                        "facts": json.dumps(measure(joints)),
                        "features": features,
                        "sound": clip.sound if len(heard) else "",
                        "sound_codes": heard.astype(np.int32).tobytes(),
                        "hands": has_hands(clip.features),
                        **texts,
                    }
                )
        return rows
