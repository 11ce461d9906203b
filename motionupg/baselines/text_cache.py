"""Pooled vectors on disk, text by text, so that runs share them and a stopped encoding goes on."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import datasets
import numpy as np
from tqdm.auto import tqdm

from motionupg.baselines.texts import TextEncoder

WAIT_SECONDS = 600


def cached_vectors(encoder: TextEncoder, texts: Sequence[str]) -> np.ndarray:
    """(texts, width), for distinct texts."""
    path = Path(datasets.config.HF_DATASETS_CACHE, "motionupg", f"texts-{encoder.fingerprint}.sqlite")
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, timeout=WAIT_SECONDS)) as store:
            return _read_or_encode(store, encoder, texts)
    except sqlite3.DatabaseError as error:
        raise ValueError(f"cannot use the text cache {path} ({error}); it is safe to delete") from error


def _read_or_encode(store: sqlite3.Connection, encoder: TextEncoder, texts: Sequence[str]) -> np.ndarray:
    store.execute("CREATE TABLE IF NOT EXISTS vectors (text TEXT PRIMARY KEY, vector BLOB)")
    vectors, missing = np.empty((len(texts), encoder.width), np.float32), {}
    for row, text in enumerate(texts):
        if found := store.execute("SELECT vector FROM vectors WHERE text = ?", (text,)).fetchone():
            vectors[row] = np.frombuffer(found[0], np.float32)
        else:
            missing[text] = row
    with tqdm(desc="Encoding texts", total=sum(map(len, missing)), unit="char", delay=2, leave=False) as progress:
        for some, pooled in encoder.batches(list(missing)):
            vectors[[missing[text] for text in some]] = new = pooled.cpu().numpy()
            with store:
                rows = zip(some, map(np.ndarray.tobytes, new), strict=True)
                store.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?)", rows)
            progress.update(sum(map(len, some)))
    return vectors
