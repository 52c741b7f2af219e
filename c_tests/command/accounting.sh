#!/bin/bash
# accounting.sh TEST: one test that a green run had every test, and the driver that was meant.
# The children's shells expand the quoted variables.
# shellcheck disable=SC2016
# shellcheck source=c_tests/command/common.sh
source "$(dirname "$0")/common.sh"

wrapper() { printf '"$@"\nexit $?\n' | program wrap; }

# A board behind `./ssh HOST WORD...`: a shell reads the words again, with none of our variables.
board() {
    mkdir board
    cp "$CTS" board/test_gl
    cp "$GTEST" board/units
    echo 'shift; cd board; exec env -i PATH="${BOARD_PATH-}:/usr/bin:/bin" OCL_ICD_VENDORS="${BOARD_ICD-}" ODD_NAMES=1 TESTS="$TESTS" BROKEN="${BROKEN-}" sh -c "$*"' | program ssh
    export BOARD_ICD=${OCL_ICD_VENDORS-/etc/OpenCL/vendors} OCL_ICD_VENDORS=$PWD/board
}

test_a_driver_that_lost_its_sharing_fails_although_the_layer_took_over() {
    export OPENCL_LAYERS=$NATIVE
    exits 0 "$CLGL" run --json old.json --write-baseline list true
    exits 0 "$CLGL" run --baseline list true
    local baseline
    for baseline in list old.json; do
        FAULT=sharing_lost exits 1 "$CLGL" run --baseline $baseline --json r.json "$APPLICATION"
        has err 'lost sharing'
        json r.json emulated sharing
    done
    # As from a run of GL alone.
    jq 'del(.driver) | .sharing = null | .device = null' old.json >alone.json
    exits 1 "$CLGL" compare old.json alone.json
    has out 'lost sharing'
}

test_a_lost_extension_or_another_platform_fails_and_another_version_is_shown() {
    export OPENCL_LAYERS=$NATIVE TESTS=a
    judged 0 --write-baseline list "$CTS"
    has list '# clgl gl_renderer: '
    has list '# clgl date: 20'
    FAULT=extension_lost judged 1 --baseline list "$CTS"
    has err 'lost extension (environment): cl_test_own_layer'
    judged 1 --baseline list env FAULT=extension_lost "$CTS"
    has err 'lost extension'
    FAKE_DRIVER=other_platform judged 1 --baseline list "$CTS"
    has err 'other platform (environment): Other'
    # The device that the suite names is none of ours, and a script may have chosen another driver.
    judged 1 --baseline list sh -c '$CTS'
    has err 'other platform (environment): unknown'
    FAKE_DRIVER=next_version judged 0 --baseline list "$CTS"
    has err 'driver_version is 99'
}

test_shards_of_other_drivers_builds_or_choices_do_not_merge() {
    export OPENCL_LAYERS=$NATIVE TESTS='a b c'
    exits 0 "$CLGL" run --shard 1/2 --json 1.json "$CTS"
    second() { exits 0 "$CLGL" run --shard 2/2 --json 2.json "${@:3}" "$CTS"; exits "$1" "$CLGL" merge 1.json 2.json; has err "$2"; }
    second 0 '3 passed'
    FAULT=sharing_lost second 1 "only one had the driver's own"
    FAKE_DRIVER=other_platform second 1 'differ in platform'
    TESTS='a added b c' second 1 'different plans'
    second 1 'different plans' --skip a
}

test_emulation_is_by_default_only_for_a_cpu_and_is_claimed_only_if_used() {
    TESTS=variables exits 0 "$CLGL" run --json r.json "$CTS"
    has out CLGL_SHARING=cpu
    json r.json null sharing
    lacks err sharing
    lacks err 'formats skipped'
    export OPENCL_LAYERS=$NATIVE FAULT=sharing_lost FAKE_DRIVER=gpu
    exits 0 "$CLGL" run "$APPLICATION"
    lacks out cl_khr_gl_sharing
    NO_SHARING=1 TESTS=a exits 1 "$CLGL" run "$CTS"
    has err 'only --sharing auto emulates'
    exits 0 "$CLGL" run --sharing auto "$APPLICATION"
    has err 'sharing was emulated'
}

test_only_the_cts_gets_strict_mode_and_only_by_default() {
    export TESTS=variables
    judged 0 "$CTS"
    has out CLGL_STRICT=1
    judged 0 --isolate --verbose nice "$CTS"
    has out CLGL_STRICT=1
    CLGL_STRICT=0 judged 0 "$CTS"
    has out CLGL_STRICT=0
    judged 0 env
    lacks out CLGL_STRICT
}

test_gtest_a_skip_in_a_global_environment_passes_nothing() {
    echo Good.Passes,Pass >list
    local options
    for options in --verbose --isolate --baseline=list; do
        NO_DEVICE=1 TZ=EST5 judged 1 $options "$GTEST" --gtest_filter=Good.Passes
        results Good.Passes=skipped
    done
}

test_gtest_neither_chatter_nor_its_own_list_loses_a_test() {
    CHATTER=1 judged 0 --filter '*.Passes' "$GTEST"
    results Good.Passes=passed Late.Passes=passed
    judged 1 "$GTEST" --gtest_list_tests --gtest_filter=Late.*
    json r.json 0 totals passed
    judged 1 "$GTEST" --help
    json r.json 0 totals passed
    export GTEST_TOTAL_SHARDS=2 GTEST_SHARD_INDEX=1 GTEST_FILTER='*.Passes'
    judged 0 "$GTEST"
    results Late.Passes=passed
    judged 0 --isolate "$GTEST"
    results Good.Passes=passed Late.Passes=passed
}

test_gtest_names_may_have_the_separators_of_its_filter() {
    ODD_NAMES=1 judged 1 --filter 'Odd.*' "$GTEST"
    results Odd.a-b=passed Odd.a:c=passed Odd.a_b=failed
}

test_a_known_crash_behind_a_wrapper_costs_one_test() {
    wrapper
    echo crash,Crash >list
    TESTS='crash a / b' judged 0 --baseline list ./wrap "$CTS"
    results crash=crashed a=passed b=passed
    json r.json sample_cts suite
    TESTS='crash a / fails' judged 1 --baseline list ./wrap "$CTS"
    TESTS='crash a / b' judged 139 ./wrap "$CTS"
    results crash=crashed a=passed b=passed
    TESTS='crash a' judged 1 --baseline list sh -c '$CTS; true'
    has err 'later tests may never have run'
}

test_a_known_failure_excuses_no_leak_crash_or_other_command() {
    wrapper
    echo Bad.Fails,Fail >list
    export GTEST_FILTER=Bad.Fails
    judged 0 --baseline list "$SANITIZED"
    judged 0 --baseline list sh -c '$GTEST'
    LEAK=1 judged 1 --baseline list "$SANITIZED"
    has err LeakSanitizer
    LEAK=1 judged 1 --baseline list sh -c '$SANITIZED'
    LEAK=1 judged 1 --baseline list valgrind -q --leak-check=full --error-exitcode=99 "$GTEST"
    has err 'status 99'
    CRASH_AT_EXIT=1 judged 1 --baseline list ./wrap "$GTEST"
    results Bad.Fails=crashed
    judged 127 --baseline list sh -c '$GTEST; ./absent'
    judged 1 --baseline list sh -c '$GTEST; false'
}

test_a_baseline_covers_no_crash_of_a_flake_and_no_absent_program() {
    printf '%s\n' crash,Flake >list
    TESTS=crash judged 1 --baseline list "$CTS"
    echo Half,half/test_half >list.csv
    echo Half,Fail >list
    judged 1 --list list.csv --baseline list
    echo sh,Fail >list
    judged 127 --baseline list sh -c ./absent
    "$CMAKE" -S "$here/ctest" -B . >out
    echo absent,Fail >list
    judged 8 --baseline list ctest -R absent
}

test_a_suite_that_runs_when_asked_for_its_list_is_stopped() {
    IGNORES_OPTIONS=1 TESTS='hang a' judged 0 "$CTS" a
    has err 'cannot be listed'
    IGNORES_OPTIONS=1 TESTS='hang a' judged 2 --filter a "$CTS"
    has err 'cannot be listed, so none can be chosen'
    lacks err 'matches no test'
    echo 'sleep 300; exec "$CTS" "$@"' | program slow
    judged 124 --timeout 0.5 --isolate ./slow
    has err 'while the tests were being listed'
}

test_an_unknown_program_runs_once_unless_it_is_asked() {
    echo 'echo "[$*]" >>calls' | program app
    judged 0 --write-baseline list ./app
    judged 0 --isolate --kind other ./app
    [ "$(xargs <calls)" = '[] []' ] || fail "it ran with $(cat calls)"
    echo 'exec "$GTEST" "$@"' | program script
    judged 0 --filter Late.Passes ./script
    judged 1 --kind gtest --write-baseline list ./script
    has list Bad.Exits,Crash
}

test_a_suite_that_runs_more_than_it_is_asked_for_blames_no_other_test() {
    echo '[ "$1" = -list ] || set --; exec "$CTS" "$@"' | program everything
    echo fails,Fail >list
    TESTS='a fails' judged 0 --isolate --baseline list ./everything
    results a=passed fails=failed
    echo All,everything >list.csv
    TESTS='a fails' judged 1 --isolate --list list.csv
    results All/a=passed All/fails=failed
}

test_a_launcher_may_take_the_programs_name_first() {
    mkdir -p package/gl
    cp "$CTS" package/gl/test_gl
    echo 'program=package/$1; shift; exec "$program" "$@"' | program launch
    TESTS='fails b' judged 0 --filter b ./launch gl/test_gl
    results b=passed
}

test_rust_tests_are_filtered_sharded_and_counted() {
    cp -r "$here/cargo" .
    cd cargo
    unset CARGO_TARGET_DIR CARGO_BUILD_TARGET
    local tests
    tests=$(cargo test --offline --lib --no-run --message-format json | jq -r '.executable // empty')
    judged 1 -j 2 --write-baseline list "$tests"
    results good_passes=passed good_talks=passed bad_fails=failed bad_exits=crashed bad_crashes=crashed
    judged 0 --baseline list "$tests" -q
    judged 0 --filter 'good*' --shard 2/2 "$tests" --nocapture
    results good_talks=passed
    # A known failure in the first program must not keep the next from running.
    mkdir tests
    echo '#[test] fn later_fails() { panic!() }' >tests/later.rs
    echo bad_fails,Fail >list
    judged 101 --baseline list cargo test --offline _fails
    has err 'new failure later_fails'
    judged 100 cargo nextest run --offline --no-fail-fast --lib -E 'not test(exits)'
    local crate
    crate=$(cargo metadata --offline --format-version 1 | jq -r '.packages[0].name')
    results "$crate good_passes=passed" "$crate good_talks=passed" "$crate bad_fails=failed" "$crate bad_crashes=crashed"
}

test_ctest_is_filtered_and_its_own_report_is_found() {
    "$CMAKE" -S "$here/ctest" -B b >out
    judged 0 ctest --test-dir b --output-junit r.xml -R 'passes|skips'
    results passes=passed skips=skipped
    has b/r.xml 'name="passes"'
    judged 0 --skip absent --shard 1/2 ctest --test-dir b
    results passes=passed skips=skipped
}

test_a_board_takes_filters_shards_and_baselines_from_a_host_with_no_opencl() {
    board
    export TESTS='a crash fails excuse / b'
    exits 1 "$CLGL" run --json r.json --isolate --write-baseline list ./ssh board ./test_gl
    results a=passed crash=crashed fails=failed excuse=skipped b=passed
    json r.json null sharing
    json r.json Sample device
    has err 'driver is not recorded'
    exits 0 "$CLGL" run --baseline list --kind cts ./ssh board ./test_gl
    exits 0 "$CLGL" run --baseline list --shard 1/2 --json 1.json ./ssh board ./test_gl
    exits 0 "$CLGL" run --baseline list --shard 2/2 --json 2.json ./ssh board ./test_gl
    exits 0 "$CLGL" merge --baseline list 1.json 2.json
    BROKEN=b exits 1 "$CLGL" run --baseline list --filter b ./ssh board ./test_gl
    # Older releases of adb lose the exit status, and end lines with CRLF.
    program adb <<'END'
./ssh "$@" | sed 's/$/\r/'
END
    exits 0 "$CLGL" run --baseline list -j 2 ./adb shell ./test_gl
    exits 1 "$CLGL" run --json r.json --filter 'Odd.*' ./adb shell ./units
    results Odd.a-b=passed Odd.a:c=passed Odd.a_b=failed
    cp ssh tunnel
    exits 0 "$CLGL" run --remote --filter a ./tunnel board ./test_gl
    exits 0 "$CLGL" run --filter a ./tunnel board ./test_gl
    has err 'no driver is recorded'
    wrapper
    exits 125 "$CLGL" run --filter a ./wrap "$CTS"
}

test_a_board_that_has_the_command_tells_its_driver() {
    board
    BOARD_PATH=$(dirname "$CLGL") TESTS=a exits 0 "$CLGL" run --write-baseline list ./ssh board ./test_gl
    has list '# clgl platform: '
    TESTS=a exits 1 "$CLGL" run --baseline list ./ssh board ./test_gl
    has err 'other platform (environment): unknown'
}

test_input_past_a_limit_is_refused() {
    { echo '<testsuites>'; printf '<a>%.0s' {1..200000}; } >deep.xml
    judged 1 sh -c 'mkdir -p "${GTEST_OUTPUT#xml:}" && cp deep.xml "${GTEST_OUTPUT#xml:}"'
    has err 'nested more than 64 deep'
    cp /bin/true big
    truncate -s 1500M big
    (ulimit -v 4000000 && judged 0 ./big)
    local status=0
    "$CLGL" run --sharing off yes $'a...\na FAILED' >/dev/null 2>err || status=$?
    [ $status = 125 ] || fail "status $status"
    has err 'more than 500000 results'
}

"test_$1"
