import numpy as np
import pytest

from vision.measure import dtw


def by_the_book(a, b, band):
    n, m = len(a), len(b)
    sums = np.full((n + 1, m + 1), np.inf)
    sums[0, 0] = 0
    for i, j in np.ndindex(n, m):
        if not band or -band - max(n - m, 0) < j - i < band + max(m - n, 0):
            sums[i + 1, j + 1] = ((a[i] - b[j]) ** 2).sum() + min(sums[i, j], sums[i, j + 1], sums[i + 1, j])
    return np.sqrt(sums[n, m])


def test_distances_and_paths_are_those_of_the_plain_recursion():
    rng = np.random.default_rng(0)
    for _ in range(200):
        n, m, columns, band = rng.integers((1, 1, 1, 0), (25, 25, 12, 6)).tolist()
        a, b = rng.normal(size=(n, columns)), rng.normal(size=(m, columns))
        wanted, (distance, path) = by_the_book(a, b, band), dtw.warp(a, b, band)
        along_path = np.linalg.norm(a[path[:, 0]] - b[path[:, 1]])
        assert [distance, dtw.distance(a, b, band), along_path] == pytest.approx([wanted] * 3)
        assert path[[0, -1]].tolist() == [[0, 0], [n - 1, m - 1]]
        assert {*map(tuple, np.diff(path, axis=0))} <= {(0, 1), (1, 0), (1, 1)}
        for others in (None, [a, b]):
            found, lengths = dtw.distances([a, b], others, band)
            np.testing.assert_allclose(found, [[0, wanted], [wanted, 0]])
            assert lengths.tolist() == [[n, len(path)], [len(path), m]]


def test_a_slower_copy_is_at_no_distance():
    assert dtw.distance([0, 1, 3], [0, 0, 1, 1, 1, 3]) == 0


@pytest.mark.parametrize("other", [[], [[1, 2]]])
def test_an_empty_or_unlike_sequence_is_refused(other):
    with pytest.raises(ValueError, match="sequence"):
        dtw.distance([1, 2], other)
