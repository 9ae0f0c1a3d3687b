#include "render/target.h"

#include <epoxy/gl.h>

#include "render/programs.h"

static const char screen_vertex_source[] =
    "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 1, 1); }\n";

static const char backdrop_fragment_source[] = "out vec4 result;\n"
                                               "void main() { result = vec4(0, 0, 0, 1); }\n";

static const char gamma_fragment_source[] =
    "uniform sampler2D picture;\n"
    "uniform float exponent;\n"
    "out vec4 result;\n"
    "void main() { result = vec4(pow(texelFetch(picture, ivec2(gl_FragCoord.xy), 0).rgb, vec3(exponent)), 1); }\n";

// Where a GPU writes every pixel that it clears, it is cheaper to fill only those that are left over. For a software
// rasteriser it is the other way round.
bool fw_render_target_init(fw_render_target *target, const fw_gpu_limits *limits, fw_error *error) {
    *target = (fw_render_target){0};
    glGenVertexArrays(1, &target->vertex_array);
    if (!limits->is_software) {
        target->backdrop_program = fw_link_program("", screen_vertex_source, backdrop_fragment_source, error);
    }
    return limits->is_software || target->backdrop_program;
}

static void cover_screen(const fw_render_target *target) {
    glBindVertexArray(target->vertex_array);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void free_buffers(fw_render_target *target) {
    glDeleteFramebuffers(1, &target->drawn_frame);
    glDeleteFramebuffers(1, &target->resolved_frame);
    glDeleteRenderbuffers(1, &target->color_buffer);
    glDeleteRenderbuffers(1, &target->depth_buffer);
    glDeleteTextures(1, &target->resolved_texture);
    *target = (fw_render_target){.gamma_program = target->gamma_program,
                                 .backdrop_program = target->backdrop_program,
                                 .exponent_location = target->exponent_location,
                                 .vertex_array = target->vertex_array};
}

static GLuint attach_buffer(const fw_render_target *target, GLenum attachment, GLenum format) {
    GLuint buffer = 0;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, target->samples > 1 ? target->samples : 0, format, target->width,
                                     target->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

static bool create_buffers(fw_render_target *target, fw_error *error) {
    if (!target->gamma_program) {
        target->gamma_program = fw_link_program("", screen_vertex_source, gamma_fragment_source, error);
        if (!target->gamma_program) {
            return false;
        }
        target->exponent_location = glGetUniformLocation(target->gamma_program, "exponent");
    }
    glGenTextures(1, &target->resolved_texture);
    glBindTexture(GL_TEXTURE_2D, target->resolved_texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, target->width, target->height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glGenFramebuffers(1, &target->resolved_frame);
    glBindFramebuffer(GL_FRAMEBUFFER, target->resolved_frame);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, target->resolved_texture, 0);
    if (target->samples > 1) {
        glGenFramebuffers(1, &target->drawn_frame);
        glBindFramebuffer(GL_FRAMEBUFFER, target->drawn_frame);
        target->color_buffer = attach_buffer(target, GL_COLOR_ATTACHMENT0, GL_RGBA8);
    }
    target->depth_buffer = attach_buffer(target, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE ||
           fw_fail(error, "the graphics driver refuses %d x %d pixels of %d samples", target->width, target->height,
                   target->samples);
}

void fw_render_target_begin(fw_render_target *target, const fw_render_settings *settings, int width, int height) {
    bool needs_buffers = settings->samples > 1 || settings->gamma_exponent != 1;
    bool buffers_fit = target->width == width && target->height == height && target->samples == settings->samples;
    if (target->samples > 0 && !(needs_buffers && buffers_fit)) {
        free_buffers(target);
    }
    if (needs_buffers && !buffers_fit) {
        target->width = width;
        target->height = height;
        target->samples = settings->samples;
        fw_error error;
        target->is_usable = create_buffers(target, &error);
        if (!target->is_usable) {
            fw_warn("mat_antialias and mat_monitorgamma have no effect: %s", error.message);
        }
    }
    GLuint frame = target->drawn_frame ? target->drawn_frame : target->resolved_frame;
    glBindFramebuffer(GL_FRAMEBUFFER, target->is_usable ? frame : 0);
    glViewport(0, 0, width, height);
    glDisable(GL_SCISSOR_TEST);
    glDepthMask(GL_TRUE);
    glClearColor(0, 0, 0, 1);
    target->is_filled = !target->backdrop_program || settings->wireframe;
    // With the stencil, a driver that packs it beside the depth can clear both without reading them.
    glClear((target->is_filled ? GL_COLOR_BUFFER_BIT : 0) | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void fw_render_target_fill(fw_render_target *target) {
    if (target->is_filled) {
        return;
    }
    target->is_filled = true;
    glDisable(GL_BLEND);
    glDisable(GL_CULL_FACE);
    glDisable(GL_POLYGON_OFFSET_FILL);
    glDepthMask(GL_FALSE);
    glDepthFunc(GL_LEQUAL);
    glDepthRange(0, 1);
    glUseProgram(target->backdrop_program);
    cover_screen(target);
}

static void resolve(const fw_render_target *target, GLuint frame) {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, frame);
    glBlitFramebuffer(0, 0, target->width, target->height, 0, 0, target->width, target->height, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
}

static bool resolve_to_window(fw_render_target *target) {
    if (!target->has_tried_window) {
        target->has_tried_window = true;
        glGetError(); // Forgets an earlier one
        resolve(target, 0);
        target->resolves_to_window = glGetError() == GL_NO_ERROR;
    } else if (target->resolves_to_window) {
        resolve(target, 0);
    }
    return target->resolves_to_window;
}

void fw_render_target_end(fw_render_target *target, const fw_render_settings *settings) {
    if (!target->is_usable) {
        return;
    }
    bool is_there = target->drawn_frame && settings->gamma_exponent == 1 && resolve_to_window(target);
    if (target->drawn_frame && !is_there) {
        resolve(target, target->resolved_frame);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    if (!is_there) {
        glUseProgram(target->gamma_program);
        glUniform1f(target->exponent_location, settings->gamma_exponent);
        glBindTexture(GL_TEXTURE_2D, target->resolved_texture);
        cover_screen(target);
        glBindVertexArray(0);
        glUseProgram(0);
    }
}

void fw_render_target_free(fw_render_target *target) {
    free_buffers(target);
    glDeleteProgram(target->gamma_program);
    glDeleteProgram(target->backdrop_program);
    glDeleteVertexArrays(1, &target->vertex_array);
}
