// Where the program is, and where it may write.
#ifndef CLGL_HARNESS_OS_HELPERS_H
#define CLGL_HARNESS_OS_HELPERS_H

#include "compat.h"

// For the caller to free.
extern "C" char *get_exe_path();
extern "C" char *get_exe_dir();
// A new, empty file in the temporary folder, for the caller to remove. NULL after an error.
extern "C" char *get_temp_filename();

inline std::string exe_path() { return clgl_harness::adopt(get_exe_path()); }
inline std::string exe_dir() { return clgl_harness::adopt(get_exe_dir()); }
#ifdef _WIN32
inline std::string dir_sep() { return "\\"; }
#else
inline std::string dir_sep() { return "/"; }
#endif
inline char *get_dir_sep() { return strdup(dir_sep().c_str()); }

#endif
