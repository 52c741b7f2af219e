#!/bin/bash
# run.sh TEST: one test of `clgl run`.
# The children's shells expand the quoted variables.
# shellcheck disable=SC2016
# shellcheck source=c_tests/command/common.sh
source "$(dirname "$0")/common.sh"

passing='echo a...; echo a passed'

test_summarises_and_reports_a_suite() {
    printf '%s\n' 'a...' 'Testing image read for GL format 2D : R8' 'Testing image read for GL format 2D : R16' \
        'Warning: Skipping 2D : R16 : 2 : 2 : because' 'a passed' 'b...' 'ERROR: x < y & z' 'b FAILED' \
        'c...' 'Test not run because of c' 'c passed' >log
    exits 3 "$CLGL" run --json 'new folder/r.json' --junit r.xml -- sh -c 'cat log; exit 3'
    cmp log out
    has err '1 passed, 1 failed, 1 skipped'
    has err 'formats skipped: 1'
    json 'new folder/r.json' 1 format_version
    json 'new folder/r.json' 3 exit_status
    json 'new folder/r.json' skipped cases 2 outcome
    json 'new folder/r.json' '2D : R16' skipped_formats 0 format
    has r.xml 'message="ERROR: x &lt; y &amp; z"'
}

test_an_application_gets_a_headless_platform_and_the_layer() {
    exits 0 "$CLGL" run --json r.json "$APPLICATION"
    has out cl_khr_gl_sharing
    has err '1 passed, 0 failed'
    has err 'sharing was emulated'
    json r.json emulated sharing
}

test_a_display_or_platform_of_the_users_is_kept() {
    local show='echo "[${EGL_PLATFORM-}]"'
    DISPLAY=:77 exits 0 "$CLGL" run --allow-empty sh -c "$show"
    has out '[]'
    EGL_PLATFORM=device exits 0 "$CLGL" run --allow-empty sh -c "$show"
    has out '[device]'
}

test_native_sharing_gets_no_layer() {
    lone_command
    OPENCL_LAYERS=$NATIVE exits 0 "$CLGL" run --json r.json sh -c "$passing"'; echo "[$OPENCL_LAYERS]"'
    has out "[$NATIVE]"
    json r.json native sharing
}

test_the_users_own_layers_stay() {
    OPENCL_LAYERS=$NATIVE exits 0 "$CLGL" run --sharing force "$APPLICATION"
    has out cl_test_own_layer
    has out cl_clgl_emulated_sharing
}

test_a_run_that_tested_nothing_fails_unless_allowed() {
    local script
    for script in 'echo "Test not run because of the driver"' 'echo a...; echo a test not supported'; do
        exits 1 "$CLGL" run --junit r.xml sh -c "$script"
        has err 'nothing was tested'
        has r.xml '<failure message="nothing was tested'
        exits 0 "$CLGL" run --allow-empty sh -c "$script"
    done
    exits 1 "$CLGL" run sh -c '"$0"; echo Test not run' "$APPLICATION"
}

test_a_failure_fails_the_run_although_the_suite_exits_0() {
    exits 1 "$CLGL" run --allow-empty echo 'a()    [FAILED]'
}

test_a_crash_is_charged_to_the_running_test() {
    exits 139 "$CLGL" run --json r.json sh -c "$passing"'; echo b...; kill -SEGV $$'
    has err 'failed b: killed by SIGSEGV'
    json r.json crashed cases 1 outcome
}

test_the_time_limit_ends_the_program() {
    judged 124 --timeout 0.5 sh -c 'trap "" TERM; sleep 300'
    results sh=timed_out
    judged 0 --timeout 1 --timeout 0 true
}

test_the_time_limit_fires_while_nobody_reads() {
    mkfifo unread
    exec 3<>unread
    local status=0
    "$CLGL" run --timeout 1 --json r.json yes >unread 2>err || status=$?
    [ $status = 124 ] || fail "status $status"
    has err 'stopped at the time limit of 1 s'
}

test_a_signal_ends_the_programs_children_too() {
    mkfifo live
    "$CLGL" run sh -c 'trap "" TERM; setsid flock held sh -c "echo up; sleep 300" & sleep 300' >live 2>err &
    exec 3<live
    read -r -u 3
    kill -TERM $!
    flock -w 60 held true || fail "a grandchild outlived the run"
}

test_what_starts_after_the_signal_ends_too() {
    mkfifo live
    local late
    # One is left by its parent, and the other has a group of its own.
    for late in 'sleep 300 & exit' 'setsid sleep 300'; do
        program stray <<END
exec 9>held
flock 9
trap '$late' TERM
echo up
while :; do sleep 0.1; done
END
        "$CLGL" run sh -c 'setsid ./stray & trap "" TERM; sleep 300' >live 2>err &
        exec 3<live
        read -r -u 3
        kill -TERM $!
        wait $! || true
        flock -w 30 held true || fail "'$late' outlived the run"
    done
}

test_an_output_that_does_not_block_loses_nothing() {
    # dd leaves the flag on the pipe. The reader starts once the pipe is full and the program done.
    mkfifo written
    { dd oflag=nonblock count=0 status=none; "$CLGL" run sh -c 'head -c 500000 /dev/zero; : >written' 2>err; } \
        | { cat written; wc -c >out; }
    has out 500000
}

test_an_ignored_sigchld_changes_no_status() {
    exits 3 bash -c 'trap "" CHLD; exec "$0" run sh -c "exit 3"' "$CLGL"
}

test_as_gpu_reaches_the_layer_and_the_reports() {
    CL_DEVICE_TYPE=gpu exits 0 "$CLGL" run --as-gpu --json r.json "$APPLICATION"
    has err 'presented as a GPU'
    json r.json true as_gpu
}

test_output_streams_and_a_signal_still_gives_a_report() {
    mkfifo live
    "$CLGL" run --json r.json sh -c "$passing; echo b...; exec sleep 300" >live 2>err &
    local line status=0
    while read -r line && [ "$line" != b... ]; do :; done <live
    kill -TERM $!
    wait $! || status=$?
    [ $status = 143 ] || fail "status $status"
    json r.json 1 totals passed
    has r.json 'interrupted by SIGTERM'
}

test_nohup_keeps_a_run_going() {
    exits 0 nohup "$CLGL" run sh -c 'kill -HUP $PPID; '"$passing"
}

test_input_arguments_and_bytes_pass_through_unchanged() {
    printf 'a\0\377\r\nno end' >bytes
    exits 0 "$CLGL" run --allow-empty cat <bytes
    cmp bytes out
    exits 0 "$CLGL" run --allow-empty printf '[%s]' --json '$HOME; a b'
    has out '[--json][$HOME; a b]'
}

test_a_process_left_behind_does_not_hold_up_the_end() {
    exits 0 "$CLGL" run sh -c "exec 3>held; flock 3; sleep 300 & $passing"
    flock -w 60 held true || fail "it outlived the run"
    # It is asked first, so that it can tidy up.
    mkfifo ready
    exits 0 "$CLGL" run sh -c '(trap ": >tidy; exit" TERM; echo >ready; while :; do :; done) & read -r _ <ready'
    [ -e tidy ] || fail "it was killed at once"
}

test_a_missing_program_is_named() {
    exits 127 "$CLGL" run --json r.json ./absent
    json r.json 'program ./absent not found' error
    touch here
    exits 127 "$CLGL" run here
    has err 'write ./here'
    exits 126 "$CLGL" run ./here
}

test_a_missing_or_wrong_layer_says_what_to_do() {
    lone_command
    exits 125 "$CLGL" run true
    has err 'cargo build --release -p clgl-sharing'
    exits 0 "$CLGL" run --sharing off sh -c "$passing"
    CLGL_LAYER=$LAYER exits 0 "$CLGL" run "$APPLICATION"
    exits 125 "$CLGL" run --layer absent.so true
    has err 'no sharing layer at absent.so'
    echo text >wrong.so
    exits 125 "$CLGL" run --layer wrong.so true
    has err 'did not load'
}

test_a_missing_loader_driver_or_device_is_named() {
    mkdir none
    OCL_ICD_VENDORS=$PWD/none exits 125 "$CLGL" run true
    has err 'no OpenCL driver loaded: OCL_ICD_VENDORS='
    CL_DEVICE_INDEX=9 exits 125 "$CLGL" run true
    has err 'index 9'
    CL_PLATFORM_INDEX=first exits 125 "$CLGL" run true
    has err 'CL_PLATFORM_INDEX: first'
    touch none/libOpenCL.so.1
    LD_LIBRARY_PATH=$PWD/none exits 125 "$CLGL" run true
    has err 'no OpenCL loader'
}

test_a_report_that_cannot_be_written_stops_the_run_before_it_starts() {
    exits 125 "$CLGL" run --json . touch started
    has err 'cannot write .'
    [ ! -e started ] || fail "the program ran"
}

"test_$1"
