"""What the studio's buttons do. It takes the form's fields as they were typed, and knows nothing of Gradio."""

import re
import secrets
import threading
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from motionupg.apps.studio.history import History, Step, Version
from motionupg.formats.audio import AUDIO_RATE, AUDIO_SUFFIXES, read_audio
from motionupg.formats.files import check_suffix
from motionupg.inference.requests import checked_seed
from motionupg.inference.unknown_words import unknown_words_note
from motionupg.motion.motion import LOAD_SUFFIXES, Motion
from motionupg.motion.plan import Plan

MAX_VARIATIONS = 6
FORMATS = {
    ".bvh": "BVH",
    ".glb": "GLB, skinned",
    ".fbx": "FBX, through Blender",
    ".html": "Web page",
    ".gif": "GIF",
    ".mp4": "MP4",
    ".npy": "Joints (.npy)",
    ".npz": "Everything (.npz)",
    ".smpl.npz": "SMPL parameters",
}
# The fields of the edit form that each kind of edit reads.
EDITS = {
    "Change": ("instruction", "start", "end", "parts"),
    "Insert": ("instruction", "start", "seconds"),
    "Delete": ("start", "end"),
    "Continue": ("instruction", "seconds"),
    "Join": ("instruction", "seconds", "second"),
}
_NAME_LETTERS = 40


class Draw(NamedTuple):
    """The first seed, or blank for a new one, and how many variations to make."""

    seed: str = ""
    variations: int = 1


class Workbench:
    """Serves all tabs. A method either does all that was asked, or raises ValueError and leaves the history alone.

    settings: the pipeline's, and the seed that the form starts with. overrides: for `Motion.load`.
    """

    def __init__(
        self, pipe: Any, settings: Mapping[str, Any] | None = None, overrides: Mapping[str, Any] | None = None
    ) -> None:
        self.pipe, self.settings, self.overrides = pipe, dict(settings or {}), dict(overrides or {})
        seed = self.settings.pop("seed", None)
        self.first_seed = "" if seed is None else str(checked_seed(seed))
        pipe.defaults.but(**self.settings)  # Refuses a bad flag now, and not at every request.
        self._turn = threading.Lock()
        self.notify: Callable[[str], None] = lambda note: None

    def drop(self, history: History, path: str) -> bool:
        """Open a take, or check a sound. Returns whether it is a sound."""
        if check_suffix(path, (*LOAD_SUFFIXES, *AUDIO_SUFFIXES), "read") in AUDIO_SUFFIXES:
            read_audio(path)
            return True
        history.add(Step(Path(path).name, [Version(Motion.load(path, **self.overrides), Path(path).stem)]))
        return False

    def generate(
        self, history: History, draw: Draw, prompt: str, duration: str = "", audio: str | None = None, sound: str = ""
    ) -> None:
        """sound: whether the file `audio` is "music" or "speech"."""
        heard = {sound: Path(audio)} if audio else {}
        made = self._ask(self.pipe, draw, prompt, duration=_number(duration, "the duration"), **heard)
        name = prompt.strip() or Path(audio or "").stem
        versions = [Version(motion, name, seed, sound if audio else None) for motion, seed in made]
        history.add(Step(f"{name} (to {sound})" if audio else name, versions))

    def apply_plan(self, history: History, draw: Draw, plan: str, duration: str = "") -> None:
        """Make anew only what differs from the plan that was shown."""
        version, seconds = history.step.version, _number(duration, "the new length")
        if plan.split() == str(version.plan).split() and seconds in (None, version.motion.duration):
            raise ValueError("the plan is as it was: change a line first, or regenerate")
        made = self._ask(self.pipe.edit, draw, version.motion, plan=plan, duration=seconds)
        history.add(_changed("Edited plan", version, made))

    def regenerate(self, history: History, draw: Draw, plan: str, duration: str = "") -> None:
        """Make the whole clip anew from the plan, with the same prompt, sound and rig."""
        version, seconds = history.step.version, _number(duration, "the new length")
        motion = version.motion
        if motion.take or (motion.audio is not None and not version.sound):
            made = self._ask(self.pipe.edit, draw, motion, plan=plan, duration=seconds, regenerate=True)
        else:
            heard = {version.sound: (motion.audio, AUDIO_RATE)} if version.sound else {}
            seconds = max(motion.duration, Plan.parse(plan).end) if seconds is None else seconds
            made = self._ask(self.pipe, draw, motion.caption, plan=plan, duration=seconds, **heard)
        history.add(_changed("Regenerated from the plan", version, made))

    def edit(self, history: History, draw: Draw, kind: str, **form: Any) -> None:
        """form: any fields that `EDITS` names. Those that this kind does not read are hidden, and so ignored."""
        version, form = history.step.version, {name: form.get(name) for name in EDITS[kind]}
        motion, words = version.motion, form.get("instruction")
        span = {name: _number(form.get(name), f"the {name}") for name in ("start", "end")}
        seconds = _number(form.get("seconds"), "the time to add")
        if "seconds" in form and seconds is None:
            raise ValueError("say how many seconds to add")
        if kind == "Join":
            if not form["second"]:
                raise ValueError("drop in the take to lead into")
            second = Motion.load(form["second"], **self.overrides)
            made = self._ask(self.pipe.between, draw, motion, second, words, duration=seconds)
        elif kind == "Continue":
            made = self._ask(self.pipe.extend, draw, motion, words, duration=seconds)
        elif kind == "Delete":
            made = self._ask(self.pipe.edit, draw._replace(variations=1), motion, delete=True, **span)
        else:
            parts = form.get("parts") or None
            made = self._ask(self.pipe.edit, draw, motion, words, insert=seconds, parts=parts, **span)
        history.add(_changed(f"{kind}: {words}" if words else kind, version, made))

    def shape(self, history: History, how: str) -> None:
        """how: "loop" or "in_place"."""
        version = history.step.version
        shaped = {"loop": Motion.loop, "in_place": Motion.in_place}[how](version.motion)
        history.add(_changed(how.replace("_", " ").capitalize(), version, [(shaped, version.seed)]))

    def export(self, history: History, folder: Path, suffix: str, fps: str = "", **options: Any) -> Path:
        """Write the chosen version somewhere under `folder`, in place of the tab's last file.

        options: the unit, up, rig and joint_map of `Motion.save`; blank ones are left out.
        """
        version = history.step.version
        given = {name: value for name, value in options.items() if value}
        # A take that was only opened would otherwise come back on the standard skeleton, unlike an edited one.
        if version.motion.take and suffix in (".bvh", ".fbx"):
            given.setdefault("rig", "source")
        name = re.sub(r"\W+", "_", version.name)[:_NAME_LETTERS].strip("_") or "motion"
        name += "" if version.seed is None else f"_{version.seed}"
        place = TemporaryDirectory(dir=folder)
        try:
            path = version.motion.save(Path(place.name, name + suffix), fps=_number(fps, "the frame rate"), **given)
        except BaseException:
            place.cleanup()
            raise
        if history.download:
            history.download.cleanup()
        history.download = place
        return path

    def _ask(self, call: Callable, draw: Draw, *arguments: Any, **options: Any) -> list[tuple[Motion, int]]:
        if draw.variations not in range(1, MAX_VARIATIONS + 1):
            raise ValueError(f"variations must be from 1 to {MAX_VARIATIONS}, not {draw.variations}")
        typed = draw.seed.strip()
        if typed and not re.fullmatch(r"[0-9]{1,18}", typed):
            raise ValueError(f"the seed must be a whole number of up to 18 digits, not {typed[:40]!r}")
        first = int(typed) if typed else secrets.randbelow(10**6)
        seeds = range(first, first + draw.variations)
        texts = (each for each in (*arguments, options.get("plan")) if isinstance(each, str))
        if note := unknown_words_note(self.pipe.model.config.words, texts):
            self.notify(note)
        with self._turn:
            return list(zip(call(*arguments, seed=seeds, **options, **self.settings), seeds, strict=True))


def _changed(title: str, before: Version, made: Sequence[tuple[Motion, int | None]]) -> Step:
    return Step(title, [Version(motion, before.name, seed, before.sound) for motion, seed in made], before)


def _number(typed: str | None, name: str) -> float | None:
    """None for a blank field. As in a plan, a decimal comma will do, and so will a unit of "s"."""
    text = (typed or "").strip()
    try:
        return float(text.lower().removesuffix("s").replace(",", ".")) if text else None
    except ValueError:
        raise ValueError(f"{name} must be a number, not {text[:40]!r}") from None
