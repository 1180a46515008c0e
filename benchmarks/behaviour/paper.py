"""What each departure from the paper gains: mean ARI with that one step done plainly, and with all of them.

python -m benchmarks.behaviour.paper DATA
"""

from contextlib import ExitStack
from dataclasses import replace
from itertools import pairwise
from unittest.mock import patch

import numpy as np
from sklearn.cluster import SpectralClustering

from benchmarks.behaviour.takes import parser_for, read_takes
from benchmarks.scores import print_table
from vision.behaviour import clusters, decode, features, method, normal
from vision.behaviour.series import RATE, SAMPLES
from vision.measure import dtw


def windows(kernel, found, stretches):
    """Of two seconds."""
    return [each for first, last in stretches for each in pairwise(range(first, last + 1, 2 * RATE))]


def values_alone(series):
    samples = np.concatenate([each.samples for each in series.stretches])[::SAMPLES]
    return replace(features.features_of(series), values=samples / np.sqrt(samples.var(axis=0).sum()))


def plain_clusters(steps, segments, grain, seed, rhythmic):
    """DTW on the steps themselves, scaled by the median; the 80% share; and no joining of clusters."""
    chosen = [segments[n] for n in np.sort(np.random.default_rng(seed).permutation(len(segments))[:400])]
    distances, lengths = dtw.distances([steps[start:end:2] for start, end in chosen])
    apart = distances**2 / lengths
    similarity = np.exp(-apart / np.median(apart))
    values = np.linalg.eigvalsh(similarity)[::-1].clip(0)
    count = int(np.searchsorted(np.cumsum(values), 0.8 * values.sum())) + 1
    groups = SpectralClustering(count, affinity="precomputed", random_state=seed).fit_predict(similarity)
    return clusters.large_clusters(chosen, groups)


PLAINLY = {
    "Fixed windows, not change points": [(method, "segments_of", windows)],
    "No preference for cutting in pauses": [(features, "_bustle", np.zeros_like)],
    "The columns' values alone, unfiltered": [(method, "features_of", values_alone)],
    "Clusters from DTW of the steps and the 80% share alone": [
        (method, "normal_clusters", plain_clusters),
        (method, "kernel_features", lambda values: values),
    ],
    "Only a tenth clustered, however few": [(clusters, "_FEWEST", 2)],
    "Alike behaviours not told apart by their turns": [(clusters, "_CLEAR", np.inf)],
    "HMMs trained on the edges of passages too": [(normal, "_EDGE", 0)],
    "No training on the decoder's spans": [(normal, "_settled", lambda kinds, *_: kinds)],
    "Changes of behaviour cost nothing": [
        (decode, name, 0) for name in ("_SWITCH", "_MID_MOVEMENT", "_SCRAP")
    ],
    "The threshold model with no handicap": [
        (decode, name, 0.0) for name in ("_HANDICAP", "_SEGMENT_HANDICAP")
    ],
}
OTHERS = {
    "Steps 1 to 3 plainly: windows, values, DTW and the share": [
        change for n, own in enumerate(PLAINLY.values()) if n in (0, 2, 3) for change in own
    ],
    "Joining alone, with no spectral clustering": [(clusters, "_pooled", lambda apart, groups: apart)],
}


def main() -> None:
    mocap, gestures = read_takes(parser_for(__doc__).parse_args().data)
    rows = []
    for name, changes in ({"CAMIT": []} | PLAINLY | OTHERS).items():
        with ExitStack() as stack:
            for change in changes:
                stack.enter_context(patch.object(*change))
            scores = [take.ari(take.discovered()) for take in [*mocap, gestures]]
        rows.append([name, float(np.mean(scores[:-1])), scores[-1]])
    print_table("ARI", ["", "mocap mean", "gestures"], rows)


if __name__ == "__main__":
    main()
