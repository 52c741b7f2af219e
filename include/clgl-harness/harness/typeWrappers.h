// Owners of OpenCL objects and of memory.
#ifndef CLGL_HARNESS_TYPE_WRAPPERS_H
#define CLGL_HARNESS_TYPE_WRAPPERS_H

#include "kernelHelpers.h"
#include "mt19937.h"

#include <utility>

extern "C" void *clgl_harness_guarded_allocate(size_t size);
extern "C" void clgl_harness_guarded_free(void *memory, size_t size);

namespace clgl_harness {

// Holds one reference. A bare handle brings its own; a copy takes another.
template <typename Handle, cl_int(CL_API_CALL *retain)(Handle),
          cl_int(CL_API_CALL *release)(Handle)>
class Counted {
public:
    Counted(Handle handle = nullptr) : handle(handle) {}
    Counted(const Counted &other) : handle(other.handle) { count(retain, handle); }
    Counted(Counted &&other) noexcept : handle(nullptr) { std::swap(handle, other.handle); }
    ~Counted() { count(release, handle); }

    Counted &operator=(Counted other) { return std::swap(handle, other.handle), *this; }
    void reset(Handle other = nullptr) { *this = other; }

    operator Handle() const { return handle; }
    // For calls that return a handle through its address.
    Handle *operator&() { return &handle; }

private:
    // A wrong count is a driver's fault that no test may survive, and a destructor cannot throw.
    static void count(cl_int(CL_API_CALL *change)(Handle), Handle object) {
        CLGL_HARNESS_UNLESS(object ? change(object) : CL_SUCCESS, CL_SUCCESS,
                            print_error(clgl_status, "Cannot retain or release an object");
                            abort())
    }

    Handle handle;
};

} // namespace clgl_harness

using clCommandQueueWrapper =
    clgl_harness::Counted<cl_command_queue, clRetainCommandQueue, clReleaseCommandQueue>;
using clContextWrapper = clgl_harness::Counted<cl_context, clRetainContext, clReleaseContext>;
using clEventWrapper = clgl_harness::Counted<cl_event, clRetainEvent, clReleaseEvent>;
using clKernelWrapper = clgl_harness::Counted<cl_kernel, clRetainKernel, clReleaseKernel>;
using clMemWrapper = clgl_harness::Counted<cl_mem, clRetainMemObject, clReleaseMemObject>;
using clProgramWrapper = clgl_harness::Counted<cl_program, clRetainProgram, clReleaseProgram>;
using clSamplerWrapper = clgl_harness::Counted<cl_sampler, clRetainSampler, clReleaseSampler>;

// Shared virtual memory. Calling it gives the address.
class clSVMWrapper {
public:
    clSVMWrapper() = default;
    clSVMWrapper(cl_context context, size_t size, cl_svm_mem_flags flags = CL_MEM_READ_WRITE)
        : memory(clSVMAlloc(context, flags, size, 0), Free{context}) {}

    void *operator()() const { return memory.get(); }
    bool operator==(const clSVMWrapper &other) const { return memory == other.memory; }
    bool operator!=(const clSVMWrapper &other) const { return memory != other.memory; }
    bool operator==(std::nullptr_t) const { return !memory; }
    bool operator!=(std::nullptr_t) const { return !!memory; }

private:
    struct Free {
        cl_context context;
        void operator()(void *address) const { clSVMFree(context, address); }
    };
    std::unique_ptr<void, Free> memory;
};

// Whole pages, between two that fault on any access.
class clProtectedArray {
public:
    clProtectedArray() = default;
    clProtectedArray(size_t size) { Allocate(size); }
    void Allocate(size_t size) {
        memory = {clgl_harness::checked(clgl_harness_guarded_allocate(size)), Free{size}};
    }
    operator void *() const { return memory.get(); }

private:
    struct Free {
        size_t size;
        void operator()(void *address) const { clgl_harness_guarded_free(address, size); }
    };
    std::unique_ptr<void, Free> memory;
};

// Memory from malloc or align_malloc.
template <typename T> class BufferOwningPtr {
public:
    explicit BufferOwningPtr(void *address = nullptr) : memory(address, free) {}

    // The second and third arguments are for a mapping, which only Apple's suite made.
    void reset(void *address, std::nullptr_t = nullptr, size_t = 0, size_t bytes = 0,
               bool = false) {
        memory.reset(address);
        size = address ? bytes : 0;
    }
    operator T *() const { return static_cast<T *>(memory.get()); }
    size_t getSize() const { return size; }

private:
    std::unique_ptr<void, void (*)(void *)> memory;
    size_t size = 0;
};

// A generator that, under `randomize`, leaves a new gRandomSeed behind.
class RandomSeed : public MTdataHolder {
public:
    RandomSeed(cl_uint seed) : MTdataHolder(seed) {
        if (seed != 0) log_info("(seed = %010u) ", seed);
    }
    RandomSeed &operator=(RandomSeed &&other) {
        // A swap, since the other's destructor needs a generator.
        std::swap<MTdataHolder>(*this, other);
        return *this;
    }
    ~RandomSeed() {
        if (gReSeed) gRandomSeed = genrand_int32(*this);
    }
};

struct SubDevicesScopeGuarded {
    std::vector<cl_device_id> sub_devices;

    SubDevicesScopeGuarded(cl_int count) : sub_devices(count) {}
    SubDevicesScopeGuarded(const SubDevicesScopeGuarded &) = delete;
    ~SubDevicesScopeGuarded() {
        for (cl_device_id device : sub_devices) {
            CLGL_HARNESS_UNLESS(device ? clReleaseDevice(device) : CL_SUCCESS, CL_SUCCESS,
                                print_error(clgl_status, "Cannot release a sub-device"))
        }
    }
};

#endif
