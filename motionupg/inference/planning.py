"""What the model settles before it moves: how long a motion lasts, and its plan."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import torch

from motionupg.body.skeleton import FPS
from motionupg.codecs.configuration import FRAMES_PER_STEP, STEP_SECONDS
from motionupg.inference.requests import Request, Settings, Stage
from motionupg.inference.steering import steer, wishes
from motionupg.inference.tracks import Track, pieces
from motionupg.inference.writing import merge_plans, read_plan, write
from motionupg.model.modeling import MotionLM
from motionupg.model.sampling import Choice, sample
from motionupg.motion.plan import Plan
from motionupg.sentences.layouts import STEPS_PER_SECOND, Layout
from motionupg.sentences.tasks import TASKS, Task
from motionupg.sentences.vocabulary import LENGTH_LANE

SHORTEST_CHOSEN_STEPS = 2 * STEPS_PER_SECOND
PLANNING = {"caption": "T2FT", "music": "Mu2FT", "speech": "S2FT"}
PLANS_AT_ONCE = 32


@dataclass(frozen=True)
class Planner:
    """revise: fits the whole plan of a sound to the wanted lines, in place of `steer`."""

    model: MotionLM
    layout: Layout
    settings: Settings
    revise: Callable[[Request, Plan, Plan], Plan] | None = None

    def with_lengths(self, requests: Sequence[Request]) -> list[Request]:
        open_ended = [each for each in requests if each.frames is None]
        if not open_ended:
            return list(requests)
        longest = self.model.config.max_motion_steps
        lengths = torch.arange(self.model.vocabulary.time.size, device=self.model.device)
        answers = sample(
            self.model,
            [self.layout.length(f"{each.caption} {each.plan.prose}".strip()) for each in open_ended],
            [each.generator(Stage.LENGTH) for each in open_ended],
            Choice(),
            allowed=(lengths >= min(SHORTEST_CHOSEN_STEPS, longest)) & (lengths <= longest),
        )
        chosen = {
            each: max(int(answer[0, LENGTH_LANE]) * FRAMES_PER_STEP, math.ceil(round(each.plan.end * FPS, 6)))
            for each, answer in zip(open_ended, answers, strict=True)
        }
        return [replace(each, frames=chosen.get(each, each.frames)) for each in requests]

    def plan_ahead(self, needs: Sequence[tuple[Track, int]]) -> None:
        """Write each track's plan up to its step at least: for each sound, and for each caption that has no plan."""
        due = {
            track: self._next_pieces(track)
            for track, step in needs
            if track.planned_steps < step and track.request.codes is None
            if track.request.sound or not track.request.plan
        }
        for given, name in PLANNING.items():
            if self.settings.planning and name in (self.model.config.tasks or ()):
                asked = [(track, *piece) for track in due if track.request.given == given for piece in due[track]]
                for track, plan in self._write(asked, TASKS[name]):
                    track.written = merge_plans([track.written, plan])
        for track, own in due.items():
            request, track.planned_steps = track.request, own[-1][1]
            track.plan = track.written.crop(0, request.seconds)
            if request.sound:
                wanted = wishes(request.caption, request.plan, request.seconds)
                if self.revise and track.plan and wanted:
                    track.plan = self.revise(request, track.plan, wanted)
                else:
                    track.plan = steer(track.plan, wanted)

    def _next_pieces(self, track: Track) -> list[tuple[int, int]]:
        """One piece at first, so that the motion can start, and then ever more, since pieces can share a batch."""
        done, longest = track.planned_steps, self.model.config.max_motion_steps
        reach = math.inf if self.revise and track.request.sound else done + min(2 * done, (PLANS_AT_ONCE - 1) * longest)
        return list(takewhile(lambda piece: piece[0] <= reach, pieces(track.request.steps, longest, done)))

    def _write(self, asked: Sequence[tuple[Track, int, int]], task: Task) -> Iterator[tuple[Track, Plan]]:
        guidance = 1.0 if task.hears else self.settings.plan_guidance
        choice = Choice(guidance, self.settings.plan_temperature, side_guidance=self.settings.plan_side_guidance)
        for start in range(0, len(asked), PLANS_AT_ONCE):
            batch = asked[start : start + PLANS_AT_ONCE]
            parts = [(track.request, first, end) for track, first, end in batch]
            questions = [
                (each.caption, each.sound.cut(first, end) if each.sound else end - first) for each, first, end in parts
            ]
            generators = [each.generator(Stage.PLAN, first) for each, first, _ in parts]
            texts = write(self.model, self.layout, task, questions, generators, choice)
            for (track, first, end), text in zip(batch, texts, strict=True):
                yield track, read_plan(text, (end - first) * STEP_SECONDS).shift(first * STEP_SECONDS)
