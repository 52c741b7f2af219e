// Putting kernel source together.
#ifndef CLGL_HARNESS_STRING_HELPERS_H
#define CLGL_HARNESS_STRING_HELPERS_H

#include "compat.h"

inline std::string concat_kernel(const char *parts[], int count) {
    std::string whole;
    while (count-- > 0) whole += *parts++;
    return whole;
}

template <typename... Values> std::string str_sprintf(const std::string &format, Values... values) {
    char *text = nullptr;
    if (asprintf(&text, format.c_str(), values...) < 0)
        throw std::runtime_error("cannot format " + format);
    return std::unique_ptr<char, void (*)(void *)>(text, free).get();
}

// For path::u8string, whose type changed in C++20.
template <typename Text> std::string to_string(const Text &text) {
    return {text.begin(), text.end()};
}

#endif
