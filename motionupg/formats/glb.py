"""Binary glTF as plain JSON and bytes. Libraries rebuild a file's buffers on saving, which breaks compressed meshes."""

import json
import struct
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from motionupg.body.turns import to_quaternions

MAX_MB, MAX_JSON_MB = 1024, 64
VERTICES, INDICES = 34962, 34963

_LISTS = ("accessors", "buffers", "bufferViews", "nodes", "skins")
_COMPONENTS = {"uint8": 5121, "uint16": 5123, "float32": 5126}
_TYPES = {(): "SCALAR", (3,): "VEC3", (4,): "VEC4", (4, 4): "MAT4"}


@dataclass
class Glb:
    document: dict[str, Any]
    binary: bytearray = field(default_factory=bytearray)

    def add(self, kind: str, entry: dict[str, Any]) -> int:
        """Append to one of the document's lists, and give the entry's index."""
        self.document.setdefault(kind, []).append(entry)
        return len(self.document[kind]) - 1

    def add_array(self, array: np.ndarray, target: int | None = None, bounds: bool = False) -> int:
        """Store an array, floats in 32 bits, and give its accessor's index."""
        array = array.astype(np.float32) if array.dtype.kind == "f" else array
        self.binary += bytes(-len(self.binary) % 4)
        view = {"buffer": 0, "byteOffset": len(self.binary), "byteLength": array.nbytes}
        self.binary += array.tobytes()
        accessor = {
            "bufferView": self.add("bufferViews", view | ({"target": target} if target else {})),
            "componentType": _COMPONENTS[array.dtype.name],
            "type": _TYPES[array.shape[1:]],
            "count": len(array),
        }
        if bounds:
            accessor |= {"min": array.min(axis=0).ravel().tolist(), "max": array.max(axis=0).ravel().tolist()}
        return self.add("accessors", accessor)

    def animate(
        self, name: str, fps: float, translations: Mapping[int, np.ndarray], rotations: Mapping[int, np.ndarray]
    ) -> None:
        """Make this the file's only animation. By node: translations (frames, 3), rotations (frames, 3, 3)."""
        tracks = [(node, "translation", values) for node, values in translations.items()]
        tracks += [(node, "rotation", to_quaternions(values)) for node, values in rotations.items()]
        times = self.add_array(np.arange(len(tracks[0][2])) / fps, bounds=True)
        samplers = [{"input": times, "output": self.add_array(values)} for _, _, values in tracks]
        channels = [{"sampler": k, "target": {"node": node, "path": path}} for k, (node, path, _) in enumerate(tracks)]
        self.document["animations"] = [{"name": name, "samplers": samplers, "channels": channels}]

    def write(self, path: Path) -> None:
        self.document.setdefault("buffers", [{}])[0]["byteLength"] = len(self.binary)
        text = json.dumps(self.document, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        binary = self.binary + bytes(-len(self.binary) % 4)
        header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON")
        path.write_bytes(header + text + struct.pack("<I4s", len(binary), b"BIN") + binary)


def read_glb(path: Path) -> Glb:
    data = path.read_bytes()
    if len(data) < 20 or data[:8] != b"glTF\2\0\0\0":
        raise ValueError("not a binary glTF 2 file")
    size, text_size = struct.unpack_from("<II", data, 8)
    if len(data) < max(size, 20 + text_size):
        raise ValueError("the file is cut off")
    if text_size > MAX_JSON_MB * 2**20:
        raise ValueError(f"the file's JSON is larger than {MAX_JSON_MB} MB")
    try:
        document = json.loads(data[20 : 20 + text_size])
        # Python reads NaN and 1e400, but they are not JSON and could not be written again.
        json.dumps(document, allow_nan=False)
    except (ValueError, RecursionError):
        raise ValueError("the file's JSON is damaged") from None
    lists = [document.get(name, []) for name in _LISTS] if isinstance(document, dict) else [None]
    if not all(isinstance(entries, list) and all(isinstance(entry, dict) for entry in entries) for entries in lists):
        raise ValueError("the file's JSON is not laid out as glTF's")
    binary_size = int.from_bytes(data[20 + text_size : 24 + text_size], "little")
    return Glb(document, bytearray(data[28 + text_size : 28 + text_size + binary_size]))
