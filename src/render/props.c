#include "render/props.h"

#include <epoxy/gl.h>

#include "base/text.h"
#include "render/offset.h"

enum {
    FIRST_INSTANCE_ATTRIBUTE = 3,
    INSTANCE_VECTORS = 6,
    PALETTE_ATTRIBUTE = 14,
    PALETTE_UNIT = 5,
};

static const char vertex_source[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec2 own_uv;\n"
    "layout(location = 3) in mat3x4 rows;\n"
    "layout(location = 6) in vec4 ambient;\n"
    "layout(location = 7) in vec4 directed;\n"
    "layout(location = 8) in vec4 direction;\n"
    "layout(location = 9) in vec4 tint;\n"
    "layout(location = 10) in vec4 paint;\n"
    "layout(location = 11) in vec3 own_glow;\n"
    "#if SKINNED\n"
    "layout(location = 12) in uvec4 bones;\n"
    "layout(location = 13) in vec4 weights;\n"
    "layout(location = 14) in uint palette;\n"
    "uniform samplerBuffer palettes;\n"
    "mat3x4 bone(uint number) {\n"
    "    int at = 3 * int(palette + number);\n"
    "    return mat3x4(texelFetch(palettes, at), texelFetch(palettes, at + 1), texelFetch(palettes, at + 2));\n"
    "}\n"
    "#endif\n"
    "uniform vec4 inputs[7];\n"
    "out vec2 uv;\n"
    "out vec3 glow;\n"
    "out vec4 shade;\n"
    "void main() {\n"
    "    vec4 eye = inputs[4], color = inputs[5], rules = inputs[6];\n"
    "#if SKINNED\n"
    "    mat3x4 skin = bone(bones.x) * weights.x;\n"
    "    if (weights.x < 1) skin += bone(bones.y) * weights.y + bone(bones.z) * weights.z + bone(bones.w) * "
    "weights.w;\n"
    "    vec3 posed = vec4(position, 1) * skin, turned = vec4(normal, 0) * skin;\n"
    "    turned *= inversesqrt(dot(turned, turned) + 1e-20);\n"
    "#else\n"
    "    vec3 posed = position, turned = normal;\n"
    "#endif\n"
    "    vec3 place = vec4(posed, 1) * rows, facing = vec4(turned * ambient.w, 0) * rows;\n"
    "    vec3 dye = mix(vec3(1), tint.rgb, paint.a);\n"
    "    glow = own_glow * dye;\n"
    "    vec3 ray = place - eye.xyz, mirrored = reflect(ray * inversesqrt(dot(ray, ray) + 1e-12), facing);\n"
    "    vec3 light = ambient.rgb + directed.rgb * max(dot(vec4(facing, 1), direction), 0);\n"
    "    light *= 2 / max(max(light.r, light.g), max(light.b, 2));\n"
    "    gl_Position = mat4(inputs[0], inputs[1], inputs[2], inputs[3]) * vec4(place, 1);\n"
    "    uv = mix(own_uv, 0.5 + vec2(0.5, -0.5) * mirrored.yz, eye.w);\n"
    "    shade = vec4(dye * paint.rgb * color.rgb * mix(vec3(1), light, rules.x), tint.a);\n"
    "}\n";

static const char fragment_source[] = "uniform sampler2D image;\n"
                                      "uniform vec4 inputs[7];\n"
                                      "in vec2 uv;\n"
                                      "in vec3 glow;\n"
                                      "in vec4 shade;\n"
                                      "out vec4 result;\n" FW_HAZE_DECLARATION "void main() {\n"
                                      "    vec4 own = texture(image, uv), rules = inputs[6];\n"
                                      "    own.a *= inputs[5].a;\n"
                                      "#if TESTED\n"
                                      "    if (own.a < rules.y) discard;\n"
                                      "#endif\n"
                                      "    result = vec4(min(own.rgb * shade.rgb + glow, 1), rules.w) * (max(own.a, "
                                      "rules.z) * shade.a);\n" FW_HAZE_STATEMENT "}\n";

static bool use_program(fw_prop_renderer *props, bool is_tested, bool is_skinned, const fw_prop_inputs *values,
                        const fw_haze *haze) {
    bool is_hazy = haze->most > 0;
    fw_prop_program *program = &props->programs[is_tested + 2 * is_hazy + 4 * is_skinned];
    if (!program->handle && !program->has_failed) {
        fw_error error;
        char defines[96];
        fw_format(defines, sizeof defines, "#define TESTED %d\n#define HAZE %d\n#define SKINNED %d\n", is_tested,
                  is_hazy, is_skinned);
        program->handle = fw_link_program(defines, vertex_source, fragment_source, &error);
        program->has_failed = !program->handle;
        if (program->has_failed) {
            fw_log(FW_LOG_ERROR, "%s", error.message);
        } else {
            program->inputs = glGetUniformLocation(program->handle, "inputs");
            program->haze = glGetUniformLocation(program->handle, "haze");
            glUseProgram(program->handle);
            glUniform1i(glGetUniformLocation(program->handle, "palettes"), PALETTE_UNIT);
        }
    }
    if (!program->handle) {
        return false;
    }
    if (props->in_use != program) {
        props->in_use = program;
        glUseProgram(program->handle);
        if (is_hazy) {
            fw_haze_inputs thickness = fw_haze_inputs_of(haze, false);
            glUniform4fv(program->haze, 2, (const float *)&thickness);
        }
    }
    if (memcmp((const uint8_t *)&program->last_sent, (const uint8_t *)values, sizeof *values) != 0) {
        program->last_sent = *values;
        glUniform4fv(program->inputs, sizeof *values / sizeof(vec4), (const float *)values);
    }
    return true;
}

static void upload_palettes(fw_prop_renderer *props) {
    const fw_prop_list *list = &props->list;
    if (list->palettes.count == 0) {
        return;
    }
    bool is_new = !props->palette_buffer;
    if (is_new) {
        glGenBuffers(1, &props->palette_buffer);
        glGenTextures(1, &props->palette_texture);
    }
    glBindBuffer(GL_TEXTURE_BUFFER, props->palette_buffer);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)(list->palettes.count * sizeof(fw_bone_rows)), list->palettes.items,
                 GL_STREAM_DRAW);
    glActiveTexture(GL_TEXTURE0 + PALETTE_UNIT);
    glBindTexture(GL_TEXTURE_BUFFER, props->palette_texture);
    if (is_new) {
        glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA32F, props->palette_buffer);
    }
    glActiveTexture(GL_TEXTURE0 + FW_IMAGE_UNIT);
}

static void add_instances(fw_prop_instances *all, const fw_prop_instances *more) {
    if (more->count > 0) {
        fw_array_reserve(all, FW_MEM_RENDER, (size_t)all->count + more->count);
        memcpy(all->items + all->count, more->items, more->count * sizeof *more->items);
        all->count += more->count;
    }
}

void fw_upload_props(fw_prop_renderer *props) {
    upload_palettes(props);
    fw_prop_instances *all = &props->instances;
    all->count = 0;
    add_instances(all, &props->list.blended);
    add_instances(all, &props->list.view_models);
    for (uint32_t i = 0; i < props->list.models_in_view.count; i++) {
        add_instances(all, &props->models.by_number.items[props->list.models_in_view.items[i]].in_view);
    }
    if (all->count == 0) {
        return;
    }
    if (!props->instance_buffer) {
        glGenBuffers(1, &props->instance_buffer);
    }
    glBindBuffer(GL_ARRAY_BUFFER, props->instance_buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(all->count * sizeof *all->items), all->items, GL_STREAM_DRAW);
}

// A draw call of OpenGL 3.3 cannot say which instance is the first, so the attributes do.
static void bind_instances(fw_prop_model *model, uint32_t first) {
    glBindVertexArray(model->vertex_array);
    if (model->has_instance_attributes && model->first_instance == first) {
        return;
    }
    GLsizei stride = sizeof(fw_prop_instance);
    size_t start = first * sizeof(fw_prop_instance);
    glVertexAttribIPointer(PALETTE_ATTRIBUTE, 1, GL_UNSIGNED_INT, stride,
                           fw_buffer_offset(start + offsetof(fw_prop_instance, palette)));
    for (GLuint i = 0; i <= INSTANCE_VECTORS; i++) {
        bool is_color = i == INSTANCE_VECTORS;
        glVertexAttribPointer(FIRST_INSTANCE_ATTRIBUTE + i, 4, is_color ? GL_UNSIGNED_BYTE : GL_FLOAT, is_color, stride,
                              fw_buffer_offset(start + i * sizeof(float[4])));
    }
    for (GLuint i = 0; !model->has_instance_attributes && i <= INSTANCE_VECTORS + 1; i++) {
        GLuint attribute = i <= INSTANCE_VECTORS ? FIRST_INSTANCE_ATTRIBUTE + i : PALETTE_ATTRIBUTE;
        glEnableVertexAttribArray(attribute);
        glVertexAttribDivisor(attribute, 1);
    }
    model->has_instance_attributes = true;
    model->first_instance = first;
}

static void draw_look(fw_prop_renderer *props, fw_painter *painter, const fw_view *view, const fw_prop_look *look,
                      uint32_t count) {
    fw_prop_inputs values = {.eye = {view->eye.x, view->eye.y, view->eye.z, look->is_mirror},
                             .rules = {look->is_lit && !painter->fullbright ? 1.0f : 0.0f, look->alpha_cutoff,
                                       look->is_blended && !look->is_added ? 0.0f : 1.0f,
                                       look->is_added ? 0.0f : 1.0f}};
    memcpy(values.to_clip, view->to_clip, sizeof values.to_clip);
    memcpy(values.color, look->color, sizeof values.color);
    if (look->indices.count == 0 ||
        !use_program(props, look->alpha_cutoff > 0, look->is_skinned, &values, &painter->haze)) {
        return;
    }
    if (!props->last_look || props->last_look->sides != look->sides) {
        (look->sides == FW_SIDES_BOTH ? glDisable : glEnable)(GL_CULL_FACE);
        glCullFace(look->sides == FW_SIDES_BACK ? GL_FRONT : GL_BACK);
    }
    if (!props->last_look || props->last_look->image != look->image) {
        glBindTexture(GL_TEXTURE_2D,
                      look->image == FW_LEVEL_NONE ? painter->white : props->models.images.items[look->image].handle);
    }
    props->last_look = look;
    glDrawElementsInstanced(GL_TRIANGLES, (GLsizei)look->indices.count, GL_UNSIGNED_INT,
                            fw_buffer_offset(look->indices.first * sizeof(uint32_t)), (GLsizei)count);
    painter->stats.draw_calls++;
    painter->stats.triangles += look->indices.count / 3 * count;
}

static void begin_series(fw_prop_renderer *props, fw_painter *painter, bool blends) {
    fw_painter_forget(painter);
    props->in_use = NULL;
    props->last_look = NULL;
    glBindBuffer(GL_ARRAY_BUFFER, props->instance_buffer);
    glActiveTexture(GL_TEXTURE0 + FW_IMAGE_UNIT);
    (blends ? glEnable : glDisable)(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glDepthMask(!blends);
    glDepthFunc(GL_LEQUAL);
    glDisable(GL_POLYGON_OFFSET_FILL);
}

void fw_draw_opaque_props(fw_prop_renderer *props, fw_painter *painter, const fw_view *view) {
    if (props->list.models_in_view.count > 0) {
        begin_series(props, painter, false);
    }
    uint32_t first = props->list.blended.count + props->list.view_models.count;
    for (uint32_t i = 0; i < props->list.models_in_view.count; i++) {
        fw_prop_model *model = &props->models.by_number.items[props->list.models_in_view.items[i]];
        bind_instances(model, first);
        first += model->in_view.count;
        for (uint32_t look = 0; look < model->look_count; look++) {
            if (!model->looks[look].is_blended) {
                draw_look(props, painter, view, &model->looks[look], model->in_view.count);
            }
        }
    }
}

static bool is_translucent(const fw_prop_instance *instance) {
    return instance->color[3] < 255;
}

void fw_draw_blended_props(fw_prop_renderer *props, fw_painter *painter, const fw_view *view) {
    const fw_prop_instances *all = &props->list.blended;
    if (all->count > 0) {
        begin_series(props, painter, true);
    }
    for (uint32_t first = 0, count; first < all->count; first += count) {
        const fw_prop_instance *run = &all->items[first];
        fw_prop_model *model = &props->models.by_number.items[run->model];
        count = 1;
        while (first + count < all->count && run[count].model == run->model &&
               is_translucent(&run[count]) == is_translucent(run)) {
            count++;
        }
        bind_instances(model, first);
        for (uint32_t look = 0; look < model->look_count; look++) {
            if (model->looks[look].is_blended || is_translucent(run)) {
                draw_look(props, painter, view, &model->looks[look], count);
            }
        }
    }
}

void fw_draw_view_models(fw_prop_renderer *props, fw_painter *painter, const fw_view *view, bool blends) {
    const fw_prop_instances *all = &props->list.view_models;
    for (uint32_t i = 0; i < all->count; i++) {
        fw_prop_model *model = &props->models.by_number.items[all->items[i].model];
        bool fades = is_translucent(&all->items[i]);
        if (blends ? !fades && !model->has_blended : fades) {
            continue;
        }
        begin_series(props, painter, blends);
        bind_instances(model, props->list.blended.count + i);
        for (uint32_t look = 0; look < model->look_count; look++) {
            if ((fades || model->looks[look].is_blended) == blends) {
                draw_look(props, painter, view, &model->looks[look], 1);
            }
        }
    }
}

void fw_prop_renderer_clear(fw_prop_renderer *props) {
    fw_prop_models_clear(&props->models);
    fw_prop_list_free(&props->list);
}

void fw_prop_renderer_free(fw_prop_renderer *props) {
    fw_prop_renderer_clear(props);
    for (size_t i = 0; i < FW_COUNT(props->programs); i++) {
        glDeleteProgram(props->programs[i].handle);
    }
    fw_array_free(&props->instances);
    glDeleteBuffers(1, &props->instance_buffer);
    glDeleteBuffers(1, &props->palette_buffer);
    glDeleteTextures(1, &props->palette_texture);
}
