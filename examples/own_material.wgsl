// Wood: a timber for each instance, with a grain that runs another way in each cell.

@group(0) @binding(0) var<uniform> clip_from_world: mat4x4f;

const TIMBERS = array(vec3f(0.62, 0.36, 0.14), vec3f(0.5, 0.16, 0.07), vec3f(0.75, 0.6, 0.36));

// `SectionBuffer::VERTEX_LAYOUT`, less the value at location 1 and the colour at 3.
struct SectionVertex {
    @location(0) position: vec3f,
    @location(2) normal: vec4f,
    @location(4) instance: u32,
    @location(5) cell: u32,
}

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) color: vec3f,
    @location(1) across_grain: f32,
}

@vertex
fn vertex(in: SectionVertex) -> Corner {
    let normal = normalize(in.normal.xyz);
    let scatter = sin(f32(in.cell) * vec3f(1.7, 2.9, 4.3) + 1.0);
    let light = 0.1 + 0.9 * max(dot(normal, vec3f(-0.4, 0.6, 0.7)), 0.0);
    let color = TIMBERS[in.instance % 3u] * light * (0.8 + 0.2 * scatter.x);
    return Corner(clip_from_world * vec4f(in.position, 1.0), color, dot(in.position, normalize(cross(normal, scatter))));
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    let ring = sin(110.0 * corner.across_grain + 2.0 * sin(31.0 * corner.across_grain));
    return vec4f(corner.color * (0.82 + 0.18 * ring), 1.0);
}
