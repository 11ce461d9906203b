"""What a motion language model is made of."""

from typing import ClassVar

from transformers import AutoConfig, PreTrainedConfig
from transformers.configuration_utils import SubConfigSpec

from motionupg.codecs.configuration import FORMAT_VERSION, MotionTokenizerConfig, check_format
from motionupg.sentences.vocabulary import Vocabulary


class MotionLMConfig(PreTrainedConfig):
    """
    text_config: the backbone, any causal language model.
    motion_config: the motion tokenizer, whose weights the checkpoint holds too.
    tasks: the tasks that the model was trained on.
    sampling: this checkpoint's own defaults for `Settings`.

    The other fields are explained in `motionupg.training.arguments.SentenceArguments`.
    """

    model_type = "motionupg"
    sub_configs_defaults: ClassVar[dict[str, SubConfigSpec]] = {
        "text_config": SubConfigSpec(config_class=AutoConfig, model_type="llama"),
        "motion_config": SubConfigSpec(config_class=MotionTokenizerConfig),
    }

    format_version: int = FORMAT_VERSION
    text_config: dict | PreTrainedConfig | None = None
    motion_config: dict | PreTrainedConfig | None = None
    layout: str = "timeline"
    max_motion_steps: int = 50
    code_rank: int = 64
    dropout: float = 0.0
    text_weight: float = 3.0
    tasks: list[str] | None = None
    sampling: dict | None = None
    tie_word_embeddings: bool = True

    def __post_init__(self, **kwargs: object) -> None:
        check_format(self.format_version)
        super().__post_init__(**kwargs)

    @property
    def vocabulary(self) -> Vocabulary:
        assert isinstance(self.motion_config, MotionTokenizerConfig)
        return Vocabulary(self.motion_config, self.max_motion_steps)

    @property
    def max_positions(self) -> int:
        return getattr(self.text_config, "max_position_embeddings", 2048)
