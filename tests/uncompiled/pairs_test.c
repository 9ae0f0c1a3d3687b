// Sources against what their compiler made of them.
#include "level/box_index.h"
#include "maps.h"

enum {
    QUERIES = 4000,
    SPOTS = 600,
};

static void compare_traces(const char *name, const fw_level *source, const fw_level *compiled) {
    fw_collision *ours = fw_collision_build(source, &(fw_collision_options){0});
    fw_collision *theirs = fw_collision_build(compiled, &(fw_collision_options){0});
    fw_random random = {1};
    int agreed = 0, hits = 0;
    for (int i = 0; i < QUERIES; i++) {
        spot from = random_spot(&random, compiled);
        fw_sweep sweep = {.start = fw_add_scaled(from.position, from.normal, fw_random_between(&random, 8, 128)),
                          .mask = i % 2 ? FW_MASK_PLAYER_SOLID : FW_MASK_SHOT | FW_MASK_LIQUID};
        sweep.end = fw_random_point(&random, fw_bounds_expand((fw_bounds){sweep.start, sweep.start}, 1024));
        sweep.box = i % 2 ? (fw_bounds){{-16, -16, -24}, {16, 16, 32}} : (fw_bounds){0};
        fw_trace a = fw_trace_world(ours, &sweep), b = fw_trace_world(theirs, &sweep);
        bool same = a.start_solid == b.start_solid && (b.start_solid || fw_distance(a.end, b.end) < 1);
        agreed += same;
        hits += !b.start_solid && b.fraction < 1;
    }
    print_message("%s: %.2f%% of traces agree\n", name, 100.0 * agreed / QUERIES);
    require(agreed >= QUERIES * 99 / 100 && hits > QUERIES / 4, "%s: %d traces agree and %d hit", name, agreed, hits);
    fw_collision_destroy(ours);
    fw_collision_destroy(theirs);
}

// False unless a triangle of the surface holds the spot and faces its way.
static bool find_uv(const fw_level *level, const fw_surface *surface, spot wanted, float uv[2]) {
    for (uint32_t i = 0; i < surface->indices.count; i += 3) {
        const fw_vertex *corners[3];
        for (uint32_t j = 0; j < 3; j++) {
            corners[j] =
                &level->vertices.items[surface->vertices.first + level->indices.items[surface->indices.first + i + j]];
        }
        fw_vec3 front = fw_cross(fw_sub(corners[1]->position, corners[0]->position),
                                 fw_sub(corners[2]->position, corners[0]->position));
        fw_vec3 normal = fw_normalize(front);
        bool holds = fw_dot(normal, wanted.normal) > 0.5f &&
                     fabsf(fw_dot(normal, fw_sub(wanted.position, corners[0]->position))) < 0.25f;
        uv[0] = uv[1] = 0;
        for (uint32_t j = 0; holds && j < 3; j++) {
            fw_vec3 across = fw_cross(fw_sub(corners[(j + 1) % 3]->position, wanted.position),
                                      fw_sub(corners[(j + 2) % 3]->position, wanted.position));
            float weight = fw_dot(across, normal) / fw_length(front);
            holds = weight > -0.01f;
            uv[0] += weight * corners[j]->uv[0];
            uv[1] += weight * corners[j]->uv[1];
        }
        if (holds) {
            return true;
        }
    }
    return false;
}

// Textures repeat at a power of two, and compilers take whole repeats off.
static bool is_same_texel(float texels, float widths, bool in_widths) {
    for (int size = in_widths ? 1 : 16; size <= (in_widths ? 1 : 2048); size *= 2) {
        float difference = texels / (float)size - widths;
        if (fabsf(difference - roundf(difference)) < 0.003f) {
            return true;
        }
    }
    return false;
}

// What the compiled map draws in the open, the source draws too, with the same texture at the same place.
static void compare_faces(const char *name, const fw_level *source, const fw_level *compiled) {
    fw_collision *collision = fw_collision_build(compiled, &(fw_collision_options){0});
    fw_box_index surfaces = {0};
    for (uint32_t i = 0; i < source->models.items[0].surfaces.count; i++) {
        fw_box_index_add(&surfaces, fw_bounds_expand(source->surfaces.items[i].bounds, 0.5f));
    }
    fw_box_index_build(&surfaces);
    fw_random random = {2};
    int drawn = 0, aligned = 0;
    for (int tried = 0; tried < SPOTS;) {
        spot on = random_spot(&random, compiled);
        const fw_material *material = &compiled->materials.items[compiled->surfaces.items[on.surface].material];
        if (!fw_name_starts_with(material->name, "textures/") ||
            material->surface_flags & (FW_SURFACE_SKY | FW_SURFACE_NO_DRAW) ||
            fw_world_contents(collision, fw_add_scaled(on.position, on.normal, 0.25f)) & FW_CONTENTS_SOLID) {
            continue;
        }
        tried++;
        bool is_drawn = false, is_aligned = false;
        fw_box_index_find(&surfaces, (fw_bounds){on.position, on.position});
        for (uint32_t i = 0; i < surfaces.found.count; i++) {
            const fw_surface *surface = &source->surfaces.items[surfaces.found.items[i]];
            const fw_material *own = &source->materials.items[surface->material];
            bool in_widths = own->uv_in_widths || !source->uv_in_texels;
            float uv[2];
            if (find_uv(source, surface, on, uv)) {
                is_drawn = true;
                is_aligned |= fw_name_equal(own->name, material->name) && is_same_texel(uv[0], on.uv[0], in_widths) &&
                              is_same_texel(uv[1], on.uv[1], in_widths);
            }
        }
        drawn += is_drawn;
        aligned += is_aligned;
    }
    print_message("%s: %.1f%% of spots are drawn, %.1f%% alike\n", name, 100.0 * drawn / SPOTS,
                  100.0 * aligned / SPOTS);
    require(drawn >= SPOTS * 95 / 100 && aligned >= SPOTS * 95 / 100, "%s: %d spots are drawn and %d alike", name,
            drawn, aligned);
    fw_box_index_free(&surfaces);
    fw_collision_destroy(collision);
}

static void openarena_sources_collide_and_look_as_their_compiled_maps(void **state) {
    (void)state;
    fw_vfs *vfs = mount_folder(openarena_folder());
    for (int i = 1; i <= 13; i++) {
        char name[32];
        fw_format(name, sizeof name, "oacmp%s%d", i <= 10 ? "dm" : "ctf", i <= 10 ? i : i - 10);
        fw_error error;
        fw_level *source = openarena_source(vfs, name), *compiled = fw_load_level(vfs, name, &error);
        require(compiled, "%s", error.message);
        compare_traces(name, source, compiled);
        compare_faces(name, source, compiled);
        fw_level_destroy(source);
        fw_level_destroy(compiled);
    }
    fw_vfs_destroy(vfs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(openarena_sources_collide_and_look_as_their_compiled_maps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
