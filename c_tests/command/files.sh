#!/bin/bash
# files.sh TEST: one test of the files that users keep, and of what a run leaves behind.
# The children's shells expand the quoted variables.
# shellcheck disable=SC2016
# shellcheck source=c_tests/command/common.sh
source "$(dirname "$0")/common.sh"

test_an_update_keeps_comments_and_the_tests_that_did_not_run() {
    export TESTS='a fails b'
    printf '%s\n' '# ours' 'a,Fail # bug 1234' fails,Flake b,Pass >list
    judged 0 --filter a --write-baseline list "$CTS"
    [ "$(grep -v '^# clgl ' list)" = $'# ours\na,Pass # bug 1234\nfails,Flake\nb,Pass' ] || fail "$(cat list)"
    judged 0 --baseline list --write-baseline list "$CTS"
    has list 'a,Pass # bug 1234'
    has list fails,Flake
}

test_an_output_replaces_no_input_and_nothing_of_another_kind() {
    export TESTS=a
    judged 0 --write-baseline list "$CTS"
    cp "$CTS" suite
    cksum list r.json suite >before
    rm order
    exits 125 "$CLGL" run --baseline list --html list "$CTS"
    has err 'also an input'
    exits 125 "$CLGL" run --baseline r.json --json r.json "$CTS"
    exits 125 "$CLGL" run --html ./suite a
    has err 'holds something else'
    cksum list r.json suite | cmp - before
    [ ! -e order ] || fail "a test ran"
}

test_no_green_report_survives_a_run_that_failed_to_start() {
    local command
    for command in 'check core/format/2d/rgba8/host' 'run true' 'run --no-such-option true'; do
        judged 0 true
        # shellcheck disable=SC2086
        ! OCL_ICD_VENDORS=$PWD "$CLGL" ${command%% *} --json r.json ${command#* } >out 2>err || fail "it ran"
        jq -e '.exit_status != 0 and .error != null' r.json >out || fail "after $command: $(cat r.json)"
    done
}

test_writers_with_one_process_number_do_not_collide() {
    judged 0 true
    # Each is the first process of its own namespace, as in two containers.
    local apart=(unshare --map-root-user --pid --fork) writers=() writer
    "${apart[@]}" true 2>/dev/null || apart=(env)
    for writer in 1 2 3 4; do
        (for _ in {1..10}; do "${apart[@]}" "$CLGL" merge r.json --json all.json 2>"err$writer" || exit; done) &
        writers+=($!)
    done
    for writer in "${writers[@]}"; do wait "$writer" || fail "$(cat err?)"; done
    json all.json 1 totals passed
    [ -z "$(find . -name '.clgl*')" ] || fail "a partial file is left"
}

test_nothing_outlives_a_killed_command() {
    mkdir temporary
    mkfifo live
    echo 'echo up >live; exec sleep 300' | program hang
    TMPDIR=$PWD/temporary "$CLGL" run --sharing off --isolate --kind other sh -c 'setsid flock held ./hang; :' >out 2>err &
    read -r <live
    [ "$(stat -c %a temporary/*)" = 700 ] || fail "others can read $(ls -l temporary)"
    kill -KILL $!
    flock -w 60 held true || fail "a test outlived the run"
    for _ in {1..600}; do
        rmdir temporary 2>/dev/null && return
        sleep 0.1
    done
    fail "its folder is left"
}

test_a_missing_temporary_folder_is_named() {
    TMPDIR=$PWD/absent judged 125 true
    has err "cannot make a temporary folder in $PWD/absent"
}

test_a_list_may_have_marks_and_semicolons_and_results_by_its_names() {
    cp "$CTS" suite
    export TESTS='a fails crash'
    printf '%s\n' 'One;suite a' 'One;suite crash;Unimplemented' 'Two;suite fails;Xfail;Normal' 'Three;suite;ignore' >list.csv
    judged 1 --list list.csv --junit r.xml
    results One/a=passed Two/fails=failed
    has r.xml 'name="fails" classname="Two"'
    echo '{"system-info": {}, "test-results": {"One": {"results": {"a": "pass"}}, "Two": {"retcode": 1, "results": {"fails": "fail"}}}}' >known.json
    judged 0 --list list.csv --baseline known.json
    printf '%s\n' 'One/a;Pass' 'Two/fails;Fail' >list
    judged 0 --list list.csv --baseline list
    echo 'Four;suite;Ignroe' >>list.csv
    judged 125 --list list.csv
    has err 'list.csv, line 5'
}

test_the_ctss_own_files_and_separate_programs_compare_and_merge() {
    echo '{"cmd": "./test_a", "args": "", "results": {"x": "pass"}}' >old.json
    echo '{"cmd": "./test_a", "args": "", "results": {"x": "fail"}}' >new.json
    exits 0 "$CLGL" compare old.json old.json
    exits 1 "$CLGL" compare old.json new.json
    has out 'new failure x'
    TESTS=x exits 0 "$CLGL" run --json 1.json "$CTS"
    exits 0 "$CLGL" run --sharing off --json 2.json true
    exits 1 "$CLGL" merge new.json 1.json 2.json --json r.json
    results test_a/x=failed sample_cts/x=passed true=passed
}

"test_$1"
