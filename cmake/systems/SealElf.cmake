# Script: turns the Rust archive RAW into SEALED, one object that exports only what SHARED does.
# A raw archive would replace the host's fmin, fmod and some fifty more, and clash with a second one.

function(run)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${SCRATCH}" OUTPUT_VARIABLE output
        COMMAND_ERROR_IS_FATAL ANY)
    set(output "${output}" PARENT_SCOPE)
endfunction()

file(REMOVE_RECURSE "${SCRATCH}" "${SEALED}")
file(MAKE_DIRECTORY "${SCRATCH}")
get_filename_component(name "${SEALED}" NAME_WE)

run("${NM}" --dynamic --defined-only --portability "${SHARED}")
string(REGEX REPLACE " [^\n]*" "" symbols "${output}")
file(WRITE "${SCRATCH}/public.txt" "${symbols}")
file(STRINGS "${SCRATCH}/public.txt" roots)
list(TRANSFORM roots PREPEND "-Wl,--undefined=")

set(options -Wl,--gc-sections,--build-id=none)
run(${CC} -dumpmachine)
if(output MATCHES "^arm.*-gnueabi")
    # Once functions of one name share a section, GNU ld 2.40 can crash on their unwind table in the host's link.
    list(APPEND options -Wl,--unique)
endif()
run(${CC} -r -nostdlib ${options} ${roots} "${RAW}" -o ${name}.o)
set(strip --strip-unneeded)
if(KEEP_DEBUG)
    set(strip "")
endif()
# Without its section groups, a linker cannot take another library's copy for a part that is now local.
# Suites define gluCheckExtension themselves on some systems, and then theirs must win.
run("${OBJCOPY}" --keep-global-symbols=public.txt ${strip}
    --weaken-symbol=gluCheckExtension --weaken-symbol=_Z17gluCheckExtensionPKhS0_
    --remove-section=.group --remove-section=.llvmbc --remove-section=.llvmcmd ${name}.o)
run("${AR}" rcs "${SEALED}" ${name}.o)
