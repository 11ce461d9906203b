import pytest
import tiny
from transformers import AutoTokenizer

from motionupg.inference.guessing import Guesser, Habits
from motionupg.model.loading import STARTER

PLAN = (
    "0-0.5s: kick with the left leg\n0.5-1s: wobble like jelly\n1-1.5s: kick with the left leg\n1.5-1.8s: wobble like"
)


@pytest.mark.parametrize("load", [tiny.text_tokenizer, lambda: AutoTokenizer.from_pretrained(STARTER)])
@pytest.mark.parametrize(
    ("written", "following"),
    [
        ("0-0.5s: jump\n", "0.5-1s:"),
        ("0-0.5s: jump\n1.5", "-1.8s:"),
        ("0-0.5s: sit on a high", " seat\n"),
        (PLAN, " jelly\n"),
    ],
)
def test_it_guesses_the_next_time_and_phrases_of_the_describer_or_of_the_plan(load, written, following):
    tokenizer = load()
    words = tokenizer.encode(written, add_special_tokens=False)
    guessed = Guesser(Habits(tokenizer), 1.8)(words, 1)
    assert tokenizer.decode(words + guessed).startswith(written + following)


def test_a_fuller_pass_gets_fewer_guesses_and_any_text_is_taken():
    tokenizer = tiny.text_tokenizer()
    words, habits = tokenizer.encode("0-0.5s: jump\n", add_special_tokens=False), Habits(tokenizer)
    assert len(Guesser(habits, 9)(words, 96)) < len(Guesser(habits, 9)(words, 2))
    for text in ("nan-1s: x\n", "inf: x\n", "-3: x\n", "1e99-: ,\n"):
        assert len(Guesser(habits, 9)(tokenizer.encode(text, add_special_tokens=False), 2)) < 100
