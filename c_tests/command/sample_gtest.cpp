// A GoogleTest program with a test for each way of ending. --gtest_filter chooses among them.
#include <gtest/gtest.h>

#include <csignal>

TEST(Good, Passes) {}
TEST(Good, Talks) { puts("warmup...\nclFinish() took 3 ms\n[  FAILED  ] Nobody.Has (3 ms)"); }
TEST(Good, Skips) { GTEST_SKIP() << "no images"; }
TEST(Good, DISABLED_Fails) { FAIL(); }
TEST(Bad, Fails) { EXPECT_EQ(1 + 1, 3) << "the sum <differs>"; }
TEST(Bad, Exits) { exit(0); }
TEST(Bad, Crashes) { raise(SIGSEGV); }
TEST(Late, Passes) {}

struct Unready : testing::Test {
    static void SetUpTestSuite() { FAIL() << "no context"; }
};
TEST_F(Unready, Runs) {}

struct Sizes : testing::TestWithParam<int> {};
TEST_P(Sizes, Pass) {}
INSTANTIATE_TEST_SUITE_P(Good, Sizes, testing::Values(1, 2));

// What only some runs have, each behind a variable.
struct Device : testing::Environment {
    void SetUp() override {
        if (getenv("NO_DEVICE")) GTEST_SKIP() << "no device";
    }
    void TearDown() override {
        for (int count = 0; getenv("LEAK") && count < 9; count++) {
            void *volatile lost = malloc(999);
            (void)lost;
        }
        if (getenv("CRASH_AT_EXIT")) atexit([] { fflush(nullptr), raise(SIGSEGV); });
    }
};

struct Named : testing::Test {
    void TestBody() override {
        EXPECT_STRNE(testing::UnitTest::GetInstance()->current_test_info()->name(), "a_b");
    }
};

const bool prepared = [] {
    testing::AddGlobalTestEnvironment(new Device);
    if (getenv("CHATTER")) printf("no end of line");
    for (const char *name : { "a-b", "a:c", "a_b" })
        if (getenv("ODD_NAMES"))
            testing::RegisterTest("Odd", name, nullptr, nullptr, __FILE__, __LINE__, [] { return new Named; });
    return true;
}();
