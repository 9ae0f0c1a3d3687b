// Hammer's .vmf files: the walk over a map's entities, and into its instances.
#include "formats/vmf.h"

#include "formats/level_file.h"
#include "formats/vmt_look.h"

enum {
    MAX_INSTANCES = 1 << 14,
    MAX_EXPANSION = 128 << 20,
};

bool fw_vmf_fail(fw_vmf_reader *reader, const fw_vmf_scope *scope, uint32_t line, const char *format, ...) {
    if (!reader->failed) {
        fw_error cause;
        va_list arguments;
        va_start(arguments, format);
        fw_vformat(cause.message, sizeof cause.message, format, arguments);
        va_end(arguments);
        fw_error_set(reader->error, "%s:%u: %s", scope->file.path, line, cause.message);
        fw_make_printable(reader->error->message);
    }
    reader->failed = true;
    return false;
}

bool fw_vmf_expand(fw_vmf_reader *reader, const fw_vmf_scope *scope, size_t bytes) {
    reader->expansion += bytes;
    if (reader->expansion > MAX_EXPANSION) {
        fw_vmf_fail(reader, reader->scopes.items[0], scope->map_line, "the instances come to more than %d MiB",
                    MAX_EXPANSION >> 20);
    }
    return !reader->failed;
}

static fw_vmf_scope *add_scope(fw_vmf_reader *reader, fw_vmf_scope scope) {
    fw_vmf_scope *kept = fw_arena_alloc(&reader->arena, sizeof *kept);
    *kept = scope;
    kept->local_names.tag = FW_MEM_LEVEL;
    fw_array_push(&reader->scopes, FW_MEM_LEVEL, kept);
    return kept;
}

static void add_keys(fw_vmf_reader *reader, const fw_vmf_scope *scope, const fw_vmf_node *block,
                     fw_level_entity *entity) {
    fw_level *level = reader->draft.level;
    for (const fw_vmf_node *node = block->first; node && !reader->failed; node = node->next) {
        if (!node->value) {
            continue;
        }
        if (level->keys.count >= FW_LEVEL_MAX_KEYS) {
            fw_vmf_fail(reader, scope, node->line, "the level has more than %d entity keys", FW_LEVEL_MAX_KEYS);
        }
        const char *value = fw_vmf_substitute(reader, scope, node->value);
        if (scope->parent && fw_vmf_is_name_key(scope, node->name, value)) {
            value = fw_vmf_fix_name(reader, scope, value);
        }
        fw_key_value pair = {fw_arena_strdup(&level->arena, node->name), fw_arena_strdup(&level->arena, value)};
        fw_array_push(&level->keys, FW_MEM_LEVEL, pair);
        entity->keys.count++;
    }
}

static void add_entity(fw_vmf_reader *reader, const fw_vmf_scope *scope, const fw_vmf_node *block) {
    fw_level *level = reader->draft.level;
    uint32_t index = level->entities.count;
    if (index >= FW_LEVEL_MAX_ENTITIES) {
        fw_vmf_fail(reader, scope, block->line, "the level has more than %d entities", FW_LEVEL_MAX_ENTITIES);
        return;
    }
    fw_level_entity entity = {
        .keys.first = level->keys.count, .model = FW_LEVEL_NONE, .line = scope->parent ? scope->map_line : block->line};
    add_keys(reader, scope, block, &entity);
    fw_vmf_placement placement = scope->placement;
    if (fw_vmf_is_block(block, "world")) {
        fw_level_set_value(level, &entity, "classname", scope->parent ? "func_group" : "worldspawn");
    } else if (scope->parent) {
        placement = fw_vmf_place_entity(level, &entity, &scope->placement, fw_vmf_block(block, "solid") != NULL);
    }
    fw_array_push(&level->entities, FW_MEM_LEVEL, entity);
    fw_vmf_read_wires(reader, scope, block, index, &reader->wires);
    fw_vmf_add_solids(reader, scope, block, index, &placement);
}

static fw_vec3 triple_of(const char *text) {
    float values[3];
    return fw_parse_floats(text, values, 3) ? fw_v3(values[0], values[1], values[2]) : fw_v3(0, 0, 0);
}

static fw_vmf_fixup fixup_of(const char *text) {
    double style = 0;
    bool is_number = fw_parse_number(text, &style);
    return is_number && style == 1 ? FW_VMF_POSTFIX : is_number && style == 2 ? FW_VMF_NO_FIXUP : FW_VMF_PREFIX;
}

static const char *name_instance(fw_vmf_reader *reader, const fw_vmf_scope *outer, const fw_vmf_node *block) {
    const char *name = fw_vmf_text(reader, outer, block, "targetname");
    if (*name) {
        return name;
    }
    char automatic[32];
    fw_format(automatic, sizeof automatic, "InstanceAuto%u", ++reader->unnamed_instances);
    return fw_arena_strdup(&reader->arena, automatic);
}

static void add_contents(fw_vmf_reader *reader, fw_vmf_scope *scope);

static void add_instance(fw_vmf_reader *reader, const fw_vmf_scope *outer, const fw_vmf_node *block) {
    fw_vmf_file file = fw_vmf_find_instance(reader, outer, block->line, fw_vmf_text(reader, outer, block, "file"));
    if (outer->depth >= FW_VMF_MAX_NESTING && file.root) {
        fw_vmf_fail(reader, outer, block->line, "instances nest more than %d deep; does %s include itself?",
                    FW_VMF_MAX_NESTING, file.path);
    }
    if (reader->scopes.count > MAX_INSTANCES) {
        fw_vmf_fail(reader, outer, block->line, "the level has more than %d instances", MAX_INSTANCES);
    }
    fw_vec3 angles = triple_of(fw_vmf_text(reader, outer, block, "angles"));
    fw_pose pose = {triple_of(fw_vmf_text(reader, outer, block, "origin")), {angles.x, angles.y, angles.z}};
    fw_vmf_scope *scope = add_scope(reader, (fw_vmf_scope){
                                                .parent = outer,
                                                .file = file,
                                                .placement = fw_vmf_placement_within(&outer->placement, pose),
                                                .depth = outer->depth + 1,
                                                .map_line = outer->parent ? outer->map_line : block->line,
                                                .name = name_instance(reader, outer, block),
                                                .fixup = fixup_of(fw_vmf_text(reader, outer, block, "fixup_style")),
                                            });
    scope->full_name = fw_vmf_fix_name(reader, outer, scope->name);
    if (file.root && fw_vmf_expand(reader, scope, file.size)) {
        fw_vmf_read_wires(reader, outer, block, 0, &scope->outputs);
        fw_vmf_learn_names(reader, scope, block);
        add_contents(reader, scope);
    }
}

// Every other block is the editor's own. That includes "hidden", whose contents Hammer's compiler leaves out too.
static void add_contents(fw_vmf_reader *reader, fw_vmf_scope *scope) {
    for (const fw_vmf_node *block = scope->file.root->first; block && !reader->failed; block = block->next) {
        if (!fw_vmf_is_block(block, "world") && !fw_vmf_is_block(block, "entity")) {
            continue;
        }
        const char *class_name = fw_vmf_value(block, "classname", "");
        if (fw_name_equal(class_name, "func_instance")) {
            add_instance(reader, scope, block);
        } else if (fw_name_equal(class_name, "func_instance_io_proxy")) {
            fw_vmf_read_wires(reader, scope, block, 0, &scope->inputs);
        } else if (!fw_name_equal(class_name, "func_instance_parms")) {
            add_entity(reader, scope, block);
        }
    }
}

static void free_reader(fw_vmf_reader *reader) {
    for (uint32_t i = 0; i < reader->scopes.count; i++) {
        fw_vmf_scope *scope = reader->scopes.items[i];
        fw_array_free(&scope->variables);
        fw_name_map_free(&scope->local_names);
        fw_array_free(&scope->outputs);
        fw_array_free(&scope->inputs);
    }
    fw_array_free(&reader->scopes);
    fw_array_free(&reader->files);
    fw_name_map_free(&reader->file_indices);
    fw_array_free(&reader->wires);
    fw_draft_free(&reader->draft);
    fw_arena_free(&reader->arena);
}

fw_level *fw_read_vmf(fw_vfs *vfs, const char *path, const char *text, fw_error *error) {
    fw_level *level = fw_level_create(path);
    level->usual_texture_size = 512;
    fw_vmf_reader reader = {
        .vfs = vfs, .draft.level = level, .arena.tag = FW_MEM_LEVEL, .file_indices.tag = FW_MEM_LEVEL, .error = error};
    const fw_vmf_node *root = fw_vmf_parse(&reader.arena, path, text, error);
    if (root) {
        fw_vmf_scope map = {.file = {.path = path, .root = root}, .placement.axes = fw_angles_to_axes((fw_angles){0})};
        add_contents(&reader, add_scope(&reader, map));
        fw_vmf_write_wires(&reader);
    }
    fw_apply_vmt_roles(vfs, &reader.draft);
    bool read = root && !reader.failed && fw_draft_compile(&reader.draft, error);
    free_reader(&reader);
    if (!read) {
        fw_level_destroy(level);
        return NULL;
    }
    return level;
}
