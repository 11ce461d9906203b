"""What an evaluation runs. Light to import, so that the command line can offer these as options."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

SOUND_SECTIONS = ("speech_to_gesture", "music_to_dance")
TEXT_SECTIONS = ("text_to_motion", "multimodality", "realism", "plans", "prompts", "tokenizer", "motion_to_text")
SECTIONS = (*TEXT_SECTIONS, *SOUND_SECTIONS)
DANCE_PROTOCOLS = ("lodge", "bailando")
CONDITIONS = ("caption", "own_plan", "reference_plan")
SKIPPABLE = ("plan_alone", "copying")
PROMPT_SETS = ("test", "dev", "basic")
REFERENCE_PLANS = ("measured", "dataset", "paragraphs")
RULES = {
    "segments": "captioned spans of longer recordings",
    "captioned": "clips with captions of their own",
    "excerpts": "captioned clips, with excerpts that inherit the captions of a long take",
    "all": "every clip, captioned or not",
}


@dataclass(frozen=True)
class Protocol:
    """Each field is an option of `motionupg evaluate`, whose help explains it."""

    split: str = "test"
    clips: str = "auto"
    max_clips: int | None = None
    repeats: int = 5
    seed: int = 0
    sections: Sequence[str] = SECTIONS
    conditions: Sequence[str] = CONDITIONS
    reference_plans: str = "measured"
    prompt_set: str = "test"
    multimodality_texts: int | None = None
    dance_protocol: str = "lodge"
    mean_speeds: str | None = None
    batch_size: int = 32
    skip: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name in ("max_clips", "repeats", "multimodality_texts", "batch_size"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise ValueError(f"{name} must be at least 1, not {value}")
        if self.seed < 0:
            raise ValueError(f"seed must not be negative, not {self.seed}")
        check_choices("section", self.sections, SECTIONS)
        check_choices("condition", self.conditions, CONDITIONS)
        if self.skip:
            check_choices("thing to skip", self.skip, SKIPPABLE)
        check_choices("rule for clips", [self.clips], ["auto", *RULES])
        check_choices("source of reference plans", [self.reference_plans], REFERENCE_PLANS)
        check_choices("prompt set", [self.prompt_set], PROMPT_SETS)
        check_choices("dance protocol", [self.dance_protocol], DANCE_PROTOCOLS)

    @property
    def headline(self) -> str:
        """The condition that a user meets: the model's own plan, if it is run."""
        return "own_plan" if "own_plan" in self.conditions else min(self.conditions, key=CONDITIONS.index)


def check_choices(what: str, chosen: Collection[str], known: Sequence[str]) -> None:
    if not chosen:
        raise ValueError(f"no {what} is chosen: choose from {', '.join(known)}")
    if unknown := [name for name in chosen if name not in known]:
        raise ValueError(f"unknown {what} {unknown[0]!r}: choose from {', '.join(known)}")
