"""Pictures of a motion, drawn with Pillow alone, so that they need no GPU and no display."""

import textwrap
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from motionupg.body.kinematics import bones_of, world_rotations
from motionupg.body.rotations import LEVEL, X, Y, Z, length, rotate
from motionupg.body.skeleton import FINGERS, FINGERTIPS, FPS, HAND_JOINT_COUNT, HAND_JOINT_NAMES, WRISTS, Joint
from motionupg.body.transforms import facing

Colour = tuple[int, ...]
COLOURS = {"left": (232, 119, 34), "right": (38, 118, 214), "centre": (176, 183, 195), "dark": (40, 47, 60)}

_PAPER, _GRID, _SHADOW, _TRAIL = (246, 247, 250), (196, 202, 214), (212, 216, 226), (140, 148, 164)
_OVERSAMPLING = 2
_DISTANCE = 5.0
_SPAN = 2.55
_GRID_STEP, _GRID_REACH = 0.5, 2.6
_SUNBEAM = np.array([0.35, 1, 0.3])
_CAPTION_LINES, _CAPTION_LETTERS = 3, 400
# From a joint to a joint, with the radius at each.
_LIMBS = (
    ("hip", "knee", 0.07, 0.052), ("knee", "ankle", 0.05, 0.034), ("ankle", "foot", 0.036, 0.026),
    ("shoulder", "elbow", 0.047, 0.037), ("elbow", "wrist", 0.037, 0.026),
)  # fmt: skip


class _Solid(NamedTuple):
    """Spheres, (frames, spheres, 3), and the hull round them."""

    colour: str
    centres: np.ndarray
    radii: tuple[float, ...]


class Camera:
    """Follows the pelvis smoothly without turning, from the front left of where the person starts out facing."""

    def __init__(self, joints: np.ndarray, size: tuple[int, int], fps: float = FPS, trail: bool = False) -> None:
        """joints: (frames, 22 or 52, 3), metres; size: width and height in pixels."""
        joints = np.asarray(joints, dtype=np.float64)
        self._size = np.array(size) * _OVERSAMPLING
        self._path, self._trail = joints[:, Joint.PELVIS] * LEVEL, trail
        self._view = Rotation.from_euler("yx", [-facing(joints[0]) - 0.55, 0.2]).as_matrix()
        self._solids = list(_solids(joints))
        self._focal = _DISTANCE * min(self._size[1], 1.3 * self._size[0]) / _SPAN
        # An odd reflection keeps the camera's speed at the ends, so a loop's picture does not jerk there.
        reach = round(fps)
        aim = self._path + np.maximum(joints[..., 1].max(axis=1, keepdims=True) - 0.95, 0.85) * Y
        aim = np.pad(aim, ((reach, reach), (0, 0)), mode="reflect", reflect_type="odd")
        self._targets = gaussian_filter1d(aim, fps / 4, axis=0)[reach:-reach]

    def picture(self, frame: int, title: str = "", subtitle: str = "") -> Image.Image:
        image = Image.new("RGB", self._size.tolist(), _PAPER)
        pen = ImageDraw.Draw(image)
        self._draw_floor(pen, frame)
        seen = [(solid, *self._project(solid.centres[frame], frame)) for solid in self._solids]
        for solid, points, scales in sorted(seen, key=lambda item: item[2].mean()):
            colour, radii = COLOURS[solid.colour], scales * solid.radii
            _draw_hull(pen, points, radii, _mixed(colour, (10, 16, 30), 0.3))
            _draw_hull(pen, points - 0.09 * radii[:, None], 0.8 * radii, colour)
            _draw_hull(pen, points - 0.3 * radii[:, None], 0.32 * radii, _mixed(colour, (255, 255, 255), 0.2))
        image = image.reduce(_OVERSAMPLING)
        for text, at_top in ((title, True), (subtitle, False)):
            if text.strip():
                words = _words(text, image.width, max(image.height // 28, 14))
                image.paste(COLOURS["dark"], (0, 0 if at_top else image.height - words.height), words)
        return image

    def _project(self, points: np.ndarray, frame: int) -> tuple[np.ndarray, np.ndarray]:
        """(..., 3) -> pixels (..., 2), and the pixels that a metre takes there."""
        seen = (points - self._targets[frame]) @ self._view.T
        scales = self._focal / np.maximum(_DISTANCE - seen[..., 2], 0.5)
        return self._size * (0.5, 0.52) + seen[..., :2] * (1, -1) * scales[..., None], scales

    def _draw_floor(self, pen: ImageDraw.ImageDraw, frame: int) -> None:
        for solid in self._solids:
            centres = solid.centres[frame]
            points, scales = self._project(centres - centres[:, 1:2] * _SUNBEAM, frame)
            _draw_hull(pen, points, scales * solid.radii, _SHADOW, flatten=0.3)
        centre = self._targets[frame] * LEVEL
        steps = np.arange(-6, 7) * _GRID_STEP
        corners = np.round(centre / _GRID_STEP) * _GRID_STEP + (steps[:, None, None] * X + steps[:, None] * Z).reshape(
            -1, 3
        )
        rules = np.concatenate([np.stack([corners, corners + _GRID_STEP * axis], axis=1) for axis in (X, Z)])
        strengths = 1 - (length(rules.mean(axis=1) - centre)[:, 0] / _GRID_REACH) ** 2
        for rule, strength in zip(self._project(rules[strengths > 0], frame)[0], strengths[strengths > 0], strict=True):
            pen.line(rule.ravel().tolist(), _mixed(_PAPER, _GRID, round(8 * strength) / 8), _OVERSAMPLING)
        if self._trail and frame:
            pen.line(self._project(self._path[: frame + 1], frame)[0].ravel().tolist(), _TRAIL, 2 * _OVERSAMPLING)


def _solids(joints: np.ndarray) -> Iterator[_Solid]:
    world = world_rotations(bones_of(joints))

    def on(joint: int, *offsets: tuple[float, float, float]) -> np.ndarray:
        return joints[:, [joint]] + np.array(offsets) @ world[:, joint].mT

    waist = on(Joint.SPINE1, (0.035, 0, 0), (-0.035, 0, 0))
    shoulders = (joints[:, [Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]] * 2 + joints[:, [Joint.NECK]]) / 3
    ribs = on(Joint.SPINE3, (0.045, 0, 0), (-0.045, 0, 0))
    hips = joints[:, [Joint.LEFT_HIP, Joint.RIGHT_HIP]]
    yield _Solid("centre", np.hstack([hips, waist]), (0.075,) * 4)
    yield _Solid(
        "centre",
        np.hstack([waist, ribs, shoulders - 0.02 * world[:, [Joint.SPINE3]][..., 1]]),
        (0.072, 0.072, 0.092, 0.092, 0.06, 0.06),
    )
    yield _Solid("centre", np.hstack([joints[:, [Joint.NECK]], on(Joint.HEAD, (0, 0, -0.03))]), (0.038, 0.038))
    yield _Solid("centre", on(Joint.HEAD, (0, 0.08, -0.02), (0, 0.01, 0)), (0.088, 0.06))
    yield _Solid("dark", on(Joint.HEAD, (0.036, 0.07, 0.05), (-0.036, 0.07, 0.05), (0, 0.07, 0.068)), (0.022,) * 3)
    for side, (colour, sign) in enumerate((("left", 1), ("right", -1))):
        for *ends, start_radius, end_radius in _LIMBS:
            pair = [HAND_JOINT_NAMES.index(f"{colour}_{end}") for end in ends]
            yield _Solid(colour, joints[:, pair], (start_radius, end_radius))
        if joints.shape[1] < HAND_JOINT_COUNT:
            yield _Solid(colour, on(WRISTS[side], (0.04 * sign, 0, 0), (0.12 * sign, 0, 0)), (0.032, 0.024))
            continue
        yield _Solid(colour, joints[:, [WRISTS[side], *FINGERS[side, :, 0]]], (0.022, *(0.013,) * 5))
        for finger, tip in zip(FINGERS[side], FINGERTIPS[side], strict=True):
            end = joints[:, finger[-1]] + rotate(world[:, finger[-1]], tip)
            points = np.hstack([joints[:, finger], end[:, None]])
            yield from (_Solid(colour, points[:, k : k + 2], (0.01, 0.009)) for k in range(3))


_ANGLES = np.linspace(0, 2 * np.pi, 28, endpoint=False)
_CIRCLE = np.stack([np.cos(_ANGLES), np.sin(_ANGLES)], axis=1)


def _draw_hull(
    pen: ImageDraw.ImageDraw, centres: np.ndarray, radii: np.ndarray, colour: Colour, flatten: float = 1.0
) -> None:
    """The convex hull of discs: in each direction, the point of the disc that reaches furthest."""
    rims = centres[:, None] + radii[:, None, None] * _CIRCLE * (1, flatten)
    furthest = (rims * _CIRCLE * (flatten, 1)).sum(axis=-1).argmax(axis=0)
    pen.polygon(rims[furthest, np.arange(len(_CIRCLE))].ravel().tolist(), colour)


@lru_cache
def _mixed(first: Colour, second: Colour, share: float) -> Colour:
    return tuple(round(a + share * (b - a)) for a, b in zip(first, second, strict=True))


def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    """The system's usual font, since Pillow's own has no accents."""
    for name in ("DejaVuSans.ttf", "Arial.ttf", "arial.ttf"):
        with suppress(OSError):
            return ImageFont.truetype(name, size)
    return ImageFont.load_default(size)


@lru_cache(maxsize=8)
def _words(text: str, width: int, size: int) -> Image.Image:
    """A mask of the text, wrapped to the width and cut to a few lines."""
    font, margin, text = _font(size), size // 2, text[:_CAPTION_LETTERS]
    letters = int(0.94 * (width - 2 * margin) * len(text) / max(font.getlength(text), 1))
    lines = textwrap.wrap(text, max(letters, 8), max_lines=_CAPTION_LINES, placeholder="...")
    mask = Image.new("L", (width, round(1.25 * size * len(lines)) + 2 * margin))
    ImageDraw.Draw(mask).multiline_text((margin, margin), "\n".join(lines), 255, font)
    return mask
