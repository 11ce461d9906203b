"""How well the describer agrees with FineMotion's snippets on side and direction, and how short and fast it is.

    python benchmarks/describer.py DATA        # a prepared dataset, or a folder that `motionupg prepare` reads

A snippet's text makes a claim on a topic when it names one of the topic's two answers and not the other. A claim is
compared when the measured plan also gives exactly one answer in that snippet. Claims that it does not answer, such as
slight movements, are counted but not scored. Guessing would agree half the time.

The texts tell of changes ("raise your left arm", perhaps while the right is already up), so a claim about a pose is
compared with the poses that begin in that snippet or the next. The figure for poses as they are held is printed too.
"""

import argparse
import json
import random
import re
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from tqdm import tqdm

from motionupg.apps.cli import one_line_errors
from motionupg.body.features import features_to_joints
from motionupg.body.transforms import mirror_joints
from motionupg.data.dataset import MANIFEST, clip_features, load_prepared
from motionupg.data.prepare import prepare
from motionupg.describing.kinds import GROUPS, KINDS, SIDES
from motionupg.describing.operators import Fact, measure
from motionupg.describing.phrasing import phrase, summarize
from motionupg.describing.selection import thin

AS_HELD = "all topics, poses as held"
BODY = r"(?: your (?:whole |upper )?(?:body|torso|waist))?(?: slightly| a little| a bit| around| further| more)?"
TOWARDS = r"(?: to(?:wards?)? (?:the |your ))?\s*"
NOT_A_LIMB = r"\b(?! (?:foot|leg|hand|arm|knee|elbow))"
GO = rf"\b(?:step|walk|move|run|jump|hop|shift){BODY}{TOWARDS}"
LEAN = rf"\b(?:lean|bend|tilt){BODY}{TOWARDS}"


def sided(pattern: str, families: Iterable[str]) -> list[tuple[str, set[str]]]:
    return [(pattern.replace("#", side), {f"{family}_{side}" for family in families}) for side in SIDES]


def raised(limb: str) -> str:
    return rf"\b(?:(?:raise|lift|kick)(?: up)? your # (?:{limb})|your # (?:{limb}) up(?:wards?)?)\b"


def saying(*claims: str) -> set[str]:
    return {family.name for group in GROUPS.values() for family in group if set(claims) & set(family.says.split())}


# Each topic's two answers: how the text says it, and the kinds that say it.
TOPICS = {
    "turn left or right": sided(
        rf"\b(?:turn|rotate|twist|spin){BODY}{TOWARDS}#{NOT_A_LIMB}", saying("turn=#") | {"veer", "twist"}
    ),
    "lean left or right": sided(
        rf"{LEAN}(?:(?:forward|back) and{TOWARDS})?#{NOT_A_LIMB}", ("lean_sideways", "bend_sideways")
    ),
    "travel left or right": sided(rf"{GO}#{NOT_A_LIMB}", saying("travel=#")),
    "which arm is raised": sided(raised("arm|hand|elbow|forearm"), saying("#_hand=chest", "#_hand=high")),
    "which leg is raised": sided(raised("leg|foot|knee"), saying("#_foot=up") | {"kick_low"}),
    "lean forward or back": [
        (rf"{LEAN}forward", {"lean_forward", "bend_forward", "bend_down"}),
        (rf"{LEAN}back", {"lean_backward", "bend_backward"}),
    ],
    "travel forward or back": [
        (rf"{GO}forward", saying("travel=forward", "travel=fast")),
        (rf"{GO}back", saying("travel=backward")),
    ],
}


def tally(snippets: Iterable[str], facts: list[Fact], counts: dict[str, Counter]) -> None:
    for index, text in enumerate(snippets):
        before, now, after = ({kind for kind, a, b in facts if a <= max(index + lag, 0) < b} for lag in (-1, 0, 1))
        for topic, answers in TOPICS.items():
            claimed = [bool(re.search(pattern, text.lower())) for pattern, _ in answers]
            if sum(claimed) != 1:
                continue
            held = [bool(now & said) for _, said in answers]
            begun = [bool((now | after) & said and not before & said) for _, said in answers]
            for name, measured in (
                (topic, held if topic.startswith(("turn", "travel")) else begun),
                (AS_HELD, held),
            ):
                compared = sum(measured) == 1
                counts[name].update(claims=1, compared=int(compared), agreed=int(compared and claimed == measured))


def scores(count: Counter) -> dict[str, float | None]:
    agreement = count["agreed"] / count["compared"] if count["compared"] else None
    return {"claims": count["claims"], "compared": count["compared"], "agreement": agreement and round(agreement, 3)}


def benchmark(dataset: Path, by: str, splits: list[str] | None) -> dict:
    counts: dict[str, Counter] = defaultdict(Counter)
    times, lines, words, mirrored, rng = defaultdict(list), [], [], [], random.Random(0)
    rows = [
        split[index]
        for name, plain in load_prepared(dataset).items()
        for split in [plain.with_format("numpy")]
        for index, writer in enumerate(plain["snippets_by"])
        if writer == by and name in (splits or [name])
    ]
    if not rows:
        raise ValueError(f"{dataset} has no clips whose snippets_by is {by!r}")
    for row in tqdm(rows, unit="clip", disable=None):
        joints = features_to_joints(clip_features(row))
        began = time.process_time()
        facts = measure(joints)
        times["measure"].append(time.process_time() - began)
        for job in (phrase, thin, summarize):
            began = time.process_time()
            job(facts, rng)
            times[job.__name__].append(time.process_time() - began)
        tally(row["snippets"], facts, counts)
        plan = phrase(facts)
        lines.append(len(plan.lines))
        words += [len(line.text.split()) for line in plan.lines]
        mirrored.append(phrase(measure(mirror_joints(joints))) == plan.mirror())
    return {
        "clips": len(rows),
        "all topics": scores(sum((counts[topic] for topic in TOPICS), Counter())),
        **{topic: scores(counts[topic]) for topic in (*TOPICS, AS_HELD)},
        "mirrored clips with the mirrored plan": sum(mirrored),
        "lines a plan, quartiles": np.percentile(lines, (25, 50, 75)).tolist(),
        "words a line, quartiles": np.percentile(words, (25, 50, 75)).tolist(),
        "median ms a clip": {job: round(1000 * float(np.median(spent)), 3) for job, spent in times.items()},
        "kinds": len(KINDS),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--by", default="human", choices=("human", "auto"), help="who wrote the snippets")
    parser.add_argument("--splits", nargs="+", help="default: all")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        dataset = args.data
        if not (dataset / MANIFEST).is_file():
            dataset = Path(scratch) / "prepared"
            prepare(args.data, dataset)
        for name, value in benchmark(dataset, args.by, args.splits).items():
            print(f"{name}: {json.dumps(value)}")


if __name__ == "__main__":
    with one_line_errors():
        main()
