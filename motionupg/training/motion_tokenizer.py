"""The steps of tokenizers/train_motion.py."""

from dataclasses import asdict
from functools import partial

import torch
from datasets import Dataset, DatasetDict
from transformers import AutoConfig, set_seed

from motionupg.body.feature_edits import settle_ends
from motionupg.body.features import features_to_joints
from motionupg.codecs.configuration import MotionTokenizerConfig
from motionupg.codecs.motion import CLIPS_AT_ONCE, MotionTokenizer
from motionupg.data.dataset import clip_features
from motionupg.evaluation.physics import root_error
from motionupg.training.arguments import DataArguments, TokenizerArguments, TrainingArguments
from motionupg.training.trainer import Trainer
from motionupg.training.windows import Windows, collate_windows, feature_statistics

VALIDATION_WINDOWS = 512


def new_tokenizer(args: TokenizerArguments, clips: Dataset, seed: int) -> MotionTokenizer:
    for name, value in asdict(args).items():
        if type(value) is int and value < 1:
            raise ValueError(f"{name} must be at least 1, not {value}")
    set_seed(seed)
    width = AutoConfig.from_pretrained(args.text_encoder).hidden_size if args.text_encoder else None
    tokenizer = MotionTokenizer(MotionTokenizerConfig(**asdict(args), text_encoder_width=width))
    for buffer, values in zip((tokenizer.mean, tokenizer.std), feature_statistics(clips), strict=True):
        buffer.copy_(torch.from_numpy(values))
    return tokenizer


def tokenizer_trainer(
    tokenizer: MotionTokenizer, dataset: DatasetDict, data: DataArguments, args: TrainingArguments
) -> Trainer:
    semantic = tokenizer.config.semantic
    with args.main_process_first():
        windows = Windows(dataset["train"], data.mirror, semantic, args.seed)
        validation = None
        if "validation" in dataset:
            held_out = Windows(dataset["validation"], False, semantic, seed=0)
            validation = [held_out[index] for index in range(min(len(held_out), VALIDATION_WINDOWS))]
    return Trainer(
        model=tokenizer,
        args=args,
        train_dataset=windows,
        eval_dataset=validation,
        data_collator=partial(collate_windows, config=tokenizer.config),
    )


def joint_error(tokenizer: MotionTokenizer, clips: Dataset) -> float:
    """Millimetres a joint, relative to the root, after encoding and decoding with no text."""
    total = frames = 0.0
    for batch in clips.select_columns(["features", "frames"]).with_format("numpy").iter(CLIPS_AT_ONCE):
        originals = [
            clip_features({"features": row, "frames": count}) for row, count in zip(*batch.values(), strict=True)
        ]
        for original, decoded in zip(originals, tokenizer.decode(tokenizer.encode(originals)), strict=True):
            joints = features_to_joints(settle_ends(original)), features_to_joints(decoded[: len(original)])
            total += len(original) * root_error(*joints)
            frames += len(original)
    return total / frames
