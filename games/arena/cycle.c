// The map cycle: a text file with a map on each line, read anew at the end of each match.
#include <stdio.h>
#include <string.h>

#include "server.h"

enum {
    CYCLE_LIMIT = 4096
};

typedef struct cycle {
    int count;
    const char *maps[CYCLE_LIMIT];
} cycle;

// Without its comment, and the spaces and quotes around it.
static char *trimmed(char *line) {
    char *comment = strstr(line, "//");
    char *end = comment ? comment : line + strlen(line);
    while (end > line && strchr(" \t\r\"", end[-1])) {
        end--;
    }
    *end = 0;
    return line + strspn(line, " \t\"");
}

static void read_cycle(fw_engine *engine, const char *path, char *text, cycle *maps) {
    for (int number = 1; text; number++) {
        char *next = strchr(text, '\n');
        if (next) {
            *next++ = 0;
        }
        const char *name = trimmed(text);
        text = next;
        if (!*name || *name == '#') {
            continue;
        }
        if (number > 4 * CYCLE_LIMIT || maps->count == CYCLE_LIMIT) {
            fw_warn("%s:%d: the rest is left out: a cycle has at most %d maps in %d lines", path, number, CYCLE_LIMIT,
                    4 * CYCLE_LIMIT);
            return;
        }
        if (strlen(name) < ARENA_NAME_SIZE && fw_map_exists(engine, name)) {
            maps->maps[maps->count++] = name;
        } else {
            fw_warn("%s:%d: there is no map '%.64s', so it is left out", path, number, name);
        }
    }
}

// With or without an extension.
static bool names_map(const char *entry, const char *map) {
    char pattern[ARENA_NAME_SIZE + 2];
    snprintf(pattern, sizeof pattern, "%s.*", map);
    return fw_name_matches(map, entry) || fw_name_matches(pattern, entry);
}

// The search starts where the cycle last was, so a map may be in it twice.
static int place_after(const cycle *maps, int last_place, const char *current) {
    for (int i = 0; i < maps->count; i++) {
        int place = (last_place + i) % maps->count;
        if (names_map(maps->maps[place], current)) {
            return (place + 1) % maps->count;
        }
    }
    return 0;
}

void arena_choose_next_map(arena_server *server, const char *last, char name[ARENA_NAME_SIZE]) {
    const char *current = fw_current_map(server->engine), *wish = fw_convar_text(server->convars.next_map);
    bool has_wish = *wish && fw_map_exists(server->engine, wish);
    snprintf(name, ARENA_NAME_SIZE, "%s", has_wish ? wish : current);
    if (*wish && !has_wish) {
        fw_warn("nextlevel: there is no map '%.64s'", wish);
    }
    fw_convar_set(server->convars.next_map, "");
    const char *path = fw_convar_text(server->convars.cycle_file);
    char *text = has_wish || !*path ? NULL : fw_read_text_file(server->engine, path);
    cycle maps = {0};
    read_cycle(server->engine, path, text, &maps);
    if (maps.count > 0) {
        server->cycle_place = place_after(&maps, server->cycle_place, last);
        snprintf(name, ARENA_NAME_SIZE, "%s", maps.maps[server->cycle_place]);
    }
    fw_free_text(text);
}
