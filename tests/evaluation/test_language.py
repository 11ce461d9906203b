import math

import pytest

from motionupg.evaluation.language import part_f1, plan_words, text_scores
from motionupg.motion.plan import Plan


def test_bleu_and_rouge_agree_with_a_count_by_hand():
    scores = text_scores(
        ["A man walks to the door"], [["a man walks to the open door", "nothing alike is said here at all ever"]]
    )
    brevity = math.exp(1 - 7 / 6)
    assert scores["bleu_1"] == pytest.approx(100 * brevity)
    assert scores["bleu_4"] == pytest.approx(100 * brevity * (4 / 5 * 3 / 4 * 2 / 3) ** 0.25)
    assert scores["rouge_l"] == pytest.approx(100 * 2 * 6 / (6 + 7))


def test_texts_may_have_different_numbers_of_references_and_shuffling_them_costs():
    texts = ["a person jumps very high", "she waves her left hand"]
    references = [[texts[0]], ["someone greets a friend", texts[1]]]
    assert text_scores(texts, references) == pytest.approx(dict.fromkeys(["bleu_1", "bleu_4", "rouge_l"], 100))
    assert max(text_scores(texts[::-1], references).values()) < 20


def test_part_f1_minds_the_side_and_the_time_but_not_the_wording():
    truth = [Plan.parse("0-2s: raise the left hand")]
    answers = {"0-2s: left arm goes up": 1, "0-2s: raise the right hand": 0, "1-3s: raise the left hand": 0.5, "": 0}
    assert {text: part_f1([Plan.parse(text)], truth, [8]) for text in answers} == answers


def test_times_do_not_count_as_words():
    assert plan_words(Plan.parse("0-2s: walk\n2-3s: jump")) == "walk jump"
