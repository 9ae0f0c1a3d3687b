// Both programs: which one it becomes is decided by the library that it is linked with.
#include "arena.h"

int main(int argc, char **argv) {
    fw_game game = arena_create();
    int status = fw_launch(&game, &(fw_launch_options){.argc = argc, .argv = argv, .offers_new_game = true});
    arena_destroy(&game);
    return status;
}
