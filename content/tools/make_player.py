#!/usr/bin/env python3
"""Writes content/models/player.gltf: a robot in the proportions of the engine's hitboxes."""

from player_clips import add_clips
from rig import Paint, Rig
from skeleton import ARMS, GRIP, LEGS, Limb, skeleton
from solids import Solid, beam, block, column, lathe, rod, slab
from vectors import angles


def axle(half_length: float, radius: float) -> Solid:
    return rod(-half_length, half_length, radius).turned(angles(0, 90))


def add_head(rig: Rig) -> None:
    def add(paint: Paint, *solids: Solid) -> None:
        rig.add(paint, *solids, joint="head")

    dome = [(68.8, 0, 5.5, 5), (70.6, -0.2, 4.5, 4.1), (71.5, -0.4, 2.8, 2.6)]
    add(Paint.SHELL, column((60.4, 1.2, 3.2, 2.8), (62.6, 0.3, 5.2, 4.7), *dome, cut=0.55))
    face = [(62.9, 3.1, 2.5, 3.3), (64, 3.1, 3.1, 4.5), (68.1, 3.1, 3.1, 4.6), (68.9, 2.8, 2.8, 4.2)]
    add(Paint.RUBBER, column(*face, cut=0.5))
    add(Paint.VISOR_GLOW, column((65.2, 4.6, 1.75, 3.5), (65.7, 4.6, 1.75, 3.9), (67.4, 4.6, 1.75, 3.95), cut=0.6))
    crest = [(5.9, 68.5), (4.7, 71), (2.6, 72), (-3.4, 72), (-5.3, 70.7), (-6.1, 68), (-5.6, 63), (0, 66)]
    add(Paint.TEAM, slab(crest, 1.9, 0.4))
    add(Paint.TEAM, *lathe((4, 2.7), (5.4, 2.5), (5.9, 1.7)).turned(angles(0, 90)).at(-1, 0, 65.8).pair())
    add(Paint.GRAPHITE, slab([(-1.8, 67), (-0.4, 67.6), (-3.8, 72), (-4.4, 71.8)], 0.3).at(y=5.4))


def add_trunk(rig: Rig) -> None:
    def add(paint: Paint, *solids: Solid) -> None:
        rig.add(paint, *solids, joint="chest")

    add(Paint.SHELL, column((44, 0, 3.8, 5), (48, 0.2, 5.2, 7.4), (56, 0, 5.2, 8.8), (58.6, -0.4, 3.6, 6.4), cut=0.5))
    bib = [(47, 2.6, 2.6, 2.8), (51, 2.8, 3.7, 7), (55.6, 2.6, 3.7, 7.8), (58.2, 1.6, 2.6, 5.4)]
    add(Paint.TEAM, column(*bib, cut=0.6))
    add(Paint.GRAPHITE, lathe((5, 2.5), (6.8, 2.1), sides=6).at(z=53.8), axle(10, 2.3).at(z=54.5))
    add(Paint.VISOR_GLOW, rod(6, 7, 1.2, sides=6).at(z=53.8))
    add(Paint.RUBBER, column((58, -0.2, 3, 3.4), (59.6, 0, 2, 2), (62, 0, 2, 2), cut=0.58))
    pack = [(45.5, -4.6, 1.4, 3), (48, -5.2, 2.4, 5.2), (56, -5.2, 2.6, 6.4), (58.4, -4.4, 1.6, 4.8)]
    add(Paint.TEAM, column(*pack, cut=0.6))
    add(Paint.GRAPHITE, block((-8.2, -7), 2, (48.5, 55.8)))
    add(Paint.VISOR_GLOW, *(block((-8.4, -8), 1.3, (z, z + 0.8)) for z in (50, 51.8, 53.6)))
    waist = [(37, 0, 3.2, 4.2), (40.6, 0, 2.8, 3.6), (41, 0, 3.6, 4.5), (46, 0, 3.4, 4.6)]
    rig.add(Paint.GRAPHITE, column(*waist, cut=0.55), joint="spine")
    pelvis = [(31, 0.2, 2.2, 1.4), (35.5, 0, 4.3, 4.6), (37.6, 0, 4.4, 6.8), (39, 0, 3.6, 5.6)]
    rig.add(Paint.SHELL, column(*pelvis, cut=0.5), joint="hips")
    rig.add(Paint.RUBBER, axle(6.6, 2.6).at(z=34.6), joint="hips")


def add_bone(rig: Rig, limb: Limb, bone: int, *pieces: tuple[Paint, Solid]) -> None:
    """The pieces hang down from the bone's joint."""
    joint = limb.joints[bone]
    for paint, solid in pieces:
        rig.add(paint, solid.turned(limb.rest_frames()[bone]).at(*rig.places[joint]), joint=joint)


def add_leg(rig: Rig, side: int) -> None:
    limb = LEGS[side]
    thigh = column((-13.6, 0.2, 2.4, 2.3), (-5, 0.4, 3.9, 3.4), (-1.6, 0.2, 3.4, 3), cut=0.55)
    plate = column((-11.5, 1.4, 1.7, 1.8), (-5, 1.6, 3.1, 2.9), (0.6, 0.8, 2.6, 2), cut=0.55).at(y=side)
    add_bone(rig, limb, 0, (Paint.GRAPHITE, thigh), (Paint.TEAM, plate))
    shin = column((-14.6, 0, 2.5, 2.5), (-11.5, 0, 2.2, 2.2), (-5, -0.6, 3.7, 3.2), (-1.8, 0, 2.6, 2.6), cut=0.55)
    guard = column((-6.5, 2.4, 0.8, 1), (-1, 2.6, 1.5, 2.3), (2, 2.2, 0.8, 1.6), cut=0.55)
    add_bone(rig, limb, 1, (Paint.SHELL, shin), (Paint.TEAM, guard), (Paint.RUBBER, axle(2.8, 2.4)))
    shoe = beam((-3.3, 2.6, 1.6, 2), (-1.8, 3.1, 2.3, 2.8), (2, 3, 2.2, 3), (6, 1.9, 1.1, 2.8), (7.4, 1.5, 0.6, 1.8))
    sole = column((0, 2, 5.3, 2.9), (1.2, 2, 5.7, 3.2), cut=0.45)
    for paint, solid in ((Paint.SHELL, shoe), (Paint.RUBBER, sole)):
        rig.add(paint, solid.at(y=limb.tip.y), joint=limb.joints[2])


def add_arm(rig: Rig, side: int) -> None:
    limb = ARMS[side]
    pad = column((-5, 0, 2.7, 2.6), (-3.6, 0, 3.7, 3.4), (1.4, 0, 3.9, 3.6), (3.6, 0, 2.2, 2), cut=0.58)
    upper = column((-10.5, 0, 1.7, 1.7), (-4, 0, 2.2, 2.2), cut=0.58)
    add_bone(rig, limb, 0, (Paint.TEAM, pad.at(y=0.4 * side)), (Paint.GRAPHITE, upper))
    forearm = column((-10.6, 0, 1.8, 1.8), (-4, 0.3, 2.8, 2.6), (-1.2, 0.2, 2.2, 2.2), cut=0.55)
    add_bone(rig, limb, 1, (Paint.SHELL, forearm), (Paint.RUBBER, axle(2.2, 2)))
    if side > 0:
        hand = [block((4.6, 8.8), 2.3, (-1.4, 1.2), 0.6).at(y=0.5), block((5.6, 8.6), 0.5, (0.5, 2.8)).at(y=2.1)]
    else:
        hand = [block((-3, 1.7), 1.8, (-3, 0.7), 0.6).at(y=-0.3)]
    rig.add(Paint.GRAPHITE, *(solid.at(*GRIP) for solid in hand), joint=limb.joints[2])


def main() -> None:
    rig = skeleton()
    add_head(rig)
    add_trunk(rig)
    for side in (1, -1):
        add_leg(rig, side)
        add_arm(rig, side)
    add_clips(rig)
    rig.save("player")


if __name__ == "__main__":
    main()
