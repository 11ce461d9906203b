import random

import pytest

from motionupg.describing.invention import invent
from motionupg.describing.kinds import KINDS


def inventions(snippets, count=3000):
    return [invent(snippets, random.Random(seed)) for seed in range(count)]


@pytest.mark.parametrize("snippets", [1, 2, 4, 7, 20])
def test_every_fact_lies_within_the_motion(snippets):
    facts = [fact for named in inventions(snippets, 500) for same in named for fact in same]
    assert len(facts) >= 500 and all(0 <= start < end <= snippets for _, start, end in facts)


def test_travel_fills_the_time_a_pose_is_taken_and_held_and_a_kick_is_brief():
    alone = {named[0][0] for named in inventions(12) if len(named) == len(named[0]) == 1}
    spans = {kind: {fact[1:] for fact in alone if fact.kind == kind} for kind in ("walk", "sit", "kick_left")}
    assert spans == {"walk": {(0, 12)}, "sit": {(2, 12)}, "kick_left": {(2, 4)}}


def test_only_a_hand_acts_meanwhile():
    pairs = [named for named in inventions(12) if len(named) == 2]
    together = [{KINDS[same[0].kind].group for same in pair} for pair in pairs if pair[1][0].start < pair[0][-1].end]
    assert 0 < len(together) < len(pairs) / 2
    assert all("hands" in groups and len(groups) == 2 for groups in together)
