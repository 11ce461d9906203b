"""The two files of a report: JSON with every figure, and one page that works offline."""

import json
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any

from motionupg.evaluation.showcase import Shown
from motionupg.evaluation.tables import METRICS, REAL_ROWS, ROWS, TITLES, Scores, cell, columns, setting, table
from motionupg.formats.files import write_text
from motionupg.formats.player import page_html, player_block
from motionupg.motion.plan import Plan

STYLE = """<style>
main { max-width: 1160px; margin: auto; }
h2 { margin: 36px 0 4px; } p { margin: 4px 0 12px; color: #414b5a; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 16px; } dt { color: #5b6575; } dd { margin: 0; }
.note { padding: 6px 12px; margin: 6px 0; background: #fff6e0; border-left: 3px solid #d99a00; color: inherit; }
.wide { overflow-x: auto; } table { border-collapse: collapse; font-variant-numeric: tabular-nums; font-size: 14px; }
th, td { padding: 5px 12px; text-align: right; border-bottom: 1px solid #e3e7ee; white-space: nowrap; }
tr > :first-child { text-align: left; white-space: normal; }
tr.real { background: #f4f6f9; } tr.headline { font-weight: 650; }
.plots { display: flex; flex-wrap: wrap; gap: 8px 24px; margin-top: 16px; } svg { font-size: 12px; max-width: 100%; }
details { margin-top: 12px; } summary { cursor: pointer; } .players { margin-bottom: 16px; }
</style>"""
EXPLANATIONS = {
    "text_to_motion": "The reference plan is made from the real clip, so it leaks the answer: compare other work with "
    "the model's own plan. Real motion's FID is between two crops of the same clips.",
    "multimodality": "How far apart the motions made from one caption lie. Real motion has one take a caption.",
    "realism": "Measured on the joints. A distance to the training set near the tokenizer's error suggests copying.",
    "plans": "F1 over eight body states in each half second, against the real clip.",
    "prompts": "Model-written prompts and plans, judged on the joints. Unrelated real clips show the chance rate.",
    "tokenizer": "Real clips encoded and decoded, without foot locking.",
    "motion_to_text": "Plans are compared with the reference plan. Plan F1 generates from the plan alone, and compares "
    "that motion with the clip.",
    "speech_to_gesture": "Real motion with another recording's speech shows what BC scores by chance. Papers print "
    "FGD and BC multiplied by 10.",
    "music_to_dance": "FID and DIV are against all the dataset's dances. Real motion with another recording's music "
    "shows what BAS scores by chance.",
}
PLOTTED = {"r_at_3", "fid", "fid_c", "foot_skating", "jerk", "nearest_training_mm", "plan_f1", "obeys", "named_side"}
PLOTTED |= {"root_error_mm", "rouge_l", "fgd", "bc", "fid_k", "fid_g", "bas"}


def write_report(report: Mapping[str, Any], shown: Sequence[Shown], out: Path) -> None:
    texts = {
        "report.json": json.dumps(report, indent=1, ensure_ascii=False, allow_nan=False) + "\n",
        "report.html": report_html(report, shown),
    }
    for name, text in texts.items():
        write_text(out / name, text)


def report_html(report: Mapping[str, Any], shown: Sequence[Shown]) -> str:
    facts = "".join(f"<dt>{name}</dt><dd>{escape(text)}</dd>" for name, text in setting(report).items())
    parts = [STYLE, f"<main><h1>Evaluation</h1><dl>{facts}</dl>"]
    parts += [f'<p class="note">{escape(note)}</p>' for note in report["notes"]]
    parts.append(
        "<p>Means over repeats ± 95% intervals. ↑ and ↓ show which way is better; → is nearer real motion.</p>"
    )
    for section, scores in report["scores"].items():
        kinds = [_kind(row, report) for row in scores]
        plots = "".join(_plot(name, scores, kinds) for name in columns(scores) if name in PLOTTED)
        parts.append(f"<h2>{TITLES[section]}</h2><p>{EXPLANATIONS[section]}</p>{_table(table(scores), kinds)}")
        parts.append(f'<div class="plots">{plots}</div>')
        if section == "prompts":
            parts.append(_prompt_table(report["prompts"]))
        parts.append(_samples(shown, section))
    parts.append(_samples(shown, None))
    return page_html("\n".join([*parts, "</main>"]), f"Evaluation of {report['model']['name']}")


def _kind(row: str, report: Mapping[str, Any]) -> str:
    return "real" if row in REAL_ROWS else "headline" if row in (report["headline"], "planned") else "other"


def _table(lines: Sequence[Sequence[str]], kinds: Sequence[str]) -> str:
    head = "".join(f"<th>{escape(text)}</th>" for text in lines[0])
    body = "".join(
        f'<tr class="{kind}">' + "".join(f"<td>{escape(text)}</td>" for text in line) + "</tr>"
        for line, kind in zip(lines[1:], kinds, strict=True)
    )
    return f'<div class="wide"><table><tr>{head}</tr>{body}</table></div>'


def _prompt_table(items: Sequence[Mapping[str, Any]]) -> str:
    names = ("obeys", "named_side")
    lines = [[item["text"], *(f"{item[name]:.0%}" if name in item else "-" for name in names)] for item in items]
    text = _table([["", *(METRICS[name].label for name in names)], *lines], ["other"] * len(lines))
    return f"<details><summary>Each of the {len(items)} prompts</summary>{text}</details>"


def _plot(name: str, scores: Scores, kinds: Sequence[str]) -> str:
    """Bars from zero, with whiskers for the intervals."""
    colours = {"real": "#98a2b3", "headline": "#1f5fbf", "other": "#7fa8e0"}
    bars = [(row, own[name], kind) for (row, own), kind in zip(scores.items(), kinds, strict=True) if name in own]
    left, length, pitch = 180, 125, 20
    scale = length / (max(figure["mean"] + (figure["ci95"] or 0) for _, figure, _ in bars) or 1)
    marks = [f'<text x="{left}" y="12" text-anchor="middle" font-weight="650">{METRICS[name].label}</text>']
    for index, (row, figure, kind) in enumerate(bars):
        y, width, reach = 30 + pitch * index, figure["mean"] * scale, (figure["ci95"] or 0) * scale
        marks.append(
            f'<text x="{left - 6}" y="{y + 4}" text-anchor="end">{escape(ROWS[row])}</text>'
            f'<rect x="{left}" y="{y - 7}" width="{width:.1f}" height="14" fill="{colours[kind]}"/>'
            f'<path d="M{left + max(width - reach, 0):.1f} {y}H{left + width + reach:.1f}" stroke="#1d2430"/>'
            f'<text x="{left + width + reach + 5:.1f}" y="{y + 4}">{cell(name, {**figure, "ci95": None})}</text>'
        )
    return f'<svg role="img" width="360" height="{24 + pitch * len(bars)}" fill="#1d2430">{"".join(marks)}</svg>'


def _samples(every: Sequence[Shown], section: str | None) -> str:
    if not (shown := [one for one in every if one.facts["section"] == section]):
        return ""
    heading = "<h3>Samples</h3>" if section else "<h2>Samples</h2>"
    first = shown[0].facts
    made, real = [], []
    for facts, joints, reference, wave in shown:
        value = cell(facts["by"], {"mean": facts["value"], "ci95": None})
        plan = Plan.parse(facts["plan"])
        player = player_block(joints, f"{facts['rank'].capitalize()} ({value})", plan.lines, wave)
        made.append(f"<div>{player}<p>{escape(facts['caption'])}</p></div>")
        real.append(player_block(reference, f"Real: {facts['clip']}", audio=wave))
    return (
        f"{heading}<p>{escape(ROWS[first['row']])}, first repeat, ranked by {METRICS[first['by']].label}. "
        f'The real clips follow in the same order.</p><div class="players">{"".join(made)}</div>'
        f'<div class="players">{"".join(real)}</div>'
    )
