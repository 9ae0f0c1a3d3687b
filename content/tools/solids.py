"""Closed, flat-shaded shapes with chamfered edges."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from vectors import FORWARD, Turn, Vec, about, area_vector

Outline = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Face:
    corners: list[Vec]  # Anticlockwise from outside
    is_chamfer: bool = False

    def triangles(self) -> Iterator[tuple[Vec, Vec, Vec]]:
        """Cuts off one ear after another, so that the face may be concave."""
        left, normal = list(self.corners), area_vector(self.corners)

        def turns_left(a: Vec, b: Vec, c: Vec) -> bool:
            return (b - a).cross(c - b).dot(normal) > 1e-9

        def is_ear(a: Vec, b: Vec, c: Vec) -> bool:
            inside = (turns_left(a, b, p) and turns_left(b, c, p) and not turns_left(a, c, p) for p in left)
            return turns_left(a, b, c) and not any(inside)

        while ears := [i for i in range(len(left)) if len(left) > 2 and is_ear(left[i - 2], left[i - 1], left[i])]:
            yield left[ears[0] - 2], left[ears[0] - 1], left[ears[0]]
            del left[ears[0] - 1]


@dataclass(frozen=True)
class Solid:
    faces: list[Face]

    def mapped(self, place: Callable[[Vec], Vec]) -> "Solid":
        faces = [Face([place(corner) for corner in face.corners], face.is_chamfer) for face in self.faces]
        volume = sum(area_vector(face.corners).dot(face.corners[0]) for face in faces)
        return Solid(faces if volume > 0 else [Face(face.corners[::-1], face.is_chamfer) for face in faces])

    def at(self, x: float = 0, y: float = 0, z: float = 0) -> "Solid":
        return self.mapped(lambda corner: corner + Vec(x, y, z))

    def turned(self, turn: Turn) -> "Solid":
        return self.mapped(turn)

    def scaled(self, factor: float) -> "Solid":
        return self.mapped(lambda corner: corner * factor)

    def sided(self, side: int) -> "Solid":
        """Itself for 1, and its mirror image for -1."""
        return self.mapped(lambda corner: Vec(corner.x, side * corner.y, corner.z))

    def pair(self) -> list["Solid"]:
        return [self, self.sided(-1)]

    def around(self, count: int, axis: Vec = FORWARD, first: float = 0) -> list["Solid"]:
        return [self.turned(about(axis, first + 360 * i / count)) for i in range(count)]


def exposed_faces(solids: Sequence[Solid]) -> list[list[Face]]:
    """For each solid, the faces that are not buried in another: behind every one of its planes."""

    def planes_of(solid: Solid) -> list[tuple[Vec, float]]:
        normals = [area_vector(face.corners).unit() for face in solid.faces]
        return [(normal, min(map(normal.dot, face.corners)) + 1e-6) for normal, face in zip(normals, solid.faces)]

    def is_within(face: Face, planes: list[tuple[Vec, float]]) -> bool:
        return all(normal.dot(corner) < distance for corner in face.corners for normal, distance in planes)

    hulls = [planes_of(solid) for solid in solids]
    return [
        [face for face in solid.faces if not any(is_within(face, hull) for hull in hulls if hull is not own)]
        for solid, own in zip(solids, hulls)
    ]


def joined(rings: Sequence[list[Vec]], is_chamfer: Callable[[int, int], bool], is_hoop: bool = False) -> Solid:
    """A skin over rings of equal length. `is_chamfer` takes the number of a band and of a side."""
    faces = [] if is_hoop else [Face(rings[0][::-1]), Face(rings[-1])]
    for band, (low, high) in enumerate(zip(rings, [*rings[1:], rings[0]] if is_hoop else rings[1:])):
        faces += [Face([low[i - 1], low[i], high[i], high[i - 1]], is_chamfer(band, i)) for i in range(len(low))]
    return Solid(faces).mapped(lambda corner: corner)


def column(*sections: tuple[float, float, float, float], cut: float = 0.4) -> Solid:
    """Each section is a height, a middle along X, and half a depth and width. `cut` of its corners is taken off."""
    rings = []
    for z, middle, depth, width in sections:
        x, y = depth - cut * min(depth, width), width - cut * min(depth, width)
        half = [(depth, -y), (depth, y), (x, width), (-x, width)]
        rings.append([Vec(middle + sign * a, sign * b, z) for sign in (1, -1) for a, b in half])
    return joined(rings, lambda band, side: side % 2 == 0 and cut < 0.5)


def beam(*sections: tuple[float, float, float, float], cut: float = 0.4) -> Solid:
    """A column that lies along X: each section is an X, a middle height, and half a height and width."""
    return column(*sections, cut=cut).mapped(lambda corner: Vec(corner.z, corner.y, corner.x))


def lathe(*profile: tuple[float, float], sides: int = 8, is_hoop: bool = False) -> Solid:
    """Each point is an X and a radius. A hoop's profile is a closed loop, which leaves a bore."""
    steps = [math.tau * (i + 0.5) / sides for i in range(sides)]
    rings = [[Vec(x, radius * math.sin(step), radius * math.cos(step)) for step in steps] for x, radius in profile]
    return joined(rings, lambda band, side: False, is_hoop)


def rod(start: float, end: float, radius: float, bevel: float = 0, sides: int = 8) -> Solid:
    middle = [(start + bevel, radius), (end - bevel, radius)]
    return lathe(*([(start, radius - bevel), *middle, (end, radius - bevel)] if bevel else middle), sides=sides)


def slab(outline: Outline, half_width: float, bevel: float = 0) -> Solid:
    """A side view, as points (X, Z), made thick along Y."""
    corners = [Vec(x, 0, z) for x, z in outline]
    normal = area_vector(corners).unit()
    inner = []
    for before, corner, after in zip(corners[-1:] + corners, corners, corners[1:] + corners):
        first, second = normal.cross((corner - before).unit()), normal.cross((after - corner).unit())
        inner.append(corner + (first + second) * (bevel / (1 + first.dot(second))))
    layers = [(corners, bevel - half_width), (corners, half_width - bevel)]
    if bevel:
        layers = [(inner, -half_width), *layers, (inner, half_width)]
    rings = [[corner + Vec(0, y, 0) for corner in ring] for ring, y in layers]
    return joined(rings, lambda band, side: bevel > 0 and band != 1)


def block(x: tuple[float, float], half_width: float, z: tuple[float, float], bevel: float = 0) -> Solid:
    if not bevel:
        return slab([(x[0], z[0]), (x[1], z[0]), (x[1], z[1]), (x[0], z[1])], half_width)
    middle, half_height = (z[0] + z[1]) / 2, (z[1] - z[0]) / 2
    steps = ((x[0], bevel), (x[0] + bevel, 0), (x[1] - bevel, 0), (x[1], bevel))
    sections = [(place, middle, half_height - inset, half_width - inset) for place, inset in steps]
    return beam(*sections, cut=min(bevel / min(half_height, half_width), 0.49))
