"""Train and score the variants of each config, and print its table.

Whatever follows `--` goes to every training run. Finished runs are skipped, and configs share those of the same name.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from motionupg.apps.cli import one_line_errors
from motionupg.evaluation.protocol import check_choices
from motionupg.evaluation.tables import METRICS, ROWS, cell, markdown_table
from motionupg.formats.files import parse_yaml, read_json, read_yaml, write_text

ROOT = Path(__file__).resolve().parents[1]
RECIPES = {"tokenizer": "tokenizers/train_motion.py", "model": "recipes/pretrain.py"}
GROUPS = (*RECIPES, "evaluate")
KEYS = ("title", *GROUPS, "tokenizers", "models", "rows", "columns")


@dataclass(frozen=True)
class Job:
    """A process that leaves `result` behind. `needs` must have finished before it starts."""

    name: str
    program: tuple[str, ...]
    flags: tuple[str, ...]
    result: Path
    needs: tuple["Job", ...] = ()

    @property
    def record(self) -> Path:
        return self.result.with_name("flags.json")

    def has_changed(self) -> bool:
        return self.record.exists() and read_json(self.record) != list(self.flags)

    def is_current(self) -> bool:
        """Its result came of these flags, and of the runs that it needs as they are now."""
        if not self.result.exists() or self.has_changed():
            return False
        made = self.result.stat().st_mtime
        return all(need.result.exists() and need.result.stat().st_mtime <= made for need in self.needs)

    def run(self) -> str:
        """The cause of its failure, or nothing."""
        write(self.record, json.dumps(self.flags))
        self.result.unlink(missing_ok=True)
        log, start = self.result.with_name("log.txt"), time.monotonic()
        with log.open("w") as stream:
            failed = subprocess.call([sys.executable, *self.program, *self.flags], stdout=stream, stderr=stream)
        print(f"{self.name}: {'failed' if failed else 'done'} in {time.monotonic() - start:.0f} s", flush=True)
        last = log.read_text(errors="replace").strip().rpartition("\n")[2]
        return f"{self.name} failed, see {log} ({last})" if failed else ""


def write(path: Path, text: str) -> None:
    write_text(path, text + "\n")


def check_mapping(value: Any, name: object) -> None:
    if not isinstance(value, dict):
        raise ValueError(f"{name} must be a mapping, not {value!r}")


def read_config(path: Path, extending: Sequence[Path] = ()) -> dict[str, Any]:
    """`extends` names a config beside this one, whose keys hold unless this one has them too."""
    if path.resolve() in extending:
        raise ValueError(f"{path} extends itself")
    config, base = read_yaml(path), {key: {} for key in KEYS} | {"title": path.stem}
    check_mapping(config, path)
    if "extends" in config:
        base = read_config(path.parent / str(config.pop("extends")), [*extending, path.resolve()])
    check_choices(f"key of {path}", config, KEYS)
    config = base | config
    for key in KEYS[1:]:
        check_mapping(config[key], f"{key} in {path}")
    for name, flags in (config["tokenizers"] | config["models"]).items():
        check_mapping(flags, f"{name} in {path}")
    if any(str(column).count(".") != 2 for column in config["columns"]):
        raise ValueError(f"a column in {path} is SECTION.ROW.METRIC, a place among the scores of report.json")
    check_choices(f"row of {path}", config["rows"], [*config["tokenizers"], *config["models"]])
    check_choices(f"metric of {path}", [name.split(".")[-1] for name in config["columns"]], list(METRICS))
    return config


def override(config: dict[str, Any], settings: Sequence[str]) -> dict[str, Any]:
    for setting in settings:
        name, _, value = setting.partition("=")
        group, _, flag = name.partition(".")
        if group not in GROUPS or not (flag and value):
            raise ValueError(f"--set takes GROUP.FLAG=VALUE, with a group of {', '.join(GROUPS)}; not {setting!r}")
        config[group] = config[group] | {flag: parse_yaml(value, setting)}
    return config


def as_flags(values: Mapping[str, Any]) -> tuple[str, ...]:
    words = []
    for name, value in values.items():
        several = value if isinstance(value, list) else [value]
        words += [f"--{name}", *(json.dumps(each) if isinstance(each, dict) else str(each) for each in several)]
    return tuple(words)


def training(config: Mapping[str, Any], name: str, args: argparse.Namespace) -> Job:
    kind = "model" if name in config["models"] else "tokenizer"
    folder, needs = args.out / f"{kind}s" / name, []
    flags = config[kind] | config[f"{kind}s"][name] | {"dataset": args.dataset, "output_dir": folder}
    if kind == "model" and flags.get("motion_tokenizer") in config["tokenizers"]:
        needs = [training(config, flags["motion_tokenizer"], args)]
        flags["motion_tokenizer"] = needs[0].result.parent
    words = (*as_flags(flags), *args.flags)
    return Job(f"training {name}", (str(ROOT / RECIPES[kind]),), words, folder / "config.json", (*needs,))


def scoring(config: Mapping[str, Any], name: str, table: str, args: argparse.Namespace) -> Job:
    trained, folder = training(config, name, args), args.out / table / name
    flags = {"dataset": args.dataset[0], "out": folder} | ({"evaluator": args.evaluator} if args.evaluator else {})
    flags = {flag.replace("_", "-"): value for flag, value in (config["evaluate"] | flags).items()}
    words = (str(trained.result.parent), *as_flags(flags))
    return Job(f"scoring {name}", ("-m", "motionupg.apps.cli", "evaluate"), words, folder / "report.json", (trained,))


def unfinished(scores: Sequence[Job]) -> list[Job]:
    """Training comes first, since more waits for it. A score is cheap to redo; a trained run is never replaced."""
    scored = [trained for score in scores for trained in score.needs]
    trainings = list(dict.fromkeys([*(need for trained in scored for need in trained.needs), *scored]))
    for job in trainings:
        folder = job.result.parent
        if job.result.exists() or any(folder.glob("checkpoint-*")):
            if job.has_changed():
                raise ValueError(f"{folder} was trained with other flags; delete it or choose another --out")
            if not all(need.result.exists() for need in job.needs):
                raise ValueError(f"{folder} was trained on a tokenizer that is gone; delete it or choose another --out")
        if sum(other.result == job.result for other in trainings) > 1:
            raise ValueError(f"the configs disagree about the flags of {folder.name}")
    return [job for job in trainings if not job.result.exists()] + [job for job in scores if not job.is_current()]


def run_all(pending: list[Job], at_once: int, scores: Sequence[Job], has_evaluator: bool) -> list[str]:
    """The causes of any failures. Only what needs a failed job is left undone."""
    running: dict[Future, Job] = {}
    failures: dict[Job, str] = {}

    def can_start(job: Job) -> bool:
        busy = [*running.values()]
        # The first score may have to train the dataset's evaluator, which all the others must share.
        alone = job in scores and not has_evaluator
        unmet = any(need in (*pending, *busy, *failures) for need in job.needs)
        return len(busy) < at_once and not unmet and not (alone and any(other in scores for other in busy))

    with ThreadPoolExecutor(at_once) as pool:
        while True:
            for job in list(pending):
                if can_start(job):
                    pending.remove(job)
                    running[pool.submit(job.run)] = job
            if not running:
                return list(failures.values())
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                job = running.pop(future)
                if cause := future.result():
                    failures[job] = cause
                else:
                    has_evaluator |= job in scores


def summarise(config: Mapping[str, Any], reports: Mapping[str, Any]) -> dict[str, Any]:
    """reports: by row. Real motion is scored on the same crops in each of them."""

    def figures(report: Any, real: bool = False) -> dict[str, Any]:
        places = {column: column.split(".") for column in config["columns"]}
        return {
            column: report["scores"].get(section, {}).get("real" if real else row, {}).get(metric)
            for column, (section, row, metric) in places.items()
        }

    first = next(iter(reports.values()))
    evaluators = {name for report in reports.values() for name in [report["evaluator"]] if name}
    if len(evaluators) > 1:
        raise ValueError(f"the rows were scored by different evaluators: {', '.join(sorted(evaluators))}")
    rows = {str(config["rows"][name]): figures(report) for name, report in reports.items()}
    return {
        "title": config["title"],
        "columns": config["columns"],
        "rows": {ROWS["real"]: figures(first, real=True), **rows},
        "flags": {group: config[group] for group in GROUPS},
        "notes": sorted(set.intersection(*(set(report["notes"]) for report in reports.values())))
        + [
            f"{name}: samples with NaN: {own['failed']}" for name, own in reports.items() if any(own["failed"].values())
        ],
        **{name: first[name] for name in ("dataset", "evaluator", "protocol", "device")},
    }


def as_markdown(summary: Mapping[str, Any]) -> str:
    lines = [["", *map(str, summary["columns"].values())]]
    for label, figures in summary["rows"].items():
        lines.append([label, *(cell(column.split(".")[-1], figure) for column, figure in figures.items())])
    data, protocol = summary["dataset"], summary["protocol"]
    setting = f"{data['name']}, {protocol['split']} split, {protocol['repeats']} repeat(s), one training seed."
    setting += f" Evaluator: {summary['evaluator']}." if summary["evaluator"] else ""
    return "\n\n".join([str(summary["title"]), markdown_table(lines), setting, *summary["notes"]])


def parse_arguments() -> argparse.Namespace:
    def place(text: str) -> Path:
        return Path(text).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("configs", nargs="+", type=Path, metavar="CONFIG", help="such as recipes/configs/ablations/table3.yaml")
    add("--dataset", nargs="+", type=place, required=True, help="all are trained on, and the first is scored")
    add("--out", type=place, required=True, help="the folder for runs, reports and tables")
    add("--jobs", type=int, default=1, metavar="N", help="processes at a time (default: %(default)s)")
    add("--evaluator", type=place, metavar="DIR", help="(default: the first dataset's own)")
    add("--set", nargs="+", default=[], metavar="GROUP.FLAG=VALUE", help="such as model.max_steps=50000")
    words = [*sys.argv[1:], "--"]
    args = parser.parse_args(words[: words.index("--")])
    args.flags = words[words.index("--") + 1 : -1]
    if args.jobs < 1:
        parser.error("--jobs must be at least 1")
    if len({path.stem for path in args.configs}) < len(args.configs):
        parser.error("a table is named after its config, so the configs' names must differ")
    return args


def main() -> None:
    args = parse_arguments()
    os.environ.setdefault("OMP_NUM_THREADS", "1" if args.jobs > 1 else str(os.cpu_count()))
    configs = {path.stem: override(read_config(path), args.set) for path in args.configs}
    tables = {table: {row: scoring(own, row, table, args) for row in own["rows"]} for table, own in configs.items()}
    scores = [job for rows in tables.values() for job in rows.values()]
    failures = run_all(unfinished(scores), args.jobs, scores, has_evaluator=args.evaluator is not None)
    for table, rows in tables.items():
        if reports := {row: read_json(job.result) for row, job in rows.items() if job.is_current()}:
            summary = summarise(configs[table], reports) | {"flags_for_every_run": args.flags}
            write(args.out / f"{table}.json", json.dumps(summary, indent=1, ensure_ascii=False))
            write(args.out / f"{table}.md", as_markdown(summary))
            print(f"\n{as_markdown(summary)}")
    if failures:
        raise ValueError("; ".join(failures))


if __name__ == "__main__":
    with one_line_errors():
        main()
