# Script: turns the Rust archive RAW into SEALED, in which only the exports of SHARED keep their names.
# The rest would clash with a second Rust archive, or replace the host's own functions. COFF cannot make
# them local to several objects, so they get a suffix.

if(RAW MATCHES "\\.lib$")
    # Microsoft's tools cannot rename. Rust defines nothing there that Microsoft's C runtime has.
    configure_file("${RAW}" "${SEALED}" COPYONLY)
    return()
endif()

function(run)
    execute_process(COMMAND ${ARGN} WORKING_DIRECTORY "${SCRATCH}" OUTPUT_VARIABLE output
        COMMAND_ERROR_IS_FATAL ANY)
    set(output "${output}" PARENT_SCOPE)
endfunction()

# Sets `symbols` to the global ones that `file` defines.
function(list_symbols file)
    run("${NM}" --extern-only --defined-only --portability "${file}")
    string(REGEX REPLACE "[^\n]*:\r?\n| [^\n]*" "" output "${output}")
    string(REGEX MATCHALL "[^\r\n]+" symbols "${output}")
    list(REMOVE_DUPLICATES symbols)
    set(symbols "${symbols}" PARENT_SCOPE)
endfunction()

file(REMOVE_RECURSE "${SCRATCH}" "${SEALED}")
file(MAKE_DIRECTORY "${SCRATCH}")
get_filename_component(name "${SHARED}" NAME_WE)
get_filename_component(folder "${SHARED}" DIRECTORY)
list_symbols("${folder}/lib${name}.dll.a")
list(FILTER symbols INCLUDE REGEX "^__imp_")
list(TRANSFORM symbols REPLACE "^__imp_" "" OUTPUT_VARIABLE public)

# Each crate brings its own imports from the system's DLLs, under member names that collide. MinGW's
# import libraries serve instead, but it has none for bcryptprimitives.
run("${AR}" t "${RAW}")
string(REGEX MATCHALL "bcryptprimitives[^\r\n]*" imports "${output}")
string(REGEX REPLACE "[^\n]*\\.(dll|dwo)[^\n]*\n" "" objects "${output}")
file(WRITE "${SCRATCH}/objects.txt" "${objects}")
run("${AR}" x "${RAW}" @objects.txt ${imports})
run("${AR}" rcS whole.a @objects.txt)
set(strip --strip-debug)
if(KEEP_DEBUG)
    set(strip "")
endif()
run("${OBJCOPY}" ${strip} --remove-section=.llvmbc --remove-section=.llvmcmd whole.a stripped.a)

# Suites and GLU define these too, and then theirs must win. So each gets an object of its own, which
# the linker takes only if it is needed.
set(optional ${public})
list(FILTER optional INCLUDE REGEX "glu(CheckExtension|ErrorString)")
list(REMOVE_ITEM public ${optional} "")
foreach(symbol IN LISTS optional)
    file(WRITE "${SCRATCH}/${symbol}.s" ".globl ${symbol}\n${symbol}: jmp ${symbol}.${name}\n")
    run(${CC} -c ${symbol}.s -o ${symbol}.o)
endforeach()
list(TRANSFORM optional APPEND .o)

list_symbols(stripped.a)
list(REMOVE_ITEM symbols ${public})
list(TRANSFORM symbols REPLACE "^.+$" "--redefine-sym \\0=\\0.${name}" OUTPUT_VARIABLE renames)
# The linker keeps one of each such section, which holds a variable's address.
list(FILTER symbols INCLUDE REGEX "^\\.refptr\\.")
list(TRANSFORM symbols REPLACE "^.+$" ".rdata$\\0=.rdata$\\0.${name}")
list(TRANSFORM symbols REPLACE "^.+$" "--rename-section \\0 --redefine-sym \\0")
list(APPEND renames ${symbols})
list(JOIN renames "\n" renames)
file(WRITE "${SCRATCH}/renames.txt" "${renames}\n")
run("${OBJCOPY}" @renames.txt stripped.a "${SEALED}")
run("${AR}" qs "${SEALED}" ${imports} ${optional})
