"""What a motion language model is made of."""

from typing import Any, ClassVar

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

from motionupg.codecs.configuration import MotionTokenizerConfig, check_format
from motionupg.sentences.cued_layout import CuedLayout
from motionupg.sentences.layouts import LAYOUTS, Layout
from motionupg.sentences.paper_prompts import PromptedPaperLayout
from motionupg.sentences.vocabulary import Vocabulary

FORMAT_VERSION = 2  # 2 adds cues
STRUCTURE = ("layout", "prompts", "max_motion_steps", "code_rank", "cue_width")  # fixed by the first training
TUNABLE = ("dropout", "text_weight", "layer_decay")
OWN_FIELDS = (*STRUCTURE, *TUNABLE, "tasks", "sampling", "words")


class MotionLMConfig(PreTrainedConfig):
    """
    text_config: the backbone, any causal language model.
    motion_config: the motion tokenizer, whose weights the checkpoint holds too.
    audio_tokenizer, audio_codebook_shape: its name, and the size and width of its codebook, if the model hears.
    tasks: the tasks that the model was trained on.
    sampling: this checkpoint's own defaults for `Settings`.
    words: all that a model from nothing has met in training, with spaces between; None over a pretrained backbone.

    The other fields are explained in `motionupg.training.arguments.SentenceArguments`.
    """

    model_type = "motionupg"
    sub_configs_defaults: ClassVar[dict[str, SubConfigSpec]] = {
        "text_config": SubConfigSpec(config_class=AutoConfig, model_type="llama"),
        "motion_config": SubConfigSpec(config_class=MotionTokenizerConfig),
    }

    format_version: int = FORMAT_VERSION
    text_config: Any = None
    motion_config: Any = None
    layout: str = "timeline"
    prompts: str = "short"
    max_motion_steps: int = 50
    code_rank: int = 64
    cue_width: int = 0
    dropout: float = 0.0
    text_weight: float = 3.0
    layer_decay: float = 1.0
    audio_tokenizer: str | None = None
    audio_codebook_shape: list[int] | None = None
    tasks: list[str] | None = None
    sampling: dict | None = None
    words: str | None = None
    tie_word_embeddings: bool = True

    def __post_init__(self, **kwargs: object) -> None:
        check_format(self.format_version, FORMAT_VERSION)
        if self.prompts == "paper" and self.layout != "paper":
            raise ValueError("the paper's prompts need the paper's layout")
        if self.cue_width < 0 or (self.cue_width and self.layout != "timeline"):
            raise ValueError("cue_width must be 0 or, in the timeline layout, a number of channels")
        super().__post_init__(**kwargs)

    def layout_for(self, tokenizer: Any) -> Layout:
        kind = (
            CuedLayout if self.cue_width else PromptedPaperLayout if self.prompts == "paper" else LAYOUTS[self.layout]
        )
        return kind(self.vocabulary, tokenizer)

    @property
    def vocabulary(self) -> Vocabulary:
        audio_codes = (self.audio_codebook_shape or [0])[0]
        return Vocabulary(self.motion_config, self.max_motion_steps, audio_codes, cued=self.cue_width > 0)

    @property
    def max_positions(self) -> int:
        return getattr(self.text_config, "max_position_embeddings", 2048)
