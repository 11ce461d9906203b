"""A web page that plays motion, in one file that needs no network."""

import base64
import html
import json
from collections.abc import Iterable
from importlib.resources import files
from string import Template

import numpy as np

from motionupg.body.skeleton import FPS, JOINT_NAMES, OFFSETS

Lines = Iterable[tuple[float, float, str]]


def player_html(joints: np.ndarray, caption: str = "", lines: Lines = ()) -> str:
    """A page filled by one player. joints: (frames, 22, 3), metres; lines: (start s, end s, text)."""
    return page_html(player_block(joints, caption, lines), title=caption or "Motion")


def player_block(joints: np.ndarray, caption: str = "", lines: Lines = ()) -> str:
    """One player, for the body of `page_html`. It is as wide as its parent; a `<div class="players">` tiles several."""
    joints = np.asarray(joints, dtype=np.float64)
    if joints.shape[1:] != (len(JOINT_NAMES), 3) or not len(joints):
        raise ValueError(f"the player needs joints of shape (frames, {len(JOINT_NAMES)}, 3), not {joints.shape}")
    if not np.isfinite(joints).all():
        raise ValueError("the motion has NaN or infinite joints")
    millimetres = np.round(1000 * (joints[:, 1:] - joints[:, :1])).clip(-32767, 32767)
    clip = {
        "root": base64.b64encode(joints[:, 0].astype("<f4").tobytes()).decode(),
        "pose": base64.b64encode(millimetres.astype("<i2").tobytes()).decode(),
        "caption": caption,
        "lines": [[float(start), float(end), text] for start, end, text in lines],
    }
    # Single quotes round the attribute spare the JSON's own quotes from being escaped.
    data = html.escape(json.dumps(clip), quote=False).replace("'", "&#39;")
    return f"<div class=\"motion-player\" data-clip='{data}'></div>"


def page_html(body: str, title: str) -> str:
    """A whole page round `body`, which is HTML with any number of player blocks. They share one script."""
    assets = files("motionupg.formats")
    skeleton = {"fps": FPS, "names": [name.lower() for name in JOINT_NAMES], "offsets": np.round(OFFSETS, 4).tolist()}
    script = "\n".join(assets.joinpath(name).read_text(encoding="utf-8") for name in ("figure.js", "player.js"))
    page = Template(assets.joinpath("player.html").read_text(encoding="utf-8"))
    return page.substitute(title=html.escape(title), body=body, skeleton=json.dumps(skeleton), script=script)
