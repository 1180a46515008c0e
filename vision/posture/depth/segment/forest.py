"""The per-pixel random forest, run so that only the features a tree asks for are computed.

Beside the paper's left hand, right hand and background, a leaf knows forearm and playing surface, and the
way from a hand's pixel to its wrist and knuckles. Those votes part hands that touch and turn crops upright.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.posture.depth.segment.features import anchors, measure_features, probes
from vision.posture.depth.segment.relief import Pixels, Relief
from vision.posture.sight import Floats

LEFT, RIGHT, FOREARM, SURFACE = range(4)
TO_WRIST, TO_KNUCKLES = slice(4, 6), slice(6, 8)
VOTES = 8
"""Columns of a vote: four probabilities, then two offsets that are multiplied by the chance of a hand."""

OFFSET_UNIT_MM = 110.0
"""Offsets are learnt in this unit, which weighs them about as much as the classes."""

_LEAF_SCALE = np.array([127] * 4 + [64] * 4, np.float32)
_DISMISSED = 0.02
"""A pixel is background if its chance of a limb is under this, times the square of the trees asked so far."""


@dataclass(frozen=True)
class Forest:
    offsets_mm: Floats
    roots: NDArray[np.int32]
    splits: NDArray[np.int32]
    """Rows of: a feature, the highest value that takes the first branch, and the two branches.

    A branch is the index of the next split, or the complement of a leaf's.
    """
    leaves: NDArray[np.int8]

    @classmethod
    def from_trees(cls, offsets_mm: Floats, trees: list[Any]) -> "Forest":
        """Flatten the `tree_` of scikit-learn regressors that were fitted to votes."""
        roots, splits, leaves = [], [], []
        splits_before = leaves_before = 0
        for tree in trees:
            leaf = tree.children_left < 0
            index = np.where(
                leaf, ~(np.cumsum(leaf) - 1 + leaves_before), np.cumsum(~leaf) - 1 + splits_before
            )
            roots.append(index[0])
            columns = [
                tree.feature,
                np.floor(tree.threshold),
                index[tree.children_left],
                index[tree.children_right],
            ]
            splits.append(np.stack(columns, axis=1)[~leaf])
            leaves.append(np.rint(tree.value[leaf, :, 0] * _LEAF_SCALE).clip(-127, 127))
            splits_before, leaves_before = splits_before + (~leaf).sum(), leaves_before + leaf.sum()
        return cls(
            offsets_mm,
            np.array(roots, np.int32),
            np.concatenate(splits).astype(np.int32),
            np.concatenate(leaves).astype(np.int8),
        )

    def vote(self, relief: Relief, pixels: Pixels, trees: int | None = None, enough: float = 2.0) -> Floats:
        """The mean vote of the first `trees` trees for pixels that have depth. Shape (n, VOTES).

        A pixel whose chance of a hand reaches `enough` is settled early.
        """
        return _vote(
            relief.height_mm,
            anchors(relief.frame.depth, relief.height_mm, pixels),
            probes(relief, self.offsets_mm),
            self.roots[:trees],
            self.splits,
            self.leaves,
            enough,
        )


@njit(cache=True, nogil=True, error_model="numpy")
def _vote(
    heights: NDArray[np.int16],
    points: Floats,
    steps: Floats,
    roots: NDArray[np.int32],
    splits: NDArray[np.int32],
    leaves: NDArray[np.int8],
    enough: float,
) -> Floats:
    total = len(points)
    votes, asked_trees = np.zeros((total, VOTES), np.float32), np.zeros(total, np.float32)
    open_points, at = np.arange(total).astype(np.uint32), np.empty(total, np.int32)
    asked, values = np.empty(total, np.uint16), np.empty(total, np.int32)
    for tree, root in enumerate(roots):
        # All pixels go down a level together, so that the processor can overlap their waits for memory.
        falling, count = open_points.copy(), np.int64(len(open_points))
        at[:] = root
        while count:
            for k in range(count):
                asked[k] = splits[np.uint32(at[falling[k]]), 0]
            measure_features(heights, points, steps, falling[:count], asked, values)
            for k in range(count):
                split = np.uint32(at[falling[k]])
                at[falling[k]] = splits[split, np.uint8(2 + (values[k] > splits[split, 1]))]
            kept = np.uint64(0)
            for k in range(count):
                falling[kept] = i = falling[k]
                kept += np.uint64(at[i] >= 0)
            count = np.int64(kept)
        for i in open_points:
            leaf = np.uint32(~at[i])
            asked_trees[i] += 1
            for column in range(VOTES):
                votes[i, column] += leaves[leaf, column]
        # A pixel on which the trees so far agree is not put to the rest.
        kept = np.uint64(0)
        for i in open_points:
            hand = (votes[i, LEFT] + votes[i, RIGHT]) / ((tree + 1) * _LEAF_SCALE[0])
            limb = hand + votes[i, FOREARM] / ((tree + 1) * _LEAF_SCALE[0])
            open_points[kept] = i
            kept += np.uint64(
                (limb > min(_DISMISSED * (tree + 1) ** 2, 0.2)) & ((tree == 0) | (hand < enough))
            )
        open_points = open_points[:kept]
    for i in range(total):
        for column in range(VOTES):
            votes[i, column] /= asked_trees[i] * _LEAF_SCALE[column]
    return votes
