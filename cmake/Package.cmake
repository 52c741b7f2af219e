# The binary packages: `cpack` makes an archive, and `cpack -G DEB` a Debian package.

set(CPACK_GENERATOR ${_clgl_package_format})
set(CPACK_PACKAGE_NAME clgl-helpers)
string(REGEX MATCH "^[^-]+" processor "${_clgl_rust_target}")
set(CPACK_PACKAGE_FILE_NAME "${CPACK_PACKAGE_NAME}-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${processor}")
set(CPACK_PACKAGE_CONTACT "The clgl-helpers developers" CACHE STRING "The maintainer of a binary package")
set(CPACK_PACKAGE_DESCRIPTION "Libraries that replace the GL helpers of the OpenCL conformance suite, a layer
that supplies OpenCL and OpenGL sharing on any device, and the clgl command,
which runs test suites and checks a driver's sharing.")
# Folders must not get the builder's umask.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/DebianDocuments.cmake")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${PROJECT_BINARY_DIR}/debian/triggers")
file(CONFIGURE OUTPUT debian/triggers CONTENT "activate-noawait ldconfig\n")
# Our headers include OpenCL's. The rest is loaded at run time, or serves the C++ headers.
set(CPACK_DEBIAN_PACKAGE_DEPENDS opencl-c-headers)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ocl-icd-opencl-dev | opencl-dev, libegl-dev, libgl-dev, libgles-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libgl1-mesa-dri, pocl-opencl-icd")
# CPack would write this machine's architecture into a cross-built package.
execute_process(COMMAND ${_clgl_compiler} -print-multiarch OUTPUT_VARIABLE multiarch
    OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
find_program(CLGL_DPKG_ARCHITECTURE dpkg-architecture NO_CMAKE_FIND_ROOT_PATH)
mark_as_advanced(CLGL_DPKG_ARCHITECTURE)
if(multiarch AND CLGL_DPKG_ARCHITECTURE AND NOT CPACK_DEBIAN_PACKAGE_ARCHITECTURE)
    string(REGEX REPLACE "^i386" i686 gnu_type "${multiarch}")
    execute_process(COMMAND "${CLGL_DPKG_ARCHITECTURE}" --host-type ${gnu_type} --query DEB_HOST_ARCH
        OUTPUT_VARIABLE CPACK_DEBIAN_PACKAGE_ARCHITECTURE OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()

include(CPack)
