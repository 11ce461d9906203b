"""The steps of recipes/pretrain.py and recipes/instruct.py."""

from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import torch
from datasets import DatasetDict
from peft import PeftModel, get_peft_model
from transformers import AutoModelForCausalLM, AutoTokenizer, LlamaConfig, set_seed
from trl import get_peft_config

from motionupg.codecs.configuration import MotionTokenizerConfig
from motionupg.inference.requests import Settings
from motionupg.model.configuration import MotionLMConfig
from motionupg.model.loading import load_motion_tokenizer, locate, read_config
from motionupg.model.modeling import MotionLM
from motionupg.sentences.layouts import LAYOUTS, STEPS_PER_SECOND
from motionupg.training.arguments import (
    DataArguments,
    ModelArguments,
    SentenceArguments,
    TrainingArguments,
    mapping,
    refuse_unknown,
)
from motionupg.training.collator import collate, keeps_sentences_apart
from motionupg.training.examples import Examples, validation_sets
from motionupg.training.takes import cached_takes
from motionupg.training.text_tokenizer import text_tokenizer_for
from motionupg.training.trainer import Trainer

SMALL_LLAMA = {
    "hidden_size": 384,
    "intermediate_size": 1024,
    "num_hidden_layers": 6,
    "num_attention_heads": 6,
    "num_key_value_heads": 2,
    "max_position_embeddings": 2048,
    "tie_word_embeddings": True,
}
STRUCTURE = ("layout", "max_motion_steps", "code_rank")
ADAPTER_FOLDER = "adapter"


def load_model(
    model_args: ModelArguments, sentences: SentenceArguments, dataset: DatasetDict, args: TrainingArguments
) -> tuple[MotionLM, Any]:
    """The model and text tokenizer to start from: a motion model, any causal language model, or nothing."""
    set_seed(args.seed)
    fields = {
        name: value
        for name in (*STRUCTURE, "dropout", "text_weight")
        if (value := getattr(sentences, name)) is not None
    }
    if fields.get("max_motion_steps", STEPS_PER_SECOND) < STEPS_PER_SECOND:
        raise ValueError(f"max_motion_steps must be at least {STEPS_PER_SECOND}")
    name = model_args.model_name_or_path
    if args.learning_rate is None:
        args.learning_rate = 2e-4 if name else 2e-3
    if name is None:
        with args.main_process_first():
            tokenizer = (
                AutoTokenizer.from_pretrained(locate(model_args.text_tokenizer))
                if model_args.text_tokenizer
                else text_tokenizer_for(cached_takes(dataset["train"], mirror=True))
            )
        changes = mapping(model_args.architecture, "architecture")
        refuse_unknown(changes, LlamaConfig().to_dict(), "architecture key")
        special = {"bos_token_id": tokenizer.bos_token_id, "eos_token_id": tokenizer.eos_token_id}
        backbone = AutoModelForCausalLM.from_config(
            LlamaConfig(**SMALL_LLAMA | changes, **special, vocab_size=len(tokenizer))
        )
        fields.setdefault("dropout", 0.1)
    else:
        config = read_config(name, model_args.model_revision)
        if isinstance(config, MotionTokenizerConfig):
            raise ValueError(f"{name} is a motion tokenizer; pass it as --motion_tokenizer")
        loading = {
            "revision": model_args.model_revision,
            "dtype": model_args.dtype,
            "attn_implementation": model_args.attn_implementation,
            "use_safetensors": True,
        }
        tokenizer = AutoTokenizer.from_pretrained(locate(name), revision=model_args.model_revision)
        if isinstance(config, MotionLMConfig):
            return _continued(name, config, fields, model_args, loading), tokenizer
        backbone = AutoModelForCausalLM.from_pretrained(locate(name), **loading)
    if model_args.motion_tokenizer is None:
        print("No --motion_tokenizer was given, so this run uses the starter's.")
    motion_tokenizer = load_motion_tokenizer(model_args.motion_tokenizer or "starter")
    return MotionLM.from_parts(backbone, motion_tokenizer, **fields), tokenizer


def _continued(
    name: str, config: MotionLMConfig, fields: dict[str, Any], model_args: ModelArguments, loading: dict[str, Any]
) -> MotionLM:
    for key in STRUCTURE:
        if fields.get(key, getattr(config, key)) != getattr(config, key):
            raise ValueError(
                f"{name} was trained with {key} {getattr(config, key)}, which cannot change to {fields[key]}"
            )
    config.update(fields)
    model = MotionLM.from_pretrained(locate(name), config=config, **loading)
    given = model_args.motion_tokenizer
    if given and load_motion_tokenizer(given).fingerprint() != model.motion_tokenizer.fingerprint():
        raise ValueError(
            f"{name} knows the codes of its own motion tokenizer, not those of {given}; leave that flag out"
        )
    return model


def language_trainer(
    model: MotionLM,
    tokenizer: Any,
    dataset: DatasetDict,
    model_args: ModelArguments,
    data: DataArguments,
    sentences: SentenceArguments,
    args: TrainingArguments,
) -> Trainer:
    config = model.config
    sentences = replace(sentences, max_length=min(sentences.max_length, config.max_positions))
    layout = LAYOUTS[config.layout](model.vocabulary, tokenizer)
    motion_tokenizer = model.motion_tokenizer.to(args.device)
    with args.main_process_first():
        takes = cached_takes(dataset["train"], data.mirror, sentences.speeds, motion_tokenizer)
        held_out = cached_takes(dataset["validation"], tokenizer=motion_tokenizer) if "validation" in dataset else None
    examples = Examples(takes, layout, sentences, config.max_motion_steps, args.data_seed or args.seed)
    if not examples.tasks:
        raise ValueError(f"the dataset has no text for any of the tasks {', '.join(sentences.tasks)}")
    config.tasks = sorted({*(config.tasks or ()), *examples.tasks})
    unguided = {} if sentences.text_dropout or config.sampling else {"guidance": 1.0, "plan_guidance": 1.0}
    config.sampling = asdict(Settings(**(config.sampling or unguided)).but(**mapping(sentences.sampling, "sampling")))
    packing = sentences.packing and keeps_sentences_apart(model.to(args.device))
    trainer = Trainer(
        model=_with_lora(model, model_args),
        args=args,
        processing_class=tokenizer,
        train_dataset=examples,
        eval_dataset=validation_sets(held_out, examples) if held_out else None,
        data_collator=partial(collate, packing=packing),
    )
    trainer.say(f"Tasks: {', '.join(examples.tasks)}, on {len(takes):,} takes.")
    if idle := [
        name for name, weight in mapping(sentences.tasks, "tasks").items() if weight and name not in examples.tasks
    ]:
        trainer.say(f"Left out, because the dataset has no text for them: {', '.join(idle)}.")
    return trainer


def _with_lora(model: MotionLM, model_args: ModelArguments) -> torch.nn.Module:
    lora = get_peft_config(model_args)
    if lora is None:
        return model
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


def save_model(trainer: Trainer, model_args: ModelArguments) -> None:
    """output_dir gets a whole model. After LoRA that is the merged one, with the adapter alone in adapter/."""
    trainer.finish(partial(_merge, trainer, model_args) if isinstance(trainer.model, PeftModel) else None)


def _merge(trainer: Trainer, model_args: ModelArguments, folder: Path) -> None:
    adapter = folder / ADAPTER_FOLDER
    files = list(folder.iterdir())
    adapter.mkdir()
    for path in files:
        path.replace(adapter / path.name)
    (adapter / "training_args.bin").unlink(missing_ok=True)
    trainer.model.merge_and_unload().save_pretrained(folder)
    trainer.processing_class.save_pretrained(folder)
