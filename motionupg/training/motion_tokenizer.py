"""The steps of tokenizers/train_motion.py."""

from dataclasses import asdict
from functools import partial

import torch
from datasets import Dataset
from transformers import AutoConfig, set_seed

from motionupg.body.feature_edits import settle_ends
from motionupg.body.features import body_features, features_to_joints
from motionupg.codecs.configuration import MotionTokenizerConfig
from motionupg.codecs.hands import HandTokenizers
from motionupg.codecs.motion import CLIPS_AT_ONCE, MotionTokenizer
from motionupg.data.dataset import clip_features
from motionupg.evaluation.physics import root_error
from motionupg.model.loading import load_motion_tokenizer
from motionupg.training.arguments import TokenizerArguments, TrainingArguments
from motionupg.training.sources import TrainingData
from motionupg.training.takes import cached_takes
from motionupg.training.trainer import Trainer
from motionupg.training.windows import Windows, collate_windows, feature_statistics

VALIDATION_WINDOWS = 512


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
    width = AutoConfig.from_pretrained(args.text_encoder).hidden_size if args.text_encoder else None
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
    validation = None
    with args.main_process_first():
        takes = cached_takes(data.train, data.mirror)
        windows = Windows(data.train, takes, data.weights(takes, takes.data["frames"].to_numpy()), config, args.seed)
        if data.validation:
            takes = cached_takes(data.validation)
            held_out = Windows(data.validation, takes, takes.data["frames"].to_numpy(), config, seed=0)
            if trains_body or held_out.handed:
                validation = [held_out[index] for index in range(min(len(held_out), VALIDATION_WINDOWS))]
    return Trainer(
        model=tokenizer,
        args=args,
        train_dataset=windows,
        eval_dataset=validation,
        data_collator=partial(collate_windows, config=config, body=trains_body),
    )


def joint_error(tokenizer: MotionTokenizer, clips: Dataset) -> float:
    """Millimetres a body joint, relative to the root, after encoding and decoding with no text."""
    total = frames = 0.0
    clips = clips.select_columns(["features", "frames"]).with_format("numpy")
    for first in range(0, len(clips), CLIPS_AT_ONCE):
        rows = range(first, min(first + CLIPS_AT_ONCE, len(clips)))
        originals = [body_features(clip_features(clips[row])) for row in rows]
        for original, decoded in zip(originals, tokenizer.decode(tokenizer.encode(originals)), strict=True):
            joints = features_to_joints(settle_ends(original)), features_to_joints(decoded[: len(original)])
            total += len(original) * root_error(*joints)
            frames += len(original)
    return total / frames
