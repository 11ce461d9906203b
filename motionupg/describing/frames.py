"""Evenly sampled frames of a motion in one picture, for a vision model."""

import io

import numpy as np

from motionupg.body.skeleton import FPS

LEGEND = (
    "The picture shows frames in reading order, each with its time. The person's own left limbs are orange and "
    "their right limbs blue. The dark visor on the head shows where they face, and the grey line is their path."
)

_ROWS, _COLUMNS = 2, 4
_WIDTH, _HEIGHT = 256, 352


def frame_sheet(joints: np.ndarray) -> bytes:
    """joints: (frames, 22 or 52, 3), metres -> a PNG of eight frames, from a camera that follows and does not turn."""
    from PIL import Image, ImageOps

    from motionupg.formats.picture import Camera

    camera = Camera(joints, (_WIDTH - 2, _HEIGHT - 2), trail=True)
    sheet = Image.new("RGB", (_COLUMNS * _WIDTH, _ROWS * _HEIGHT))
    for index, frame in enumerate(np.linspace(0, len(joints) - 1, _ROWS * _COLUMNS).round().astype(int)):
        tile = ImageOps.expand(camera.picture(frame, f"{frame / FPS:.1f} s"), 1)
        sheet.paste(tile, (index % _COLUMNS * _WIDTH, index // _COLUMNS * _HEIGHT))
    file = io.BytesIO()
    sheet.save(file, "PNG")
    return file.getvalue()
