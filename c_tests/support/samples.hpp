// Reads every sample of a multisample texture with a shader. Desktop GL 3.3.
#ifndef TEST_SAMPLES_HPP
#define TEST_SAMPLES_HPP

#include <gl/gl_headers.h>

#include <string>
#include <vector>

// The bits of four channels for each texel: all layers of sample 0, then of sample 1, and so on.
// `vector` is the GLSL type of a texel.
inline std::vector<GLuint> read_samples(GLenum target, GLuint texture, std::string vector,
                                        int width, int height, int layers, int samples) {
    const bool is_array = target == GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
    const std::string sources[] = {
        "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * "
        "4 - 1, 0, 1); }",
        "#version 330\nuniform " + vector.substr(0, vector.size() - 4) +
            (is_array ? "sampler2DMSArray" : "sampler2DMS") +
            " image; uniform ivec2 which; out uvec4 bits; void main() { bits = " +
            (vector == "vec4" ? "floatBitsToUint" : "uvec4") + "(texelFetch(image, " +
            (is_array ? "ivec3(gl_FragCoord.xy, which.y)" : "ivec2(gl_FragCoord.xy)") +
            ", which.x)); }"};
    const GLuint program = glCreateProgram();
    for (int stage = 0; stage < 2; stage++) {
        const GLuint shader = glCreateShader(stage ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        const char *text = sources[stage].c_str();
        glShaderSource(shader, 1, &text, nullptr);
        glCompileShader(shader);
        glAttachShader(program, shader);
        glDeleteShader(shader);
    }
    glLinkProgram(program);
    glUseProgram(program);

    GLuint canvas, framebuffer, vertices;
    glGenRenderbuffers(1, &canvas);
    glBindRenderbuffer(GL_RENDERBUFFER, canvas);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA32UI, width, height);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, canvas);
    glGenVertexArrays(1, &vertices);
    glBindVertexArray(vertices);
    glBindTexture(target, texture);
    glViewport(0, 0, width, height);

    std::vector<GLuint> bits(size_t(width) * height * 4 * layers * samples);
    for (int image = 0; image < samples * layers; image++) {
        glUniform2i(glGetUniformLocation(program, "which"), image / layers, image % layers);
        glDrawArrays(GL_TRIANGLES, 0, 3);
        glReadPixels(0, 0, width, height, GL_RGBA_INTEGER, GL_UNSIGNED_INT,
                     &bits[size_t(image) * width * height * 4]);
    }
    glUseProgram(0);
    glDeleteProgram(program);
    glDeleteVertexArrays(1, &vertices);
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteRenderbuffers(1, &canvas);
    return bits;
}

#endif
