attribute vec2 corner;
uniform vec4 middle, across, up;
varying vec3 place;

void main() {
    place = (middle + corner.x * across + corner.y * up).xyz;
    gl_Position = vec4(corner, 0.0, 1.0);
}
