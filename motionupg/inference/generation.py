"""From requests to frames, sentence by sentence. A plain call, a stream and an edit all run this."""

from collections.abc import Iterator, Sequence
from dataclasses import fields

import numpy as np
from tqdm.auto import tqdm

from motionupg.codecs.configuration import STEP_SECONDS
from motionupg.inference.planning import Planner
from motionupg.inference.requests import Request, Stage
from motionupg.inference.tracks import Cut, Track
from motionupg.model.sampling import Choice, sample
from motionupg.motion.motion import Motion
from motionupg.motion.plan import Plan
from motionupg.motion.words import mirror_words
from motionupg.sentences.layouts import Sentence, TimelineLayout
from motionupg.sentences.vocabulary import ABSENT, ASKED

PROMPT_SECONDS = 3
MOST_PROMPTS = 3
# In codes, 40 a second: about half a beat at any usual tempo, and longer than most pauses.
DELAYS = {"music": 10, "speech": 40}


class Generation:
    """Makes batches of requests whose lengths are settled."""

    def __init__(self, planner: Planner) -> None:
        self.planner, self.model, self.layout, self.settings = planner, planner.model, planner.layout, planner.settings

    def __call__(self, requests: Sequence[Request]) -> list[Motion]:
        blocks: dict[Track, list[np.ndarray]] = {self.track(request): [] for request in requests}
        total = sum(request.frames or 0 for request in requests)
        with tqdm(desc="Generating", total=total, unit="frame", delay=2, leave=False) as progress:
            for track, joints in self.stream(list(blocks)):
                blocks[track].append(joints)
                progress.update(len(joints))
        return [
            Motion(np.concatenate(own), track.plan, track.request.caption, track.request.wave)
            for track, own in blocks.items()
        ]

    def track(self, request: Request) -> Track:
        return Track(request, self.blank_step(), self.model.config.max_motion_steps, self.settings.lock_feet)

    def blank_step(self) -> np.ndarray:
        """(lanes,): ASKED in each lane that is to move."""
        vocabulary = self.model.vocabulary
        hands = [ASKED if self.settings.hands else ABSENT] * vocabulary.hands.count
        return np.array([ASKED] * vocabulary.body.count + hands)

    def stream(self, tracks: Sequence[Track]) -> Iterator[tuple[Track, np.ndarray]]:
        """Each track's frames, in blocks, as soon as they are final."""
        while batch := [(track, cut) for track in tracks if (cut := next(track.cuts, None))]:
            self.planner.plan_ahead([(track, cut.end) for track, cut in batch])
            self._sample(batch)
            spans = [(track, track.renderer.first_step, cut.stop) for track, cut in batch]
            clips = self.model.motion_tokenizer.decode(
                [track.codes(first, end) for track, first, end in spans],
                [track.request.caption for track, _, _ in spans],
                [track.plan.crop(first * STEP_SECONDS, end * STEP_SECONDS) for track, first, end in spans],
            )
            for (track, cut), features in zip(batch, clips, strict=True):
                track.forget(min(track.renderer.first_step, cut.first))
                yield track, track.renderer.render(features)

    def _sample(self, batch: Sequence[tuple[Track, Cut]]) -> None:
        """Fill in each track's codes up to its cut's stop."""
        lags, lanes = self.model.vocabulary.lags, self.model.vocabulary.motion_lanes
        # By the time that the last lane reaches the stop, those that lag less are past it.
        dues = [np.arange(cut.first, cut.end)[:, None] + lags < cut.stop + lags.max() for _, cut in batch]
        windows = [track.codes(cut.first, cut.end).copy() for track, cut in batch]
        if isinstance(self.layout, TimelineLayout):
            windows = [np.where(due, window, ABSENT) for due, window in zip(dues, windows, strict=True)]
        guided, unguided, mirrored, mistimed = zip(
            *(self._sentences(*each, window) for each, window in zip(batch, windows, strict=True)), strict=True
        )
        generators = [track.request.generator(Stage.CODES, cut.new) for track, cut in batch]
        settings = self.settings
        choice = Choice(**{field.name: getattr(settings, field.name) for field in fields(Choice)})
        mistimed = mistimed if any(track.request.sound for track, _ in batch) else ()
        answers = sample(self.model, guided, generators, choice, unguided, mirrored=mirrored, mistimed=mistimed)
        for (track, cut), due, window, answer in zip(batch, dues, windows, answers, strict=True):
            drawn = answer[:, lanes].T  # both layouts ask for a lane's codes in the order of time
            window.T[window.T == ASKED] = drawn[drawn != ABSENT]
            track.codes(cut.first, cut.end)[due] = window[due]

    def _sentences(self, track: Track, cut: Cut, codes: np.ndarray) -> tuple[Sentence, ...]:
        """The sentence to follow, and those that guidance, side guidance and sound guidance push away from."""
        request = track.request
        plan, former = (
            each.crop(cut.first * STEP_SECONDS, cut.end * STEP_SECONDS) for each in (track.plan, request.former)
        )
        future = request.future if cut.end == request.steps else None
        sound = request.sound and request.sound.cut(cut.first, cut.end)
        caption = request.caption
        if not caption and request.codes is None and cut.end - cut.first < request.steps:
            caption = _prompts(request.plan, cut)
        guided = self.layout.motion(caption, plan, codes, future, sound)
        return (
            guided,
            self.layout.motion("", former, codes, future),
            self.layout.motion(mirror_words(caption), plan.mirror(), codes, future, sound),
            self.layout.motion(caption, plan, codes, future, sound.delayed(DELAYS[sound.kind])) if sound else guided,
        )


def _prompts(timeline: Plan, cut: Cut) -> str:
    """A timeline's long lines, as the caption of a sentence. A model has met many words in captions alone."""
    start, end = cut.first * STEP_SECONDS, cut.end * STEP_SECONDS
    long = [line for line in timeline.lines if line.end - line.start >= PROMPT_SECONDS]
    texts = dict.fromkeys(line.text for line in long if line.start < end and line.end > start)
    return ", then ".join(list(texts)[:MOST_PROMPTS])
