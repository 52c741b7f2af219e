# The ways in which a program can link the helpers.
include(../support/support.cmake)
include_directories("${support}")

# C++ twins of the sources that are both languages.
foreach(source IN ITEMS generator_host pointer_host)
    file(CONFIGURE OUTPUT ${source}.cpp CONTENT "#include \"${CMAKE_CURRENT_SOURCE_DIR}/${source}.c\"\n")
endforeach()
file(CONFIGURE OUTPUT generator.cpp CONTENT "#include \"generator.c\"\n")
set(generator_c generator_host.c ../support/generator.c)
set(generator_cpp generator_host.cpp generator.cpp)

# add_host(<name> SOURCES ... LINK <our library>... [OPTIONS ...] [ARGUMENTS ...] [PRINTS <pattern>])
function(add_host name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "PRINTS" "SOURCES;LINK;OPTIONS;ARGUMENTS")
    add_executable(host_${name} ${arg_SOURCES})
    list(TRANSFORM arg_LINK PREPEND CLGLHelpers::)
    target_link_libraries(host_${name} PRIVATE ${arg_LINK})
    target_compile_options(host_${name} PRIVATE ${arg_OPTIONS})
    target_link_options(host_${name} PRIVATE ${arg_OPTIONS})
    if(name MATCHES "^pointers")
        set_property(TARGET host_${name} PROPERTY ENABLE_EXPORTS ON)
    endif()
    expect(host_${name} 0 "(?s)${arg_PRINTS}" RUN host_${name} ${arg_ARGUMENTS})
endfunction()

set(codes relocatable)
if(NOT WIN32)
    set(codes pie fixed)
    set(flags_pie -fPIE -pie)
    set(flags_fixed -fno-PIE -no-pie)
endif()
set(each_missing "")
foreach(function IN ITEMS CreateFromGLBuffer CreateFromGLTexture CreateFromGLRenderbuffer GetGLObjectInfo
        GetGLTextureInfo EnqueueAcquireGLObjects EnqueueReleaseGLObjects)
    string(APPEND each_missing "without cl${function}: \\N*\\(cl${function}\\) returned NULL.\\n")
endforeach()

foreach(language IN ITEMS c cpp)
    foreach(library IN ITEMS gles2 gles2_static)
        foreach(code IN LISTS codes)
            set(name ${language}_${library}_${code})
            add_host(generator_${name} SOURCES ${generator_${language}} LINK ${library} OPTIONS ${flags_${code}} ARGUMENTS blocks)
            add_host(pointers_${name} SOURCES pointer_host.${language} LINK ${library} OPTIONS ${flags_${code}}
                PRINTS "\\A${each_missing}all are set")
        endforeach()
    endforeach()
    add_host(pointers_${language}_gl SOURCES pointer_host.${language} LINK gl OPTIONS -DDESKTOP
        PRINTS "Texture2D\\) returned NULL.*Texture3D\\) returned NULL.*all are set")
endforeach()

add_host(generator_with_lto SOURCES ${generator_cpp} LINK gles2_static OPTIONS -flto ARGUMENTS blocks)
add_host(generator_without_cache SOURCES ${generator_c} LINK gles2 OPTIONS -DWITHOUT_CACHE ${address_sanitizer} ARGUMENTS blocks)
foreach(kind IN ITEMS INDEX_FIRST INDEX_APART BY_NUMBER NOT_A_TWISTER)
    add_host(generator_${kind} SOURCES ${generator_c} LINK gles2 OPTIONS -D${kind} ARGUMENTS calls)
endforeach()
add_host(generator_hidden_with_glue SOURCES ${generator_c} LINK gles2 glue OPTIONS -fvisibility=hidden ARGUMENTS blocks)

# As with a plain -l, which brings no glue.
include_directories($<TARGET_PROPERTY:CLGLHelpers::gl,INTERFACE_INCLUDE_DIRECTORIES>)
add_host(generator_hidden SOURCES ${generator_c} OPTIONS -fvisibility=hidden ARGUMENTS setter)
add_host(without_glue SOURCES suite/linked.cpp PRINTS "^GL_FLOAT$")
target_link_libraries(host_generator_hidden PRIVATE $<TARGET_LINKER_FILE:CLGLHelpers::gles2>)
target_link_libraries(host_without_glue PRIVATE
    $<TARGET_LINKER_FILE:CLGLHelpers::gles2> $<TARGET_LINKER_FILE:CLGLHelpers::random>)

foreach(suffix IN ITEMS "" _static)
    add_host(bare${suffix} SOURCES bare_host.c LINK gles2${suffix}
        PRINTS "GL_RGBA8 GL_TEXTURE_2D\\n.*CLGLHelpers::random.*no GL context is current.*nothing was loaded")
    add_host(rounding${suffix} SOURCES rounding_host.cpp LINK gl${suffix} random${suffix})
    add_host(random${suffix} SOURCES random_host.cpp LINK random${suffix})
endforeach()

add_host(environment_gles SOURCES environment_host.cpp LINK gles2_static random_static headless_gles)
add_host(environment_gl SOURCES environment_host.cpp LINK gl random headless_gl OPTIONS -DDESKTOP)
set(layer "OPENCL_LAYERS=$<TARGET_FILE:CLGLHelpers::sharing>")
foreach(flavour IN ITEMS gles gl)
    target_link_libraries(host_environment_${flavour} PRIVATE OpenCL::OpenCL)
    set_tests_properties(host_environment_${flavour} PROPERTIES ENVIRONMENT "${layer}")
endforeach()

# environment_with(<name> <what it prints as it fails> <variable>...)
function(environment_with name pattern)
    expect(environment_${name} 1 "(?s)${pattern}" RUN host_environment_gl WITH ${ARGN})
endfunction()
environment_with(no_sharing "no OpenCL device has cl_khr_gl_sharing.*supported: 0" OPENCL_LAYERS=)
environment_with(no_such_platform "no OpenCL platform has index 9.*supported: -1" "${layer}" CL_PLATFORM_INDEX=9)
environment_with(no_such_device "supported: -1" "${layer}" CL_DEVICE_INDEX=9)
environment_with(no_such_type "supported: -1" "${layer}" CL_DEVICE_TYPE=CL_DEVICE_TYPE_ACCELERATOR)
if(WIN32)
    environment_with(no_gl "no OpenGL compatibility context is to be had. Tried:\\n +WGL: .*EGL: " "${layer}" DISPLAY=/nonexistent)
else()
    environment_with(no_gl "no OpenGL compatibility context is to be had. Tried:\\n +the default display" "${layer}"
        __EGL_VENDOR_LIBRARY_FILENAMES=/nonexistent)
    add_test(NAME environment_with_a_dead_display COMMAND host_environment_gl)
    set_tests_properties(environment_with_a_dead_display PROPERTIES ENVIRONMENT "${layer};DISPLAY=/nonexistent")
endif()

# Adoption into a suite that hides its symbols: in the program, and in a library two steps from it.
set(suite_prints "^before\\n\\N*11\\N*44\\N*\\nafter$")
add_library(adopted_harness STATIC suite/harness.cpp)
add_library(adopted_helpers STATIC suite/helpers.cpp suite/setup.cpp)
add_library(adopted_tests STATIC suite/main.cpp)
target_link_libraries(adopted_tests PRIVATE adopted_helpers adopted_harness)
file(CONFIGURE OUTPUT nothing.cpp CONTENT "")
add_executable(adopted_in_a_library nothing.cpp)
target_link_libraries(adopted_in_a_library PRIVATE adopted_tests)
clgl_adopt(adopted_helpers HEADLESS)
foreach(kind IN ITEMS shared static)
    add_executable(adopted_${kind} suite/main.cpp suite/helpers.cpp suite/setup.cpp)
    target_link_libraries(adopted_${kind} PRIVATE adopted_harness)
endforeach()
clgl_adopt(adopted_shared HEADLESS)
clgl_adopt(adopted_static HEADLESS STATIC)
foreach(name IN ITEMS harness helpers tests shared static)
    set_property(TARGET adopted_${name} PROPERTY CXX_VISIBILITY_PRESET hidden)
endforeach()
foreach(name IN ITEMS shared static in_a_library)
    expect(adopted_${name} 0 "${suite_prints}" "!ERROR|gave up" RUN adopted_${name} WITH "${layer}")
endforeach()

# The same suite for Microsoft's ABI, in a project of its own.
if(WIN32)
    find_program(CLANG clang-19 HINTS /usr/bin REQUIRED) # Not a wrapper, since its name matters.
    file(CREATE_LINK "${CLANG}" "${CMAKE_CURRENT_BINARY_DIR}/clang-cl" SYMBOLIC)
    set(microsoft "${CMAKE_CURRENT_BINARY_DIR}/microsoft")
    add_test(NAME microsoft_abi_builds COMMAND "${CMAKE_CTEST_COMMAND}"
        --build-and-test "${CMAKE_CURRENT_SOURCE_DIR}/microsoft" "${microsoft}" --build-generator "${CMAKE_GENERATOR}"
        --build-options "-DCMAKE_TOOLCHAIN_FILE=${CMAKE_CURRENT_SOURCE_DIR}/microsoft/toolchain.cmake"
        "-DCMAKE_CXX_COMPILER=${CMAKE_CURRENT_BINARY_DIR}/clang-cl" "-DOpenCL_INCLUDE_DIR=${OpenCL_INCLUDE_DIR}"
        "-DCLGLHelpers_DIR=${CLGLHelpers_DIR}" "-DCMAKE_PROJECT_INCLUDE=${CLGLHelpers_DIR}/Adopt.cmake" -DCLGL_ADOPT_HEADLESS=ON)
    expect(microsoft_abi_adopts 0 "${suite_prints}" RUN ${CMAKE_CROSSCOMPILING_EMULATOR} "${microsoft}/suite.exe" WITH "${layer}")
    expect(microsoft_abi_links 0 "^GL_FLOAT$" RUN ${CMAKE_CROSSCOMPILING_EMULATOR} "${microsoft}/linked.exe")
    set_tests_properties(microsoft_abi_builds PROPERTIES FIXTURES_SETUP microsoft)
    set_tests_properties(microsoft_abi_adopts microsoft_abi_links PROPERTIES FIXTURES_REQUIRED microsoft)
endif()

add_executable(flushing_host flushing_host.cpp)
target_include_directories(flushing_host PRIVATE $<TARGET_PROPERTY:CLGLHelpers::harness,INTERFACE_INCLUDE_DIRECTORIES>)
expect(the_harness_flushes_subnormals_on_request 0 "^flushed kept flushed kept flushed kept$" RUN flushing_host)
