#!/usr/bin/env python3
"""Writes the built-in props to content/models. Shapes are given in map units: X forward, Y left, Z up."""

import math
from collections.abc import Iterator

from gltf import IMAGE_SIDE, Color, Document, Json, Painter, shade, y_up

Point = tuple[float, float, float]
Vertex = tuple[Point, Point, tuple[float, float]]  # Place, normal, texture coordinates
Polygon = list[Vertex]  # Anticlockwise from outside

ORANGE, BLUE, RED, TEAL = (222, 140, 58), (74, 122, 190), (196, 72, 62), (40, 200, 190)
LIGHT, DARK = (214, 214, 208), (66, 68, 74)


def box(low: Point, high: Point, patch: tuple[float, float] = (0, 1)) -> Iterator[Polygon]:
    """Each face shows the square of the image between the two coordinates of `patch`."""
    for axis in range(3):
        across, up = ((1, 2), (0, 2), (0, 1))[axis]
        for sign in (-1, 1):
            corners = [(0, 0), (1, 0), (1, 1), (0, 1)]
            polygon: Polygon = []
            for u, v in corners if (sign > 0) != (axis == 1) else corners[::-1]:
                ends = {axis: int(sign > 0), across: u, up: v}
                x, y, z = ((low, high)[ends[i]][i] for i in range(3))
                nx, ny, nz = (sign if i == axis else 0 for i in range(3))
                polygon.append(((x, y, z), (nx, ny, nz), (patch[u], patch[1 - v])))
            yield polygon


def barrel(radius: float, half_height: float, sides: int) -> Iterator[Polygon]:
    def rim(step: int, z: float) -> Vertex:
        x, y = math.cos(step * math.tau / sides), math.sin(step * math.tau / sides)
        return (radius * x, radius * y, z), (x, y, 0), (step / sides, 0.5 - z / half_height / 2)

    for step in range(sides):
        yield [rim(step, -half_height), rim(step + 1, -half_height), rim(step + 1, half_height), rim(step, half_height)]
    for sign in (-1, 1):
        yield [(rim(sign * step, sign * half_height)[0], (0, 0, sign), (0.5, 0.5)) for step in range(sides)]


def ball(radius: float, sides: int) -> Iterator[Polygon]:
    def at(step: int, ring: int) -> Vertex:
        turn, rise = step * math.tau / sides, ring * math.tau / sides - math.pi / 2
        x, y, z = math.cos(turn) * math.cos(rise), math.sin(turn) * math.cos(rise), math.sin(rise)
        return (radius * x, radius * y, radius * z), (x, y, z), (step / sides, 1 - 2 * ring / sides)

    for ring in range(sides // 2):
        for step in range(sides):
            yield [at(step, ring), at(step + 1, ring), at(step + 1, ring + 1), at(step, ring + 1)]


def geodesic_faces(radius: float) -> Iterator[Polygon]:
    """The 42 corners of a halved icosahedron, which roll more evenly than a hull chosen from the drawn ones."""
    golden = (1 + math.sqrt(5)) / 2
    tips = [(0, a, b * golden, 0, a)[i : i + 3] for i in range(3) for a in (-1, 1) for b in (-1, 1)]
    pairs = [(a, b) for a in tips for b in tips if a <= b and math.dist(a, b) < 2.1]
    points = [[p + q for p, q in zip(a, b, strict=True)] for a, b in pairs]
    corners: Polygon = []
    for point in points:
        x, y, z = (radius * part / math.hypot(*point) for part in point)
        corners.append(((x, y, z), (0, 0, 1), (0, 0)))
    yield from (corners[i : i + 3] for i in range(0, len(corners), 3))


def from_edge(x: int, y: int) -> int:
    return min(x, y, IMAGE_SIDE - 1 - x, IMAGE_SIDE - 1 - y)


def paint_crate(x: int, y: int) -> Color:
    if from_edge(x, y) < 7:
        return shade(ORANGE, 1.0 if from_edge(x, y) else 0.7)
    if from_edge(x, y) == 7 or abs(x - y) == 5:
        return shade(ORANGE, 0.5)
    return ORANGE if abs(x - y) < 5 else shade(ORANGE, 0.62 if y % 12 == 7 else 0.82)


def paint_barrel(x: int, y: int) -> Color:
    if y < 3 or y >= IMAGE_SIDE - 3:
        return DARK
    return LIGHT if y in (19, 20, 21, 42, 43, 44) else shade(BLUE, 0.85 if x % 16 == 0 else 1)


def paint_ball(x: int, y: int) -> Color:
    return LIGHT if (x // 16 + y // 32) % 2 else RED


def paint_door(x: int, y: int) -> Color:
    if from_edge(x, y) < 2:
        return DARK
    inset = min(x - 12, 51 - x, max(min(y - 7, 28 - y), min(y - 35, 56 - y)))
    return LIGHT if inset < 0 else DARK if inset == 0 else shade(TEAL, 0.85)


def save(name: str, parts: dict[str, list[Polygon]], paint: Painter) -> None:
    document, meshes = Document(), []
    for polygons in parts.values():
        numbers = {vertex: 0 for polygon in polygons for vertex in polygon}
        numbers = {vertex: number for number, vertex in enumerate(numbers)}
        fans = [(p[0], p[i], p[i + 1]) for p in polygons for i in range(1, len(p) - 1)]
        attributes = {
            "POSITION": document.add([y_up(place) for place, _, _ in numbers], has_bounds=True),
            "NORMAL": document.add([y_up(normal, 1) for _, normal, _ in numbers]),
            "TEXCOORD_0": document.add([uv for _, _, uv in numbers]),
        }
        indices = document.add([(numbers[vertex],) for fan in fans for vertex in fan], "H")
        meshes.append({"primitives": [{"attributes": attributes, "indices": indices, "material": 0}]})
    contents: Json = {
        "nodes": [{"name": part, "mesh": index} for index, part in enumerate(parts)],
        "meshes": meshes,
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}],
    }
    document.save(name, list(range(len(parts))), contents, paint)


def main() -> None:
    # As in Source, a door's origin is on its hinge at half its height, and its leaf runs along +Y.
    leaf = list(box((-1, 0, -54), (1, 48, 54)))
    handle = list(box((-4, 40, -10), (4, 44, -7), patch=(0.01, 0.02)))
    save("crate", {"crate": list(box((-16, -16, -16), (16, 16, 16)))}, paint_crate)
    save("barrel", {"barrel": list(barrel(14, 22, 16))}, paint_barrel)
    save("ball", {"ball": list(ball(12, 16)), "UCX_ball": list(geodesic_faces(12))}, paint_ball)
    save("door", {"door": leaf + handle, "UCX_door": leaf}, paint_door)


if __name__ == "__main__":
    main()
