"""Can the recipes learn speech, gestures and fingers? Fits a small model to a few BEAT2 takes, and tests it on them.

This proves the machinery, not generalisation: nothing is held out, and by default the WavTokenizer is tiny and random.
"""

import argparse
import sys
import tempfile
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import numpy as np
import torch

from motionupg.apps.cli import one_line_errors
from motionupg.body.hands import attach_hands, hand_poses
from motionupg.codecs.motion import has_hands
from motionupg.data.dataset import Clip, load_prepared, row_clip, save_prepared
from motionupg.data.prepare import prepare
from motionupg.evaluation.physics import finger_error, root_error
from motionupg.formats.audio import AUDIO_RATE, unpack_audio
from motionupg.inference.pipeline import load_pipeline
from motionupg.motion.motion import Motion
from motionupg.motion.plan import Plan
from motionupg.sentences.layouts import Sound
from motionupg.training.collator import collate

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))
from tiny_audio import save_tiny_wavtokenizer

from recipes import run

TOKENIZER = {"layers": 1, "semantic": False, "codebook_size": 128, "code_dim": 16, "encoder_width": 32}
TOKENIZER |= {"part_width": 16, "decoder_width": 64, "learning_rate": 4e-3, "per_device_train_batch_size": 8}
LLAMA = {"hidden_size": 96, "intermediate_size": 192, "num_hidden_layers": 2, "num_attention_heads": 4}
# A model that can trust the last step's codes knows a clip by them, and never needs its sound.
MODEL = {"architecture": LLAMA, "tasks": {"S2G": 1}, "plan_sources": {}, "code_noise": 1, "dropout": 0}
MODEL |= {"text_dropout": 0, "learning_rate": 6e-3, "per_device_train_batch_size": 8}


def spoken_clips(source: Path, folder: Path, limit: int) -> list[Clip]:
    prepare([source], folder)
    clips = [row_clip(row) for split in load_prepared(folder).values() for row in split.with_format("numpy")]
    clips = [clip for clip in clips if clip.sound == "speech" and has_hands(clip.features)]
    longest = max((len(clip.features) for clip in clips), default=0)
    if len(clips := [clip for clip in clips if len(clip.features) == longest][:limit]) < 2:
        raise ValueError(f"{source} needs two clips of one length with speech and fingers")
    return clips


def train(clips: Sequence[Clip], work: Path, args: argparse.Namespace) -> Any:
    save_prepared({"train": clips}, work / "data")
    every = {"dataset": work / "data", "mirror": False, "save_strategy": "no", "logging_strategy": "no"}
    parts = {
        "motion_tokenizer": run(
            "tokenizers/train_motion.py",
            output_dir=work / "codec",
            max_steps=args.tokenizer_steps,
            **TOKENIZER,
            **every,
        ),
        "audio_tokenizer": args.wavtokenizer or save_tiny_wavtokenizer(work / "wavtokenizer"),
    }
    model = run("recipes/pretrain.py", output_dir=work / "model", max_steps=args.steps, **parts, **MODEL, **every)
    return load_pipeline(model, "cpu")


@torch.no_grad()
def losses(pipe: Any, clips: Sequence[Clip]) -> dict[str, float]:
    codes = pipe.model.motion_tokenizer.encode([clip.features for clip in clips])
    sounds = [Sound("speech", pipe.audio_tokenizer.encode(unpack_audio(clip.audio))) for clip in clips]

    def loss(heard: Sequence[Sound]) -> float:
        sentences = [pipe.layout.motion("", Plan(), own, sound=sound) for own, sound in zip(codes, heard, strict=True)]
        return float(pipe.model(**collate(sentences, packing=False))["loss"])

    vocabulary = pipe.model.vocabulary
    sizes = [bank.size for bank in (vocabulary.body, vocabulary.hands) for _ in range(bank.count)]
    return {
        "Loss of a guess, nats a code": float(np.log(sizes).mean()),
        "Loss with each clip's own audio": loss(sounds),
        "Loss with the audio swapped": loss(sounds[1:] + sounds[:1]),
    }


def errors(pipe: Any, clips: Sequence[Clip], work: Path) -> dict[str, float]:
    tokenizer, real = pipe.model.motion_tokenizer, [Motion.from_features(clip.features) for clip in clips]
    decoded = [*map(Motion.from_features, tokenizer.decode(tokenizer.encode([clip.features for clip in clips])))]
    made = pipe(speech=[(unpack_audio(clip.audio), AUDIO_RATE) for clip in clips], temperature=0, seed=0)
    usual = np.concatenate([hand_poses(motion.joints) for motion in real]).mean(axis=0)
    still = [Motion(attach_hands(motion.joints, np.tile(usual, (len(motion), 1, 1)))) for motion in real]

    def exported(motion: Motion) -> Motion:
        motion.save(work / "gesture.bvh")
        return Motion.load(work / "gesture.bvh")

    def mean(error: Any, references: Sequence[Motion], motions: Sequence[Motion]) -> float:
        return float(np.mean([error(a.joints, b.joints[: len(a)]) for a, b in zip(references, motions, strict=True)]))

    return {
        "Body error of motion made from its own audio, mm": mean(root_error, real, made),
        "Body error of motion made from another clip's, mm": mean(root_error, real, made[1:] + made[:1]),
        "Finger error of the mean hand, mm": mean(finger_error, real, still),
        "Finger error after the tokenizer, mm": mean(finger_error, real, decoded),
        "Finger error of motion made from its own audio, mm": mean(finger_error, real, made),
        "Finger error that BVH export and reading add, mm": mean(finger_error, made, [*map(exported, made)]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("source", type=Path, help="a folder of BEAT2 takes, as `motionupg prepare` reads it")
    add("--clips", type=int, default=11, help="at most this many (default: %(default)s)")
    add("--tokenizer-steps", type=int, default=800)
    add("--steps", type=int, default=800)
    add("--wavtokenizer", metavar="NAME", help="a folder or Hub id, in place of the random one")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        with redirect_stdout(sys.stderr):
            clips = spoken_clips(args.source, work / "prepared", args.clips)
            pipe = train(clips, work, args)
        for label, value in {"Clips": len(clips), **losses(pipe, clips), **errors(pipe, clips, work)}.items():
            print(f"{round(value, 2):8g}  {label}")


if __name__ == "__main__":
    with one_line_errors():
        main()
