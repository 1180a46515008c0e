"""The per-pixel random forest, run so that only the features a tree asks for are computed.

Beside the paper's left hand, right hand and background, a leaf knows forearm and playing surface, and the
way from a hand's pixel to its wrist and knuckles. Those votes part hands that touch and turn crops upright.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from vision.posture.segment.features import anchors, feature, probes
from vision.posture.segment.relief import Floats, Pixels, Relief

LEFT, RIGHT, FOREARM, SURFACE = range(4)
TO_WRIST, TO_KNUCKLES = slice(4, 6), slice(6, 8)
VOTES = 8
"""Columns of a vote: four probabilities, then two offsets that are multiplied by the chance of a hand."""

OFFSET_UNIT_MM = 110.0
"""Offsets are learnt in this unit, which weighs them about as much as the classes."""

_LEAF_SCALE = np.array([127] * 4 + [64] * 4, np.float32)
_JURY = 2
"""Trees that may dismiss a pixel as background before the rest are asked."""


@dataclass(frozen=True)
class Forest:
    offsets_mm: Floats
    roots: NDArray[np.int32]
    questions: NDArray[np.int16]
    """Shape (splits, 2): the feature, and the highest value that takes the first branch."""
    branches: NDArray[np.int32]
    """Shape (splits, 2): the next split, or the complement of a leaf's index."""
    leaves: NDArray[np.int8]

    @classmethod
    def from_trees(cls, offsets_mm: Floats, trees: list[Any]) -> "Forest":
        """Flatten the `tree_` of scikit-learn regressors that were fitted to votes."""
        roots, questions, branches, leaves = [], [], [], []
        splits_before = leaves_before = 0
        for tree in trees:
            leaf = tree.children_left < 0
            index = np.where(
                leaf, ~(np.cumsum(leaf) - 1 + leaves_before), np.cumsum(~leaf) - 1 + splits_before
            )
            roots.append(index[0])
            questions.append(np.stack([tree.feature, np.floor(tree.threshold)], axis=1)[~leaf])
            branches.append(index[np.stack([tree.children_left, tree.children_right], axis=1)[~leaf]])
            leaves.append(np.rint(tree.value[leaf, :, 0] * _LEAF_SCALE).clip(-127, 127))
            splits_before, leaves_before = splits_before + (~leaf).sum(), leaves_before + leaf.sum()
        return cls(
            offsets_mm,
            np.array(roots, np.int32),
            np.concatenate(questions).astype(np.int16),
            np.concatenate(branches).astype(np.int32),
            np.concatenate(leaves).astype(np.int8),
        )

    def vote(self, relief: Relief, pixels: Pixels, trees: int | None = None) -> Floats:
        """The mean vote of the first `trees` trees for pixels that have depth. Shape (n, VOTES)."""
        return _vote(
            relief.height_mm,
            anchors(relief.frame.depth, relief.height_mm, pixels),
            probes(relief, self.offsets_mm),
            self.roots[:trees],
            self.questions,
            self.branches,
            self.leaves,
        )


@njit(cache=True, nogil=True, error_model="numpy")
def _vote(
    heights: NDArray[np.int16],
    points: Floats,
    steps: Floats,
    roots: NDArray[np.int32],
    questions: NDArray[np.int16],
    branches: NDArray[np.int32],
    leaves: NDArray[np.int8],
) -> Floats:
    votes = np.zeros((len(points), VOTES), np.float32)
    asked = np.full(len(points), len(roots), np.float32)
    open_points = np.arange(len(points)).astype(np.uint32)
    at = np.empty(len(points), np.int32)
    for tree, root in enumerate(roots):
        if tree == _JURY:
            limb = votes[:, LEFT] + votes[:, RIGHT] + votes[:, FOREARM] > 0.06 * _JURY * _LEAF_SCALE[0]
            asked[~limb] = _JURY
            open_points = open_points[limb]
        # All pixels go down a level together, so that the processor can overlap their waits for memory.
        at[:] = root
        falling, count = open_points.copy(), len(open_points)
        while count:
            kept = 0
            for k in range(count):
                i = falling[k]
                split = np.uint32(at[i])
                value = feature(heights, points, i, steps, np.uint16(questions[split, 0]))
                at[i] = following = branches[split, np.uint8(value > questions[split, 1])]
                falling[np.uint32(kept)] = i
                kept += following >= 0
            count = kept
        for i in open_points:
            leaf = np.uint32(~at[i])
            for column in range(VOTES):
                votes[i, column] += leaves[leaf, column]
    for i in range(len(points)):
        for column in range(VOTES):
            votes[i, column] /= asked[i] * _LEAF_SCALE[column]
    return votes
