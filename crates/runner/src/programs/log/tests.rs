use std::time::Duration;

use super::Reader;
use crate::process::{End, Stream};
use crate::programs::evidence::{Logged, UNNAMED};
use crate::report::Outcome::{self, *};

fn read(text: &str, end: End) -> Logged {
    let mut reader = Reader::default();
    // Pipes cut output anywhere.
    text.as_bytes().chunks(7).for_each(|chunk| assert!(reader.feed(Stream::Out, chunk)));
    reader.finish(end)
}

#[track_caller]
fn check(text: &str, end: End, expected: &[(&str, Outcome)]) -> Logged {
    let windows = read(&text.replace('\n', "\r\n"), end);
    let found = read(text, end);
    for cases in [&found.cases, &windows.cases] {
        let outcomes: Vec<_> = cases.iter().map(|case| (&*case.name, case.outcome)).collect();
        assert_eq!(outcomes, expected);
    }
    found
}

#[test]
fn the_cts_harness_gives_each_kind_of_verdict() {
    let text = "Compute Device Name = Chip, rev. 2, Compute Device Vendor = V\n\
        a...\nstep...\nsub_a passed\n....a passed\n\
        b...\nERROR: texel 3\nERROR: later\nb FAILED\n\
        c...\nc test not supported\n\
        d...\nd skipped (requires at least OpenCL version 2.0, but ...)\n\
        e...\nERROR: Unable to create testing context! (CL_OUT_OF_RESOURCES)\n\
        FAILED 2 of 3 tests.\n";
    let expected = [("a", Passed), ("b", Failed), ("c", Skipped), ("d", Skipped), ("e", Failed)];
    let found = check(text, End::Exited(1), &expected);
    assert_eq!(found.device.as_deref(), Some("Chip, rev. 2"));
    assert_eq!(found.cases[1].message, "ERROR: texel 3");
    assert_eq!(found.cases[1].output, "b...\nERROR: texel 3\nERROR: later\nb FAILED\n");
}

#[test]
fn a_test_that_excuses_itself_and_prints_passed_is_a_skip() {
    let text = "depth...\nTest not run because of an extension\ndepth passed\n\
        half()No cl_khr_fp16, Skip!    [SUCCESS]\n";
    let found = check(text, End::Exited(0), &[("depth", Skipped), ("half", Skipped)]);
    assert_eq!(found.cases[1].message, "No cl_khr_fp16, Skip!");
}

#[test]
fn a_test_with_much_else_to_say_has_skipped_only_a_part() {
    let (skip, work) = ("No longs. Skipping test.\n".repeat(9), "Testing a type\n".repeat(9));
    let text = format!("all...\nint\n{skip}all passed\npart...\n{work}{skip}part passed\n");
    check(&text, End::Exited(0), &[("all", Skipped), ("part", Passed)]);
}

#[test]
fn the_last_words_of_a_failure_with_no_error_line_are_its_cause() {
    let found = check("a...\nstep\nno callback\na FAILED\n", End::Exited(1), &[("a", Failed)]);
    assert_eq!(found.cases[0].message, "no callback");
}

#[test]
fn a_skipped_format_counts_once_and_a_skipped_size_not_at_all() {
    let text = "some...\nTesting image read for GL format 2D : RGBA8\n\
        a texture is too big. Skipping test.\n\
        Testing image read for GL format 2D : RGBA16F\n\
        Warning: Skipping 2D : RGBA16F : 2 : 2 : because\n\
        Warning: Skipping 2D : RGBA16F : 4 : 4 : because\nsome passed\n\
        none...\nTesting image read for GL format 3D : R8\nSkipping...\nnone passed\n";
    let found = check(text, End::Exited(0), &[("some", Passed), ("none", Skipped)]);
    let skips: Vec<_> = found.skipped_formats.iter().map(|s| (&*s.test, &*s.format)).collect();
    assert_eq!(skips, [("some", "2D : RGBA16F"), ("none", "3D : R8")]);
}

#[test]
fn the_test_that_was_running_takes_the_blame() {
    let text = "a...\na passed\nb...\nstep...\n";
    check(text, End::Crashed(11), &[("a", Passed), ("b", Crashed)]);
    check(text, End::Exited(0), &[("a", Passed), ("b", Crashed)]);
    check("spin()", End::TimedOut(Duration::from_secs(1)), &[("spin", TimedOut)]);
    check("start...\nmain() is done\n", End::Exited(0), &[]);
    check("a...\nb...\nb passed\n", End::Exited(0), &[("b", Passed), ("a", Crashed)]);
}

#[test]
fn a_script_that_goes_on_after_a_crash_does_not_hide_it() {
    let cts =
        "Testing OpenGL 2.x\nCompute Device Name = X\na...\nTesting OpenGL 2.x\nb...\nb passed\n";
    check(cts, End::Exited(0), &[("a", Crashed), ("b", Passed)]);
    let glued = " Initializing random seed to 0.\na...\nhalf a li Initializing random seed to 0.\nb...\nb passed\nPASSED test.\n";
    check(glued, End::Exited(0), &[("a", Crashed), ("b", Passed)]);
    check("half a li\nrunning 1 test\ntest a ... ", End::Exited(0), &[("a", Crashed)]);
    check("starting\nrunning 2 tests\ndone\n", End::Exited(0), &[]);
    let utest = "a()    Interrupt signal (SIGSEGV) received.\nb()    [SUCCESS]\n";
    check(utest, End::Exited(0), &[("a", Crashed), ("b", Passed)]);
}

#[test]
fn tests_on_several_threads_are_all_counted() {
    let cts = "Spawning worker thread 0\na...\nb...\nb FAILED\nc...\na passed\nc passed\n";
    check(cts, End::Exited(1), &[("b", Failed), ("a", Passed), ("c", Passed)]);
    let utest = "a()b()    [FAILED]\n    why\nc()    [SUCCESS]\n    [SUCCESS]\n";
    check(utest, End::Exited(0), &[("a", Failed), ("b", Passed), ("c", Passed)]);
    let garbled = "a()b()words    [SUCCESS]\n    [FAILED]\n";
    check(garbled, End::Exited(0), &[("a", Passed), ("(unnamed)", Failed)]);
}

#[test]
fn our_runner_tells_crashes_and_hangs_from_failures() {
    let text = "a()f() ran\ng() too    [FAILED]\n    line 9\nb()    [FAILED]\n    crashed: signal 11\n\
        c()    [SKIPPED]\n    no device\nd...\nERROR: x\nERROR: timed out after 5 s\nd FAILED\n";
    let expected = [("a", Failed), ("b", Crashed), ("c", Skipped), ("d", TimedOut)];
    assert_eq!(check(text, End::Exited(1), &expected).cases[0].message, "line 9");
}

#[test]
fn the_layers_notes_are_heard_in_the_middle_of_a_line() {
    let text = "a()clgl-sharing: emulating\nclgl-sharing: misuse: x\n    [SUCCESS]\n";
    let found = check(text, End::Exited(0), &[("a", Passed)]);
    assert_eq!((found.emulated, found.misuses), (true, 1));
}

#[test]
fn ctest_results_are_not_counted_twice() {
    let text = "Test project /b\n    Start 1: a b\n1/4 Test #1: a b ......***Failed    0.25 sec\nx...\nx FAILED\n\
        2/4 Test #2: c ........   Passed   10.00 sec\n3/4 Test #3: d ....***Skipped   0.00 sec\n\
        4/4 Test #4: e ...***Exception: SegFault  0.10 sec\n";
    let expected = [("a b", Failed), ("c", Passed), ("d", Skipped), ("e", Crashed)];
    assert_eq!(check(text, End::Exited(8), &expected).cases[0].seconds, 0.25);
}

#[test]
fn a_verdict_glued_to_a_line_counts_and_a_step_of_a_test_does_not() {
    let text = "a...\nvaluea FAILED\nb...\nstep...\nstep passed\nvalueb passed\nc...\nc passed\n";
    check(text, End::Exited(0), &[("a", Failed), ("b", Passed), ("c", Passed)]);
    check("a...\nvaluea FAILED\n", End::Exited(0), &[("a", Failed)]);
    check(
        "a...\na passed\nFAILED 1 of 2 tests.\n",
        End::Exited(0),
        &[("a", Passed), (UNNAMED, Failed)],
    );
}

#[test]
fn colour_hides_no_verdict() {
    let text = "\nrunning 2 tests\ntest m::a ... \x1b[32mok\x1b[0m\ntest b ... ignored, slow\n\
        test result: \x1b[32mok\x1b[0m. 1 passed; 0 failed; 1 ignored; 0 measured\n\
        \x1b[31m[  FAILED  ] \x1b[mS.C (3 ms)\n[  FAILED  ] S.C\n";
    check(text, End::Exited(1), &[("m::a", Passed), ("b", Skipped), ("S.C", Failed)]);
}

#[test]
fn endless_output_is_cut_but_keeps_its_verdict() {
    let text = format!(
        "a(){}    [FAILED]\nb...\n{}b FAILED\n",
        "x".repeat(1 << 16),
        "y\n".repeat(1 << 17)
    );
    let found = check(&text, End::Exited(1), &[("a", Failed), ("b", Failed)]);
    assert_eq!(found.cases[0].output.len(), 4096);
    assert!((64 << 10..65 << 10).contains(&found.cases[1].output.len()));
}
