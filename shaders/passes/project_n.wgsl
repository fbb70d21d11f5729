// N-dimensional vertices down to 4D, into the buffer that refit.wgsl gathers from. The pose, the basis
// and every perspective are one projective map; src/math/ndim/descent.rs says why.

#import shared/grid

// A vertex's coordinates come in this many fours, padded with zeros.
override QUADS = 6u;

struct ProjectionN {
    // From each four coordinates to x, y, z and w, and to the divisor.
    blocks: array<mat4x4f, 6>,
    recession: array<vec4f, 6>,
    // Where the mean of the vertices lands, from the centre of the 4D bounds.
    origin: vec4f,
}

@group(0) @binding(0) var<uniform> projection: ProjectionN;
// From the mean of the vertices, in radii of the mesh.
@group(0) @binding(1) var<storage, read> coordinates: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> positions: array<vec4f>;

@compute @workgroup_size(WORKGROUP)
fn project_n(thread: Thread) {
    let vertex = thread_index(thread, arrayLength(&positions));
    if vertex >= arrayLength(&positions) {
        return;
    }
    var sum = vec4f();
    var divisor = 1.0;
    for (var quad = 0u; quad < QUADS; quad += 1u) {
        let four = coordinates[vertex * QUADS + quad];
        sum += projection.blocks[quad] * four;
        divisor += dot(projection.recession[quad], four);
    }
    positions[vertex] = projection.origin + sum / divisor;
}
