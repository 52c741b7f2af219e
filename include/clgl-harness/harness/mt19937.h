// The generator of CLGLHelpers::random, and an owner for one.
#ifndef CLGL_HARNESS_MT19937_H
#define CLGL_HARNESS_MT19937_H

#include "compat.h"

#include <clgl/random.h>

class MTdataHolder {
public:
    MTdataHolder() : state(nullptr, free_mtdata) {}
    explicit MTdataHolder(cl_uint seed) : state(init_genrand(seed), free_mtdata) {}
    operator MTdata() const { return state.get(); }

private:
    std::unique_ptr<std::remove_pointer<MTdata>::type, void (*)(MTdata)> state;
};

#endif
