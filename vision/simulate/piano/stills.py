"""Single frames, each of another scene and as varied as can be: what the default models learn from."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator

from vision.simulate.piano.hand import Hand, Pose, build_hand
from vision.simulate.piano.postures import SHAPES, free_pose, playing_pose
from vision.simulate.piano.room import random_jumble, random_piano, random_table, thing_at
from vision.simulate.piano.scene import Scene, Shot

_PICTURES = ((320, 240), (424, 240), (480, 360), (480, 360), (640, 480))


def still(seed: int, picture: tuple[int, int] | None = None) -> Shot:
    """No hand, one, or two that may touch or cross, at a piano or a table."""
    rng = np.random.default_rng([1, seed])
    picture = picture or _PICTURES[rng.integers(len(_PICTURES))]
    if rng.random() < 0.05:
        return Scene.random(rng, picture, random_jumble).shoot(
            [], {"left": None, "right": None}, 0.0, rng, False
        )
    table = rng.random() < 0.3
    furnish = random_table if table else random_piano
    scene = Scene.random(rng, picture, furnish, aim_error_mm=rng.choice([50, 50, 200 if table else 100]))
    count = rng.choice([0, 1, 2], p=[0.05, 0.45, 0.5] if table else [0.05, 0.2, 0.75])
    sides = ["left", "right"] if count == 2 else [str(rng.choice(["left", "right"]))][:count]
    crossed = count == 2 and rng.random() < 0.2
    apart = scene.anatomy.size * (rng.uniform(90, 150) if rng.random() < 0.4 else rng.uniform(130, 420))
    middle = rng.uniform(-70, 70)
    upper = rng.choice(["left", "right"])

    postures: dict[str, str | None] = {"left": None, "right": None}
    hands: list[Hand] = []
    for side in sides:
        if rng.random() < (0.6 if table else 0.15):
            pose = free_pose(rng)
        else:
            postures[side] = posture = str(rng.choice(list(SHAPES)))
            pose = playing_pose(scene.habit.shape(posture), rng)
        outward_mm = apart / 2 if count == 2 else rng.uniform(-120, 200)
        if crossed:
            outward_mm = -min(outward_mm, rng.uniform(30, 130))
            pose = _crossing(pose, side == upper, rng)
        if pose.lift:
            postures[side] = None
        x_mm = middle + (outward_mm if side == "right" else -outward_mm)
        reach_mm = rng.uniform(15, 60) if rng.random() < 0.7 else rng.uniform(10, 125)
        hands.append(build_hand(scene.anatomy, pose, side, x_mm, reach_mm))
    if table and hands and rng.random() < 0.4:
        held = [*scene.room.capsules, thing_at(hands[0].tips[:3].mean(axis=0), rng)]
        scene = replace(scene, room=replace(scene.room, capsules=held))
    shot = scene.shoot(hands, postures, 0.0, rng, seated=rng.random() < 0.7)
    if hands and rng.random() < (0.25 if table else 0.06):
        return _cut_at_wrist(shot, rng)
    return _cropped(shot, rng) if rng.random() < 0.12 else shot


def _crossing(pose: Pose, upper: bool, rng: Generator) -> Pose:
    return replace(
        pose,
        yaw_deg=rng.uniform(0, 45),
        arm_yaw_deg=rng.uniform(10, 50),
        lift=rng.choice([0, 1, 1]) * rng.uniform(20, 80) if upper else 0.0,
        arm_pitch_deg=rng.uniform(5, 20) if upper else rng.uniform(-15, 0),
    )


def _cut_at_wrist(shot: Shot, rng: Generator) -> Shot:
    """A picture that ends near the first hand's wrist, as when the hand is just coming in."""
    camera, hand = shot.frame.camera, shot.hands[0]
    edge = hand.wrist + (hand.wrist - hand.knuckles) * rng.uniform(-0.35, 0.8)
    points = np.array([shot.view.to_camera(point) for point in (edge, hand.knuckles)])
    at, knuckles = points[:, :2] / points[:, 2:] * [camera.fx, camera.fy] + [camera.cx, camera.cy]
    axis = np.abs(at - knuckles).argmax()
    bounds = np.array([[0, camera.width], [0, camera.height]])
    bounds[axis, int(at[axis] > knuckles[axis])] = np.clip(at[axis], 0, bounds[axis, 1])
    (left, right), (top, bottom) = bounds.tolist()
    if min(right - left, bottom - top) < 100:
        return shot
    camera = replace(camera, width=right - left, height=bottom - top, cx=camera.cx - left, cy=camera.cy - top)
    depth, parts = shot.frame.depth[top:bottom, left:right].copy(), shot.parts[top:bottom, left:right].copy()
    return replace(shot, frame=replace(shot.frame, camera=camera, depth=depth), parts=parts)


def _cropped(shot: Shot, rng: Generator) -> Shot:
    """As some capture programs save it: a window round the hands, and nothing far away."""
    depth = shot.frame.depth
    rows, columns = np.nonzero(shot.mask * (depth > 0))
    if not len(rows):
        return shot
    top, bottom, left, right = rng.integers(5, len(depth) // 3, 4)
    keep = np.zeros(depth.shape, bool)
    keep[
        max(rows.min() - top, 0) : rows.max() + bottom, max(columns.min() - left, 0) : columns.max() + right
    ] = 1
    keep &= depth < depth[rows, columns].max() + rng.uniform(0.05, 0.2) / shot.frame.camera.depth_unit_m
    return replace(shot, frame=replace(shot.frame, depth=depth * keep))
