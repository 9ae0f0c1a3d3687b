"""What the maps and their textures agree on: the sun, the colours and the signs."""

Rgb = tuple[float, float, float]

SUN_YAW, SUN_ELEVATION = 210, 48  # Where it stands in the sky
GRAPHITE: Rgb = (58, 62, 70)
WHITE: Rgb = (244, 242, 236)
ACCENTS: dict[str, Rgb] = {
    "orange": (255, 138, 30),
    "teal": (40, 200, 190),
    "red": (235, 75, 70),
    "blue": (70, 140, 245),
}

SIGN_PIXELS = (512, 128)
# A title, a smaller line under it, and an accent.
SIGNS = {
    "flywheel": ("FLYWHEEL", "", "orange"),
    "arena": ("ARENA", "DEATHMATCH", "orange"),
    "course": ("COURSE", "BHOP AND SURF", "teal"),
    "red": ("RED", "", "red"),
    "blue": ("BLUE", "", "blue"),
    "doors": ("DOORS", "PRESS E ON THE BUTTON", "teal"),
    "lift": ("LIFT", "UP TO THE TRAIN", "teal"),
    "train": ("TRAIN", "STEP ABOARD", "teal"),
    "props": ("PROPS", "E CARRIES - FIRE THROWS", "orange"),
    "script": ("LUA", "LIGHT ALL NINE TILES", "teal"),
    "range": ("RANGE", "SHOOT THE TARGETS", "red"),
    "effects": ("EFFECTS", "PRESS THE BUTTONS", "orange"),
    "start": ("START", "HOLD JUMP AND STRAFE", "teal"),
    "surf": ("SURF", "STRAFE INTO THE RAMP", "orange"),
    "finish": ("FINISH", "", "orange"),
    "exit": ("EXIT", "TO THE START MAP", "teal"),
    "again": ("AGAIN", "BACK TO THE START LINE", "orange"),
}
