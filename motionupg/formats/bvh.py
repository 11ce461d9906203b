"""BVH files, read and written as they stand: a rig, its channels and their values."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np

from motionupg.body.rig import Rig
from motionupg.formats.files import check_size, naming, read_text

MAX_MB = 256
MAX_SECONDS = 3600
MAX_POSED_NODES = 10_000_000
MAX_NODES = 2000
MAX_DEPTH = 100
MAX_VALUE = 1e9
_FRAMES_AT_ONCE = 1024
_LONGEST_HEADER = 4 * 2**20
_LONGEST_NUMBER = 1000
# No humanoid has fewer, so a rig that does gets no more frames for it.
_FEWEST_NODES = 13

POSITIONS = ("Xposition", "Yposition", "Zposition")
ROTATIONS = ("Xrotation", "Yrotation", "Zrotation")
_SCALES = ("Xscale", "Yscale", "Zscale")

_MOTION = re.compile(r"\bMOTION\s+Frames[\s:]++(\S++)\s++Frame\s*+Time[\s:]++(\S+)", re.IGNORECASE)
_ROW = re.compile(r"\S[^\n]*")
# A joint's name runs to the end of its line, since it may hold spaces.
_STATEMENT = re.compile(
    r"(?P<open>\{)|(?P<close>\})|(?P<tip>End[ \t]*Site\b[^\n{]*)|(?:ROOT|JOINT)\b(?P<name>[^\n{]*)"
    r"|OFFSET(?P<offset>(?:\s+[^\s{}]+){3})|CHANNELS\s+(?P<count>\d{1,3})(?P<channels>(?:\s+[XYZ][a-z]+)*)"
    r"|HIERARCHY|(?:#|//)[^\n]*|(?P<other>\S+)",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Bvh:
    rig: Rig
    channels: tuple[tuple[str, ...], ...]
    """The names of each node's channels, in the order of the columns."""
    values: np.ndarray
    """(frames, channels): positions in the file's unit, rotations in degrees."""
    frame_time: float

    @cached_property
    def adds_positions(self) -> bool:
        """Most tools write a joint's position in place of its offset; a few write only the change from it."""
        written = rest = 0.0
        columns = ((node, channel) for node, channels in enumerate(self.channels) for channel in channels)
        for column, (node, channel) in enumerate(columns):
            if channel in POSITIONS and self.rig.parents[node] > 0:
                written += abs(self.values[0, column])
                rest += abs(self.rig.offsets[node, POSITIONS.index(channel)])
        return written < rest / 4

    def pose(self) -> tuple[np.ndarray, np.ndarray]:
        """World positions (frames, nodes, 3) and rotations (frames, nodes, 3, 3), in the file's unit and axes."""
        places = np.empty((len(self.values), len(self.channels), 3))
        turns = np.empty((*places.shape, 3), dtype=np.float32)
        for start in range(0, len(places), _FRAMES_AT_ONCE):
            frames = slice(start, start + _FRAMES_AT_ONCE)
            places[frames], turns[frames] = self._pose(frames)
        return places, turns

    def _pose(self, frames: slice) -> tuple[np.ndarray, np.ndarray]:
        values = np.ascontiguousarray(self.values[frames].T)
        angles = np.radians(values)
        cos, sin = np.cos(angles), np.sin(angles)
        # Matrix columns come first and frames last, so that each step below works on long, contiguous rows. A node
        # turns its parent's axes by one channel after another. The last entry is the world, the root's parent.
        axes = np.empty((len(self.channels) + 1, 3, 3, values.shape[1]))
        places = np.zeros((len(axes), 3, values.shape[1]))
        axes[-1] = np.eye(3)[..., None]
        starts = list(accumulate(map(len, self.channels), initial=0))
        for node, (parent, offset) in enumerate(zip(self.rig.parents, self.rig.offsets, strict=True)):
            axes[node] = axes[parent]
            places[node] = places[parent] + (offset @ axes[parent].reshape(3, -1)).reshape(3, -1)
            for column, channel in enumerate(self.channels[node], starts[node]):
                axis = "XYZ".index(channel[0])
                if channel in POSITIONS:
                    places[node] += (values[column] - (0 if self.adds_positions else offset[axis])) * axes[parent, axis]
                elif channel in ROTATIONS:
                    a, b = axes[node, axis - 2], axes[node, axis - 1]
                    a[:], b[:] = cos[column] * a + sin[column] * b, cos[column] * b - sin[column] * a
        return places[:-1].transpose(2, 0, 1), axes[:-1].transpose(3, 0, 2, 1)


class _Header(NamedTuple):
    rig: Rig
    channels: tuple[tuple[str, ...], ...]
    frames: float
    frame_time: float
    end: int
    """Where in the text the frames begin."""


def read_bvh(path: str | Path, or_rest_pose: bool = False, fps: float | None = None) -> Bvh:
    """With `or_rest_pose`, a file of no frames gives its rest pose as one. `fps` is only for the limit on length."""
    path = Path(path)
    check_size(path, MAX_MB, "; cut the take into shorter ones")
    text = read_text(path, first=_LONGEST_HEADER)
    if len(text) == _LONGEST_HEADER:
        with naming(path):
            header = _parse_header(text)
            check_length(header.frames, len(header.rig.names), 1 / fps if fps else header.frame_time)
        text = read_text(path)
    with naming(path):
        return parse_bvh(text, or_rest_pose)


def check_length(frames: float, nodes: int, frame_time: float) -> None:
    # Frame times are rounded in files, and an hour must not be refused for that.
    if frames * frame_time > MAX_SECONDS * (1 + 1e-4) or frames * nodes > MAX_POSED_NODES:
        raise ValueError(
            f"the take is too long: {frames * frame_time:.0f} s of {nodes} joints at {frame_time:g} s a frame, where "
            f"the limits are {MAX_SECONDS} s and {MAX_POSED_NODES:,} joints times frames; cut it into shorter ones"
        )


def _parse_header(text: str) -> _Header:
    if not text or text.isspace():
        raise ValueError("the file is empty")
    if not re.search(r"\b(HIERARCHY|ROOT)\b", text[:4096], re.IGNORECASE):
        raise ValueError("not a BVH file: it does not begin with HIERARCHY")
    motion = _MOTION.search(text, endpos=_LONGEST_HEADER)
    if motion is None:
        raise ValueError("the file is cut off, or lacks its MOTION, Frames and Frame Time lines")
    rig, channels = _parse_hierarchy(text[: motion.start()])
    return _Header(rig, channels, _number(motion[1], "Frames"), _number(motion[2], "Frame Time"), motion.end())


def parse_bvh(text: str, or_rest_pose: bool = False) -> Bvh:
    rig, channels, count, frame_time, start = _parse_header(text)
    width, most = sum(map(len, channels)), MAX_POSED_NODES // max(len(rig.names), _FEWEST_NODES)
    rows = [row[0] for row in islice(_ROW.finditer(text, start), most + 1)]
    if len(rows) > most:
        raise ValueError(f"the take is too long: this rig may have {most:,} frames; cut it into shorter ones")
    if width and max(map(len, rows), default=0) > width * _LONGEST_NUMBER:
        raise ValueError(f"a line is far too long for the rig's {width} channels; each frame needs a line of its own")
    if or_rest_pose and width and not rows and not count:
        return rest_frame(rig, channels, frame_time)
    if not rows or not width:
        raise ValueError(
            f"the file is cut off: it has none of its {count:.0f} frames"
            if count and width
            else "the file has no frames"
        )
    # Some tools count one frame too many. With more missing, or a last line unfinished, frames have been lost.
    finished = text.rstrip(" \t").endswith(("\n", "\r"))
    if len(rows) < count - finished or len(rows[-1].split()) < min(width, len(rows[0].split())):
        raise ValueError(
            f"the file is cut off: it ends in frame {len(rows)} of {count:.0f}; if that is the whole take, "
            "correct its Frames line"
        )
    return Bvh(rig, channels, _parse_rows(rows, width), frame_time)


def rest_frame(rig: Rig, channels: tuple[tuple[str, ...], ...], frame_time: float) -> Bvh:
    values = [
        offset[POSITIONS.index(name)] if name in POSITIONS else float(name in _SCALES)
        for offset, names in zip(rig.offsets, channels, strict=True)
        for name in names
    ]
    return Bvh(rig, channels, np.array([values]), frame_time)


def _number(word: str, where: str) -> float:
    try:
        value = float(word)
    except ValueError:
        hint = "; write decimals with a point" if "," in word else ""
        raise ValueError(f"{where} holds {word[:30]!r}, which is not a number{hint}") from None
    if not abs(value) <= MAX_VALUE:
        raise ValueError(f"{where} holds {'NaN' if np.isnan(value) else word[:30]}, which is not a usable number")
    return value


def _parse_hierarchy(text: str) -> tuple[Rig, tuple[tuple[str, ...], ...]]:
    names: list[str] = []
    parents: list[int] = []
    offsets: dict[int, list[float]] = {}
    channels: dict[int, tuple[str, ...]] = {}
    inside: list[int] = []
    opened = 0
    for found in _STATEMENT.finditer(text):
        kind = found.lastgroup
        if kind in ("name", "tip") and opened == len(names):
            if names and not inside:
                raise ValueError("the file holds more than one skeleton; export each to a file of its own")
            if len(names) == MAX_NODES or len(inside) == MAX_DEPTH:
                raise ValueError(f"the rig has more than {MAX_NODES} joints, or nests them more than {MAX_DEPTH} deep")
            names.append("" if kind == "tip" else found["name"].strip() or f"joint{len(names)}")
            parents.append(inside[-1] if inside else -1)
        elif kind == "open" and opened < len(names):
            inside.append(opened)
            opened += 1
        elif kind == "close" and inside:
            inside.pop()
        elif kind == "offset" and inside:
            where = f"the OFFSET of {names[inside[-1]] or 'an End Site'}"
            offsets[inside[-1]] = [_number(word, where) for word in found["offset"].split()]
        elif kind == "channels" and inside:
            words = tuple(word.capitalize() for word in found["channels"].split())
            if len(words) != int(found["count"]) or not set(words) <= {*POSITIONS, *ROTATIONS, *_SCALES}:
                raise ValueError(f"the CHANNELS of {names[inside[-1]]} are not {found['count']} known channels")
            channels[inside[-1]] = words
        elif kind is not None:
            line = text.count("\n", 0, found.start()) + 1
            raise ValueError(f"line {line} has {found[0][:30].strip()!r}, which does not belong there")
    if inside or not names:
        raise ValueError("the hierarchy is incomplete: its braces do not close")
    nodes = range(len(names))
    if missing := [names[node] or "an End Site" for node in nodes if node not in offsets]:
        raise ValueError(f"{missing[0]} has no OFFSET")
    rig = Rig(tuple(names), tuple(parents), np.array([offsets[node] for node in nodes]))
    return rig, tuple(channels.get(node, ()) for node in nodes)


def _parse_rows(rows: list[str], width: int) -> np.ndarray:
    try:
        values = np.loadtxt(rows, ndmin=2, comments=None)
        if values.shape[1] == width and (np.abs(values) <= MAX_VALUE).all():
            return values
    except ValueError:
        pass
    for frame, row in enumerate(rows, start=1):
        count = len([_number(word, f"frame {frame}") for word in row.split()])
        if count != width:
            raise ValueError(f"frame {frame} has {count} values, but the rig has {width} channels")
    raise ValueError("the frames hold something other than plain numbers")


def write_bvh(bvh: Bvh, path: Path) -> None:
    """The rig's nodes must be in depth-first order, as those of a file that was read are."""
    header = ["HIERARCHY", *_hierarchy_lines(bvh, 0), "MOTION", f"Frames: {len(bvh.values)}"]
    header.append(f"Frame Time: {bvh.frame_time:.8g}")
    np.savetxt(path, bvh.values, fmt="%.6f", header="\n".join(header), comments="", encoding="utf-8")


def _hierarchy_lines(bvh: Bvh, node: int) -> Iterator[str]:
    name, channels = bvh.rig.names[node], bvh.channels[node]
    yield f"{'JOINT' if node else 'ROOT'} {name}" if name else "End Site"
    yield "{"
    yield "\tOFFSET " + " ".join(f"{value:.6f}" for value in bvh.rig.offsets[node])
    if name:
        yield " ".join([f"\tCHANNELS {len(channels)}", *channels])
    for child in bvh.rig.children[node]:
        yield from (f"\t{line}" for line in _hierarchy_lines(bvh, child))
    yield "}"
