#include "driver_scaffold.h"

#include <stdio.h>

cl_icd_dispatch next;
static cl_icd_dispatch ours;

/* Where `word` stands whole in `list`, or NULL. */
static const char *find_word(const char *list, const char *word, char separator) {
    const size_t length = strlen(word);
    for (const char *at = list; at && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == separator) && (!at[length] || at[length] == separator))
            return at;
    return NULL;
}

static bool is_chosen(const char *fault) { return find_word(getenv("FAULT"), fault, ','); }

bool imitates(const char *device) { return find_word(getenv("FAKE_DRIVER"), device, ','); }

bool may_strike(const char *fault) { return is_chosen(fault) || is_chosen("list"); }

bool strikes(const char *fault) {
    static char named[4096];
    static bool is_busy;
    if (is_chosen("list")) {
        while (__atomic_test_and_set(&is_busy, __ATOMIC_ACQUIRE)) continue;
        if (!find_word(named, fault, ',')) {
            strcat(strcat(named, fault), ",");
            fprintf(stderr, "would strike: %s\n", fault);
        }
        __atomic_clear(&is_busy, __ATOMIC_RELEASE);
    }
    return is_chosen(fault);
}

/* Answers. */

cl_int answer(const void *from, size_t bytes, size_t room, void *value, size_t *size) {
    if (value && room < bytes) return CL_INVALID_VALUE;
    if (value) memcpy(value, from, bytes);
    if (size) *size = bytes;
    return CL_SUCCESS;
}

cl_int answer_text(const char *text, size_t room, void *value, size_t *size) {
    return answer(text, strlen(text) + 1, room, value, size);
}

void *refuse(cl_int error, cl_int *code) {
    if (code) *code = error;
    return NULL;
}

/* Extensions. */

enum { MOST_CHANGES = 16 };
static struct {
    const char *name;
    bool is_listed;
} changes[MOST_CHANGES];
static int change_count;

static void change_extension(const char *name, bool is_listed) {
    if (change_count == MOST_CHANGES) abort();
    changes[change_count].name = name;
    changes[change_count++].is_listed = is_listed;
}

void add_extension(const char *name) { change_extension(name, true); }
void hide_extension(const char *name) { change_extension(name, false); }

/* These two change a list in place, and return its new size in bytes. */

static size_t change_names(char *list) {
    for (int index = 0; index < change_count; index++) {
        const char *name = changes[index].name, *found = find_word(list, name, ' ');
        if (changes[index].is_listed && !found) strcat(strcat(list, " "), name);
        if (!changes[index].is_listed && found) memset(list + (found - list), ' ', strlen(name));
    }
    return strlen(list) + 1;
}

static size_t change_versions(cl_name_version *list, size_t count) {
    for (int index = 0; index < change_count; index++) {
        size_t at = 0;
        while (at < count && strcmp(list[at].name, changes[index].name) != 0) at++;
        if (changes[index].is_listed && at == count) {
            list[count].version = CL_MAKE_VERSION(1, 0, 0);
            strcpy(list[count++].name, changes[index].name);
        } else if (!changes[index].is_listed && at < count) {
            list[at] = list[--count];
        }
    }
    return count * sizeof *list;
}

cl_int listed_device_info(cl_device_id device, cl_device_info name, size_t room, void *value,
                          size_t *size) {
    if (!change_count ||
        (name != CL_DEVICE_EXTENSIONS && name != CL_DEVICE_EXTENSIONS_WITH_VERSION))
        return next.clGetDeviceInfo(device, name, room, value, size);
    size_t bytes = 0;
    cl_int code = next.clGetDeviceInfo(device, name, 0, NULL, &bytes);
    if (code != CL_SUCCESS) return code;
    void *list = calloc(1, bytes + MOST_CHANGES * sizeof(cl_name_version));
    code = next.clGetDeviceInfo(device, name, bytes, list, NULL);
    bytes = name == CL_DEVICE_EXTENSIONS ? change_names(list)
                                         : change_versions(list, bytes / sizeof(cl_name_version));
    if (code == CL_SUCCESS) code = answer(list, bytes, room, value, size);
    free(list);
    return code;
}

void *function_address(cl_platform_id platform, const char *name) {
#define IF_REPLACED(function) \
    if (strcmp(name, #function) == 0 && ours.function != next.function) return (void *)ours.function
    IF_REPLACED(clGetGLContextInfoKHR);
    IF_REPLACED(clCreateFromGLBuffer);
    IF_REPLACED(clCreateFromGLRenderbuffer);
    IF_REPLACED(clCreateFromGLTexture);
    IF_REPLACED(clCreateFromGLTexture2D);
    IF_REPLACED(clCreateFromGLTexture3D);
    IF_REPLACED(clGetGLObjectInfo);
    IF_REPLACED(clGetGLTextureInfo);
    IF_REPLACED(clEnqueueAcquireGLObjects);
    IF_REPLACED(clEnqueueReleaseGLObjects);
    IF_REPLACED(clCreateEventFromGLsyncKHR);
    IF_REPLACED(clCreateFromEGLImageKHR);
    IF_REPLACED(clEnqueueAcquireEGLObjectsKHR);
    IF_REPLACED(clEnqueueReleaseEGLObjectsKHR);
    IF_REPLACED(clCreateEventFromEGLSyncKHR);
    return next.clGetExtensionFunctionAddressForPlatform(platform, name);
}

/* Images. */

size_t image_value(cl_mem image, cl_image_info name) {
    size_t value = 0;
    next.clGetImageInfo(image, name, sizeof value, &value, NULL);
    return value;
}

void edit_texels(cl_command_queue queue, cl_mem image, Change *change) {
    const size_t width = image_value(image, CL_IMAGE_WIDTH);
    const size_t height = image_value(image, CL_IMAGE_HEIGHT);
    const size_t origin[] = {0, 0, 0}, region[] = {width, height, 1};
    cl_uchar4 *texels = calloc(width * height, sizeof *texels);
    next.clEnqueueReadImage(queue, image, CL_TRUE, origin, region, 0, 0, texels, 0, NULL, NULL);
    change(texels, width, height);
    next.clEnqueueWriteImage(queue, image, CL_TRUE, origin, region, 0, 0, texels, 0, NULL, NULL);
    free(texels);
}

void swap_red_and_blue(cl_uchar4 *texels, size_t width, size_t height) {
    for (cl_uchar4 *t = texels; t < texels + width * height; t++)
        *t = (cl_uchar4){{t->s[2], t->s[1], t->s[0], t->s[3]}};
}

/* What the loader calls. */

cl_int clGetLayerInfo(cl_layer_info name, size_t room, void *value, size_t *size) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION) return CL_INVALID_VALUE;
    return answer(&version, sizeof version, room, value, size);
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch *below, cl_uint *our_entries,
                   const cl_icd_dispatch **our_table) {
    *our_entries = sizeof ours / sizeof(void *);
    if (entries < *our_entries) return CL_INVALID_VALUE;
    ours = next = *below;
    ours.clGetDeviceInfo = listed_device_info;
    ours.clGetExtensionFunctionAddressForPlatform = function_address;
    install(&ours);
    *our_table = &ours;
    return CL_SUCCESS;
}
