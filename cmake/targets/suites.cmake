# The libraries for other suites. Their tests call OpenCL themselves, so the targets bring it.

find_library(CLGL_OPENCL_LIBRARY NAMES OpenCL libOpenCL.so.1)
find_library(CLGL_UTEST_GL_LIBRARY NAMES OpenGL GL)
find_library(CLGL_UTEST_EGL_LIBRARY EGL)
mark_as_advanced(CLGL_OPENCL_LIBRARY CLGL_UTEST_GL_LIBRARY CLGL_UTEST_EGL_LIBRARY)
# Without the library, only a program that uses these targets fails, and its linker names it.
set(_clgl_opencl OpenCL)
if(CLGL_OPENCL_LIBRARY)
    set(_clgl_opencl "${CLGL_OPENCL_LIBRARY}")
endif()

# utest sets up sharing for a program that has GL loaded, so GL is linked only where it is called.
set(_clgl_utest_gl "")
if(CLGL_UTEST_GL_LIBRARY AND CLGL_UTEST_EGL_LIBRARY)
    string(REPLACE "<libraries>" "${CLGL_UTEST_GL_LIBRARY},${CLGL_UTEST_EGL_LIBRARY}" _clgl_utest_gl
        "${_clgl_link_if_called}")
endif()
_clgl_import(_utest_core SHARED FILE clgl_utest LOADS_LAYER)
_clgl_import(utest STATIC FILE clgl_utest_cxx INCLUDE clgl-utest
    LINK CLGLHelpers::_utest_core "${_clgl_opencl}" ${_clgl_utest_gl})

set(_clgl_old_opencl 1_0 1_1 1_2 2_0 2_1 2_2)
list(TRANSFORM _clgl_old_opencl REPLACE ".+" "CL_USE_DEPRECATED_OPENCL_\\0_APIS")
_clgl_import(harness SHARED FILE clgl_harness INCLUDE clgl-harness clgl-harness/harness
    DEFINE ${_clgl_old_opencl} LINK CLGLHelpers::random "${_clgl_opencl}" ${_clgl_threads_library})

# A project's own Abseil wins, wherever it defines it; else the system's libraries serve.
if("gl_errors" IN_LIST CLGLHelpers_FIND_COMPONENTS AND NOT TARGET absl::status)
    find_package(absl CONFIG QUIET)
endif()
_clgl_import(gl_errors SHARED FILE clgl_gl_errors INCLUDE clgl-gl-errors
    LINK "$<IF:$<TARGET_EXISTS:absl::status>,absl::status,absl_status>")
