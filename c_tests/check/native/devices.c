/* For LD_PRELOAD: stands in for two devices of the kernel that Mesa's sharing needs, and that a
 * machine without a GPU lacks. It touches no GL or OpenCL call.
 *
 *   /dev/udmabuf         a dma-buf is a duplicate of its memfd, with a fence that is always signalled
 *   /dev/dri/renderD128  rusticl looks for zink only behind a render node; nothing is submitted to it */
#define _GNU_SOURCE
#include <fcntl.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/syscall.h>
#include <unistd.h>

static int open_instead(const char *path, int flags, int mode) {
    const int is_device = !strcmp(path, "/dev/udmabuf") || !strcmp(path, "/dev/dri/renderD128");
    return (int)syscall(SYS_openat, AT_FDCWD, is_device ? "/dev/null" : path, flags, mode);
}

int open(const char *path, int flags, ...) {
    va_list rest;
    va_start(rest, flags);
    const int mode = va_arg(rest, int);
    va_end(rest);
    return open_instead(path, flags, mode);
}

int __open_2(const char *path, int flags) { return open_instead(path, flags, 0); }
int open64(const char *path, int flags, ...) __attribute__((alias("open")));
int __open64_2(const char *path, int flags) __attribute__((alias("__open_2")));

int ioctl(int file, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    uint32_t *fields = va_arg(rest, uint32_t *);
    va_end(rest);
    switch ((uint32_t)request) {
    case 0x40187542: /* UDMABUF_CREATE */
        return fcntl((int)fields[0], F_DUPFD_CLOEXEC, 0);
    case 0xc0086202: /* DMA_BUF_IOCTL_EXPORT_SYNC_FILE */
        fields[1] = (uint32_t)eventfd(1, EFD_CLOEXEC);
        return 0;
    case 0x40086203: /* DMA_BUF_IOCTL_IMPORT_SYNC_FILE */
    case 0x40086200: /* DMA_BUF_IOCTL_SYNC */
        return 0;
    default:
        return (int)syscall(SYS_ioctl, file, request, fields);
    }
}

/* libdrm's drmDevice, of a device that is not on PCI and has only a render node. drmFreeDevice frees it. */
int drmGetDevice2(int file, uint32_t flags, void **result) {
    (void)file, (void)flags;
    struct {
        char **nodes;
        int available_nodes, bus;
        void *bus_info, *device_info;
        char *names[3];
    } *device = calloc(1, sizeof *device);
    device->nodes = device->names;
    device->names[0] = device->names[1] = device->names[2] = "/dev/null";
    device->available_nodes = 1 << 2;
    device->bus = 1;
    *result = device;
    return 0;
}
