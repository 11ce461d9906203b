"""The steps of tokenizers/train_motion.py."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

import numpy as np
import torch
from datasets import Dataset
from transformers import set_seed

from motionupg.body.feature_edits import settle_ends
from motionupg.body.features import body_features, features_to_joints
from motionupg.codecs.configuration import MotionTokenizerConfig
from motionupg.codecs.hands import HandTokenizers
from motionupg.codecs.motion import CLIPS_AT_ONCE, MotionTokenizer
from motionupg.data.dataset import clip_features
from motionupg.evaluation.physics import root_error
from motionupg.inference.cards import public_name
from motionupg.model.loading import load_motion_tokenizer, read_config
from motionupg.training.arguments import TokenizerArguments, TrainingArguments
from motionupg.training.history import run_record
from motionupg.training.sources import TrainingData
from motionupg.training.takes import cached_takes
from motionupg.training.trainer import Trainer
from motionupg.training.windows import Windows, collate_windows, feature_reader, feature_statistics

VALIDATION_WINDOWS = 512
FIT_CLIPS = 64
VERDICTS = (
    (30, "a close fit"),
    (60, "the poses come through, but fine detail will be lost"),
    (math.inf, "too loose to keep their look; train a tokenizer on data that has such movement"),
)


def new_tokenizer(args: TokenizerArguments, data: TrainingData, seed: int) -> MotionTokenizer:
    """One that is ready to train. If its body comes from another tokenizer, only its hands are trainable."""
    shape = asdict(args)
    del shape["body_from"]
    for name, value in shape.items():
        if type(value) is int and value < 1:
            raise ValueError(f"{name} must be at least 1, not {value}")
    shape["hands"] = args.hands is not False and data.has_hands()
    if (args.hands or args.body_from) and not shape["hands"]:
        raise ValueError("there are no hands to train: no training clip has them, or --hands is off")
    set_seed(seed)
    if args.body_from:
        return _with_new_hands(load_motion_tokenizer(args.body_from), args.hand_codebook_size)
    width = read_config(args.text_encoder).hidden_size if args.text_encoder else None
    tokenizer = MotionTokenizer(MotionTokenizerConfig(**shape, text_encoder_width=width))
    for buffer, values in zip((tokenizer.mean, tokenizer.std), feature_statistics(data.train), strict=True):
        buffer.copy_(torch.from_numpy(values))
    return tokenizer


def _with_new_hands(tokenizer: MotionTokenizer, codebook_size: int) -> MotionTokenizer:
    tokenizer.requires_grad_(False)
    tokenizer.config.update({"hands": True, "hand_codebook_size": codebook_size})
    tokenizer.hands = HandTokenizers(tokenizer.config)
    return tokenizer


def tokenizer_trainer(tokenizer: MotionTokenizer, data: TrainingData, args: TrainingArguments) -> Trainer:
    config, trains_body = tokenizer.config, tokenizer.to_body.weight.requires_grad
    if args.deepspeed_plugin:
        raise ValueError(
            "the motion tokenizer is small and keeps its codebooks in 32 bits: launch it without DeepSpeed"
        )
    takes, validation = cached_takes(data.train, data.mirror), None
    windows = Windows(data.train, takes, data.weights(takes, takes.data["frames"].to_numpy()), config, args.seed)
    if data.validation:
        takes = cached_takes(data.validation)
        held_out = Windows(data.validation, takes, takes.data["frames"].to_numpy(), config, seed=0)
        if trains_body or held_out.handed:
            validation = [held_out[index] for index in range(min(len(held_out), VALIDATION_WINDOWS))]
    settings = {name: getattr(config, name) for name in asdict(TokenizerArguments()) if name != "body_from"}
    settings["text_encoder"] = config.text_encoder and public_name(config.text_encoder)
    return Trainer(
        model=tokenizer,
        args=args,
        record=run_record(data, args, settings, None if trains_body else tokenizer.name_or_path or "a model"),
        contents={"dataset contents": data.fingerprint()},
        train_dataset=windows,
        eval_dataset=validation,
        data_collator=partial(collate_windows, config=config, body=trains_body),
    )


def joint_errors(tokenizer: MotionTokenizer, clips: Dataset, rows: Sequence[int]) -> tuple[float, np.ndarray]:
    """Millimetres a body joint, relative to the root, after encoding and decoding with no text: in all, and by row."""
    reader, errors, frames = feature_reader(clips), [], []
    for first in range(0, len(rows), CLIPS_AT_ONCE):
        originals = [body_features(clip_features(reader[row])) for row in rows[first : first + CLIPS_AT_ONCE]]
        for original, decoded in zip(originals, tokenizer.decode(tokenizer.encode(originals)), strict=True):
            joints = features_to_joints(settle_ends(original)), features_to_joints(decoded[: len(original)])
            errors.append(root_error(*joints))
            frames.append(len(original))
    return float(np.average(errors, weights=frames)), np.array(errors)


def tokenizer_fit(tokenizer: MotionTokenizer, clips: Dataset) -> str:
    """How well a tokenizer holds some of these clips. No model can make their motion more exactly than that."""
    rows = range(0, len(clips), -(-len(clips) // FIT_CLIPS))
    mean, errors = joint_errors(tokenizer, clips, rows)
    worst = clips.select_columns("recording")[rows[int(errors.argmax())]]["recording"]
    verdict = next(text for limit, text in VERDICTS if not mean > limit)
    return (
        f"The motion tokenizer holds {len(rows)} of the {len(clips):,} training clips to {mean:.0f} mm a joint "
        f"(worst: {errors.max():.0f} mm, in {worst}): {verdict}."
    )
