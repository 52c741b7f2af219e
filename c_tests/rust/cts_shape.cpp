// Rust tests (cts_shape.rs) under the CTS's harness: their verdicts, handles and seeding.
#include <harness/conversions.h>
#include <harness/testHarness.h>
#include <harness/typeWrappers.h>

#include <cstring>

using test = int(cl_device_id, cl_context, cl_command_queue, int);
extern "C" test test_skips, test_skips_each_step, test_fails_a_step, test_fails_a_step_and_skips, test_needs_gl,
    test_calls_directly, test_draws_in_rust;

static int draw(cl_device_id, cl_context, cl_command_queue, int)
{
    RandomSeed seed(gRandomSeed);
    const int size = random_in_range(16, 512, seed), offset = random_in_range(-1000, -3, seed);
    const float number = get_random_float(-1e5f, 1e5f, seed);
    cl_uint bits;
    memcpy(&bits, &number, sizeof bits);
    log_info("drew %d %d %x %u\n", size, offset, bits, genrand_int32(seed));
    return 0;
}

static int test_draws(cl_device_id device, cl_context context, cl_command_queue queue, int)
{
    for (test *language : { draw, test_draws_in_rust }) {
        gRandomSeed = 7, gReSeed = 1;
        if (language(device, context, queue, 0)) return TEST_FAIL;
        log_info("next seed %u\n", gRandomSeed);
    }
    return TEST_PASS;
}

static test_definition tests[] = {
    ADD_TEST(skips),    ADD_TEST(skips_each_step), ADD_TEST(fails_a_step), ADD_TEST(fails_a_step_and_skips),
    ADD_TEST(needs_gl), ADD_TEST(calls_directly),  ADD_TEST(draws),
};

int main(int argc, const char *argv[])
{
    return runTestHarness(argc, argv, ARRAY_SIZE(tests), tests, false, 0);
}
