// Registering and running tests. docs/harness.md is the manual.
#ifndef CLGL_HARNESS_TEST_HARNESS_H
#define CLGL_HARNESS_TEST_HARNESS_H

#include "clImageHelper.h"
#include "deviceInfo.h"
#include "errorHelpers.h"

#include <type_traits>

// A test returns TEST_PASS, TEST_SKIPPED_ITSELF, or anything else for a failure.
enum test_status { TEST_PASS = 0, TEST_FAIL = 1, TEST_SKIP = 2, TEST_SKIPPED_ITSELF = -100 };
using test_function_pointer = int (*)(cl_device_id, cl_context, cl_command_queue, int num_elements);

struct test_definition {
    test_function_pointer func;
    const char *name;
    Version min_version;
};

// Entries of a list that is written by hand.
#define ADD_TEST_VERSION(name, version) {test_##name, #name, version}
#define ADD_TEST(name) {test_##name, #name, Version(1, 0)}
#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))

// The list that REGISTER_TEST adds to.
class test_registry {
public:
    static test_registry &getInstance() {
        static test_registry only;
        return only;
    }
    test_definition *definitions() { return tests.data(); }
    size_t num_tests() const { return tests.size(); }
    bool add(test_definition test) { return tests.push_back(test), true; }

private:
    std::vector<test_definition> tests;
};

#define CLGL_HARNESS_DEFINE(function, label, ...)                                         \
    int function(cl_device_id, cl_context, cl_command_queue, int);                        \
    static const bool clgl_has_##function =                                               \
        test_registry::getInstance().add({function, label, __VA_ARGS__});                 \
    int function([[gnu::unused]] cl_device_id device, [[gnu::unused]] cl_context context, \
                 [[gnu::unused]] cl_command_queue queue, [[gnu::unused]] int num_elements)
#define REGISTER_TEST_VERSION(name, ...) CLGL_HARNESS_DEFINE(test_##name, #name, __VA_ARGS__)
#define REGISTER_TEST(name) CLGL_HARNESS_DEFINE(test_##name, #name, Version(1, 2))

#define CLGL_HARNESS_SKIP_IF(condition, missing)                     \
    if (condition) {                                                 \
        log_info("The device has no %s. Skipping test.\n", missing); \
        return TEST_SKIPPED_ITSELF;                                  \
    }
#define REQUIRE_EXTENSION(name) \
    do CLGL_HARNESS_SKIP_IF(!is_extension_available(device, name), name) while (false)

// The seed for tests, and whether RandomSeed moves it on.
CLGL_HARNESS_EXTERN cl_uint gRandomSeed, gReSeed;
// Sub-tests, which a test may count for the log.
CLGL_HARNESS_EXTERN int gTestCount, gFailCount;
// The device.
CLGL_HARNESS_EXTERN cl_device_type gDeviceType;
CLGL_HARNESS_EXTERN int gFlushDenormsToZero, gInfNanSupport, gIsEmbedded, gHasLong;
CLGL_HARNESS_EXTERN bool gCoreILProgram;

// The handles that negative tests pass where a T is due.
enum InvalidObject { Nullptr = 1, ValidObjectWrongType = 2 };
CLGL_HARNESS_EXTERN int gInvalidObject;
template <typename T> std::vector<T> get_invalid_objects(cl_device_id device) {
    std::vector<T> objects;
    // A null platform means the default one.
    if (gInvalidObject & Nullptr && !std::is_same<T, cl_platform_id>()) objects.push_back(nullptr);
    if (gInvalidObject & ValidObjectWrongType) {
        void *other = device;
        if (std::is_same<T, cl_device_id>()) other = getPlatformFromDevice(device);
        objects.push_back(static_cast<T>(other));
    }
    return objects;
}

extern "C" {
void CL_CALLBACK notify_callback(const char *message, const void *, size_t, void *);
cl_device_type GetDeviceType(cl_device_id device);
// Another device of the platform, the same one if it is alone, or NULL after an error.
cl_device_id GetOpposingDevice(cl_device_id device);
// Logs the host's system and processor.
void PrintArch();
}

// Logs why a device check skips a whole program.
inline void version_expected_info(const char *test, const char *api, const char *needed,
                                  const char *present) {
    log_info("%s skipped (needs %s %s; the device has %s)\n", test, api, needed, present);
}

inline void memset_pattern4(void *to, const void *pattern, size_t size) {
    for (size_t at = 0; at < size; at++)
        static_cast<char *>(to)[at] = static_cast<const char *>(pattern)[at % 4];
}

// Runs before the tests, in each of their processes. Any result but TEST_PASS is every test's.
using DeviceCheckFn = test_status (*)(cl_device_id device);
// Takes the program's own options out of argv.
using ParseArgsFn = test_status (*)(int &argc, const char *argv[],
                                    std::vector<std::string> &removed, std::string &help);

inline void update_argc_argv_from_args_list(std::vector<const char *> &list, int &argc,
                                            const char *argv[]) {
    for (argc = 0; argc < static_cast<int>(list.size()); argc++) argv[argc] = list[argc];
}

struct test_harness_config {
    int forceNoContextCreation;
    int numElementsToUse;
    cl_command_queue_properties queueProps;
    unsigned numWorkerThreads; // Not used.
};

namespace clgl_harness {

struct Program;
extern "C" int clgl_harness_main(int argc, const char *const *argv, const Program *program);

template <typename Call> int contained(Call call) {
    try {
        return call();
    } catch (const std::exception &error) {
        log_error("ERROR: uncaught exception: %s\n", error.what());
    } catch (...) {
        log_error("ERROR: uncaught exception\n");
    }
    return TEST_FAIL;
}

// The library knows the layout up to `parse`. No exception may reach it.
struct Program {
    const test_definition *tests;
    int count, without_context;
    cl_command_queue_properties queue_properties;
    cl_device_id device = nullptr;
    int elements = 0;
    int (*call)(const test_definition &, cl_device_id, cl_context, cl_command_queue,
                int) = [](const test_definition &test, cl_device_id device, cl_context context,
                          cl_command_queue queue, int elements) {
        return contained([&] { return test.func(device, context, queue, elements); });
    };
    int (*check)(const Program &, cl_device_id) = [](const Program &self, cl_device_id device) {
        return contained([&] { return self.own_check ? self.own_check(device) : TEST_PASS; });
    };
    int (*parse)(const Program &, int &, const char **, const char **) =
        [](const Program &self, int &argc, const char **argv, const char **texts) {
            return contained([&] {
                std::vector<std::string> removed;
                const test_status status =
                    self.own_parse ? self.own_parse(argc, argv, removed, self.help) : TEST_PASS;
                for (const std::string &option : removed)
                    self.options += (self.options.empty() ? "" : " ") + option;
                texts[0] = self.help.c_str();
                texts[1] = self.options.c_str();
                return status;
            });
        };

    DeviceCheckFn own_check = nullptr;
    ParseArgsFn own_parse = nullptr;
    mutable std::string help, options;

    Program(const test_definition *tests, int count, int without_context,
            cl_command_queue_properties properties)
        : tests(tests), count(count), without_context(without_context),
          queue_properties(properties) {}
};

} // namespace clgl_harness

// Each of these runs what the command line asks for, and returns the exit status.
inline int runTestHarnessWithCheckAndParse(int argc, const char *argv[], int count,
                                           test_definition tests[], int without_context,
                                           cl_command_queue_properties properties,
                                           DeviceCheckFn check, ParseArgsFn parse) {
    clgl_harness::Program program(tests, count, without_context, properties);
    program.own_check = check;
    program.own_parse = parse;
    return clgl_harness_main(argc, argv, &program);
}
inline int runTestHarnessWithCheck(int argc, const char *argv[], int count, test_definition tests[],
                                   int without_context, cl_command_queue_properties properties,
                                   DeviceCheckFn check) {
    return runTestHarnessWithCheckAndParse(argc, argv, count, tests, without_context, properties,
                                           check, nullptr);
}
inline int runTestHarness(int argc, const char *argv[], int count, test_definition tests[],
                          int without_context, cl_command_queue_properties properties) {
    return runTestHarnessWithCheck(argc, argv, count, tests, without_context, properties, nullptr);
}

// The form that suites used until 2020.
extern "C" test_status verifyImageSupport(cl_device_id device);
inline int runTestHarness(int argc, const char *argv[], int count, test_definition tests[],
                          int needs_images, int without_context,
                          cl_command_queue_properties properties) {
    const DeviceCheckFn check = needs_images ? verifyImageSupport : nullptr;
    return runTestHarnessWithCheck(argc, argv, count, tests, without_context, properties, check);
}

// For a main that has done its own set-up. The tests run in its process, on its device.
inline int parseAndCallCommandLineTests(int argc, const char *argv[], const char *options,
                                        cl_device_id device, int count, test_definition tests[],
                                        const test_harness_config &config) {
    clgl_harness::Program program(tests, count, config.forceNoContextCreation, config.queueProps);
    program.device = device;
    program.elements = config.numElementsToUse;
    program.options = options ? options : "";
    return clgl_harness_main(argc, argv, &program);
}

#endif
