#include "effects/decals.h"

#include <string.h>

#define SIZE_LIMIT 1024.0f
// What is solid is not always quite what is drawn.
#define LEAST_DEPTH 6.0f
// Cosines of the angle between a face and the decal. One that is turned further than the first would smear the image.
#define FACING 0.5f
#define SIDEWAYS (-0.1f)
#define LIFT 0.05f
#define FADE_SECONDS 1.0f

enum {
    RUN_LIMIT = 16384,
    TRIANGLE_LIMIT = 32768, // That one decal looks at
    CORNER_LIMIT = 16,
};

typedef struct fw_kept_decal {
    fw_scene_decal shown;
    uint64_t first_vertex;
    fw_entity entity;
    fw_lifetime life; // With no seconds it stays
} kept_decal;

typedef struct cutter {
    const fw_level *level;
    fw_vec3 origin;
    fw_axes axes; // Out of the surface, and to the image's right and top
    float half_size, depth;
    fw_bounds bounds;
    uint32_t triangles_seen, count;
    fw_decal_vertex vertices[FW_DECAL_VERTEX_LIMIT];
} cutter;

// Corners are measured from the decal's origin.
typedef struct outline {
    fw_vec3 corners[CORNER_LIMIT];
    int count;
} outline;

static void keep_within(outline *shape, fw_vec3 direction, float distance) {
    outline kept;
    kept.count = 0;
    for (int i = 0; i < shape->count && kept.count + 2 <= CORNER_LIMIT; i++) {
        fw_vec3 from = shape->corners[i], to = shape->corners[(i + 1) % shape->count];
        float room = distance - fw_dot(from, direction), next_room = distance - fw_dot(to, direction);
        if (room >= 0) {
            kept.corners[kept.count++] = from;
        }
        if ((room > 0 && next_room < 0) || (room < 0 && next_room > 0)) {
            kept.corners[kept.count++] = fw_lerp(from, to, room / (room - next_room));
        }
    }
    memcpy(shape->corners, kept.corners, (size_t)kept.count * sizeof(fw_vec3));
    shape->count = kept.count;
}

// The decal's axes, tipped over on to another face.
static fw_axes folded_to(const fw_axes *axes, fw_vec3 normal) {
    fw_vec3 between = fw_scale(fw_add(axes->forward, normal), -1 / (1 + fw_dot(axes->forward, normal)));
    return (fw_axes){normal, fw_add_scaled(axes->left, between, fw_dot(axes->left, normal)),
                     fw_add_scaled(axes->up, between, fw_dot(axes->up, normal))};
}

static void cut_triangle(cutter *self, outline *shape, uint32_t material) {
    const fw_vec3 *corners = shape->corners;
    fw_vec3 normal = fw_normalize(fw_cross(fw_sub(corners[1], corners[0]), fw_sub(corners[2], corners[0])));
    float facing = fw_dot(normal, self->axes.forward), height = -fw_dot(normal, corners[0]);
    fw_axes axes = self->axes;
    float half_size = self->half_size;
    if (facing < FACING) {
        // The image is folded, so that a mark goes on round an inner corner.
        if (facing < SIDEWAYS || height < 0 || height > 0.9f * half_size || fw_vec3_is_zero(normal)) {
            return;
        }
        axes = folded_to(&axes, normal);
    }
    // Folded, its middle is as far behind the first face as it was from the second.
    fw_vec3 middle = facing < FACING ? fw_scale(self->axes.forward, -height) : (fw_vec3){0};
    const fw_vec3 sides[3] = {axes.left, axes.up, axes.forward};
    for (int i = 0; i < 3; i++) {
        float reach = i < 2 ? half_size : self->depth, offset = i < 2 ? fw_dot(middle, sides[i]) : 0;
        keep_within(shape, sides[i], reach + offset);
        keep_within(shape, fw_scale(sides[i], -1), reach - offset);
    }
    for (int i = 2; i < shape->count && self->count + 3 <= FW_DECAL_VERTEX_LIMIT; i++) {
        const int fan[3] = {0, i - 1, i};
        for (int j = 0; j < 3; j++) {
            fw_vec3 corner = corners[fan[j]], local = fw_unrotate(&axes, fw_sub(corner, middle));
            self->vertices[self->count++] = (fw_decal_vertex){
                .position = fw_add_scaled(fw_add(self->origin, corner), normal, LIFT),
                .uv = {0.5f + local.y / (2 * half_size), 0.5f - local.z / (2 * half_size)},
                .opacity = facing < FACING ? 1 : fw_clamp(2 - 2 * fabsf(local.x) / self->depth, 0, 1),
                .material = material,
            };
        }
    }
}

static void cut_surfaces(cutter *self, uint32_t first, uint32_t end) {
    const fw_level *level = self->level;
    for (const fw_surface *surface = level->surfaces.items + first; first < end; first++, surface++) {
        const fw_material *material = &level->materials.items[surface->material];
        if (!fw_bounds_overlap(surface->bounds, self->bounds) || material->is_overlay ||
            material->surface_flags & (FW_SURFACE_SKY | FW_SURFACE_NO_DRAW)) {
            continue;
        }
        const fw_vertex *vertices = level->vertices.items + surface->vertices.first;
        const uint32_t *indices = level->indices.items + surface->indices.first;
        for (uint32_t i = 0; i + 3 <= surface->indices.count && self->triangles_seen++ < TRIANGLE_LIMIT; i += 3) {
            fw_vec3 a = vertices[indices[i]].position, b = vertices[indices[i + 1]].position,
                    c = vertices[indices[i + 2]].position;
            if (fw_bounds_overlap(fw_bounds_add_point(fw_bounds_add_point((fw_bounds){a, a}, b), c), self->bounds)) {
                outline shape = {{fw_sub(a, self->origin), fw_sub(b, self->origin), fw_sub(c, self->origin)}, 3};
                cut_triangle(self, &shape, surface->material);
            }
        }
    }
}

static uint32_t end_of_run(const fw_decal_pool *pool, fw_range all, uint32_t first) {
    return first + pool->run_length < all.first + all.count ? first + pool->run_length : all.first + all.count;
}

// Taking a huge level's surfaces in runs keeps this within a frame's time.
static void start_pool(fw_decal_pool *pool, const fw_level *level) {
    pool->decals = FW_NEW_ARRAY(FW_MEM_CLIENT, kept_decal, FW_DECAL_LIMIT);
    pool->vertices = FW_NEW_ARRAY(FW_MEM_CLIENT, fw_decal_vertex, FW_DECAL_POOL_VERTICES);
    fw_array_reserve(&pool->listed, FW_MEM_CLIENT, FW_DECAL_LIMIT);
    fw_range all = level->models.items[0].surfaces;
    pool->run_length = 1 + all.count / RUN_LIMIT;
    for (uint32_t first = all.first; first < all.first + all.count; first += pool->run_length) {
        fw_bounds bounds = fw_bounds_empty();
        for (uint32_t i = first; i < end_of_run(pool, all, first); i++) {
            bounds = fw_bounds_union(bounds, level->surfaces.items[i].bounds);
        }
        fw_box_index_add(&pool->runs, bounds);
    }
    fw_box_index_build(&pool->runs);
    fw_array_reserve(&pool->runs.found, FW_MEM_LEVEL, pool->runs.items.count);
}

static void keep(fw_decal_pool *pool, const cutter *cut, kept_decal decal) {
    uint64_t place = pool->vertices_used % FW_DECAL_POOL_VERTICES;
    if (place + cut->count > FW_DECAL_POOL_VERTICES) {
        pool->vertices_used += FW_DECAL_POOL_VERTICES - place;
        place = 0;
    }
    decal.first_vertex = pool->vertices_used;
    decal.shown.vertices = memcpy(pool->vertices + place, cut->vertices, cut->count * sizeof *cut->vertices);
    decal.shown.vertex_count = cut->count;
    pool->vertices_used += cut->count;
    pool->decals[fw_ring_add(&pool->ring, FW_DECAL_LIMIT)] = decal;
    while (pool->vertices_used - pool->decals[pool->ring.first].first_vertex > FW_DECAL_POOL_VERTICES) {
        fw_ring_drop_oldest(&pool->ring, FW_DECAL_LIMIT);
    }
}

void fw_cut_decal(fw_decal_pool *pool, const fw_level *level, const fw_decal *decal, uint32_t model, uint8_t image) {
    if (!(decal->size >= 0.01f) || !fw_is_within_reach(decal->origin) || !fw_is_within_reach(decal->normal) ||
        fw_vec3_is_zero(decal->normal) || model >= level->models.count || pool->new_count == FW_NEW_DECAL_LIMIT) {
        return;
    }
    pool->new_count++;
    if (!pool->decals) {
        start_pool(pool, level);
    }
    fw_angles angles = fw_direction_to_angles(decal->normal);
    angles.roll = fw_within(decal->rotation, 1e6f);
    cutter cut;
    cut.level = level;
    cut.origin = decal->origin;
    cut.axes = fw_angles_to_axes(angles);
    cut.half_size = fw_min(decal->size, SIZE_LIMIT) / 2;
    cut.depth = fw_max(cut.half_size, LEAST_DEPTH);
    float radius = sqrtf(2 * cut.half_size * cut.half_size + cut.depth * cut.depth);
    cut.bounds = fw_bounds_expand((fw_bounds){cut.origin, cut.origin}, radius);
    cut.triangles_seen = cut.count = 0;
    fw_range all = level->models.items[model].surfaces;
    if (model == 0) {
        fw_box_index_find(&pool->runs, cut.bounds);
        for (uint32_t i = 0; i < pool->runs.found.count; i++) {
            uint32_t first = all.first + pool->runs.found.items[i] * pool->run_length;
            cut_surfaces(&cut, first, end_of_run(pool, all, first));
        }
    } else {
        cut_surfaces(&cut, all.first, all.first + all.count);
    }
    if (cut.count > 0) {
        keep(pool, &cut,
             (kept_decal){
                 {.origin = cut.origin, .radius = radius, .color = fw_color_or_white(decal->color), .image = image},
                 .entity = model ? decal->entity : FW_NO_ENTITY,
                 .life = fw_lifetime_of(decal->seconds)});
    }
}

void fw_list_decals(fw_decal_pool *pool, float dt, uint32_t limit, fw_find_pose *find_pose, void *user) {
    pool->new_count = pool->listed.count = 0;
    while (pool->ring.count > limit) {
        fw_ring_drop_oldest(&pool->ring, FW_DECAL_LIMIT);
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pool->ring.count; i++) {
        kept_decal *decal = &pool->decals[fw_ring_at(pool->ring, i, FW_DECAL_LIMIT)];
        fw_scene_decal shown = decal->shown;
        if (decal->life.seconds > 0) {
            if (!fw_live_on(&decal->life, dt)) {
                continue;
            }
            float left = (decal->life.seconds - decal->life.age) / fw_min(decal->life.seconds, FADE_SECONDS);
            shown.color.a = (uint8_t)((float)shown.color.a * fw_min(left, 1));
        }
        if (!fw_entity_is_none(decal->entity) && (shown.pose = find_pose(user, decal->entity))) {
            fw_axes axes = fw_angles_to_axes(shown.pose->angles);
            shown.origin = fw_add(shown.pose->origin, fw_rotate(&axes, shown.origin));
        }
        if (shown.pose || fw_entity_is_none(decal->entity)) {
            pool->listed.items[pool->listed.count++] = shown;
        }
        if (kept++ != i) {
            pool->decals[fw_ring_at(pool->ring, kept - 1, FW_DECAL_LIMIT)] = *decal;
        }
    }
    pool->ring.count = kept;
}

void fw_decal_pool_free(fw_decal_pool *pool) {
    fw_free(pool->decals);
    fw_free(pool->vertices);
    fw_box_index_free(&pool->runs);
    fw_array_free(&pool->listed);
    *pool = (fw_decal_pool){0};
}
