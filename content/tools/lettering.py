"""A capital alphabet of straight strokes with cut corners, on a grid 4 wide and 6 high."""

from collections.abc import Iterator

Stroke = tuple[float, float, float, float]

# Each word is a line through points, and each point is two digits: across, and up.
GLYPHS = {
    "A": "000516364540 0242", "B": "00063645443303 3342413000", "C": "4536160501103041", "D": "00063645413000",
    "E": "46060040 0333", "F": "460600 0333", "G": "45361605011030414323", "H": "0006 4046 0343", "I": "0006",
    "J": "4641301001", "K": "0006 46230323 2340", "L": "060040", "M": "0006336660", "N": "00064046",
    "O": "100105163645413010", "P": "00063645443303", "Q": "100105163645413010 2240", "R": "00063645443303 2340",
    "S": "453616050413334241301001", "T": "0646 2620", "U": "060110304146", "V": "062046", "W": "0610345066",
    "X": "0046 0640", "Y": "062346 2320", "Z": "06460040", "-": "0323", " ": "",
}  # fmt: skip
GAP = 2.1


def lines_of(letter: str) -> list[list[tuple[int, int]]]:
    return [[(int(x), int(y)) for x, y in zip(word[::2], word[1::2])] for word in GLYPHS[letter].split()]


def advance(letter: str) -> float:
    return max((x for line in lines_of(letter) for x, _ in line), default=1) + GAP


def width_of(text: str) -> float:
    return sum(map(advance, text)) - GAP


def strokes(text: str, left: float, baseline: float, unit: float) -> Iterator[Stroke]:
    """In pixels, with Y down."""
    for letter in text:
        for line in lines_of(letter):
            for (x0, y0), (x1, y1) in zip(line, line[1:]):
                yield left + x0 * unit, baseline - y0 * unit, left + x1 * unit, baseline - y1 * unit
        left += advance(letter) * unit
