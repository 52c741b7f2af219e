// What a failed assertion throws.
#ifndef CLGL_UTEST_EXCEPTION_HPP
#define CLGL_UTEST_EXCEPTION_HPP

#include <stdexcept>
#include <string>

struct Exception : std::runtime_error {
    Exception(const std::string &message) : std::runtime_error(message) {}
};

#endif
