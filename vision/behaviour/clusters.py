"""Step 2: spectral clustering of some of the segments, by their DTW similarity."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from vision.behaviour.features import Steps
from vision.behaviour.profiles import differences, profiles_of, size_of
from vision.behaviour.series import Piece, steps_of
from vision.measure import dtw

SAME = 0.37
"""Groups whose segments differ by less than this, on average, are one behaviour."""

_FEWEST, MOST_CLUSTERED = 400, 1500
"""A tenth of a short recording would hold no two segments of a kind, and that of a year too many pairs."""
_PARTS = 5
_ORDER = 0.5
"""How much the course of a segment counts, beside its profile."""
_SIGMA = 8.0
_EIGENVALUE_SHARE = 0.8
FINER = 1.4
_CLEAR, _TURNS = 1.2, 10
"""Two groups are clearly two if they differ `_CLEAR + _TURNS / turns` times as much as their members do."""
_SLIGHT = 0.02
"""No members are taken to differ by less than this."""
_LARGE_SEGMENTS, _LARGE_SHARE = 3, 0.04
_RESTLESS_SHARE = 0.6
"""Of the time. A minute of different gestures, each made once, has up to about this much."""
_MOST_BEHAVIOURS = 40


def normal_clusters(
    kernel: Steps, segments: Sequence[Piece], grain: int, seed: int, rhythmic: bool
) -> list[list[Piece]]:
    """The large clusters, at least one, each in order of time."""
    count = min(max(len(segments) // 10, _FEWEST), MOST_CLUSTERED, len(segments))
    chosen = [segments[n] for n in np.sort(np.random.default_rng(seed).permutation(len(segments))[:count])]
    if count == 1:
        return [chosen]
    warped, profiles = _warped(kernel, chosen), profiles_of(kernel, chosen)
    apart = differences(profiles, profiles)
    tree = linkage(squareform(_pooled(apart, _spectral(warped)), checks=False), "average")
    # A clear join is lifted above the cut, but keeps its order among the others, for a coarser grain.
    tree[:, 2] = np.maximum(tree[:, 2], SAME * _clearness(tree, (apart, warped)).clip(max=1 + tree[:, 2]))
    distinct = large_clusters(chosen, fcluster(tree, SAME, "distance"))
    # The halves of a slow cycle differ too.
    found = distinct if rhythmic else _with_restless_as_one(kernel, distinct)
    heights = np.unique([0, *tree[:, 2]])
    finer = heights[heights < (SAME if found == distinct else np.inf)][::-1]
    further = iter(finer if grain > 0 else heights[heights > SAME])
    # A step of grain is a step in the count. One in the height might change nothing, or everything.
    for _ in range(abs(grain)):
        before = len(found)
        for height in further:
            other = large_clusters(chosen, fcluster(tree, height, "distance"), FINER ** -max(grain, 0))
            if (len(other) - len(found)) * grain > 0:
                found = other
            if max(len(found) / before, before / len(found)) >= FINER:
                break
    return found


def _with_restless_as_one(kernel: Steps, clusters: list[list[Piece]]) -> list[list[Piece]]:
    """A behaviour goes on, or comes again, as it began. A cluster whose two halves differ does neither.

    A few of those are passages between behaviours, which the later steps give to a neighbour. Where they
    fill a recording it is restless, and any few seconds of it would pass for a behaviour of their own.
    """
    steps = [steps_of(cluster) for cluster in clusters]
    halves = [np.array([kernel[half].mean(axis=0) for half in np.array_split(own, 2)]) for own in steps]
    drifts = np.array([differences(both, both)[0, 1] for both in halves])
    if np.average(drifts > SAME, weights=[len(own) for own in steps]) < _RESTLESS_SHARE:
        return clusters
    # Among so many, some halves agree by chance, so more is asked.
    steady = [cluster for cluster, drift in zip(clusters, drifts, strict=True) if drift <= SAME / 2]
    return [*steady, sorted(piece for cluster in clusters if cluster not in steady for piece in cluster)]


def _warped(kernel: Steps, segments: Sequence[Piece]) -> NDArray[np.float64]:
    """DTW over path length, of the profiles of each segment's parts, drawn towards that of the whole."""
    courses = []
    for start, end in segments:
        whole = kernel[start:end].mean(axis=0)
        parts = np.array([part.mean(axis=0) for part in np.array_split(kernel[start:end], _PARTS)])
        courses.append((whole + _ORDER * (parts - whole)) / size_of(whole))
    distances, lengths = dtw.distances(courses)
    return distances**2 / lengths / 2


def _spectral(apart: NDArray) -> NDArray[np.int64]:
    """Ng, Jordan and Weiss's clustering, into as many groups as hold 80% of the eigenvalues."""
    similarity = np.exp(-_SIGMA * apart)
    values = np.linalg.eigvalsh(similarity)[::-1].clip(0)
    count = int(np.searchsorted(np.cumsum(values), _EIGENVALUE_SHARE * values.sum())) + 1
    # A share can never give each segment a group of its own, which a short recording may need.
    distinct = fcluster(linkage(squareform(apart, checks=False), "average"), SAME, "distance").max()
    count, degrees = max(count, distinct), np.sqrt(similarity.sum(axis=1))
    points = np.linalg.eigh(similarity / degrees / degrees[:, None])[1][:, -count:]
    points /= np.linalg.norm(points, axis=1, keepdims=True) + 1e-12
    # Ward's method minimises what k-means does, and needs no luck with a hundred groups.
    return fcluster(linkage(points, "ward"), count, "maxclust")


def _pooled(apart: NDArray, groups: NDArray[np.int64]) -> NDArray[np.float64]:
    """Each pair's difference as that of their groups, so that joining segments joins whole groups.

    The 80% share gives several groups for each behaviour. Within a group, differences are only shrunk, and
    a finer grain can still split it.
    """
    members = (groups[:, None] == np.unique(groups)).astype(np.float64)
    shares = members / members.sum(axis=0)
    pooled = members @ (shares.T @ apart @ shares) @ members.T
    return np.where(groups[:, None] == groups, apart / 2, pooled)


def _clearness(tree: NDArray, measures: Sequence[NDArray]) -> NDArray[np.float64]:
    """For each join, above 1 if its two sides are clearly two things, however alike they are.

    They must differ more from each other than within themselves. Two passages of one behaviour, or a drift,
    do that too, so the less often the sides take turns, the more is asked.
    """
    members, found = [[n] for n in range(len(tree) + 1)], np.zeros(len(tree))
    for join, (left, right) in enumerate(tree[:, :2].astype(int)):
        a, b = members[left], members[right]
        members.append(a + b)
        turns = int(np.count_nonzero(np.diff(np.isin(sorted(a + b), a))))
        if min(len(a), len(b), turns) < 2:
            continue
        for apart in measures:
            within = max(np.median(squareform(apart[np.ix_(own, own)], checks=False)) for own in (a, b))
            ratio = np.median(apart[np.ix_(a, b)]) / (within + _SLIGHT)
            found[join] = max(found[join], ratio / (_CLEAR + _TURNS / turns))
    return found


def large_clusters(
    segments: Sequence[Piece], groups: NDArray[np.int64], scale: float = 1
) -> list[list[Piece]]:
    steps = np.bincount(groups, [end - start for start, end in segments])
    large = (np.bincount(groups) >= _LARGE_SEGMENTS) | (
        steps >= min(scale * _LARGE_SHARE * steps.sum(), steps.max())
    )
    order = [group for group in np.argsort(-steps, kind="stable") if large[group]][:_MOST_BEHAVIOURS]
    return [[segments[n] for n in np.flatnonzero(groups == group).tolist()] for group in order]
