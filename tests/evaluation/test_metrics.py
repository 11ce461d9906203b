import numpy as np
import pytest
from scipy.linalg import sqrtm

from motionupg.evaluation import metrics


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_r_precision_agrees_with_sorting_each_pool(rng):
    texts = rng.normal(size=(100, 6))
    motions = texts + rng.normal(size=texts.shape)
    places = []
    for row in range(96):
        pool = range(row // 32 * 32, row // 32 * 32 + 32)
        places.append(sorted(pool, key=lambda other: np.linalg.norm(texts[row] - motions[other])).index(row))
    assert metrics.r_precision(texts, motions) == pytest.approx([np.mean(np.less(places, k)) for k in (1, 2, 3)])


def test_one_motion_for_every_text_scores_chance(rng):
    assert metrics.r_precision(rng.normal(size=(32, 4)), np.ones((32, 4))) == pytest.approx(np.arange(1, 4) / 32)


def test_a_nan_motion_is_a_miss(rng):
    texts = rng.normal(size=(32, 4))
    motions = texts.copy()
    motions[:8] = np.nan
    assert metrics.r_precision(texts, motions) == pytest.approx([0.75] * 3)


def test_fid_agrees_with_the_matrix_root(rng):
    real, made = rng.normal(size=(300, 8)), rng.normal(size=(200, 8)) @ rng.normal(size=(8, 8)) + 1
    a, b = np.cov(real.T), np.cov(made.T)
    expected = np.square(real.mean(0) - made.mean(0)).sum() + np.trace(a + b - 2 * sqrtm(a @ b).real)
    assert metrics.fid(real, made) == pytest.approx(expected)


def test_fid_of_singular_covariances_has_its_closed_form(rng):
    real = rng.normal(size=(5, 512))
    spread, centred = real.var(axis=0, ddof=1).sum(), real - real.mean(0)
    assert metrics.fid(real, real) == pytest.approx(0, abs=1e-9)
    assert metrics.fid(real, real + 2) == pytest.approx(4 * 512)
    assert metrics.fid(centred, 3 * centred) == pytest.approx(4 * spread)
    assert metrics.fid(centred, np.zeros((9, 512))) == pytest.approx(spread)


def test_distances_have_their_closed_forms(rng):
    assert metrics.mm_dist(np.zeros((2, 2)), np.array([[3, 4], [0, 1]])) == 3
    # Two standard normal points of a plane are sqrt(pi) apart on average.
    assert metrics.diversity(rng.normal(size=(9000, 2)), rng, 8000) == pytest.approx(np.sqrt(np.pi), rel=0.02)
    line = np.arange(30.0)[None, :, None] * np.array([1, 3])[:, None, None]
    assert metrics.multimodality(line, np.array([[0, 10], [4, 8]])) == (4 + 2 + 12 + 6) / 4


def test_a_draw_of_pairs_never_repeats_an_index(rng):
    assert [len(set(draw)) for draw in metrics.draw_pairs(30, 29, rng)] == [29, 29]


def test_windows_are_40_frames_at_a_stride_of_10():
    cut = metrics.windows([np.arange(69), np.arange(39), np.arange(40)])
    assert [(one[0], len(one)) for one in cut] == [(0, 40), (10, 40), (20, 40), (0, 40)]


def test_codebook_use_counts_codes_by_lane():
    codes = np.array([[0, 5], [1, 5], [2, 5], [3, 5]])
    assert metrics.codebook_use(codes, 8) == pytest.approx({"codebook_use": 5 / 16, "perplexity": 2.5})


def test_the_interval_uses_the_population_deviation():
    assert metrics.interval([1, 1, 3, 3]) == {"mean": 2, "ci95": pytest.approx(0.98), "values": [1, 1, 3, 3]}
    assert metrics.interval([1])["ci95"] is None


def test_too_few_clips_names_the_number_needed(rng):
    points = rng.normal(size=(300, 2))
    with pytest.raises(ValueError, match="at least 32 clips, and there are 31"):
        metrics.r_precision(points[:31], points[:31])
    with pytest.raises(ValueError, match="at least 301 clips, and there are 300"):
        metrics.diversity(points, rng)
    with pytest.raises(ValueError, match="at least 2 clips, and there are 1"):
        metrics.fid(points, points[:1])


def test_a_nan_is_never_averaged(rng):
    points = rng.normal(size=(40, 2))
    points[3] = np.nan
    for metric in (metrics.fid, metrics.mm_dist):
        with pytest.raises(ValueError, match="1 of the embeddings"):
            metric(np.zeros((40, 2)), points)
