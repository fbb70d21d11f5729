// The plain GPU baselines: transform every vertex, then test or draw every edge.

struct Uniforms {
    view_from_object: mat4x4f,
    clip_from_space: mat4x4f,
    distance: f32,
    at: f32,
}

struct Crossing {
    position: vec3f,
    edge: u32,
}

@group(0) @binding(0) var<uniform> uniforms: Uniforms;
@group(0) @binding(1) var<storage, read> positions: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> transformed: array<vec4f>;
@group(0) @binding(3) var<storage, read> edges: array<vec2u>;
@group(0) @binding(4) var<storage, read_write> count: atomic<u32>;
@group(0) @binding(5) var<storage, read_write> crossings: array<Crossing>;

const WORKGROUP = 256u;

@compute @workgroup_size(WORKGROUP)
fn transform(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&positions) {
        transformed[id.x] = uniforms.view_from_object * positions[id.x];
    }
}

@compute @workgroup_size(WORKGROUP)
fn slice(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= arrayLength(&edges) {
        return;
    }
    let ends = edges[id.x];
    let a = transformed[ends.x];
    let b = transformed[ends.y];
    if (a.w < uniforms.at) != (b.w < uniforms.at) {
        crossings[atomicAdd(&count, 1u)] = Crossing(mix(a.xyz, b.xyz, (uniforms.at - a.w) / (b.w - a.w)), id.x);
    }
}

// To 3D, keeping w for the colour.
@compute @workgroup_size(WORKGROUP)
fn project(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&positions) {
        let view = uniforms.view_from_object * positions[id.x];
        transformed[id.x] = vec4f(view.xyz * uniforms.distance / (uniforms.distance - view.w), view.w);
    }
}

struct Varyings {
    @builtin(position) position: vec4f,
    @location(0) tone: f32,
}

@vertex
fn line_vertex(@location(0) point: vec4f) -> Varyings {
    return Varyings(uniforms.clip_from_space * vec4f(point.xyz, 1.0), 0.5 + 0.5 * point.w);
}

@fragment
fn line_fragment(varyings: Varyings) -> @location(0) vec4f {
    return vec4f(varyings.tone, 0.7, 1.0 - varyings.tone, 1.0);
}

@fragment
fn density_fragment() -> @location(0) vec4f {
    return vec4f(1.0);
}
