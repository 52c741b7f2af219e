#include "c_side.h"

bool check_extension_from_c(const char *name, const char *list) {
    return gluCheckExtension((const GLubyte *)name, (const GLubyte *)list);
}
