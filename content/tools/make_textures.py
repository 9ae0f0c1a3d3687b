#!/usr/bin/env python3
"""Writes the maps' textures, their shader script and the sky, under content/."""

import math
import struct
import zlib
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path

from brushwork import Point, dot, polar, unit
from lettering import Stroke, strokes, width_of
from map_look import ACCENTS, GRAPHITE, SIGN_PIXELS, SIGNS, SUN_ELEVATION, SUN_YAW, WHITE, Rgb

Painter = Callable[[int, int], Rgb]

CONTENT = Path(__file__).resolve().parent.parent
WARM: Rgb = (216, 211, 202)
INK: Rgb = (34, 37, 44)


def write_png(name: str, size: tuple[int, int], painter: Painter) -> None:
    """With a palette if the colours fit one, and otherwise as each row's difference from the one above."""
    rows = [[bytes(min(255, max(0, round(c))) for c in painter(x, y)) for x in range(size[0])] for y in range(size[1])]
    palette = {color: index for index, color in enumerate(sorted({color for row in rows for color in row}))}
    has_palette = len(palette) <= 256
    if has_palette:
        data = b"".join(b"\0" + bytes(palette[color] for color in row) for row in rows)
    else:
        lines = [bytes(3 * size[0]), *(b"".join(row) for row in rows)]
        data = b"".join(b"\2" + bytes((b - a) % 256 for a, b in zip(*pair)) for pair in zip(lines, lines[1:]))
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", *size, 8, 3 if has_palette else 2, 0, 0, 0),
        *([b"PLTE" + b"".join(palette)] if has_palette else []),
        b"IDAT" + zlib.compress(data, 9),
        b"IEND",
    ]
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    path = CONTENT / f"{name}.png"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + b"".join(framed))


def mix(a: Rgb, b: Rgb, share: float) -> Rgb:
    share = min(1, max(0, share))
    return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share, a[2] + (b[2] - a[2]) * share


def lift(color: Rgb, levels: float) -> Rgb:
    whole = round(levels)
    return color[0] + whole, color[1] + whole, color[2] + whole


def ease(low: float, high: float, value: float) -> float:
    share = min(1, max(0, (value - low) / (high - low)))
    return share * share * (3 - 2 * share)


@cache
def chance(x: int, y: int) -> float:
    """From -1 to 1."""
    bits = zlib.crc32(struct.pack("<ii", x, y)) * 2654435761 % 2**32
    return (bits ^ bits >> 15) * 2246822519 % 2**32 / 2**31 - 1


def noise(x: float, y: float, period: int = 4096) -> float:
    left, top = math.floor(x), math.floor(y)
    across, down = ease(0, 1, x - left), ease(0, 1, y - top)
    x0, x1, y0, y1 = left % period, (left + 1) % period, top % period, (top + 1) % period
    upper = chance(x0, y0) * (1 - across) + chance(x1, y0) * across
    return upper * (1 - down) + (chance(x0, y1) * (1 - across) + chance(x1, y1) * across) * down


def mottle(x: int, y: int, side: int) -> float:
    return 1.6 * noise(x / 32, y / 32, side // 32) + 1.1 * noise(x / 8, y / 8, side // 8)


def panels(color: Rgb, width: int, height: int, has_ties: bool, x: int, y: int) -> Rgb:
    """Slabs of slightly different tones, with a groove and a bevel between them."""
    u, v = x % width, y % height
    edge = min(u, v, width - 1 - u, height - 1 - v)
    levels = 4 * chance(x // width + 7, y // height) + mottle(x, y, 512)
    levels += -0.24 * color[1] if edge == 0 else (7 if min(u, v) == 1 else -8) if edge == 1 else 0
    if has_ties:
        levels -= 44 * (1 - ease(2, 3.6, math.hypot(min(u, width - 1 - u) - 20, min(v, height - 1 - v) - 20)))
    return lift(color, levels)


def plain(color: Rgb, x: int, y: int) -> Rgb:
    return lift(color, 0.7 * mottle(x, y, 128))


def flat(color: Rgb, _x: int, _y: int) -> Rgb:
    return color


def deck(x: int, y: int) -> Rgb:
    """Plates with rows of raised lozenges."""
    if min(x, y, 127 - x, 127 - y) == 0:
        return 74, 79, 88
    u, v = (x + 8 * (y // 16 % 2)) % 16 - 7.5, y % 16 - 7.5
    return lift((122, 129, 140), (16 if v < 0 else -14) * (1 - ease(0.6, 1.6, math.hypot(max(abs(u) - 3, 0), v))))


def hazard(x: int, y: int) -> Rgb:
    return mix(GRAPHITE, ACCENTS["orange"], (abs((x + y) % 64 - 31.5) - 15) / 2)


def surf(accent: Rgb, x: int, y: int) -> Rgb:
    line = min(x, 255 - x, y, 255 - y)
    return mix(accent, WHITE, 0.75 if line < 2 else 0.16 if min(x % 64, y % 64) < 2 else 0)


def pad(x: int, y: int) -> Rgb:
    reach = math.hypot(x - 127.5, y - 127.5)
    rings = max(1 - ease(half - 1, half + 1, abs(reach - at)) for at, half in ((0, 22), (52, 9), (86, 6), (114, 3)))
    return mix(INK, mix(ACCENTS["teal"], WHITE, 0.45 - reach / 256), rings)


def shimmer(accent: Rgb, x: int, y: int) -> Rgb:
    streak = noise(x / 4, y / 64 * 1, 32) * 0.5 + 0.5
    streak = streak * (0.5 + 0.5 * math.sin(y * math.tau / 128 + 6 * chance(x // 4, 3)))
    return mix(mix(accent, INK, 0.45), mix(accent, WHITE, 0.1), round(streak * 40) / 40)


def ripples(x: int, y: int) -> Rgb:
    crest = 1 - min(1, 3.2 * abs(noise(x / 32, y / 32, 4) + 0.4 * noise(x / 16, y / 16, 8)))
    return mix((44, 160, 184), (150, 224, 232), round(crest * crest * 24) / 32)


def target(x: int, y: int) -> Rgb:
    reach = math.hypot(x - 63.5, y - 63.5)
    return mix(WHITE, ACCENTS["red"], (abs(reach % 24 - 12) - 5.5) * (reach < 60))


def ink_of(lines: Iterator[Stroke], half: float) -> dict[tuple[int, int], float]:
    cover: dict[tuple[int, int], float] = {}
    for x0, y0, x1, y1 in lines:
        dx, dy = x1 - x0, y1 - y0
        for y in range(int(min(y0, y1) - half - 1), int(max(y0, y1) + half + 2)):
            for x in range(int(min(x0, x1) - half - 1), int(max(x0, x1) + half + 2)):
                along = min(1, max(0, ((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy)))
                distance = math.hypot(x - x0 - along * dx, y - y0 - along * dy)
                cover[x, y] = max(cover.get((x, y), 0), round(8 * min(1, half + 0.5 - distance)) / 8)
    return cover


def sign(title: str, line: str, accent: Rgb) -> Painter:
    middle, size = SIGN_PIXELS[0] / 2, 7.6 if line else min(10, 420 / width_of(title))
    baseline = 66 if line else 62 + 3 * size
    large = ink_of(strokes(title, middle - width_of(title) * size / 2, baseline, size), size * 0.52)
    small = ink_of(strokes(line, middle - width_of(line) * 1.6, 105, 3.2), 1.7)

    def paint(x: int, y: int) -> Rgb:
        ground = accent if y >= 120 else mix(INK, mix(accent, WHITE, 0.3), small.get((x, y), 0))
        return mix(ground, WHITE, large.get((x, y), 0))

    return paint


SUN: Point = (*polar(polar(1, SUN_ELEVATION)[0], SUN_YAW), polar(1, SUN_ELEVATION)[1])
HAZE: Rgb = (226, 232, 240)


def billows(x: float, y: float) -> float:
    return sum(noise(x * 2**octave + 17 * octave, y * 2**octave) * 0.5**octave for octave in range(4))


def sky_color(way: Point) -> Rgb:
    """Thin clouds above, a sea of cloud below, and far peaks between."""
    x, y, rise = way
    if rise >= 0:
        color = mix(mix((46, 104, 200), (112, 170, 232), (1 - rise) ** 2), HAZE, (1 - rise) ** 9)
        cloud = billows(1.1 * x / (rise + 0.16) + 40, 2.2 * y / (rise + 0.16) + 9)
        color = mix(color, (252, 250, 246), 0.85 * ease(0.25, 1.1, cloud) * ease(0.04, 0.25, rise))
        near = max(0, dot(way, SUN))
        color = mix(color, (255, 246, 224), 0.5 * near**24 + 1.2 * near**600)
    else:
        cloud = billows(2 * x / (0.1 - rise) + 80, 2 * y / (0.1 - rise) + 80)
        color = mix(HAZE, mix((150, 176, 214), (244, 242, 242), ease(-1.1, 0.9, cloud)), ease(0, 0.25, -rise))
    if -0.06 < rise < 0.16:
        level = math.hypot(x, y)
        for row, (height, rock) in enumerate(((0.1, (170, 192, 224)), (0.06, (136, 162, 204)))):
            peak = height * (0.95 - 1.25 * abs(billows(3 * x / level + 9 + 31 * row, 3 * y / level + 9)))
            color = mix(color, rock, ease(0, 0.004, peak - rise) * ease(-0.025 - 0.02 * row, 0.06, rise))
    return color


def write_sky() -> None:
    faces: dict[str, Callable[[float, float], Point]] = {
        "rt": lambda u, v: (1, -u, -v), "lf": lambda u, v: (-1, u, -v), "bk": lambda u, v: (u, 1, -v),
        "ft": lambda u, v: (-u, -1, -v), "up": lambda u, v: (v, -u, 1), "dn": lambda u, v: (-v, -u, -1),
    }  # fmt: skip
    for name, way in faces.items():
        side = 256 if name in ("up", "dn") else 512
        half = (side - 1) / 2
        write_png(f"env/day_{name}", (side, side), lambda x, y: sky_color(unit(way(x / half - 1, y / half - 1))))


def shader(name: str, stages: list[list[str]], *keywords: str) -> str:
    lines = [*keywords, *(line for stage in stages for line in ("{", *(f"    {word}" for word in stage), "}"))]
    return "\n".join([f"textures/flywheel/{name}", "{", *(f"    {line}" for line in lines), "}"])


def shaders() -> Iterator[str]:
    """What shines by itself. `glow_` lights its surroundings, and `lit_` does not."""

    def image(name: str) -> str:
        return f"map textures/flywheel/{name}.png"

    for color in ("white", *ACCENTS):
        strength = 3600 if color == "white" else 700
        yield shader(f"glow_{color}", [[image(f"glow_{color}")]], f"q3map_surfaceLight {strength}")
        yield shader(f"lit_{color}", [[image(f"glow_{color}")]])
    for color in ("teal", "orange"):
        picture = image(f"portal_{color}")
        over = [
            picture,
            "blendFunc add",
            "tcMod scale 0.6 0.3",
            "tcMod scroll 0.02 0.35",
            "rgbGen const ( 0.6 0.6 0.6 )",
        ]
        yield shader(
            f"portal_{color}", [[picture, "tcMod scale 1 0.5", "tcMod scroll 0 0.2"], over], "q3map_surfaceLight 90"
        )
    for name in ("black", "target", *(f"sign_{name}" for name in SIGNS)):
        yield shader(name, [[image(name)]])
    yield shader("pad", [[image("pad"), "rgbGen wave sin 0.85 0.15 0 1"]])
    water = [
        [
            image("pool"),
            "blendFunc blend",
            f"alphaGen const {alpha}",
            f"tcMod scale {scale} {scale}",
            f"tcMod scroll {drift}",
        ]
        for alpha, scale, drift in ((0.45, 0.5, "0.03 0.02"), (0.3, 0.35, "-0.02 0.015"))
    ]
    yield shader("pool", water, "surfaceparm water", "surfaceparm nonsolid", "surfaceparm trans", "cull none")


def textures() -> Iterator[tuple[str, int, Painter]]:
    yield "concrete", 512, partial(panels, WARM, 256, 128, True)
    yield "concrete_cool", 512, partial(panels, (166, 173, 184), 128, 256, False)
    yield "tile", 512, partial(panels, (182, 183, 184), 128, 128, False)
    yield "tile_dark", 512, partial(panels, (128, 135, 147), 128, 128, False)
    yield "plaster", 128, partial(plain, (224, 221, 214))
    yield "metal_trim", 128, partial(plain, (66, 70, 79))
    yield "metal_deck", 128, deck
    yield "hazard", 64, hazard
    yield "black", 8, partial(flat, INK)
    yield "glow_white", 8, partial(flat, (255, 246, 228))
    yield "pad", 256, pad
    yield "pool", 128, ripples
    yield "target", 128, target
    for name, accent in ACCENTS.items():
        yield f"paint_{name}", 128, partial(plain, mix(accent, GRAPHITE, 0.06))
        yield f"glow_{name}", 8, partial(flat, lift(mix(accent, WHITE, 0.08), 24))
    for name in ("teal", "orange"):
        yield f"portal_{name}", 128, partial(shimmer, ACCENTS[name])
        yield f"surf_{name}", 256, partial(surf, mix(ACCENTS[name], GRAPHITE, 0.1))


def main() -> None:
    for name, side, painter in textures():
        write_png(f"textures/flywheel/{name}", (side, side), painter)
    for name, (title, line, accent) in SIGNS.items():
        write_png(f"textures/flywheel/sign_{name}", SIGN_PIXELS, sign(title, line, ACCENTS[accent]))
    (CONTENT / "scripts").mkdir(exist_ok=True)
    script = "\n".join(["// Made by content/tools/make_textures.py", *shaders()]) + "\n"
    (CONTENT / "scripts" / "flywheel.shader").write_text(script, encoding="utf-8")
    write_sky()


if __name__ == "__main__":
    main()
