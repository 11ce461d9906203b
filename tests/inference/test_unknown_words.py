import random

import pytest
import tiny
from poses import walking

from motionupg import Motion
from motionupg.describing.kinds import KINDS
from motionupg.describing.operators import Fact
from motionupg.describing.phrasing import all_words, phrase, summarize
from motionupg.inference.unknown_words import UnknownWordsWarning, unknown_words_note
from motionupg.motion.words import words_in

KNOWN = "hand left person raise the walks"
pytestmark = pytest.mark.filterwarnings("error::motionupg.inference.unknown_words.UnknownWordsWarning")


@pytest.fixture(scope="module")
def pipe():
    return tiny.pipeline(words=KNOWN, sampling={"planning": False, "guidance": 1})


@pytest.mark.parametrize(
    "ask",
    [
        lambda pipe, words: pipe(words, duration=0.2),
        lambda pipe, words: pipe(plan=f"0-0.2s: {words}"),
        lambda pipe, words: pipe.stream(words, duration=0.2),
        lambda pipe, words: pipe.edit(Motion(walking(1)), words),
    ],
)
def test_every_way_of_asking_names_the_words_that_the_model_never_saw(pipe, ask):
    ask(pipe, "A person's LEFT hand, 2x")
    with pytest.warns(UnknownWordsWarning, match='never saw "zorbs", "走る" in'):
        ask(pipe, "a person zorbs, 走る zorbs")


def test_a_model_with_no_list_never_warns_and_a_long_list_is_cut():
    assert unknown_words_note(None, ["zorbs"]) == ""
    assert '"zl" and 3 more in' in unknown_words_note(KNOWN, ["z" + letter for letter in "abcdefghijklmno"])


def test_the_describers_list_holds_every_word_that_it_writes():
    rng, listed = random.Random(0), set(words_in(" ".join(all_words())))
    for _ in range(3000):
        facts = [Fact(kind, start, start + 2) for start, kind in enumerate(rng.sample(list(KINDS), 3))]
        assert set(words_in(f"{phrase(facts, rng)} {summarize(facts, rng)}")) <= listed
