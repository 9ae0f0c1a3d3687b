#include "render/programs.h"

#include <epoxy/gl.h>

#include "base/text.h"
#include "render/mesh.h"

static const char surface_vertex_source[] =
    "layout(location = 0) in vec3 position;\n"
    "layout(location = 1) in vec3 normal;\n"
    "layout(location = 2) in vec4 uvs;\n"
    "layout(location = 3) in vec4 color;\n"
    "layout(location = 4) in vec4 light;\n"
    "uniform vec4 vertex_inputs[18];\n"
    "invariant gl_Position;\n"
    "out vec4 both_uvs, shade, fog_path;\n"
    "const vec3 HIGHLIGHT_SOURCE = vec3(-960, 1980, 96);\n"
    "vec3 unit(vec3 v) { return v * inversesqrt(dot(v, v) + 1e-12); }\n"
    // A parabola is close enough for ripples, and far quicker than sin() for a software rasteriser to compile.
    "vec3 sine(vec3 phase) { vec3 x = 1 - 2 * fract(phase); return 4 * x * (1 - abs(x)); }\n"
    "void main() {\n"
    "    mat4 to_clip = mat4(vertex_inputs[0], vertex_inputs[1], vertex_inputs[2], vertex_inputs[3]);\n"
    "    vec4 eye = vertex_inputs[4], tint = vertex_inputs[5], vertex_tint = vertex_inputs[6];\n"
    "    vec4 u_row = vertex_inputs[7], v_row = vertex_inputs[8], uv_weights = vertex_inputs[9];\n"
    "    vec3 to_eye = eye.xyz - position, place = position;\n"
    "    vec3 mirrored = reflect(-unit(to_eye), normal);\n"
    "    vec4 u_axis = vertex_inputs[10], v_axis = vertex_inputs[11], turbulence = vertex_inputs[12];\n"
    "    vec4 ripple = vertex_inputs[13], ripple_shapes = vertex_inputs[14];\n"
    "    vec4 left = vertex_inputs[15], up = vertex_inputs[16];\n"
    "    float phase = fract(ripple.y + ripple.z * (position.x + position.y + position.z) + ripple.w * uvs.x);\n"
    "    vec3 sines = sine(vec3(vec2(position.x + position.z, position.y) / 1024 + uv_weights.w, phase));\n"
    "    vec4 shapes = vec4(sines.z, 1 - 4 * abs(fract(phase + 0.25) - 0.5), phase < 0.5 ? 1 : -1, phase);\n"
    "    place += normal * (ripple.x + dot(shapes, ripple_shapes)) + left.xyz * normal.x + up.xyz * normal.y;\n"
    "    place += unit(cross(normal, to_eye)) * (length(normal) * left.w);\n"
    "    vec2 uv = mat3x2(uvs.xy, uvs.zw, 0.5 + vec2(0.5, -0.5) * mirrored.yz) * uv_weights.xyz;\n"
    "    uv += vec2(dot(position, u_axis.xyz), dot(position, v_axis.xyz));\n"
    "    vec2 wobble = vec2(dot(turbulence.xy, sines.xy), dot(turbulence.zw, sines.xy));\n"
    "    gl_Position = to_clip * vec4(place, 1);\n"
    "    both_uvs.xy = vec2(dot(u_row.xyz, vec3(uv, 1)), dot(v_row.xyz, vec3(uv, 1))) + wobble;\n"
    "    both_uvs.zw = uvs.zw * (light.a * eye.w);\n"
    "    float highlight = max(dot(mirrored, unit(HIGHLIGHT_SOURCE - position)), 0);\n"
    "    highlight *= highlight;\n"
    "    shade = tint + vertex_tint * color;\n"
    "    shade.rgb *= mix(vec3(1), light.rgb * LIGHT_SCALE, eye.w);\n"
    "    shade.a += u_row.w * highlight * highlight + min(v_row.w * length(to_eye), 1);\n"
    "    fog_path = vec4(eye.xyz - place, dot(vertex_inputs[17], vec4(place, 1)));\n"
    "}\n";

static const char surface_fragment_source[] =
    "uniform sampler2D image, lightmap;\n"
    "uniform vec4 fragment_inputs[5];\n"
    "in vec4 both_uvs, shade, fog_path;\n"
    "out vec4 result;\n" FW_HAZE_DECLARATION FW_LIGHTS_DECLARATION "void main() {\n"
    "    vec3 baked = vec3(1);\n"
    "#if !UNLIT\n"
    "    baked = texture(lightmap, both_uvs.zw).rgb * LIGHT_SCALE;\n"
    "#endif\n"
    "#if LIGHTS\n"
    "    vec3 added = dynamic_light(fog_path.xyz, shade.rgb * baked);\n"
    "#endif\n"
    "#if PLAIN\n"
    "    vec4 texel = texture(image, both_uvs.xy), own = texel * shade;\n"
    "    result = vec4((own.rgb + own.a) * baked, 1);\n"
    "#if LIGHTS\n"
    "    result.rgb += texel.rgb * added;\n"
    "#endif\n"
    "#else\n"
    "    vec4 weights = fragment_inputs[0], alpha = fragment_inputs[1], uv_box = fragment_inputs[2];\n"
    "    vec4 texel = texture(image, clamp(both_uvs.xy, uv_box.xy, uv_box.zw)), own = texel * shade;\n"
    "    if (own.a * alpha.z < alpha.w) discard;\n"
    "    vec3 color = own.rgb * (weights.x + weights.y * own.a) + weights.z * own.a;\n"
    "    color *= baked;\n"
    "#if LIGHTS\n"
    "    color += texel.rgb * added * (weights.x + weights.y * own.a);\n"
    "#endif\n"
    "    result = vec4(color + weights.w, alpha.x + alpha.y * own.a);\n"
    "#endif\n"
    "#if FOG\n"
    "    vec4 fog = fragment_inputs[3], neutral = fragment_inputs[4];\n"
    "    float share_inside = (max(fog.x, 0) + max(fog_path.w, 0)) / (abs(fog.x) + abs(fog_path.w) + 1e-6);\n"
    "    float thickness = sqrt(min(length(fog_path.xyz) * share_inside * fog.y, 1));\n"
    "    result = mix(neutral, result, fog.z + fog.w * thickness);\n"
    "#endif\n" FW_HAZE_STATEMENT "}\n";

_Static_assert(sizeof(fw_vertex_inputs) == 18 * sizeof(vec4) && sizeof(fw_fragment_inputs) == 5 * sizeof(vec4),
               "the shaders declare these sizes");

enum {
    WITH_HAZE = 1,
    WITH_LIGHTS = 2,
};

static bool attach_shader(GLuint program, GLenum stage, const char *defines, const char *source, fw_error *error) {
    if (!source) {
        return true;
    }
    const char *parts[] = {"#version 330 core\n", defines, source};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, FW_COUNT(parts), parts, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled) {
        glAttachShader(program, shader);
    } else {
        char cause[400] = "";
        glGetShaderInfoLog(shader, sizeof cause, NULL, cause);
        fw_error_set(error, "the graphics driver cannot compile a shader: %s", cause);
    }
    glDeleteShader(shader);
    return compiled;
}

unsigned fw_link_program(const char *defines, const char *vertex_source, const char *fragment_source, fw_error *error) {
    GLuint program = glCreateProgram();
    if (!vertex_source || !fragment_source) {
        glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE);
    }
    if (attach_shader(program, GL_VERTEX_SHADER, defines, vertex_source, error) &&
        attach_shader(program, GL_FRAGMENT_SHADER, defines, fragment_source, error)) {
        glLinkProgram(program);
        GLint linked = 0;
        glGetProgramiv(program, GL_LINK_STATUS, &linked);
        if (linked) {
            return program;
        }
        char cause[400] = "";
        glGetProgramInfoLog(program, sizeof cause, NULL, cause);
        fw_error_set(error, "the graphics driver cannot link a shader: %s", cause);
    }
    glDeleteProgram(program);
    return 0;
}

static bool build_program(fw_program *program, fw_program_kind kind, int variant, const char *vertex_source,
                          const char *fragment_source, fw_error *error) {
    char defines[192];
    fw_format(defines, sizeof defines,
              "#define PLAIN %d\n#define UNLIT %d\n#define FOG %d\n#define HAZE %d\n#define LIGHT_SCALE (255.0 / %d)\n"
              "#define LIGHTS %d\n#define LIGHT_LIMIT %d\n",
              kind == FW_PROGRAM_PLAIN, kind == FW_PROGRAM_UNLIT_LAYER, kind == FW_PROGRAM_FOG_LAYER,
              variant & WITH_HAZE, FW_FULL_LIGHT, variant & WITH_LIGHTS, FW_SEEN_LIGHT_LIMIT);
    GLuint handle = fw_link_program(defines, vertex_source, fragment_source, error);
    if (!handle) {
        program->has_failed = true;
        return false;
    }
    *program = (fw_program){.handle = handle,
                            .vertex_inputs = glGetUniformLocation(handle, "vertex_inputs"),
                            .fragment_inputs = glGetUniformLocation(handle, "fragment_inputs"),
                            .haze = glGetUniformLocation(handle, "haze"),
                            .lights = glGetUniformLocation(handle, "lights")};
    glUseProgram(handle);
    glUniform1i(glGetUniformLocation(handle, "image"), FW_IMAGE_UNIT);
    glUniform1i(glGetUniformLocation(handle, "lightmap"), FW_LIGHTMAP_UNIT);
    glUseProgram(0);
    return true;
}

static bool build_kind(fw_programs *programs, fw_program_kind kind, int variant, fw_error *error) {
    programs->in_use = NULL;
    return build_program(&programs->kinds[kind][variant], kind, variant,
                         programs->pipeline ? NULL : surface_vertex_source, surface_fragment_source, error);
}

bool fw_programs_init(fw_programs *programs, bool share_vertex_stage, fw_error *error) {
    *programs = (fw_programs){0};
    if (share_vertex_stage && epoxy_has_gl_extension("GL_ARB_separate_shader_objects") &&
        build_program(&programs->vertex_stage, FW_PROGRAM_LAYER, 0, surface_vertex_source, NULL, error)) {
        glGenProgramPipelines(1, &programs->pipeline);
        glUseProgramStages(programs->pipeline, GL_VERTEX_SHADER_BIT, programs->vertex_stage.handle);
    }
    // A GPU's driver builds the second quickly, and the first flash of a fight then causes no stutter.
    return build_kind(programs, FW_PROGRAM_PLAIN, 0, error) &&
           (share_vertex_stage || build_kind(programs, FW_PROGRAM_PLAIN, WITH_LIGHTS, error));
}

void fw_programs_free(fw_programs *programs) {
    if (programs->pipeline) {
        glDeleteProgramPipelines(1, &programs->pipeline);
    }
    glDeleteProgram(programs->vertex_stage.handle);
    for (int kind = 0; kind < FW_PROGRAM_COUNT; kind++) {
        for (size_t variant = 0; variant < FW_COUNT(programs->kinds[kind]); variant++) {
            glDeleteProgram(programs->kinds[kind][variant].handle);
        }
    }
}

static void send(const fw_programs *programs, const fw_program *program, int location, const void *vectors,
                 size_t size) {
    if (programs->pipeline) {
        glProgramUniform4fv(program->handle, location, (GLsizei)(size / sizeof(vec4)), vectors);
    } else {
        glUniform4fv(location, (GLsizei)(size / sizeof(vec4)), vectors);
    }
}

static void send_if_new(const fw_programs *programs, const fw_program *program, int location, void *last,
                        const void *vectors, size_t size) {
    if (location >= 0 && memcmp(last, vectors, size) != 0) {
        memcpy(last, vectors, size);
        send(programs, program, location, vectors, size);
    }
}

static void bind(fw_programs *programs, const fw_program *program) {
    programs->in_use = program;
    glUseProgram(programs->pipeline ? 0 : program->handle);
    if (programs->pipeline) {
        glBindProgramPipeline(programs->pipeline);
        glUseProgramStages(programs->pipeline, GL_FRAGMENT_SHADER_BIT, program->handle);
    }
}

bool fw_use_program(fw_programs *programs, fw_program_kind kind, const fw_vertex_inputs *vertex,
                    const fw_fragment_inputs *fragment, const fw_haze_inputs *haze, const fw_light_inputs *lights) {
    int variant = (haze ? WITH_HAZE : 0) | (lights ? WITH_LIGHTS : 0);
    fw_program *program = &programs->kinds[kind][variant];
    fw_error error;
    if (!program->handle && !program->has_failed && !build_kind(programs, kind, variant, &error)) {
        fw_log(FW_LOG_ERROR, "%s", error.message);
    }
    if (program->has_failed) {
        return false;
    }
    if (programs->in_use != program) {
        bind(programs, program);
    }
    fw_program *stage = programs->pipeline ? &programs->vertex_stage : program;
    send_if_new(programs, stage, stage->vertex_inputs, &stage->vertex, vertex, sizeof *vertex);
    send_if_new(programs, program, program->fragment_inputs, &program->fragment, fragment, sizeof *fragment);
    if (haze) {
        send(programs, program, program->haze, haze, sizeof *haze);
    }
    if (lights) {
        send(programs, program, program->lights, lights, (size_t)fw_light_vectors(lights) * sizeof(vec4));
    }
    return true;
}

void fw_use_no_program(const fw_programs *programs) {
    glUseProgram(0);
    if (programs->pipeline) {
        glBindProgramPipeline(0);
    }
}
