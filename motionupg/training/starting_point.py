"""The model that a run starts from: a motion model, any causal language model, or nothing."""

from typing import Any

from huggingface_hub.errors import StrictDataclassError
from transformers import AutoModelForCausalLM, LlamaConfig, PreTrainedModel, set_seed

from motionupg.codecs.audio import DEFAULT_WAVTOKENIZER, AudioTokenizer, load_audio_tokenizer
from motionupg.codecs.configuration import MotionTokenizerConfig
from motionupg.model.configuration import STRUCTURE, TUNABLE, MotionLMConfig
from motionupg.model.loading import (
    audio_tokenizer_name,
    audio_tokenizer_of,
    load_motion_tokenizer,
    load_text_tokenizer,
    locate,
    read_config,
)
from motionupg.model.modeling import MotionLM
from motionupg.sentences.layouts import STEPS_PER_SECOND
from motionupg.sentences.tasks import TASKS
from motionupg.training.arguments import ModelArguments, SentenceArguments, TrainingArguments, mapping
from motionupg.training.sources import TrainingData
from motionupg.training.takes import cached_takes
from motionupg.training.text_tokenizer import text_tokenizer_for

SMALL_LLAMA = {
    "hidden_size": 384,
    "intermediate_size": 1024,
    "num_hidden_layers": 6,
    "num_attention_heads": 6,
    "num_key_value_heads": 2,
    "max_position_embeddings": 2048,
    "tie_word_embeddings": True,
}


def load_model(
    model_args: ModelArguments, sentences: SentenceArguments, data: TrainingData, args: TrainingArguments
) -> tuple[MotionLM, Any]:
    """The model and its text tokenizer. It also settles the learning rate, if none was given."""
    set_seed(args.seed)
    fields = {name: value for name in (*STRUCTURE, *TUNABLE) if (value := getattr(sentences, name)) is not None}
    if fields.get("max_motion_steps", STEPS_PER_SECOND) < STEPS_PER_SECOND:
        raise ValueError(f"max_motion_steps must be at least {STEPS_PER_SECOND}")
    listens = data.has_sound() and any(TASKS[name].hears for name in mapping(sentences.tasks, "tasks"))
    name = model_args.model_name_or_path
    if args.learning_rate is None:
        args.learning_rate = 2e-4 if name else 2e-3
    if name is None:
        backbone, tokenizer = _from_nothing(model_args, data)
        fields = {"dropout": 0.1, "words": ""} | fields
    else:
        config = read_config(name, model_args.model_revision)
        if isinstance(config, MotionTokenizerConfig):
            raise ValueError(f"{name} is a motion tokenizer; pass it as --motion_tokenizer")
        loading = {
            "revision": model_args.model_revision,
            "dtype": model_args.dtype,
            "attn_implementation": model_args.attn_implementation,
            "use_safetensors": True,
            "trust_remote_code": False,
        }
        tokenizer = load_text_tokenizer(name, model_args.model_revision)
        if isinstance(config, MotionLMConfig):
            cue_width = 0 if config.cue_width else fields.pop("cue_width", 0)
            _change(name, config, fields)
            model = MotionLM.from_pretrained(locate(name), config=config, **loading)
            model.config.audio_tokenizer = audio_tokenizer_name(model)  # the new folder will hold no bundled one
            return _with_new_senses(model, model_args, listens, cue_width), tokenizer
        read_config(model_args.motion_tokenizer or "starter")  # a mistake in this should not wait for a download
        backbone = AutoModelForCausalLM.from_pretrained(locate(name), **loading)
    if model_args.motion_tokenizer is None:
        print("No --motion_tokenizer was given, so this run uses the starter's.")
    motion_tokenizer = load_motion_tokenizer(model_args.motion_tokenizer or "starter")
    return MotionLM.from_parts(backbone, motion_tokenizer, _new_audio(model_args, listens), **fields), tokenizer


def _from_nothing(model_args: ModelArguments, data: TrainingData) -> tuple[PreTrainedModel, Any]:
    changes = mapping(model_args.architecture, "architecture", LlamaConfig().to_dict())
    if model_args.text_tokenizer:
        tokenizer = load_text_tokenizer(model_args.text_tokenizer)
    else:
        tokenizer = text_tokenizer_for(cached_takes(data.train, data.mirror))
    words = {
        "vocab_size": len(tokenizer),
        "bos_token_id": tokenizer.bos_token_id,
        "eos_token_id": tokenizer.eos_token_id,
    }
    try:
        config = LlamaConfig(**SMALL_LLAMA | changes | words)
    except StrictDataclassError as error:
        raise ValueError(f"this architecture is no Llama: {error.__cause__ or error}") from error
    return AutoModelForCausalLM.from_config(config), tokenizer


def _new_audio(model_args: ModelArguments, listens: bool) -> AudioTokenizer | None:
    name = model_args.audio_tokenizer or (DEFAULT_WAVTOKENIZER if listens else None)
    return load_audio_tokenizer(name) if name else None


def _change(name: str, config: MotionLMConfig, fields: dict[str, Any]) -> None:
    for key in STRUCTURE:
        if fields.get(key, getattr(config, key)) != getattr(config, key):
            raise ValueError(f"{name} was trained with {key} {getattr(config, key)}, which cannot become {fields[key]}")
    config.update(fields)


def _with_new_senses(model: MotionLM, model_args: ModelArguments, listens: bool, cue_width: int) -> MotionLM:
    """A trained model may gain hands, an audio tokenizer and cues. The body's codes must stay those that it knows."""
    motion = model.motion_tokenizer
    if model_args.motion_tokenizer:
        motion = load_motion_tokenizer(model_args.motion_tokenizer)
        if motion.fingerprint(hands=False) != model.motion_tokenizer.fingerprint(hands=False):
            raise ValueError(
                f"{model_args.model_name_or_path} knows the codes of its own motion tokenizer, not those of "
                f"{model_args.motion_tokenizer}; leave --motion_tokenizer out"
            )
    hearing = model.config.audio_tokenizer
    new_audio = None if hearing and model_args.audio_tokenizer in (None, hearing) else _new_audio(model_args, listens)
    if new_audio is None and not cue_width and motion.fingerprint() == model.motion_tokenizer.fingerprint():
        return model
    if new_audio:
        model.config.tasks = [name for name in model.config.tasks or () if not TASKS[name].hears]
    grown = model.grown(motion, new_audio or audio_tokenizer_of(model), cue_width)
    grown.config.history = getattr(model.config, "history", [])
    return grown
