// An emulated program cannot start its own file again, unless the kernel has been told of the emulator.
// Preloaded, this gives it the path in OWN_PATH instead: a script that starts it through the emulator.
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The programs that it starts are for this machine's processor.
__attribute__((constructor)) static void stay_in_this_process(void) { unsetenv("LD_PRELOAD"); }

ssize_t readlink(const char *link, char *path, size_t room) {
    const char *own = getenv("OWN_PATH");
    if (!own || strcmp(link, "/proc/self/exe")) return readlinkat(AT_FDCWD, link, path, room);
    const size_t length = strnlen(own, room);
    memcpy(path, own, length);
    return (ssize_t)length;
}
