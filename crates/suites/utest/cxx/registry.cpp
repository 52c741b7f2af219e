// The tests that static constructors register, and the calls that catch their exceptions.
#include "abi.hpp"

std::vector<UTest> *UTest::utestList;
RStatistics UTest::retStatistics;

namespace {

std::vector<UTest> &registered() {
    if (!UTest::utestList) UTest::utestList = new std::vector<UTest>;
    return *UTest::utestList;
}

// The tests of the run in progress.
const std::vector<UTest> *running;

void call(size_t index) {
    const UTest test = (*running)[index];
    try {
        test.fn();
    } catch (const std::exception &failure) {
        clgl_utest_note_failure(failure.what());
    } catch (...) {
        clgl_utest_note_failure("Error: the test threw something that is no std::exception");
    }
    cl_kernel_destroy(test.needDestroyProgram);
    cl_buffer_destroy();
}

int run_with(const std::vector<UTest> &tests, const std::vector<const char *> &argv) {
    std::vector<clgl_utest::Entry> entries;
    for (const UTest &test : tests)
        entries.push_back({test.name, test.isBenchMark, test.haveIssue});
    running = &tests;
    clgl_utest::Counts counts{};
    const int status = clgl_utest_main(static_cast<int>(argv.size()), argv.data(), entries.data(),
                                       entries.size(), call, &counts);
    RStatistics &totals = UTest::retStatistics;
    totals.passCount += counts.passed;
    totals.failCount += counts.failed;
    totals.finishrun = totals.actualrun += counts.passed + counts.failed + counts.skipped;
    return status;
}

} // namespace

UTest::UTest(Function fn, const char *name, bool isBenchMark, bool haveIssue,
             bool needDestroyProgram)
    : fn(fn), name(name), isBenchMark(isBenchMark), haveIssue(haveIssue),
      needDestroyProgram(needDestroyProgram) {
    if (fn && name) registered().push_back(*this);
}

int UTest::main(int argc, const char *const argv[]) {
    return run_with(registered(), {argv, argv + argc});
}

void UTest::run(const char *name) { run_with(registered(), {"", "--in-process", "-c", name}); }
void UTest::do_run(UTest test) { run_with({test}, {"", "--in-process", "-a"}); }
void UTest::runAll() { run_with(registered(), {"", "--in-process", "-a"}); }
void UTest::runAllNoIssue() { run_with(registered(), {"", "--in-process", "-n"}); }
void UTest::runAllBenchMark() { run_with(registered(), {"", "--in-process", "-b"}); }
void UTest::runMultiThread(const char *jobs) { run_with(registered(), {"", "-j", jobs}); }
void UTest::listAllCases() { run_with(registered(), {"", "-la"}); }
void UTest::listCasesCanRun() { run_with(registered(), {"", "-l"}); }
void UTest::listCasesWithIssue() { run_with(registered(), {"", "-li"}); }
