#include <cstdio>

const char *GetGLTypeName(unsigned type);
extern "C" unsigned count_platforms();

int main() { printf("%s, %u platforms\n", GetGLTypeName(0x1401), count_platforms()); }
