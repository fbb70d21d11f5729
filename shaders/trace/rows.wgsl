// What rays read, as rows of 16 bytes in textures. A texture holds eight times what a storage binding
// does under the default limits.

#import shared/math
#import trace/body

const ROW_WIDTH_BITS = 13u;

@group(1) @binding(0) var top_nodes: texture_2d<u32>;
@group(1) @binding(1) var body_rows: texture_2d<u32>;
@group(1) @binding(2) var nodes: texture_2d<u32>;
@group(1) @binding(3) var tetrahedra: texture_2d<u32>;
@group(1) @binding(4) var vertices: texture_2d<u32>;
// Each mesh's colours, by tetrahedron, and then its values and its normals, by vertex.
@group(1) @binding(5) var<storage, read> attributes: array<u32>;

fn row(rows: texture_2d<u32>, index: u32) -> vec4u {
    return textureLoad(rows, vec2u(index & ((1u << ROW_WIDTH_BITS) - 1u), index >> ROW_WIDTH_BITS), 0);
}

fn float_row(rows: texture_2d<u32>, index: u32) -> vec4f {
    return bitcast<vec4f>(row(rows, index));
}

// Four children. Each row of `spans` is an axis, and each lane a child's least and greatest coordinate
// on it, in 16 bits each.
struct Node {
    spans: array<vec4u, 4>,
    links: vec4u,
}

fn node_at(rows: texture_2d<u32>, node: u32) -> Node {
    let first = 5u * node;
    return Node(
        array(row(rows, first), row(rows, first + 1u), row(rows, first + 2u), row(rows, first + 3u)),
        row(rows, first + 4u),
    );
}

fn body_at(body: u32) -> Body {
    let first = 10u * body;
    let bulk_from_view = mat4x4f(
        float_row(body_rows, first),
        float_row(body_rows, first + 1u),
        float_row(body_rows, first + 2u),
        float_row(body_rows, first + 3u),
    );
    let material = row(body_rows, first + 6u);
    let shares = bitcast<vec3f>(material.xyz);
    let own = row(body_rows, first + 7u);
    let firsts = row(body_rows, first + 8u);
    let last = row(body_rows, first + 9u);
    return Body(
        bulk_from_view,
        float_row(body_rows, first + 4u),
        float_row(body_rows, first + 5u),
        MaterialRecord(shares.x, shares.y, shares.z, material.w),
        own.x,
        bitcast<f32>(own.y),
        bitcast<f32>(own.z),
        own.w,
        firsts.x,
        firsts.y,
        firsts.z,
        firsts.w,
        bitcast<f32>(last.x),
        bitcast<f32>(last.y),
        last.z,
    );
}

fn corner_ids(body: Body, tetrahedron: u32) -> vec4u {
    return row(tetrahedra, body.first_tetrahedron + tetrahedron);
}

fn corners_of(body: Body, tetrahedron: u32) -> mat4x4f {
    let ids = corner_ids(body, tetrahedron) + body.first_vertex;
    return mat4x4f(
        float_row(vertices, ids.x),
        float_row(vertices, ids.y),
        float_row(vertices, ids.z),
        float_row(vertices, ids.w),
    );
}

fn normal_at(word: u32) -> vec4f {
    return unpack_bfloat16(vec2u(attributes[word], attributes[word + 1u]));
}

// Of a smooth mesh, in bulk space.
fn normals_of(body: Body, tetrahedron: u32) -> mat4x4f {
    let words = 2u * corner_ids(body, tetrahedron) + body.first_normal;
    return mat4x4f(normal_at(words.x), normal_at(words.y), normal_at(words.z), normal_at(words.w));
}
