"""A web page that plays motion, in one file that needs no network."""

import base64
import html
import io
import json
from collections.abc import Sequence
from importlib.resources import files
from string import Template

import numpy as np
import soundfile

from motionupg.body.fingers import LAST_BEND_SHARE
from motionupg.body.skeleton import FPS, HAND_JOINT_NAMES, HAND_OFFSETS, JOINT_COUNTS
from motionupg.formats.audio import AUDIO_RATE, FRAME_SAMPLES

Lines = Sequence[tuple[float, float, str]]
_COMPRESSION = 0.5


def player_html(joints: np.ndarray, caption: str = "", lines: Lines = (), audio: np.ndarray | None = None) -> str:
    """A page filled by one player. joints: (frames, 22 or 52, 3), metres; lines: (start s, end s, text).

    audio: a mono wave at `AUDIO_RATE` that starts with the first frame.
    """
    return page_html(player_block(joints, caption, lines, audio), title=caption or "Motion")


def player_block(joints: np.ndarray, caption: str = "", lines: Lines = (), audio: np.ndarray | None = None) -> str:
    """One player, for the body of `page_html`. It is as wide as its parent; a `<div class="players">` tiles several."""
    joints = np.asarray(joints, dtype=np.float64)
    if joints.shape[1:] not in [(count, 3) for count in JOINT_COUNTS] or not len(joints):
        raise ValueError(f"the player needs joints of shape (frames, 22 or 52, 3), not {joints.shape}")
    if not np.isfinite(joints).all():
        raise ValueError("the motion has NaN or infinite joints")
    millimetres = np.round(1000 * (joints[:, 1:] - joints[:, :1])).clip(-32767, 32767)
    clip = {
        "root": base64.b64encode(joints[:, 0].astype("<f4").tobytes()).decode(),
        "pose": base64.b64encode(millimetres.astype("<i2").tobytes()).decode(),
        "caption": caption,
        "lines": [[float(start), float(end), text] for start, end, text in lines],
        "sound": "" if audio is None else base64.b64encode(_compressed(audio, len(joints))).decode(),
    }
    # Single quotes round the attribute spare the JSON's own quotes from being escaped.
    data = html.escape(json.dumps(clip), quote=False).replace("'", "&#39;")
    return f"<div class=\"motion-player\" data-clip='{data}'></div>"


def _compressed(audio: np.ndarray, frames: int) -> bytes:
    """The sound, exactly as long as the motion, as MP3: the one lossy format that every browser decodes."""
    wave = np.zeros(frames * FRAME_SAMPLES, np.float32)
    wave[: len(audio)] = audio[: len(wave)]
    packed = io.BytesIO()
    soundfile.write(packed, wave.clip(-1, 1), AUDIO_RATE, format="MP3", compression_level=_COMPRESSION)
    return packed.getvalue()


def page_html(body: str, title: str) -> str:
    """A whole page round `body`, which is HTML with any number of player blocks. They share one script."""
    assets = files("motionupg.formats")
    skeleton = {
        "fps": FPS,
        "names": HAND_JOINT_NAMES,
        "offsets": np.round(HAND_OFFSETS, 4).tolist(),
        "lastBend": LAST_BEND_SHARE,
    }
    script = "\n".join(
        assets.joinpath(name).read_text(encoding="utf-8") for name in ("figure.js", "sound.js", "player.js")
    )
    page = Template(assets.joinpath("player.html").read_text(encoding="utf-8"))
    return page.substitute(title=html.escape(title), body=body, skeleton=json.dumps(skeleton), script=script)
