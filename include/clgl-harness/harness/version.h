// OpenCL versions.
#ifndef CLGL_HARNESS_VERSION_H
#define CLGL_HARNESS_VERSION_H

#include "compat.h"

// Its layout is known to the library.
struct clgl_harness_version {
    cl_uint major_part, minor_part;
};

class Version : clgl_harness_version {
public:
    Version(cl_uint first, cl_uint second) : clgl_harness_version{first, second} {}
    Version() : Version(0, 0) {}
    Version(clgl_harness_version parts) : clgl_harness_version(parts) {}

    int get_major() const { return static_cast<int>(major_part); }
    int get_minor() const { return static_cast<int>(minor_part); }
    cl_uint to_uint() const { return 10 * major_part + minor_part; }
    std::string to_string() const {
        return std::to_string(major_part) + '.' + std::to_string(minor_part);
    }

    friend bool operator<(Version a, Version b) { return a.to_uint() < b.to_uint(); }
    friend bool operator>(Version a, Version b) { return b < a; }
    friend bool operator<=(Version a, Version b) { return !(b < a); }
    friend bool operator>=(Version a, Version b) { return !(a < b); }
    friend bool operator==(Version a, Version b) { return a <= b && b <= a; }
    friend bool operator!=(Version a, Version b) { return !(a == b); }
};

#endif
