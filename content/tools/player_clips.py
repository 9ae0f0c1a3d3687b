"""The player's clips. Each places the trunk and the feet, and the legs follow."""

import math
from dataclasses import dataclass
from functools import partial

from rig import Move, Pose, Rig
from skeleton import ANKLE_HEIGHT, LEGS, hold_gun
from vectors import FORWARD, UP, Turn, Vec, angles, eased, wave

TOE, HEEL = 7.0, -3.2  # Where a foot rolls, ahead of its ankle


@dataclass(frozen=True)
class Gait:
    distance: float  # Of a cycle
    contact: float  # The part of it for which a foot is down
    lift: float


RUN, CREEP = Gait(200, 0.2, 12), Gait(60, 0.4, 3.5)


def trunk(shift: Vec, hips: Turn, spine: Turn, chest: Turn, gun: Turn = Turn(), head: Turn = Turn()) -> Pose:
    """The turns are in the model's frame, so the gun and the gaze stay level whatever the body does."""
    return {
        "hips": Move(hips, shift),
        "spine": Move(hips.inverse() @ spine),
        "chest": Move(spine.inverse() @ chest),
        "shoulders": Move(chest.inverse() @ gun),
        "head": Move(chest.inverse() @ head),
    }


def place_foot(rig: Rig, pose: Pose, side: int, sole: Vec, pitch: float = 0, yaw: float = 0) -> None:
    """`sole` is the point under the ankle of a flat foot. A pitched one rolls on its toe or heel."""
    pivot, heading = Vec(TOE if pitch > 0 else HEEL), angles(0, yaw)
    ankle = sole + heading(pivot + angles(pitch)(UP * ANKLE_HEIGHT - pivot))
    LEGS[side].reach(rig, pose, ankle, angles(pitch, yaw), heading(Vec(1, 0.1 * side, 0.2)))


def stride(gait: Gait, phase: float) -> tuple[float, float, float]:
    """How far ahead a foot is, how high, and how far into its swing. While down it moves just as the ground does."""
    half = gait.distance * gait.contact / 2
    if phase <= gait.contact:
        return half - gait.distance * phase, 0, 0
    swing = (phase - gait.contact) / (1 - gait.contact)
    ahead = eased(swing, (0, -half), (0.1, -1.12 * half), (0.88, 1.15 * half), (1, half))
    return ahead, gait.lift * math.sin(math.pi * swing**0.8), swing


def idle(rig: Rig, time: float) -> Pose:
    breath, sway = wave(2 * time), wave(time)
    shift = Vec(0, 0.6 * sway, -1.2 + 0.3 * breath)
    head = angles(1.5 * wave(2 * time - 0.2), 5 * wave(time + 0.15))
    pose = trunk(shift, angles(0, -16, 1.5 * sway), angles(1, -3), angles(2 + breath), angles(0.7 * breath), head)
    place_foot(rig, pose, 1, Vec(3, 6.5), yaw=4)
    place_foot(rig, pose, -1, Vec(-4.5, -6.5), yaw=-26)
    return pose


def run(rig: Rig, heading: float, time: float) -> Pose:
    """The left foot lands at 0 and the right at a half, whatever the heading, so that the four mix."""
    way = angles(0, heading)(FORWARD)
    yaw, twist = 52 * way.y, -11 * way.x * wave(time + 0.3)
    bounce = -wave(2 * time + 0.05)
    lean = partial(angles, roll=-4 * way.y)
    shift = Vec(-1.5 * way.x, 0.5 * wave(time + 0.15), -4.2 + 1.5 * bounce)
    hips = angles(5 + 5 * way.x, yaw + twist, 3 * wave(time + 0.15))
    chest = lean(5 + 11 * way.x - 1.5 * bounce, -0.45 * twist)
    gun = angles(1.5 * wave(2 * time - 0.1), -0.15 * twist)
    pose = trunk(shift, hips, lean(4 + 10 * way.x, 0.15 * yaw), chest, gun, angles(2 - bounce))
    backwards = max(-way.x, 0)
    for side in (1, -1):
        phase = (time + (side < 0) / 2) % 1
        ahead, height, _ = stride(RUN, phase)
        onward = eased(phase, (0, -14), (0.06, 0), (0.1, 0), (0.22, 52), (0.42, 78), (0.8, 0), (1, -14))
        pitch = onward + backwards * (eased(phase, (0, 45), (0.1, 0), (0.2, -12), (0.7, 50), (1, 45)) - onward)
        sole = way * (ahead - 4) + angles(0, 80 * way.y)(Vec(-1.5 - 4 * backwards, 4 * side))
        place_foot(rig, pose, side, sole + UP * (height * (1 - 0.35 * backwards)), pitch, 1.25 * yaw)
    return pose


def crouched(bob: float, twist: float) -> Pose:
    return trunk(Vec(-8.5, 0, -21.2 + bob), angles(22, twist), angles(32), angles(30), angles(bob), angles(3))


def crouch_idle(rig: Rig, time: float) -> Pose:
    pose = crouched(0.25 * wave(time), -10)
    place_foot(rig, pose, 1, Vec(1, 7), yaw=14)
    place_foot(rig, pose, -1, Vec(-10, -6.5), 38, -20)
    return pose


def crouch_walk(rig: Rig, time: float) -> Pose:
    pose = crouched(0.4 * wave(2 * time), -8 * wave(time + 0.25))
    for side in (1, -1):
        phase = (time + (side < 0) / 2) % 1
        ahead, height, _ = stride(CREEP, phase)
        pitch = eased(phase, (0, -8), (0.1, 0), (0.18, 0), (0.45, 42), (0.9, 0), (1, -8))
        place_foot(rig, pose, side, Vec(ahead - 2, 6.5 * side, height), pitch, 10 * side)
    return pose


def jump(rig: Rig, time: float) -> Pose:
    pose = trunk(Vec(0, 0, -0.5), angles(-4, -12), angles(4), angles(6))
    place_foot(rig, pose, 1, Vec(3, 5.5, 11), 24, 6)
    place_foot(rig, pose, -1, Vec(-13, -5.5, 4), 58, -10)
    return pose


def swim(rig: Rig, time: float) -> Pose:
    hips = angles(38, 0, 6 * wave(time))
    pose = trunk(Vec(-6, 0, 1 + 0.7 * wave(2 * time)), hips, angles(26), angles(16))
    for side in (1, -1):
        kick = side * wave(time)
        ankle = Vec(-24 + 6 * kick, 5 * side, 16 - 4 * kick + 2 * side * wave(time + 0.25))
        LEGS[side].reach(rig, pose, ankle, angles(95 + 20 * side * wave(time - 0.25)), hips(FORWARD))
    return pose


def death(rig: Rig, time: float) -> Pose:
    """It is knocked back, its knees give, and it lands on its back and bounces once."""
    fall = min(time / 0.58, 1) ** 2.2
    bounce = eased(time, (0.58, 0), (0.68, 1), (0.8, 0))
    jolt = eased(time, (0, 0), (0.1, 1), (0.4, -0.8), (0.58, 0))
    shift = Vec(eased(time, (0, 0), (0.62, -10)), 0, -1 - 28.5 * fall + 2 * bounce)
    pitch = -eased(time, (0, 0), (0.62, 86))
    chest = angles(pitch - 16 * jolt + 7 * bounce)
    slump = eased(time, (0.5, 0), (0.95, 1))
    gun = chest @ angles(eased(time, (0, 0), (0.35, -35), (0.6, 10), (0.85, 30)))
    head = chest @ angles(-14 * jolt + 14 * bounce, 40 * slump)
    pose = trunk(shift, angles(pitch), angles(pitch - 8 * jolt), chest, gun, head)
    for side, reach in ((1, 11), (-1, 20)):
        kick = eased(time, (0.3, 0), (0.62, 6 - 3 * side), (0.85, 0))
        ankle = Vec(eased(time, (0.25, 0), (0.75, reach)), side * (5.5 + 3 * slump), ANKLE_HEIGHT + kick)
        foot = angles(0, 22 * side * slump) @ angles(eased(time, (0.25, 0), (0.7, 22 * side - 42)))
        LEGS[side].reach(rig, pose, ankle, foot, angles(0.8 * pitch)(Vec(1, 0.5 * side * slump)))
    return pose


def aim(pitch: float, time: float) -> Pose:
    bow = 0.5 if pitch > 0 else 0.36  # Enough for the gun to clear the legs
    parts = ("chest", bow), ("shoulders", 1 - bow), ("head", 0.8 - bow)
    return {joint: Move(angles(part * pitch)) for joint, part in parts}


def fire(rig: Rig, time: float) -> Pose:
    kick = eased(time, (0, 0), (1 / 6, 1), (1, 0))
    pose = {"chest": Move(angles(-2.5 * kick)), "head": Move(angles(2 * kick))}
    hold_gun(rig, pose, Vec(-2 * kick), -3 * kick)
    return pose


def add_clips(rig: Rig) -> None:
    rig.clip("idle", 4, 16, partial(idle, rig))
    for name, heading in (("run", 0), ("run_back", 180), ("run_left", 90), ("run_right", -90)):
        rig.clip(name, 0.625, 30, partial(run, rig, heading))
    rig.clip("crouch_idle", 2.4, 8, partial(crouch_idle, rig))
    rig.clip("crouch_walk", 0.625, 20, partial(crouch_walk, rig))
    rig.clip("jump", 0.25, 1, partial(jump, rig))
    rig.clip("swim", 1, 12, partial(swim, rig))
    rig.clip("death", 1, 24, partial(death, rig))
    rig.clip("aim_up", 0.25, 1, partial(aim, -90))
    rig.clip("aim_down", 0.25, 1, partial(aim, 90))
    rig.clip("fire", 0.2, 12, partial(fire, rig))
