// Assertions. A failed one throws Exception, which fails the test.
#ifndef CLGL_UTEST_ASSERT_HPP
#define CLGL_UTEST_ASSERT_HPP

[[noreturn]] void onFailedAssertion(const char *message, const char *file, const char *function,
                                    int line);
extern "C" void clgl_utest_note_assertion();

#define CLGL_UTEST_HERE __FILE__, __func__, __LINE__
#define OCL_ASSERTM(condition, message) \
    ((condition) ? clgl_utest_note_assertion() : onFailedAssertion(message, CLGL_UTEST_HERE))
#define OCL_ASSERT(condition) OCL_ASSERTM(condition, #condition)

#endif
