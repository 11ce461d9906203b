"""The steps of recipes/baseline.py."""

from dataclasses import asdict, replace
from functools import partial

import numpy as np
import torch
from transformers import set_seed

from motionupg.baselines.arguments import BaselineArguments, ExampleArguments
from motionupg.baselines.configuration import PUBLISHED_CODEBOOKS, BaselineConfig
from motionupg.baselines.examples import Example, Examples, Texts, collate
from motionupg.baselines.mdm import MDM
from motionupg.baselines.modeling import Baseline
from motionupg.baselines.pipeline import BaselinePipeline
from motionupg.baselines.texts import TextEncoder, encoder_config
from motionupg.inference.cards import public_name
from motionupg.inference.requests import Settings
from motionupg.model.loading import load_motion_tokenizer, locate
from motionupg.training.arguments import TrainingArguments, WatchArguments
from motionupg.training.history import run_record
from motionupg.training.sources import TrainingData
from motionupg.training.takes import cached_takes
from motionupg.training.trainer import Trainer
from motionupg.training.watching import Watcher
from motionupg.training.windows import feature_statistics

VALIDATION_EXAMPLES = 512


def new_baseline(args: BaselineArguments, data: TrainingData, seed: int) -> Baseline:
    if args.baseline in PUBLISHED_CODEBOOKS and not args.motion_tokenizer:
        raise ValueError(
            f"{args.baseline} needs a --motion_tokenizer: train one with tokenizers/train_motion.py and "
            f"recipes/configs/baselines/{args.baseline}-tokenizer.yaml"
        )
    tokenizer = load_motion_tokenizer(args.motion_tokenizer) if args.motion_tokenizer else None
    fields = {name: value for name, value in asdict(args).items() if name != "motion_tokenizer"}
    fields |= {"text_encoder": locate(args.text_encoder), "text_width": encoder_config(args.text_encoder).d_model}
    config = BaselineConfig(**fields, motion_config=tokenizer and tokenizer.config.to_diff_dict())
    Settings(**config.sampling or {})  # a mistake in these should not wait for the end of training
    set_seed(seed)
    model = Baseline(config)
    if tokenizer:
        model.motion_tokenizer = tokenizer.requires_grad_(False)
    if isinstance(model.network, MDM):
        _fill((model.network.mean, model.network.std), feature_statistics(data.train))
    return model


def _fill(buffers: tuple[torch.Tensor, ...], values: tuple[np.ndarray, ...]) -> None:
    for buffer, array in zip(buffers, values, strict=True):
        buffer.copy_(torch.from_numpy(array))


def baseline_trainer(
    model: Baseline, data: TrainingData, examples: ExampleArguments, watch: WatchArguments, args: TrainingArguments
) -> Trainer:
    config, tokenizer = model.config, model.to(args.device).motion_tokenizer
    if args.deepspeed_plugin:
        raise ValueError("the baselines fit on one device: launch them without DeepSpeed")
    if config.detail == "bpmp" and examples.detail_by == "measured":
        raise ValueError("paragraphs come from the dataset: pass --detail_by human or auto with --detail bpmp")
    encoder = TextEncoder(config.text_encoder, args.device)
    pipeline = partial(BaselinePipeline, model, encoder)
    watcher = Watcher(pipeline, data.paths[0], watch, args) if data.validation else None

    takes = cached_takes(data.train, data.mirror)
    texts = Texts(data.train, takes, config, examples)
    _require_texts(texts)
    with args.main_process_first():
        texts.encode(encoder)
    _fill((model.text_mean, model.text_std), texts.statistics())
    settings = {name: getattr(config, name) for name in ("baseline", "architecture", "detail", "encoding")}
    settings |= {"text_encoder": public_name(config.text_encoder), **asdict(examples)}
    contents = {"dataset contents": data.fingerprint(), "text encoder contents": encoder.fingerprint}
    weights = data.weights(takes, np.ones(len(takes)))
    trainer = Trainer(
        model=model,
        args=args,
        record=run_record(data, args, settings, None),
        contents=contents | {"motion tokenizer contents": tokenizer and tokenizer.fingerprint()},
        train_dataset=Examples(data.train, takes, texts, tokenizer, weights, args.seed),
        eval_dataset=_validation(model, encoder, data, examples, args),
        data_collator=collate,
    )
    trainer.watch = watcher
    detailed, captioned = (sum(map(bool, each)) for each in (texts.details, texts.captions))
    trainer.say(f"Of {len(takes):,} takes, {captioned:,} have captions and {detailed:,} of those have detailed text.")
    return trainer


def _require_texts(texts: Texts) -> None:
    if not any(texts.captions):
        raise ValueError("a baseline learns from captions, and no training clip has one")
    if texts.config.detail != "none" and not any(texts.details):
        kind = "paragraphs" if texts.config.detail == "bpmp" else "snippets"
        raise ValueError(
            f"no captioned training clip has {kind} for --detail_by {texts.args.detail_by}; "
            "--detail bpmsd --detail_by measured needs none"
        )


def _validation(
    model: Baseline, encoder: TextEncoder, data: TrainingData, examples: ExampleArguments, args: TrainingArguments
) -> list[Example] | None:
    if data.validation is None or (args.eval_strategy == "no" and not args.eval_on_start):
        return None
    takes = cached_takes(data.validation)
    texts = Texts(data.validation, takes, model.config, replace(examples, text_dropout=0, detail_crops=1))
    with args.main_process_first():
        texts.encode(encoder)
    held_out = Examples(data.validation, takes, texts, model.motion_tokenizer, np.ones(len(takes)), seed=0)
    return [held_out[index] for index in range(min(len(takes), VALIDATION_EXAMPLES))] if held_out.coarse else None
