"""The flags of recipes/baseline.py. Each is also a key of a `--config` YAML file."""

from dataclasses import dataclass

from motionupg.baselines.configuration import DETAILS, ENCODINGS, PUBLISHED, BaselineConfig
from motionupg.training.arguments import mapping, option

AUTHORS = ("measured", "human", "auto")


@dataclass
class BaselineArguments:
    baseline: str | None = option(None, "Which network.", choices=list(PUBLISHED))
    architecture: dict | str | None = option({}, "Changes to its published size; see docs/baselines.md.")
    sampling: dict | str | None = option({}, "Changes to its published sampling settings, to keep in the checkpoint.")
    motion_tokenizer: str | None = option(None, "A tokenizer of the whole body, for gpt and momask.")
    text_encoder: str = option(BaselineConfig.text_encoder, "A T5, which stays frozen.")
    detail: str = option("bpmsd", "Snippets in their template, a paragraph, or captions alone.", choices=DETAILS)
    encoding: str = option("separate", "Encode caption and detailed text apart, or as one text.", choices=ENCODINGS)

    def __post_init__(self) -> None:
        self.architecture = mapping(self.architecture, "architecture")
        self.sampling = mapping(self.sampling, "sampling")


@dataclass
class ExampleArguments:
    detail_by: str = option(
        "measured",
        "measured: the describer's snippets. human: the dataset's texts, people's where it has them. "
        "auto: only the dataset's automatic ones.",
        choices=AUTHORS,
    )
    detail_rate: float = option(0.5, "How often an example has detailed text; the others have <EMPTY>.")
    detail_crops: int = option(4, "Spans of each take whose snippets are encoded: the whole, and random crops.")
    detailed_takes: int | None = option(None, "Encode detailed text for at most so many takes, excerpts last.")
    text_dropout: float = option(0.1, "How often all text is left out, which guidance needs.")
    crop_rate: float = option(0.6, "How often a take with no detailed text is cropped at random.")

    def __post_init__(self) -> None:
        if self.detail_by not in AUTHORS:
            raise ValueError(f"detail_by must be one of {', '.join(AUTHORS)}, not {self.detail_by!r}")
        for name in ("detail_rate", "text_dropout", "crop_rate"):
            if not 0 <= getattr(self, name) <= 1:
                raise ValueError(f"{name} must be from 0 to 1, not {getattr(self, name)}")
        for name in ("detail_crops", "detailed_takes"):
            if getattr(self, name) is not None and getattr(self, name) < 1:
                raise ValueError(f"{name} must be at least 1, not {getattr(self, name)}")
