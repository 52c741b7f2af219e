// Multisample and depth images on a device without them, and the programs that name their types.
#include <cmath>
#include <cstring>
#include <utility>

#include "fake_driver.h"
#include "fixture.h"

constexpr int WIDTH = 5, LAYERS = 2, SAMPLES = 4;
static int HEIGHT = 3;
static const size_t ORIGIN[3] = {};

// A number from 0 to 99 that differs between neighbours in each direction.
static int code_of(int x, int y, int layer, int sample, int channel) {
    return (x + 5 * y + 17 * layer + 29 * sample + 41 * channel) % 100;
}

struct Format {
    GLenum internal;
    cl_image_format cl;
    // Of GLSL's vector, and of OpenCL's read.
    std::string prefix, suffix;
    int channels;
    // A channel holds `code_of(...) * scale + offset`, within `tolerance`.
    double scale, offset, tolerance;

    bool is_depth() const { return cl.image_channel_order == CL_DEPTH || cl.image_channel_order == CL_DEPTH_STENCIL; }
};

static const Format FORMATS[] = {
    {GL_RGBA8, {CL_RGBA, CL_UNORM_INT8}, "", "f", 4, 2 / 255.0, 0, 1e-6},
    {GL_RG16, {CL_RG, CL_UNORM_INT16}, "", "f", 2, 601 / 65535.0, 0, 1e-6},
    {GL_R16F, {CL_R, CL_HALF_FLOAT}, "", "f", 1, 0.25, -8, 0},
    {GL_RGBA32F, {CL_RGBA, CL_FLOAT}, "", "f", 4, 1000.5, -8, 0},
    {GL_SRGB8_ALPHA8, {CL_sRGBA, CL_UNORM_INT8}, "", "f", 4, 0.01, 0, 0.007},
    {GL_RGBA8I, {CL_RGBA, CL_SIGNED_INT8}, "i", "i", 4, 2, -100, 0},
    {GL_RG16I, {CL_RG, CL_SIGNED_INT16}, "i", "i", 2, 600, -30000, 0},
    {GL_R32I, {CL_R, CL_SIGNED_INT32}, "i", "i", 1, 100000, -5000000, 0},
    {GL_R8UI, {CL_R, CL_UNSIGNED_INT8}, "u", "ui", 1, 2, 50, 0},
    {GL_RGBA16UI, {CL_RGBA, CL_UNSIGNED_INT16}, "u", "ui", 4, 600, 5, 0},
    {GL_RG32UI, {CL_RG, CL_UNSIGNED_INT32}, "u", "ui", 2, 100000, 5, 0},
    {GL_DEPTH_COMPONENT16, {CL_DEPTH, CL_UNORM_INT16}, "", "f", 1, 0.01, 0, 2e-5},
    {GL_DEPTH_COMPONENT32F, {CL_DEPTH, CL_FLOAT}, "", "f", 1, 0.01, 0, 2e-7},
    {GL_DEPTH24_STENCIL8, {CL_DEPTH_STENCIL, CL_UNORM_INT24}, "", "f", 1, 0.01, 0, 2e-7},
    {GL_DEPTH32F_STENCIL8, {CL_DEPTH_STENCIL, CL_FLOAT}, "", "f", 1, 0.01, 0, 2e-7},
};

static GLuint gl_program(const Format& f) {
    const std::string version = is_gles() ? "#version 310 es\nprecision highp float;" : "#version 150\n";
    const std::string sources[] = {
        version + "void main() { gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }",
        version + "uniform vec3 given; out highp " + f.prefix + R"(vec4 result;
            void main() {
                ivec4 codes = (int(gl_FragCoord.x) + 5 * int(gl_FragCoord.y) + int(given.x) + ivec4(0, 41, 82, 123)) % 100;
                vec4 value = vec4(codes) * given.y + given.z;
                gl_FragDepth = value.x;
                result = )" + f.prefix + "vec4(value); }"};
    const GLuint program = glCreateProgram();
    for (const int stage : {0, 1}) {
        const GLuint shader = glCreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        const char* text = sources[stage].c_str();
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    return program;
}

static GLenum target_of(bool array, bool multisample) {
    if (multisample) return array ? GL_TEXTURE_2D_MULTISAMPLE_ARRAY : GL_TEXTURE_2D_MULTISAMPLE;
    return array ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_2D;
}

// A shared texture in which every sample holds its own code.
static cl_mem drawn(Session& s, const Format& f, bool array, bool multisample) {
    const GLenum target = target_of(array, multisample);
    GLuint texture, framebuffer, vertices;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    if (multisample && array) glTexStorage3DMultisample(target, SAMPLES, f.internal, WIDTH, HEIGHT, LAYERS, GL_TRUE);
    else if (multisample) glTexStorage2DMultisample(target, SAMPLES, f.internal, WIDTH, HEIGHT, GL_TRUE);
    else if (array) glTexStorage3D(target, 1, f.internal, WIDTH, HEIGHT, LAYERS);
    else glTexStorage2D(target, 1, f.internal, WIDTH, HEIGHT);
    // OpenCL sees the channels as they are stored.
    glTexParameteri(target, GL_TEXTURE_SWIZZLE_R, GL_ONE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    const GLuint program = gl_program(f);
    glUseProgram(program);
    glViewport(0, 0, WIDTH, HEIGHT);
    for (const GLenum capability : {GL_SAMPLE_MASK, GL_DEPTH_TEST}) glEnable(capability);
    if (!is_gles()) glEnable(GL_FRAMEBUFFER_SRGB);
    glDepthFunc(GL_ALWAYS);
    const GLenum attachment = f.is_depth() ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0;
    for (int layer = 0; layer < (array ? LAYERS : 1); ++layer) {
        if (array) glFramebufferTextureLayer(GL_FRAMEBUFFER, attachment, texture, 0, layer);
        else glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, target, texture, 0);
        for (int sample = 0; sample < (multisample ? SAMPLES : 1); ++sample) {
            glSampleMaski(0, 1 << sample);
            glUniform3f(glGetUniformLocation(program, "given"), code_of(0, 0, layer, sample, 0), f.scale, f.offset);
            glDrawArrays(GL_TRIANGLES, 0, 3);
        }
    }
    EQUAL(glGetError(), GL_NO_ERROR);
    return s.keep(MADE(clCreateFromGLTexture(s.context, CL_MEM_READ_ONLY, target, 0, texture, &code)));
}

// One kernel for each type of image. It writes the queries' answers, and then every sample.
static const char* const READERS = R"(
    #pragma OPENCL EXTENSION cl_khr_gl_msaa_sharing : enable
    #define READER(Image, layers, samples, read) \
        kernel void read_##Image(read_only Image image, global float4* out, int kind) { \
            const int2 sides = get_image_dim(image); \
            *out++ = (float4)(get_image_width(image), get_image_height(image), layers, samples); \
            *out++ = (float4)(get_image_channel_order(image), get_image_channel_data_type(image), sides.x, sides.y); \
            for (int4 at = 0; at.z < layers; ++at.z) for (int sample = 0; sample < samples; ++sample) \
                for (at.y = 0; at.y < sides.y; ++at.y) for (at.x = 0; at.x < sides.x; ++at.x) *out++ = read; \
        }
    #define COLOUR(at) (kind == 'i' ? convert_float4(read_imagei(image, at, sample)) \
        : kind == 'u' ? convert_float4(read_imageui(image, at, sample)) : read_imagef(image, at, sample))
    #define ALL_LAYERS (int)get_image_array_size(image)
    #define ALL_SAMPLES get_image_num_samples(image)
    constant sampler_t nearest = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    READER(image2d_msaa_t, 1, ALL_SAMPLES, COLOUR(at.xy))
    READER(image2d_array_msaa_t, ALL_LAYERS, ALL_SAMPLES, COLOUR(at))
    READER(image2d_msaa_depth_t, 1, ALL_SAMPLES, read_imagef(image, at.xy, sample))
    READER(image2d_array_msaa_depth_t, ALL_LAYERS, ALL_SAMPLES, read_imagef(image, at, sample))
    READER(image2d_depth_t, 1, 1, read_imagef(image, nearest, convert_float2(at.xy) + 0.5f))
    READER(image2d_array_depth_t, ALL_LAYERS, 1, read_imagef(image, nearest, at))
    READER(image2d_t, 1, 1, read_imagef(image, nearest, at.xy))
)";

static std::string type_of(const Format& f, bool array, bool multisample) {
    return std::string("image2d_") + (array ? "array_" : "") + (multisample ? "msaa_" : "") + (f.is_depth() ? "depth_t" : "t");
}

static void check_samples(Session& s, cl_kernel kernel, cl_mem image, const Format& f, int layers, int samples) {
    const int texels = WIDTH * HEIGHT * layers * samples, kind = f.suffix[0];
    const cl_mem out = s.keep(MADE(clCreateBuffer(s.context, 0, (2 + texels) * sizeof(cl_float4), nullptr, &code)));
    OK(clSetKernelArg(kernel, 0, sizeof image, &image));
    OK(clSetKernelArg(kernel, 1, sizeof out, &out));
    OK(clSetKernelArg(kernel, 2, sizeof kind, &kind));
    s.acquire(image);
    OK(clEnqueueTask(s.queue, kernel, 0, nullptr, nullptr));
    s.release(image);
    const Bytes bytes = read(s.queue, out);
    const float* found = (const float*)bytes.data();
    const int order = f.cl.image_channel_order, type = f.cl.image_channel_data_type;
    for (const int answer : {WIDTH, HEIGHT, layers, samples, order, type, WIDTH, HEIGHT}) EQUAL(*found++, answer);
    for (int texel = 0; texel < texels; ++texel, found += 4) {
        const int x = texel % WIDTH, y = texel / WIDTH % HEIGHT, picture = texel / (WIDTH * HEIGHT);
        for (int channel = 0; channel < (f.is_depth() ? 1 : 4); ++channel) {
            const double stored = code_of(x, y, picture / samples, picture % samples, channel) * f.scale + f.offset;
            CHECK(std::fabs(found[channel] - (channel < f.channels ? stored : channel == 3)) <= f.tolerance);
        }
    }
}

TEST(kernel_images, kernels_read_every_sample_and_the_format) {
    Session s;
    CHECK(lists(device_extensions(), "cl_khr_gl_msaa_sharing") && lists(device_extensions(), "cl_khr_gl_depth_images"));
    const cl_program program = s.build(READERS, "-Werror -cl-kernel-arg-info");
    for (const Format& f : FORMATS) {
        for (const bool multisample : {true, false}) {
            for (const bool array : {false, true}) {
                if (!multisample && !f.is_depth() && (array || &f != FORMATS)) continue;
                const std::string type = type_of(f, array, multisample);
                printf("  %#x in %s\n", f.internal, type.c_str());
                const cl_mem image = drawn(s, f, array, multisample);
                const int layers = array ? LAYERS : 1, samples = multisample ? SAMPLES : 1;
                const cl_kernel kernel = s.kernel(program, "read_" + type);
                check_samples(s, kernel, image, f, layers, samples);

                const auto format = info<cl_image_format>(clGetImageInfo, image, CL_IMAGE_FORMAT);
                CHECK(!memcmp(&format, &f.cl, sizeof format));
                EQUAL(info<cl_mem_object_type>(clGetMemObjectInfo, image, CL_MEM_TYPE),
                      array ? CL_MEM_OBJECT_IMAGE2D_ARRAY : CL_MEM_OBJECT_IMAGE2D);
                EQUAL(info<size_t>(clGetImageInfo, image, CL_IMAGE_HEIGHT), HEIGHT);
                EQUAL(info<size_t>(clGetImageInfo, image, CL_IMAGE_ARRAY_SIZE), array ? LAYERS : 0);
                EQUAL(info<cl_uint>(clGetImageInfo, image, CL_IMAGE_NUM_SAMPLES), multisample ? SAMPLES : 0);
                EQUAL(info<GLsizei>(clGetGLTextureInfo, image, CL_GL_NUM_SAMPLES), samples);
                const auto of_first = [](cl_kernel of, cl_uint name, size_t size, void* value, size_t* size_ret) {
                    return clGetKernelArgInfo(of, 0, name, size, value, size_ret);
                };
                CHECK(list<char>(of_first, kernel, CL_KERNEL_ARG_TYPE_NAME).data() == type);
                EQUAL(info<cl_uint>(of_first, kernel, CL_KERNEL_ARG_ACCESS_QUALIFIER), CL_KERNEL_ARG_ACCESS_READ_ONLY);
            }
        }
    }
}

// The layer draws 4096 lines at a time, of four rows here.
TEST(kernel_images, samples_that_take_two_draws_keep_their_places) {
    const int usual = std::exchange(HEIGHT, 2053);
    Session s;
    const cl_kernel kernel = s.kernel(s.build(READERS, "-Werror -cl-kernel-arg-info"), "read_image2d_array_msaa_t");
    check_samples(s, kernel, drawn(s, FORMATS[0], true, true), FORMATS[0], LAYERS, SAMPLES);
    HEIGHT = usual;
}

TEST(kernel_images, each_argument_of_a_kernel_has_its_own_depth_format) {
    Session s;
    const cl_kernel kernel = s.kernel(s.build(R"(
        #define FORMAT(image) get_image_channel_order(image), get_image_channel_data_type(image)
        kernel void formats(image2d_depth_t a, image2d_depth_t ab, global int4* out) {
            *out = (int4)(FORMAT(a), FORMAT(ab));
        })"), "formats");
    const cl_mem out = s.keep(MADE(clCreateBuffer(s.context, 0, sizeof(cl_int4), nullptr, &code)));
    OK(clSetKernelArg(kernel, 2, sizeof out, &out));
    for (const auto& [first, second] : {std::pair{12, 13}, {14, 12}, {13, 14}, {12, 11}}) {
        const cl_mem images[] = {drawn(s, FORMATS[first], false, false), drawn(s, FORMATS[second], false, false)};
        for (const int index : {0, 1}) OK(clSetKernelArg(kernel, index, sizeof(cl_mem), &images[index]));
        OK(clEnqueueAcquireGLObjects(s.queue, 2, images, 0, nullptr, nullptr));
        OK(clEnqueueTask(s.queue, kernel, 0, nullptr, nullptr));
        OK(clEnqueueReleaseGLObjects(s.queue, 2, images, 0, nullptr, nullptr));
        const cl_image_format expected[] = {FORMATS[first].cl, FORMATS[second].cl};
        CHECK(!memcmp(read(s.queue, out).data(), expected, sizeof expected));
    }
}

TEST(kernel_images, a_multisample_image_is_only_for_a_parameter_of_its_type) {
    Session s;
    const cl_mem image = drawn(s, FORMATS[0], false, true), plain = drawn(s, FORMATS[0], false, false);
    const cl_program program = s.build(READERS, "-Werror -cl-kernel-arg-info");
    for (const auto name : {"read_image2d_t", "read_image2d_array_msaa_t", "read_image2d_msaa_depth_t"})
        EQUAL(clSetKernelArg(s.kernel(program, name), 0, sizeof image, &image), CL_INVALID_MEM_OBJECT);
    EQUAL(clSetKernelArg(s.kernel(program, "read_image2d_msaa_t"), 0, sizeof plain, &plain), CL_INVALID_MEM_OBJECT);

    const size_t texel[] = {1, 1, 1};
    cl_float4 colour = {};
    const cl_buffer_region region = {0, 4};
    EQUAL(clEnqueueReadImage(s.queue, image, CL_TRUE, ORIGIN, texel, 0, 0, &colour, 0, nullptr, nullptr), CL_INVALID_OPERATION);
    EQUAL(clEnqueueFillImage(s.queue, image, &colour, ORIGIN, texel, 0, nullptr, nullptr), CL_INVALID_OPERATION);
    EQUAL(clEnqueueCopyImage(s.queue, plain, image, ORIGIN, ORIGIN, texel, 0, nullptr, nullptr), CL_INVALID_OPERATION);
    REFUSED(clCreateSubBuffer(image, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code), CL_INVALID_MEM_OBJECT);
}

TEST(kernel_images, a_listed_depth_format_can_be_created) {
    Session s;
    const Format& f = FORMATS[12];
    CHECK(has_format(s.context, f.cl));
    cl_image_desc description = {};
    description.image_type = CL_MEM_OBJECT_IMAGE2D;
    description.image_width = WIDTH, description.image_height = HEIGHT;
    const cl_mem own = s.keep(MADE(clCreateImage(s.context, 0, &f.cl, &description, nullptr, &code)));
    EQUAL(info<cl_image_format>(clGetImageInfo, own, CL_IMAGE_FORMAT).image_channel_order, CL_DEPTH);
    const cl_mem shared = drawn(s, f, false, false);
    const size_t whole[] = {WIDTH, size_t(HEIGHT), 1};
    s.acquire(shared);
    OK(clEnqueueCopyImage(s.queue, shared, own, ORIGIN, ORIGIN, whole, 0, nullptr, nullptr));
    CHECK(read(s.queue, own) == read(s.queue, shared));
    s.release(shared);
}

TEST(programs, only_one_that_names_a_type_is_changed) {
    Session s;
    const char* pieces[] = {"kernel void k(global int* my_image2d_msaa_t) {}\r\n// \xff image2d_", "depth_t and more"};
    const size_t lengths[] = {0, 7};
    for (const cl_uint used : {1, 2}) {
        const std::string whole = std::string(pieces[0]) + (used == 2 ? "depth_t" : "");
        cl_program program;
        // The fake driver logs what it gets.
        const std::string got = logged([&] { program = MADE(clCreateProgramWithSource(s.context, used, pieces, lengths, &code)); });
        CHECK(used == 1 ? got == whole : got.size() > whole.size());
        CHECK(list<char>(clGetProgramInfo, program, CL_PROGRAM_SOURCE).data() == whole);
        OK(clReleaseProgram(program));
    }
}

TEST(programs, a_build_log_has_the_programs_own_line_numbers) {
    Session s;
    const char* source = "\xEF\xBB\xBFkernel void k(image2d_msaa_t image) {\r\n\r\n  undeclared = 1;\r\n}";
    cl_program program;
    logged([&] { program = MADE(clCreateProgramWithSource(s.context, 1, &source, nullptr, &code)); });
    EQUAL(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_BUILD_PROGRAM_FAILURE);
    char log[4096];
    OK(clGetProgramBuildInfo(program, device(), CL_PROGRAM_BUILD_LOG, sizeof log, log, nullptr));
    EQUAL(count(log, "error: "), 1);
    EQUAL(count(log, ":3:3: "), 1);
    OK(clReleaseProgram(program));
}

TEST(kernel_images, programs_can_be_linked_and_come_back_from_their_binary) {
    Session s;
    const char* sources[] = {"int width(image2d_depth_t image) { return get_image_width(image); }", READERS};
    cl_program parts[2];
    for (const int part : {0, 1}) {
        parts[part] = MADE(clCreateProgramWithSource(s.context, 1, &sources[part], nullptr, &code));
        OK(clCompileProgram(parts[part], 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr));
    }
    const cl_program linked = MADE(clLinkProgram(s.context, 0, nullptr, "", 2, parts, nullptr, nullptr, &code));
    // A limit of the layer: with the device's own depth images, a linked program sees no stencil.
    const Format& f = FORMATS[lists(device_extensions(), "cl_khr_depth_images") ? 12 : 13];
    check_samples(s, s.kernel(linked, "read_image2d_depth_t"), drawn(s, f, false, false), f, 1, 1);

    const cl_program built = s.build("kernel void k(image2d_msaa_t image, global int* out) { *out = get_image_num_samples(image); }");
    const size_t size = info<size_t>(clGetProgramInfo, built, CL_PROGRAM_BINARY_SIZES);
    Bytes binary(size);
    const unsigned char* start = binary.data();
    OK(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof start, &start, nullptr));
    const cl_device_id chosen = device();
    const cl_program loaded = MADE(clCreateProgramWithBinary(s.context, 1, &chosen, &size, &start, nullptr, &code));
    OK(clBuildProgram(loaded, 0, nullptr, "", nullptr, nullptr));
    const cl_kernel kernel = s.kernel(loaded, "k");
    const cl_mem mems[] = {drawn(s, FORMATS[0], false, true), s.keep(MADE(clCreateBuffer(s.context, 0, 4, nullptr, &code)))};
    for (const int index : {0, 1}) OK(clSetKernelArg(kernel, index, sizeof(cl_mem), &mems[index]));
    s.acquire(mems[0]);
    OK(clEnqueueTask(s.queue, kernel, 0, nullptr, nullptr));
    s.release(mems[0]);
    EQUAL(*(const int*)read(s.queue, mems[1]).data(), SAMPLES);
    for (const cl_program program : {parts[0], parts[1], linked, loaded}) OK(clReleaseProgram(program));
}

TEST(programs, what_cannot_get_the_types_is_refused) {
    Session s;
    const cl_device_id chosen = device();
    for (const cl_uint kind : {0, 1, 2}) {
        // A header, OpTypeVoid, and an OpTypeImage that is plain, of depth, or multisampled.
        const cl_uint module[] = {0x07230203, 0x10000, 0, 3, 0, 0x20013, 1, 0xA0019, 2, 1, 1, kind == 1, 0, kind == 2, 0, 0, 0};
        const auto* bytes = (const unsigned char*)module;
        const size_t size = sizeof module;
        if (kind == 0) {
            // The fake driver has a code of its own for what reaches it.
            REFUSED(clCreateProgramWithIL(s.context, module, size, &code), FAKE_NATIVE_CODE);
            continue;
        }
        const std::string log = logged([&] {
            cl_int status = 0;
            REFUSED(clCreateProgramWithIL(s.context, module, size, &code), CL_INVALID_VALUE);
            REFUSED(clCreateProgramWithBinary(s.context, 1, &chosen, &size, &bytes, &status, &code), CL_INVALID_BINARY);
            EQUAL(status, CL_INVALID_BINARY);
        });
        EQUAL(count(log, "only to a program that is built from source"), 2);
    }

    const char* source = "kernel void k(IMAGE image) {}";
    const cl_program program = MADE(clCreateProgramWithSource(s.context, 1, &source, nullptr, &code));
    const auto build = [&] { EQUAL(clBuildProgram(program, 0, nullptr, "-DIMAGE=image2d_depth_t", nullptr, nullptr), CL_INVALID_BUILD_OPTIONS); };
    EQUAL(count(logged(build), "only the options name"), 1);
    OK(clReleaseProgram(program));
}

TEST(unknown_compiler, neither_extension_is_listed) {
    Session s;
    CHECK(lists(device_extensions(), "cl_khr_gl_sharing"));
    EQUAL(count(device_extensions(), "cl_khr_gl_msaa_sharing") + count(device_extensions(), "cl_khr_gl_depth_images"), 0);
    CHECK(!has_format(s.context, {CL_DEPTH, CL_FLOAT}));
    const GLuint texture = new_texture(GL_TEXTURE_2D_MULTISAMPLE);
    glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, SAMPLES, GL_RGBA8, WIDTH, HEIGHT, GL_TRUE);
    REFUSED(clCreateFromGLTexture(s.context, 0, GL_TEXTURE_2D_MULTISAMPLE, 0, texture, &code), CL_INVALID_VALUE);
}
