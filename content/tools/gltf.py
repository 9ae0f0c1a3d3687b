"""Writes self-contained glTF files: their buffer, their one image, and the change from map units and axes."""

import base64
import json
import struct
import zlib
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

Color = tuple[int, int, int]
Painter = Callable[[int, int], Color]
Row = tuple[float, ...]
Json = dict[str, object]

METRES_A_UNIT = 0.0254
IMAGE_SIDE = 64


def shade(color: Color, factor: float) -> Color:
    red, green, blue = (min(255, round(part * factor)) for part in color)
    return red, green, blue


def y_up(point: Iterable[float], unit: float = METRES_A_UNIT) -> Row:
    x, y, z = (round(part * unit, 6) + 0.0 for part in point)
    return y, z, x


def png(paint: Painter) -> bytes:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = b"".join(b"\0" + b"".join(bytes(paint(x, y)) for x in range(IMAGE_SIDE)) for y in range(IMAGE_SIDE))
    header = struct.pack(">IIBBBBB", IMAGE_SIDE, IMAGE_SIDE, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + chunk(b"IDAT", zlib.compress(rows, 9)) + chunk(b"IEND", b"")


def data_uri(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


class Document:
    def __init__(self) -> None:
        self.data = b""
        self.views: list[Json] = []
        self.accessors: list[Json] = []
        self.numbers: dict[tuple[str, bytes], int] = {}

    def add(self, rows: Sequence[Row], code: str = "f", has_bounds: bool = False, is_normalized: bool = False) -> int:
        """The number of an accessor for the rows. `code` is the struct module's."""
        layout = f"<{len(rows[0])}{code}"
        packed = b"".join(struct.pack(layout, *row) for row in rows)
        number = self.numbers.setdefault((layout, packed), len(self.accessors))
        if number == len(self.accessors):
            self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": len(packed)})
            self.data += packed + bytes(-len(packed) % 4)
            kind = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[len(rows[0])]
            component = {"f": 5126, "H": 5123, "B": 5121}[code]
            self.accessors.append({"bufferView": number, "componentType": component, "count": len(rows), "type": kind})
        if is_normalized:
            self.accessors[number]["normalized"] = True
        if has_bounds:
            columns = list(zip(*struct.iter_unpack(layout, packed), strict=True))
            self.accessors[number] |= {"min": [min(c) for c in columns], "max": [max(c) for c in columns]}
        return number

    def save(self, name: str, roots: list[int], parts: Json, paint: Painter) -> None:
        document = {
            "asset": {"version": "2.0", "generator": "Flywheel's content/tools"},
            "scene": 0,
            "scenes": [{"nodes": roots}],
            **parts,
            "textures": [{"source": 0}],
            "images": [{"uri": data_uri("image/png", png(paint))}],
            "accessors": self.accessors,
            "bufferViews": self.views,
            "buffers": [{"byteLength": len(self.data), "uri": data_uri("application/octet-stream", self.data)}],
        }
        lines = [f'"{key}": {json.dumps(part, separators=(",", ":"))}' for key, part in document.items() if part != []]
        path = Path(__file__).resolve().parent.parent / "models" / f"{name}.gltf"
        path.parent.mkdir(exist_ok=True)
        path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
