"""The one table of tasks, with their instruction templates.

Inference uses a task's first template. The others teach a model that is tuned on it to take instructions.
"""

from dataclasses import dataclass
from typing import Literal

PlanSource = Literal["measured", "snippets", "paragraphs"]


@dataclass(frozen=True)
class Task:
    """
    answer: what the model writes. Any answer in words is about a given motion, unless `reads_motion` is off.
    source: the only fine-grained text that the task takes; None draws one by the recipe's `plan_sources`.
    """

    name: str
    answer: Literal["motion", "rest of motion", "plan", "caption"]
    templates: tuple[str, ...]
    source: PlanSource | None = None
    reads_motion: bool = True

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
_TASKS = (
    Task("FT2M", "motion", ("{caption}",)),
    Task("M2FT", "plan", ("",)),
    Task("M2M", "rest of motion", ("",)),
    Task("T2Mo", "motion", _MOVE),
    Task(
        "Mo2FT",
        "plan",
        (
            "Describe in detail.",
            "Say what each body part does in this motion, and when.",
            "Write down how the torso, legs, head and arms move here.",
            "Give a detailed account of this movement.",
        ),
    ),
    Task(
        "T2FT",
        "plan",
        (
            "Plan: {caption}",
            "Break this into movements of the body: {caption}",
            "What does each body part do, and when? {caption}",
            "Write a detailed plan for the following motion. {caption}",
        ),
        reads_motion=False,
    ),
    Task(
        "Mo2T",
        "caption",
        (
            "Caption.",
            "Sum up this motion in one sentence.",
            "What is this person doing?",
            "Write a short caption for the clip.",
        ),
    ),
    Task("BPMSD2M", "motion", _MOVE, source="snippets"),
    Task("BPMP2M", "motion", _MOVE, source="paragraphs"),
    Task(
        "M2BPMSD",
        "plan",
        (
            "Describe each half second.",
            "List the movements of the body parts, snippet by snippet.",
            "For every 0.5 s, say how the body moves.",
        ),
        source="snippets",
    ),
    Task(
        "M2BPMP",
        "plan",
        (
            "Describe in a paragraph.",
            "Tell, in flowing prose, how the body parts move.",
            "Write one paragraph that covers this whole motion.",
        ),
        source="paragraphs",
    ),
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
}
