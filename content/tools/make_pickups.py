#!/usr/bin/env python3
"""Writes the arena's pickups to content/models. Each is centred on its origin, and reads from all sides as it spins."""

from make_weapons import rocket_parts
from rig import Paint, Rig
from solids import Outline, Solid, block, column, lathe, rod, slab
from vectors import angles

SHIELD = [(0, -11), (5.6, -6.8), (8.6, -0.5), (9, 7.6), (4, 8.6), (0, 10.6)]
CHEVRON = [(0, 0.4), (4.6, -3), (4.6, -0.4), (0, 3)]


def symmetric(half: Outline, scale: float = 1) -> Outline:
    """`half` starts and ends on the middle line."""
    return [(scale * x, scale * z) for x, z in [*half, *((-x, z) for x, z in half[-2:0:-1])]]


def emblem(outline: Outline, half_depth: float, bevel: float = 0) -> Solid:
    """It faces along X."""
    return slab(outline, half_depth, bevel).turned(angles(0, 90))


def cross(reach: float, arm: float, half_depth: float, bevel: float = 0) -> Solid:
    half = [(arm, -reach), (arm, -arm), (reach, -arm), (reach, arm), (arm, arm), (arm, reach)]
    return emblem([*half, *((-x, -z) for x, z in half)], half_depth, bevel)


def upright(solid: Solid) -> Solid:
    return solid.turned(angles(-90))


def health_small(rig: Rig) -> None:
    rig.add(Paint.GREEN, cross(6.5, 2.4, 1.9, 0.7))
    rig.add(Paint.GREEN_GLOW, cross(5, 1, 2.1))


def health(rig: Rig) -> None:
    rig.add(Paint.SHELL, cross(10, 3.9, 2.2, 0.7))
    rig.add(Paint.GREEN, cross(9, 2.9, 3.3, 0.8))
    rig.add(Paint.GREEN_GLOW, cross(7.3, 1.3, 3.5))


def health_mega(rig: Rig) -> None:
    rig.add(Paint.TEAL, cross(9.2, 3.6, 3.4, 0.9))
    rig.add(Paint.GREEN_GLOW, cross(7.8, 2.1, 3.6))
    halo = [(-1, 11), (-1.6, 12), (-1, 13), (1, 13), (1.6, 12), (1, 11)]
    rig.add(Paint.SHELL, lathe(*halo, sides=12, is_hoop=True))
    rig.add(Paint.GREEN_GLOW, lathe((-0.5, 10.6), (-0.5, 13.3), (0.5, 13.3), (0.5, 10.6), sides=12, is_hoop=True))


def armor_shard(rig: Rig) -> None:
    rig.add(Paint.BLUE, emblem(symmetric(SHIELD, 0.6), 1.5, 0.9))
    rig.add(Paint.VISOR_GLOW, emblem(symmetric(CHEVRON, 0.65), 1.7))


def armor(rig: Rig) -> None:
    rig.add(Paint.SHELL, emblem(symmetric(SHIELD, 1.05), 1.8, 0.8))
    rig.add(Paint.BLUE, emblem(symmetric(SHIELD, 0.86), 3, 1.1))
    rig.add(Paint.VISOR_GLOW, *(emblem(symmetric(CHEVRON), 3.2).at(z=z) for z in (2.8, -1.6)))


def ammo_box(rig: Rig, paint: Paint, glow: Paint) -> None:
    """An open box, whose rim is just under the origin."""
    rig.add(paint, column((-7, 0, 4.6, 8.4), (-1.6, 0, 4.9, 8.7), cut=0.3))
    rig.add(Paint.GRAPHITE, column((-8.5, 0, 4.4, 8.2), (-7.8, 0, 5.2, 9), (-6.6, 0, 5.2, 9), cut=0.3))
    rig.add(Paint.SHELL, column((-1.8, 0, 5.4, 9.2), (-0.6, 0, 5.4, 9.2), (0, 0, 4.7, 8.5), cut=0.3))
    rig.add(glow, column((-1.45, 0, 5.5, 9.3), (-0.85, 0, 5.5, 9.3), cut=0.3))
    rig.add(Paint.RUBBER, block((-5.05, 5.05), 4.6, (-5.6, -2.8)))
    rig.add(glow, *(block((-5.2, 5.2), 1, (-4.9, -3.5)).at(y=y) for y in (-2.7, 0, 2.7)))


def ammo_bullets(rig: Rig) -> None:
    ammo_box(rig, Paint.TEAL, Paint.TEAL_GLOW)
    for y in (-6, -3, 0, 3, 6):
        rig.add(Paint.SHELL, upright(lathe((0, 1.25), (4.4, 1.25), (5.2, 0.85), sides=6)).at(y=y))
        rig.add(Paint.TEAL, upright(lathe((5.2, 0.9), (6.8, 0.75), (8.5, 0.1), sides=6)).at(y=y))


def ammo_shells(rig: Rig) -> None:
    ammo_box(rig, Paint.YELLOW, Paint.YELLOW_GLOW)
    for y in (-5, 0, 5):
        rig.add(Paint.YELLOW, upright(rod(0, 5.4, 2.1)).at(y=y))
        rig.add(Paint.STEEL, upright(lathe((5.4, 2.15), (7.2, 2.15), (7.3, 2.45), (7.9, 2.45))).at(y=y))


def ammo_rockets(rig: Rig) -> None:
    ammo_box(rig, Paint.ORANGE, Paint.ORANGE_GLOW)
    for y in (-4.8, 0, 4.8):
        for paint, solid in rocket_parts()[:2]:
            rig.add(paint, upright(solid).scaled(1.1).at(y=y))


def main() -> None:
    for build in (health_small, health, health_mega, armor_shard, armor, ammo_bullets, ammo_shells, ammo_rockets):
        rig = Rig()
        build(rig)
        rig.save(build.__name__)


if __name__ == "__main__":
    main()
