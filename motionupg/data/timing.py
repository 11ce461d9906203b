"""Time warps that put a dance on a beat, and gestures into phrases. Times are seconds."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from motionupg.body.floor import FEET
from motionupg.body.skeleton import BODY_JOINT_COUNT, FPS, Joint
from motionupg.data.dataset import MAX_FRAMES

TEMPI = (70.0, 150.0)
# Source seconds for each second played, over one beat or phrase.
SLOWEST, FASTEST = 0.55, 1.3
RESTING_ARMS = 0.15

_LONGEST = MAX_FRAMES / FPS
_FINE = 100
# A pose that is held keeps drifting, since nobody stands frozen.
_CREEP = 0.04
_ARMS = [Joint.LEFT_ELBOW, Joint.RIGHT_ELBOW, Joint.LEFT_WRIST, Joint.RIGHT_WRIST]


class Stretch(NamedTuple):
    """`source` seconds of motion played in `seconds`. The speed dips by `ease` at both ends."""

    seconds: float
    source: float
    sounding: bool
    ease: float = 0.0


@dataclass
class Warp:
    start: float
    """Where in the source the first stretch begins."""
    stretches: list[Stretch]
    skip: float = 0.0
    """How much of the first stretch is cut, so that not every clip opens on a beat."""

    @property
    def spans(self) -> np.ndarray:
        """(count, 2): the start and end of each beat or phrase."""
        ends = np.cumsum([stretch.seconds for stretch in self.stretches]) - self.skip
        return np.array([(end - s.seconds, end) for s, end in zip(self.stretches, ends, strict=True) if s.sounding])

    def times(self) -> np.ndarray:
        """The source's time at each frame."""
        seconds, source, _, ease = np.array(self.stretches, dtype=float).T
        ends = np.cumsum(seconds)
        clock = np.arange(0, ends[-1], 1 / _FINE)
        index = np.searchsorted(ends[:-1], clock, side="right")
        share = 1 - (ends[index] - clock) / seconds[index]
        share -= ease[index] * np.sin(2 * np.pi * share) / (2 * np.pi)
        position = self.start + np.cumsum(source)[index] - (1 - share) * source[index]
        # Smoothing the speed takes the corners out where one stretch meets the next.
        speed = gaussian_filter1d(np.diff(position), 0.03 * _FINE, mode="nearest")
        frames = np.arange(self.skip, clock[-1], 1 / FPS)[:MAX_FRAMES]
        return np.interp(frames, clock, self.start + np.r_[0, np.cumsum(speed)])


def body_speed(joints: np.ndarray) -> np.ndarray:
    """(frames,): the joints' mean speed, m/s."""
    return np.linalg.norm(np.gradient(joints[:, :BODY_JOINT_COUNT], axis=0), axis=-1).mean(axis=1) * FPS


def arm_speed(joints: np.ndarray) -> np.ndarray:
    """(frames,): the mean speed of elbows and wrists relative to the pelvis, m/s."""
    return np.linalg.norm(np.gradient(joints[:, _ARMS] - joints[:, :1], axis=0), axis=-1).mean(axis=1) * FPS


def dance_warp(joints: np.ndarray, rng: np.random.Generator) -> Warp:
    """A warp that brings the dance's slowest moments onto the beats of a random tempo."""
    periods = np.full(round(_LONGEST * TEMPI[1] / 60) + 1, 60 / rng.uniform(*TEMPI))
    # Where the tempo changes, only the sound tells when the next beat comes.
    if rng.random() < 0.2:
        periods[rng.integers(3, 9) :] = 60 / rng.uniform(*TEMPI)
    knots = _beat_moments(body_speed(joints), periods, rng)
    ease = rng.uniform(0.6, 0.8)
    stretches = [Stretch(period, step, True, ease) for period, step in zip(periods, np.diff(knots), strict=False)]
    if rng.random() < 0.25:
        raised = joints[np.rint(knots * FPS).astype(int)][:, FEET, 1].max(axis=1)
        rest, seconds = int(np.argmin(raised + rng.uniform(0, 0.05, len(knots)))), rng.uniform(1.2, 3.5)
        # The drift is taken from the beat after, which so still ends on its own moment.
        drift = min(_CREEP * seconds, 0.08, (len(joints) - 1) / FPS - knots[rest])
        after = [beat._replace(source=beat.source - drift) for beat in stretches[rest : rest + 1]]
        stretches[rest : rest + 1] = [Stretch(seconds, drift, False), *after]
    return Warp(knots[0], stretches, skip=rng.uniform(0, periods[0]) * (rng.random() < 0.6))


def _beat_moments(speed: np.ndarray, periods: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The source's time at each beat: slow moments, with a like amount of movement between, by dynamic programming."""
    rate = 2 * FPS
    speed = np.interp(np.arange(2 * len(speed) - 1) / 2, np.arange(len(speed)), speed)
    slowness = np.log(gaussian_filter1d(speed, 0.05 * rate) / (gaussian_filter1d(speed, 0.4 * rate) + 1e-6) + 1e-6)
    path = np.cumsum(speed + 1e-3) / (speed + 1e-3).mean()
    pace = rng.uniform(0.75, 1.0)
    duration = (len(speed) - 1) / rate
    periods = periods[np.cumsum(periods) <= min(0.95 * duration / pace, _LONGEST + periods.max())]
    moments = np.arange(len(speed))
    cost, choices = 2 * slowness + rng.uniform(0, 1, len(speed)), []
    for period in periods * rate:
        steps = np.arange(np.ceil(SLOWEST * period), FASTEST * period).astype(int)[:, None]
        before = np.maximum(moments - steps, 0)
        uneven = np.log((path - path[before] + 1e-6) / (pace * period)) ** 2
        options = np.where(moments >= steps, cost[before] + 6 * uneven + np.log(steps / period / pace) ** 2, np.inf)
        choices.append(before[options.argmin(axis=0), moments])
        cost = options.min(axis=0) + 2 * slowness
    knots = [int(cost.argmin())]
    for choice in reversed(choices):
        knots.append(choice[knots[-1]])
    return np.array(knots[::-1]) / rate


def gesture_warp(joints: np.ndarray, rng: np.random.Generator) -> Warp:
    """A warp in which the arms move through phrases, and rest or hold their pose through pauses."""
    speed = gaussian_filter1d(arm_speed(joints), 1.5)
    resting = gaussian_filter1d(speed, 2) < RESTING_ARMS
    last = len(speed) - 1
    start = frame = int(rng.integers(last // 5))
    stretches: list[Stretch] = []
    while frame < last - FPS // 2:
        rest = int(np.argmin(np.r_[resting[frame:last], False]))
        if rest or stretches or rng.random() < 0.4:
            seconds = max(float(np.clip(rng.lognormal(-0.5, 0.55), 0.3, 2)), rest / FPS / FASTEST)
            rest = max(rest, 1)
            stretches.append(Stretch(seconds, rest / FPS, False))
            frame += rest
        # The phrase ends where the arms come to rest, or else at a slow moment of their movement.
        earliest = frame + int(rng.uniform(0.6, 2.8) * FPS)
        end = earliest + int(np.argmin(speed[earliest : earliest + FPS])) if earliest < last else last
        end = frame + 8 + int(np.argmax(np.r_[resting[frame + 8 : end], True]))
        if end > last:
            break
        source = (end - frame) / FPS
        stretches.append(Stretch(source / rng.uniform(0.75, 1.2), source, True))
        frame = end
    return Warp(start / FPS, stretches)


def still_warp(joints: np.ndarray, rng: np.random.Generator) -> Warp:
    """The clip forwards and backwards in silence, since mocap seldom holds more than a moment of stillness."""
    source = (len(joints) - 1) / FPS
    seconds = source / rng.uniform(SLOWEST, 1)
    turns = int(np.ceil(rng.uniform(4, _LONGEST) / seconds))
    return Warp(0.0, [Stretch(seconds, source * (-1) ** turn, False, ease=1) for turn in range(turns)])
