"""Small takes whose every frame can be told from the others."""

import numpy as np

from motionupg.body.skeleton import OFFSETS, PARENTS


def gliding(frames):
    """A T-pose on the floor that speeds up along +Z: it moves `frame` / 10 mm from that frame to the next."""
    pose = OFFSETS.copy()
    for joint, parent in enumerate(PARENTS[1:], 1):
        pose[joint] += pose[parent]
    pose[:, 1] -= pose[:, 1].min()
    distance = np.cumsum(np.arange(frames)) - np.arange(frames)
    return (pose + 1e-4 * distance[:, None, None] * [0, 0, 1]).astype(np.float32)


def write_takes(folder, **frames):
    folder.mkdir(parents=True, exist_ok=True)
    for name, count in frames.items():
        np.save(folder / f"{name}.npy", gliding(count))
    return folder


def rows_of(dataset):
    """Each row of a prepared dataset by its id, with its split."""
    from motionupg.data.dataset import load_prepared

    return {row["id"]: {**row, "split": split} for split, rows in load_prepared(dataset).items() for row in rows}
