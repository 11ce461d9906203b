"""The model's answers in words: plans for a prompt, and descriptions of a motion."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from motionupg.codecs.configuration import STEP_SECONDS
from motionupg.inference.guessing import Guesser, habits_of
from motionupg.model.modeling import MotionLM
from motionupg.model.sampling import Choice, sample
from motionupg.motion.plan import Plan
from motionupg.motion.words import mirror_words
from motionupg.sentences.layouts import Layout, Sound
from motionupg.sentences.tasks import Task
from motionupg.sentences.vocabulary import ASKED, TEXT_LANE

MAX_ANSWER_TOKENS = 400


def write(
    model: MotionLM,
    layout: Layout,
    task: Task,
    questions: Sequence[tuple[str, np.ndarray | Sound | int]],
    generators: Sequence[np.random.Generator],
    choice: Choice,
) -> list[str]:
    """questions: a caption, and what `Layout.text` asks about."""
    stop = layout.tokenizer.eos_token_id
    guided, unguided, mirrored = [], [], []
    for caption, subject in questions:
        question = task.instruction(caption)
        room = model.config.max_positions - len(layout.text(question, subject, [ASKED])) + 1
        holes = [ASKED] * int(np.clip(room, 1, MAX_ANSWER_TOKENS))
        guided.append(layout.text(question, subject, holes))
        unguided.append(layout.text(task.instruction(), subject, holes))
        mirrored.append(layout.text(task.instruction(mirror_words(caption)), subject, holes))
    planned = questions if task.answer == "plan" else ()
    guesses = [Guesser(habits_of(layout.tokenizer), _steps(subject) * STEP_SECONDS) for _, subject in planned]
    drawn = sample(model, guided, generators, choice, unguided, stop=stop, mirrored=mirrored, guesses=guesses)
    answers = [[*each[:, TEXT_LANE].tolist(), stop] for each in drawn]
    return [layout.tokenizer.decode(each[: each.index(stop)], skip_special_tokens=True).strip() for each in answers]


def _steps(subject: np.ndarray | Sound | int) -> int:
    return subject if isinstance(subject, int) else len(subject.codes if isinstance(subject, Sound) else subject)


def read_plan(text: str, seconds: float) -> Plan:
    """What can be used of a plan that a model wrote. Unlike a user, it cannot be asked to mend a line."""
    plans = []
    for row in dict.fromkeys(text.splitlines()):
        with suppress(ValueError):
            plans.append(Plan.parse(row))
    return merge_plans(plans).crop(0, seconds)


def merge_plans(plans: Sequence[Plan]) -> Plan:
    return Plan([line for plan in plans for line in plan.lines], " ".join(plan.prose for plan in plans))
