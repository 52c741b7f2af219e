#if defined(GL_FRAGMENT_PRECISION_HIGH) || __VERSION__ >= 300
#define BEST highp
#else
#define BEST mediump
#endif
precision BEST float;

uniform BEST SAMPLER source;
uniform int channel;
varying vec3 place;

vec4 color(vec4 texel) {
    return texel;
}

// Brings `size` nearer to the range of 1 to 2, by a `power` of 2 to the `bits`.
void scale(inout float size, inout float exponent, float power, float bits) {
    if (size >= power) {
        size *= 1.0 / power;
        exponent += bits;
    } else if (size < 2.0 / power) {
        size *= power;
        exponent -= bits;
    }
}

// Takes the first eight bits off a binary fraction.
float take_byte(inout float fraction) {
    float taken = 0.0;
    for (int i = 0; i < 8; i++) {
        float bit = step(0.5, fraction);
        fraction = fraction * 2.0 - bit;
        taken = taken * 2.0 + bit;
    }
    return taken;
}

// GLSL ES 1.00 has no bit operations, but every step here is exact. Subnormals become zero.
// log2 and exp2 need not be exact, and on an emulated ARMv7, llvmpipe's floor does nothing.
vec4 bytes(vec4 texel) {
    float value = channel == 0 ? texel.r : channel == 1 ? texel.g : channel == 2 ? texel.b : texel.a;
    float size = abs(value);
    float exponent = -127.0;
    float fraction = 0.0;
    if (!(size <= 3.4028234e38)) {
        exponent = 128.0;
        fraction = size > 0.0 ? 0.0 : 0.5;
    } else if (size >= 1.17549435e-38) {
        exponent = 0.0;
        scale(size, exponent, 4294967296.0 * 4294967296.0, 64.0);
        scale(size, exponent, 4294967296.0, 32.0);
        scale(size, exponent, 65536.0, 16.0);
        scale(size, exponent, 256.0, 8.0);
        scale(size, exponent, 16.0, 4.0);
        scale(size, exponent, 4.0, 2.0);
        scale(size, exponent, 2.0, 1.0);
        fraction = size - 1.0;
    }
    float rest = (exponent + 127.0) / 512.0 + (value < 0.0 ? 0.5 : 0.0);
    vec4 result;
    result.a = take_byte(rest);
    rest += fraction * 0.5;
    result.b = take_byte(rest);
    result.g = take_byte(rest);
    result.r = take_byte(rest);
    return result / 255.0;
}

void main() {
    RESULT = WRITE(LOOK_UP(source, PLACE));
}
