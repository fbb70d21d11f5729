// The host's own geometry: a box for each instance.

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

const CENTERS = array(vec3f(0.0, -1.3, 0.0), vec3f(-1.25, 0.0, 0.0), vec3f(1.0, -0.6, 1.25), vec3f(2.0, 0.0, -1.2));
const HALF_SIZES = array(vec3f(2.9, 0.05, 1.6), vec3f(0.13, 1.25, 0.13), vec3f(0.13, 0.65, 0.13), vec3f(0.13, 1.25, 0.13));
const SQUARE = array(vec2f(-1, -1), vec2f(1, -1), vec2f(1, 1), vec2f(-1, -1), vec2f(1, 1), vec2f(-1, 1));

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) box: u32) -> Corner {
    let axis = index / 12u;
    let side = select(-1.0, 1.0, index % 12u < 6u);
    var normal = vec3f();
    normal[axis] = side;
    let across = SQUARE[index % 6u];
    let corner = normal + normal.zxy * across.x + abs(normal.yzx) * across.y;

    let paint = select(vec3f(0.62, 0.54, 0.45), vec3f(0.03, 0.035, 0.05), box == 0u);
    let light = 0.5 + 0.5 * dot(normal, vec3f(-0.5, 0.75, 0.4));
    return Corner(clip_from_world * vec4f(CENTERS[box] + HALF_SIZES[box] * corner, 1.0), paint * light);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    return vec4f(corner.color, 1.0);
}
