#!/usr/bin/env python3
"""Writes content/maps/start.map: an open hall with a pool, six bays of exhibits, a railway on top, and two portals."""

from architecture import (
    COOL, DECK, HAZARD, PLAIN, SLATE, TILE, TRIM, WALL, arch, band, block, ceiling_light, daylit_map, flywheel, hoop,
    inlay, map_portal, parapet, pier, sconce, sign, spire, stairs, strip,
)  # fmt: skip
from brushwork import HIDDEN, Picture, Point, Site, Skin, Span, Value, around, chamfered, polar, polygon, save

END, NAVE, SIDE = 832, 384, 896  # From the middle to the end walls, the bays' arches, and their back walls
BAY, DEPTH = 384, SIDE - NAVE
CEILING, ROOF, SKY = 264, 288, 1280
POOL_X, POOL_Y, POOL_FLOOR = (-224, 416), around(0, 128), -112
TRACK_X, TRACK_Y, TRACK_CUT = 704, 576, 128
LIFT_X, LIFT_Y = around(BAY, 64), (SIDE - 128, SIDE)
DOOR_SOUNDS: dict[str, Value] = {"noise1": "door/move", "noise2": "door/stop"}


def caption(site: Site, name: str, text: str, x: Span, y: Span, seconds: float = 4) -> None:
    """Text for whoever walks in."""
    keys: dict[str, Value] = {"y": 0.7, "fadein": 0.3, "fadeout": 0.6, "holdtime": seconds}
    site.point("game_text", (x[0], y[0], 32), targetname=f"{name}_text", message=text, **keys)
    site.entity("trigger_multiple", OnStartTouch=f"{name}_text,Display").box(x, y, (0, 96), "trigger")


def button(site: Site, **keys: Value) -> None:
    """On a wall at Y = 0."""
    site.box(around(0, 16), (-2, 0), (40, 72), TRIM)
    pushed = site.entity(
        "func_button", spawnflags=1024 + 512, movedir=(0, (site.yaw + 90) % 360, 0), lip=1, sounds=1, **keys
    )
    pushed.box(around(0, 10), (-6, -2), (46, 66), "lit_teal")


def prop(site: Site, model: str, origin: Point, mass: float, yaw: float = 0, **keys: Value) -> None:
    site.point("prop_physics", origin, yaw, model=f"models/{model}.gltf", mass=mass, **keys)


def ground(site: Site) -> None:
    floor, paving = site.texels(8), Skin(COOL, top=TILE)
    for span in ((-END, POOL_X[0]), (POOL_X[1], END)):
        floor.box(span, POOL_Y, (-128, 0), paving)
    for side in (-1, 1):
        floor.box(around(0, END), around(side * 256, 128), (-128, 0), paving)
        floor.box(around(0, END), around(side * 340, 44), (-16, 0), SLATE)
        floor.box(around(0, END), around(side * 292, 4), (-16, 0), "paint_orange")
        site.box(around(0, END), around(side * (NAVE + DEPTH / 2), DEPTH / 2), (-128, 0), Skin(COOL, top=TILE))
        floor.box((POOL_X[0] - 24, POOL_X[1] + 24), around(side * 140, 12), (-16, 0), TRIM)
    for x in (POOL_X[0] - 12, POOL_X[1] + 12):
        floor.box(around(x, 12), POOL_Y, (-16, 0), TRIM)
    emblem = floor.at(x=-432)
    emblem.prism(polygon(96, 16), (-16, 0), "paint_orange")
    emblem.prism(polygon(80, 16), (-16, 0), TRIM)
    for yaw in range(0, 360, 60):
        spoke = (polar(reach, yaw + angle) for reach, angle in ((16, -30), (74, 12), (74, 24), (16, 30)))
        emblem.prism([(round(x), round(y)) for x, y in spoke], (-16, 0), PLAIN)
    emblem.prism(polygon(12, 12), (-16, 0), "paint_teal")


def pool(site: Site) -> None:
    site.box(POOL_X, POOL_Y, (-128, POOL_FLOOR), TILE)
    site.box(POOL_X, POOL_Y, (POOL_FLOOR, -8), Skin(HIDDEN, top="pool"))
    for x, yaw in ((POOL_X[0] + 144, 180), (POOL_X[1] - 144, 0)):
        stairs(site.at(x, 0, POOL_FLOOR, yaw), POOL_Y, 96, 24)
    for yaw in (0, 180):
        wall = site.at(96, yaw=yaw).at(y=128)
        strip(wall, around(0, 160), (-84, -80), "teal")
    ladder = site.at(96, 128)
    ladder.box(around(0, 20), (-4, 0), (POOL_FLOOR, 0), "ladder")
    for x in (-18, 18):
        ladder.box(around(x, 2), (-3, 0), (POOL_FLOOR, 0), "paint_orange")
    for z in range(POOL_FLOOR + 14, 0, 16):
        ladder.box(around(0, 16), (-2, 0), (z, z + 2), "paint_orange")
    prop(site, "crate", (200, -56, 0), 30, 30)
    prop(site, "ball", (-20, 60, 0), 4, surfaceprop="rubber")
    site.point("ambient_generic", (96, 0, 8), message="ambient/water", health=4, radius=700)
    caption(site.at(z=-104), "water", "Water: hold jump to swim up. Props float.", POOL_X, POOL_Y)


def wing(site: Site) -> None:
    """Three bays under a terrace, on the +Y side."""
    for x in (-BAY, 0, BAY):
        here = site.at(x, NAVE)
        arch(here, BAY / 2 - 32, 120, 88, CEILING, (0, 32), Skin(WALL, bottom="paint_orange"), 12)
        for y in (144, 344):
            ceiling_light(here.at(y=y, z=CEILING - 20), around(0, 96), around(0, 6))
            here.box(around(0, 176), around(y, 12), (CEILING - 20, CEILING), PLAIN)
        parapet(here.at(z=ROOF), around(0, BAY / 2 - 36), (8, 24))
    for x in (-576, -192, 192, 576):
        post = site.at(x, NAVE + 16)
        pier(post, 36, ROOF + 64)
        sconce(post.at(y=-36), (56, 232), "teal")
        post.prism(chamfered(around(0, 39), around(0, 39), 10), (ROOF + 64, ROOF + 76), TRIM)
        for z, skin in (((0, CEILING), WALL), ((0, 16), TRIM), ((64, 76), "paint_orange")):
            post.box(around(0, 16), (36, DEPTH - 16), z, skin)
    for side in (-1, 1):
        x0, x1 = sorted((side * 592, side * END))
        site.box((x0, x1), (NAVE, SIDE), (0, CEILING), WALL)
        site.box((x0, x1), (NAVE, NAVE + 16), (0, 16), TRIM)
        spire(site.at(side * (END + 48), SIDE + 48).texels(48), 80, (ROOF - 32, 864), "orange")
    for z, skin in (((0, ROOF + 40), COOL), ((0, 16), TRIM)):
        site.box(around(0, END), (SIDE, SIDE + 32), z, skin)
    site.box(around(0, END), (SIDE - 2, SIDE + 34), (ROOF + 40, ROOF + 46), TRIM)
    site.box(around(0, END), (SIDE, SIDE + 32), (ROOF, SKY), "clip")


def terraces(site: Site) -> None:
    roof, z, skin = site.texels(12), (CEILING, ROOF), Skin(TRIM, top=TILE, bottom=PLAIN)
    roof.box(around(0, END), (-SIDE, 4 - NAVE), z, skin)
    roof.box(around(0, END), (NAVE - 4, LIFT_Y[0]), z, skin)
    roof.box((-END, LIFT_X[0]), LIFT_Y, z, skin)
    roof.box((LIFT_X[1], END), LIFT_Y, z, skin)
    for span in ((-END, -616), (616, END)):
        roof.box(span, around(0, NAVE - 4), z, skin)
    for x in (-192, 192, 576):
        rib = site.at(x, 0, ROOF + 76, 90)
        hoop(rib, (380, 420), around(0, 20), Skin(PLAIN, bottom="paint_orange"), 32, range(1, 16))
        for y in (-400, 400):
            rib.box(around(y, 20), around(0, 20), (0, 42), PLAIN)


def end_wall(site: Site) -> None:
    for z, skin in (((0, ROOF + 40), COOL), ((0, 16), TRIM)):
        site.box(around(0, SIDE), (0, 32), z, skin)
    site.box(around(0, SIDE), (-2, 34), (ROOF + 40, ROOF + 46), TRIM)
    site.box(around(0, SIDE), (0, 32), (ROOF, SKY), "clip")
    ceiling_light(site.at(0, -152, CEILING), around(0, 96), around(0, 4))


def portals(site: Site) -> None:
    """The far end, under the wheel. content/settings.cfg lets maps set `bot_quota`."""
    site.point("point_servercommand", (0, -32, 32), targetname="server")
    for x, name, accent, bots in ((-208, "arena", "orange", 6), (208, "course", "teal", 0)):
        here = site.at(x, -96)
        here.extrude([(-128, 0), (128, 0), (128, CEILING), (-128, CEILING)], (0, 96), WALL)
        map_portal(here, accent, name, 80, 168, OnChangeLevel=f"server,Command,bot_quota {bots}")
        sign(here.at(z=224), name, 240)
    site.box(around(0, 232), (-224, -208), (CEILING - 4, ROOF + 96), "paint_orange")
    sign(site.at(0, -224, ROOF + 34), "flywheel", 448)
    site.texels(32).extrude([(-208, ROOF + 46), (208, ROOF + 46), (48, 680), (-48, 680)], (64, 96), WALL)
    flywheel(site.at(0, 36, 636), 272, 10)
    for x, accent in ((-56, "orange"), (56, "teal")):
        sconce(site.at(x), (40, 232), accent)


def railway(site: Site) -> None:
    corners = chamfered(around(0, TRACK_X), around(0, TRACK_Y), TRACK_CUT)
    inner = chamfered(around(0, TRACK_X - 16), around(0, TRACK_Y - 16), TRACK_CUT - 9)
    outer = chamfered(around(0, TRACK_X + 16), around(0, TRACK_Y + 16), TRACK_CUT + 9)
    rail = inlay(site)
    for i, (x, y) in enumerate(corners):
        rail.prism([inner[i - 1], outer[i - 1], outer[i], inner[i]], (0, 1), TRIM)
        site.point("path_track", (x, y, 0), targetname=f"track{i}", target=f"track{(i + 1) % len(corners)}")
    for stop in (0, 4):
        home = site.at(*corners[stop])
        keys: dict[str, Value] = {"speed": 140, "startspeed": 140, "wheels": 96, "spawnflags": 2 + 512}
        car = home.entity(
            "func_tracktrain", targetname=f"train{stop}", target=f"track{stop}", origin=home.origin, **keys
        )
        car.prism(chamfered(around(0, 88), around(0, 48), 16), (2, 16), Skin("paint_teal", top=DECK))
        for end in (-1, 1):
            car.extrude([(end * 72, 16), (end * 88, 16), (end * 80, 56), (end * 72, 56)], around(0, 32), "paint_teal")
            car.box(around(end * 76, 3), around(0, 3), (56, 128), TRIM)
        car.prism(chamfered(around(0, 88), around(0, 48), 16), (128, 136), Skin("paint_teal", top=PLAIN, bottom=PLAIN))
    stand = site.at(128, SIDE - 64)
    stand.box(around(0, 104), (0, 12), (0, 112), WALL)
    sign(stand.at(z=80), "train", 192)
    site.point("item_health_mega", (0, -SIDE + 96, 20))


def doors(bay: Site) -> None:
    """A partition with a pair of sliding doors and a hinged one."""
    wall = bay.at(y=256)
    for x in ((-176, -112), (16, 88), (136, 176)):
        wall.box(x, (0, 16), (0, CEILING), COOL)
    wall.box((-112, 16), (0, 16), (128, CEILING), COOL)
    wall.box((88, 136), (0, 16), (108, CEILING), COOL)
    wall.box((-120, 24), (-4, 0), (128, 140), HAZARD)
    for x, way in (((-112, -48), 180), ((-48, 16), 0)):
        keys: dict[str, Value] = {"movedir": (0, (bay.yaw + way) % 360, 0), "lip": 4, "speed": 120, "wait": 4}
        leaf = wall.entity("func_door", targetname="gate", **keys, **DOOR_SOUNDS)
        leaf.box(x, (4, 12), (0, 128), "paint_teal")
        leaf.box((x[0] + 12, x[1] - 12), (3, 13), (16, 112), PLAIN)
    button(wall.at(x=52), targetname="gate_button", OnPressed="gate,Open")
    button(wall.at(52, 16, yaw=180), OnPressed="gate,Open")
    wall.point(
        "prop_door_rotating", (88, 8, 54), -90, model="models/door.gltf", spawnflags=8192, speed=150, returndelay=6
    )
    sign(wall.at(z=188), "doors", 256)
    wall.point("item_armor_body", (-48, 160, 20))


def puzzle(bay: Site) -> None:
    """The tiles of scripts/tile_puzzle.lua."""
    bay.point("logic_script", (0, 288, 64), vscripts="tile_puzzle")
    frame = inlay(bay)
    frame.box(around(0, 128), around(288, 128), (0, 0.5), TRIM)
    for index in range(9):
        x, y = around(80 * (index % 3 - 1), 34), around(288 + 80 * (index // 3 - 1), 34)
        frame.box(x, y, (0.5, 1), SLATE)
        bay.entity("func_brush", targetname=f"tile_light{index + 1}", StartDisabled=1, Solidity=1).box(
            x, y, (1, 2), "lit_teal"
        )
        bay.entity("trigger_multiple", targetname=f"tile{index + 1}").box(
            (x[0] + 12, x[1] - 12), (y[0] + 12, y[1] - 12), (0, 8), "trigger"
        )
    bay.point("info_target", (0, 288, 220), targetname="puzzle_prize")
    for side in (-144, 144):
        bay.point("env_spark", (side, 480, 200), targetname="puzzle_sparks", Magnitude=3, TrailLength=2)


def lift(bay: Site) -> None:
    shaft = bay.at(y=DEPTH - 64)
    car = shaft.entity(
        "func_door", targetname="lift", movedir=(-90, 0, 0), lip=8 - ROOF + 8, speed=130, wait=3, **DOOR_SOUNDS
    )
    car.box(around(0, 63), around(0, 63), (0, 8), Skin(HAZARD, top=DECK))
    call = shaft.entity("trigger_multiple", OnTrigger="lift,Open,,0.4", wait=1)
    call.box(around(0, 32), around(0, 32), (8, 24), "trigger")
    for x in (-80, 80):
        shaft.box(around(x, 16), (32, 64), (0, CEILING), TRIM)
        strip(shaft.at(x, 32), around(0, 3), (24, CEILING - 24), "teal")


def store(bay: Site) -> None:
    for row in range(4):
        for column in range(4 - row):
            prop(bay, "crate", (-140 + 36 * column + 18 * row, 360, 16 + 32 * row), 30)
    for x, y in ((104, 400), (136, 352), (112, 200)):
        prop(bay, "barrel", (x, y, 22), 34)
    prop(bay, "ball", (-64, 136, 16), 4, surfaceprop="rubber")
    bay.point("prop_static", (-136, 472, 24), 0, model="models/crate.gltf", modelscale=1.5)


def shooting_range(bay: Site) -> None:
    """Targets that drop behind a wall when they are hit."""
    block(bay, (-144, -48), (112, 144), 40, "red")
    block(bay, (48, 144), (112, 144), 40, "red")
    bay.box(around(0, 176), (432, 448), (0, 64), Skin(TRIM, top=HAZARD))
    for number, x in enumerate((-104, 0, 104), 1):
        target = bay.entity(
            "func_button",
            targetname=f"target{number}",
            spawnflags=512,
            movedir=(90, 0, 0),
            speed=400,
            wait=2,
            lip=2,
            sounds=1,
        )
        target.board(around(x, 32), (456, 460), (66, 130), Picture("target", (128, 128)), "black")
    for x, classname in ((-96, "ammo_shells"), (0, "ammo_bullets"), (96, "ammo_rockets")):
        bay.point(classname, (x, 64, 20))


def effects(bay: Site) -> None:
    stage = bay.at(y=384)
    stage.prism(polygon(80), (0, 12), Skin(HAZARD, top=DECK))
    stage.point("env_explosion", (0, 0, 56), targetname="bang", iMagnitude=60, spawnflags=1 + 2)
    stage.point("env_physexplosion", (0, 0, 0), targetname="bang", magnitude=220, radius=160, spawnflags=1)
    stage.point("env_shake", (0, 0, 56), targetname="quake", amplitude=6, frequency=40, duration=1, radius=700)
    prop(stage, "ball", (24, -16, 28), 4, targetname="stage_ball", surfaceprop="rubber")
    for x, name in ((-128, "coil_left"), (128, "coil_right")):
        pier(stage.at(x, 64), 12, 112, TRIM)
        stage.at(x, 64).prism(polygon(8), (112, 128), "lit_teal")
        stage.point("env_spark", (x, 64, 120), targetname=name, MaxDelay=0.4, Magnitude=2, TrailLength=2)
        stage.at(x, -72).prism(polygon(16), (0, 8), Skin(HAZARD, top="black"))
        stage.point("env_steam", (x, -72, 8), angles=(-90, 0, 0), InitialState=1, Rate=16, StartSize=6, JetLength=128)
    arc: dict[str, Value] = {"LightningStart": "coil_left", "LightningEnd": "coil_right", "NoiseAmplitude": 10}
    stage.point("env_beam", (0, 64, 120), BoltWidth=3, rendercolor=(90, 240, 230), **arc)
    stage.point(
        "env_fade",
        (0, 0, 96),
        targetname="flash",
        duration=1.2,
        holdtime=0.1,
        rendercolor=(255, 255, 255),
        spawnflags=1 + 4,
    )
    wires: tuple[dict[str, Value], ...] = (
        {"OnPressed": "coil*,StartSpark", "OnPressed__2": "coil*,StopSpark,,4"},
        {"OnPressed": "bang,Explode", "OnPressed__2": "quake,StartShake"},
        {"OnPressed": "flash,Fade"},
    )
    for x, wire in zip((-96, 0, 96), wires):
        bay.box(around(x, 20), (160, 176), (0, 52), COOL)
        button(bay.at(x, 160, -24), **wire)


def exhibits(site: Site) -> None:
    bays = (
        (0, -BAY, "doors", doors, "Doors and buttons are wired with inputs and outputs."),
        (0, 0, "script", puzzle, "Each step flips a tile. The rules are in scripts/tile_puzzle.lua."),
        (0, BAY, "lift", lift, "Stand on the lift, and catch the train on the roof."),
        (180, BAY, "props", store, "Push the props, or carry one with the use key."),
        (180, 0, "range", shooting_range, "Try the weapons. A rocket at your feet lifts a jump."),
        (180, -BAY, "effects", effects, "A beam and steam. The buttons give sparks, a blast and a fade."),
    )
    for yaw, x, name, build, text in bays:
        bay = site.at(yaw=yaw).at(x, NAVE)
        build(bay)
        bay.point("light", (0, 352, 150), _light="255 248 240 40", _deviance=48)
        sign(bay.at(z=237), name, 192)
        if build not in (doors, lift):
            sign(bay.at(0, DEPTH, 196), name, 256)
        caption(bay, name, text, around(0, 160), (32, 96))


def entrance(site: Site) -> None:
    site.point("info_player_start", (-640, 0, 0), 0)
    for x, y in ((-640, 0), (-704, 96), (-704, -96), (-704, 192), (-704, -192), (-768, 0), (-640, 272), (-640, -272)):
        site.point("info_player_deathmatch", (x, y, 0), 0)
    for y, classname in ((224, "weapon_shotgun"), (-224, "weapon_rocketlauncher")):
        stand = site.at(-272, y)
        stand.taper(polygon(40), polygon(34), (0, 6), TRIM)
        band(inlay(stand), (24, 28), (6, 6.5), "lit_teal")
        stand.point(classname, (0, 0, 26))
    for y in (-128, 128):
        site.point("light", (-512, y, 220), _light="255 240 220 130", _deviance=64)
    sign(site.at(-END, 0, 160, 90), "flywheel", 384)


def main() -> None:
    site = daylit_map("Flywheel", 108)
    site.enclose(around(0, END + 160), around(0, SIDE + 160), (-128, SKY))
    ground(site)
    pool(site)
    terraces(site)
    for yaw in (0, 180):
        wing(site.at(yaw=yaw))
        end_wall(site.at(yaw=yaw).at(x=END, yaw=-90))
    portals(site.at(x=END, yaw=-90))
    railway(site.at(z=ROOF))
    exhibits(site)
    entrance(site)
    save(site, "start", (around(0, END), around(0, SIDE), (POOL_FLOOR, SKY)))


if __name__ == "__main__":
    main()
