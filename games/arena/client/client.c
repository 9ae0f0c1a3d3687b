#include "client/client.h"

#include <stdlib.h>
#include <string.h>

const arena_match *arena_match_seen_by(const fw_client *client) {
    for (const fw_client_entity *entity = NULL; (entity = fw_client_next_entity(client, entity));) {
        if (entity->data && strcmp(entity->classname, "arena_match") == 0) {
            return entity->data;
        }
    }
    return NULL;
}

fw_client_hooks arena_client_create(void) {
    arena_client *self = calloc(1, sizeof *self);
    if (!self) {
        abort();
    }
    return (fw_client_hooks){.user = self};
}

void arena_client_set_up(arena_client *self, fw_console *console) {
    (void)self;
    (void)console;
}

void arena_client_destroy(arena_client *self) {
    free(self);
}
