// The host's stages of the frame. The engine calls them in their places, so that one function holds the whole order.
#pragma once

#include "base/error.h"
#include "flywheel/console.h"
#include "level/scene.h"
#include "level/soundscape.h"

typedef struct fw_host_hooks {
    void *user;
    // host.requests: once for each request of a kind that the host takes, in order.
    void (*answer_request)(void *user, const fw_request *request);
    // After that, unless it is NULL: true puts off a quit, and lets the frame go on to be drawn. For a
    // screenshot not yet taken.
    bool (*has_unfinished_work)(void *user);
    // host.resources
    void (*update_resources)(void *user);
    // The level is about to be freed, so nothing may read it once this returns. May be NULL.
    void (*release_level)(void *user);
    // Prints the host's share of `stream_status`. May be NULL.
    void (*print_streaming)(void *user);
    // render.view. The scene is NULL while no map is loaded.
    void (*draw)(void *user, const fw_scene *scene);
    // sound. It marks the sources that have played to their end. With NULL the client does not listen.
    void (*sound)(void *user, fw_soundscape *scape);
    // For files that have changed on disk: whether a sound can be read, and loading them all again. May be NULL.
    bool (*check_sound)(void *user, const char *path, fw_error *error);
    void (*reload)(void *user, bool looks, bool sounds);
} fw_host_hooks;
