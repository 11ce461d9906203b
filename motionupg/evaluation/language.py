"""Scores for what a model says about a motion. BLEU and ROUGE-L run from 0 to 100."""

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from motionupg.motion.plan import Plan
from motionupg.motion.words import parts_named


def text_scores(texts: Sequence[str], references: Sequence[Sequence[str]]) -> dict[str, float]:
    """Corpus BLEU-1 and BLEU-4 in lower case, and the mean ROUGE-L F-measure against each text's best reference."""
    from rouge_score.rouge_scorer import RougeScorer
    from sacrebleu.metrics import BLEU

    streams = list(zip_longest(*references))
    bleu = {
        f"bleu_{order}": BLEU(lowercase=True, max_ngram_order=order, force=True).corpus_score(texts, streams).score
        for order in (1, 4)
    }
    scorer = RougeScorer(["rougeL"])
    rouge = [scorer.score_multi(own, text)["rougeL"].fmeasure for text, own in zip(texts, references, strict=True)]
    return {**bleu, "rouge_l": float(100 * np.mean(rouge))}


def plan_words(plan: Plan) -> str:
    """A plan without its times, which would match whatever the words say."""
    return " ".join([plan.prose, *(line.text for line in plan.lines)]).strip()


def part_f1(plans: Sequence[Plan], references: Sequence[Plan], snippets: Sequence[int]) -> float:
    """F1 over which body part, with its side, is named in which half second. Two silent sets of plans agree."""
    said, true = (
        {
            (clip, at, part)
            for clip, (plan, count) in enumerate(zip(own, snippets, strict=True))
            for at, text in enumerate(plan.snippets(count))
            for part in parts_named(text)
        }
        for own in (plans, references)
    )
    return 2 * len(said & true) / (len(said) + len(true)) if said or true else 1.0
