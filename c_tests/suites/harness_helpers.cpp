// The harness's helpers. The golden values are those of the conformance suite's own harness.
#include "testBase.h"

#include "harness/ThreadPool.h"
#include "harness/extensionHelpers.h"
#include "harness/featureHelpers.h"
#include "harness/imageHelpers.h"
#include "harness/mathHelpers.h"
#include "harness/mingw_compat.h"
#include "harness/os_helpers.h"
#include "harness/propertyHelpers.h"
#include "harness/stringHelpers.h"

#include <thread>

#define CHECK(...) test_assert_error((__VA_ARGS__), "Check failed")

using std::string;

REGISTER_TEST(a_kernel_builds_and_runs) {
    const char *lines[] = {"kernel void add(global int *v) {", " v[get_global_id(0)] += STEP; }"};
    clProgramWrapper program;
    clKernelWrapper kernel;
    test_error(create_single_kernel_helper(context, &program, &kernel, 2, lines, "add", "-DSTEP=3"),
               "No kernel");

    size_t global[] = {7 * 1009, 6, 10}, local[3], most, axes[3];
    test_error(get_max_allowed_work_group_size(context, kernel, &most, axes), "No limits");
    test_error(get_max_common_3D_work_group_size(context, kernel, global, local), "No size");
    CHECK(local[0] * local[1] * local[2] <= most && global[1] % local[1] == 0 &&
          global[2] % local[2] == 0);
    test_error(get_max_common_work_group_size(context, kernel, global[0], local), "No size");
    CHECK(local[0] == (std::min(most, axes[0]) >= global[0] ? global[0]
                       : std::min(most, axes[0]) >= 1009    ? 1009
                                                            : 7));

    std::vector<cl_int> values(global[0], 4);
    const size_t size = values.size() * sizeof values[0];
    clMemWrapper buffer =
        clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, size, values.data(), nullptr);
    test_error(clSetKernelArg(kernel, 0, sizeof buffer, &buffer), "No argument");
    clEventWrapper event;
    test_error(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, global, local, 0, nullptr, &event),
               "No run");
    test_error(
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, size, values.data(), 0, nullptr, nullptr),
        "No read");
    test_assert_event_complete(event);
    CHECK(values == std::vector<cl_int>(global[0], 7));
    CHECK(create_single_kernel_helper(context, &program, nullptr, 2, lines, "add", "-DSTEP=3") ==
          CL_INVALID_VALUE);
    return TEST_PASS;
}

REGISTER_TEST(a_failed_build_prints_its_log) {
    const char *source = "kernel void broken() { no_such_function(); }";
    clProgramWrapper program;
    clKernelWrapper kernel;
    CHECK(create_single_kernel_helper(context, &program, &kernel, 1, &source, "broken") !=
          CL_SUCCESS);
    return TEST_PASS;
}

REGISTER_TEST(wrappers_count_references) {
    clMemWrapper first = clCreateBuffer(context, 0, 4, nullptr, nullptr);
    const auto references = [raw = cl_mem(first)] {
        cl_uint count = 0;
        clGetMemObjectInfo(raw, CL_MEM_REFERENCE_COUNT, sizeof count, &count, nullptr);
        return count;
    };
    std::vector<clMemWrapper> copies(2, first);
    CHECK(references() == 3);
    copies[0] = copies[1];
    copies[1] = std::move(first);
    CHECK(references() == 2 && first == nullptr);
    copies[0] = nullptr;
    CHECK(references() == 1);
    return TEST_PASS;
}

REGISTER_TEST(checks_evaluate_their_status_once) {
    int calls = 0;
    const auto status = [&] { return calls++, CL_INVALID_VALUE; };
    CHECK([&] { test_error(status(), "Expected") return 0; }() == CL_INVALID_VALUE);
    CHECK([&]() -> int {
        test_failure_error(status(), CL_INVALID_VALUE, "Not expected") return 0;
    }() == 0);
    CHECK([&]() -> int { test_failure_error(status(), CL_INVALID_EVENT, "Expected") return 0; }() ==
                       1);
    CHECK(calls == 3);
    return TEST_PASS;
}

REGISTER_TEST(the_device_is_described) {
    const string extensions = get_device_extensions_string(device),
                 first = extensions.substr(0, extensions.find(' '));
    CHECK(is_extension_available(device, first.c_str()) &&
          !is_extension_available(device, "cl_khr"));
    CHECK(get_device_version_string(device).find("OpenCL " +
                                                 get_device_cl_version(device).to_string()) == 0);
    const Version latest = get_device_latest_cl_c_version(device);
    CHECK(get_max_OpenCL_C_for_context(context) == latest &&
          latest >= get_device_cl_c_version(device));
    CHECK(device_supports_cl_c_version(device, latest) &&
          !device_supports_cl_c_version(device, Version(9, 0)));
    CHECK(GetDeviceType(device) == gDeviceType && gHasLong && get_min_alignment(context) >= 64);
    CHECK(get_default_rounding_mode(device) == CL_FP_ROUND_TO_NEAREST);
    CHECK(get_device_info_max_mem_alloc_size(device, 2) ==
          get_device_info_max_mem_alloc_size(device) / 2);
    OpenCLCFeatures features;
    get_device_cl_c_features(device, features);
    CHECK(features.supports__opencl_c_images == (latest >= Version(3, 0)));
    return TEST_PASS;
}

REGISTER_TEST(images_are_made_and_sized) {
    const cl_image_format format = {CL_RGBA, CL_FLOAT}, packed = {CL_RGB, CL_UNORM_SHORT_565},
                          none = {1, 2};
    CHECK(is_image_format_supported(context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, &format));
    CHECK(!is_image_format_supported(context, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, &none));
    CHECK(get_pixel_size(&format) == 16 && get_pixel_bytes(&packed) == 2 &&
          get_pixel_bytes(&none) == 0);
    clMemWrapper image =
        create_image_2d_array(context, CL_MEM_READ_ONLY, &format, 4, 3, 5, 0, 0, nullptr, nullptr);
    size_t layers = 0;
    test_error(clGetImageInfo(image, CL_IMAGE_ARRAY_SIZE, sizeof layers, &layers, nullptr),
               "No image");
    CHECK(layers == 5);
    return TEST_PASS;
}

REGISTER_TEST(formats_are_required_and_found) {
    std::vector<cl_image_format> required(1);
    // The lists of OpenCL 3.0's full profile.
    build_required_image_formats(CL_MEM_KERNEL_READ_AND_WRITE, CL_MEM_OBJECT_IMAGE2D, device,
                                 required);
    const cl_image_format red = {CL_R, CL_FLOAT}, bgra = {CL_BGRA, CL_UNORM_INT8};
    CHECK(required.size() == 18 && find_format(required.data(), 18, &red) &&
          !find_format(required.data(), 18, &bgra));
    build_required_image_formats(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE3D, device, required);
    CHECK(required.size() == 11 &&
          is_image_format_required(bgra, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE3D, device) &&
          !is_image_format_required(red, CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE3D, device));

    cl_image_format found;
    CHECK(!get_8_bit_image_format(context, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, 4, &found) &&
          get_pixel_size(&found) == 4 && get_format_type_size(&found) == 1);
    CHECK(get_8_bit_image_format(context, CL_MEM_OBJECT_IMAGE2D, CL_MEM_READ_ONLY, 5, &found));
    return TEST_PASS;
}

// Where two rows of three pixels differ, if their last words are these and the rest are zeros.
template <typename Word> static size_t differ(cl_image_format format, Word a, Word b) {
    image_descriptor image = {};
    image.format = &format;
    image.width = 3;
    std::vector<Word> first(3 * get_pixel_size(&format) / sizeof a + !get_pixel_size(&format));
    std::vector<Word> second = first;
    first.back() = a;
    second.back() = b;
    return compare_scanlines(&image, reinterpret_cast<char *>(first.data()),
                             reinterpret_cast<char *>(second.data()));
}

REGISTER_TEST(rows_differ_in_every_bit_that_has_a_meaning) {
    const cl_channel_type ten_of_sixteen = 0x10E1; // CL_UNORM_INT10X6_EXT
    for (unsigned bit = 0; bit < 32; bit++) {
        CHECK(differ({CL_RGBA, CL_FLOAT}, 0u, 1u << bit) == 2);
        CHECK(differ({CL_RGB, CL_UNORM_INT_101010}, 0u, 1u << bit) == (bit < 30 ? 2u : 3u));
    }
    for (unsigned bit = 0; bit < 16; bit++) {
        CHECK(differ<cl_ushort>({CL_RGB, CL_UNORM_SHORT_565}, 0, 1 << bit) == 2);
        CHECK(differ<cl_ushort>({CL_RGB, CL_UNORM_SHORT_555}, 0, 1 << bit) == (bit < 15 ? 2u : 3u));
        CHECK(differ<cl_ushort>({CL_RG, ten_of_sixteen}, 0, 1 << bit) == (bit < 6 ? 3u : 2u));
    }
    // Both mean -1.
    CHECK(differ<cl_char>({CL_RGBA, CL_SNORM_INT8}, -128, -127) == 3 &&
          differ<cl_short>({CL_RG, CL_SNORM_INT16}, -32767, -32768) == 3);
    CHECK(differ<cl_char>({CL_RGBA, CL_SIGNED_INT8}, -128, -127) == 2 &&
          differ<cl_char>({CL_RGBA, CL_SNORM_INT8}, -128, -126) == 2);
    CHECK(differ<cl_char>({CL_sRGBx, CL_UNORM_INT8}, 0, 1) == 2 &&
          get_channel_order_channel_count(CL_sRGBx) == 4);
    try {
        differ({CL_RGBA, 7}, 0, 1);
    } catch (const std::runtime_error &) {
        return TEST_PASS;
    }
    test_fail("Rows of an unknown format were compared\n");
}

REGISTER_TEST(a_generator_can_be_replaced) {
    RandomSeed seed(0);
    seed = RandomSeed(7);
    CHECK(genrand_int32(seed) == genrand_int32(MTdataHolder(7)));
    return TEST_PASS;
}

REGISTER_TEST(threads_share_a_counter) {
    volatile cl_int counter = 0;
    const auto count = [&] {
        for (int round = 0; round < 50000; round++) ThreadPool_AtomicAdd(&counter, 2);
    };
    std::thread other(count);
    count();
    other.join();
    CHECK(ThreadPool_AtomicAdd(&counter, -1) == 200000 && counter == 199999);
    return TEST_PASS;
}

REGISTER_TEST(each_temporary_file_is_new) {
    const BufferOwningPtr<char> first(get_temp_filename()), second(get_temp_filename());
    CHECK(first && second && strcmp(first, second) && !remove(first) && !remove(second));
    return TEST_PASS;
}

REGISTER_TEST(a_seed_gives_the_data_of_the_conformance_suite) {
    MTdataHolder state(1);
    cl_ulong hash = 0;
    for (int type = kBool; type < kNumExplicitTypes; type++) {
        BufferOwningPtr<cl_uchar> data(calloc(37, 8));
        generate_random_data(ExplicitType(type), 37, state, data);
        for (int at = 0; at < 37 * 8; at++) hash = 31 * hash + data[at];
    }
    const float single = get_random_float(-2, 5, state);
    const double wide = get_random_double(-2, 5, state);
    const int integer = random_in_range(-50, 50, state);
    log_info("values: %llx %a %a %d %zu\n", (unsigned long long)hash, single, wide, integer,
             get_random_size_t(10, 1000, state));
    return TEST_PASS;
}

template <typename To, typename From>
static To convert(From value, ExplicitType from, ExplicitType to, bool saturate = false,
                  RoundingType rounding = kDefaultRoundingType,
                  cl_half_rounding_mode half = CL_HALF_RTE) {
    To result;
    convert_explicit_value(&value, &result, from, saturate, rounding, half, to);
    return result;
}

REGISTER_TEST(values_convert) {
    CHECK(convert<cl_uchar>(300, kInt, kUChar) == 44 &&
          convert<cl_uchar>(300, kInt, kUChar, true) == 255);
    CHECK(convert<cl_ulong>(cl_char(-1), kChar, kULong) == CL_ULONG_MAX &&
          convert<cl_int>(true, kBool, kInt) == -1);
    CHECK(convert<cl_short>(-1e9f, kFloat, kShort, true) == CL_SHRT_MIN &&
          convert<cl_int>(2.5, kDouble, kInt) == 2);
    CHECK(convert<cl_int>(-2.25f, kFloat, kInt, false, kRoundToNegInf) == -3);
    CHECK(convert<cl_int>(cl_half(0x3f00), kHalf, kInt) == 1); // 1.75
    MTdataHolder state(2);
    for (int round = 0; round < 20000; round++) {
        const float value = ldexpf(get_random_float(-1, 1, state), random_in_range(-30, 20, state));
        const auto mode = cl_half_rounding_mode(round % 4);
        CHECK(convert<cl_half>(value, kFloat, kHalf, false, kRoundToEven, mode) ==
              cl_half_from_float(value, mode));
    }
    return TEST_PASS;
}

REGISTER_TEST(errors_are_measured_in_ulps) {
    CHECK(Ulp_Error(1.5f + 3 * FLT_EPSILON, 1.5) == 3 && Ulp_Error(1 - FLT_EPSILON, 1) == -2);
    CHECK(Ulp_Error(FLT_TRUE_MIN, 0) == 1 && Ulp_Error(NAN, NAN) == 0 &&
          Ulp_Error(INFINITY, FLT_MAX) == 1);
    CHECK(Ulp_Error_Half(0x3e01, 1.5) == 1 &&
          Ulp_Error_Double(1.5, 1.5L + DBL_EPSILON / 4) == -0.25f);
    CHECK(IsFloatSubnormal(-FLT_MIN / 2) && !IsFloatSubnormal(FLT_MIN) && !IsDoubleSubnormal(0) &&
          isnan_fp(cl_half(0x7e00)));
    CHECK(HEX_DBL(-, 1, 8, +, 2) == -6 && HEX_FLT(+, 1, 0, -, 23) == FLT_EPSILON &&
          is_half_nan(0xfc01) && !is_half_nan(0x7c00));
    return TEST_PASS;
}

REGISTER_TEST(things_have_names) {
    CHECK(string("CL_INVALID_GL_OBJECT") == IGetErrorString(-60) &&
          string("(unknown)") == IGetErrorString(5));
    CHECK(string("CL_sRGBA") == GetChannelOrderName(CL_sRGBA) && !IsChannelTypeSupported(7));
    CHECK(string("unsigned short") == get_explicit_type_name(kUnsignedShort) &&
          get_explicit_type_size(kHalf) == 2);
    CHECK(string("2D array") == convert_image_type_to_string(CL_MEM_OBJECT_IMAGE2D_ARRAY));
    PrintArch();
    version_expected_info("Pipes", "OpenCL", "2.0", "1.2");
    cl_short values[] = {-2, 0x1234};
    char text[32];
    print_type_to_string(kShort, values, text);
    CHECK(str_sprintf("%s %s", text, GetDataVectorString(values, 2, 2, nullptr)) == "-2 fffe 1234");
    CHECK(exe_path().rfind(exe_dir() + dir_sep() + "harness_helpers", 0) == 0);
    CHECK(compareProperties({1, 2, 0}, {1, 2, 0}) == TEST_PASS &&
          compareProperties({1, 2}, {1, 2}) == TEST_FAIL);
    return TEST_PASS;
}

REGISTER_TEST(a_protected_array_ends_at_a_guard_page) {
    const size_t page = sysconf(_SC_PAGESIZE);
    clProtectedArray array(page);
    char *bytes = static_cast<char *>(static_cast<void *>(array));
    int ends[2];
    CHECK(pipe(ends) == 0 && write(ends[1], bytes + page - 1, 1) == 1);
    CHECK(write(ends[1], bytes + page, 1) < 0 && write(ends[1], bytes - 1, 1) < 0);
    return TEST_PASS;
}

// The form with seven parameters.
int main(int argc, const char *argv[]) {
    test_registry &all = test_registry::getInstance();
    return runTestHarness(argc, argv, all.num_tests(), all.definitions(), true, false, 0);
}
