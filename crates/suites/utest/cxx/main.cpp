// Alone in its object file, so that the linker leaves it out of a program with a main of its own.
#include <clgl-utest/utest.hpp>

int main(int argc, char *argv[]) { return UTest::main(argc, argv); }
