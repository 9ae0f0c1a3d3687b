"""A model of painted solids on a tree of joints, with its clips.

Paints are the columns of one small image, which darken downwards. Texture coordinates thus give each solid a
gradient, and its chamfers a highlight, with one material for all. Faces share no vertices, so their normals
are left for the reader to work out.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import Enum

from gltf import IMAGE_SIDE, Color, Document, Json, Row, shade, y_up
from solids import Solid, exposed_faces
from vectors import Turn, Vec

COLUMN_WIDTH = 4
DARKEST, BRIGHTEST = 0.55, 1.45


class Paint(Enum):
    SHELL = (226, 224, 216)
    STEEL = (140, 147, 158)
    GRAPHITE = (70, 75, 86)
    RUBBER = (36, 38, 45)
    TEAL = (40, 200, 190)
    YELLOW = (245, 195, 45)
    ORANGE = (255, 138, 30)
    GREEN = (50, 205, 140)
    BLUE = (80, 150, 245)
    TEAM = (255, 255, 255)
    TEAL_GLOW = (70, 255, 235)
    YELLOW_GLOW = (255, 225, 80)
    ORANGE_GLOW = (255, 155, 45)
    GREEN_GLOW = (80, 255, 175)
    VISOR_GLOW = (175, 250, 255)

    def material(self) -> str:
        return self.name.lower() if self is Paint.TEAM or self.name.endswith("_GLOW") else "paint"


def paint_palette(x: int, y: int) -> Color:
    paint = list(Paint)[min(x // COLUMN_WIDTH, len(Paint) - 1)]
    return shade(paint.value, BRIGHTEST + (DARKEST - BRIGHTEST) * y / (IMAGE_SIDE - 1))


def palette_place(paint: Paint, brightness: float) -> Row:
    row = (brightness - BRIGHTEST) / (DARKEST - BRIGHTEST) * (IMAGE_SIDE - 1)
    return (list(Paint).index(paint) + 0.5) * COLUMN_WIDTH / IMAGE_SIDE, (round(row) + 0.5) / IMAGE_SIDE


def material(name: str) -> Json:
    if not name.endswith("_glow"):
        return {"name": name, "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}, "metallicFactor": 0}}
    linear = [round((part / 255) ** 2.2, 4) for part in Paint[name.upper()].value]
    surface = {"baseColorFactor": [0, 0, 0, 1], "metallicFactor": 0}
    return {"name": name, "pbrMetallicRoughness": surface, "emissiveFactor": linear}


@dataclass(frozen=True)
class Move:
    """A joint's change from rest, in its parent's frame."""

    turn: Turn = Turn()
    shift: Vec = Vec()


Pose = dict[str, Move]
Piece = tuple[str, Paint, Solid]


@dataclass
class Rig:
    """At rest no joint is turned. Joints and solids are given in the model's frame."""

    is_skinned: bool = False  # Else each joint carries a mesh of its own
    places: dict[str, Vec] = field(default_factory=lambda: {"root": Vec()})
    parents: dict[str, str] = field(default_factory=dict)
    pieces: list[Piece] = field(default_factory=list)
    clips: dict[str, tuple[float, list[Pose]]] = field(default_factory=dict)

    def joint(self, name: str, parent: str, place: Vec) -> None:
        self.places[name], self.parents[name] = place, parent

    def add(self, paint: Paint, *solids: Solid, joint: str = "root") -> None:
        self.pieces += [(joint, paint, solid) for solid in solids]

    def clip(self, name: str, seconds: float, steps: int, pose_at: Callable[[float], Pose]) -> None:
        """`pose_at` takes the part of the clip that has passed."""
        self.clips[name] = seconds, [pose_at(step / steps) for step in range(steps + 1)]

    def offset(self, joint: str) -> Vec:
        return self.places[joint] - self.places[self.parents.get(joint, joint)]

    def posed(self, pose: Pose, joint: str) -> tuple[Turn, Vec]:
        """A joint's turn and place in the model's frame."""
        turn, place = self.posed(pose, self.parents[joint]) if joint in self.parents else (Turn(), Vec())
        move = pose.get(joint, Move())
        return turn @ move.turn, place + turn(self.offset(joint) + move.shift)

    def visible_pieces(self) -> Iterator[Piece]:
        for joint in self.places:
            own = [piece for piece in self.pieces if piece[0] == joint]
            for (_, paint, _), faces in zip(own, exposed_faces([solid for _, _, solid in own])):
                if faces:
                    yield joint, paint, Solid(faces)

    def primitive(self, document: Document, pieces: list[Piece], origin: Vec) -> Json:
        vertices: list[tuple[Row, Row, int]] = []
        indices: list[Row] = []
        is_textured = not pieces[0][1].material().endswith("_glow")
        for joint, paint, solid in pieces:
            heights = [corner.z for face in solid.faces for corner in face.corners]
            top, span = max(heights), max(max(heights) - min(heights), 1.5)
            for face in solid.faces:
                highlight = (0.4 if max(paint.value) < 128 else 0.1) * face.is_chamfer
                numbers = {corner: len(vertices) + i for i, corner in enumerate(face.corners)}
                indices += [(numbers[corner],) for triangle in face.triangles() for corner in triangle]
                for corner in face.corners:
                    uv = palette_place(paint, 1 + highlight - 0.22 * (top - corner.z) / span)
                    vertices.append((y_up(corner - origin), uv, list(self.places).index(joint)))
        attributes = {"POSITION": document.add([place for place, _, _ in vertices], has_bounds=True)}
        if is_textured:
            attributes["TEXCOORD_0"] = document.add([uv for _, uv, _ in vertices])
        if self.is_skinned:
            attributes["JOINTS_0"] = document.add([(joint, 0, 0, 0) for _, _, joint in vertices], "B")
            attributes["WEIGHTS_0"] = document.add([(255, 0, 0, 0)] * len(vertices), "B", is_normalized=True)
        return {"attributes": attributes, "indices": document.add(indices, "H" if len(vertices) > 255 else "B")}

    def animation(self, document: Document, name: str) -> Json:
        """What any clip moves is keyed in all of them, so that each replaces the others whole."""
        seconds, poses = self.clips[name]
        every_pose = [pose for _, clip_poses in self.clips.values() for pose in clip_poses]
        samplers: list[Json] = []
        channels: list[Json] = []
        for node, joint in enumerate(self.places):
            moves = [pose.get(joint, Move()) for pose in poses]
            tracks = {}
            if any(joint in pose for pose in every_pose):
                tracks["rotation"] = quaternions([move.turn for move in moves])
            if any(pose.get(joint, Move()).shift != Vec() for pose in every_pose):
                tracks["translation"] = [y_up(self.offset(joint) + move.shift) for move in moves]
            for path, rows in tracks.items():
                rows = rows[:2] if len(set(rows)) == 1 else rows
                times = document.add([(seconds * i / (len(rows) - 1),) for i in range(len(rows))], has_bounds=True)
                channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
                samplers.append({"input": times, "output": document.add(rows)})
        return {"name": name, "samplers": samplers, "channels": channels}

    def save(self, name: str) -> None:
        document, joints, visible = Document(), list(self.places), list(self.visible_pieces())
        materials = list(dict.fromkeys(paint.material() for _, paint, _ in visible))
        meshes: list[Json] = []

        def mesh(pieces: list[Piece], origin: Vec) -> int:
            groups = enumerate([piece for piece in pieces if piece[1].material() == kind] for kind in materials)
            primitives = [self.primitive(document, group, origin) | {"material": i} for i, group in groups if group]
            meshes.append({"primitives": primitives})
            return len(meshes) - 1

        nodes: list[Json] = [{"name": joint, "translation": y_up(self.offset(joint))} for joint in joints]
        for joint, node in zip(joints, nodes):
            if children := [joints.index(child) for child, parent in self.parents.items() if parent == joint]:
                node["children"] = children
            if not self.is_skinned and (own := [piece for piece in visible if piece[0] == joint]):
                node["mesh"] = mesh(own, self.places[joint])
        skins = []
        if self.is_skinned:
            unbinds = [(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *y_up(place * -1), 1) for place in self.places.values()]
            skins.append({"joints": list(range(len(joints))), "inverseBindMatrices": document.add(unbinds)})
            nodes.append({"name": name, "mesh": mesh(visible, Vec()), "skin": 0})
        parts: Json = {"nodes": nodes, "meshes": meshes, "skins": skins, "materials": [material(m) for m in materials]}
        parts["animations"] = [self.animation(document, clip) for clip in self.clips]
        document.save(name, [0, len(joints)] if self.is_skinned else [0], parts, paint_palette)


def quaternions(turns: list[Turn]) -> list[Row]:
    """Each has the sign that is nearer to the one before."""
    rows, last = [], Turn()
    for turn in turns:
        last = turn if turn.axis.dot(last.axis) + turn.w * last.w >= 0 else Turn(turn.axis * -1, -turn.w)
        rows.append((*y_up(last.axis, 1), round(last.w, 6) + 0.0))
    return rows
