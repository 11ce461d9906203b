"""A report's scores as tables of words, for the terminal and the page alike."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from motionupg.evaluation.protocol import RULES


class Metric(NamedTuple):
    label: str
    digits: int


# An arrow says which way is better; → is nearer to real motion.
METRICS = {
    "r_at_1": Metric("R@1 ↑", 3),
    "r_at_2": Metric("R@2 ↑", 3),
    "r_at_3": Metric("R@3 ↑", 3),
    "fid": Metric("FID ↓", 4),
    "fid_c": Metric("FID_c ↓", 4),
    "mm_dist": Metric("MM-Dist ↓", 3),
    "diversity": Metric("Diversity →", 3),
    "multimodality": Metric("MultiModality ↑", 3),
    "foot_skating": Metric("Foot skating →", 3),
    "penetration_mm": Metric("Penetration, mm ↓", 2),
    "floating_mm": Metric("Floating, mm →", 1),
    "jerk": Metric("Jerk, m/s³ →", 1),
    "nearest_training_mm": Metric("Nearest training clip, mm →", 1),
    "root_error_mm": Metric("Error from the root, mm ↓", 1),
    "world_error_mm": Metric("Error in the world, mm ↓", 1),
    "finger_error_mm": Metric("Finger error, mm ↓", 1),
    "codebook_use": Metric("Codebook use ↑", 3),
    "perplexity": Metric("Perplexity ↑", 0),
    "obeys": Metric("Obeys ↑", 3),
    "named_side": Metric("Uses the named side ↑", 3),
    "bleu_1": Metric("BLEU-1 ↑", 1),
    "bleu_4": Metric("BLEU-4 ↑", 1),
    "rouge_l": Metric("ROUGE-L ↑", 1),
    "part_f1": Metric("Part F1 ↑", 3),
    "plan_f1": Metric("Plan F1 ↑", 3),
    "fgd": Metric("FGD ↓", 3),
    "bc": Metric("BC ↑", 3),
    "l1_diversity": Metric("Diversity →", 2),
    "fid_k": Metric("FID_k ↓", 2),
    "fid_g": Metric("FID_g ↓", 2),
    "div_k": Metric("DIV_k →", 2),
    "div_g": Metric("DIV_g →", 2),
    "bas": Metric("BAS ↑", 3),
}
ROWS = {
    "real": "Real motion",
    "caption": "Caption alone",
    "own_plan": "Caption, own plan",
    "reference_plan": "Caption, reference plan",
    "plan_alone": "Reference plan alone",
    "reconstruction": "Reconstruction",
    "reconstruction_with_text": "Reconstruction with text",
    "unrelated": "Real motion, unrelated",
    "generated": "Generated",
    "reworded": "Describer, other words",
    "described": "Model's plan",
    "held_out_caption": "Real caption vs others",
    "captioned_held_out": "Model's caption vs others",
    "captioned": "Model's caption vs all",
    "mismatched": "Real motion, other sound",
    "unplanned": "Sound alone",
    "planned": "Sound, own plan",
}
REAL_ROWS = ("real", "unrelated", "reworded", "held_out_caption", "mismatched")
TITLES = {
    "text_to_motion": "Text to motion",
    "multimodality": "MultiModality",
    "realism": "Realism and copying",
    "plans": "Plan following",
    "prompts": "Prompt checks",
    "tokenizer": "Tokenizer",
    "motion_to_text": "Motion to text",
    "speech_to_gesture": "Speech to gesture",
    "music_to_dance": "Music to dance",
}

Scores = Mapping[str, Mapping[str, Any]]


def columns(scores: Scores) -> list[str]:
    return [name for name in METRICS if any(name in figures for figures in scores.values())]


def cell(name: str, figure: Mapping[str, Any] | None) -> str:
    if figure is None:
        return "-"
    digits = METRICS[name].digits
    return f"{figure['mean']:.{digits}f}" + ("" if figure["ci95"] is None else f" ± {figure['ci95']:.{digits}f}")


def table(scores: Scores) -> list[list[str]]:
    """One section: a header, then a line for each row."""
    names = columns(scores)
    lines = [[ROWS[row], *(cell(name, figures.get(name)) for name in names)] for row, figures in scores.items()]
    return [["", *(METRICS[name].label for name in names)], *lines]


def setting(report: Mapping[str, Any]) -> dict[str, str]:
    """What a reader needs before any figure."""
    data, protocol = report["dataset"], report["protocol"]
    facts = {
        "Model": f"{report['model']['name']} (weights {report['model']['weights']})",
        "Data": f"{data['name']}, {protocol['split']} split, {data['clips']} clips: {RULES[data['rule']]}",
        **{TITLES[section]: f"{own['recordings']} whole recordings" for section, own in report["sound"].items()},
        "Evaluator": report["evaluator"] and f"{report['evaluator']}; scores under another evaluator do not compare",
        "Sampling": ", ".join(f"{name} {value}" for name, value in report["sampling"].items() if name != "planning"),
        "Repeats": f"{protocol['repeats']} of {data['samples_a_repeat']} samples, seed {protocol['seed']}",
        "Headline": report["headline"] and ROWS[report["headline"]],
    }
    return {name: text for name, text in facts.items() if text}


def markdown_table(lines: Sequence[Sequence[str]]) -> str:
    """Aligned, so that it reads in a terminal and can be pasted into a model card. The first line is the header."""
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    ruled = [lines[0], ["-" * width for width in widths], *lines[1:]]
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in ruled)


def as_markdown(report: Mapping[str, Any]) -> str:
    blocks = ["\n".join(f"- {name}: {text}" for name, text in setting(report).items())]
    for section, scores in report["scores"].items():
        blocks += [TITLES[section], markdown_table(table(scores))]
    return "\n\n".join(blocks + report["notes"])
