"""Which rows each section of a report has, given what the model and the data allow."""

from collections.abc import Sequence
from dataclasses import replace

from motionupg.evaluation.protocol import CONDITIONS, TEXT_SECTIONS, Protocol
from motionupg.evaluation.subject import Subject

EMBEDDED = ("text_to_motion", "multimodality")
DESCRIBING_TASKS = {"Mo2FT", "M2FT"}
CAPTIONING_TASK = "Mo2T"


def fitted(protocol: Protocol, subject: Subject, notes: set[str]) -> Protocol:
    """A baseline writes no plan, so where it cannot meet a condition it gets the caption alone."""
    if not subject.is_baseline:
        return protocol
    notes.add("A baseline writes no plan of its own, so it has no own_plan row.")
    met = (name if name == "reference_plan" and subject.reads_plans else "caption" for name in protocol.conditions)
    return replace(protocol, conditions=list(dict.fromkeys(met)))


def choose_rows(protocol: Protocol, subject: Subject, captioned: bool, notes: set[str]) -> dict[str, list[str]]:
    """A section that cannot be run is left out, with the reason in `notes`."""
    if not set(protocol.sections) & set(TEXT_SECTIONS):
        return {}
    reconstructions = ["real", "reconstruction", "reconstruction_with_text"]
    if subject.pipe is None:
        notes.add("The model is a motion tokenizer, so only its reconstructions are scored.")
        rows = {"realism": reconstructions, "plans": reconstructions, "tokenizer": reconstructions}
    else:
        if not captioned:
            notes.add("The clips lack captions, so nothing is generated from captions or compared with them.")
        conditions = [name for name in CONDITIONS if captioned and name in protocol.conditions]
        rows = {
            "text_to_motion": ["real", *conditions] if captioned else [],
            "multimodality": [protocol.headline] if captioned else [],
            "realism": ["real", "reconstruction", *(conditions or ["plan_alone"])],
            "plans": ["real", "reconstruction", *conditions, "plan_alone"],
            "prompts": ["unrelated", "generated"],
            "tokenizer": reconstructions,
        }
        if subject.tokenizer is None:
            notes.add("The model has no motion tokenizer, so there are no reconstructions.")
            rows = _without(rows, reconstructions[1:]) | {"tokenizer": []}
        if not subject.reads_plans:
            notes.add("The model was trained without detailed text, so it is given no plan and no prompt checks.")
            rows = _without(rows, ["plan_alone"]) | {"prompts": []}
        rows = _without(rows, protocol.skip)
        if "motion_to_text" in protocol.sections:
            rows["motion_to_text"] = _wording_rows(subject.tasks, captioned, notes)
    return {name: rows[name] for name in TEXT_SECTIONS if name in protocol.sections and rows.get(name)}


def _without(rows: dict[str, list[str]], names: Sequence[str]) -> dict[str, list[str]]:
    return {section: [row for row in own if row not in names] for section, own in rows.items()}


def _wording_rows(tasks: set[str], captioned: bool, notes: set[str]) -> list[str]:
    rows = []
    if DESCRIBING_TASKS & tasks:
        rows += ["reworded", "described"]
    else:
        notes.add("The model was not trained to describe motion, so it has no scores for that.")
    if CAPTIONING_TASK not in tasks:
        notes.add("The model was not trained to caption motion, so it has no scores for that.")
    elif captioned:
        rows += ["held_out_caption", "captioned_held_out", "captioned"]
    return rows
