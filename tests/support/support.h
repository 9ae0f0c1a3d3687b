// What every test program shares: cmocka, a captured log, scratch folders and the optional outside data.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/hash.h"
#include "base/os.h"
#include "base/text.h"

// Unlike cmocka's own assertions, these tell the static analyser that a failure does not return.
_Noreturn void test_fail(const char *file, int line, const char *format, ...) FW_PRINTF(3, 4);
#define require(condition, ...) ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, __VA_ARGS__))

#define assert_near(actual, expected, tolerance) check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_vec3_near(actual, expected, tolerance)                                                                  \
    check_vec3_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, true, __FILE__, __LINE__)
#define assert_lacks(text, part) check_contains(text, part, false, __FILE__, __LINE__)
void check_near(double actual, double expected, double tolerance, const char *what, const char *file, int line);
void check_vec3_near(fw_vec3 actual, fw_vec3 expected, double tolerance, const char *what, const char *file, int line);
void check_contains(const char *text, const char *part, bool wanted, const char *file, int line);

// Starts collecting the log afresh instead of printing it. Each line ends with a newline.
void capture_log(void);
// After another sink has had the log.
void resume_capturing_log(void);
const char *captured_log(void);
int count_occurrences(const char *text, const char *part);

// In a cube around the origin.
fw_vec3 random_point(fw_random *random, float reach);

// A new empty folder, removed when the program ends.
const char *scratch_folder(void);
// Makes the folders in `name` too.
void write_file(const char *folder, const char *name, const void *data, size_t size);
void write_text_file(const char *folder, const char *name, const char *text);

// These skip the test, saying why, when the data is absent.
const char *shared_folder(void);
const char *openarena_folder(void);
