#!/usr/bin/env python3
"""Writes the arena's weapons and its rocket to content/models. A gun's origin is in its grip, and it points along X."""

from collections.abc import Callable

from rig import Move, Paint, Pose, Rig
from solids import Solid, beam, block, lathe, rod, slab
from vectors import Vec, angles, eased, wave


def slash(x: float, low: float, high: float, width: float, half_width: float) -> Solid:
    """A slanted mark that shows on both sides of a body a little thinner than it."""
    lean = 0.5 * (high - low)
    return slab([(x, low), (x + width, low), (x + width + lean, high), (x + lean, high)], half_width)


def pin(x: float, z: float, half_width: float, radius: float = 0.26) -> Solid:
    return rod(-half_width, half_width, radius, sides=6).turned(angles(0, 90)).at(x, 0, z)


def gun(muzzle: Vec, *moving_parts: tuple[str, Vec]) -> Rig:
    """The grip, the trigger and the clips that all guns share."""
    rig = Rig()
    for name, place in (("muzzle", muzzle), *moving_parts):
        rig.joint(name, "root", place)
    grip = [(-1, 2), (-0.9, 0.6), (-2.1, -2.8), (-1.7, -3.4), (0.3, -3.4), (1.1, 0), (1.6, 2)]
    rig.add(Paint.RUBBER, slab(grip, 0.85, 0.3))
    guard = [(0.8, -0.5), (3.2, -0.5), (4.1, 1.8), (3.6, 1.8), (2.9, -0.1), (0.8, -0.1)]
    rig.add(Paint.GRAPHITE, slab(guard, 0.4))
    rig.add(Paint.STEEL, slab([(1.7, 1.8), (1.9, 0.8), (2.5, 0.3), (2.3, 1.8)], 0.18))

    def idle(time: float) -> Pose:
        return {"root": Move(angles(0.3 * wave(time - 0.15), 0.2 * wave(time + 0.3)), Vec(z=0.08 * wave(time)))}

    def draw(time: float) -> Pose:
        low, settle = (1 - time) ** 3, eased(time, (0.3, 0), (0.65, 1), (1, 0))
        return {"root": Move(angles(42 * low - 2 * settle, 14 * low, -24 * low), Vec(-3, -1, -8) * low)}

    rig.clip("idle", 4, 12, idle)
    rig.clip("draw", 0.35, 12, draw)
    return rig


def recoil(back: float, rise: float, peak: float, end: float) -> Callable[[float], Move]:
    def at(time: float) -> Move:
        kick = eased(time, (0, 0), (peak, 1), (end, 0))
        climb = eased(time, (0, 0), (1.6 * peak, 1), (end, 0))
        return Move(angles(-rise * climb), Vec(-back * kick))

    return at


def rifle() -> Rig:
    rig = gun(Vec(25, 0, 4.1), ("bolt", Vec(3, 1.3, 4.3)), ("barrel", Vec(18, 0, 4.1)))
    body = [(-5.4, 2.4), (-5.4, 4.7), (-2.4, 5.7), (12, 5.7), (12, 1.8), (7, 1.2), (-2, 1.5)]
    rig.add(Paint.GRAPHITE, slab(body, 1.15, 0.3))
    cheek = [(-5, 3), (-5, 5.2), (-2.6, 6.2), (5.6, 6.2), (6.2, 5), (0.4, 5), (-0.9, 3)]
    rig.add(Paint.SHELL, slab(cheek, 1.5, 0.45))
    screen = angles(-22.6)  # It lies on the slope behind the sight
    rig.add(Paint.RUBBER, block((0.3, 2.3), 0.8, (-0.2, 0.06)).turned(screen).at(-5, 0, 5.22))
    for x in (0.55, 1.1, 1.65):
        rig.add(Paint.TEAL, block((x, x + 0.25), 0.55, (0, 0.09)).turned(screen).at(-5, 0, 5.22))
    rig.add(Paint.RUBBER, beam((-6.3, 3.5, 1.3, 0.8), (-5.9, 3.5, 1.8, 1.2), (-5.1, 3.6, 1.8, 1.25)))
    guard = [(6.6, 6.2), (15, 6.2), (19.4, 5.2), (19.4, 3.2), (17.4, 2.1), (9.4, 2.1), (7.4, 3.4), (7.4, 4.6)]
    rig.add(Paint.SHELL, slab(guard, 1.5, 0.5))
    rig.add(Paint.RUBBER, *(slash(11.4 + 1.4 * i, 3.1, 4.3, 0.6, 1.53) for i in range(5)))
    rig.add(Paint.TEAL_GLOW, slash(8.6, 4.85, 5.15, 7.6, 1.54))
    rig.add(Paint.TEAL, slash(-4.2, 3.7, 4.9, 1.1, 1.53), slash(-2.7, 3.7, 4.9, 0.4, 1.53))
    rig.add(Paint.RUBBER, block((0.8, 6.4), 1.19, (3.95, 4.65)))
    rig.add(Paint.TEAL_GLOW, *(slash(1.2 + 0.95 * i, 2.6, 3.3, 0.6, 1.2) for i in range(5)))
    rig.add(Paint.STEEL, pin(-1.4, 2.3, 1.25), pin(8.9, 3.6, 1.58))
    rig.add(Paint.GRAPHITE, slab([(4.3, 1.6), (4.6, -2.6), (5.1, -3), (6.9, -2.5), (6.8, 1.6)], 0.75, 0.2))
    rig.add(Paint.TEAL, slab([(4.4, -2.5), (4.9, -3.3), (7.1, -2.7), (7.1, -2)], 0.88))

    rig.add(Paint.GRAPHITE, slab([(-2.2, 6), (-1.6, 6.45), (14.6, 6.45), (15.4, 6)], 0.55))
    rig.add(Paint.RUBBER, *(block((4.4 + 1.2 * i, 5 + 1.2 * i), 0.62, (6.3, 6.65)) for i in range(8)))
    rig.add(Paint.GRAPHITE, slab([(-0.6, 6.4), (0.2, 7), (2.8, 7), (3.2, 6.4)], 0.75, 0.15))
    rig.add(Paint.GRAPHITE, lathe((1.3, 0.95), (1.5, 1.15), (2.7, 1.15), (2.7, 0.95), is_hoop=True).at(z=7.9))
    rig.add(Paint.TEAL_GLOW, lathe((1.26, 0.82), (1.26, 0.96), (1.6, 0.96), is_hoop=True).at(z=7.9))
    rig.add(Paint.GRAPHITE, slab([(15.6, 5.8), (17.2, 7.3), (17.8, 7.3), (18, 5.4)], 0.2))
    rig.add(Paint.TEAL_GLOW, block((17.05, 17.6), 0.24, (7, 7.4)))

    rig.add(Paint.STEEL, block((4.8, 6), 0.55, (4, 4.6), 0.15).at(y=1.55), joint="bolt")
    rig.add(Paint.STEEL, rod(18, 23, 0.55).at(z=4.1), joint="barrel")
    brake = lathe((22, 0.5), (22.4, 0.95), (24.6, 0.95), (25, 0.7), (25, 0.45), is_hoop=True)
    rig.add(Paint.GRAPHITE, brake.at(z=4.1), joint="barrel")
    rig.add(Paint.TEAL_GLOW, rod(23, 23.3, 1).at(z=4.1), joint="barrel")
    kick = recoil(0.9, 0.9, 0.17, 1)

    def fire(time: float) -> Pose:
        back = eased(time, (0, 0), (0.25, 1), (0.85, 0))
        return {"root": kick(time), "bolt": Move(shift=Vec(-3.6 * back)), "barrel": Move(shift=Vec(-1.1 * back))}

    rig.clip("fire", 0.1, 12, fire)
    return rig


def shotgun() -> Rig:
    rig = gun(Vec(23, 0, 4.7), ("pump", Vec(11, 0, 2)))
    body = [(-5.6, 0.8), (-5.6, 3.8), (-4.4, 4.2), (7, 5.6), (7, 1.4), (-2, 1.6)]
    rig.add(Paint.GRAPHITE, slab(body, 1.5, 0.4))
    rig.add(Paint.RUBBER, beam((-6.5, 2.3, 1.3, 0.9), (-6.1, 2.3, 1.8, 1.4), (-5.3, 2.4, 1.9, 1.55)))
    tail = [(-4.6, 4, 0.7, 1.85), (-1.8, 4.95, 1.35, 2.1)]
    hood = [(-1.6, 5.0, 1.3, 2.1), (4.6, 5, 1.3, 2.1)]
    collar = [(4.85, 5.0, 1.3, 2.1), (7, 5, 1.3, 2.3), (8, 4.9, 1.1, 2.2)]
    rig.add(Paint.SHELL, *(beam(*panel, cut=0.48) for panel in (tail, hood, collar)))
    rig.add(Paint.RUBBER, beam((-1.9, 4.95, 1.2, 2), (5, 4.95, 1.2, 2), cut=0.48))
    rig.add(Paint.RUBBER, *(s for i in range(4) for s in block((i, i + 0.5), 0.3, (6, 6.34)).at(y=1.05).pair()))
    rig.add(Paint.YELLOW, slab([(-4.6, 4.4), (-4.6, 4.76), (-1.8, 6.36), (4.6, 6.36), (4.6, 5)], 0.5))
    rig.add(Paint.GRAPHITE, *slab([(5.2, 6.2), (5.7, 7.1), (6.5, 7.1), (6.8, 6.2)], 0.22).at(y=0.62).pair())
    rig.add(Paint.YELLOW_GLOW, *block((5.5, 5.9), 0.13, (6.7, 7)).at(y=0.62).pair())
    rig.add(Paint.YELLOW_GLOW, slash(5.2, 4.5, 5.5, 0.4, 2.24), slash(6.1, 4.5, 5.5, 0.4, 2.33))
    rig.add(Paint.STEEL, pin(-3.6, 2.6, 1.58, 0.34))
    for i in range(4):
        place = (-0.5 + 1.3 * i, 2.25, 2)
        rig.add(Paint.YELLOW, rod(0, 2.5, 0.56).turned(angles(-90)).at(*place))
        rig.add(Paint.STEEL, lathe((2.5, 0.58), (3.1, 0.64)).turned(angles(-90)).at(*place))
    rig.add(Paint.RUBBER, block((-1.3, 4.2), 0.72, (2.7, 3.6)).at(y=2.17))

    rig.add(Paint.STEEL, *rod(7, 21, 0.98, sides=10).at(0, 1.05, 4.7).pair(), rod(7, 19.6, 0.75).at(z=2.6))
    band = [(13.6, 4.7, 1.15, 2.2), (14.4, 4.7, 1.15, 2.2)]
    rig.add(Paint.GRAPHITE, block((7.5, 20), 0.42, (5, 6)), beam(*band, cut=0.49))
    rig.add(Paint.YELLOW_GLOW, *(block((9 + 1.5 * i, 9.8 + 1.5 * i), 0.16, (5.9, 6.04)) for i in range(7)))
    rig.add(Paint.SHELL, beam((18.6, 4.6, 1.1, 2), (19.4, 4.2, 1.95, 2.45), (21.8, 4.5, 1.65, 2.45), cut=0.48))
    mouth = lathe((21.7, 1.1), (23, 1.05), (23, 0.75), (21.9, 0.7), is_hoop=True)
    rig.add(Paint.GRAPHITE, *mouth.at(0, 1.1, 4.7).pair(), slab([(19.6, 6), (20.8, 7), (21.4, 7), (21.6, 6)], 0.2))
    rig.add(Paint.RUBBER, *rod(21.7, 22, 0.8).at(0, 1.1, 4.7).pair())
    rig.add(Paint.YELLOW_GLOW, block((20.65, 21.2), 0.24, (6.7, 7.1)))

    pump = beam((8.6, 2.4, 1, 1.5), (9.3, 2.4, 1.5, 2.2), (16, 2.5, 1.4, 2.2), (17.2, 2.7, 0.9, 1.5), cut=0.45)
    ribs = [beam((10.2 + 1.3 * i, 2.4, 1.58, 2.32), (10.7 + 1.3 * i, 2.4, 1.58, 2.32), cut=0.45) for i in range(4)]
    rig.add(Paint.YELLOW, pump, joint="pump")
    rig.add(Paint.RUBBER, *ribs, joint="pump")
    kick = recoil(3, 7, 0.06, 0.42)

    def fire(time: float) -> Pose:
        tilt, pull = eased(time, (0.3, 0), (0.55, 1), (1, 0)), eased(time, (0.38, 0), (0.53, 1), (0.58, 1), (0.72, 0))
        root = Move(kick(time).turn @ angles(-4 * tilt, 2 * tilt, 12 * tilt), kick(time).shift + Vec(-0.6 * pull))
        return {"root": root, "pump": Move(shift=Vec(-3 * pull))}

    rig.clip("fire", 0.8, 32, fire)
    return rig


def launcher() -> Rig:
    bore = 4.9
    rig = gun(Vec(23.5, 0, bore), ("drum", Vec(4, 0, bore)), ("barrel", Vec(18, 0, bore)))

    def add(paint: Paint, *solids: Solid, joint: str = "root") -> None:
        rig.add(paint, *(solid.at(z=bore) for solid in solids), joint=joint)

    add(Paint.GRAPHITE, lathe((-3.6, 2), (-5.6, 2.35), (-6, 2.05), (-6, 1.7), (-4.6, 1.3), sides=12, is_hoop=True))
    add(Paint.ORANGE_GLOW, rod(-5, -4, 1.45, sides=12))
    add(Paint.RUBBER, rod(-5.6, -4, 0.75), *block((-5.7, -4.5), 0.14, (0.5, 1.7)).around(6))
    add(Paint.SHELL, lathe((-4, 2.1), (-2.6, 2.85), (1, 2.85), (1.4, 2.5), sides=12))
    add(Paint.ORANGE, rod(-0.6, 0.4, 2.9, sides=12))
    add(Paint.RUBBER, rod(1, 19, 1.9, sides=12), *block((-2.3, -1.1), 0.22, (2.5, 2.8)).around(12))
    add(Paint.GRAPHITE, rod(1.7, 6.7, 2.5, 0.3, sides=12), joint="drum")
    add(Paint.STEEL, *rod(2, 5, 0.9, sides=6).at(z=2.2).around(6, first=30), joint="drum")
    add(Paint.ORANGE, *lathe((5, 0.9), (5.8, 0.8), (6.6, 0.3), sides=6).at(z=2.2).around(6, first=30), joint="drum")
    add(Paint.SHELL, lathe((7, 2.4), (7.5, 2.85), (14.2, 2.85), sides=12))
    add(Paint.SHELL, lathe((14.4, 2.85), (15.4, 2.85), (16.6, 2.2), sides=12))
    add(Paint.RUBBER, *block((8.1, 13.6), 0.5, (2.5, 2.8)).turned(angles(roll=60)).pair())
    for x in (8.5, 9.8, 11.1, 12.4):
        add(Paint.ORANGE_GLOW, *block((x, x + 0.8), 0.24, (2.6, 2.85)).turned(angles(roll=60)).pair())
    add(Paint.ORANGE_GLOW, rod(17, 17.4, 2.05, sides=12))
    flare = lathe((18, 1.8), (19.4, 2.9), (22.8, 3.1), (23.5, 2.7), (23.5, 2.2), (19, 1.6), sides=12, is_hoop=True)
    add(Paint.GRAPHITE, flare, joint="barrel")
    add(Paint.ORANGE, lathe((20.2, 2.8), (20.2, 3.1), (21.8, 3.2), (21.8, 2.8), sides=12, is_hoop=True), joint="barrel")

    strap = [(-1.8, 7.5), (-0.6, 8.6), (8.6, 8.6), (10.6, 7.5), (7.4, 7.5), (7, 8.1), (1.3, 8.1), (0.9, 7.5)]
    rig.add(Paint.GRAPHITE, slab(strap, 0.65, 0.15))
    rig.add(Paint.ORANGE_GLOW, block((0.4, 7.6), 0.12, (8.5, 8.64)))
    rig.add(Paint.GRAPHITE, slab([(-2.4, 2.6), (-1.6, 1.3), (11, 1), (13.4, 2.6)], 1.1, 0.3))
    kick = recoil(3.6, 5, 0.07, 0.6)

    def fire(time: float) -> Pose:
        # The drum starts one chamber back, which looks the same, so that it ends at rest.
        drum = Move(angles(roll=eased(time, (0.35, -60), (0.68, 5), (0.8, 0))))
        barrel = Move(shift=Vec(eased(time, (0, 0), (0.07, -1.6), (0.5, 0))))
        return {"root": kick(time), "drum": drum, "barrel": barrel}

    rig.clip("fire", 0.75, 28, fire)
    return rig


def rocket_parts() -> list[tuple[Paint, Solid]]:
    fin = slab([(-7.4, 1), (-8, 3.4), (-6.2, 3.4), (-3, 1)], 0.18)
    return [
        (Paint.SHELL, lathe((-6.4, 1.3), (-4.5, 1.8), (3, 1.8))),
        (Paint.ORANGE, lathe((3, 1.95), (5, 1.8), (7, 1), (8, 0.2))),
        *((Paint.GRAPHITE, solid) for solid in fin.around(4, first=45)),
    ]


def rocket() -> Rig:
    rig = Rig()
    for paint, solid in rocket_parts():
        rig.add(paint, solid)
    rig.add(Paint.ORANGE_GLOW, lathe((-9, 0.2), (-7.2, 1.15), (-6.4, 1)))
    return rig


def main() -> None:
    for build in (rifle, shotgun, launcher, rocket):
        build().save(build.__name__)


if __name__ == "__main__":
    main()
