"""Training a motion language model: the steps that recipes/pretrain.py and recipes/instruct.py share."""

import json
import shutil
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from peft import PeftModel, get_peft_model
from trl import get_peft_config

from motionupg.inference.requests import Settings
from motionupg.model.loading import audio_tokenizer_of
from motionupg.model.modeling import ADAPTER_FACTS, MotionLM
from motionupg.sentences.layouts import LAYOUTS
from motionupg.training.arguments import ModelArguments, SentenceArguments, TrainingArguments, WatchArguments, mapping
from motionupg.training.collator import collate, keeps_sentences_apart
from motionupg.training.examples import Examples, validation_sets
from motionupg.training.sources import TrainingData
from motionupg.training.takes import cached_takes
from motionupg.training.trainer import Trainer
from motionupg.training.watching import Watcher

ADAPTER_FOLDER = "adapter"


def language_trainer(
    model: MotionLM,
    tokenizer: Any,
    data: TrainingData,
    model_args: ModelArguments,
    sentences: SentenceArguments,
    watch: WatchArguments,
    args: TrainingArguments,
) -> Trainer:
    config = model.to(args.device).config
    sentences = replace(sentences, max_length=min(sentences.max_length, config.max_positions))
    layout = LAYOUTS[config.layout](model.vocabulary, tokenizer)
    motion, audio = model.motion_tokenizer, audio_tokenizer_of(model) if data.has_sound() else None
    with args.main_process_first():
        takes = cached_takes(data.train, data.mirror, sentences.speeds, motion, audio)
        held_out = cached_takes(data.validation, tokenizer=motion, audio=audio) if data.validation else None
    weights = data.weights(takes, np.ones(len(takes)))
    examples = Examples(takes, weights, layout, sentences, config.max_motion_steps, args.data_seed or args.seed)
    asked = [name for name, weight in mapping(sentences.tasks, "tasks").items() if weight]
    if not examples.tasks:
        raise ValueError(f"the data has nothing for any of the tasks {', '.join(asked)}")
    config.tasks = sorted({*(config.tasks or ()), *examples.tasks})
    unguided = {} if sentences.text_dropout else {"guidance": 1.0, "plan_guidance": 1.0}
    config.sampling = asdict(Settings(**(config.sampling or unguided)).but(**mapping(sentences.sampling, "sampling")))
    packing = sentences.packing and keeps_sentences_apart(model)
    if args.compile_layers:
        for module in model.language_model.modules():
            if type(module).__name__ in model.language_model._no_split_modules:
                module.compile(dynamic=True)
    trainer = Trainer(
        model=with_lora(model, model_args),
        args=args,
        processing_class=tokenizer,
        train_dataset=examples,
        eval_dataset=validation_sets(held_out, examples) if held_out else None,
        data_collator=partial(collate, packing=packing),
    )
    trainer.watch = Watcher(model, tokenizer, data.paths[0], watch, args)
    trainer.say(f"Tasks: {', '.join(examples.tasks)}, on {len(takes):,} takes.")
    if idle := [name for name in asked if name not in examples.tasks]:
        trainer.say(f"Left out, because the data has nothing for them: {', '.join(idle)}.")
    return trainer


def with_lora(model: MotionLM, model_args: ModelArguments) -> torch.nn.Module:
    lora = get_peft_config(model_args)
    if lora is None:
        return model
    model.code_embedding.float()  # in 16 bits, a small update would round to nothing
    if lora.target_modules is None:
        # Only the backbone's: "all-linear" would also adapt the frozen motion tokenizer.
        head = model.get_output_embeddings()
        lora.target_modules = sorted(
            {
                name.rpartition(".")[2]
                for name, module in model.language_model.named_modules()
                if type(module).__name__ in ("Linear", "Conv1D") and module is not head
            }
        )
    lora.exclude_modules = r"motion_tokenizer\..*"
    lora.modules_to_save = [*(lora.modules_to_save or ()), "code_embedding"]
    return get_peft_model(model, lora)


def save_model(trainer: Trainer) -> None:
    """output_dir gets a whole model. After LoRA that is the merged one, with the adapter alone in adapter/."""
    trainer.finish(partial(_merge, trainer) if isinstance(trainer.model, PeftModel) else None)


def _merge(trainer: Trainer, folder: Path) -> None:
    """folder: holds the adapter. That is kept only if it has a base: a motion model with the same vocabulary."""
    adapter, config = folder / ADAPTER_FOLDER, trainer.model.config
    files = list(folder.iterdir())
    adapter.mkdir()
    for path in files:
        path.replace(adapter / path.name)
    (adapter / "training_args.bin").unlink(missing_ok=True)
    (adapter / ADAPTER_FACTS).write_text(json.dumps({"tasks": config.tasks, "sampling": config.sampling}, indent=2))
    if not config.name_or_path:
        shutil.rmtree(adapter)
    trainer.model.merge_and_unload().save_pretrained(folder)
    trainer.processing_class.save_pretrained(folder)
