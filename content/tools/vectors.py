"""Vectors and rotations in map units and degrees: X forward, Y left, Z up."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Vec:
    x: float = 0
    y: float = 0
    z: float = 0

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y, self.z))

    def __add__(self, other: "Vec") -> "Vec":
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Vec") -> "Vec":
        return Vec(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: float) -> "Vec":
        return Vec(self.x * factor, self.y * factor, self.z * factor)

    def dot(self, other: "Vec") -> float:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, b: "Vec") -> "Vec":
        return Vec(self.y * b.z - self.z * b.y, self.z * b.x - self.x * b.z, self.x * b.y - self.y * b.x)

    def length(self) -> float:
        return math.sqrt(self.dot(self))

    def unit(self) -> "Vec":
        return self * (1 / self.length())

    def across(self, direction: "Vec") -> "Vec":
        """The direction of its part that is square to a unit vector."""
        return (self - direction * self.dot(direction)).unit()


FORWARD, LEFT, UP = Vec(1, 0, 0), Vec(0, 1, 0), Vec(0, 0, 1)


@dataclass(frozen=True)
class Turn:
    """A unit quaternion. `a @ b` is b and then a."""

    axis: Vec = Vec()
    w: float = 1

    def __matmul__(self, other: "Turn") -> "Turn":
        axis = other.axis * self.w + self.axis * other.w + self.axis.cross(other.axis)
        return Turn(axis, self.w * other.w - self.axis.dot(other.axis))

    def __call__(self, point: Vec) -> Vec:
        return point + self.axis.cross(self.axis.cross(point) + point * self.w) * 2

    def inverse(self) -> "Turn":
        return Turn(self.axis * -1, self.w)


def about(axis: Vec, degrees: float) -> Turn:
    half = math.radians(degrees) / 2
    return Turn(axis * math.sin(half), math.cos(half))


def angles(pitch: float = 0, yaw: float = 0, roll: float = 0) -> Turn:
    """As in the engine, pitch is downwards and yaw is to the left."""
    return about(UP, yaw) @ about(LEFT, pitch) @ about(FORWARD, roll)


def facing(up: Vec, forward: Vec) -> Turn:
    """It takes Z along `up`, and X as near to `forward` as can be."""
    up = up.unit()
    heading = math.degrees(math.atan2(up.y, up.x))
    tilt = angles(math.degrees(math.atan2(math.hypot(up.x, up.y), up.z)), heading)
    wanted = tilt.inverse()(forward)
    return tilt @ about(UP, math.degrees(math.atan2(wanted.y, wanted.x)))


def bend(root: Vec, tip: Vec, upper: float, lower: float, towards: Vec) -> Vec:
    """Where the middle joint of a two-bone limb is. A limb that cannot reach points at the tip."""
    direction = (tip - root).unit()
    reach = min((tip - root).length(), upper + lower - 0.01)
    along = (upper**2 - lower**2 + reach**2) / (2 * reach)
    return root + direction * along + towards.across(direction) * math.sqrt(upper**2 - along**2)


def eased(time: float, *keys: tuple[float, float]) -> float:
    """A curve that comes to rest at each (time, value)."""
    for (start, first), (end, second) in zip(keys, keys[1:]):
        if time <= end:
            part = max(time - start, 0) / (end - start)
            return first + (second - first) * part * part * (3 - 2 * part)
    return keys[-1][1]


def wave(cycles: float) -> float:
    return math.sin(math.tau * cycles)


def area_vector(corners: Sequence[Vec]) -> Vec:
    """A polygon's normal, times twice its area."""
    return sum((corners[i - 1].cross(corner) for i, corner in enumerate(corners)), Vec())
