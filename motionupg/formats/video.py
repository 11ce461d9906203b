"""GIF and MP4."""

from collections.abc import Iterator
from fractions import Fraction
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image
from tqdm import tqdm

from motionupg.formats.audio import AUDIO_RATE
from motionupg.formats.picture import Camera
from motionupg.formats.player import Lines

GIF_SIZE, MP4_SIZE = (400, 400), (640, 640)
# A GIF's frames are all held in memory, and browsers slow down those shorter than 20 ms.
MAX_GIF_FRAMES, MAX_GIF_FPS = 2400, 50


def check_mp4() -> None:
    if find_spec("av") is None:
        raise ValueError("MP4 needs the video extra: pip install 'motionupg[video]'")


def write_gif(path: Path, joints: np.ndarray, fps: float, caption: str, lines: Lines) -> None:
    """joints: (frames, 22 or 52, 3), metres, at `fps`; lines: (start s, end s, text), shown while they hold."""
    if fps > MAX_GIF_FPS or len(joints) > MAX_GIF_FRAMES:
        raise ValueError(f"a GIF takes at most {MAX_GIF_FPS} fps and {MAX_GIF_FRAMES} frames; use .mp4")
    pictures = _pictures(joints, fps, caption, lines, GIF_SIZE)
    # One palette for all frames does not flicker, and lets the file hold only what changes.
    palette = Camera(joints[:1], GIF_SIZE).picture(0, "Words").quantize(128, Image.Quantize.MAXCOVERAGE)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    # GIF counts in hundredths of a second; rounding the times, not the steps, keeps the speed right.
    durations = 10 * np.diff(np.round(np.arange(len(joints) + 1) * 100 / fps))
    first.save(path, "GIF", save_all=True, append_images=rest, duration=durations.tolist(), loop=0, optimize=False)


def write_mp4(path: Path, joints: np.ndarray, fps: float, caption: str, lines: Lines, audio: np.ndarray | None) -> None:
    """As `write_gif`, in H.264. audio: a mono wave at `AUDIO_RATE`."""
    import av

    with av.open(str(path.resolve()), "w", format="mp4", options={"movflags": "+faststart"}) as file:
        video = file.add_stream("libx264", Fraction(fps).limit_denominator(1001), {"crf": "20", "preset": "veryfast"})
        video.width, video.height, video.pix_fmt = *MP4_SIZE, "yuv420p"
        if audio is not None and len(audio):
            track = file.add_stream("aac", AUDIO_RATE, layout="mono")
            samples = np.ascontiguousarray(audio[None, : round(len(joints) / fps * AUDIO_RATE)], dtype=np.float32)
            sound = av.AudioFrame.from_ndarray(samples, format="fltp", layout="mono")
            sound.sample_rate, sound.pts = AUDIO_RATE, 0
            file.mux(track.encode(sound) + track.encode(None))
        for picture in _pictures(joints, fps, caption, lines, MP4_SIZE):
            file.mux(video.encode(av.VideoFrame.from_image(picture)))
        file.mux(video.encode(None))


def _pictures(
    joints: np.ndarray, fps: float, caption: str, lines: Lines, size: tuple[int, int]
) -> Iterator[Image.Image]:
    camera = Camera(joints, size, fps)
    for frame in tqdm(range(len(joints)), desc="Drawing", unit="frame", delay=2, leave=False, disable=None):
        yield camera.picture(
            frame, caption, "; ".join(text for start, end, text in lines if start <= frame / fps < end)
        )
