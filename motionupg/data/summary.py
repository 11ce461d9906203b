"""What `prepare` kept, and what it skipped and why."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from motionupg.body.skeleton import FPS
from motionupg.data.dataset import SOUNDS, SPLITS, Clip
from motionupg.data.takes import Remark


@dataclass
class Tally:
    """One split. Hours count each moment once; words and captions count each text once a take."""

    recordings: set[str] = field(default_factory=set)
    clips: int = 0
    hours: float = 0.0
    captions: int = 0
    coarse_words: int = 0
    fine_words: int = 0
    sound_hours: dict[str, float] = field(default_factory=lambda: dict.fromkeys(SOUNDS, 0.0))

    def add(self, clips: list[Clip]) -> None:
        """Count the clips of one take."""
        captions = {caption for clip in clips for caption in clip.captions}
        # A snippet may reach a segment as well as the whole clip.
        snippets = {(int(2 * clip.start + 0.5) + i, text) for clip in clips for i, text in enumerate(clip.snippets)}
        fine = [text for _, text in snippets] + [text for clip in clips for text in clip.paragraphs]
        starts = [round(clip.start * FPS) for clip in clips]
        frames = set[int]().union(*(range(at, at + len(clip.features)) for at, clip in zip(starts, clips, strict=True)))
        self.recordings.update(clip.recording for clip in clips)
        self.clips += len(clips)
        hours = len(frames) / FPS / 3600
        self.hours += hours
        for sound in {clip.sound for clip in clips} - {""}:
            self.sound_hours[sound] += hours
        self.captions += len(captions)
        self.coarse_words += sum(len(text.split()) for text in captions)
        self.fine_words += sum(len(text.split()) for text in fine)


@dataclass
class Summary:
    splits: dict[str, Tally] = field(default_factory=dict)
    skipped: list[Remark] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)

    def __str__(self) -> str:
        return self.report()

    def report(self, examples: int | None = 10) -> str:
        """A table of what was kept, then up to `examples` remarks of each kind; None gives them all."""
        sounds = [sound for sound in SOUNDS if any(tally.sound_hours[sound] for tally in self.splits.values())]
        counts: dict[str, tuple[float, ...]] = {
            split: (
                len(t.recordings),
                t.clips,
                t.hours,
                t.captions,
                t.coarse_words,
                t.fine_words,
                *(t.sound_hours[sound] for sound in sounds),
            )
            for split in SPLITS
            if (t := self.splits.get(split))
        }
        counts["total"] = tuple(map(sum, zip(*counts.values(), strict=True)))
        rows = [["Kept", "recordings", "clips", "hours", "captions", "coarse words", "fine words"]]
        rows[0] += [f"hours of {sound}" for sound in sounds]
        rows += [[name, *(f"{x:,}" if isinstance(x, int) else f"{x:.3f}" for x in row)] for name, row in counts.items()]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        table = ["  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]) for row in rows]
        skipped = _listing("Skipped", self.skipped, examples) or ["Nothing was skipped."]
        return "\n".join([*table, "", *skipped, *_listing("Note", self.notes, examples)])


def _listing(heading: str, remarks: Iterable[Remark], examples: int | None) -> list[str]:
    kinds: dict[str, list[str]] = defaultdict(list)
    for kind, message in remarks:
        kinds[kind].append(message)
    lines = []
    for kind, messages in kinds.items():
        shown = messages[:examples]
        lines += [f"{heading}, {kind}: {len(messages):,}", *(f"  {message}" for message in shown)]
        if len(messages) > len(shown):
            lines.append(f"  and {len(messages) - len(shown):,} more (--verbose lists them)")
    return lines
