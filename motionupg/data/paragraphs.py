"""Fills a prepared dataset's paragraphs with a language model's descriptions."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path

from tqdm import tqdm

from motionupg.data.dataset import Clip, check_replaceable, load_prepared, row_clip, write_prepared
from motionupg.data.parallel import map_ahead
from motionupg.describing.writer import Writer, Written
from motionupg.motion.motion import Motion
from motionupg.motion.plan import Plan


@dataclass
class Filled:
    asked: int = 0
    clips: int = 0
    descriptions: int = 0
    words: int = 0
    rejected: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        wrote = f"Wrote {self.descriptions:,} descriptions ({self.words:,} words)"
        rejected = [f"Rejected, {why}: {count:,}" for why, count in self.rejected.most_common()]
        return "\n".join([f"{wrote} for {self.clips:,} of {self.asked:,} clips.", *rejected])


def clip_motion(clip: Clip) -> Motion:
    """The clip with its first caption."""
    return Motion.from_features(clip.features, caption=next(iter(clip.captions), ""))


def fill_paragraphs(
    dataset: str | Path,
    writer: Writer,
    out: str | Path | None = None,
    *,
    from_snippets: bool = False,
    limit: int | None = None,
    workers: int = 1,
) -> Filled:
    """Describe up to `limit` clips that have no paragraphs, and write the dataset again, by default in its place.

    With `from_snippets`, a clip's own snippets are the writer's notes, as in FineMotion.
    """
    splits = load_prepared(dataset).with_format("numpy")
    check_replaceable(out or dataset)
    filled = Filled()

    def jobs() -> Iterator[tuple[str, Clip, bool]]:
        for split, rows in splits.items():
            for clip in map(row_clip, rows):
                wanted = not clip.paragraphs and filled.asked != limit
                filled.asked += wanted
                yield split, clip, wanted

    def work(job: tuple[str, Clip, bool]) -> tuple[str, Clip, Written]:
        split, clip, wanted = job
        notes = Plan.from_snippets(clip.snippets) if from_snippets else None
        return split, clip, writer.write(clip_motion(clip), notes) if wanted else Written()

    def clips() -> Iterator[tuple[str, Clip]]:
        done = map_ahead(ThreadPoolExecutor(workers), work, jobs(), 4 * workers) if workers > 1 else map(work, jobs())
        for split, clip, written in tqdm(done, "Writing", sum(splits.num_rows.values()), unit="clip", delay=1):
            filled.clips += bool(written.descriptions)
            filled.descriptions += len(written.descriptions)
            filled.words += sum(len(text.split()) for text in written.descriptions)
            filled.rejected += written.rejected
            yield split, replace(clip, paragraphs=[*clip.paragraphs, *written.descriptions])

    write_prepared(clips(), out or dataset)
    return filled
