import random

import pytest

from motionupg.describing.operators import Fact
from motionupg.training.telling import filled, paired


def test_a_paired_movement_follows_the_first_or_is_a_hands_meanwhile():
    walk, jump, wave = ([Fact(kind, 2, 6)] for kind in ("walk", "jump", "wave_left"))

    def outcomes(second):
        pairs = (paired((walk, 20), (second, 18), random.Random(seed)) for seed in range(30))
        return {(named[1][0].start, steps) for named, steps in pairs}

    assert outcomes(jump) == {(6, 28), (7, 31)}
    assert outcomes(wave) == {(2, 20), (6, 28), (7, 31)}
    assert paired((walk, 20), (walk, 20), random.Random(0)) == ([], 0)


@pytest.mark.parametrize(
    ("named", "expected"),
    [
        ([("walk", 3, 5)], [("walk", 0, 12)]),
        ([("kick_left", 3, 4)], [("kick_left", 3, 4)]),
        ([("sit", 0, 2)], [("sit", 3, 12)]),
        ([("walk", 1, 3), ("jump", 6, 7)], [("walk", 0, 6), ("jump", 6, 7)]),
        ([("jump", 1, 2), ("run", 4, 6)], [("jump", 1, 2), ("run", 4, 12)]),
        ([("walk", 1, 8), ("wave_left", 3, 5)], [("walk", 0, 12), ("wave_left", 1, 12)]),
    ],
)
def test_a_lasting_movement_is_planned_for_all_the_time_that_is_free(named, expected):
    assert filled([[Fact(*fact)] for fact in named], steps=30) == expected
