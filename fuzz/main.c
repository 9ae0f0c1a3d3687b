// flywheel-fuzz --list
// flywheel-fuzz --target=NAME --seed=FOLDER
// flywheel-fuzz --target=NAME [libFuzzer's flags] FOLDER | FILE...
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

static const fuzz_target *target;

static const char *option(int count, char **arguments, const char *prefix) {
    for (int i = 1; i < count; i++) {
        if (fw_name_starts_with(arguments[i], prefix)) {
            return arguments[i] + strlen(prefix);
        }
    }
    return NULL;
}

static void write_seed(const char *name, fw_reader input, void *folder) {
    write_file(folder, name, input.data, input.size);
}

// Ahead of the caller's own, which therefore win. A leak is looked for after each run, and by LeakSanitizer at the end.
static void add_flags(int *count, char ***arguments) {
    static char longest[32],
        *all[4096] = {
            NULL, longest, "-timeout=10", "-rss_limit_mb=1024", "-detect_leaks=0", "-len_control=0", "-print_funcs=0"};
    enum {
        OWN = 7
    };
    require((size_t)*count + OWN <= FW_COUNT(all), "too many arguments");
    fw_format(longest, sizeof longest, "-max_len=%d", target->longest_input);
    all[0] = (*arguments)[0];
    memcpy(all + OWN, *arguments + 1, (size_t)(*count - 1) * sizeof *all);
    *count += OWN - 1;
    *arguments = all;
}

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    const char *name = option(*count, *arguments, "--target="), *folder = option(*count, *arguments, "--seed=");
    for (const fuzz_target *const *each = fuzz_targets; *each; each++) {
        target = name && strcmp(name, (*each)->name) == 0 ? *each : target;
    }
    if (!target) {
        bool lists = option(*count, *arguments, "--list") != NULL;
        fputs(lists ? "" : "There is no such target. These exist:\n", stdout);
        for (const fuzz_target *const *each = fuzz_targets; *each; each++) {
            puts((*each)->name);
        }
        exit(lists ? 0 : 2);
    }
    if (folder) {
        fuzz_seeds seeds = {write_seed, .user = (void *)folder};
        fuzz_visit_seeds(target, &seeds);
        fuzz_visit_regressions(target, &seeds);
        exit(0);
    }
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    add_flags(count, arguments);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    fuzz_run(target, fw_reader_of(data, size));
    return 0;
}

// What AddressSanitizer holds back of freed memory would count against the limit.
const char *sanitizer_options(void) __asm__("__asan_default_options");
const char *sanitizer_options(void) {
    return "quarantine_size_mb=32:malloc_context_size=8";
}

const char *undefined_options(void) __asm__("__ubsan_default_options");
const char *undefined_options(void) {
    return "print_stacktrace=1";
}
