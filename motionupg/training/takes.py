"""What training reads: each clip mirrored, retimed, measured and tokenized once, and cached on disk."""

import hashlib
import json
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import torch
from datasets import Dataset, Features, List, Value, concatenate_datasets, disable_progress_bars
from tqdm.auto import tqdm

from motionupg.body.features import features_to_joints, joints_to_features
from motionupg.body.skeleton import FPS
from motionupg.body.transforms import mirror_joints, resample
from motionupg.codecs.audio import CODES_PER_STEP, AudioTokenizer, WavTokenizer
from motionupg.codecs.digests import source_digest
from motionupg.codecs.motion import MotionTokenizer, has_hands
from motionupg.data.dataset import row_clip
from motionupg.data.parallel import own_cores
from motionupg.describing.operators import Fact, measure
from motionupg.formats.audio import unpack_audio
from motionupg.motion.plan import Plan
from motionupg.motion.words import mirror_words
from motionupg.sentences.layouts import Sound
from motionupg.training.reading import Reader

CLIPS_PER_TASK = 16
# Off Linux each worker imports torch anew, which takes as long as several hundred clips do.
CLIPS_PER_WORKER = 64 if sys.platform == "linux" else 1024
CLIPS_PER_SHARD = 4096
TAKES_PER_BLOCK = 4096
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
    source = source_digest("training/takes.py", "body/*.py", "motion/*.py", "describing/*.py", "codecs/*.py")
    weights = [each and each.fingerprint() for each in (tokenizer, audio)]
    key = hashlib.sha256(json.dumps([clips._fingerprint, mirror, speeds, weights, source]).encode())

    on_device = audio if isinstance(audio, WavTokenizer) else None
    if on_device and tokenizer:
        on_device.model.to(tokenizer.device)
    work = _Variants(clips, mirror, speeds, tokenizer is not None, None if on_device else audio)
    rank, processes = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))

    def rows(first: int, progress: tqdm) -> Iterator[dict[str, Any]]:
        some = torch.utils.data.Subset(work, range(first, min(first + CLIPS_PER_SHARD, len(work))))
        workers = min(own_cores(), len(some) // CLIPS_PER_WORKER)
        # With a generator of its own, whether the cache was warm changes no later random draw.
        loading: dict[str, Any] = {"num_workers": workers, "collate_fn": list, "generator": torch.Generator()}
        for groups in torch.utils.data.DataLoader(some, CLIPS_PER_TASK, **loading):
            for variants, wave in groups:
                if on_device and wave:  # a forked worker cannot use the GPU
                    heard = _heard(on_device, wave)
                    for row in variants:
                        row["sound_codes"] = heard
            batch = [row for variants, _ in groups for row in variants]
            features = [row.pop("features") for row in batch]
            codes = tokenizer.encode(features) if tokenizer else [np.zeros(0)] * len(batch)
            for row, own in zip(batch, codes, strict=True):
                yield {**row, "codes": own.astype(np.int32).tobytes(), "sound": row["sound"] * bool(row["sound_codes"])}
            progress.update(len(groups))

    # Each process starts on shards of its own. `datasets` locks a shard while it is made, so none is made twice.
    starts, shards = range(0, len(work), CLIPS_PER_SHARD), {}
    with tqdm(
        desc="Measuring and encoding", total=len(work), unit="clip", delay=2, leave=False, disable=rank > 0 or None
    ) as bar:
        disable_progress_bars()
        for first in sorted(starts, key=lambda first: (first // CLIPS_PER_SHARD - rank) % processes):
            name = f"{key.hexdigest()[:24]}{first:08d}"
            options = {"features": COLUMNS, "fingerprint": name, "writer_batch_size": TAKES_PER_BLOCK}
            shards[first] = Dataset.from_generator(partial(rows, first, bar), **options)
    return concatenate_datasets([shards[first] for first in starts])


def _heard(audio: AudioTokenizer, packed: bytes) -> bytes:
    return audio.encode(unpack_audio(packed)).astype(np.int32).tobytes()


class _Variants(torch.utils.data.Dataset):
    def __init__(
        self, clips: Dataset, mirror: bool, speeds: Sequence[float], with_features: bool, audio: AudioTokenizer | None
    ) -> None:
        self.audio = audio
        self.clips, self.speeds, self.with_features = Reader(clips.with_format("numpy")), speeds, with_features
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

    def __getitem__(self, position: int) -> tuple[list[dict[str, Any]], bytes]:
        """A clip's rows, and its audio."""
        index = self.indices[position]
        clip = row_clip(self.clips[index])
        original = features_to_joints(clip.features)
        heard = _heard(self.audio, clip.audio) if self.audio and clip.audio else b""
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
                        "sound": clip.sound,
                        "sound_codes": heard,
                        "hands": has_hands(clip.features),
                        **texts,
                    }
                )
        return rows, clip.audio
