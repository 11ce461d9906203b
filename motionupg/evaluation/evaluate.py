"""Evaluate a model on a prepared dataset."""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import torch

from motionupg.codecs.digests import digest, source_digest, weights_digest
from motionupg.data.dataset import Clip, load_prepared
from motionupg.evaluation import metrics
from motionupg.evaluation.beats import can_find_beats
from motionupg.evaluation.clips import MIN_FRAMES, choose_rule, draw, select_clips
from motionupg.evaluation.evaluator import Evaluator
from motionupg.evaluation.evaluator_loading import dataset_evaluator, load_evaluator
from motionupg.evaluation.hearing import choose_hearings
from motionupg.evaluation.jobs import Cache, Processes, Results, batches
from motionupg.evaluation.measuring import Measurer
from motionupg.evaluation.prompts import load_items, rates
from motionupg.evaluation.protocol import SOUND_SECTIONS, Protocol
from motionupg.evaluation.repeat import Repeat
from motionupg.evaluation.report import write_report
from motionupg.evaluation.sections import EMBEDDED, choose_rows, fitted
from motionupg.evaluation.showcase import Shown, showcase
from motionupg.evaluation.subject import Loader, Subject
from motionupg.inference.pipeline import load_pipeline
from motionupg.model.loading import choose_device

FORMAT_VERSION = 1


def evaluate(
    model: Any,
    dataset: str | Path,
    out: str | Path,
    *,
    evaluator: Evaluator | str | Path | None = None,
    device: str | None = None,
    sampling: Mapping[str, Any] | None = None,
    load: Loader = load_pipeline,
    **options: Any,
) -> dict[str, Any] | None:
    """Write `report.json` and `report.html` into `out`, and return what the first holds.

    model: a checkpoint, "starter", a motion tokenizer's folder, or a loaded pipeline or tokenizer.
    evaluator: by default the dataset's own, trained on first need.
    sampling: overrides of the pipeline's guidance, temperature, top_k and lock_feet.
    load: what opens a named model; `motionupg.baselines.pipeline.load_any_pipeline` also knows the baselines.
    options: the fields of `Protocol`.

    Under `accelerate launch` every process calls this, and all but the first get None.
    """
    protocol, splits = Protocol(**options), load_prepared(dataset)
    if Path(out).exists() and not Path(out).is_dir():
        raise ValueError(f"{out} is a file; the report needs a folder")
    rule = choose_rule(splits) if protocol.clips == "auto" else protocol.clips
    clips = _clips(splits, protocol, rule)
    processes = Processes(choose_device(device))
    subject, notes = Subject(model, processes.device, sampling, load), set[str]()
    protocol = fitted(protocol, subject, notes)
    rows = choose_rows(protocol, subject, all(clip.captions for clip in clips), notes) if clips else {}
    hearings = choose_hearings(splits, protocol, subject, notes)
    judge = _evaluator(evaluator, dataset, processes, notes) if rows.keys() & {*EMBEDDED, "tokenizer"} else None
    rows = {section: own for section, own in rows.items() if judge is not None or section not in EMBEDDED}
    rows |= {section: hearing.rows for section, hearing in hearings.items()}
    if not rows:
        raise ValueError(f"nothing can be scored: {' '.join(sorted(notes))}")
    compared = "realism" in rows and "copying" not in protocol.skip and len(splits.get("train", ())) > 0
    measurer = Measurer(subject, judge, protocol.reference_plans, splits["train"] if compared else None)
    repeats = [Repeat(index, clips, protocol, rows, measurer, hearings) for index in range(protocol.repeats)]
    report = {
        "format_version": FORMAT_VERSION,
        "versions": {name: version(name) for name in ("motionupg", "torch", "transformers")},
        "device": torch.device(subject.module.device).type,
        "model": {"name": subject.name, "weights": weights_digest(subject.module)},
        "dataset": {
            "name": str(dataset),
            "fingerprints": {name: split._fingerprint for name, split in splits.items()},
            "rule": rule,
            "clips": len(clips),
            "samples_a_repeat": len(repeats[0].samples),
        },
        "evaluator": None if judge is None else judge.name,
        "sound": {section: hearing.facts() for section, hearing in hearings.items()},
        "sampling": subject.sampling,
        "protocol": json.loads(json.dumps(asdict(protocol))),
        "headline": None if subject.pipe is None else protocol.headline,
    }
    store = Cache(Path(out) / "cache" / _cache_key(report, compared))
    tasks = [repeat.tasks() for repeat in repeats]
    fixed = {name: jobs for hearing in hearings.values() for name, jobs in hearing.fixed_tasks().items()}
    store.fill(fixed | {f"{name}-{at}": jobs for at, own in enumerate(tasks) for name, jobs in own.items()}, processes)
    if processes.rank > 0:
        return None
    tally, shared = _Tally(notes), {name: store.read(name, len(jobs)) for name, jobs in fixed.items()}
    for repeat, own in zip(repeats, tasks, strict=True):
        results = {name: store.read(f"{name}-{repeat.index}", len(jobs)) for name, jobs in own.items()}
        tally.add(repeat, shared | results)
    report |= tally.summary(protocol)
    write_report(report, tally.shown, Path(out))
    return report


def validation_scores(
    pipe: Any, clips: Sequence[Clip], evaluator: Evaluator, seed: int = 0, planning: bool = True, **sampling: Any
) -> dict[str, float]:
    """`fid`, `r_at_3` and the count of `failed` (NaN) samples, from one repeat, with nothing written or cached.

    For use while training, with `clips = select_clips(dataset, "validation", limit=N)`. Fewer than 32 clips give no
    `r_at_3`. Any failed sample makes `fid` infinite, so that such a checkpoint is never the best.
    """
    metrics.require("FID", len(clips), 2)
    samples = draw(clips, np.random.default_rng(seed))
    measurer = Measurer(Subject(pipe, sampling=sampling), evaluator)
    row, parts = "own_plan" if planning else "caption", batches(len(samples), Protocol.batch_size)
    generated = np.concatenate([measurer.variations(row, samples[part])["embeddings"] for part in parts])
    real = evaluator.embed_motions([sample.features for sample in samples])
    failed = int(np.isnan(generated).any(axis=1).sum())
    scores = {"fid": np.inf if failed else metrics.fid(real, generated), "failed": failed}
    if len(samples) >= metrics.POOL:
        texts = evaluator.embed_texts([sample.caption for sample in samples])
        scores["r_at_3"] = float(metrics.r_precision(texts, generated)[2])
    return scores


def _clips(splits: Any, protocol: Protocol, rule: str) -> list[Clip]:
    clips = select_clips(splits, protocol.split, rule, protocol.max_clips)
    things = f"clip of {MIN_FRAMES} frames or more under the rule {rule!r} in the {protocol.split} split"
    if needed := {"dataset": "snippets", "paragraphs": "paragraphs"}.get(protocol.reference_plans):
        clips, things = [clip for clip in clips if getattr(clip, needed)], f"{things}, with {needed}"
    # The sections with sound choose recordings of their own.
    if not (set(protocol.sections) & set(SOUND_SECTIONS) and any(splits[protocol.split]["sound"][:])):
        metrics.require("evaluation", len(clips), 1, things)
    return clips


def _evaluator(chosen: Any, dataset: str | Path, processes: Processes, notes: set[str]) -> Evaluator | None:
    if chosen is not None:
        return chosen if isinstance(chosen, Evaluator) else load_evaluator(chosen, processes.device)
    with processes.main_first():
        try:
            return dataset_evaluator(dataset, processes.device)
        except metrics.TooFewClips as error:
            notes.add(f"No R-precision, FID, MM-Dist, Diversity or MultiModality: {error}.")
            return None


def _cache_key(report: Mapping[str, Any], compared: bool) -> str:
    """All that a batch depends on. More repeats, or other sections and conditions, only add batches."""
    protocol = {**report["protocol"], "repeats": None, "sections": None, "conditions": None, "skip": None}
    model, dataset = report["model"]["weights"], report["dataset"]["fingerprints"]
    facts = [model, dataset, protocol, compared, source_digest("**/*.py", "evaluation/*.json"), can_find_beats()]
    facts.append(report["sound"].get("speech_to_gesture", {}).get("mean_speeds"))
    facts += [report[name] for name in ("versions", "device", "evaluator", "sampling")]
    return digest([json.dumps(facts, sort_keys=True).encode()])[:16]


class _Tally:
    """Gathers the repeats one by one, since their arrays may not fit in memory together."""

    def __init__(self, notes: set[str]) -> None:
        self.notes = notes
        self.values: dict[tuple[str, str, str], list[float]] = defaultdict(list)
        self.made: Counter[str] = Counter()
        self.failed: Counter[str] = Counter()
        self.verdicts: list[np.ndarray] = []
        self.shown: list[Shown] = []

    def add(self, repeat: Repeat, results: Results) -> None:
        for section, rows in repeat.rows.items():
            for row in rows:
                for name, value in repeat.figures(section, row, results).items():
                    self.values[section, row, name].append(value)
        for name, arrays in results.items():
            if "finite" in arrays:
                self.made[name] += len(arrays["finite"])
                self.failed[name] += int((~arrays["finite"]).sum())
        if "prompts" in results:
            self.verdicts.append(results["prompts"]["verdicts"])
        if repeat.index == 0:
            self.shown = showcase(repeat, results)
        if "own_plan" in results and not any(results["own_plan"]["plans"]):
            self.notes.add("The model wrote no plans of its own, so own_plan is the caption alone.")
        if "text_to_motion" in repeat.rows and 1 < (count := len(repeat.samples)) <= metrics.DIVERSITY_PAIRS:
            self.notes.add(f"Diversity over the standard 300 pairs needs 320 clips; this is over {count - 1} pairs.")
        self.notes |= repeat.notes

    def summary(self, protocol: Protocol) -> dict[str, Any]:
        scores: dict[str, Any] = {}
        for (section, row, name), values in self.values.items():
            scores.setdefault(section, {}).setdefault(row, {})[name] = metrics.interval(values)
        failures = [
            f"{count} of the {self.made[name]} {name} samples hold NaN. They count as misses in R-precision, plan F1 "
            "and prompt checks, and are left out of the other figures."
            for name, count in self.failed.items()
            if count
        ]
        by_item = zip(load_items(protocol.prompt_set), zip(*self.verdicts, strict=True), strict=False)
        return {
            "failed": dict(self.failed),
            "notes": failures + sorted(self.notes),
            "scores": scores,
            "prompts": [{"text": item.text, **rates(verdicts)} for item, verdicts in by_item],
            "samples": [shown.facts for shown in self.shown],
        }
