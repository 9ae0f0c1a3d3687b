#!/usr/bin/env python3
"""Synthesises the sounds that the engine plays by itself, in content/sound."""

import math
import random
from collections.abc import Iterator

from synth import METAL, Partial, Signal, Sound, band_pass, burst, crunch, drone, glide, low_pass, mixed, noise, ring
from synth import save, seamless, shaped, struck, swell, thump


def bubble(hz: float) -> Signal:
    decay = 12 / hz
    return shaped(glide(6 * decay, lambda t: hz * (1 + 0.12 * t / decay)), struck(decay, 0.002))


def bubbles(dice: random.Random, seconds: float, count: int) -> Signal:
    starts = [dice.uniform(0, 0.8 * seconds) for _ in range(count)]
    return mixed(seconds, *((bubble(dice.uniform(450, 1700)), dice.uniform(0.2, 1), start) for start in starts))


WOOD: list[Partial] = [(165, 1, 0.028), (288, 0.8, 0.022), (463, 0.6, 0.016), (791, 0.35, 0.01), (1370, 0.2, 0.006)]
GLASS: list[Partial] = [(1870, 1, 0.05), (3110, 0.7, 0.04), (4720, 0.5, 0.025), (6650, 0.3, 0.015)]
STONE: list[Partial] = [(230, 1, 0.014), (520, 0.7, 0.01), (940, 0.5, 0.007), (1730, 0.35, 0.004)]


def footsteps(dice: random.Random) -> Iterator[Sound]:
    """The heel comes down, and then the toe."""
    for number in range(1, 5):
        tune, toe = dice.uniform(0.88, 1.12), dice.uniform(0.035, 0.06)
        heel = (thump(85 * tune, 0.018), 0.7, 0.0)
        scuff = burst(dice, 2300 * tune, 0.016, 1, 0.004)
        layers = {
            "stone": [(burst(dice, 1100 * tune, 0.011), 0.8, 0.0), (scuff, 0.3, toe)],
            "metal": [(ring(0.2, METAL, tune), 0.55, 0.0), (burst(dice, 3000 * tune, 0.007), 0.3, toe)],
            "wood": [(ring(0.2, WOOD, tune), 1.0, 0.0), (ring(0.15, WOOD, 1.35 * tune), 0.35, toe)],
            "dirt": [(shaped(crunch(dice, 0.17, 1700 * tune, 2500), struck(0.04, 0.012)), 0.7, 0.0)],
            "water": [(burst(dice, 1500 * tune, 0.045, 0.8, 0.03), 0.9, 0.0), (bubbles(dice, 0.16, 5), 0.45, toe)],
        }
        for kind, parts in layers.items():
            seconds = 0.2 if kind in ("metal", "water") else 0.14
            yield Sound(f"step/{kind}{number}", mixed(seconds, *parts, *([] if kind == "water" else [heel])), 0.7)


def impacts(dice: random.Random) -> Iterator[Sound]:
    for kind, partials, seconds, click in (
        ("stone", STONE, 0.12, 1400),
        ("metal", METAL, 0.32, 3200),
        ("wood", WOOD, 0.15, 1500),
        ("glass", GLASS, 0.2, 5000),
    ):
        for number, tune in ((1, 0.85), (2, 1.0)):
            weight = (thump(95 * tune, 0.02), 0.1 if kind == "glass" else 0.5, 0.0)
            tick = (burst(dice, click, 0.006), 0.5, 0.0)
            yield Sound(f"impact/{kind}{number}", mixed(seconds, (ring(seconds, partials, tune), 1, 0), tick, weight))
        pieces = [
            (ring(0.25, partials, dice.uniform(0.7, 1.4)), math.exp(-start / 0.17) * dice.uniform(0.3, 0.8), start)
            for start in [0.0] + [0.42 * dice.random() ** 1.5 for _ in range(16)]
        ]
        crack = (burst(dice, click, 0.04, 0.6), 1.0, 0.0)
        rubble = (shaped(crunch(dice, 0.55, click, 700), struck(0.13)), 0.6, 0.0)
        yield Sound(f"break/{kind}", mixed(0.55, crack, rubble, (thump(75, 0.035), 0.5, 0), *pieces), 0.9)
    yield Sound("impact/soft", mixed(0.18, (thump(80, 0.03), 1, 0), (burst(dice, 450, 0.022), 0.5, 0)), thinning=2)


def player(dice: random.Random) -> Iterator[Sound]:
    yield Sound("player/jump", shaped(band_pass(noise(dice, 0.13), lambda t: 600 + 6000 * t, 1.2), swell(0.13)), 0.4)
    yield Sound("player/land", mixed(0.25, (thump(62, 0.04), 1, 0), (burst(dice, 380, 0.03), 0.45, 0)), thinning=2)
    for name, seconds, hz in (("hurt", 0.26, 150.0), ("death", 0.65, 125.0)):
        # A falling buzz through the two resonances of an "oh".
        buzz = [math.copysign(abs(v) ** 14, v) for v in glide(seconds, lambda t: hz * (1 - 0.4 * t / seconds))]
        vowel = mixed(seconds, (band_pass(buzz, 480, 4), 1, 0), (band_pass(buzz, 900, 5), 0.4, 0))
        voice = (shaped(vowel, struck(seconds / 3.5, 0.025)), 1.0, 0.0)
        yield Sound(f"player/{name}", mixed(seconds, voice, (thump(75, 0.03), 0.7, 0)), thinning=2)
    spray = shaped(band_pass(noise(dice, 0.7), lambda t: 900 + 2200 * math.exp(-t / 0.2), 0.7), struck(0.15, 0.025))
    froth = shaped(bubbles(dice, 0.65, 30), struck(0.3))
    yield Sound("player/splash", mixed(0.7, (spray, 1, 0), (thump(110, 0.04), 0.5, 0), (froth, 0.5, 0.05)))


def machines(dice: random.Random) -> Iterator[Sound]:
    rumble = seamless(band_pass(noise(dice, 1.2), 320, 0.9), 1)
    motor = drone(1, [(72, 1), (144, 0.7), (147, 0.3), (216, 0.4), (432, 0.15), (648, 0.06)])
    yield Sound("door/move", mixed(1, (motor, 1, 0), (rumble, 0.8, 0)), 0.35, thinning=3, loops=True)
    latch = (ring(0.3, METAL, 0.6), 0.5, 0.0)
    air = shaped(band_pass(noise(dice, 0.5), lambda t: 500 + 1500 * t), swell(0.5))
    yield Sound("door/start", mixed(0.5, latch, (air, 0.6, 0)), 0.5, thinning=2)
    yield Sound("door/stop", mixed(0.35, latch, (thump(60, 0.05), 1, 0), (burst(dice, 700, 0.015), 0.4, 0)), thinning=2)
    click = (burst(dice, 2600, 0.003, 2), 0.8, 0.0)
    chime = (ring(0.2, [(880, 1, 0.04), (1320, 0.4, 0.03)]), 0.6, 0.02)
    yield Sound("button/press", mixed(0.2, click, chime, (thump(180, 0.008), 0.5, 0)), 0.55)
    refusal = ring(0.15, [(196, 1, 0.03), (392, 0.5, 0.025), (588, 0.3, 0.02)])
    yield Sound("button/locked", mixed(0.26, (refusal, 1, 0), (refusal, 0.9, 0.11)), 0.55, thinning=2)


def effects(dice: random.Random) -> Iterator[Sound]:
    roar = shaped(low_pass(noise(dice, 1.6), lambda t: 160 + 2600 * math.exp(-t / 0.12)), struck(0.38, 0.004))
    debris = (shaped(crunch(dice, 1.5, 1300, 160), struck(0.35, 0.1)), 0.12, 0.1)
    blast = [math.tanh(1.6 * value) for value in mixed(1.6, (roar, 1, 0), (thump(46, 0.16), 0.7, 0), debris)]
    yield Sound("explosion", blast, 0.95, thinning=2)
    for number in (1, 2):
        crackle = (shaped(crunch(dice, 0.2, 4200, 500), struck(0.06)), 1.0, 0.0)
        yield Sound(f"spark{number}", mixed(0.2, crackle, (burst(dice, 3000, 0.012), 0.6, 0)), 0.5)
    spring = shaped(glide(0.5, lambda t: 130 + 620 * (1 - math.exp(-t / 0.25))), struck(0.12, 0.008))
    rush = shaped(band_pass(noise(dice, 0.5), lambda t: 400 + 3600 * t, 2), struck(0.16, 0.08))
    yield Sound("world/pad", mixed(0.5, (spring, 1, 0), (rush, 0.5, 0), (thump(70, 0.03), 0.7, 0)), 0.7, thinning=2)
    notes = [(shaped(glide(0.6, lambda t: hz * (1 + 0.06 * t)), struck(0.11, 0.015)), 0.5, 0.045 * i)
             for i, hz in enumerate((392, 523, 659, 784, 1047, 1319))]
    sweep = shaped(band_pass(noise(dice, 0.5), lambda t: 500 + 5000 * t, 3), swell(0.5))
    yield Sound("world/teleport", mixed(0.75, (sweep, 0.4, 0), *notes), 0.55, thinning=2)


def ambience(dice: random.Random) -> Iterator[Sound]:
    hum = drone(1, [(98, 1), (99, 0.3), (196, 0.5), (294, 0.22), (296, 0.1), (392, 0.1), (588, 0.04)])
    yield Sound("ambient/hum", hum, 0.4, thinning=6, loops=True)

    def gust(t: float) -> float:
        return 0.6 * math.sin(math.tau * t / 8) + 0.4 * math.sin(math.tau * 3 * t / 8 + 1)

    howl = band_pass(noise(dice, 8.5), lambda t: 330 + 110 * gust(t), 1.4)
    wind = shaped(low_pass(howl, 700), lambda t: 1 + 0.45 * gust(t))
    yield Sound("ambient/wind", seamless(wind, 8), 0.5, thinning=6, loops=True)
    lapping = shaped(band_pass(noise(dice, 3.4), 750, 0.9), lambda t: 1 + 0.6 * math.sin(math.tau * 2 * t / 3))
    water = mixed(3.4, (low_pass(lapping, 1500), 0.6, 0), (bubbles(dice, 3.4, 45), 0.7, 0))
    yield Sound("ambient/water", seamless(water, 3), 0.45, thinning=3, loops=True)


def main() -> None:
    save(footsteps, impacts, player, machines, effects, ambience)


if __name__ == "__main__":
    main()
