#!/bin/bash
# info.sh TEST: one test of `clgl info`.
# shellcheck source=c_tests/command/common.sh
source "$(dirname "$0")/common.sh"

# row FORMAT CELLS: a row of the table, whatever its spacing.
row() {
    tr -s ' ' <out >squeezed
    has squeezed " $1 $2"
}

test_shows_contexts_devices_and_real_round_trips() {
    exits 0 "$CLGL" info
    has out 'OpenGL ES 3'
    has out 'Sharing is emulated: the driver has no cl_khr_gl_sharing'
    row GL_RGBA8 'ok ok ok ok ok ok ok ok ok'
    row GL_DEPTH24_STENCIL8 ok
    row GL_SRGB8_ALPHA8 no
    ! grep -q FAIL out || fail "a round trip failed"
}

test_json_has_the_same_findings() {
    MESA_SHADER_CACHE_DISABLE=false exits 0 "$CLGL" info --json --profile GLES3
    json out 1 format_version
    json out emulated devices 0 sharing
    json out gles3 devices 0 round_trip_profile
    json out GL_RGBA8 devices 0 round_trips 0 format
    json out passed devices 0 round_trips 0 result
    json out GL_TEXTURE_1D devices 0 round_trips 4 target
    json out not_in_gl devices 0 round_trips 4 result
}

test_a_driver_that_loses_data_fails_its_round_trips() {
    OPENCL_LAYERS=$NATIVE:$LAYER FAULT=image_writes_lost exits 0 "$CLGL" info --sharing force --profile gles2
    row GL_RGBA8 'FAIL FAIL'
    has out 'texels differ'
}

test_native_sharing_is_recognised() {
    # Each of its round trips fails and is looked into, and this version has the fewest.
    MESA_GLES_VERSION_OVERRIDE=2.0 OPENCL_LAYERS=$NATIVE exits 0 "$CLGL" info --json --profile gles2
    json out native devices 0 sharing
}

test_works_without_the_layer_and_says_how_to_get_it() {
    lone_command
    exits 0 "$CLGL" info
    has out 'Sharing is impossible'
    has out 'cargo build --release -p clgl-sharing'
    row GL_RGBA8 'ok ok ok ok ok ok ok ok ok'
}

test_says_why_without_opencl_or_without_gl() {
    mkdir none
    OCL_ICD_VENDORS=$PWD/none exits 0 "$CLGL" info
    has out 'Sharing is impossible: no OpenCL driver'
    touch none/libEGL.so.1
    LD_LIBRARY_PATH=$PWD/none exits 0 "$CLGL" info
    has out 'libEGL.so.1'
    has out 'Sharing is impossible: there is no GL context'
}

"test_$1"
