"""What a motion tokenizer is made of."""

from transformers import PreTrainedConfig

from motionupg.body.parts import PARTS, Part
from motionupg.body.skeleton import FPS, Joint

FORMAT_VERSION = 1
FRAMES_PER_STEP = 4
STEP_SECONDS = FRAMES_PER_STEP / FPS
WHOLE_BODY = Part("body", tuple(Joint), 0)


def check_format(version: int, newest: int) -> None:
    if version > newest:
        raise ValueError(
            f"this checkpoint has format_version {version}, and this motionupg reads up to {newest}: upgrade it"
        )


def steps_for(frames: int) -> int:
    return -(-frames // FRAMES_PER_STEP)


class MotionTokenizerConfig(PreTrainedConfig):
    """The fields are explained in `motionupg.training.arguments.TokenizerArguments`."""

    model_type = "motionupg_tokenizer"

    format_version: int = FORMAT_VERSION
    layers: int = 3
    decoupled: bool = True
    semantic: bool = True
    codebook_size: int = 1024
    code_dim: int = 32
    encoder_width: int = 80
    part_width: int = 64
    decoder_width: int = 256
    text_width: int = 32
    text_encoder: str | None = None
    text_encoder_width: int | None = None
    hands: bool = False
    hand_codebook_size: int = 512

    def __post_init__(self, **kwargs: object) -> None:
        check_format(self.format_version, FORMAT_VERSION)
        super().__post_init__(**kwargs)

    @property
    def parts(self) -> tuple[Part, ...]:
        return PARTS if self.decoupled else (WHOLE_BODY,)

    @property
    def body_lanes(self) -> int:
        """Lane `part * layers + layer` holds that residual layer of that part."""
        return len(self.parts) * self.layers

    @property
    def lanes(self) -> int:
        """Codes in a step: the body's, then any for the left and the right hand."""
        return self.body_lanes + 2 * self.hands
