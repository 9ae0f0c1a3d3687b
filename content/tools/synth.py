"""Makes sounds from seeded noise, filters and decaying partials, and writes them to content/sound."""

import math
import random
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

RATE = 22050
Signal = list[float]
Curve = Callable[[float], float]  # Of seconds
Partial = tuple[float, float, float]  # Hz, amplitude, and seconds to fall to 1/e

METAL: list[Partial] = [(310, 0.8, 0.07), (587, 1, 0.08), (1013, 0.7, 0.06), (1693, 0.5, 0.05), (2741, 0.3, 0.035)]


@dataclass
class Sound:
    name: str
    signal: Signal
    peak: float = 0.8
    thinning: int = 1  # Its file's rate is RATE over this; it must have no treble to lose
    loops: bool = False


def times(seconds: float) -> Signal:
    return [i / RATE for i in range(round(seconds * RATE))]


def noise(dice: random.Random, seconds: float) -> Signal:
    return [dice.uniform(-1, 1) for _ in times(seconds)]


def filtered(signal: Signal, centre: float | Curve, q: float, band: bool) -> Signal:
    """A two-pole state-variable filter, whose frequency may glide."""
    first = second = 0.0
    result = []
    for i, value in enumerate(signal):
        g = math.tan(math.pi * (centre(i / RATE) if callable(centre) else centre) / RATE)
        middle = (first + g * (value - second)) / (1 + g * (g + 1 / q))
        low = second + g * middle
        first, second = 2 * middle - first, 2 * low - second
        result.append(middle / q if band else low)
    return result


def low_pass(signal: Signal, centre: float | Curve) -> Signal:
    return filtered(signal, centre, 0.7, band=False)


def band_pass(signal: Signal, centre: float | Curve, q: float = 1) -> Signal:
    return filtered(signal, centre, q, band=True)


def shaped(signal: Signal, curve: Curve) -> Signal:
    return [value * curve(i / RATE) for i, value in enumerate(signal)]


def struck(decay: float, attack: float = 0.001) -> Curve:
    return lambda t: min(t / attack, 1) * math.exp(-t / decay)


def swell(seconds: float) -> Curve:
    return lambda t: math.sin(math.pi * min(t / seconds, 1)) ** 2


def normalised(signal: Signal, peak: float = 1) -> Signal:
    factor = peak / max(abs(value) for value in signal)
    return [value * factor for value in signal]


def mixed(seconds: float, *parts: tuple[Signal, float, float]) -> Signal:
    """Each part is a signal, its peak and its start."""
    result = [0.0 for _ in times(seconds)]
    for signal, peak, start in parts:
        for i, value in zip(range(round(start * RATE), len(result)), normalised(signal, peak)):
            result[i] += value
    return result


def glide(seconds: float, pitch: Curve) -> Signal:
    phase, result = 0.0, []
    for t in times(seconds):
        result.append(math.sin(phase))
        phase += math.tau * pitch(t) / RATE
    return result


def ring(seconds: float, partials: list[Partial], detune: float = 1) -> Signal:
    return [
        min(t / 0.0005, 1)
        * sum(a * math.exp(-t / decay) * math.sin(math.tau * hz * detune * t) for hz, a, decay in partials)
        for t in times(seconds)
    ]


def thump(hz: float, decay: float) -> Signal:
    return shaped(glide(7 * decay, lambda t: hz * (1 + 0.8 * math.exp(-t / 0.012))), struck(decay, 0.002))


def burst(dice: random.Random, hz: float, decay: float, q: float = 1, attack: float = 0.001) -> Signal:
    return shaped(band_pass(noise(dice, 7 * decay + attack), hz, q), struck(decay, attack))


def crunch(dice: random.Random, seconds: float, hz: float, grains_a_second: float) -> Signal:
    grains = [dice.uniform(-1, 1) if dice.random() < grains_a_second / RATE else 0.0 for _ in times(seconds)]
    return band_pass(grains, hz, 1.2)


def drone(seconds: float, partials: list[tuple[int, float]]) -> Signal:
    """It repeats without a seam if every partial fits a whole number of times."""
    return [sum(a * math.sin(math.tau * hz * t + hz) for hz, a in partials) for t in times(seconds)]


def seamless(signal: Signal, seconds: float) -> Signal:
    """Fades what lies past `seconds` into the start, at even power."""
    length = round(seconds * RATE)
    result, overlap = signal[:length], len(signal) - length
    for i in range(overlap):
        angle = math.pi / 2 * i / overlap
        result[i] = signal[i] * math.sin(angle) + signal[length + i] * math.cos(angle)
    return result


def mu_law(value: float) -> int:
    """G.711's eight bits, whose steps grow with the level, so that quiet tails stay clean."""
    size = min(round(abs(value) * 32767), 32635) + 132
    exponent = size.bit_length() - 8
    return ~((128 if value < 0 else 0) | exponent << 4 | (size >> (exponent + 3)) & 15) & 255


def chunk(name: bytes, body: bytes) -> bytes:
    return name + struct.pack("<I", len(body)) + body + b"\0" * (len(body) % 2)


def wave_file(sound: Sound) -> bytes:
    signal, rate = sound.signal, RATE // sound.thinning
    if not sound.loops:
        seconds = len(signal) / RATE
        signal = shaped(signal, lambda t: min((seconds - t) / (0.25 * seconds), 1))
        if sound.thinning > 1:
            signal = low_pass(low_pass(signal, 0.4 * rate), 0.4 * rate)
    samples = bytes(mu_law(value) for value in normalised(signal[:: sound.thinning], sound.peak))
    body = chunk(b"fmt ", struct.pack("<HHIIHHH", 7, 1, rate, rate, 1, 8, 0))
    body += chunk(b"fact", struct.pack("<I", len(samples)))
    if sound.loops:
        sampler = struct.pack("<9I", 0, 0, 10**9 // rate, 60, 0, 0, 0, 1, 0)
        body += chunk(b"smpl", sampler + struct.pack("<6I", 0, 0, 0, len(samples) - 1, 0, 0))
    return chunk(b"RIFF", b"WAVE" + body + chunk(b"data", samples))


def save(*families: Callable[[random.Random], Iterator[Sound]]) -> None:
    """Each family has dice of its own, so that a change to one leaves the others as they are."""
    folder = Path(__file__).resolve().parent.parent / "sound"
    for family in families:
        for sound in family(random.Random(family.__name__)):
            path = folder / f"{sound.name}.wav"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(wave_file(sound))
