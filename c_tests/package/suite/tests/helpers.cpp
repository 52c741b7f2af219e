// It has the name of the original helper source, but is the suite's own and must stay.
#include <cstdio>

const char *GetGLTypeName(unsigned type);
void *CreateGLTexture2D(int width);

// Each flavour names the two half-float types in its own way, and unknown values too.
void describe() { printf("%s %s %s\n", GetGLTypeName(0x8D61), GetGLTypeName(0x140B), GetGLTypeName(0x123)); }
