"""From requests to motions: choose a length, write a plan, sample codes, decode them and fit the skeleton."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import IntEnum

import numpy as np
import torch
from tqdm.auto import tqdm

from motionupg.body.features import LAYOUT, body_features, features_to_joints
from motionupg.body.footlock import lock_feet
from motionupg.body.kinematics import fit_skeleton
from motionupg.body.skeleton import FPS
from motionupg.body.transforms import start_at_origin
from motionupg.codecs.configuration import FRAMES_PER_STEP, STEP_SECONDS
from motionupg.inference.requests import Request, Settings
from motionupg.inference.writing import merge_plans, read_plan, write
from motionupg.model.modeling import MotionLM
from motionupg.model.sampling import Choice, sample
from motionupg.motion.motion import Motion
from motionupg.motion.plan import Plan
from motionupg.sentences.layouts import STEPS_PER_SECOND, Layout
from motionupg.sentences.tasks import TASKS, Task
from motionupg.sentences.vocabulary import ABSENT, ASKED, LENGTH_LANE

CONTEXT_STEPS = 2 * STEPS_PER_SECOND
SHORTEST_CHOSEN_STEPS = 2 * STEPS_PER_SECOND
PLANNING = {"caption": "T2FT", "music": "Mu2FT", "speech": "S2FT"}
PLANS_AT_ONCE = 32


class Stage(IntEnum):
    """Each has its own random stream, so passing a motion's plan and duration back with its seed repeats it."""

    LENGTH = 0
    PLAN = 1
    CODES = 2


def spans(steps: int, longest: int, context: int) -> list[tuple[int, int, int]]:
    """Cut a motion into sentences: (first step of the context, first new step, end), starting on whole seconds."""
    if steps <= longest:
        return [(0, 0, steps)]
    longest -= longest % STEPS_PER_SECOND
    context = min(context, longest - STEPS_PER_SECOND)
    later = range(longest, steps, longest - context)
    return [(0, 0, longest), *((new - context, new, min(new - context + longest, steps)) for new in later)]


class Generation:
    """One batch of requests."""

    def __init__(self, model: MotionLM, layout: Layout, settings: Settings) -> None:
        self.model, self.layout, self.settings = model, layout, settings

    def __call__(self, requests: Sequence[Request]) -> list[Motion]:
        """requests: with their lengths and plans settled."""
        captions, plans = [each.caption for each in requests], [each.plan for each in requests]
        clips = self.model.motion_tokenizer.decode(self.codes(requests), captions, plans)
        return [self.finish(features, request) for features, request in zip(clips, requests, strict=True)]

    def with_lengths(self, requests: Sequence[Request]) -> list[Request]:
        open_ended = [each for each in requests if each.frames is None]
        if not open_ended:
            return list(requests)
        longest = self.model.config.max_motion_steps
        lengths = torch.arange(self.model.vocabulary.time.size, device=self.model.device)
        answers = sample(
            self.model,
            [self.layout.length(f"{each.caption} {each.plan.prose}".strip()) for each in open_ended],
            [_generator(each, Stage.LENGTH) for each in open_ended],
            Choice(),
            allowed=(lengths >= min(SHORTEST_CHOSEN_STEPS, longest)) & (lengths <= longest),
        )
        chosen = {
            each: max(int(answer[0, LENGTH_LANE]) * FRAMES_PER_STEP, math.ceil(round(each.plan.end * FPS, 6)))
            for each, answer in zip(open_ended, answers, strict=True)
        }
        return [replace(each, frames=chosen.get(each, each.frames)) for each in requests]

    def with_plans(self, requests: Sequence[Request], revise: Callable[[Request, Plan], Plan]) -> list[Request]:
        """Write a plan for each sound, and for each caption that has none. `revise` fits a sound's to the text."""
        written: dict[Request, list[Plan]] = {each: [] for each in requests if each.sound or not each.plan}
        for given, name in PLANNING.items():
            if self.settings.planning and name in (self.model.config.tasks or ()):
                own = [each for each in written if (each.sound.kind if each.sound else "caption") == given]
                for each, plan in self._write_plans(own, TASKS[name]):
                    written[each].append(plan)
        plans = {each: merge_plans(pieces).crop(0, each.seconds) for each, pieces in written.items()}
        return [
            replace(each, plan=revise(each, plans[each]) if each.sound else plans.get(each, each.plan))
            for each in requests
        ]

    def _write_plans(self, requests: Sequence[Request], task: Task) -> Iterator[tuple[Request, Plan]]:
        """A plan for each sentence-long piece. The pieces are independent, so a long motion's share a batch."""
        pieces = [piece for batch in self._sentence_batches(requests) for piece in batch]
        guidance = 1.0 if task.hears else self.settings.plan_guidance
        for first in range(0, len(pieces), PLANS_AT_ONCE):
            batch = pieces[first : first + PLANS_AT_ONCE]
            questions = [
                (each.caption, each.sound.cut(new, end) if each.sound else end - new) for each, (_, new, end) in batch
            ]
            generators = [_generator(each, Stage.PLAN, new) for each, (_, new, _) in batch]
            choice = Choice(guidance, self.settings.plan_temperature)
            texts = write(self.model, self.layout, task, questions, generators, choice)
            for (each, (_, new, end)), text in zip(batch, texts, strict=True):
                yield each, read_plan(text, (end - new) * STEP_SECONDS).shift(new * STEP_SECONDS)

    def codes(self, requests: Sequence[Request]) -> list[np.ndarray]:
        """(steps, lanes) for each request. A motion longer than a sentence goes on from its last two seconds."""
        choice = Choice(self.settings.guidance, self.settings.temperature, self.settings.top_k)
        lanes = self.model.vocabulary.motion_lanes
        codes = {each: np.full((each.steps, lanes.stop - lanes.start), ASKED) for each in requests}
        if not self.settings.hands:
            for own in codes.values():
                own[:, self.model.vocabulary.body.count :] = ABSENT
        batches = self._sentence_batches(requests)
        for batch in tqdm(batches, "Generating", unit="sentence", delay=2, leave=False, disable=len(batches) < 2):
            windows = [codes[each][first:end] for each, (first, _, end) in batch]
            guided = [
                self.layout.motion(
                    each.caption,
                    each.plan.crop(first * STEP_SECONDS, end * STEP_SECONDS),
                    window,
                    sound=each.sound and each.sound.cut(first, end),
                )
                for (each, (first, _, end)), window in zip(batch, windows, strict=True)
            ]
            unguided = [self.layout.motion("", Plan(), window) for window in windows]
            generators = [_generator(each, Stage.CODES, new) for each, (_, new, _) in batch]
            for window, answer in zip(windows, sample(self.model, guided, generators, choice, unguided), strict=True):
                drawn = answer[:, lanes].T  # both layouts ask for a lane's codes in the order of time
                window.T[window.T == ASKED] = drawn[drawn != ABSENT]
        return [codes[each] for each in requests]

    def finish(self, features: np.ndarray, request: Request) -> Motion:
        joints = fit_skeleton(features_to_joints(features))
        if self.settings.lock_feet:
            joints = lock_feet(joints, body_features(features)[:, LAYOUT.contacts].clip(0, 1))
        return Motion(start_at_origin(joints[: request.frames]), request.plan, request.caption, request.wave)

    def _sentence_batches(self, requests: Sequence[Request]) -> list[list[tuple[Request, tuple[int, int, int]]]]:
        """Every request's first sentence, then the second of those that have one, and so on."""
        longest = self.model.config.max_motion_steps
        cuts = [(each, spans(each.steps, longest, CONTEXT_STEPS)) for each in requests]
        count = max((len(own) for _, own in cuts), default=0)
        return [[(each, own[index]) for each, own in cuts if index < len(own)] for index in range(count)]


def _generator(request: Request, stage: Stage, step: int = 0) -> np.random.Generator:
    return np.random.default_rng([request.seed, stage, step])
