"""From folders of motion and words to one dataset."""

from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any

from tqdm import tqdm

from motionupg.data.cutting import cut_take
from motionupg.data.dataset import SOUNDS, Clip, check_replaceable, write_prepared
from motionupg.data.drafting import draft_metadata
from motionupg.data.parallel import map_in_processes
from motionupg.data.sources import find_takes
from motionupg.data.summary import Summary, Tally
from motionupg.data.takes import Remark
from motionupg.formats.body_model import load_body_model
from motionupg.formats.take import RigOptions


def prepare(
    sources: str | Path | Sequence[str | Path],
    out: str | Path,
    *,
    workers: int | None = None,
    keep_glitches: bool = False,
    follow_links: bool = False,
    sound: str | None = None,
    only: str | None = None,
    draft: bool = False,
    **overrides: Any,
) -> Summary:
    """Write one dataset from all `sources`. `overrides` are `Motion.load`'s, for every file that they apply to.

    sound: "music" or "speech", for audio whose kind nothing else gives; "none" leaves audio files unread.
    only: a pattern such as "2_scott_*" that the recordings' names must match.
    draft: in a folder of BVH files that has no captions, write a metadata.csv with captions from the files' names.
    """
    paths = [Path(source) for source in ([sources] if isinstance(sources, str | Path) else sources)]
    # Checked here, or a mistake in them would be reported once for each file.
    overrides = vars(RigOptions(**overrides))
    if overrides["body_model"]:
        load_body_model(overrides["body_model"])
    if sound not in (None, "none", *SOUNDS):
        raise ValueError(f"sound must be music, speech or none, not {sound!r}")
    check_replaceable(out)
    found, drawn = find_takes(paths, follow_links, sound)
    for folder in filter(Path.is_dir, paths if draft else ()):
        found.notes += draft_metadata(folder, [take for take in found.takes if take.path.is_relative_to(folder)])
    if only and found.takes:
        example = found.takes[0].recording
        found.takes = [take for take in found.takes if fnmatchcase(take.recording.casefold(), only.casefold())]
        if not found.takes:
            raise ValueError(f"no recording's name matches {only!r}; one of them is {example!r}")
    summary = Summary(skipped=found.skipped, notes=found.notes)
    # Training takes go first, so that it is known in time whether any of them can be read.
    takes = sorted(found.takes, key=lambda take: (take.split or drawn[take.recording]) != "train")
    cut = partial(cut_take, keep_glitches=keep_glitches, overrides=overrides)

    def clips() -> Iterator[tuple[str, Clip]]:
        done = tqdm(map_in_processes(cut, takes, workers), "Reading", len(takes), unit="file", delay=1)
        for cuts, take in zip(done, takes, strict=True):
            summary.skipped += cuts.skipped
            summary.notes += cuts.notes
            if not cuts.clips:
                continue
            if not take.split and "train" not in summary.splits:
                drawn[take.recording] = "train"
            split = take.split or drawn[take.recording]
            summary.splits.setdefault(split, Tally()).add(cuts.clips)
            yield from ((split, clip) for clip in cuts.clips)
        if not summary.splits:
            raise ValueError(_why_empty(paths, summary.skipped))

    write_prepared(clips(), out)
    if "train" not in summary.splits:
        summary.notes.append(Remark("no training clips", "the sources put every usable recording in a held-out split"))
    return summary


def _why_empty(sources: Sequence[Path], skipped: Sequence[Remark]) -> str:
    names = ", ".join(map(str, sources))
    if not skipped:
        return f"no BVH, FBX, npy or npz files in {names}"
    return f"nothing usable in {names} ({len(skipped)} skipped): {skipped[0].message}"
