"""The player's joints, and how its limbs reach for a place. At rest it stands with a gun at the ready."""

from dataclasses import dataclass

from rig import Move, Pose, Rig
from vectors import FORWARD, Turn, Vec, angles, bend, facing

SIDES = {"left": 1, "right": -1}
ANKLE_HEIGHT = 4.5
GRIP = Vec(11.5, -4.5, 47.5)


@dataclass(frozen=True)
class Limb:
    joints: tuple[str, str, str]
    root: Vec
    tip: Vec
    lengths: tuple[float, float]
    towards: Vec  # Where its middle joint points

    def middle(self) -> Vec:
        return bend(self.root, self.tip, *self.lengths, self.towards)

    def frames(self, root: Vec, tip: Vec, towards: Vec) -> tuple[Turn, Turn]:
        """Each bone hangs along its frame's -Z, and the middle joint points along +X."""
        middle = bend(root, tip, *self.lengths, towards)
        hinge = (root - tip).cross(towards)
        upper, lower = (facing(bone, hinge.cross(bone)) for bone in (root - middle, middle - tip))
        return upper, lower

    def rest_frames(self) -> tuple[Turn, Turn]:
        return self.frames(self.root, self.tip, self.towards)

    def reach(self, rig: Rig, pose: Pose, tip: Vec, tip_turn: Turn, towards: Vec) -> None:
        """Adds the limb to a pose that has its parents. The last three are in the model's frame."""
        parent, root = rig.posed(pose, self.joints[0])
        turns = [now @ rest.inverse() for now, rest in zip(self.frames(root, tip, towards), self.rest_frames())]
        for joint, above, turn in zip(self.joints, [parent, *turns], [*turns, tip_turn]):
            pose[joint] = Move(above.inverse() @ turn)


def leg(name: str) -> Limb:
    joints, side = (f"thigh_{name}", f"shin_{name}", f"foot_{name}"), SIDES[name]
    return Limb(joints, Vec(0, 4.4 * side, 35), Vec(0, 4.8 * side, ANKLE_HEIGHT), (15.5, 15.5), FORWARD)


def arm(name: str) -> Limb:
    joints, side = (f"upper_arm_{name}", f"forearm_{name}", f"wrist_{name}"), SIDES[name]
    wrist = GRIP + (Vec(5.2, 2.4, -0.8) if side > 0 else Vec(-2.6, -0.9, -1.4))
    return Limb(joints, Vec(0, 10.6 * side, 54.5), wrist, (11.5, 11.5), Vec(-0.2, 0.45 * side, -1))


LEGS = {side: leg(name) for name, side in SIDES.items()}
ARMS = {side: arm(name) for name, side in SIDES.items()}


def skeleton() -> Rig:
    rig = Rig(is_skinned=True)
    rig.joint("hips", "root", Vec(0, 0, 36))
    rig.joint("spine", "hips", Vec(0, 0, 39))
    rig.joint("chest", "spine", Vec(0, 0, 45))
    rig.joint("head", "chest", Vec(0, 0, 61))
    # Both arms hang from one joint, so that however much of an aim is mixed in, the hands stay on the gun.
    rig.joint("shoulders", "chest", Vec(0, 0, 54.5))
    for parent, limbs in (("hips", LEGS), ("shoulders", ARMS)):
        for limb in limbs.values():
            for joint, above, place in zip(limb.joints, (parent, *limb.joints), (limb.root, limb.middle(), limb.tip)):
                rig.joint(joint, above, place)
    rig.joint("hand", "wrist_right", GRIP)
    return rig


def hold_gun(rig: Rig, pose: Pose, shift: Vec, pitch: float) -> None:
    """Moves the gun against the shoulders, with both hands on it."""
    turn, place = rig.posed(pose, "shoulders")
    for limb in ARMS.values():
        wrist = GRIP + shift + angles(pitch)(limb.tip - GRIP) - rig.places["shoulders"]
        limb.reach(rig, pose, place + turn(wrist), turn @ angles(pitch), turn(limb.towards))
