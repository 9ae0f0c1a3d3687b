// The fuzz targets, without a fuzzer.
#include <sys/socket.h>

#include "harness.h"

typedef struct replay {
    const fuzz_target *target;
    int count, refused;
} replay;

static void run_seed(const char *name, fw_reader input, void *user) {
    replay *self = user;
    self->count++;
    if (!fuzz_run(self->target, input)) {
        print_error("%s refused the seed %s:\n%s\n", self->target->name, name, fuzz_log());
        self->refused++;
    }
}

static void every_seed_gets_through_its_parser(void **state) {
    (void)state;
    replay self = {0};
    for (const fuzz_target *const *target = fuzz_targets; *target; target++) {
        self.target = *target;
        self.count = 0;
        fuzz_visit_seeds(*target, &(fuzz_seeds){run_seed, .user = &self});
        assert_true(self.count > 1);
    }
    assert_int_equal(self.refused, 0);
}

static void run_regression(const char *name, fw_reader input, void *user) {
    replay *self = user;
    self->count++;
    print_message("%s/%s\n", self->target->name, name);
    fuzz_run(self->target, input);
}

// Each target checks what it reads, and fuzz_run() that nothing leaks. Some faults show only under the sanitizers.
static void what_once_found_a_fault_finds_none(void **state) {
    (void)state;
    replay self = {0};
    for (const fuzz_target *const *target = fuzz_targets; *target; target++) {
        self.target = *target;
        fuzz_visit_regressions(*target, &(fuzz_seeds){run_regression, .user = &self});
    }
    assert_true(self.count > 0);
}

static void a_fuzzed_command_gets_no_socket(void **state) {
    (void)state;
    fuzz_set_fence(fuzz_folder());
    int descriptor = socket(AF_INET, SOCK_DGRAM, 0);
    fuzz_set_fence(NULL);
    assert_int_equal(descriptor, -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_seed_gets_through_its_parser),
        cmocka_unit_test(what_once_found_a_fault_finds_none),
        cmocka_unit_test(a_fuzzed_command_gets_no_socket),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
