// The sample game: a deathmatch with bots, and timed runs. It uses the public headers alone.
#pragma once

#include <flywheel/flywheel.h>

// The callbacks, with state for one engine. Free that once the engine is gone.
fw_game arena_create(void);
void arena_destroy(fw_game *game);
