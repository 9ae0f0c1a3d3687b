#include "render/banks.h"

#include <epoxy/gl.h>

enum {
    // Above the tiles. It also keeps every atlas from being a power of two high, which would be another shader variant
    // to a software rasteriser.
    FULL_LIGHT_ROWS = 3,
    // Of the buffer, and of the atlas. They are made during play, and a driver may take a millisecond to clear this.
    LATER_BANK_BYTES = 1 << 20,
};

static uint32_t tiles_across_limit(const fw_section_plan *plan) {
    uint32_t across = 1;
    while (2 * across * plan->tile_side <= plan->side_limit) {
        across *= 2;
    }
    return across;
}

uint32_t fw_bank_tile_limit(const fw_section_plan *plan) {
    return tiles_across_limit(plan) * ((plan->side_limit - FULL_LIGHT_ROWS) / plan->tile_side);
}

static void make_atlas(fw_bank *bank, const fw_section_plan *plan, uint32_t tiles) {
    tiles = tiles < fw_bank_tile_limit(plan) ? tiles : fw_bank_tile_limit(plan);
    uint32_t across = 1;
    while (across * across < 2 * tiles && across < tiles_across_limit(plan)) {
        across *= 2;
    }
    uint32_t down = (tiles + across - 1) / across;
    bank->atlas_width = across * plan->tile_side;
    bank->atlas_height = FULL_LIGHT_ROWS + down * plan->tile_side;
    bank->atlas = fw_upload_image(&(fw_image){bank->atlas_width, bank->atlas_height, .levels = 1}, UINT32_MAX);
    uint8_t corner[FULL_LIGHT_ROWS * FULL_LIGHT_ROWS * 4];
    memset(corner, FW_FULL_LIGHT, sizeof corner);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, FULL_LIGHT_ROWS, FULL_LIGHT_ROWS, GL_RGBA, GL_UNSIGNED_BYTE, corner);
    for (uint32_t tile = across * down; tile-- > 0;) {
        fw_array_push(&bank->free_tiles, FW_MEM_RENDER, tile);
    }
}

static uint32_t find_unused_bank(fw_banks *banks) {
    uint32_t index = 0;
    while (index < banks->all.count && banks->all.items[index].mesh.buffer) {
        index++;
    }
    if (index == banks->all.count) {
        fw_array_push(&banks->all, FW_MEM_RENDER, (fw_bank){0});
    }
    return index;
}

static void count_bytes(fw_banks *banks, fw_bank *bank, size_t bytes) {
    bank->bytes += bytes;
    banks->bytes += bytes;
}

static fw_gpu_room room_of_bank(const fw_section_plan *plan, uint32_t index, fw_gpu_room needed) {
    fw_gpu_room room = plan->working_set;
    if (index > 0) {
        uint32_t vertices = LATER_BANK_BYTES / sizeof(fw_mesh_vertex);
        uint32_t tiles = LATER_BANK_BYTES / 4 / (plan->tile_side * plan->tile_side);
        room =
            (fw_gpu_room){room.vertices < vertices ? room.vertices : vertices, room.tiles < tiles ? room.tiles : tiles};
    }
    return (fw_gpu_room){room.vertices > needed.vertices ? room.vertices : needed.vertices + 1,
                         room.tiles > needed.tiles ? room.tiles : needed.tiles};
}

// In two steps: the atlas, and at the next call the buffer.
static void open_bank(fw_banks *banks, fw_gpu_room needed) {
    uint32_t index = find_unused_bank(banks);
    fw_bank *bank = &banks->all.items[index];
    fw_gpu_room room = room_of_bank(banks->plan, index, needed);
    if (!bank->atlas) {
        make_atlas(bank, banks->plan, room.tiles);
        count_bytes(banks, bank, (size_t)bank->atlas_width * bank->atlas_height * 4);
    } else {
        fw_mesh_upload(&bank->mesh, NULL, room.vertices);
        fw_array_push(&bank->free_vertices, FW_MEM_RENDER, (fw_range){0, room.vertices});
        count_bytes(banks, bank, room.vertices * sizeof(fw_mesh_vertex));
    }
}

static void close_bank(fw_banks *banks, fw_bank *bank) {
    banks->bytes -= bank->bytes;
    fw_mesh_free(&bank->mesh);
    glDeleteTextures(1, &bank->atlas);
    fw_array_free(&bank->free_vertices);
    fw_array_free(&bank->free_tiles);
    *bank = (fw_bank){0};
}

static bool find_room(const fw_banks *banks, fw_gpu_room needed, uint32_t *index, uint32_t *range) {
    for (*index = 0; *index < banks->all.count; ++*index) {
        const fw_bank *bank = &banks->all.items[*index];
        for (*range = 0; bank->free_tiles.count >= needed.tiles && *range < bank->free_vertices.count; ++*range) {
            if (bank->free_vertices.items[*range].count >= needed.vertices) {
                return true;
            }
        }
    }
    return false;
}

// A free range that it empties stays in the list until the next release.
static bool take_lease(fw_banks *banks, fw_gpu_room needed, fw_lease *lease) {
    uint32_t index, range;
    if (!find_room(banks, needed, &index, &range)) {
        return false;
    }
    fw_bank *bank = &banks->all.items[index];
    fw_range *spare = &bank->free_vertices.items[range];
    *lease = (fw_lease){.is_held = true,
                        .bank = index,
                        .vertices = {spare->first, needed.vertices},
                        .tiles = FW_NEW_ARRAY(FW_MEM_RENDER, uint32_t, needed.tiles)};
    *spare = (fw_range){spare->first + needed.vertices, spare->count - needed.vertices};
    while (lease->tile_count < needed.tiles) {
        lease->tiles[lease->tile_count++] = bank->free_tiles.items[--bank->free_tiles.count];
    }
    bank->tenants++;
    return true;
}

static void give_vertices_back(fw_bank *bank, fw_range given) {
    fw_array_push(&bank->free_vertices, FW_MEM_RENDER, given);
    fw_range *ranges = bank->free_vertices.items;
    for (uint32_t i = bank->free_vertices.count - 1; i > 0 && ranges[i - 1].first > given.first; i--) {
        ranges[i] = ranges[i - 1];
        ranges[i - 1] = given;
    }
    uint32_t last = 0;
    for (uint32_t i = 1; i < bank->free_vertices.count; i++) {
        if (ranges[last].first + ranges[last].count == ranges[i].first) {
            ranges[last].count += ranges[i].count;
        } else if (ranges[i].count > 0) {
            ranges[++last] = ranges[i];
        }
    }
    bank->free_vertices.count = last + 1;
}

void fw_banks_release(fw_banks *banks, fw_lease *lease) {
    if (!lease->is_held) {
        return;
    }
    fw_bank *bank = &banks->all.items[lease->bank];
    if (--bank->tenants == 0 && (lease->bank > 0 || banks->plan->tile_side == 0)) {
        close_bank(banks, bank);
    } else {
        give_vertices_back(bank, lease->vertices);
        for (uint32_t i = 0; i < lease->tile_count; i++) {
            fw_array_push(&bank->free_tiles, FW_MEM_RENDER, lease->tiles[i]);
        }
    }
    fw_free(lease->tiles);
    *lease = (fw_lease){0};
}

void fw_banks_free(fw_banks *banks) {
    for (uint32_t i = 0; i < banks->all.count; i++) {
        close_bank(banks, &banks->all.items[i]);
    }
    fw_array_free(&banks->all);
}

// A level that is one section has a bank to itself.
static void upload_whole(fw_banks *banks, fw_section_build *build, fw_lease *lease) {
    *lease = (fw_lease){.is_held = true, .bank = find_unused_bank(banks)};
    fw_bank *bank = &banks->all.items[lease->bank];
    *bank = (fw_bank){.atlas = fw_upload_image(&build->atlas, UINT32_MAX),
                      .atlas_width = build->atlas.width,
                      .atlas_height = build->atlas.height,
                      .tenants = 1};
    fw_mesh_upload(&bank->mesh, build->vertices.items, build->vertices.count);
    count_bytes(banks, bank,
                build->vertices.count * sizeof(fw_mesh_vertex) + (size_t)bank->atlas_width * bank->atlas_height * 4);
}

static void tile_corner(const fw_bank *bank, uint32_t side, uint32_t tile, uint32_t *x, uint32_t *y) {
    *x = tile % (bank->atlas_width / side) * side;
    *y = tile / (bank->atlas_width / side) * side + FULL_LIGHT_ROWS;
}

static size_t send_tile(const fw_bank *bank, const fw_image *tiles, fw_lease *lease) {
    uint32_t side = tiles->width, x, y;
    size_t size = (size_t)side * side * 4;
    tile_corner(bank, side, lease->tiles[lease->tiles_sent], &x, &y);
    glBindTexture(GL_TEXTURE_2D, bank->atlas);
    glTexSubImage2D(GL_TEXTURE_2D, 0, (GLint)x, (GLint)y, (GLsizei)side, (GLsizei)side, GL_RGBA, GL_UNSIGNED_BYTE,
                    tiles->pixels + size * lease->tiles_sent++);
    return size;
}

// Turns the next piece's lightmap coordinates from the build's into the bank's.
static void place_piece(const fw_bank *bank, fw_section_build *build, fw_lease *lease) {
    uint32_t tile = build->places[lease->pieces_placed].tile;
    fw_piece *piece = &build->pieces.items[lease->pieces_placed++];
    uint32_t end = lease->pieces_placed < build->pieces.count ? piece[1].first_vertex : build->vertices.count;
    if (tile != FW_LEVEL_NONE) {
        uint32_t x, y;
        tile_corner(bank, build->atlas.width, lease->tiles[tile], &x, &y);
        for (uint32_t i = piece->first_vertex; i < end; i++) {
            float *uv = build->vertices.items[i].lightmap_uv;
            uv[0] = (uv[0] + (float)x) / (float)bank->atlas_width;
            uv[1] = (uv[1] + (float)y) / (float)bank->atlas_height;
        }
    }
}

static void send_vertices(const fw_bank *bank, fw_section_build *build, fw_lease *lease, size_t bytes) {
    uint32_t first = lease->vertices_sent, left = build->vertices.count - first;
    uint32_t count = bytes / sizeof(fw_mesh_vertex) < left ? (uint32_t)(bytes / sizeof(fw_mesh_vertex)) + 1 : left;
    lease->vertices_sent += count;
    while (lease->pieces_placed < build->pieces.count &&
           build->pieces.items[lease->pieces_placed].first_vertex <= lease->vertices_sent) {
        place_piece(bank, build, lease);
    }
    if (count > 0) {
        glBindBuffer(GL_ARRAY_BUFFER, bank->mesh.buffer);
        glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)((lease->vertices.first + first) * sizeof(fw_mesh_vertex)),
                        (GLsizeiptr)(count * sizeof(fw_mesh_vertex)), build->vertices.items + first);
    }
}

static fw_gpu_room room_for(const fw_section_build *build) {
    return (fw_gpu_room){build->vertices.count, build->atlas.height / build->atlas.width};
}

size_t fw_banks_next_allocation(const fw_banks *banks, const fw_section_build *build, const fw_lease *lease) {
    uint32_t index, range;
    return lease->is_held || find_room(banks, room_for(build), &index, &range) ? 0 : LATER_BANK_BYTES;
}

bool fw_banks_upload(fw_banks *banks, fw_section_build *build, fw_lease *lease, size_t bytes) {
    if (banks->plan->tile_side == 0) {
        upload_whole(banks, build, lease);
        return true;
    }
    fw_gpu_room needed = room_for(build);
    if (!lease->is_held && !take_lease(banks, needed, lease)) {
        open_bank(banks, needed);
        take_lease(banks, needed, lease);
        return false;
    }
    const fw_bank *bank = &banks->all.items[lease->bank];
    size_t sent = 0;
    while (lease->tiles_sent < lease->tile_count && sent < bytes) {
        sent += send_tile(bank, &build->atlas, lease);
    }
    if (sent >= bytes) {
        return false;
    }
    send_vertices(bank, build, lease, bytes - sent);
    return lease->vertices_sent == build->vertices.count;
}
