#!/bin/bash
# gate.sh TEST: one test of shards, retries, baselines, lists and the page.
# shellcheck source=c_tests/command/common.sh
source "$(dirname "$0")/common.sh"

test_a_hang_costs_one_test() {
    TESTS='hang_1 hang_2' judged 1 --test-timeout 0.2 "$CTS"
    results hang_1=timed_out hang_2=timed_out
}

test_an_interrupt_leaves_whole_reports() {
    mkfifo order
    TESTS='hang b' "$CLGL" run --sharing off --isolate --json r.json --html r.html --write-baseline list "$CTS" >out 2>err &
    local status=0
    cat order >/dev/null
    kill -TERM $!
    wait $! || status=$?
    [ $status = 143 ] || fail "status $status"
    results hang=crashed b=crashed
    has r.html '</html>'
    [ ! -e list ] || fail "a baseline of half a run"
}

test_only_news_fails_a_run() {
    export TESTS='a b fails crash skip format'
    judged 1 --isolate --write-baseline list "$CTS"
    cp r.json old.json
    local baseline
    for baseline in list old.json; do
        judged 0 --isolate --baseline $baseline --junit r.xml "$CTS"
        has r.xml 'failures="0"'
        TESTS='a fails crash skip format' BROKEN=a SKIP_FORMAT=1 judged 1 --isolate --baseline $baseline "$CTS"
        has err 'new failure a: ERROR'
        has err 'vanished b'
        has err 'format now skipped format: 2D : R16'
    done
    exits 1 "$CLGL" compare old.json r.json
    has out 'vanished b'
    exits 0 "$CLGL" compare old.json old.json
    exits 1 "$CLGL" compare r.json old.json
    has out 'unexpected pass a'
    judged 0 --baseline list "$CTS"
    judged 0 --baseline list --filter 'f*' --skip format "$CTS"
    judged 0 --baseline list "$CTS" a fails
}

test_a_known_failure_excuses_nothing_else() {
    echo fails,Fail >list
    TESTS='fails / a' GIVES_UP=1 judged 1 --baseline list "$CTS" gpu
    has err 'new failure a: no result'
    TESTS=fails GIVES_UP=23 judged 1 --baseline list "$CTS"
    has err 'new failure fails: exited with status 23 after its verdict'
}

test_the_ctss_golden_file_is_a_baseline() {
    echo '{"sample_cts": {"--num-worker-threads 2": {"a": "pass", "fails": "fail", "excuse": "pass"}, "--wimpy": {"a": "fail"}}}' >golden.json
    export TESTS='a fails excuse'
    judged 0 --baseline golden.json "$CTS"
    BROKEN=a judged 1 --baseline golden.json -j 2 "$CTS"
    has err 'new failure a'
}

test_a_malformed_line_stops_the_run_before_it_starts() {
    printf '# known\r\n\r\na,Flail\r\n' >list
    TESTS=a judged 125 --baseline list "$CTS"
    has err "list, line 3: 'Flail'"
    printf 'Good,%s\nno comma\n' "$CTS" >list.csv
    TESTS=a judged 125 --list list.csv
    has err 'list.csv, line 2'
    [ ! -e order ] || fail "a test ran"
}

test_a_test_that_passes_on_a_retry_is_flaky() {
    TESTS='flaky fails' CL_CONFORMANCE_RESULTS_FILENAME=own.json judged 1 --retries 2 --junit r.xml "$CTS"
    json own.json fail results flaky
    results flaky=passed fails=failed
    json r.json 1 totals flaky
    has err 'flaky flaky: passed at attempt 2'
    has r.xml '<flakyFailure'
    [ "$(grep -c fails order)" = 3 ] || fail "attempts: $(cat order)"
}

test_shards_cover_each_test_once_and_merge() {
    export TESTS='a b fails skip c'
    printf '%s\n' a,Pass b,Pass c,Pass fails,Fail skip,Skip >list
    local shard
    for shard in 1 2 3; do
        judged 0 --shard $shard/3 --baseline list "$CTS"
        mv r.json $shard.json
    done
    exits 0 "$CLGL" merge 1.json 2.json 3.json --json r.json
    results a=passed b=passed c=passed fails=failed skip=skipped
    exits 0 "$CLGL" compare list 2.json
    exits 1 "$CLGL" merge 1.json 3.json
    has out 'shard 2/3 is missing'
    judged 2 --shard 0/3 "$CTS"
    judged 2 --filter typo "$CTS"
}

test_the_longest_test_of_an_earlier_report_starts_first() {
    local case='{"name": "%s", "outcome": "passed", "seconds": %s, "message": "", "output": ""}'
    # shellcheck disable=SC2059
    printf "{\"format_version\": 1, \"cases\": [$case, $case, $case]}" hang_a 1 hang_b 2 hang_c 9 >r.json
    : >order
    TESTS='hang_a hang_b hang_c' "$CLGL" run --sharing off -j 2 --json r.json "$CTS" >out 2>err &
    until [ "$(wc -l <order)" -ge 2 ]; do sleep 0.05; done
    kill -TERM $!
    wait $! || has err 'missing hang_a'
    [ "$(sort order | xargs)" = 'hang_b hang_c' ] || fail "these started: $(cat order)"
}

test_a_cts_list_runs_each_program_in_its_folder() {
    mkdir one 'two words'
    cp "$CTS" one/test_one
    cp "$CTS" 'two words/test_two'
    printf '\xef\xbb\xbf# a list\r\nFirst, one/test_one a fails\r\n\r\ncl_device_type_cpu,Only CPU,"""two words/test_two"" a"\r\n' >list.csv
    export TESTS='a fails'
    judged 1 --list list.csv
    results First/a=passed First/fails=failed
    [ -e one/order ] || fail "it ran in another folder"
    mv r.json old.json
    judged 0 --list list.csv --baseline old.json -j 2 CL_DEVICE_TYPE_CPU only
    results 'Only CPU/a=passed'
    echo 'Absent,none/test_none' >>list.csv
    judged 1 --list list.csv --baseline old.json
    has err 'new failure Absent'
}

test_the_page_has_the_cause_the_log_and_a_command_that_works() {
    TESTS='a fails' judged 1 --isolate --html r.html "$CTS"
    has r.html 'ERROR: &lt;script&gt;texel 3'
    ! grep -q '<script' r.html || fail "a script in the page"
    rm order
    TESTS='a fails' exits 1 sh -c "$(jq -r '.cases[].repeat // empty' r.json)"
    [ "$(cat order)" = fails ] || fail "it ran $(cat order)"
}

test_the_page_has_the_pictures_that_a_log_names() {
    # shellcheck disable=SC2016
    judged 1 --html r.html sh -c 'for file in "$CLGL_MISMATCH_DIR/a.png" b.png; do printf PNG >"$file"; echo "  see $file"; done; exit 1'
    [ "$(grep -o 'data:image/png;base64,UE5H' r.html | wc -l)" = 1 ] || fail "$(cat r.html)"
}

test_the_page_has_the_sheet_of_a_failed_comparison() {
    unset CLGL_DUMP_DIR
    judged 1 --html r.html "$MISMATCH"
    [ "$(grep -o 'data:image/png;base64,iVBORw0KGgo' r.html | wc -l)" = 1 ] || fail "$(cat r.html)"
}

test_a_report_of_the_first_release_opens() {
    local stored=$here/../../crates/runner/tests/version-1.json
    exits 1 "$CLGL" compare "$stored" "$stored" --html r.html
    has out 'no news; known failures: 3'
    has out 'error: stopped at the time limit of 60 s'
    has r.html 'texel 3 differs'
}

test_a_terminal_shows_progress() {
    mkfifo screen
    # shellcheck disable=SC2016
    TESTS=hang script -qfc 'echo $$ >pid; exec "$CLGL" run --sharing off --isolate "$CTS"' /dev/null >screen </dev/null &
    local line
    exec 3<screen
    while read -r -d $'\r' -u 3 line && [[ $line != '[0 of 1 done: '*'running hang'* ]]; do :; done
    kill -TERM "$(cat pid)"
    cat <&3 >out
    has out 'interrupted by SIGTERM while running hang'
}

"test_$1"
