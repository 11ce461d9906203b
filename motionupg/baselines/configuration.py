"""What a baseline is made of, and the published sizes."""

from typing import Any

from transformers import PreTrainedConfig

from motionupg.codecs.configuration import FRAMES_PER_STEP, MotionTokenizerConfig, check_format, steps_for
from motionupg.data.dataset import MAX_FRAMES

FORMAT_VERSION = 1
MAX_STEPS = steps_for(MAX_FRAMES)
DETAILS = ("bpmsd", "bpmp", "none")
ENCODINGS = ("separate", "joint")

# Each network has exactly the fields of its entry.
PUBLISHED: dict[str, dict[str, Any]] = {
    "gpt": {"width": 1024, "layers": 18, "heads": 16, "feed_width": 4096, "dropout": 0.1, "code_noise": 0.5},
    "momask": {
        **{"width": 384, "layers": 8, "heads": 6, "feed_width": 1024, "dropout": 0.2},
        **{"residual_layers": 8, "residual_guidance": 5.0, "sampling_steps": 10},
    },
    "mdm": {
        **{"width": 512, "layers": 8, "heads": 4, "feed_width": 1024, "dropout": 0.1},
        **{"frames_per_token": 1, "diffusion_steps": 1000, "sampling_steps": 1000},
    },
}
PUBLISHED_SAMPLING: dict[str, dict[str, Any]] = {
    "gpt": {"guidance": 1.0, "temperature": 1.0, "top_k": 0},
    "momask": {"guidance": 4.0, "temperature": 1.0, "top_k": 52},
    "mdm": {"guidance": 2.5},
}
PUBLISHED_CODEBOOKS = {"gpt": 1, "momask": 6}
WHOLE_BODY_TOKENIZER = {"decoupled": False, "semantic": False, "codebook_size": 512, "code_dim": 512}
WHOLE_BODY_TOKENIZER |= {"encoder_width": 512, "part_width": 512, "decoder_width": 512}


class BaselineConfig(PreTrainedConfig):
    """The fields are explained in `motionupg.baselines.arguments`. What is left out has its published value."""

    model_type = "motionupg_baseline"

    format_version: int = FORMAT_VERSION
    baseline: str = "gpt"
    architecture: dict | None = None
    sampling: dict | None = None
    motion_config: dict | None = None
    text_encoder: str = "google-t5/t5-base"
    text_width: int = 768
    detail: str = "bpmsd"
    encoding: str = "separate"

    def __post_init__(self, **kwargs: object) -> None:
        check_format(self.format_version, FORMAT_VERSION)
        for name, known in (("baseline", PUBLISHED), ("detail", DETAILS), ("encoding", ENCODINGS)):
            if getattr(self, name) not in known:
                raise ValueError(f"{name} must be one of {', '.join(known)}, not {getattr(self, name)!r}")
        self.architecture = self._completed("architecture", PUBLISHED[self.baseline])
        self.sampling = self._completed("sampling", PUBLISHED_SAMPLING[self.baseline] | {"lock_feet": True})
        _check_architecture(self.architecture)
        if self.motion_config is None and self.baseline in PUBLISHED_CODEBOOKS:
            self.motion_config = WHOLE_BODY_TOKENIZER | {"layers": PUBLISHED_CODEBOOKS[self.baseline]}
        if self.motion_config is not None:
            _check_tokenizer(self.baseline, self.tokenizer_config())
        super().__post_init__(**kwargs)

    def _completed(self, name: str, published: dict[str, Any]) -> dict[str, Any]:
        given = getattr(self, name) or {}
        if unknown := [key for key in given if key not in published]:
            raise ValueError(f"the {name} of {self.baseline} has no {unknown[0]!r}; it has {', '.join(published)}")
        return published | given

    def tokenizer_config(self) -> MotionTokenizerConfig:
        return MotionTokenizerConfig.from_dict(dict(self.motion_config or {}))

    @property
    def text_count(self) -> int:
        """How many pooled vectors a motion is conditioned on."""
        return 2 if self.encoding == "separate" and self.detail != "none" else 1


def _check_architecture(shape: dict[str, Any]) -> None:
    for name, value in shape.items():
        if name in ("dropout", "code_noise", "residual_guidance"):
            limit = 100 if name == "residual_guidance" else 1
            if type(value) not in (int, float) or not 0 <= value < limit:
                raise ValueError(f"{name} must be a number from 0 to under {limit}, not {value!r}")
        elif type(value) is not int or value < 1:
            raise ValueError(f"{name} must be a whole number, 1 or more, not {value!r}")
    if shape["width"] % shape["heads"]:
        raise ValueError(f"the width, {shape['width']}, must be a multiple of the {shape['heads']} heads")
    if FRAMES_PER_STEP % shape.get("frames_per_token", 1):
        raise ValueError(f"frames_per_token must be 1, 2 or 4, not {shape['frames_per_token']}")
    if "diffusion_steps" in shape and shape["diffusion_steps"] < shape["sampling_steps"]:
        raise ValueError(f"sampling_steps cannot exceed the {shape['diffusion_steps']} diffusion_steps")


def _check_tokenizer(baseline: str, config: MotionTokenizerConfig) -> None:
    if baseline not in PUBLISHED_CODEBOOKS:
        raise ValueError(f"{baseline} works on features, and takes no motion tokenizer")
    if config.decoupled or config.semantic or config.hands or (config.layers == 1) != (baseline == "gpt"):
        raise ValueError(
            f"{baseline} needs a tokenizer of the whole body, with no text or hands and "
            f"{'one layer' if baseline == 'gpt' else 'several layers'}: train one with "
            f"recipes/configs/baselines/{baseline}-tokenizer.yaml"
        )
