"""Does a model keep time with unseen drums, gesture while someone speaks, and obey text over music?"""

import argparse
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.ndimage import binary_opening
from scipy.signal import fftconvolve
from scipy.stats import sem, t

from motionupg.apps.cli import one_line_errors
from motionupg.apps.model_options import add_model_arguments, sampling
from motionupg.body.skeleton import FPS, WRISTS, Joint
from motionupg.evaluation.dance import PROTOCOLS, beat_align_score
from motionupg.evaluation.physics import floating, foot_skating, penetration
from motionupg.formats.audio import AUDIO_RATE, AUDIO_SUFFIXES, FRAME_SAMPLES, read_audio
from motionupg.inference.pipeline import load_pipeline

PARTS = ("drums", "speech", "text", "song", "silence")
SLOWEST, FASTEST = 80, 140
SECONDS, SONG_SECONDS, SONG_TEMPO = 10, 180, 112
WISH = "keep the left hand above the head"
# A pause is this far below the loud parts of its recording, for at least this long.
PAUSE_DB, PAUSE_FRAMES = 25, 8
ADDED_PAUSE_SECONDS = 2

Generate = Callable[..., Any]
Lines = Iterator[tuple[str, str]]


def beat_times(tempo: float, seconds: float, rng: np.random.Generator) -> np.ndarray:
    return np.arange(rng.uniform(0, 60 / tempo), seconds - 0.05, 60 / tempo)


def drums(beats: np.ndarray, seconds: float, rng: np.random.Generator) -> tuple[np.ndarray, int]:
    """A kick and a snare by turns on the beats, and a soft hi-hat on and between them. Every kit is different."""
    times = np.arange(AUDIO_RATE // 3) / AUDIO_RATE
    noise = rng.standard_normal(len(times))

    def ring(pitch: np.ndarray | float, decay: float) -> np.ndarray:
        return np.sin(2 * np.pi * np.cumsum(pitch + 0 * times) / AUDIO_RATE) * np.exp(-times / decay)

    kick = ring(rng.uniform(45, 65) + 110 * np.exp(-times / 0.025), rng.uniform(0.05, 0.1))
    snare = 0.4 * ring(rng.uniform(170, 230), 0.04) + 0.3 * noise * np.exp(-times / rng.uniform(0.03, 0.06))
    hat = rng.uniform(0.02, 0.06) * np.diff(noise, prepend=0) * np.exp(-times / 0.015)
    wave = np.zeros(round(seconds * AUDIO_RATE))
    for sound, hits in ((kick, beats[::2]), (snare, beats[1::2]), (hat, np.r_[beats, (beats[1:] + beats[:-1]) / 2])):
        strokes = np.zeros_like(wave)
        strokes[(hits * AUDIO_RATE).astype(int)] = rng.uniform(0.75, 1, len(hits))
        wave += fftconvolve(strokes, sound)[: len(wave)]
    return 0.7 * wave / np.abs(wave).max(), AUDIO_RATE


def drum_tracks(count: int, seed: int) -> tuple[np.ndarray, list[np.ndarray], list[Any]]:
    """Their tempos, their beats and their sound."""
    rng, tempos = np.random.default_rng(seed), np.linspace(SLOWEST, FASTEST, count)
    beats = [beat_times(tempo, SECONDS, rng) for tempo in tempos]
    return tempos, beats, [drums(own, SECONDS, rng) for own in beats]


def interval(values: Sequence[float] | np.ndarray, digits: int = 3) -> str:
    """The mean, and Student's 95% interval."""
    if len(values) < 2:
        return f"{values[0]:.{digits}f}" if len(values) else "-"
    return f"{np.mean(values):.{digits}f} ± {t.ppf(0.975, len(values) - 1) * sem(values):.{digits}f}"


def bas(joints: np.ndarray, beats: np.ndarray) -> float:
    return beat_align_score(joints, beats, PROTOCOLS["lodge"])


def speeds(joints: np.ndarray) -> np.ndarray:
    """(frames, joints), m/s."""
    return np.linalg.norm(np.gradient(joints, axis=0), axis=-1) * FPS


def on_drums(generate: Generate, args: argparse.Namespace) -> Lines:
    tempos, beats, tracks = drum_tracks(args.tracks, args.seed)
    joints = [motion.joints for motion in generate(music=tracks)]
    true = np.array([*map(bas, joints, beats)])
    other = np.array([*map(bas, joints, beats[len(beats) // 2 :] + beats[: len(beats) // 2])])
    yield f"BAS against the true track ({len(tracks)} tracks, {SLOWEST} to {FASTEST} BPM)", interval(true)
    yield "BAS against a track 30 BPM away", interval(other)
    yield "  the difference", interval(true - other)
    for part in np.array_split(np.arange(len(tracks)), min(3, len(tracks))):
        yield f"  the difference at {tempos[part[0]]:.0f} to {tempos[part[-1]]:.0f} BPM", interval((true - other)[part])
    yield "Mean joint speed to drums, m/s", interval([speeds(own).mean() for own in joints], 2)


def pauses(wave: np.ndarray) -> np.ndarray:
    """For each frame, whether it lies in a pause."""
    power = np.square(wave[: len(wave) // FRAME_SAMPLES * FRAME_SAMPLES]).reshape(-1, FRAME_SAMPLES).mean(axis=1)
    return binary_opening(power < np.percentile(power, 95) / 10 ** (PAUSE_DB / 10), np.ones(PAUSE_FRAMES, bool))


def on_speech(generate: Generate, args: argparse.Namespace) -> Lines:
    if args.speech is None:
        yield "Speech", "not run: name a folder with --speech"
        return
    spoken = [read_audio(path)[: SECONDS * AUDIO_RATE] for path in args.speech]
    gap, thirds = np.zeros(ADDED_PAUSE_SECONDS * AUDIO_RATE, np.float32), [np.array_split(one, 3) for one in spoken]
    paused = [np.concatenate([first, gap, second]) for first, second, _ in thirds]
    for name, waves in (("as spoken", spoken), (f"with {ADDED_PAUSE_SECONDS} s of silence put in", paused)):
        pairs = []
        for motion in generate(speech=[(wave, AUDIO_RATE) for wave in waves]):
            quiet, arms = pauses(motion.audio), speeds(motion.joints - motion.joints[:, :1])[:, WRISTS].mean(axis=1)
            pairs += [(arms[~quiet].mean(), arms[quiet].mean())] if quiet.any() else []
        talking, pausing = np.reshape(pairs, (-1, 2)).T
        yield f"Wrist speed in speech, {name}, m/s ({len(pairs)} recordings with pauses)", interval(talking)
        yield "  in the pauses", interval(pausing)
        yield "  the difference", interval(talking - pausing)


def with_text(generate: Generate, args: argparse.Namespace) -> Lines:
    _, beats, tracks = drum_tracks(max(args.tracks // 2, 2), args.seed + 1)
    joints = [motion.joints for motion in generate(WISH, music=tracks)]
    raised = np.array([own[:, WRISTS, 1] > own[:, [Joint.HEAD], 1] for own in joints]).mean(axis=1) * 100
    yield (
        f'Frames with the left wrist above the head, given "{WISH}", % ({len(tracks)} tracks)',
        interval(raised[:, 0], 0),
    )
    yield "  with the right wrist there, %", interval(raised[:, 1], 0)
    yield "  BAS", interval([*map(bas, joints, beats)])


def on_song(generate: Generate, args: argparse.Namespace) -> Lines:
    rng = np.random.default_rng(args.seed)
    beats = beat_times(SONG_TEMPO, args.song_seconds, rng)
    song, start = drums(beats, args.song_seconds, rng), time.perf_counter()
    motion = generate(music=song)
    yield f"A song of {args.song_seconds} s: seconds to make", f"{time.perf_counter() - start:.0f}"
    yield "  seconds of motion", f"{motion.duration:g}"
    thirds = np.array_split(beats, 3)
    for name, shift in (("on the beat", 0), ("half a beat off", 30 / SONG_TEMPO)):
        yield f"  BAS in each third, {name}", ", ".join(f"{bas(motion.joints, own + shift):.2f}" for own in thirds)
    for name, figure in (("under the floor, mm", penetration), ("floating, mm", floating)):
        yield f"  {name}, in each third", ", ".join(f"{figure(own):.1f}" for own in np.array_split(motion.joints, 3))
    yield "  foot skating", f"{foot_skating(motion.joints):.3f}"
    yield "  farthest from the start, m", f"{np.linalg.norm(motion.joints[:, Joint.PELVIS, ::2], axis=1).max():.1f}"


def on_silence(generate: Generate, args: argparse.Namespace) -> Lines:
    silence = [(np.zeros(SECONDS * AUDIO_RATE), AUDIO_RATE)] * max(args.tracks // 4, 2)
    for kind in ("music", "speech"):
        moved = [speeds(motion.joints).mean() for motion in generate(**{kind: silence})]
        yield f"Mean joint speed to silence given as {kind}, m/s", interval(moved, 2)


def sound_files(folder: str) -> list[Path]:
    if paths := sorted(path for path in Path(folder).glob("*") if path.suffix.lower() in AUDIO_SUFFIXES):
        return paths
    raise argparse.ArgumentTypeError(f"{folder} is not a folder with audio files")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--model", default="starter")
    add("--speech", type=sound_files, metavar="DIR", help=f"recordings, of which the first {SECONDS} s are used")
    add("--parts", nargs="+", choices=PARTS, default=PARTS)
    add("--tracks", type=int, default=32, help="drum tracks (default: %(default)s)")
    add("--song-seconds", type=int, default=SONG_SECONDS)
    add("--seed", type=int, default=0, help="of the tracks and the samples; tune on another than the default")
    add("--planning", action=argparse.BooleanOptionalAction)
    add_model_arguments(parser)
    args = parser.parse_args()
    if args.tracks < 2 or args.song_seconds < 3:
        parser.error("--tracks must be at least 2, and --song-seconds at least 3")

    pipe, settings = load_pipeline(args.model, args.device), sampling(args) | {"planning": args.planning}
    print(f"{args.model}, {pipe.defaults.but(**settings)}\nMeans ± 95% intervals")
    measures = dict(zip(PARTS, (on_drums, on_speech, with_text, on_song, on_silence), strict=True))
    for part in args.parts:
        for label, figure in measures[part](partial(pipe, seed=args.seed, **settings), args):
            print(f"{figure:>18}  {label}", flush=True)


if __name__ == "__main__":
    with one_line_errors():
        main()
