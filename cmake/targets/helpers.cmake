# The GL helpers, their generator and the headless environments.

# The helpers find GL and OpenCL at run time. But the wrapper classes call GL from the user's code,
# so GL comes along where it is installed and called.
find_library(CLGL_GLES_LIBRARY GLESv2)
find_library(CLGL_GL_LIBRARY NAMES GL OpenGL)
mark_as_advanced(CLGL_GLES_LIBRARY CLGL_GL_LIBRARY)
foreach(_clgl_api IN ITEMS GLES GL)
    set(_clgl_${_clgl_api} "")
    if(CLGL_${_clgl_api}_LIBRARY)
        set(_clgl_${_clgl_api} "-Wl,--push-state,--as-needed,${CLGL_${_clgl_api}_LIBRARY},--pop-state")
    endif()
endforeach()

function(_clgl_import_pair name)
    _clgl_import(${name} SHARED FILE lib/libclgl_${name}.so.0 ${ARGN})
    _clgl_import(${name}_static STATIC FILE lib/libclgl_${name}.a ${ARGN})
endfunction()

_clgl_import_pair(gles2 LINK ${_clgl_GLES})
_clgl_import_pair(gles3 LINK ${_clgl_GLES} DEFINE GLES3)
_clgl_import_pair(gl LINK ${_clgl_GL})
_clgl_import_pair(random)
_clgl_import_pair(headless)

# Static, so that a suite which links the static helpers needs no library of ours at run time.
_clgl_import(headless_gl STATIC FILE lib/libclgl_headless_gl.a LINK CLGLHelpers::headless_static)
_clgl_import(headless_gles STATIC FILE lib/libclgl_headless_gles.a LINK CLGLHelpers::headless_static)
