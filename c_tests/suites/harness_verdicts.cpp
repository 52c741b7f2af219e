// A harness program with a case for each way of ending, a device check and an option of its own.
#include "harness/parseParameters.h"
#include "harness/testHarness.h"

#include <csignal>

static std::string mode;
static bool checked;

REGISTER_TEST(passes) {
    log_info("elements %d, mode '%s', wimpy %d, reseed %u\n", num_elements, mode.c_str(),
             gWimpyMode, gReSeed);
    cl_command_queue_properties properties = 0;
    test_error(
        clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties, nullptr),
        "No queue");
    return checked && properties == CL_QUEUE_PROFILING_ENABLE ? TEST_PASS : TEST_FAIL;
}
REGISTER_TEST(fails) {
    test_error(clFinish(nullptr), "Cannot finish");
    return TEST_PASS;
}
REGISTER_TEST(fails_with_the_value_of_skip) { return TEST_SKIP; }
REGISTER_TEST(skips) {
    REQUIRE_EXTENSION("cl_khr_fp");
    return TEST_FAIL;
}
REGISTER_TEST_VERSION(is_from_the_future, Version(9, 0)) { return TEST_FAIL; }
REGISTER_TEST(crashes) { return raise(SIGKILL); }
REGISTER_TEST(throws) { return get_device_name(nullptr).empty(); }
REGISTER_TEST(cpu) { return TEST_PASS; }

// Only with EXTRA_TESTS set.
static int test_interrupts(cl_device_id, cl_context, cl_command_queue, int) {
    kill(getppid(), SIGTERM);
    for (;;) pause();
}
static int test_runs_another(cl_device_id device, cl_context, cl_command_queue, int) {
    test_definition inner[] = {ADD_TEST(fails)};
    return parseAndCallCommandLineTests(0, nullptr, "", device, 1, inner, {});
}

static test_status check(cl_device_id) {
    checked = true;
    return mode == "skip" ? TEST_SKIP : mode == "fail" ? TEST_FAIL : TEST_PASS;
}

static test_status parse(int &argc, const char *argv[], std::vector<std::string> &removed,
                         std::string &help) {
    help = "  --mode WORD";
    std::vector<const char *> rest;
    for (int at = 0; at < argc; at++) {
        if (strcmp(argv[at], "--mode") != 0) {
            rest.push_back(argv[at]);
        } else if (++at == argc) {
            return TEST_FAIL;
        } else {
            removed.push_back("--mode " + (mode = argv[at]));
        }
    }
    update_argc_argv_from_args_list(rest, argc, argv);
    return TEST_PASS;
}

int main(int argc, const char *argv[]) {
    test_registry &all = test_registry::getInstance();
    all.add({test_cpu, "odd \"name\" ${x};*", Version(1, 0)});
    if (getenv("EXTRA_TESTS")) {
        all.add({test_fails, "namesake", Version(1, 0)});
        all.add({test_cpu, "namesake", Version(1, 0)});
        all.add(ADD_TEST(interrupts));
        all.add(ADD_TEST(runs_another));
    }
    // Another order in the first process than in those that it starts.
    if (getenv("SHUFFLE") && unsetenv("SHUFFLE") == 0)
        std::swap(all.definitions()[0], all.definitions()[1]);
    const int count = getenv("NO_TESTS") ? 0 : all.num_tests();
    return runTestHarnessWithCheckAndParse(argc, argv, count, all.definitions(), false,
                                           CL_QUEUE_PROFILING_ENABLE, check, parse);
}
