// Both programs: the client, and the dedicated server.
#include "game.h"

int main(int argc, char **argv) {
    return fw_launch(&game, &(fw_launch_options){.argc = argc, .argv = argv});
}
