// Source BSP: the models' trees, their leaves, and which clusters see which.
#include "formats/source_bsp.h"

enum {
    MODEL_NODE_OFFSET = 36,
    AREA_MASK = 0x1ff,
    LIGHT_CUBE_SIZE = 24,
    MAX_CLUSTERS = 1 << 15,
    MAX_LISTED = 1 << 24,     // Faces, or brushes, in all the leaves' lists
    MAX_TREE_STEPS = 1 << 25, // To find the leaves of all displacements and overlays
};

static fw_vec3 read_short_point(fw_reader *reader) {
    float x = (int16_t)fw_read_u16(reader);
    float y = (int16_t)fw_read_u16(reader);
    return fw_v3(x, y, (int16_t)fw_read_u16(reader));
}

static fw_range read_short_range(fw_reader *reader) {
    uint32_t first = fw_read_u16(reader);
    return (fw_range){first, fw_read_u16(reader)};
}

static bool read_leaves(source_file *file) {
    uint64_t faces = 0, brushes = 0;
    for (uint32_t i = 0; i < file->counts[SOURCE_LEAVES]; i++) {
        fw_reader reader = fw_source_records(file, SOURCE_LEAVES, i);
        source_leaf *leaf = &file->leaves[i];
        leaf->contents = fw_read_u32(&reader);
        leaf->cluster = (int16_t)fw_read_u16(&reader);
        leaf->area = fw_read_u16(&reader) & AREA_MASK;
        leaf->bounds.min = read_short_point(&reader);
        leaf->bounds.max = read_short_point(&reader);
        leaf->faces = read_short_range(&reader);
        leaf->brushes = read_short_range(&reader);
        fw_read_u16(&reader); // Its body of water
        if (file->record_sizes[SOURCE_LEAVES] > 32) {
            leaf->light_cube = fw_reader_slice(&reader, reader.position, LIGHT_CUBE_SIZE);
        }
        if (!fw_source_has_range(file, SOURCE_LEAF_FACES, leaf->faces) ||
            !fw_source_has_range(file, SOURCE_LEAF_BRUSHES, leaf->brushes)) {
            return fw_source_blame(file, SOURCE_LEAVES, i);
        }
        faces += leaf->faces.count;
        brushes += leaf->brushes.count;
    }
    return (faces <= MAX_LISTED && brushes <= MAX_LISTED) ||
           fw_fail(file->error, "the leaves list more than %d faces or brushes", MAX_LISTED);
}

static bool is_valid_child(const source_file *file, int64_t parent, int32_t child) {
    return child < 0 ? (uint32_t)~child < file->counts[SOURCE_LEAVES]
                     : child > parent && (uint32_t)child < file->counts[SOURCE_NODES];
}

static void claim(source_file *file, uint32_t *node_models, int32_t child, uint32_t model) {
    uint32_t *owner = child < 0 ? &file->leaf_models[~child] : &node_models[child];
    *owner = model < *owner ? model : *owner;
}

static uint32_t *list_of_none(source_file *file, uint32_t count) {
    return memset(fw_source_scratch(file, count, sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
}

static bool read_nodes(source_file *file) {
    uint32_t *node_models = list_of_none(file, file->counts[SOURCE_NODES]);
    for (uint32_t i = 0; i < file->counts[SOURCE_MODELS]; i++) {
        fw_reader reader = fw_source_records(file, SOURCE_MODELS, i);
        fw_read_span(&reader, MODEL_NODE_OFFSET);
        int32_t root = fw_read_i32(&reader);
        if (!is_valid_child(file, -1, root) || (i == 0 && root != 0)) {
            return fw_fail(file->error, "model %u: its tree cannot start at node %d", i, root);
        }
        claim(file, node_models, root, i);
    }
    for (uint32_t i = 0; i < file->counts[SOURCE_NODES]; i++) {
        fw_reader reader = fw_source_records(file, SOURCE_NODES, i);
        fw_vis_node node;
        if (!fw_source_plane(file, fw_read_u32(&reader), &node.plane)) {
            return fw_source_blame(file, SOURCE_NODES, i);
        }
        node.front = fw_read_i32(&reader);
        node.back = fw_read_i32(&reader);
        if (!is_valid_child(file, i, node.front) || !is_valid_child(file, i, node.back)) {
            return fw_fail(file->error, "node %u: a child is neither a leaf nor a later node", i);
        }
        claim(file, node_models, node.front, node_models[i]);
        claim(file, node_models, node.back, node_models[i]);
        fw_array_push(&file->level->visibility.nodes, FW_MEM_LEVEL, node);
    }
    return true;
}

// A brush belongs to the model whose leaves list it.
static bool share_out_brushes(source_file *file) {
    uint32_t count = file->counts[SOURCE_BRUSHES], *models = list_of_none(file, count);
    for (uint32_t i = 0; i < file->counts[SOURCE_LEAVES]; i++) {
        fw_reader listed = fw_source_records(file, SOURCE_LEAF_BRUSHES, file->leaves[i].brushes.first);
        for (uint32_t j = 0; j < file->leaves[i].brushes.count; j++) {
            uint32_t brush = fw_read_u16(&listed);
            if (!fw_source_has(file, SOURCE_BRUSHES, brush)) {
                return fw_source_blame(file, SOURCE_LEAVES, i);
            }
            models[brush] = file->leaf_models[i] < models[brush] ? file->leaf_models[i] : models[brush];
        }
    }
    file->first_brush = list_of_none(file, file->counts[SOURCE_MODELS]);
    file->next_brush = list_of_none(file, count);
    file->is_sky_brush = fw_source_scratch(file, count, sizeof(bool));
    for (uint32_t i = count; i-- > 0;) {
        if (models[i] != FW_LEVEL_NONE) {
            file->next_brush[i] = file->first_brush[models[i]];
            file->first_brush[models[i]] = i;
        }
    }
    return true;
}

bool fw_source_read_tree(source_file *file) {
    file->leaves = fw_source_scratch(file, file->counts[SOURCE_LEAVES], sizeof *file->leaves);
    file->leaf_models = list_of_none(file, file->counts[SOURCE_LEAVES]);
    return read_leaves(file) && read_nodes(file) && share_out_brushes(file);
}

// A zero byte is followed by how many zeros it stands for. The row starts as zeros.
static bool unpack_row(fw_reader packed, uint8_t *row, uint32_t size) {
    for (uint32_t done = 0, step = 1; done < size; done += step) {
        row[done] = fw_read_u8(&packed);
        step = row[done] ? 1 : fw_read_u8(&packed);
        if (step == 0) {
            return false;
        }
    }
    return true;
}

static bool read_rows(source_file *file) {
    fw_visibility *visibility = &file->level->visibility;
    fw_reader table = file->lumps[SOURCE_VISIBILITY];
    uint32_t count = fw_read_u32(&table), row_size = (count + 7) / 8;
    if (count == 0) {
        return true;
    }
    if (count > MAX_CLUSTERS || (size_t)count * 8 > fw_reader_left(&table)) {
        return fw_fail(file->error, "the visibility lump cannot hold %u clusters", count);
    }
    uint8_t *rows = fw_arena_alloc(&file->level->arena, (size_t)count * row_size);
    for (uint32_t i = 0; i < count; i++) {
        fw_reader packed = fw_source_records(file, SOURCE_VISIBILITY, fw_read_u32(&table));
        fw_read_u32(&table); // What it may hear
        if (!unpack_row(packed, rows + (size_t)i * row_size, row_size)) {
            return fw_fail(file->error, "the visibility lump: the row of cluster %u is cut short or damaged", i);
        }
    }
    visibility->cluster_count = count;
    visibility->row_size = row_size;
    visibility->rows = rows;
    return true;
}

typedef struct guest {
    uint32_t surface, next;
} guest;

// The surfaces that touch each leaf, as linked lists.
typedef struct leaf_guests {
    uint32_t *first;
    FW_ARRAY(guest) links;
    FW_ARRAY(int32_t) waiting;
    uint32_t steps;
} leaf_guests;

static bool find_leaves_of(const fw_level *level, uint32_t surface, leaf_guests *guests) {
    fw_bounds box = fw_bounds_expand(level->surfaces.items[surface].bounds, 1);
    fw_vec3 center = fw_bounds_center(box), half = fw_sub(box.max, center);
    fw_array_push(&guests->waiting, FW_MEM_LEVEL, 0);
    while (guests->waiting.count > 0) {
        if (++guests->steps > MAX_TREE_STEPS || guests->links.count >= MAX_LISTED) {
            return false;
        }
        int32_t child = guests->waiting.items[--guests->waiting.count];
        if (child < 0) {
            fw_array_push(&guests->links, FW_MEM_LEVEL, (guest){surface, guests->first[~child]});
            guests->first[~child] = guests->links.count - 1;
            continue;
        }
        const fw_vis_node *node = &level->visibility.nodes.items[child];
        fw_vec3 normal = node->plane.normal;
        float height = fw_dot(normal, center) - node->plane.distance;
        float reach = fw_dot(fw_v3(fabsf(normal.x), fabsf(normal.y), fabsf(normal.z)), half);
        if (height >= -reach) {
            fw_array_push(&guests->waiting, FW_MEM_LEVEL, node->front);
        }
        if (height < reach) {
            fw_array_push(&guests->waiting, FW_MEM_LEVEL, node->back);
        }
    }
    return true;
}

static bool list_surfaces(source_file *file, uint32_t index, const leaf_guests *guests) {
    fw_level *level = file->level;
    fw_reader listed = fw_source_records(file, SOURCE_LEAF_FACES, file->leaves[index].faces.first);
    for (uint32_t i = 0; i < file->leaves[index].faces.count; i++) {
        uint32_t face = fw_read_u16(&listed);
        if (!fw_source_has(file, SOURCE_FACES, face)) {
            return false;
        }
        if (file->fates[face].surface < level->models.items[0].surfaces.count) {
            fw_array_push(&level->visibility.leaf_surfaces, FW_MEM_LEVEL, file->fates[face].surface);
        }
    }
    for (uint32_t i = guests->first[index]; i < guests->links.count; i = guests->links.items[i].next) {
        fw_array_push(&level->visibility.leaf_surfaces, FW_MEM_LEVEL, guests->links.items[i].surface);
    }
    return true;
}

static bool add_leaf(source_file *file, uint32_t index, const leaf_guests *guests) {
    fw_visibility *visibility = &file->level->visibility;
    const source_leaf *stored = &file->leaves[index];
    fw_vis_leaf leaf = {stored->bounds, FW_LEVEL_NONE, {.first = visibility->leaf_surfaces.count}};
    if (!fw_bounds_overlap(leaf.bounds, leaf.bounds)) {
        leaf.bounds = file->level->models.items[0].bounds;
    }
    if (stored->cluster >= 0 && file->leaf_models[index] == 0 && !(stored->contents & 1)) {
        leaf.cluster = (uint32_t)stored->cluster;
        if (leaf.cluster >= visibility->cluster_count) {
            if (visibility->rows) {
                return fw_fail(file->error, "it is in cluster %u, but the file has %u", leaf.cluster,
                               visibility->cluster_count);
            }
            visibility->cluster_count = leaf.cluster + 1;
        }
        if (!list_surfaces(file, index, guests)) {
            return false;
        }
    }
    leaf.surfaces.count = visibility->leaf_surfaces.count - leaf.surfaces.first;
    fw_array_push(&visibility->leaves, FW_MEM_LEVEL, leaf);
    return true;
}

bool fw_source_read_visibility(source_file *file) {
    leaf_guests guests = {.first = list_of_none(file, file->counts[SOURCE_LEAVES])};
    bool read = read_rows(file);
    for (uint32_t i = 0; read && i < file->unlisted_surfaces.count; i++) {
        read = find_leaves_of(file->level, file->unlisted_surfaces.items[i], &guests) ||
               fw_fail(file->error, "its displacements and overlays touch more than %d leaves", MAX_LISTED);
    }
    for (uint32_t i = 0; read && i < file->counts[SOURCE_LEAVES]; i++) {
        read = add_leaf(file, i, &guests) || fw_source_blame(file, SOURCE_LEAVES, i);
    }
    fw_array_free(&guests.links);
    fw_array_free(&guests.waiting);
    return read;
}
