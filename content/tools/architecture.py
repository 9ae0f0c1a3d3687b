"""The parts that the built-in maps share. Each runs along X and faces -Y, unless it is round."""

from brushwork import HIDDEN, Flat, Picture, Site, Skin, Span, Value, around, chamfered, new_map, polar, polygon
from map_look import SIGN_PIXELS, SUN_ELEVATION, SUN_YAW

WALL, COOL, PLAIN, TRIM = "concrete", "concrete_cool", "plaster", "metal_trim"
TILE, SLATE, DECK, HAZARD = "tile", "tile_dark", "metal_deck", "hazard"
STEP = 16


def daylit_map(title: str, least_light: float) -> Site:
    site = new_map(
        message=title,
        skyname="day",
        _lighting="source",
        _bouncescale=1.15,
        _minlight=least_light,
        _minlight_color="215 226 255",
    )
    sun: dict[str, Value] = {"_light": "255 233 200 335", "_ambient": "190 213 255 170", "SunSpreadAngle": 1}
    site.point("light_environment", (0, 0, 256), SUN_YAW - 180, pitch=-SUN_ELEVATION, **sun)
    site.point("ambient_generic", (0, 0, 64), message="ambient/wind", health=1, spawnflags=1, pitch=80)
    return site


def inlay(site: Site) -> Site:
    """For thin things on a surface, which neither catch feet nor cast shadows."""
    return site.entity("func_brush", Solidity=1)


def sign(site: Site, name: str, width: float) -> None:
    """Centred on the site, and standing out from a wall at Y = 0."""
    site.board(around(0, width / 2), (-3, 0), around(0, width / 8), Picture(f"sign_{name}", SIGN_PIXELS), "black")


def strip(site: Site, x: Span, z: Span, color: str) -> None:
    """A light on a wall at Y = 0."""
    site.box(x, (-1, 0), z, Skin("black", front=f"glow_{color}"))


def sconce(site: Site, z: Span, color: str = "white") -> None:
    """An upright lamp in a dark channel, which shows in sunlight too."""
    site.box(around(0, 6), (-1, 0), (z[0] - 4, z[1] + 4), "black")
    site.box(around(0, 2), (-2, -1), z, f"lit_{color}")


def ceiling_light(site: Site, x: Span, y: Span, color: str = "white") -> None:
    site.box(x, y, (-2, 0), Skin("black", bottom=f"glow_{color}"))


def arch(
    site: Site, half: float, spring: float, rise: float, top: float, y: Span, skin: Skin | str, parts: int = 8
) -> None:
    """The wall above half an ellipse."""
    turns = (polar(1, 180 * part / parts) for part in range(parts + 1))
    curve = [(round(half * x), round(spring + rise * z)) for x, z in turns]
    for (x0, z0), (x1, z1) in zip(curve, curve[1:]):
        site.extrude([(x0, z0), (x0, top), (x1, top), (x1, z1)], y, skin)


def pier(site: Site, half: float, height: float, skin: str = PLAIN) -> None:
    """A square column with cut corners, on a dark foot."""
    site.prism(chamfered(around(0, half), around(0, half), half // 4), (0, height), skin)
    site.prism(chamfered(around(0, half + 2), around(0, half + 2), half // 4 + 1), (0, 20), TRIM)


def hoop(site: Site, radii: Span, y: Span, skin: Skin | str, sides: int = 24, parts: range | None = None) -> None:
    """An upright ring round the site."""
    inner, outer = polygon(radii[0], sides), polygon(radii[1], sides)
    for i in parts or range(sides):
        site.extrude([inner[i - 1], outer[i - 1], outer[i], inner[i]], y, skin)


def band(site: Site, radii: Span, z: Span, skin: Skin | str, sides: int = 8) -> None:
    """A level ring round the site."""
    inner, outer = polygon(radii[0], sides), polygon(radii[1], sides)
    for i in range(sides):
        site.prism([inner[i - 1], outer[i - 1], outer[i], inner[i]], z, skin)


def flywheel(site: Site, radius: float, speed: float) -> None:
    """The emblem: an orange rim on six swept spokes, turning about Y."""
    axis = 8 if site.yaw % 180 == 0 else 4
    wheel = site.entity("func_rotating", origin=site.origin, maxspeed=speed, spawnflags=1 + 64 + axis, _lightmapscale=2)
    depth = round(radius / 12)
    hoop(wheel, (radius * 0.8, radius), around(0, depth), "paint_orange", 36)
    for turn in range(0, 360, 60):
        corners = ((0.15, -30), (0.82, 14), (0.82, 24), (0.15, 40))
        spoke = [polar(radius * reach, turn + angle) for reach, angle in corners]
        wheel.extrude([(round(x), round(z)) for x, z in spoke], around(0, depth // 2), PLAIN)
    wheel.extrude(polygon(radius * 0.22, 12), around(0, depth), TRIM)
    wheel.extrude(polygon(radius * 0.1, 12), around(0, depth + 2), "lit_teal")


def stairs(site: Site, y: Span, height: float, tread: float = 32) -> None:
    """They rise along X from the site, and are solid to the ground."""
    for step in range(int(height // STEP)):
        site.box((step * tread, (step + 1) * tread), y, (0, (step + 1) * STEP), Skin(COOL, top=PLAIN))


def stringer(site: Site, length: float, height: float, y: Span, cap: str) -> None:
    """The low wall beside stairs or a ramp."""
    site.extrude([(0, 0), (length, 0), (length, height + 28), (0, 28)], y, WALL)
    site.extrude([(0, 28), (length, height + 28), (length, height + 36), (0, 36)], y, cap)


def parapet(site: Site, x: Span, y: Span, cap: str = TRIM) -> None:
    site.box(x, y, (0, 32), PLAIN)
    site.box((x[0] - 2, x[1] + 2), (y[0] - 2, y[1] + 2), (32, 38), cap)


def block(site: Site, x: Span, y: Span, height: float, accent: str) -> None:
    """Cover."""
    plan = chamfered(x, y, 10)
    site.prism(plan, (0, 12), TRIM)
    site.prism(plan, (12, height - 14), COOL)
    site.prism(plan, (height - 14, height), Skin(f"paint_{accent}", top=PLAIN))


def spire(site: Site, half: float, z: Span, accent: str) -> None:
    """A slim tower for the skyline."""

    def plan(size: float) -> list[Flat]:
        return chamfered(around(0, size), around(0, size), half // 4)

    neck = z[1] - 2 * half
    site.prism(plan(half), (z[0], neck), WALL)
    site.prism(plan(half - 8), (neck, neck + 24), f"lit_{accent}")
    site.prism(plan(half), (neck + 24, neck + 24 + half // 2), f"paint_{accent}")
    site.taper(plan(half), plan(half * 0.75), (neck + 24 + half // 2, z[1]), PLAIN)
    site.box(around(0, 3), around(0, 3), (z[1], z[1] + 2.5 * half), TRIM)


def jump_pad(site: Site, target: str, speed: float) -> None:
    site.taper(polygon(56), polygon(46), (0, 4), Skin(TRIM))
    inlay(site).board(around(0, 40), around(0, 40), (4, 4.5), Picture("pad", (256, 256)), HIDDEN)
    site.entity("trigger_catapult", launchTarget=target, playerSpeed=speed).prism(polygon(28), (4, 12), "trigger")
    site.point("light", (0, 0, 40), _light="40 200 190 30")


def gateway(site: Site, accent: str, half: float = 56, height: float = 136) -> None:
    """A frame round a shimmering sheet, against a wall at Y = 0."""
    cut = 24
    for side in (-1, 1):
        inner, outer = side * half, side * (half + 16)
        site.extrude([(inner, 0), (outer, 0), (outer, height - cut + 8), (inner, height - cut)], (-24, 0), TRIM)
        shoulder = [(inner, height - cut), (outer, height - cut + 8), (side * (half - cut + 8), height + 16)]
        site.extrude([*shoulder, (side * (half - cut), height)], (-24, 0), TRIM)
        strip(site.at(y=-24), around(side * (half + 8), 2), (8, height - cut - 4), accent)
    lintel = [(cut - half, height), (half - cut, height), (half - cut + 8, height + 16), (cut - half - 8, height + 16)]
    site.extrude(lintel, (-24, 0), TRIM)
    sheet = [
        (-half, 0),
        (half, 0),
        (half, height - cut),
        (half - cut, height),
        (cut - half, height),
        (-half, height - cut),
    ]
    site.extrude(sheet, (-4, 0), f"portal_{accent}")
    site.point("ambient_generic", (0, -32, 64), message="ambient/hum", health=3, radius=500)


def portal(site: Site, accent: str, classname: str, half: float = 56, height: float = 136, **keys: Value) -> None:
    gateway(site, accent, half, height)
    site.entity(classname, **keys).box(around(0, half - 8), (-20, -4), (0, height - 24), "trigger")


def map_portal(site: Site, accent: str, name: str, half: float = 56, height: float = 136, **outputs: Value) -> None:
    """Only the host may use it, or any stranger could change a server's map."""
    site.point("filter_host", (0, 0, 16), targetname=f"may_go_to_{name}")
    wires = {"filtername": f"may_go_to_{name}", "OnStartTouch": f"to_{name},ChangeLevel"}
    portal(site, accent, "trigger_multiple", half, height, spawnflags=1, **wires)
    change = site.entity("trigger_changelevel", targetname=f"to_{name}", map=name, spawnflags=2, **outputs)
    change.box(around(0, 8), (-20, -4), (0, 16), "trigger")
