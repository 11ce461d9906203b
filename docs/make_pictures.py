"""Draw the README's pictures: three prompts side by side, and a take before and after an edit."""

import argparse
import io
from pathlib import Path

from PIL import Image
from tqdm import tqdm

from motionupg.apps.cli import one_line_errors
from motionupg.formats.files import replacing
from motionupg.formats.picture import Camera
from motionupg.inference.pipeline import load_pipeline
from motionupg.motion.motion import Motion

PROMPTS = ("a person walks backwards", "a person jumps forward", "a person kicks with the right leg")
TAKE, INSTRUCTION, SPAN = "a person walks forward", "raise the left hand above the head", (1.0, 3.0)
SECONDS, TAKE_SECONDS = 3.4, 4
TIMES = (0.5, 1.5, 2.0, 2.5, 3.5)
GIF_TILE, STRIP_TILE = (220, 230), (150, 200)
MAX_BYTES = 600_000


def tiled(rows: list[list[Image.Image]]) -> Image.Image:
    width, height = rows[0][0].size
    sheet = Image.new("RGB", (width * len(rows[0]), height * len(rows)))
    for y, row in enumerate(rows):
        for x, tile in enumerate(row):
            sheet.paste(tile, (x * width, y * height))
    return sheet


def side_by_side(motions: list[Motion]) -> bytes:
    cameras = [(Camera(motion.joints, GIF_TILE), motion.caption) for motion in motions]
    frames = tqdm(range(len(motions[0])), desc="Drawing", unit="frame", leave=False, disable=None)
    pictures = [tiled([[camera.picture(frame, caption) for camera, caption in cameras]]) for frame in frames]
    # Few colours, the same in all frames, are what keeps the file small.
    palette = pictures[0].quantize(14, Image.Quantize.MAXCOVERAGE, kmeans=8)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    file = io.BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=1000 // Motion.fps, loop=0, optimize=False)
    return file.getvalue()


def before_and_after(before: Motion, after: Motion) -> bytes:
    rows = []
    for name, motion in (("before", before), ("after", after)):
        camera = Camera(motion.joints, STRIP_TILE)
        rows.append([camera.picture(round(time * motion.fps), subtitle=f"{name}, {time:g} s") for time in TIMES])
    file = io.BytesIO()
    tiled(rows).quantize(128, Image.Quantize.MAXCOVERAGE, dither=Image.Dither.NONE).save(file, "PNG", optimize=True)
    return file.getvalue()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="starter")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=Path(__file__).parent, help="a folder; by default docs/")
    args = parser.parse_args()

    pipe = load_pipeline(args.model, "cpu")
    motions = pipe(list(PROMPTS), duration=SECONDS, seed=args.seed)
    take = pipe(TAKE, duration=TAKE_SECONDS, seed=args.seed)
    edited = pipe.edit(take, INSTRUCTION, start=SPAN[0], end=SPAN[1], seed=args.seed)
    pictures = {"prompts.gif": side_by_side(motions), "edit.png": before_and_after(take, edited)}
    if (size := sum(map(len, pictures.values()))) > MAX_BYTES:
        raise ValueError(f"the pictures take {size:,} bytes, past {MAX_BYTES:,}; make GIF_TILE or SECONDS smaller")
    for name, content in pictures.items():
        with replacing(args.out / name) as draft:
            draft.write_bytes(content)
        print(f"Wrote {args.out / name}: {len(content) / 1000:.0f} kB.")


if __name__ == "__main__":
    with one_line_errors():
        main()
