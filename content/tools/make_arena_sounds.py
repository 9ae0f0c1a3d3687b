#!/usr/bin/env python3
"""Synthesises the sounds of the arena's weapons, pickups and interface, in content/sound."""

import math
import random
from collections.abc import Iterator

from synth import METAL, Signal, Sound, band_pass, burst, crunch, glide, low_pass, mixed, noise, ring, save, seamless
from synth import shaped, struck, swell, thump

Part = tuple[Signal, float, float]


def driven(signal: Signal, gain: float) -> Signal:
    """Rounds off the peaks, which makes a shot denser at the same level."""
    return [math.tanh(gain * value) for value in signal]


def blast(dice: random.Random, bright: float, dull: float, decay: float) -> Signal:
    """Noise that loses its treble as it dies."""
    roar = low_pass(noise(dice, 6 * decay), lambda t: dull + bright * math.exp(-2 * t / decay))
    return shaped(roar, struck(decay))


def zap(high: float, low: float, decay: float) -> Signal:
    return shaped(glide(6 * decay, lambda t: low + (high - low) * math.exp(-2 * t / decay)), struck(decay))


def rush(dice: random.Random, seconds: float, first: float, last: float, q: float = 2) -> Signal:
    air = band_pass(noise(dice, seconds), lambda t: first * math.pow(last / first, t / seconds), q)
    return shaped(air, swell(seconds))


def clack(dice: random.Random, tune: float) -> Signal:
    metal = shaped(ring(0.12, METAL, 1.6 * tune), struck(0.025))
    return mixed(0.12, (burst(dice, 2800 * tune, 0.005, 1.5), 1, 0), (metal, 0.7, 0), (thump(170 * tune, 0.01), 0.6, 0))


def bell(note: int, decay: float) -> Signal:
    """Notes are semitones above middle C. All the cues are in C major, so that those that overlap agree."""
    partials = [(1, 1, decay), (1.004, 0.3, decay), (2, 0.35, 0.6 * decay), (3, 0.12, 0.35 * decay)]
    return shaped(ring(7 * decay, partials, 261.63 * 2 ** (note / 12)), lambda t: min(t / 0.003, 1))


def tune(notes: list[int], gap: float, decay: float, start: float = 0) -> list[Part]:
    """The last note rings on."""
    last = len(notes) - 1
    return [(bell(note, decay * (1.6 if i == last else 1)), 1, start + i * gap) for i, note in enumerate(notes)]


def shots(dice: random.Random) -> Iterator[Sound]:
    crack = (burst(dice, 3400, 0.006, 0.7), 0.9, 0.0)
    body = [(blast(dice, 5000, 900, 0.028), 1.0, 0.0), (thump(115, 0.022), 0.8, 0.0), (zap(1900, 260, 0.02), 0.35, 0.0)]
    tail = [(burst(dice, 900, 0.06, 0.7, 0.02), 0.12, 0.0), (clack(dice, 1.3), 0.1, 0.05)]
    yield Sound("weapon/rifle", driven(mixed(0.26, crack, *body, *tail), 1.5), 0.7)

    body = [(blast(dice, 5500, 500, 0.075), 1.2, 0.0), (thump(68, 0.055), 0.9, 0.0), (thump(140, 0.025), 0.5, 0.0)]
    boom = driven(mixed(0.8, crack, *body, (blast(dice, 900, 300, 0.17), 0.25, 0.02)), 1.8)
    # In time with the model's pump.
    pump = [(rush(dice, 0.1, 900, 1900), 0.1, 0.32), (clack(dice, 0.8), 0.3, 0.41), (clack(dice, 1.05), 0.36, 0.56)]
    yield Sound("weapon/shotgun", mixed(0.85, (boom, 1, 0), *pump), 0.8)

    exhaust = shaped(band_pass(noise(dice, 0.8), lambda t: 500 + 1900 * math.exp(-t / 0.2), 1.1), struck(0.16, 0.04))
    body = [(thump(58, 0.07), 1.0, 0.0), (zap(520, 110, 0.045), 0.6, 0.0), (blast(dice, 3000, 300, 0.05), 0.9, 0.0)]
    launch = driven(mixed(0.8, *body, (exhaust, 0.7, 0.02)), 1.5)
    yield Sound("weapon/launcher", mixed(0.8, (launch, 1, 0), (clack(dice, 0.65), 0.2, 0.49)), 0.7)


def weapons(dice: random.Random) -> Iterator[Sound]:
    yield Sound("weapon/empty", mixed(0.12, (clack(dice, 1.4), 1, 0), (clack(dice, 1.1), 0.4, 0.04)), 0.45)
    parts = [(rush(dice, 0.16, 600, 2200), 0.35, 0.0), (clack(dice, 0.75), 0.5, 0.02), (clack(dice, 1), 1.0, 0.15)]
    yield Sound("weapon/switch", mixed(0.28, *parts), 0.45)
    roar = [(low_pass(noise(dice, 1.8), 260), 1.0, 0.0), (band_pass(noise(dice, 1.8), 950, 1.3), 0.6, 0.0)]
    burning = low_pass(mixed(1.8, *roar, (crunch(dice, 1.8, 1700, 220), 0.35, 0)), 3000)
    yield Sound("weapon/rocket_fly", seamless(burning, 1.5), 0.6, thinning=2, loops=True)
    for number, hz, decay in ((1, 3300, 0.06), (2, 2500, 0.075)):

        def pitch(t: float) -> float:
            return hz * (0.45 + 0.55 * math.exp(-t / 0.11)) * (1 + 0.02 * math.sin(math.tau * 70 * t))

        whine = mixed(0.35, (glide(0.35, pitch), 0.6, 0), (band_pass(noise(dice, 0.35), pitch, 9), 1, 0))
        parts = [(burst(dice, 2400, 0.006, 0.8), 1.0, 0.0), (shaped(whine, struck(decay, 0.012)), 0.6, 0.0)]
        yield Sound(f"weapon/ricochet{number}", mixed(0.35, *parts), 0.45)


def items(dice: random.Random) -> Iterator[Sound]:
    yield Sound("item/health", mixed(0.45, *tune([12, 16, 19], 0.055, 0.06)), 0.5)
    hum = shaped(glide(0.9, lambda t: 130.8), struck(0.25, 0.05))
    yield Sound("item/mega", mixed(1, *tune([0, 7, 12, 16, 19, 24], 0.06, 0.13), (hum, 0.9, 0)), 0.6)
    plate = [(clack(dice, 0.6), 1.3, 0.0), (thump(98, 0.035), 0.9, 0.0)]
    yield Sound("item/armor", mixed(0.5, *plate, *tune([7, 14], 0.07, 0.07, 0.02)), 0.55)
    rounds = [(clack(dice, 0.9 + 0.18 * i), 0.7 + 0.15 * i, 0.05 * i) for i in range(3)]
    yield Sound("item/ammo", mixed(0.3, *rounds, (bell(19, 0.05), 0.3, 0.1)), 0.55)
    racking = [(clack(dice, 0.7), 1.8, 0.0), (clack(dice, 1), 2.2, 0.11), (thump(87, 0.03), 1.2, 0.11)]
    yield Sound("item/weapon", mixed(0.55, *racking, *tune([7, 12], 0.06, 0.07, 0.11)), 0.65)
    shimmer = [(shaped(bell(note, 0.3), swell(0.5)), 0.5, 0.04 * i) for i, note in enumerate((12, 19, 26))]
    yield Sound("item/respawn", mixed(0.6, (rush(dice, 0.45, 500, 3500, 4), 0.6, 0), *shimmer), 0.35)
    rise = shaped(glide(0.7, lambda t: 262 - 190 * math.exp(-t / 0.08)), struck(0.16, 0.06))
    parts = [(rush(dice, 0.3, 300, 4000, 3), 1.2, 0.0), (rise, 1.5, 0.0), *tune([7, 12, 19], 0.03, 0.09, 0.17)]
    yield Sound("player/spawn", mixed(0.8, *parts), 0.5)


def cues(dice: random.Random) -> Iterator[Sound]:
    yield Sound("ui/hit", mixed(0.09, (bell(28, 0.017), 1, 0), (burst(dice, 4000, 0.002, 2), 0.4, 0)), 0.45)
    parts = [*tune([19, 24], 0.07, 0.07), (bell(31, 0.09), 0.4, 0.07), (thump(131, 0.03), 0.9, 0.0)]
    yield Sound("ui/kill", mixed(0.5, *parts), 0.6)
    yield Sound("ui/chat", mixed(0.22, *tune([16, 21], 0.06, 0.025)), 0.3)
    chord = [(bell(note, 0.16), 0.6, 0.12) for note in (0, 12, 19)]
    yield Sound("ui/start", mixed(0.7, (bell(7, 0.05), 1, 0), *chord), 0.55)
    chord = [(bell(note, 0.3), 0.5, 0.44) for note in (-12, 0, 16, 19)]
    yield Sound("ui/finish", mixed(1.5, *tune([7, 12, 16, 19, 24], 0.11, 0.14), *chord), 0.6)


def main() -> None:
    save(shots, weapons, items, cues)


if __name__ == "__main__":
    main()
