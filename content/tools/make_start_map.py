#!/usr/bin/env python3
"""Writes content/maps/start.map, a small playground for every kind of movement."""

from collections.abc import Iterator
from pathlib import Path

Point = tuple[int, int, int]
Face = tuple[Point, Point, Point]  # Clockwise from outside
Span = tuple[int, int]

HALF = 1280  # From the middle of the courtyard to its walls
BOTTOM, PARAPET, SKY = -192, 256, 1280
POOL_X, POOL_Y, POOL_FLOOR = (256, 768), (-768, -384), -128
TOWER_TOP = 512
TELEPORTER, JUMP_PAD = ((16, 80), (-304, -240)), ((-352, -288), (128, 192))
DAY = {
    "_sunlight": "175",
    "_sunlight_color": "255 238 205",
    "_sunlight_mangle": "-58 -42 0",
    "_sunlight2": "150",
    "_sunlight2_color": "205 222 255",
    "_anglescale": "0.8",
    "_minlight": "48",
}
DOOR_SOUNDS = {"noise1": "door/move", "noise2": "door/stop"}


def brush(faces: list[Face], textures: list[str]) -> str:
    lines = [
        " ".join(f"( {x} {y} {z} )" for x, y, z in face) + f" {texture} 0 0 0 1 1"
        for face, texture in zip(faces, textures, strict=True)
    ]
    return "\n".join(["{", *lines, "}"])


def box(x: Span, y: Span, z: Span, sides: str, top: str = "") -> str:
    (x0, x1), (y0, y1), (z0, z1) = x, y, z
    faces: list[Face] = [
        ((x0, y0, z0), (x0, y1, z0), (x0, y0, z1)),
        ((x1, y0, z0), (x1, y0, z1), (x1, y1, z0)),
        ((x0, y0, z0), (x0, y0, z1), (x1, y0, z0)),
        ((x0, y1, z0), (x1, y1, z0), (x0, y1, z1)),
        ((x0, y0, z0), (x1, y0, z0), (x0, y1, z0)),
        ((x0, y0, z1), (x0, y1, z1), (x1, y0, z1)),
    ]
    return brush(faces, [sides] * 5 + [top or sides])


def ridge(x: Span, y: Span, peak_y: int, height: int, texture: str) -> str:
    """A triangular prism that lies on the ground along X."""
    (x0, x1), (y0, y1) = x, y
    faces: list[Face] = [
        ((x0, y0, 0), (x0, y1, 0), (x0, y0, height)),
        ((x1, y0, 0), (x1, y0, height), (x1, y1, 0)),
        ((x0, y0, 0), (x0, peak_y, height), (x1, y0, 0)),
        ((x0, y1, 0), (x1, y1, 0), (x0, peak_y, height)),
        ((x0, y0, 0), (x1, y0, 0), (x0, y1, 0)),
    ]
    return brush(faces, [texture] * 5)


def courtyard() -> Iterator[str]:
    inside, outside = (-HALF, HALF), (-HALF - 32, HALF + 32)
    low, high = (-HALF - 32, -HALF), (HALF, HALF + 32)
    yield box((-HALF, POOL_X[0]), inside, (BOTTOM, 0), "dev/light", "dev/grey")
    yield box((POOL_X[1], HALF), inside, (BOTTOM, 0), "dev/light", "dev/grey")
    yield box(POOL_X, (-HALF, POOL_Y[0]), (BOTTOM, 0), "dev/light", "dev/grey")
    yield box(POOL_X, (POOL_Y[1], HALF), (BOTTOM, 0), "dev/light", "dev/grey")
    for z, texture in (((BOTTOM, 32), "dev/dark"), ((32, PARAPET), "dev/light"), ((PARAPET, SKY), "sky")):
        for x, y in ((low, outside), (high, outside), (inside, low), (inside, high)):
            yield box(x, y, z, texture)
    yield box(outside, outside, (SKY, SKY + 32), "sky")


def pool() -> Iterator[str]:
    yield box(POOL_X, POOL_Y, (BOTTOM, POOL_FLOOR), "dev/light")
    yield box(POOL_X, POOL_Y, (POOL_FLOOR, -8), "nodraw", "dev/water")
    for step in range(7):
        x = POOL_X[0] + 24 * step
        yield box((x, x + 24), (POOL_Y[1] - 96, POOL_Y[1]), (POOL_FLOOR, -16 * (step + 1)), "dev/light")


def terrace() -> Iterator[str]:
    """Stairs, steps of the greatest height that a player walks up, and a slope, all to one platform."""
    yield box((512, 832), (-128, 256), (0, 144), "dev/dark", "dev/orange")
    for step in range(18):
        yield box((224 + 16 * step, 240 + 16 * step), (-128, 32), (0, 8 * (step + 1)), "dev/light", "dev/orange")
    for step in range(8):
        yield box((256 + 32 * step, 288 + 32 * step), (96, 256), (0, 18 * (step + 1)), "dev/light", "dev/blue")
    yield ridge((640, 832), (256, 544), 256, 144, "dev/orange")


def crouch_tunnel() -> Iterator[str]:
    yield box((-384, -128), (-512, -480), (0, 48), "dev/red")
    yield box((-384, -128), (-416, -384), (0, 48), "dev/red")
    yield box((-384, -128), (-512, -384), (48, 64), "dev/red")


def jump_boxes() -> Iterator[str]:
    """The taller ones need a ducked jump, or a hop from the one before."""
    for index, height in enumerate((24, 40, 54, 72, 104)):
        x = -448 + 128 * index
        yield box((x, x + 64), (320, 384), (0, height), "dev/green")


def surf_tower() -> Iterator[str]:
    """A ladder leads to the top, from where a player drops onto a 60 degree ramp."""
    yield box((-1152, -896), (768, 1152), (0, TOWER_TOP), "dev/dark", "dev/orange")
    yield box((-1048, -1000), (764, 768), (0, TOWER_TOP), "ladder")
    for x in (-1048, -1004):
        yield box((x, x + 4), (765, 768), (0, TOWER_TOP), "dev/orange")
    for z in range(14, TOWER_TOP, 16):
        yield box((-1044, -1004), (766, 768), (z, z + 2), "dev/orange")
    yield ridge((-832, 896), (736, 1184), 960, 388, "dev/blue")


def hop_lane() -> Iterator[str]:
    """The gaps grow, so a player must keep gaining speed."""
    yield box((-1216, 1216), (-1184, -992), (0, 2), "dev/dark")
    x = -1152
    for gap in range(96, 240, 16):
        yield box((x, x + 96), (-1136, -1040), (2, 26), "dev/light", "dev/orange")
        x += 96 + gap


def entity(keys: dict[str, str], brushes: list[str]) -> str:
    return "\n".join(["{", *(f'"{key}" "{value}"' for key, value in keys.items()), *brushes, "}"])


def hut() -> Iterator[str]:
    """Its doorway faces the start, and the teleporter's pad is inside."""
    yield box((-96, -80), (-368, -304), (0, 128), "dev/orange")
    yield box((-96, -80), (-240, -176), (0, 128), "dev/orange")
    yield box((-96, -80), (-304, -240), (104, 128), "dev/orange")
    yield box((-80, 96), (-368, -352), (0, 128), "dev/orange")
    yield box((-80, 96), (-192, -176), (0, 128), "dev/orange")
    yield box((80, 96), (-352, -192), (0, 128), "dev/orange")
    yield box((-104, 104), (-376, -168), (128, 140), "dev/dark")


def pads() -> Iterator[str]:
    yield box(*TELEPORTER, (0, 2), "dev/blue")
    yield box(*JUMP_PAD, (0, 2), "dev/red")


def machines() -> Iterator[str]:
    """A button opens the hut, whose teleporter leads to the tower. A lift and a jump pad lead to the terrace."""
    yield entity(
        {"classname": "func_door", "targetname": "hut_door", "angle": "-2", "lip": "1", "speed": "150", "wait": "4"}
        | DOOR_SOUNDS,
        [box((-92, -84), (-304, -240), (0, 104), "dev/blue")],
    )
    yield entity(
        {"classname": "func_button", "spawnflags": "1280", "lip": "2", "OnPressed": "hut_door,Open,,0,-1"}
        | {"sounds": "1"},
        [box((-104, -96), (-220, -196), (48, 72), "dev/green")],
    )
    yield entity({"classname": "trigger_teleport", "target": "tower_top"}, [box(*TELEPORTER, (2, 64), "trigger")])
    yield entity(
        {"classname": "info_teleport_destination", "targetname": "tower_top", "origin": f"-1024 1040 {TOWER_TOP}"}, []
    )
    yield entity(
        {"classname": "func_door", "targetname": "lift", "spawnflags": "1024", "angle": "-1", "lip": "8", "wait": "2"}
        | DOOR_SOUNDS,
        [box((512, 640), (-256, -128), (-136, 8), "dev/light", "dev/green")],
    )
    yield entity(
        {"classname": "trigger_catapult", "launchTarget": "terrace", "playerSpeed": "600"},
        [box(*JUMP_PAD, (2, 8), "trigger")],
    )
    yield entity({"classname": "info_target", "targetname": "terrace", "origin": "576 160 144"}, [])


def gate() -> Iterator[str]:
    yield box((-388, -380), (-736, -704), (0, 124), "dev/light")
    yield box((-388, -380), (-656, -624), (0, 124), "dev/light")
    yield box((-388, -380), (-704, -656), (108, 124), "dev/light")


def props() -> Iterator[str]:
    """A store of crates and barrels by a gate whose door opens away from its user."""

    def prop(classname: str, model: str, origin: str, **keys: str) -> str:
        return entity({"classname": classname, "model": f"models/{model}.gltf", "origin": origin, **keys}, [])

    yield prop("prop_door_rotating", "door", "-384 -704 54", spawnflags="8192", speed="150", returndelay="6")
    yield prop("prop_static", "crate", "-424 -584 24", modelscale="1.5")
    yield prop("prop_static", "crate", "-424 -584 64", angles="0 25 0")
    yield prop("prop_static", "crate", "-476 -572 16", angles="0 -15 0")
    yield prop("prop_static", "barrel", "-416 -768 22")
    yield prop("prop_static", "barrel", "-456 -784 14", angles="0 30 90")
    yield prop("prop_dynamic", "ball", "-424 -584 92", health="20")


def loose_props() -> Iterator[str]:
    """Crates to topple, a barrel and a ball to roll, a safe that stays put, and things afloat."""

    def prop(model: str, origin: str, mass: str, **keys: str) -> str:
        common = {"classname": "prop_physics", "model": f"models/{model}.gltf", "origin": origin, "mass": mass}
        return entity(common | keys, [])

    for origin in ("-560 176 16", "-560 212 16", "-560 248 16", "-560 194 48", "-560 230 48", "-560 212 80"):
        yield prop("crate", origin, "30")
    yield prop("barrel", "-520 -176 22", "40")
    yield prop("ball", "-580 -128 16", "4", surfaceprop="rubber")
    yield prop("crate", "440 -620 0", "30", angles="10 30 0")
    safe = box((-520, -480), (-272, -232), (0, 48), "dev/dark")
    yield entity({"classname": "func_physbox", "mass": "500", "surfaceprop": "metal"}, [safe])
    raft = box((560, 688), (-680, -584), (-16, -4), "dev/orange")
    yield entity({"classname": "func_physbox", "surfaceprop": "wood"}, [raft])


def ambience() -> Iterator[str]:
    """Wind, which is stronger on the tower, the pool's lapping, and the teleporter's hum."""
    for sound, origin, volume, radius in (
        ("wind", "0 0 64", "1", ""),
        ("wind", f"-1024 960 {TOWER_TOP + 128}", "4", "1100"),
        ("water", "512 -576 8", "6", "900"),
        ("hum", "48 -272 32", "5", "700"),
    ):
        reach = {"radius": radius} if radius else {"spawnflags": "1", "pitch": "80"}
        keys = {"classname": "ambient_generic", "message": f"ambient/{sound}", "origin": origin, "health": volume}
        yield entity(keys | reach, [])


def lamps() -> Iterator[str]:
    """For where the sun does not reach: the hut, the teleporter's pad and the pool's floor."""
    for origin, value, color in (
        ("-16 -272 104", "170", "255 214 160"),
        ("48 -272 24", "140", "110 170 255"),
        ("560 -608 -72", "200", "150 230 255"),
    ):
        yield entity({"classname": "light", "origin": origin, "light": value, "_color": color}, [])


def main() -> None:
    parts = (courtyard, pool, terrace, crouch_tunnel, jump_boxes, surf_tower, hop_lane, hut, gate, pads)
    blocks = [
        "// Game: Generic\n// Format: Standard\n// Made by content/tools/make_start_map.py",
        entity({"classname": "worldspawn", "message": "Playground"} | DAY, [text for part in parts for text in part()]),
        entity({"classname": "info_player_start", "origin": "-768 0 0", "angle": "0"}, []),
        *machines(),
        *props(),
        *loose_props(),
        *ambience(),
        *lamps(),
    ]
    path = Path(__file__).resolve().parent.parent / "maps" / "start.map"
    path.write_text("\n".join(blocks) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
