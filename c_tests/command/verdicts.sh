#!/bin/bash
# verdicts.sh TEST: one test of what `clgl run` makes of each kind of suite.
# The children's shells expand the quoted variables.
# shellcheck disable=SC2016
# shellcheck source=c_tests/command/common.sh
source "$(dirname "$0")/common.sh"

# hidden STATUS ARGUMENT...: GoogleTest in a script, whose last suite passes.
hidden() {
    judged "$1" sh -c '"$0" "$@" | cat; "$0" --gtest_filter=Late.Passes' "$GTEST" "${@:2}"
}

test_gtest_a_case_that_exits_with_0_fails_and_the_rest_still_run() {
    judged 1 "$GTEST" --gtest_filter=Good.Passes:Bad.Exits:Late.*
    results Good.Passes=passed Bad.Exits=crashed Late.Passes=passed
    judged 1 "$GTEST" --gtest_filter=Good.Passes:Bad.Exits --gtest_brief=1
    results Good.Passes=passed Bad.Exits=crashed
    hidden 1 --gtest_filter=Bad.Exits
    results Bad.Exits=crashed Late.Passes=passed
    hidden 1 --gtest_filter=Bad.Exits --gtest_brief=1
    has err 'later tests may never have run'
}

test_gtest_a_crash_in_a_pipe_or_a_script_fails() {
    hidden 1 --gtest_filter=Bad.Crashes:Unready.*
    results Bad.Crashes=crashed Late.Passes=passed
    has err 'later tests may never have run'
    judged 1 sh -c '"$0" --gtest_filter=Bad.Crashes --gtest_brief=1 | cat' "$GTEST"
    judged 139 "$GTEST" --gtest_filter=Bad.Crashes:Late.*
    results Bad.Crashes=crashed Late.Passes=passed
}

test_gtest_a_failure_in_a_script_fails_however_it_is_printed() {
    local option
    for option in --gtest_print_time=0 --gtest_brief=1 --gtest_color=yes --gtest_output=json:own.json; do
        hidden 1 --gtest_filter=Bad.Fails "$option"
        results Bad.Fails=failed Late.Passes=passed
    done
    hidden 1 --gtest_filter=Unready.*
    has err 'failed Unready.SetUpTestSuite'
}

test_gtest_what_a_passing_case_prints_is_no_result() {
    local good=(Good.Passes=passed Good.Talks=passed Good.Skips=skipped)
    judged 0 "$GTEST" --gtest_filter=Good.*
    results "${good[@]}"
    judged 0 "$GTEST" --gtest_filter=Good.* --gtest_brief=1
    results "${good[@]}"
    hidden 0 --gtest_filter=Good.*
    results "${good[@]}" Late.Passes=passed
}

test_gtest_failure_text_reaches_junit_and_the_users_report_stays() {
    judged 1 --junit r.xml "$GTEST" --gtest_filter=Bad.Fails --gtest_output=xml:own.xml
    has r.xml 'the sum &lt;differs&gt;'
    has own.xml 'name="Fails"'
}

test_gtest_runs_a_process_for_each_case() {
    judged 1 -j 2 "$GTEST"
    results Good.Passes=passed Good.Talks=passed Good.Skips=skipped Bad.Fails=failed Bad.Exits=crashed \
        Bad.Crashes=crashed Late.Passes=passed Unready.Runs=failed Good/Sizes.Pass/{0,1}=passed
}

test_a_suite_that_ran_no_test_fails_although_it_shared() {
    judged 1 --sharing auto sh -c '"$0"; "$1" --gtest_filter=None' "$APPLICATION" "$GTEST"
    has err 'nothing was tested'
    NO_SHARING=1 TESTS=a judged 1 "$CTS"
    has err 'the suite said "Test not run'
    NO_SHARING=1 TESTS=a judged 1 --isolate "$CTS"
}

test_cargo_verdicts_hold_under_each_option() {
    cp -r "$here/cargo" .
    cd cargo
    unset CARGO_TARGET_DIR CARGO_BUILD_TARGET
    local script='cargo test --offline "$@" | cat; cargo test --offline good_passes'
    judged 1 sh -c "$script" sh bad_exits -- --test-threads=1
    results bad_exits=crashed good_passes=passed
    judged 1 cargo test --offline -q bad_exits
    judged 1 sh -c "$script" sh bad_crashes
    judged 1 sh -c "$script" sh bad_fails -- --nocapture --test-threads=1
    results bad_fails=failed good_passes=passed
    judged 101 cargo test --offline -q bad_fails
    has err 'failed bad_fails: assertion'
    judged 0 cargo test --offline good -- --nocapture --test-threads=1
    results good_passes=passed good_talks=passed
    judged 0 cargo test --offline -q good
    has err '2 passed, 0 failed'
}

test_ctest_results_count_once_and_hide_nothing() {
    "$CMAKE" -S "$here/ctest" -B . >out
    judged 0 ctest --repeat until-pass:2 --output-on-failure -E absent
    results passes=passed flaky=passed skips=skipped
    has err '1 flaky'
    rm again
    judged 0 sh -c 'ctest --repeat until-pass:2 -V -R flaky'
    results flaky=passed
    judged 8 ctest -R absent
    results absent=failed
    TESTS=fails judged 1 sh -c 'ctest -R passes; "$0"; true' "$CTS"
    results passes=passed fails=failed
}

test_ctest_gets_the_tests_of_cts_and_gtest_programs() {
    "$CMAKE" -S "$here/ctest" -B . -DDISCOVER=ON >out
    TESTS='a excuse crash' judged 8 ctest -j 2 -R '^(cts|gtest)\.'
    results cts.a=passed cts.excuse=skipped cts.crash=failed gtest.Good.Passes=passed gtest.Bad.Exits=failed
}

test_cts_both_groups_count_and_a_glued_verdict_is_read() {
    TESTS='glued_fails glued excuse / b' judged 1 sh -c '"$0"; true' "$CTS"
    results glued_fails=failed glued=passed excuse=skipped b=passed
}

test_cts_a_crash_loses_no_later_test() {
    TESTS='a crash b / c' judged 139 "$CTS"
    results a=passed crash=crashed b=passed c=passed
}

test_cts_a_listed_test_with_no_result_fails() {
    export TESTS='a forgotten'
    judged 1 "$CTS"
    has err 'missing forgotten'
    judged 1 "$CTS" gpu
    has err 'missing forgotten'
    judged 0 "$CTS" a
    TESTS='a exit' judged 1 "$CTS"
    TESTS='a forgotten exit' judged 1 --isolate "$CTS"
    results a=passed forgotten=crashed exit=crashed
}

test_cts_a_wildcard_means_the_first_group_as_in_test_gl() {
    export TESTS='read_2D write / read_depth'
    judged 0 "$CTS" 'read*'
    results read_2D=passed
    judged 0 --isolate "$CTS" 'read*' read_depth
    results read_2D=passed read_depth=passed
    judged 0 --isolate "$CTS" all
    results read_2D=passed write=passed
}

test_cts_runs_a_process_for_each_test() {
    export TESTS='a fails crash skip excuse format / b'
    local expected=(a=passed fails=failed crash=crashed skip=skipped excuse=skipped format=passed b=passed)
    CL_CONFORMANCE_RESULTS_FILENAME=own.json judged 1 -j 0 "$CTS"
    results "${expected[@]}"
    has out '| last words'
    has err 'failed fails: ERROR: <script>'
    json own.json pass results excuse
    json own.json fail results crash
    json own.json --wimpy args
    printf '#!/bin/sh\nexec "$CTS" "$@"\n' >wrapper
    chmod +x wrapper
    OLD=1 judged 1 --isolate ./wrapper
    results "${expected[@]}"
    printf '#!/bin/sh\nexec "$@"\n' >wrapper
    judged 0 --isolate ./wrapper "$CTS" b 'form*'
    results b=passed format=passed
    TESTS='a / fails' LIKE_GLES=1 judged 0 --isolate "$CTS"
}

test_cts_old_programs_list_their_tests_each_in_its_own_way() {
    export TESTS='a b'
    program bruteforce <<'END'
case $1 in
    -p) printf 'Math function names:\n\ta\n\tb\n'; exit 255 ;;
    -*) printf '\t\t-p\tPrint all math function names and quit\n'; exit 255 ;;
esac
exec "$CTS" "$@"
END
    program half <<'END'
case $1 in -*) printf '\t\t-h\tHelp\n\t\ta\n\t\tb\n'; exit 255 ;; esac
exec "$CTS" "$@"
END
    local name
    for name in bruteforce half; do
        judged 0 --shard 2/2 ./$name
        results b=passed
    done
}

test_cts_test_spir_has_only_its_status_and_its_closing_count() {
    program test_spir <<'END'
case ${1-none} in
    --help) printf '\t%s\n' good bad cut none; exit 0 ;;
    good) printf 'step...\nstep passed.\nPASSED 1 of 1 test suites.\n' ;;
    bad) echo 'FAILED 1 of 1 test suites.'; exit 1 ;;
    cut) ;;
    none) echo 'cl_khr_spir is not supported on this device. Skipping test.' ;;
    *) echo 'Error in SPIR sub-suite name'; exit 1 ;;
esac
END
    judged 1 --isolate ./test_spir
    results good=passed bad=failed cut=crashed none=skipped
    printf 'SPIR,test_spir\nGood,test_spir good\n' >list.csv
    judged 0 --list list.csv
    results SPIR=skipped Good=passed
}

test_cts_a_program_with_no_gl_tests_the_driver_without_the_layer() {
    export TESTS=variables
    judged 0 --sharing auto "$CTS"
    has out libclgl_sharing
    judged 0 --sharing auto "$PLAIN_CTS"
    has out 'OPENCL_LAYERS=none'
    json r.json unavailable sharing
    judged 0 --sharing force "$PLAIN_CTS"
    has out libclgl_sharing
}

test_the_error_line_of_a_failed_start_is_in_the_summary() {
    judged 255 sh -c 'echo "ERROR: Unable to obtain CL context from GL"; exit 255'
    has err 'exited with status 255; ERROR: Unable to obtain'
}

test_an_unknown_program_is_judged_by_its_status() {
    OPENCL_LAYERS=$NATIVE judged 0 --sharing auto sh -c 'echo warmup...; echo "clFinish() took 3 ms"'
    results sh=passed
    has err 'its exit status is the verdict'
    judged 77 sh -c 'exit 77'
    results sh=skipped
    judged 0 --allow-empty sh -c 'exit 77'
}

test_a_suite_that_ignores_the_choice_of_device_gets_a_warning() {
    CL_PLATFORM_INDEX=0 TESTS=a judged 0 "$CTS"
    has err 'the suite ignored CL_PLATFORM_INDEX: it ran on Sample'
    json r.json Sample device
}

"test_$1"
