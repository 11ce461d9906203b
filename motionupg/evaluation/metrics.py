"""The field's metrics on embeddings. Every `embeddings` array is (clips, width), and distances are Euclidean."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import entr

POOL = 32
DIVERSITY_PAIRS = 300
MULTIMODALITY_TEXTS = 100
MULTIMODALITY_GENERATIONS = 30
MULTIMODALITY_PAIRS = 10
WINDOW = 40
WINDOW_STRIDE = 10


class TooFewClips(ValueError):
    pass


def require(metric: str, have: int, needed: int, things: str = "clips") -> None:
    if have < needed:
        raise TooFewClips(f"{metric} needs at least {needed} {things}, and there are {have}")


def r_precision(texts: np.ndarray, motions: np.ndarray) -> np.ndarray:
    """The share of texts whose own motion is among the nearest 1, 2 and 3 of its pool of 32 consecutive rows.

    A last incomplete pool is dropped. A motion with a NaN is a miss. Equally near motions share their places, so that
    a model that gives every text the same motion scores chance.
    """
    require("R-precision", len(texts), POOL)
    pools = [slice(start, start + POOL) for start in range(0, len(texts) - POOL + 1, POOL)]
    distances = np.stack([cdist(texts[pool], motions[pool]) for pool in pools])
    own = np.diagonal(distances, axis1=1, axis2=2)[..., None]
    nearer, tied = (distances < own).sum(-1, keepdims=True), (distances == own).sum(-1, keepdims=True)
    hits = np.clip((np.arange(1, 4) - nearer) / np.maximum(tied, 1), 0, 1)
    return np.where(np.isfinite(own), hits, 0).mean(axis=(0, 1))


def mm_dist(texts: np.ndarray, motions: np.ndarray) -> float:
    """The mean distance from a text to its own motion."""
    require("MM-Dist", len(texts), 1)
    return _mean_distance(texts, motions)


def fid(real: np.ndarray, generated: np.ndarray) -> float:
    """The Fréchet distance between Gaussians fitted to two sets, real and finite even if a covariance is singular."""
    require("FID", min(len(real), len(generated)), 2)
    _refuse_nan(real, generated)
    # With covariances AᵀA and BᵀB, the trace of the root of their product is the sum of ABᵀ's singular values,
    # so no matrix root is taken. QR makes the factors at most (width, width).
    a, b = _covariance_factor(real), _covariance_factor(generated)
    shift = real.mean(axis=0, dtype=np.float64) - generated.mean(axis=0, dtype=np.float64)
    return max(0.0, float(shift @ shift + (a**2).sum() + (b**2).sum() - 2 * np.linalg.norm(a @ b.T, "nuc")))


def _covariance_factor(points: np.ndarray) -> np.ndarray:
    return np.asarray(np.linalg.qr((points - points.mean(axis=0, dtype=np.float64)) / np.sqrt(len(points) - 1), "r"))


def windows(features: Sequence[np.ndarray]) -> list[np.ndarray]:
    """Every 40 frames at a stride of 10: FID over these is FineMotion's FID_c."""
    return [clip[at : at + WINDOW] for clip in features for at in range(0, len(clip) - WINDOW + 1, WINDOW_STRIDE)]


def diversity(embeddings: np.ndarray, rng: np.random.Generator, pairs: int = DIVERSITY_PAIRS) -> float:
    """The mean distance within random pairs of motions."""
    require(f"Diversity over {pairs} pairs", len(embeddings), pairs + 1)
    first, second = draw_pairs(len(embeddings), pairs, rng)
    return _mean_distance(embeddings[first], embeddings[second])


def draw_pairs(count: int, pairs: int, rng: np.random.Generator) -> np.ndarray:
    """(2, pairs) indices: two independent draws, each without replacement."""
    return np.stack([rng.choice(count, pairs, replace=False) for _ in range(2)])


def multimodality(embeddings: np.ndarray, pairs: np.ndarray) -> float:
    """The mean distance within `pairs` of motions made from one text. embeddings: (texts, generations, width)."""
    require("MultiModality", len(embeddings), 1, "texts")
    return _mean_distance(embeddings[:, pairs[0]], embeddings[:, pairs[1]])


def codebook_use(codes: np.ndarray, size: int) -> dict[str, float]:
    """The share of codes that occur, and their perplexity, both averaged over lanes. codes: (steps, lanes)."""
    counts = np.stack([np.bincount(lane, minlength=size) for lane in codes.T])
    perplexity = np.exp(entr(counts / len(codes)).sum(axis=1))
    return {"codebook_use": float((counts > 0).mean()), "perplexity": float(perplexity.mean())}


def interval(values: Sequence[float]) -> dict:
    """The mean of repeats and the half-width of its 95% interval, which one repeat does not have."""
    half_width = float(1.96 * np.std(values) / np.sqrt(len(values))) if len(values) > 1 else None
    return {"mean": float(np.mean(values)), "ci95": half_width, "values": [float(value) for value in values]}


def _mean_distance(first: np.ndarray, second: np.ndarray) -> float:
    _refuse_nan(first, second)
    return float(np.linalg.norm(first - second, axis=-1).mean())


def _refuse_nan(*sets: np.ndarray) -> None:
    if count := sum(int((~np.isfinite(embeddings).all(axis=-1)).sum()) for embeddings in sets):
        raise ValueError(f"{count} of the embeddings hold NaN or infinite values")
