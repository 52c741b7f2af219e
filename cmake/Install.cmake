# Where installed files go, and those that are not built. Rules.cmake installs the others.

# Only an install into the system follows its lib64 or multiarch folder unasked. Elsewhere
# PREFIX/lib/cmake/CLGLHelpers/Adopt.cmake is the same path on every distribution.
if(NOT DEFINED CMAKE_INSTALL_LIBDIR AND NOT CMAKE_INSTALL_PREFIX MATCHES "^/usr/?$")
    set(CMAKE_INSTALL_LIBDIR lib)
endif()
include(GNUInstallDirs)
set(_clgl_install_bin "${CMAKE_INSTALL_BINDIR}")
set(_clgl_install_lib "${CMAKE_INSTALL_LIBDIR}")
set(_clgl_install_include "${CMAKE_INSTALL_INCLUDEDIR}")

# The way from the installed folder `from` to `to`. Installed files name each other so, and the tree can move.
function(_clgl_way result from to)
    get_filename_component(from "${from}" ABSOLUTE BASE_DIR "${CMAKE_INSTALL_PREFIX}")
    get_filename_component(to "${to}" ABSOLUTE BASE_DIR "${CMAKE_INSTALL_PREFIX}")
    file(RELATIVE_PATH way "${from}" "${to}")
    string(REGEX REPLACE "/$" "" way "${way}")
    set(${result} "${way}" PARENT_SCOPE)
endfunction()

set(package "${_clgl_install_lib}/cmake/CLGLHelpers")
_clgl_way(to_bin "${package}" "${_clgl_install_bin}")
_clgl_way(to_include "${package}" "${_clgl_install_include}")
configure_file(cmake/CLGLHelpersConfig.cmake.in CLGLHelpersConfig.cmake @ONLY)
include(CMakePackageConfigHelpers)
write_basic_package_version_file("${PROJECT_BINARY_DIR}/CLGLHelpersConfigVersion.cmake"
    COMPATIBILITY AnyNewerVersion)

install(DIRECTORY cmake/systems cmake/targets DESTINATION "${package}")
install(FILES cmake/Adopt.cmake cmake/Cargo.cmake cmake/System.cmake cmake/Targets.cmake
    "${PROJECT_BINARY_DIR}/CLGLHelpersConfig.cmake" "${PROJECT_BINARY_DIR}/CLGLHelpersConfigVersion.cmake"
    DESTINATION "${package}")
install(DIRECTORY include/ DESTINATION "${_clgl_install_include}")

# CMake's default is named after the project, and distributions know it by the package's name.
set(documents "${CMAKE_INSTALL_DATAROOTDIR}/doc/clgl-helpers")
if(NOT "$CACHE{CMAKE_INSTALL_DOCDIR}" STREQUAL "")
    set(documents "${CMAKE_INSTALL_DOCDIR}")
endif()
install(FILES LICENSE README.md DESTINATION "${documents}")
install(FILES CHANGELOG.md DESTINATION "${documents}" OPTIONAL)
install(DIRECTORY docs DESTINATION "${documents}")
