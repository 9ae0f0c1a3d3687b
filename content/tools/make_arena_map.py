#!/usr/bin/env python3
"""Writes content/maps/arena.map: a courtyard with an arcade, a gallery and two high decks. Its halves are alike."""

from architecture import (
    COOL, DECK, HAZARD, PLAIN, SLATE, TILE, TRIM, WALL, arch, band, block, ceiling_light, daylit_map, flywheel, hoop,
    inlay, jump_pad, parapet, pier, portal, sconce, sign, spire, stairs, stringer, strip,
)  # fmt: skip
from brushwork import Point, Site, Skin, around, chamfered, polygon, save

COURT_X, COURT_Y, WALL_X, WALL_Y = 768, 640, 1280, 1024  # From the middle
CEILING, GALLERY, HIGH, CORNICE, SKY = 184, 208, 416, 448, 1280
BAY, FLIGHT = 256, 416  # From pier to pier; the length of one storey's stairs
RAMP_X, RAMP_Y = (-256, 256), (864, WALL_Y)
SLAB = Skin(TRIM, top=TILE, bottom=PLAIN)


def arcade(site: Site, bays: int, accent: str) -> None:
    """Arches that carry the gallery's edge, from the site along X."""
    for bay in range(bays):
        arch(
            site.at(x=BAY * (bay + 0.5)), BAY / 2 - 24, 104, 64, CEILING, (0, 32), Skin(WALL, bottom=f"paint_{accent}")
        )
    for post in range(bays + 1):
        pier(site.at(BAY * post, 16), 28, GALLERY + 48)
        site.at(BAY * post, 16).prism(chamfered(around(0, 30), around(0, 30), 8), around(GALLERY + 52, 4), TRIM)
        sconce(site.at(BAY * post, -12), (56, 152), "teal" if accent == "orange" else accent)


def outer_wall(site: Site, bays: int, accent: str, open_bays: range) -> None:
    """Panels below, and above them arches that are open to the sky."""
    length = (0, bays * BAY)
    site.box(length, (0, 32), (0, GALLERY + 40), WALL)
    site.box(length, (0, 32), (64, 80), f"paint_{accent}")
    for floor in (0, GALLERY):
        site.box(length, (0, 32), (floor, floor + 16), TRIM)
    for bay in range(bays):
        here = site.at(x=BAY * (bay + 0.5))
        if bay in open_bays:
            arch(here, 96, 336, 80, CORNICE, (0, 32), Skin(WALL, bottom=PLAIN))
            here.box(around(0, 96), (0, 32), (GALLERY + 40, GALLERY + 46), TRIM)
        else:
            here.box(around(0, 96), (0, 32), (GALLERY + 40, CORNICE), COOL)
    for post in range(bays + 1):
        site.box(around(BAY * post, 32), (0, 32), (GALLERY + 40, CORNICE), WALL)
    site.box(length, (-8, 40), (CORNICE, CORNICE + 12), TRIM)
    site.box(length, (0, 32), (CORNICE + 12, CORNICE + 36), PLAIN)
    site.box(length, (0, 32), (GALLERY, SKY), "clip")


def floors(half: Site) -> None:
    ground = Skin(COOL, top=TILE)
    half.box((-WALL_X, WALL_X), (COURT_Y, WALL_Y), (-32, 0), ground)
    half.box((COURT_X, WALL_X), (-COURT_Y, COURT_Y), (-32, 0), ground)
    slab, z = half.texels(12), (CEILING, GALLERY)
    slab.box((-WALL_X, WALL_X), (COURT_Y - 4, RAMP_Y[0]), z, SLAB)
    slab.box((-WALL_X, RAMP_X[0]), RAMP_Y, z, SLAB)
    slab.box((RAMP_X[1], WALL_X), RAMP_Y, z, SLAB)
    slab.box((992, WALL_X), around(0, 128), z, SLAB)
    for span in ((4 - COURT_Y, -128), (128, COURT_Y - 4)):
        slab.box((COURT_X - 4, WALL_X), span, z, SLAB)
    for x in range(-896, 897, BAY):
        ceiling_light(half.at(x, 776, CEILING), around(0, 48), around(0, 8))
    for x, y in ((1120, -512), (1120, -256), (1120, 0), (1120, 256), (1120, 512), (896, 384), (896, -384)):
        ceiling_light(half.at(x, y, CEILING), around(0, 8), around(0, 48))


def long_side(half: Site, accent: str) -> None:
    """An arcade, with a ramp behind it that climbs to the gallery."""
    arcade(half.at(-COURT_X + 128, COURT_Y), 5, "orange")
    outer_wall(half.at(-1024, WALL_Y), 8, "orange", range(8))
    for x in (-640, 384):
        parapet(half.at(z=GALLERY), (x + 28, x + BAY - 28), (COURT_Y + 8, COURT_Y + 24))
    ramp = half.at(x=RAMP_X[0])
    ramp.extrude([(0, 0), (512, 0), (512, GALLERY)], RAMP_Y, Skin(COOL, top=DECK))
    parapet(half.at(z=GALLERY), (RAMP_X[0], RAMP_X[1] - 64), (RAMP_Y[0] - 16, RAMP_Y[0]), "paint_orange")
    parapet(half.at(RAMP_X[0], 0, GALLERY, 90), (RAMP_Y[0] - 16, WALL_Y), (0, 16), "paint_orange")
    for side in (-1, 1):
        corner = half.at(side * 704, COURT_Y + 16)
        corner.box(around(0, 64), around(0, 16), (0, CEILING), COOL)
    cut = half.at(1152, 896, yaw=-45)
    back = half.at(-1152, 896, yaw=45)
    for wall in (cut, back):
        wall.box(around(0, 208), (0, 32), (0, CORNICE + 96), COOL)
        wall.box(around(0, 208), (-8, 40), (CORNICE + 96, CORNICE + 108), TRIM)
        wall.box(around(0, 208), (0, 32), (CORNICE, SKY), "clip")
        for floor in (0, GALLERY):
            wall.box(around(0, 208), (0, 32), (floor, floor + 16), TRIM)
    for wall, color in ((cut, accent), (back, "blue" if accent == "red" else "red")):
        wall.box(around(0, 64), (0, 32), (GALLERY + 16, CORNICE + 96), f"paint_{color}")
        for x in (-72, 0, 72):
            strip(wall, around(x, 4), (40, 152), color)
        spire(wall.at(y=112).texels(48), 72, (CORNICE - 64, 928), color)


def short_side(half: Site, accent: str) -> None:
    """Stairs out of the courtyard, and a tower whose deck stands over their head."""
    paint = f"paint_{accent}"
    arcade(half.at(COURT_X, COURT_Y, yaw=-90), 2, accent)
    arcade(half.at(COURT_X, -128, yaw=-90), 2, accent)
    outer_wall(half.at(WALL_X, 768, yaw=-90), 6, accent, range(0, 6, 5))
    flight = half.at(x=992 - FLIGHT)
    stairs(flight, around(0, 112), GALLERY)
    for edge in ((-128, -112), (112, 128)):
        stringer(flight, FLIGHT, GALLERY, edge, paint)

    deck = half.texels(12)
    deck.prism(
        chamfered((896, WALL_X + 64), around(0, 256), 64), (HIGH - 24, HIGH), Skin(paint, top=DECK, bottom=PLAIN)
    )
    ceiling_light(half.at(1120, 0, HIGH - 24), around(0, 8), around(0, 128))
    for y in (-192, 192):
        pier(half.at(1008, y, GALLERY), 20, HIGH - 24 - GALLERY)
    upper = half.at(1216, 256 + FLIGHT, GALLERY, -90)
    stairs(upper, around(0, 64), HIGH - GALLERY)
    stringer(upper, FLIGHT, HIGH - GALLERY, (-80, -64), paint)

    tower = half.at(WALL_X, 0, yaw=-90)
    tower.extrude([(-256, HIGH), (256, HIGH), (256, 704), (160, 800), (-160, 800), (-256, 704)], (-2, 96), WALL)
    for side in (-1, 1):
        fin = [(side * 256, HIGH + 68), (side * 288, HIGH + 68), (side * 288, 716), (side * 256, 704)]
        tower.extrude(fin, (-32, 96), paint)
        tower.extrude([fin[3], fin[2], (side * 172, 832), (side * 160, 800)], (-32, 96), paint)
    tower.extrude([(-160, 800), (160, 800), (172, 832), (-172, 832)], (-32, 96), paint)
    tower.box(around(0, 288), (-32, 96), (832, SKY), "clip")
    flywheel(tower.at(0, -16, 676), 104, 20)
    sign(tower.at(0, -2, 520), accent, 192)
    portal(tower, "teal", "trigger_teleport", target=f"from_{accent}")
    half.point("info_teleport_destination", (-1180, 0, GALLERY), 0, targetname=f"from_{accent}")
    jump_pad(half.at(512, -416), f"{accent}_deck", 490)
    half.point("info_target", (1040, -112, HIGH), targetname=f"{accent}_deck")


def crossings(half: Site) -> None:
    """A bridge from the gallery to the hub, and a narrow beam from the deck to the prize."""
    bridge = half.at(yaw=90)
    bridge.box((224, COURT_Y - 4), around(0, 80), (CEILING, GALLERY), Skin(TRIM, top=DECK, bottom=PLAIN))
    for y in ((-88, -80), (80, 88)):
        bridge.box((224, COURT_Y - 4), y, (CEILING - 4, GALLERY), "paint_orange")
    half.box((64, 896), around(0, 32), (HIGH - 12, HIGH), Skin(PLAIN, top=DECK))
    half.extrude([(480, HIGH - 12), (896, HIGH - 12), (896, HIGH - 56)], around(0, 8), PLAIN)
    for side in (0, 180):
        strip(half.at(480, yaw=side).at(y=-32), around(0, 400), (HIGH - 8, HIGH - 4), "teal")


def hub(site: Site) -> None:
    """A pavilion in the middle. Its roof carries a ring, in which the prize lies."""
    court = site.texels(8)
    court.box(around(0, COURT_X), around(0, COURT_Y), (-32, 0), Skin(COOL, top=TILE))
    band(court, (336, 352), (-32, 0), Skin(COOL, top="paint_orange"))
    court.prism(polygon(336), (-32, 0), Skin(COOL, top=SLATE))
    site.prism(polygon(112), (0, 12), Skin(HAZARD, top=DECK))
    band(inlay(site), (40, 46), (12, 12.5), "lit_teal")
    site.prism(polygon(224), (CEILING - 4, GALLERY), Skin(TRIM, top=TILE, bottom=PLAIN))
    band(site, (120, 124), (CEILING - 6, CEILING - 4), Skin("black", bottom="glow_white"))
    for yaw in range(45, 360, 90):
        leg = site.at(yaw=yaw)
        leg.extrude(
            [(248, 0), (288, 0), (240, GALLERY + 40), (208, GALLERY + 40), (192, CEILING - 4)], around(0, 24), PLAIN
        )
        leg.box((240, 292), around(0, 27), (0, 20), TRIM)
    ring = site.at(z=HIGH + 56, yaw=90)
    hoop(ring, (152, 192), around(0, 24), "paint_orange", 32)
    hoop(ring, (148, 152), around(0, 8), "lit_white", 32)
    site.at(yaw=90).extrude([(-48, GALLERY), (48, GALLERY), (88, 308), (-88, 308)], around(0, 32), TRIM)
    site.taper(polygon(12), polygon(24), (308, HIGH - 16), TRIM)
    site.prism(polygon(64), (HIGH - 16, HIGH), Skin(HAZARD, top=PLAIN))
    site.point("item_health_mega", (0, 0, HIGH + 20))
    site.point("item_armor_body", (0, 0, 32))


def furnish(half: Site, accent: str) -> None:
    block(half, (352, 480), (320, 384), 88, accent)
    block(half, (416, 480), (256, 320), 44, accent)
    block(half, (192, 320), (-512, -448), 56, accent)
    block(half.at(z=GALLERY), (896, 960), (-800, -672), 72, accent)
    block(half, (928, 992), (672, 800), 56, accent)
    spawns: tuple[tuple[Point, float], ...] = (
        ((640, 480, 0), 205), ((1152, -640, 0), 120), ((1152, 448, 0), 180), ((512, 928, 0), 270),
        ((1120, -448, GALLERY), 160), ((1024, 800, GALLERY), 200), ((-512, 896, GALLERY), 300),
        ((1200, -160, HIGH), 170),
    )  # fmt: skip
    for origin, yaw in spawns:
        half.point("info_player_deathmatch", origin, yaw)
    items: dict[str, tuple[Point, ...]] = {
        "weapon_rocketlauncher": ((0, 752, GALLERY),),
        "weapon_shotgun": ((1056, -816, 0), (900, 384, GALLERY)),
        "item_armor_combat": ((1120, 64, HIGH),),
        "item_armor_shard": ((-64, 760, 0), (0, 760, 0), (64, 760, 0)),
        "item_health": ((896, 224, 0), (-704, 928, GALLERY), (640, -224, 0)),
        "item_health_large": ((1088, 800, 0),),
        "item_health_small": ((0, 320, GALLERY), (0, 400, GALLERY), (0, 480, GALLERY)),
        "ammo_rockets": ((896, -224, 0), (1120, -720, GALLERY)),
        "ammo_shells": ((-640, 928, 0), (640, 928, GALLERY)),
        "ammo_bullets": ((256, 480, 0), (900, -384, GALLERY)),
    }
    floor = inlay(half)
    for classname, places in items.items():
        for x, y, z in places:
            half.point(classname, (x, y, z + 20))
            if classname.startswith("weapon"):
                band(floor.at(x, y, z), (28, 32), (0, 0.5), "lit_teal")


def main() -> None:
    site = daylit_map("Arena", 108)
    site.enclose(around(0, WALL_X + 128), around(0, WALL_Y + 128), (-32, SKY))
    hub(site)
    for yaw, accent in ((0, "red"), (180, "blue")):
        half = site.at(yaw=yaw)
        floors(half)
        long_side(half, accent)
        short_side(half, accent)
        crossings(half)
        furnish(half, accent)
    site.point("info_player_intermission", (-620, -470, 314), 36)
    save(site, "arena", (around(0, WALL_X), around(0, WALL_Y), (0, SKY)))


if __name__ == "__main__":
    main()
