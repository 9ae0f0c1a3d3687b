#include "running.h"

#include <stdio.h>
#include <sys/wait.h>

int run_bench(const char *arguments, bench_output *output) {
    char command[FW_OS_PATH_SIZE];
    fw_format(command, sizeof command, "TMPDIR='%s' '" TEST_BIN_DIR "/flywheel-bench' %s 2>&1", scratch_folder(),
              arguments);
    FILE *pipe = popen(command, "r");
    require(pipe, "cannot run %s", command);
    output->text[fread(output->text, 1, sizeof output->text - 1, pipe)] = 0;
    int status = pclose(pipe);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

double figure(const bench_output *output, const char *name) {
    char key[64];
    fw_format(key, sizeof key, "\"%s\":", name);
    const char *found = strstr(output->text, key);
    double value = 0;
    require(found && fw_scan_number(found + strlen(key), &value), "there is no %s in %s", name, output->text);
    return value;
}
