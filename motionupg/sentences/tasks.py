"""The one table of tasks, with their instruction templates.

Inference uses a task's first template. The others teach a model that is tuned on it to take instructions.
"""

from dataclasses import dataclass
from typing import Literal

PlanSource = Literal["measured", "snippets", "paragraphs"]


@dataclass(frozen=True)
class Task:
    """
    answer: what the model writes.
    given: what it gets beside its instruction: a caption, a motion's codes, or sound with a caption or none.
    source: the only fine-grained text that the task takes; None draws one by the recipe's `plan_sources`.
    planned: whether a motion comes with its plan.
    """

    name: str
    answer: Literal["motion", "rest of motion", "plan", "caption"]
    given: Literal["caption", "motion", "music", "speech"]
    templates: tuple[str, ...]
    source: PlanSource | None = None
    planned: bool = True

    @property
    def moves(self) -> bool:
        return self.answer in ("motion", "rest of motion")

    @property
    def hears(self) -> bool:
        return self.given in ("music", "speech")

    def instruction(self, caption: str = "", template: int = 0) -> str:
        """With no caption, a template that needs one gives way to the first, which reads well without."""
        text = self.templates[template]
        if not caption and "{caption}" in text:
            text = self.templates[0]
        return text.replace("{caption}", caption).strip()


_MOVE = (
    "{caption}",
    "Animate this: {caption}",
    "Make a motion that fits both the summary and the details. Summary: {caption}",
    "Show me how it looks when {caption}",
    "Act out the following, and keep to any details. {caption}",
)
_DESCRIBE = (
    "Describe in detail.",
    "Say what each body part does in this motion, and when.",
    "Write down how the torso, legs, head and arms move here.",
    "Give a detailed account of this movement.",
)
_PLAN = (
    "Plan: {caption}",
    "Break this into movements of the body: {caption}",
    "What does each body part do, and when? {caption}",
    "Write a detailed plan for the following motion. {caption}",
)
_CAPTION = (
    "Caption.",
    "Sum up this motion in one sentence.",
    "What is this person doing?",
    "Write a short caption for the clip.",
)
_SNIPPETS = (
    "Describe each half second.",
    "List the movements of the body parts, snippet by snippet.",
    "For every 0.5 s, say how the body moves.",
)
_PARAGRAPH = (
    "Describe in a paragraph.",
    "Tell, in flowing prose, how the body parts move.",
    "Write one paragraph that covers this whole motion.",
)
_DANCE = ("{caption}", "Dance to this music. {caption}", "Move in time with the track. {caption}")
_GESTURE = ("{caption}", "Gesture along with this speech. {caption}", "Move as this speaker would. {caption}")
_PLAN_DANCE = ("Plan:", "Plan a dance to this music.", "How should each body part move to this track?")
_PLAN_GESTURE = ("Plan:", "Plan gestures for this speech.", "How does each body part move as this is said?")

_TASKS = (
    Task("FT2M", "motion", "caption", ("{caption}",)),
    Task("M2FT", "plan", "motion", ("",)),
    Task("M2M", "rest of motion", "motion", ("",), planned=False),
    Task("T2Mo", "motion", "caption", _MOVE),
    Task("Mo2FT", "plan", "motion", _DESCRIBE),
    Task("T2FT", "plan", "caption", _PLAN),
    Task("Mo2T", "caption", "motion", _CAPTION),
    Task("BPMSD2M", "motion", "caption", _MOVE, source="snippets"),
    Task("BPMP2M", "motion", "caption", _MOVE, source="paragraphs"),
    Task("M2BPMSD", "plan", "motion", _SNIPPETS, source="snippets"),
    Task("M2BPMP", "plan", "motion", _PARAGRAPH, source="paragraphs"),
    Task("Mu2FT", "plan", "music", _PLAN_DANCE),
    Task("S2FT", "plan", "speech", _PLAN_GESTURE),
    Task("MuT2D", "motion", "music", _DANCE),
    Task("ST2G", "motion", "speech", _GESTURE),
    Task("Mu2D", "motion", "music", _DANCE, planned=False),
    Task("S2G", "motion", "speech", _GESTURE, planned=False),
)
TASKS = {task.name: task for task in _TASKS}

PRETRAINING = {"FT2M": 0.7, "M2FT": 0.15, "M2M": 0.15}
INSTRUCTION_TUNING = {
    "T2Mo": 0.45,
    "T2FT": 0.2,
    "Mo2FT": 0.1,
    "Mo2T": 0.08,
    "M2M": 0.05,
    "BPMSD2M": 0.05,
    "BPMP2M": 0.03,
    "M2BPMSD": 0.02,
    "M2BPMP": 0.02,
    "Mu2FT": 0.04,
    "S2FT": 0.04,
    "MuT2D": 0.1,
    "ST2G": 0.1,
    "Mu2D": 0.05,
    "S2G": 0.05,
}
