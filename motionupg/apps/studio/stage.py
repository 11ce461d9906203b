"""The page in the middle of the studio: players side by side, over a timeline of the plan."""

import html
import json
from importlib.resources import files

import numpy as np

from motionupg.apps.studio.history import Step, Version
from motionupg.body.parts import PART_NAMES
from motionupg.body.skeleton import FPS, Joint
from motionupg.formats.player import page_html, player_block
from motionupg.motion.instructions import parts_moved
from motionupg.motion.plan import Plan

_SAME = 0.002
_TITLE_LETTERS = 200


def stage_html(step: Step, compare: bool = True) -> str:
    """Every variation, and with `compare` the version that they came from."""
    before = step.before if compare else None
    shown = [*([before] if before else []), *step.versions]
    frames = max(len(version.motion) for version in shown)
    tiles = [_tile(before, "Before", frames)] if before else []
    for index, version in enumerate(step.versions):
        name = f"Variation {index + 1}" if len(step.versions) > 1 else "After" if before else ""
        tiles.append(_tile(version, name, frames, index, chosen=index == step.chosen))
    timeline = {
        "fps": FPS,
        "seconds": frames / FPS,
        "duration": step.version.motion.duration,
        "lanes": _lanes(step.version.plan),
        "changed": step.before and changed_span(step.before.motion.joints, step.version.motion.joints),
    }
    body = (
        f'<h1>{html.escape(step.title[:_TITLE_LETTERS])}</h1><div id="tiles" data-count="{len(tiles)}">{"".join(tiles)}'
        f'</div><div id="transport"></div><div id="timeline" data-plan="{html.escape(json.dumps(timeline))}"></div>'
    )
    return page_html(body + files(__package__).joinpath("stage.html").read_text(encoding="utf-8"), "Stage")


def changed_span(before: np.ndarray, after: np.ndarray) -> tuple[float, float] | None:
    """The seconds of `after` from its first to its last frame that `before` lacks; None if they are alike.

    Frames are compared by heights and distances, because what follows an edit may be moved and turned as a whole.
    """

    def shape(joints: np.ndarray) -> np.ndarray:
        body = joints[:, : len(Joint)]
        reaches = [np.linalg.norm(body - body[:, [hip]], axis=-1) for hip in (Joint.LEFT_HIP, Joint.RIGHT_HIP)]
        return np.hstack([body[..., 1], *reaches])

    def alike(old: np.ndarray, new: np.ndarray) -> int:
        shared = min(len(old), len(new))
        return int(np.cumprod(np.abs(old[:shared] - new[:shared]).max(axis=1) < _SAME).sum())

    old, new = shape(before), shape(after)
    head = alike(old, new)
    if head == len(old) == len(new):
        return None
    return head / FPS, (len(new) - alike(old[head:][::-1], new[head:][::-1])) / FPS


def _tile(version: Version, name: str, frames: int, index: int | None = None, chosen: bool = False) -> str:
    """The chosen player is the clock of the others, so it holds its last pose until the longest has ended."""
    motion = version.motion
    joints = np.pad(motion.joints, ((0, frames - len(motion) if chosen else 0), (0, 0), (0, 0)), mode="edge")
    facts = f"{motion.duration:g} s" + ("" if version.seed is None else f" · seed {version.seed}")
    button = "" if chosen or index is None else f'<button data-choose="{index}">Choose</button>'
    return (
        f'<div class="tile{" chosen" * chosen}"><header><b>{name}</b><span>{facts}</span>{button}</header>'
        f"{player_block(joints, audio=motion.audio if chosen else None)}</div>"
    )


def _lanes(plan: Plan) -> list[list[tuple[float, float, str, str]]]:
    """The lines with the side that each moves, in as few rows as hold them without overlap."""
    lanes: list[list[tuple[float, float, str, str]]] = []
    for line in plan.lines:
        parts = parts_moved(line.text)
        sides = set() if parts == PART_NAMES else {part.partition("_")[0] for part in parts}
        lane = next((lane for lane in lanes if lane[-1][1] <= line.start), None)
        if lane is None:
            lanes.append(lane := [])
        lane.append((*line, sides.pop() if sides in ({"left"}, {"right"}) else "centre"))
    return lanes
