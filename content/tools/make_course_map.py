#!/usr/bin/env python3
"""Writes content/maps/course.map: a timed run above the clouds, with half a circle of hops and then four surf ramps."""

import math

from architecture import (
    COOL, HAZARD, PLAIN, SLATE, TILE, TRIM, WALL, band, daylit_map, flywheel, hoop, inlay, map_portal, parapet, portal, sign, spire,
    strip,
)  # fmt: skip
from brushwork import Flat, Point, Site, Skin, Span, around, chamfered, polar, polygon, save

PADS = 15
PAD_HALF, PITCH = (88, 52), (232, 336)  # From the first pad to the last
WEAVE = 44  # How far the last pads stand off the circle
# For each ramp: the gap before it, its length, and how far it stands to the left.
RAMPS = ((32, 1536, 0), (288, 1536, 0), (448, 1408, 96), (608, 1280, -32))
RAMP_HALF, RAMP_HEIGHT, RAMP_FALL, RAMP_DROP = 352, 448, 192, 256
SURF_LINE = 150  # From the ridge to a good line
BOTTOM, SKY = -3072, 1536


def route(site: Site, name: str, origin: Point) -> None:
    """Marks the way for whatever wants to follow it, in the file's order."""
    site.point("info_target", origin, targetname=name)


def island(site: Site, x: Span, y: Span, accent: str) -> None:
    """A floor with a coloured rim, on a keel."""
    plan = chamfered(x, y, 64)
    site.texels(12).prism(plan, (-16, 0), Skin(f"paint_{accent}", top=TILE))
    keel = site.texels(64)
    keel.prism(plan, (-40, -16), TRIM)
    keel.taper(chamfered((x[0] + 160, x[1] - 160), (y[0] + 160, y[1] - 160), 32), plan, (-200, -40), COOL)


def gate(site: Site, name: str, accent: str, radius: float) -> None:
    """Half a ring over the way, which runs along X, with a sign."""
    across = site.at(yaw=-90)
    for radii, depth, skin in (((radius, radius + 40), 24, PLAIN), ((radius - 4, radius), 8, f"glow_{accent}")):
        hoop(across.at(z=96), radii, around(0, depth), skin, 22, range(11))
    for side in (-1, 1):
        across.prism(chamfered(around(side * (radius + 16), 32), around(0, 32), 8), (0, 136), TRIM)
    across.box(around(0, 136), (-30, 26), around(radius + 96, 40), f"paint_{accent}")
    sign(across.at(0, -30, radius + 96), name, 256)


def safety_net(site: Site, x: Span, y: Span, z: float, target: str) -> None:
    site.entity("trigger_teleport", target=target).box(x, y, (z - 64, z), "trigger")


def restart_point(site: Site, name: str) -> None:
    """A teleport keeps a player's speed, so they arrive in a catapult, over a jump's reach, that takes it away."""
    site.point("info_teleport_destination", (0, 0, 96), 0, targetname=name)
    brake = site.entity("trigger_catapult", playerSpeed=200, launchDirection=(90, 0, 0))
    brake.box(around(0, 64), around(0, 64), (124, 132), "trigger")


def back_wall(site: Site, half: float, accent: str) -> None:
    outline = [(-half, 0), (half, 0), (half, 256), (half - 96, 352), (96 - half, 352), (-half, 256)]
    site.extrude(outline, (0, 32), WALL)
    site.box(around(0, half), (0, 32), (0, 16), TRIM)
    for side in (-1, 1):
        site.box(around(side * half, 16), (-16, 48), (0, 272), f"paint_{accent}")


def exit_portal(site: Site) -> None:
    map_portal(site, "teal", "start")
    sign(site.at(z=192), "exit", 160)


def start_island(site: Site) -> None:
    island(site, (-640, 0), around(0, 288), "teal")
    gate(site.at(x=-72), "start", "teal", 192)
    inlay(site).box((-80, -64), around(0, 176), (0, 0.5), "lit_teal")
    site.entity("trigger_run_start").box((-608, -88), around(0, 288), (0, 256), "trigger")
    wall = site.at(x=-608, yaw=90)
    back_wall(wall, 208, "teal")
    exit_portal(wall)
    for edge in ((-280, -264), (264, 280)):
        parapet(site, (-560, -112), edge, "paint_teal")
    site.point("info_player_start", (-480, 0, 0), 0)
    for x, y in ((-480, 0), (-480, 96), (-480, -96), (-400, 48), (-400, -48), (-400, 144), (-400, -144), (-480, 192)):
        site.point("info_player_deathmatch", (x, y, 0), 0)
    restart_point(site.at(x=-448), "hop_start")


def hops(site: Site) -> float:
    """Pads that shrink and move apart, round a monument. Gives the radius of their circle."""

    def eased(span: Flat, index: int) -> float:
        return span[0] + (span[1] - span[0]) * index / (PADS - 1)

    pitches = [eased(PITCH, index) for index in range(PADS)]
    radius = 16 * round((sum(pitches) + 96) / math.pi / 16)
    along = -64.0
    for index, pitch in enumerate(pitches):
        along += pitch
        x, y = polar(radius + eased((0, WEAVE), index) * (-1) ** index, math.degrees(along / radius) - 90)
        pad, half = site.at(round(x), round(y) + radius), round(eased(PAD_HALF, index))
        accent = ("teal", "orange", "red")[3 * index // PADS]
        pad.prism(polygon(half), (-12, 0), f"paint_{accent}")
        pad.prism(polygon(half - 14), (-12, 0), PLAIN)
        pad.texels(64).taper(polygon(half - 32), polygon(half), (-56, -12), TRIM)
        pad.texels(64).taper(polygon(4), polygon(half - 36), (-320, -56), COOL)
        route(pad, "hop", (0, 0, 0))
    monument = site.at(y=radius)
    monument.texels(64).taper(polygon(12), polygon(280), (-1100, -96), COOL)
    monument.texels(32).prism(polygon(320), (-96, -64), Skin("paint_orange", top=SLATE))
    band(monument.texels(32), (272, 284), (-64, -62), "lit_teal")
    monument.prism(polygon(320), (-64, SKY), "clip")
    for depth in ((-88, -56), (56, 88)):
        monument.texels(32).extrude([(-176, -64), (176, -64), (48, 560), (-48, 560)], depth, WALL)
    flywheel(monument.at(z=512), 512, 8)
    return radius


def surf(site: Site) -> Point:
    """From a resting place at the site, along X. Gives the end of the last ridge."""
    island(site, (-32, 640), around(0, 288), "orange")
    gate(site.at(x=560), "surf", "orange", 216)
    inlay(site).box((608, 624), around(0, 216), (0, 0.5), HAZARD)
    restart_point(site.at(x=192), "surf_start")
    route(site, "hop", (96, 0, 0))
    route(site, "surf", (640, SURF_LINE, 0))
    x, z, left = 640.0, RAMP_DROP - 64.0, 0.0
    for index, (gap, length, left) in enumerate(RAMPS):
        x, z, accent = x + gap, z - RAMP_DROP, ("orange", "teal")[index % 2]
        ramp = site.at(x, left, z).texels(48)

        def section(profile: list[Flat], skin: Skin | str) -> None:
            ramp.loft([(0, y, h) for y, h in profile], [(length, y, h - RAMP_FALL) for y, h in profile], skin, True)

        foot = [(RAMP_HALF, -RAMP_HEIGHT), (-RAMP_HALF, -RAMP_HEIGHT)]
        section([(0, 0), *foot], Skin(WALL, top=f"surf_{accent}"))
        section([*foot, (-RAMP_HALF, -RAMP_HEIGHT - 32), (RAMP_HALF, -RAMP_HEIGHT - 32)], TRIM)
        ring = ramp.at(length - 192, 0, -RAMP_FALL - 160, 90)
        hoop(ring, (640, 704), around(0, 32), PLAIN)
        hoop(ring, (632, 640), around(0, 12), f"lit_{accent}")
        for side in (-1, 1):
            tower = ramp.at(length / 2 + side * 256, side * 1152).texels(96)
            spire(tower, 96, (-640, 192 + side * 128), accent)
            tip, base = chamfered(around(0, 4), around(0, 4), 1), chamfered(around(0, 96), around(0, 96), 24)
            tower.taper(tip, base, (-1088, -640), TRIM)
        route(ramp, "surf", (length, SURF_LINE, -RAMP_FALL))
        safety_net(
            site,
            (x - gap if index else 0, x + length),
            around(0, 1536),
            z - RAMP_FALL - RAMP_HEIGHT - 224,
            "surf_start",
        )
        x, z = x + length, z - RAMP_FALL
    return x, left, z


def finish(site: Site) -> None:
    island(site, (0, 1280), around(0, 448), "orange")
    gate(site.at(x=416), "finish", "orange", 368)
    inlay(site).box((400, 432), around(0, 352), (0, 0.5), HAZARD)
    site.entity("trigger_run_end").box((416, 1248), around(0, 448), (0, 768), "trigger")
    route(site, "surf", (640, 0, 0))
    wall = site.at(x=1248, yaw=-90)
    back_wall(wall, 368, "orange")
    wall.box(around(0, 448), (0, 32), (0, 1024), "clip")
    wall.extrude([(-96, 352), (96, 352), (32, 560), (-32, 560)], (24, 56), PLAIN)
    flywheel(wall.at(z=544), 192, 30)
    exit_portal(wall.at(x=272))
    portal(wall.at(x=-272), "orange", "trigger_teleport", target="hop_start")
    sign(wall.at(x=-272, z=192), "again", 160)
    for x in (-96, 0, 96):
        strip(wall, around(x, 3), (48, 288), "orange")


def main() -> None:
    site = daylit_map("Course", 176).at(yaw=180)  # The clouds light it from below, and a surfer has the sun behind
    start_island(site)
    radius = hops(site)
    back = site.at(y=2 * radius, yaw=180)
    x, y, z = surf(back)
    finish(back.at(x + 256, y, z - RAMP_HEIGHT - 96))
    space = ((-x - 2304, radius + 1024), (-1024, 2 * radius + 1536), (BOTTOM, SKY))
    middle = 2 * radius - 1536
    safety_net(site, (0, space[0][1]), space[1], -260, "hop_start")
    safety_net(site, (space[0][0], 0), (space[1][0], middle), -260, "hop_start")
    safety_net(site, space[0], space[1], BOTTOM + 192, "surf_start")
    site.enclose(*space)
    save(site, "course", space)


if __name__ == "__main__":
    main()
