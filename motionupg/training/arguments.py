"""Every flag of the recipes. Each is also a key of a `--config` YAML file."""

import os
import re
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Any, ClassVar, get_args, get_type_hints

import torch
import transformers
import trl
from transformers.integrations.deepspeed import unset_hf_deepspeed_config

from motionupg.codecs.audio import DEFAULT_WAVTOKENIZER, ENVELOPE
from motionupg.codecs.configuration import MotionTokenizerConfig
from motionupg.data.parallel import own_cores
from motionupg.formats.files import parse_yaml
from motionupg.formats.flags import Parser, known_name
from motionupg.inference.cards import read_notes
from motionupg.inference.requests import Settings
from motionupg.sentences.tasks import TASKS
from motionupg.training.config_file import read_config_file

_TOKENIZER = MotionTokenizerConfig()
_POSITIVE = ("row_lr_scale", "per_device_train_batch_size", "per_device_eval_batch_size", "gradient_accumulation_steps")
_USAGE = "%(prog)s --dataset FOLDER [--output_dir FOLDER] [--config FILE.yaml] [--FLAG VALUE ...]"
PLAN_SOURCES = {"measured": 0.8, "snippets": 0.15, "paragraphs": 0.05}


def option(default: Any, help: str, **argparse_options: Any) -> Any:
    metadata = {"help": help, **argparse_options}
    if isinstance(default, list | dict):
        return field(default_factory=default.copy, metadata=metadata)
    return field(default=default, metadata=metadata)


def mapping(value: dict | str | None, name: str, known: Iterable[str] | None = None) -> dict:
    """A mapping from a config file, or the same typed on the command line: `'{FT2M: 1, M2M: 0.2}'`."""
    parsed = parse_yaml(value, name) if isinstance(value, str) else value
    if not isinstance(parsed, dict):
        raise ValueError(f"{name} must be a mapping such as '{{name: 1}}', not {value!r}")
    return {
        key if known is None else known_name(key, known, f"key of {name}"): _as_number(each)
        for key, each in parsed.items()
    }


def _as_number(value: Any) -> Any:
    """YAML takes 1e-5 for text, and people put quotes round numbers."""
    if not (isinstance(value, str) and re.fullmatch(r"[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?", value)):
        return value
    return int(value) if value.isdigit() else float(value)


@dataclass
class TrainingArguments(transformers.TrainingArguments):
    """transformers' own, with defaults that suit these recipes."""

    _argument_group_name = "the run: output, length, optimiser, and every other flag of transformers"
    DEFAULT_STEPS: ClassVar[int] = 2000

    compile_layers: bool = option(False, "Compile the backbone's layers, which takes far less time than torch_compile.")
    overwrite: bool = option(False, "Train again into an output_dir that holds a finished run.")
    row_lr_scale: float = option(1.0, "The new rows' learning rate, as a multiple of the backbone's.")
    card: dict | str | None = option({}, "For the card: title, description, license, credits, limits; or a YAML file.")
    num_train_epochs: float = option(0.0, f"With neither this nor max_steps, a run takes {DEFAULT_STEPS} steps.")
    learning_rate: float | None = option(None, "By default 2e-3 from nothing, and 2e-4 from trained weights.")
    per_device_train_batch_size: int = option(32, "Sentences, or windows of motion, on each device.")
    per_device_eval_batch_size: int = option(32, "The same, in validation.")
    lr_scheduler_type: str = option("cosine", "Any scheduler of transformers.")
    warmup_steps: float = option(0.03, "A number of steps or, below 1, a share of the run.")
    adam_beta2: float = option(0.98, "AdamW's second decay rate.")
    logging_steps: float = option(50, "Steps between log lines or, below 1, a share of the run.")
    save_total_limit: int | None = option(2, "Checkpoints to keep.")
    dataloader_num_workers: int | None = option(None, "By default most cores beside a GPU on Linux, else none.")
    remove_unused_columns: bool = option(False, "The recipes build their own batches.")
    prediction_loss_only: bool = option(True, "Validation keeps losses, not logits.")
    logging_nan_inf_filter: bool = option(False, "A loss that is not finite stops the run instead.")

    def __post_init__(self) -> None:
        if self.max_steps <= 0 and self.num_train_epochs <= 0:
            self.max_steps: int = self.DEFAULT_STEPS
        # Without this, two CPU processes would each run a training of their own.
        self.use_cpu: bool = self.use_cpu or not torch.accelerator.is_available()
        if self.use_cpu:
            os.environ.setdefault("DS_ACCELERATOR", "cpu")  # else DeepSpeed, if installed, warns or takes the GPU
        if self.dataloader_num_workers is None:
            # Elsewhere each worker would load torch anew, which a laptop's memory does not allow.
            forks = sys.platform == "linux" and not self.use_cpu
            self.dataloader_num_workers = min(max(own_cores() - 2, 0), 14) if forks else 0
        self.dataloader_persistent_workers = self.dataloader_num_workers > 0
        if self.greater_is_better is None and str(self.metric_for_best_model).endswith("fid"):
            self.greater_is_better: bool | None = False
        if self.hub_revision:
            raise ValueError("a run is pushed to its repository's main branch; leave hub_revision out")
        for name in _POSITIVE:
            if (value := getattr(self, name)) <= 0:
                raise ValueError(f"{name} must be positive, not {value}")
        self.card = read_notes(mapping(self.card, "card") if str(self.card).startswith("{") else self.card)
        super().__post_init__()
        # Models are loaded whole, to encode clips and to grow. ZeRO-3 partitions them when training starts.
        unset_hf_deepspeed_config()


@dataclass
class DataArguments:
    _argument_group_name = "data"

    dataset: list[str] | None = option(None, "One or more folders made by `motionupg prepare`, or their Hub ids.")
    dataset_weights: list[float] | None = option(None, "How often to draw from each. By default, by their sizes.")
    mirror: bool = option(True, "Also train on each clip's mirror image, with left and right exchanged in its words.")

    def __post_init__(self) -> None:
        if isinstance(self.dataset, str):
            self.dataset = [self.dataset]
        weights = self.dataset_weights
        if weights is not None and (len(weights) != len(self.dataset or ()) or min(weights) <= 0):
            raise ValueError(f"dataset_weights needs one positive number for each dataset, not {weights}")


@dataclass
class TokenizerArguments:
    _argument_group_name = "the tokenizer"

    layers: int = option(_TOKENIZER.layers, "Residual codebooks for each part.")
    decoupled: bool = option(_TOKENIZER.decoupled, "An encoder for each of six parts, or one for the whole body.")
    semantic: bool = option(_TOKENIZER.semantic, "Give the decoder the caption and the plan, when there are any.")
    codebook_size: int = option(_TOKENIZER.codebook_size, "Codes in a codebook.")
    code_dim: int = option(_TOKENIZER.code_dim, "Width of a code's vector.")
    encoder_width: int = option(_TOKENIZER.encoder_width, "Channels of each encoder.")
    part_width: int = option(_TOKENIZER.part_width, "Width of the DiT block that fuses a part with its text.")
    decoder_width: int = option(_TOKENIZER.decoder_width, "Channels of the decoder.")
    text_width: int = option(_TOKENIZER.text_width, "Width of a text's vector.")
    text_encoder: str | None = option(None, "A Hugging Face encoder, kept frozen. By default a small one is trained.")
    hands: bool | None = option(None, "Also train the two hand tokenizers. By default, if any clip has hands.")
    hand_codebook_size: int = option(_TOKENIZER.hand_codebook_size, "Codes in a hand's codebook.")
    body_from: str | None = option(None, "Keep the body of this tokenizer or model as it is, and train only hands.")


@dataclass
class ModelArguments(trl.ModelConfig):
    """trl's model and LoRA flags. `model_name_or_path` is a motion model, "starter" or any causal language model."""

    _argument_group_name = "the model to start from, and LoRA"

    motion_tokenizer: str | None = option(
        None, "A motion tokenizer, or a model that has one. By default the starter's."
    )
    audio_tokenizer: str | None = option(
        None, f'"{ENVELOPE}", or a WavTokenizer. By default {DEFAULT_WAVTOKENIZER}, if any clip has sound.'
    )
    text_tokenizer: str | None = option(None, "For a model from nothing. By default one is trained on the dataset.")
    architecture: dict | str | None = option({}, "For a model from nothing: changes to the small Llama's config.")
    lora_task_type: str | None = option(None, "Leave unset: the model has a sampler of its own.")

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.load_in_4bit or self.load_in_8bit:
            raise ValueError("a quantized backbone cannot be merged and saved; use --dtype bfloat16 with LoRA")


@dataclass
class SentenceArguments:
    """Fields that default to None come from the checkpoint that training starts from, if there is one."""

    _argument_group_name = "tasks and sentences"

    layout: str | None = option(None, "timeline (the default) or paper.", choices=["timeline", "paper"])
    prompts: str | None = option(
        None, "short (the default), or the paper's, for its layout.", choices=["short", "paper"]
    )
    max_motion_steps: int | None = option(None, "The longest motion in a sentence, in steps of 0.2 s (50).")
    code_rank: int | None = option(None, "Rank of the code embeddings (64); 0 gives free rows, as in the paper.")
    cue_width: int | None = option(
        None, "Channels of a reader that adds a plan's words to the motion's positions; 0 (the default) weaves them."
    )
    cue_steps: int = option(1000, "Steps of lessons that a new cue reader takes before the run.")
    dropout: float | None = option(None, "On the input and each residual branch (0.1 from nothing, else 0).")
    text_weight: float | None = option(None, "Weight of a word in the loss, against one of 18 codes a step (3).")
    layer_decay: float | None = option(None, "Weight of each residual layer in the loss, against the one before (1).")
    sampling: dict | str | None = option({}, "Sampling settings to keep in the checkpoint as its defaults.")
    tasks: dict | str | None = option({}, "Task names and weights. By default the recipe's own.")
    plan_sources: dict | str | None = option(
        PLAN_SOURCES,
        "Weights of the fine-grained texts: plans measured from the joints, and the dataset's own. {} uses none.",
    )
    speeds: list[float] = option([0.9, 1.0, 1.1], "Speeds at which each clip is played.")
    summary_rate: float = option(0.25, "How often a caption made from the measured plan replaces the dataset's.")
    text_dropout: float = option(0.1, "How often all text is left out, which guidance needs.")
    plan_dropout: float = option(0.15, "How often the plan alone is left out.")
    caption_dropout: float = option(0.3, "How often the caption alone is left out.")
    template_rate: float = option(0.5, "How often an instruction is worded by any of its task's templates.")
    partial_plans: bool = option(True, "Thin out measured plans, as a person or a caption would give them.")
    crop_rate: float = option(0.6, "How often a clip is cropped at random.")
    future_rate: float = option(0.15, "How often the second after a crop is shown first, which editing needs.")
    code_noise: float = option(0.3, "Up to this share of a sentence's input codes is replaced at random.")
    word_noise: float = option(0.0, "How often stray words join a given text, for a model that knows few words.")
    focus: float = option(
        0.5, "How often a crop with no caption of its own is cut round one movement, rare ones first."
    )
    rehearsal_clips: int = option(0, "Clips that the starting model generates and goes on training on, to keep skills.")
    rehearsal_share: float = option(0.5, "Their share of the sentences.")
    rehearsal_prompts: list[str] | None = option(None, "What they show. By default, thirty everyday movements.")
    max_length: int = option(2048, "Positions in a sentence. A longer one is drawn again, never cut.")
    packing: bool = option(True, "Put several sentences in a row, if the backbone keeps them apart.")

    def __post_init__(self) -> None:
        self.sampling = mapping(self.sampling, "sampling", vars(Settings()))
        Settings().but(**self.sampling)  # a wrong value should not wait for the clips to be encoded
        for name, known in (("tasks", TASKS), ("plan_sources", PLAN_SOURCES)):
            setattr(self, name, weights := mapping(getattr(self, name), name, known))
            if not all(isinstance(weight, int | float) and weight >= 0 for weight in weights.values()):
                raise ValueError(f"the weights of {name} must be numbers such as 0.5, and not negative: {weights}")
        if not self.speeds or min(self.speeds) <= 0:
            raise ValueError(f"speeds must be positive, not {self.speeds}")
        for name, value in vars(self).items():
            if name.endswith(("_rate", "_noise", "_dropout", "focus")) and not 0 <= value <= 1:
                raise ValueError(f"{name} must be from 0 to 1, not {value}")
        if not 0 < self.rehearsal_share < 1 or self.rehearsal_clips < 0:
            raise ValueError("rehearsal_share must lie between 0 and 1, and rehearsal_clips cannot be negative")


@dataclass
class WatchArguments:
    _argument_group_name = "evaluation while training"

    sample_prompts: list[str] = option(
        ["a person walks forward", "a person jumps", "a person raises the left hand"],
        "Generated at each evaluation, into output_dir/samples and the run's reports.",
    )
    fid_clips: int = option(0, "Validation clips for FID and R@3 at each evaluation (256 if either picks the best).")


class _RecipeParser(Parser, trl.TrlParser):
    def __init__(self, kinds: Iterable[type]) -> None:
        recipe = sys.modules["__main__"].__doc__
        trl.TrlParser.__init__(self, kinds, description=recipe, usage=_USAGE, allow_abbrev=False)
        self.add_argument("--config", help="A YAML file of these flags.")


def parse_arguments(*kinds: type, **defaults: Any) -> tuple[Any, ...]:
    """One instance of each dataclass. Flags override the `--config` file, which overrides `defaults`."""
    parser = _RecipeParser(kinds)
    parser.set_defaults_with_config(**defaults)
    if path := parser.parse_args().config:
        names = [each.name for kind in kinds for each in fields(kind) if each.init]
        types = {name: kind for each in kinds for name, kind in get_type_hints(each).items()}
        flags = {name: parser._option_string_actions[f"--{name}"] for name in names}
        optional = [name for name in flags if type(None) in get_args(types[name])]
        parser.set_defaults_with_config(**read_config_file(path, flags, optional))
    return parser.parse_args_into_dataclasses()[: len(kinds)]
