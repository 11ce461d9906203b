"""Evenly sampled frames of a motion in one picture, for a vision model."""

import io

import numpy as np
from scipy.spatial.transform import Rotation

from motionupg.body.skeleton import FPS, JOINT_NAMES, PARENTS, Joint
from motionupg.body.transforms import facing, start_at_origin

LEGEND = (
    "The picture shows frames in reading order, each with its time. The person's own left limbs are orange and "
    "their right limbs blue. The black stroke on the head points where they face, and the grey line is their path."
)

_ROWS, _COLUMNS = 2, 4
_WIDTH, _HEIGHT = 256, 352
_PIXELS_PER_METRE = 130
_COLOURS = {"left": "#e87722", "right": "#2676d6"}
_VIEW = Rotation.from_euler("yx", [-30, 12], degrees=True).as_matrix()


def frame_sheet(joints: np.ndarray) -> bytes:
    """joints: (frames, 22, 3), metres -> a PNG of eight frames, from a camera that follows and does not turn."""
    from PIL import Image, ImageDraw

    joints = start_at_origin(joints)
    sheet = Image.new("RGB", (_COLUMNS * _WIDTH, _ROWS * _HEIGHT))
    for index, frame in enumerate(np.linspace(0, len(joints) - 1, _ROWS * _COLUMNS).round().astype(int)):
        tile = Image.new("RGB", (_WIDTH, _HEIGHT), "white")
        pen = ImageDraw.Draw(tile)
        pose = joints[frame]
        centre = np.array([pose[Joint.PELVIS, 0], max(0, pose[Joint.PELVIS, 1] - 1.3), pose[Joint.PELVIS, 2]])
        for points, colour, width in _strokes(pose, joints[: frame + 1, Joint.PELVIS]):
            seen = (points - centre) @ _VIEW[:2].T * [_PIXELS_PER_METRE, -_PIXELS_PER_METRE] + [
                _WIDTH / 2,
                _HEIGHT - 40,
            ]
            pen.line(seen.ravel().tolist(), fill=colour, width=width)
            pen.circle(seen[-1].tolist(), width / 2, fill=colour)
        pen.rectangle([0, 0, _WIDTH, _HEIGHT], outline="black")
        pen.text((8, 6), f"{frame / FPS:.1f} s", fill="black", font_size=20)
        sheet.paste(tile, (index % _COLUMNS * _WIDTH, index // _COLUMNS * _HEIGHT))
    file = io.BytesIO()
    sheet.save(file, "PNG")
    return file.getvalue()


def _strokes(pose: np.ndarray, path: np.ndarray) -> list[tuple[np.ndarray, str, int]]:
    """Points, colour and width of the floor's lines, then of the body's from far to near."""
    under = np.round(2 * pose[Joint.PELVIS] * [1, 0, 1]) / 2
    rules = [np.array([[at, 0, -1], [at, 0, 1]]) for at in np.linspace(-1, 1, 5)]
    floor = [(under + rule[:, ::turn], "#dddddd", 1) for rule in rules for turn in (1, -1)]
    skull = 2 * pose[Joint.HEAD] - pose[Joint.NECK]
    nose = skull + 0.22 * np.array([np.sin(facing(pose)), 0, np.cos(facing(pose))])
    body = [(np.array([skull, skull]), "#999999", 26), (np.array([skull, nose]), "black", 4)]
    for joint, name in enumerate(JOINT_NAMES[1:], 1):
        body.append((pose[[PARENTS[joint], joint]], _COLOURS.get(name.split("_")[0], "#777777"), 7))
    body.sort(key=lambda stroke: stroke[0].mean(axis=0) @ _VIEW[2])
    return [*floor, (np.vstack([path[:1], path]) * [1, 0, 1], "#999999", 2), *body]
