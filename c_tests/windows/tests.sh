#!/bin/bash
# tests.sh TEST: one test of the unpacked zip in PREFIX, under Wine. The sample suite ends its lines with CRLF there.
display=$DISPLAY
# shellcheck source=c_tests/command/common.sh
source "$(dirname "$0")/../command/common.sh"
export DISPLAY=$display
clgl() { wine "$PREFIX/bin/clgl.exe" "$@"; }
CLGL=clgl

# hang_below ARGUMENT...: starts `clgl run` on a shell whose child hangs, and waits until it does.
hang_below() {
    cp "$CTS" "child$$.exe"
    TESTS='a hang' wine "$PREFIX/bin/clgl.exe" run --sharing off --json r.json "$@" cmd /c "child$$.exe" >out 2>err &
    until grep -qs '^hang' out; do
        kill -0 $! || fail "it ended early"
        sleep 0.1
    done
}

# ends_with STATUS: that run does, and leaves no process.
ends_with() {
    local status=0
    wait $! || status=$?
    [ "$status" = "$1" ] || fail "status $status, not $1"
    for _ in {1..600}; do
        grep -qsa "child$$[.]exe" /proc/[0-9]*/cmdline || return 0
        sleep 0.1
    done
    fail "a grandchild outlived the run"
}

# The names on standard input, with C++ names spelled out.
spelled() { c++filt | LC_ALL=C sort -u; }

test_the_libraries_export_the_originals_symbols() {
    local flavour name
    for flavour in gles2 gles3 gl; do
        spelled <"$here/../package/exports/${flavour%[23]}.txt" | sed 's/unsigned long/& long/g' | spelled >expected
        test -s expected
        name=$PREFIX/lib/libclgl_$flavour
        "$NM" --extern-only --defined-only "$name.dll.a" | sed -n 's/.* __imp_//p' | spelled >shared
        LC_ALL=C comm -23 expected shared | diff - /dev/null
        # The rest of a static library has a suffix, so that it replaces nothing of the host's.
        "$NM" --extern-only --defined-only "$name.a" |
            awk 'NF == 3 && $3 !~ /\.clgl_|bcryptprimitives|ProcessPrng|IMPORT_DESCRIPTOR/ { print $3 }' | spelled | diff shared -
    done
}

test_the_dlls_need_neither_mingw_nor_a_driver() {
    "$OBJDUMP" -p "$PREFIX"/bin/* | grep 'DLL Name' >out
    has out msvcrt.dll
    ! grep -iE 'libgcc|libstdc|pthread|opengl|egl|opencl' out || fail "a DLL needs those"
}

test_a_c99_program_finds_the_package_and_runs() {
    exits 0 "$CMAKE" -S "$here/../../examples/c_suite" -B build -DCMAKE_TOOLCHAIN_FILE="$TOOLCHAIN" \
        -DCMAKE_PREFIX_PATH="$PREFIX" -DCMAKE_C_STANDARD=99 -DCMAKE_C_EXTENSIONS=OFF
    exits 0 "$CMAKE" --build build
    exits 0 clgl run --json r.json 'build\c_suite.exe'
    json r.json emulated sharing
    json r.json 3 totals passed
}

test_a_good_suite_passes_from_a_path_with_spaces_and_unicode() {
    mkdir 'dossier é 試験'
    cp "$CTS" 'dossier é 試験/test gl.exe'
    TESTS='a skip / b' exits 0 clgl run --json 'dossier é 試験/rapport ✓.json' 'dossier é 試験\test gl.exe'
    has out $'a passed\r'
    has err '2 passed, 0 failed, 1 skipped'
    json 'dossier é 試験/rapport ✓.json' 2 totals passed
}

test_an_empty_suite_fails() {
    NO_SHARING=1 judged 1 "$CTS"
    has err 'nothing was tested'
}

test_a_crash_is_named_by_its_exception() {
    TESTS='a crash' judged 139 "$CTS"
    has err EXCEPTION_ACCESS_VIOLATION
    results a=passed crash=crashed
}

test_a_crash_costs_one_test_of_a_suite_that_is_run_a_test_at_a_time() {
    TESTS='a crash fail / b' judged 1 -j 2 "$CTS"
    results a=passed crash=crashed fail=failed b=passed
}

test_the_time_limit_ends_a_hanging_suite_and_its_children() {
    hang_below --timeout 10
    ends_with 124
    has err 'time limit'
}

# Wine turns this signal into the console's event, here for clgl alone.
test_ctrl_c_ends_the_children_and_still_gives_a_report() {
    hang_below
    kill -INT $!
    ends_with 130
    has r.json 'interrupted by Ctrl+C'
    json r.json 1 totals passed
}

test_the_children_end_when_the_command_is_killed() {
    hang_below
    kill -KILL $!
    ends_with 137
}

test_an_elevated_process_is_told_the_remedy() {
    TEST_ELEVATED=1 TESTS=a exits 125 clgl run "$CTS"
    has err 'this process is elevated'
    has err 'reg add HKLM\SOFTWARE\Khronos\OpenCL\Layers /v "Z:'
    wine reg query 'HKLM\SOFTWARE\Khronos\OpenCL\Layers' >out
    ! grep -q clgl_sharing out || fail "the registry was changed"
}

test_info_finds_the_driver_and_each_kind_of_context() {
    exits 0 clgl info --sharing off
    has out 'Intel(R) OpenCL'
    [ "$(grep -c 'on llvmpipe' out)" = 4 ] || fail "a kind of context is missing"
}

test_check_passes_the_layer_on_wgl() {
    exits 0 clgl check --sharing auto --window-system wgl --json r.json {core,gles3}/format/2d/rgba8/{kernel,host}
    json r.json emulated sharing
    json r.json 4 totals passed
}

"test_$1"
