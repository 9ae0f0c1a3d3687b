#include "render/made_images.h"

#include "base/hash.h"
#include "level/scene_effects.h"

// Fewer than all, so that no image runs into its neighbour.
#define LEVELS 6

_Static_assert(FW_MADE_COLUMNS *FW_MADE_ROWS == FW_MADE_IMAGE_COUNT, "each has a cell");

typedef struct texel {
    float shade, opacity;
} texel;

// From 0 at `low` to 1 at `high`, which may be the smaller.
static float ease(float value, float low, float high) {
    float share = fw_clamp((value - low) / (high - low), 0, 1);
    return share * share * (3 - 2 * share);
}

static float lattice(float x, float y) {
    return fw_random_between(&(fw_random){(uint64_t)(x + 1000) * 7919 + (uint64_t)(y + 1000) * 104729}, 0, 1);
}

static float noise(float x, float y) {
    float left = floorf(x), top = floorf(y), across = ease(x, left, left + 1), down = ease(y, top, top + 1);
    return (lattice(left, top) * (1 - across) + lattice(left + 1, top) * across) * (1 - down) +
           (lattice(left, top + 1) * (1 - across) + lattice(left + 1, top + 1) * across) * down;
}

static float clouds(float x, float y) {
    return 0.55f * noise(x, y) + 0.3f * noise(2.1f * x + 5, 2.1f * y) + 0.15f * noise(4.3f * x, 4.3f * y + 9);
}

static texel smoke(float x, float y, float r) {
    float lumps = clouds(2.6f * x + 11, 2.6f * y + 3);
    return (texel){0.62f + 0.5f * lumps, ease(r + 0.75f * (0.5f - lumps), 0.9f, 0.25f) * ease(r, 1, 0.8f)};
}

static texel flash(float x, float y, float r) {
    float angle = atan2f(y, x), ray = 1 - fabsf(sinf(3.5f * angle));
    float reach = 0.34f + ray * ray * (0.5f + 0.16f * cosf(3 * angle));
    return (texel){1, fw_max(ease(r, reach, 0.35f * reach), 0.35f * ease(r, 0.8f, 0))};
}

static texel hole(float x, float y, float r) {
    float rough = clouds(3 * x / r + 20, 3 * y / r), pit = ease(r, 0.36f + 0.1f * rough, 0.26f);
    return (texel){0.42f - 0.36f * pit, fw_max(pit, 0.8f * ease(r, 0.45f + 0.6f * rough, 0.25f))};
}

static texel scorch(float x, float y, float r) {
    float rays = clouds(4 * x / r + 30, 4 * y / r), soot = clouds(5 * x, 5 * y + 40);
    return (texel){0.08f + 0.14f * soot,
                   0.92f * ease(r + 0.3f * (0.5f - soot), 0.6f + 0.45f * rays, 0.1f) * ease(r, 1, 0.8f)};
}

static texel chip(float x, float y) {
    float outside = fw_max(fw_max(0.9f * x + 0.45f * y - 0.4f, -0.85f * x + 0.5f * y - 0.45f),
                           fw_max(-0.25f * x - 0.95f * y - 0.55f, 0.8f * x - 0.6f * y - 0.65f));
    return (texel){x + 0.3f * y > 0 ? 0.72f : 1, ease(outside, 0.02f, -0.02f)};
}

// x and y run from -1 to 1, and are never both zero.
static texel paint(fw_made_image image, float x, float y) {
    float r = sqrtf(x * x + y * y), within = fw_max(1 - r * r, 0);
    switch (image) {
    case FW_MADE_SMOKE:
        return smoke(x, y, r);
    case FW_MADE_FLASH:
        return flash(x, y, r);
    case FW_MADE_RING:
        return (texel){1, ease(r, 0.96f, 0.88f) * (0.7f * ease(r, 0.76f, 0.88f) + 0.3f * ease(r, 0.45f, 0.88f))};
    case FW_MADE_HOLE:
        return hole(x, y, r);
    case FW_MADE_SCORCH:
        return scorch(x, y, r);
    case FW_MADE_SPARK:
        return (texel){1, ease(r, 0.95f, 0.45f)};
    case FW_MADE_CHIP:
        return chip(x, y);
    default:
        return (texel){1, within * within / (1 + 5 * r * r)};
    }
}

fw_image fw_make_effect_images(void) {
    const int side = FW_MADE_IMAGE_SIDE;
    fw_image image = fw_image_create(FW_MADE_COLUMNS * FW_MADE_IMAGE_SIDE, FW_MADE_ROWS * FW_MADE_IMAGE_SIDE);
    uint8_t *out = image.pixels;
    for (int y = 0; y < FW_MADE_ROWS * side; y++) {
        for (int x = 0; x < FW_MADE_COLUMNS * side; x++, out += 4) {
            float across = (float)(2 * (x % side) + 1 - side) / (float)side;
            float down = (float)(2 * (y % side) + 1 - side) / (float)side;
            texel made = paint((fw_made_image)(y / side * FW_MADE_COLUMNS + x / side), across, down);
            float margin = ease(fw_max(fabsf(across), fabsf(down)), 0.98f, 0.92f);
            memset(out, (int)(255 * fw_clamp(made.shade, 0, 1)), 3);
            out[3] = (uint8_t)(255 * made.opacity * margin + 0.5f);
        }
    }
    fw_image_add_mipmaps(&image, LEVELS);
    return image;
}
