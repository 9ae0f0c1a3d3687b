// Players change the map by vote: `say !vote NAME`, or `cmd votemap NAME` in their console. It is also the example of a
// plugin. Build it with:  cc -shared -fPIC -o votemap.so votemap.c
#include <flywheel/plugin.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHAT_WORD "!vote "

enum {
    VOTE_LIMIT = 512, // As many as there can be clients
    MAP_NAME_SIZE = 64,
    LINE_SIZE = 256,
};

typedef struct vote {
    int user_id;
    char map[MAP_NAME_SIZE];
} vote;

typedef struct ballot {
    const fw_plugin_api *api;
    fw_plugin_host *host;
    fw_engine *engine;
    fw_convar *share, *delay;
    int vote_count;
    vote votes[VOTE_LIMIT];
    char winner[MAP_NAME_SIZE];
    int64_t change_tick;
} ballot;

static void count_client(const fw_plugin_client *client, void *count) {
    (void)client;
    ++*(int *)count;
}

static int votes_needed(const ballot *self) {
    int clients = 0;
    self->api->visit_clients(self->host, count_client, &clients);
    int needed = (int)((float)clients * self->api->convar_float(self->share)) + 1;
    return needed < clients ? needed : clients;
}

static int votes_for(const ballot *self, const char *map) {
    int count = 0;
    for (int i = 0; i < self->vote_count; i++) {
        count += strcmp(self->votes[i].map, map) == 0;
    }
    return count;
}

static void look_for_winner(ballot *self) {
    fw_world *world = self->api->engine_world(self->engine);
    int needed = votes_needed(self);
    for (int i = 0; i < self->vote_count && world && !*self->winner; i++) {
        if (votes_for(self, self->votes[i].map) >= needed) {
            float delay = self->api->convar_float(self->delay);
            memcpy(self->winner, self->votes[i].map, sizeof self->winner);
            self->change_tick = self->api->tick(world) + (int64_t)(delay / self->api->tick_interval(world));
            char line[LINE_SIZE];
            snprintf(line, sizeof line, "The vote has passed: %s in %.0f s", self->winner, delay);
            self->api->engine_chat(self->engine, FW_NO_ENTITY, line);
        }
    }
}

static void withdraw(ballot *self, int user_id) {
    for (int i = self->vote_count; i-- > 0;) {
        if (self->votes[i].user_id == user_id) {
            self->votes[i] = self->votes[--self->vote_count];
        }
    }
}

// The name is a stranger's, so it goes to functions that take a name, and never into console text.
static void cast_vote(ballot *self, const fw_plugin_client *client, const char *text) {
    vote cast = {.user_id = client->user_id};
    for (size_t i = 0; i + 1 < sizeof cast.map && text[i] && text[i] != '"'; i++) {
        cast.map[i] = (char)(text[i] >= 'A' && text[i] <= 'Z' ? text[i] - 'A' + 'a' : text[i]);
    }
    if (*self->winner || !self->api->map_exists(self->engine, cast.map)) {
        self->api->engine_chat(self->engine, client->player,
                               *self->winner ? "The vote is over" : "There is no such map");
        return;
    }
    int before = self->vote_count;
    withdraw(self, client->user_id);
    if (self->vote_count < VOTE_LIMIT) {
        self->votes[self->vote_count++] = cast;
    }
    char line[LINE_SIZE];
    int now = votes_for(self, cast.map);
    snprintf(line, sizeof line, "%s votes for %s (%d of %d)", client->name, cast.map, now, votes_needed(self));
    // Only a first vote is told to all, or changing one's mind would be a way round the limit on chat.
    self->api->engine_chat(self->engine, self->vote_count > before ? FW_NO_ENTITY : client->player, line);
    look_for_winner(self);
}

static bool take_command(const fw_plugin_client *client, const fw_command_call *call, void *user) {
    const char *text = call->raw + (*call->raw == '"');
    bool is_chat = strcmp(call->words[0], "say") == 0 && strncmp(text, CHAT_WORD, strlen(CHAT_WORD)) == 0;
    bool is_vote = is_chat || strcmp(call->words[0], "votemap") == 0;
    if (is_vote) {
        cast_vote(user, client, text + (is_chat ? strlen(CHAT_WORD) : 0));
    }
    return is_vote;
}

static void forget_client(const fw_plugin_client *client, const char *reason, void *user) {
    (void)reason;
    withdraw(user, client->user_id);
    look_for_winner(user);
}

static void start_afresh(fw_world *world, void *user) {
    (void)world;
    ballot *self = user;
    self->vote_count = 0;
    *self->winner = 0;
}

static void cancel(const fw_command_call *call) {
    ballot *self = call->user;
    start_afresh(NULL, self);
    self->api->engine_chat(self->engine, FW_NO_ENTITY, "The map vote starts again");
}

static void change_when_due(fw_world *world, void *user) {
    ballot *self = user;
    if (*self->winner && self->api->tick(world) >= self->change_tick) {
        self->api->engine_request_map(self->engine, self->winner);
        start_afresh(world, self);
    }
}

static bool load(const fw_plugin_api *api, fw_plugin_host *host, void **user) {
    ballot *self = calloc(1, sizeof *self);
    if (!self) {
        return false;
    }
    self->api = api;
    self->host = host;
    self->engine = api->engine(host);
    self->share = api->add_convar(
        host, &(fw_convar_desc){"votemap_share", "0.5", "A map needs more than this share of the votes", .max = 1});
    self->delay =
        api->add_convar(host, &(fw_convar_desc){"votemap_delay", "5", "Seconds from a vote to its map", .max = 600});
    if (!self->share || !self->delay ||
        !api->add_command(host, &(fw_command_desc){"votemap_cancel", "Drop every vote", .run = cancel, .user = self})) {
        free(self);
        return false;
    }
    *user = self;
    return true;
}

const fw_plugin flywheel_plugin = {
    .version = FW_PLUGIN_VERSION,
    .description = "Players change the map with: say !vote NAME",
    .load = load,
    .unload = free,
    .map_loaded = start_afresh,
    .frame = change_when_due,
    .client_disconnect = forget_client,
    .client_command = take_command,
};
