"""Convex brushes and entities, written as a Valve 220 .map."""

import math
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

Point = tuple[float, float, float]
Flat = tuple[float, float]
Span = tuple[float, float]
Value = str | float | Point

MAPS = Path(__file__).resolve().parent.parent / "maps"
UNITS_A_PIXEL = 0.5
HIDDEN = "nodraw"
TOOLS = (HIDDEN, "clip", "trigger", "sky", "ladder", "origin")


def minus(a: Point, b: Point) -> Point:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def dot(a: Point, b: Point) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Point, b: Point) -> Point:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def unit(a: Point) -> Point:
    length = math.sqrt(dot(a, a))
    return a[0] / length, a[1] / length, a[2] / length


def polar(radius: float, degrees: float) -> Flat:
    """Rounded, so that no C library's last bit reaches a file."""
    angle = math.radians(degrees)
    return radius * round(math.cos(angle), 9), radius * round(math.sin(angle), 9)


def polygon(radius: float, sides: int = 8) -> list[Flat]:
    """The radius is to the middle of a side, and one side faces +X. Corners are whole numbers."""
    reach = radius / polar(1, 180 / sides)[0]
    return [(round(x), round(y)) for x, y in (polar(reach, (step + 0.5) * 360 / sides) for step in range(sides))]


def chamfered(x: Span, y: Span, cut: float) -> list[Flat]:
    (x0, x1), (y0, y1) = x, y
    return [
        (x0 + cut, y0), (x1 - cut, y0), (x1, y0 + cut), (x1, y1 - cut),
        (x1 - cut, y1), (x0 + cut, y1), (x0, y1 - cut), (x0, y0 + cut),
    ]  # fmt: skip


def around(middle: float, half: float) -> Span:
    return middle - half, middle + half


def text_of(value: Value) -> str:
    if isinstance(value, tuple):
        return " ".join(map(text_of, value))
    return value if isinstance(value, str) else f"{round(value, 4) + 0.0:.4f}".rstrip("0").rstrip(".")


@dataclass(frozen=True)
class Skin:
    """Textures by the way that a face looks. The front is towards -Y."""

    sides: str
    top: str = ""
    bottom: str = ""
    front: str = ""

    def facing(self, normal: Point) -> str:
        chosen = self.top if normal[2] > 0.3 else self.bottom if normal[2] < -0.3 else ""
        return chosen or (self.front if normal[1] < -0.99 else "") or self.sides


@dataclass(frozen=True)
class Picture:
    """A texture of so many pixels, stretched once over a box's front or top."""

    name: str
    pixels: tuple[int, int]


@dataclass(frozen=True)
class Face:
    corners: tuple[Point, Point, Point]  # Clockwise from outside
    texture: str
    axes: tuple[Point, Point]
    anchor: Point  # Where the texture's first pixel is
    scale: Flat = (UNITS_A_PIXEL, UNITS_A_PIXEL)

    def is_seen_from(self, eyes: Sequence[Point]) -> bool:
        a, b, c = self.corners
        normal = cross(minus(c, a), minus(b, a))
        return any(dot(normal, minus(eye, a)) > 0 for eye in eyes)

    def text(self) -> str:
        corners = " ".join(f"( {text_of(corner)} )" for corner in self.corners)
        if self.texture in TOOLS:
            return f"{corners} {self.texture} 0 0 0 1 1"
        shifts = (round(-dot(axis, self.anchor) / scale, 1) for axis, scale in zip(self.axes, self.scale))
        axes = " ".join(f"[ {text_of(axis)} {text_of(shift)} ]" for axis, shift in zip(self.axes, shifts))
        return f"{corners} flywheel/{self.texture} {axes} 0 {text_of(self.scale[0])} {text_of(self.scale[1])}"


@dataclass
class Entity:
    keys: dict[str, Value]
    brushes: list[list[Face]] = field(default_factory=list)


@dataclass(frozen=True)
class Site:
    """A place to build in: coordinates are moved and turned with it, and brushes join its entity."""

    entities: list[Entity]
    owner: Entity
    origin: Point = (0, 0, 0)
    yaw: float = 0

    def turn(self, way: Point) -> Point:
        cosine, sine = polar(1, self.yaw)
        return way[0] * cosine - way[1] * sine, way[0] * sine + way[1] * cosine, way[2]

    def place(self, point: Point) -> Point:
        x, y, z = self.turn(point)
        return x + self.origin[0], y + self.origin[1], z + self.origin[2]

    def at(self, x: float = 0, y: float = 0, z: float = 0, yaw: float = 0) -> "Site":
        return replace(self, origin=self.place((x, y, z)), yaw=(self.yaw + yaw) % 360)

    def entity(self, classname: str, **keys: Value) -> "Site":
        """Gives the site of its brushes. In a key, `__2` stands for `#2`."""
        entity = Entity({"classname": classname} | {key.replace("__", "#"): value for key, value in keys.items()})
        self.entities.append(entity)
        return replace(self, owner=entity)

    def point(self, classname: str, origin: Point, yaw: float | None = None, /, **keys: Value) -> None:
        angles: dict[str, Value] = {} if yaw is None else {"angles": (0, (self.yaw + yaw) % 360, 0)}
        self.entity(classname, origin=self.place(origin), **angles, **keys)

    def texels(self, size: float) -> "Site":
        """World brushes whose light has texels of this size."""
        return self.entity("func_group", _lightmapscale=size / 16)

    def loft(self, first: Sequence[Point], second: Sequence[Point], skin: Skin | str, follows: bool = False) -> None:
        """The solid between two convex outlines whose corners match. Its sides' texture is level, or `follows` them."""
        skin = Skin(skin) if isinstance(skin, str) else skin
        x, y, z = (sum(parts) / (2 * len(first)) for parts in zip(*first, *second))
        outlines = [first, second, *([first[i - 1], first[i], second[i], second[i - 1]] for i in range(len(first)))]
        faces = []
        for index, outline in enumerate(outlines):
            corners = list(dict.fromkeys(outline))
            if len(corners) < 3:
                continue
            a, b, c = corners[0], corners[len(corners) // 3], corners[2 * len(corners) // 3]
            if dot(cross(minus(c, a), minus(b, a)), minus(a, (x, y, z))) < 0:
                b, c = c, b
            normal = unit(cross(minus(c, a), minus(b, a)))
            right = unit(cross((0, 0, 1), normal)) if abs(normal[2]) < 0.999 else (1, 0, 0)
            right = unit(minus(second[0], first[0])) if follows and index >= 2 else right
            axes = self.turn(right), self.turn(cross(right, normal))
            faces.append(Face((self.place(a), self.place(b), self.place(c)), skin.facing(normal), axes, self.origin))
        self.owner.brushes.append(faces)

    def prism(self, plan: Sequence[Flat], z: Span, skin: Skin | str) -> None:
        self.loft([(x, y, z[0]) for x, y in plan], [(x, y, z[1]) for x, y in plan], skin)

    def taper(self, bottom: Sequence[Flat], top: Sequence[Flat], z: Span, skin: Skin | str) -> None:
        self.loft([(x, y, z[0]) for x, y in bottom], [(x, y, z[1]) for x, y in top], skin)

    def extrude(self, profile: Sequence[Flat], y: Span, skin: Skin | str) -> None:
        """The profile is in X and Z."""
        self.loft([(x, y[0], z) for x, z in profile], [(x, y[1], z) for x, z in profile], skin)

    def box(self, x: Span, y: Span, z: Span, skin: Skin | str) -> None:
        self.prism([(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])], z, skin)

    def board(self, x: Span, y: Span, z: Span, picture: Picture, edge: str) -> None:
        """A box with a picture on its front, or on its top if it lies flat."""
        lies = z[1] - z[0] < y[1] - y[0]
        self.box(x, y, z, Skin(edge, top=picture.name) if lies else Skin(edge, front=picture.name))
        scale = (x[1] - x[0]) / picture.pixels[0], (y[1] - y[0] if lies else z[1] - z[0]) / picture.pixels[1]
        anchor = self.place((x[0], y[1], z[1]))
        self.owner.brushes[-1] = [replace(face, anchor=anchor, scale=scale) for face in self.owner.brushes[-1]]

    def enclose(self, x: Span, y: Span, z: Span) -> None:
        """Surrounds this space with sky."""
        wide, deep = (x[0] - 16, x[1] + 16), (y[0] - 16, y[1] + 16)
        for end, step in ((0, -16), (1, 16)):
            self.box((x[end], x[end] + step), deep, z, "sky")
            self.box(x, (y[end], y[end] + step), z, "sky")
            self.box(wide, deep, (z[end], z[end] + step), "sky")


def new_map(**keys: Value) -> Site:
    world = Entity({"classname": "worldspawn", "mapversion": 220, **keys})
    return Site([world], world)


def map_lines(site: Site, name: str, eyes: Sequence[Point]) -> Iterator[str]:
    yield f"// Game: Generic\n// Format: Valve\n// Made by content/tools/make_{name}_map.py"
    for entity in site.entities:
        is_still = entity.keys["classname"] in ("worldspawn", "func_group")
        yield "{"
        yield from (f'"{key}" "{text_of(value)}"' for key, value in entity.keys.items())
        for brush in entity.brushes:
            yield "{"
            for face in brush:
                is_unseen = is_still and face.texture not in TOOLS and not face.is_seen_from(eyes)
                yield (replace(face, texture=HIDDEN) if is_unseen else face).text()
            yield "}"
        yield "}"


def save(site: Site, name: str, reach: tuple[Span, Span, Span]) -> None:
    """Faces that turn away from all of `reach`, where eyes can be, are not drawn. `--check` only compares."""
    path = MAPS / f"{name}.map"
    eyes = [site.place(corner) for corner in product(reach[0], reach[1], reach[2])]
    text = "\n".join(map_lines(site, name, eyes)) + "\n"
    if "--check" not in sys.argv:
        path.write_text(text, encoding="utf-8")
    elif path.read_text(encoding="utf-8") != text:
        sys.exit(f"{path} is not what its script makes: run `make maps`")
