"""Training a motion language model: the steps that recipes/pretrain.py and recipes/instruct.py share."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from peft import PeftModel, get_peft_model
from transformers import set_seed
from trl import get_peft_config

from motionupg.codecs.digests import weights_digest
from motionupg.inference.cards import public_name
from motionupg.inference.pipeline import MotionGenerationPipeline
from motionupg.inference.requests import Settings
from motionupg.model.configuration import STRUCTURE, TUNABLE, MotionLMConfig
from motionupg.model.loading import audio_tokenizer_of, save_checkpoint
from motionupg.model.modeling import MotionLM
from motionupg.training.arguments import ModelArguments, SentenceArguments, TrainingArguments, WatchArguments, mapping
from motionupg.training.checkpoints import ADAPTER_FOLDER
from motionupg.training.collator import collate, keeps_sentences_apart
from motionupg.training.console import say
from motionupg.training.cue_lessons import teach_reader
from motionupg.training.examples import Examples, validation_sets
from motionupg.training.history import run_record
from motionupg.training.motion_tokenizer import tokenizer_fit
from motionupg.training.rehearsal import rehearsal_dataset
from motionupg.training.sources import TrainingData
from motionupg.training.takes import cached_takes
from motionupg.training.text_tokenizer import words_met
from motionupg.training.trainer import NEW_ROWS, Trainer
from motionupg.training.watching import Watcher

UNGUIDED = {"guidance": 1.0, "plan_guidance": 1.0, "cue_guidance": 0.0}
LORA_FLAGS = ("lora_r", "lora_alpha", "lora_dropout", "lora_target_modules", "use_rslora", "use_dora")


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
    layout = config.layout_for(tokenizer)
    motion, audio = model.motion_tokenizer, audio_tokenizer_of(model) if data.has_sound() else None
    if args.process_index == 0:
        say(args, tokenizer_fit(motion, data.train))
    if sentences.rehearsal_clips:
        _rehearse(model, tokenizer, data, sentences, args)
    takes = cached_takes(data.train, data.mirror, sentences.speeds, motion, audio)
    held_out = cached_takes(data.validation, tokenizer=motion, audio=audio) if data.validation else None
    weights = data.weights(takes, np.ones(len(takes)))
    examples = Examples(takes, weights, layout, sentences, config.max_motion_steps, args.data_seed or args.seed)
    asked = [name for name, weight in mapping(sentences.tasks, "tasks").items() if weight]
    if not examples.tasks:
        raise ValueError(f"the data has nothing for any of the tasks {', '.join(asked)}")
    config.tasks = sorted({*(config.tasks or ()), *examples.tasks})
    if config.words is not None:
        config.words = words_met(takes, config.words, measured="measured" in examples.sources)
    unguided = {} if sentences.text_dropout else UNGUIDED
    config.sampling = asdict(Settings(**(config.sampling or unguided)).but(**mapping(sentences.sampling, "sampling")))
    if model.cue_reader and model.cue_reader.is_new():
        set_seed(args.seed)
        teach_reader(model.cue_reader, examples, sentences.cue_steps, shown=args.process_index == 0)
    packing = sentences.packing and keeps_sentences_apart(model)
    if args.compile_layers:
        for module in model.language_model.modules():
            if type(module).__name__ in model.language_model._no_split_modules:
                module.compile(dynamic=True)

    def pipeline() -> MotionGenerationPipeline:
        return MotionGenerationPipeline(model.eval(), tokenizer, device=model.device)

    watcher = Watcher(pipeline, data.paths[0], watch, args) if held_out else None
    contents = {"dataset contents": data.fingerprint(), "motion tokenizer contents": motion.fingerprint()}
    if model_args.use_peft and model_args.model_name_or_path:  # a checkpoint of LoRA holds no backbone
        contents["backbone contents"] = weights_digest(model.language_model)
    set_seed(args.seed)  # LoRA starts alike whether or not a cache or an evaluator had to be made first
    trainer = Trainer(
        model=with_lora(model, model_args),
        args=args,
        record=run_record(data, args, _settings(config, model_args, sentences), model_args.model_name_or_path),
        contents=contents,
        processing_class=tokenizer,
        train_dataset=examples,
        eval_dataset=(validation_sets(held_out, examples) or None) if held_out else None,
        data_collator=partial(collate, packing=packing),
    )
    trainer.watch = watcher
    trainer.say(f"Tasks: {', '.join(examples.tasks)}, on {len(takes):,} takes.")
    if idle := [name for name in asked if name not in examples.tasks]:
        trainer.say(f"Left out, because the data has nothing for them: {', '.join(idle)}.")
    return trainer


def _rehearse(
    model: MotionLM, tokenizer: Any, data: TrainingData, sentences: SentenceArguments, args: TrainingArguments
) -> None:
    if not model.config.tasks:
        raise ValueError("rehearsal_clips are generated by the starting model, which must be a trained motion model")
    count, share = sentences.rehearsal_clips, sentences.rehearsal_share
    say(args, f"To keep its skills, the model trains for {share:.0%} of the time on {count} clips that it generates.")
    with args.main_process_first():
        pipe = MotionGenerationPipeline(model.eval(), tokenizer, device=model.device)
        folder = rehearsal_dataset(pipe, sentences.rehearsal_prompts, count)
    data.mix_in(folder, share, "clips generated by the starting model")


def _settings(config: MotionLMConfig, model_args: ModelArguments, sentences: SentenceArguments) -> dict[str, Any]:
    """The flags that shape this run, as they came out."""
    settings = {name: getattr(model_args, name) for name in ("dtype", "use_peft", *LORA_FLAGS * model_args.use_peft)}
    for name in ("model_name_or_path", "text_tokenizer"):
        settings[name] = (value := getattr(model_args, name)) and public_name(value)
    settings["architecture"] = mapping(model_args.architecture, "architecture") or None
    own = {name: value for name, value in asdict(sentences).items() if name not in ("sampling", "packing")}
    return settings | own | {name: getattr(config, name) for name in (*STRUCTURE, *TUNABLE)}


def with_lora(model: MotionLM, model_args: ModelArguments) -> torch.nn.Module:
    lora = get_peft_config(model_args)
    if lora is None:
        return model
    whole = [name for name, _ in model.named_children() if name in NEW_ROWS]
    for name in whole:
        model.get_submodule(name).float()  # in 16 bits, a small update would round to nothing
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
    lora.modules_to_save = [*(lora.modules_to_save or ()), *whole]
    return get_peft_model(model, lora)


def save_model(trainer: Trainer) -> None:
    """output_dir gets a whole model. After LoRA that is the merged one, with the adapter alone in adapter/."""

    def write(folder: Path) -> None:
        model, tokenizer = trainer.model, trainer.processing_class
        if isinstance(model, PeftModel):
            if model.config.name_or_path:  # an adapter needs a base: a motion model with the same vocabulary
                save_checkpoint(model, tokenizer, folder / ADAPTER_FOLDER)
            model = model.merge_and_unload()
        save_checkpoint(model, tokenizer, folder)

    trainer.finish(write)
