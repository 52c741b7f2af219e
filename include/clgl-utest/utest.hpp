// Registering tests, and running them from a main of your own.
#ifndef CLGL_UTEST_HPP
#define CLGL_UTEST_HPP

#include "utest_exception.hpp"

#include <iomanip>
#include <iostream>
#include <vector>

// Totals over the runs so far. finishrun and actualrun both count skipped tests too.
struct RStatistics {
    size_t passCount, failCount, finishrun, actualrun;
};

struct UTest {
    using Function = void (*)();

    UTest() = default;
    // Registers a test.
    UTest(Function fn, const char *name, bool isBenchMark = false, bool haveIssue = false,
          bool needDestroyProgram = true);

    Function fn = nullptr;
    const char *name = nullptr;
    bool isBenchMark = false;
    bool haveIssue = false;
    bool needDestroyProgram = true;

    static std::vector<UTest> *utestList;
    static RStatistics retStatistics;

    // The whole runner, as the library's own main calls it. Returns the exit status.
    static int main(int argc, const char *const argv[]);

    // These run in the calling process.
    static void run(const char *name);
    static void do_run(UTest test);
    static void runAll();
    static void runAllNoIssue();
    static void runAllBenchMark();
    // This runs `jobs` processes at a time.
    static void runMultiThread(const char *jobs);

    static void listAllCases();
    static void listCasesCanRun();
    static void listCasesWithIssue();
};

extern "C" void clgl_utest_note_failure(const char *message);
extern "C" void clgl_utest_note_result(double value, const char *unit);

#define CLGL_UTEST_DEFINE(id, name, body, benchmark, issue, keep_program) \
    static void id##_body() { body; }                                     \
    static const UTest id(id##_body, name, benchmark, issue, !(keep_program));

#define UTEST_REGISTER(fn) static const UTest clgl_utest_of_##fn(fn, #fn);
#define MAKE_UTEST_FROM_FUNCTION(fn) \
    CLGL_UTEST_DEFINE(clgl_utest_of_##fn, #fn, fn(), false, false, false)
#define MAKE_UTEST_FROM_FUNCTION_WITH_ISSUE(fn) \
    CLGL_UTEST_DEFINE(clgl_utest_of_##fn, #fn, fn(), false, true, false)
#define MAKE_UTEST_FROM_FUNCTION_KEEP_PROGRAM(fn, keep) \
    CLGL_UTEST_DEFINE(clgl_utest_of_##fn, #fn, fn(), false, false, keep)
#define MAKE_BENCHMARK_FROM_FUNCTION(fn, unit) \
    CLGL_UTEST_DEFINE(clgl_utest_of_##fn, #fn, BENCHMARK(fn(), unit), true, false, false)
#define MAKE_BENCHMARK_FROM_FUNCTION_KEEP_PROGRAM(fn, keep, unit) \
    CLGL_UTEST_DEFINE(clgl_utest_of_##fn, #fn, BENCHMARK(fn(), unit), true, false, keep)

// Each of these two fails the test if it is not met, and lets the test go on.
#define UTEST_EXPECT_SUCCESS(statement)                   \
    do {                                                  \
        try {                                             \
            statement;                                    \
        } catch (const Exception &clgl_failure) {         \
            clgl_utest_note_failure(clgl_failure.what()); \
        }                                                 \
    } while (false)
#define UTEST_EXPECT_FAILED(statement)                                     \
    do {                                                                   \
        try {                                                              \
            statement;                                                     \
            clgl_utest_note_failure("Error: " #statement " did not fail"); \
        } catch (const Exception &) {                                      \
        }                                                                  \
    } while (false)

#define BENCHMARK(measurement, unit) clgl_utest_note_result(measurement, std::string(unit).c_str())
// Gigabytes a second.
#define BANDWIDTH(bytes, milliseconds) (static_cast<double>(bytes) / (1e6 * (milliseconds)))

#endif
