// The layout of a group of clusters in a page of 16-byte rows; src/accel/clusters/layout.rs writes it.
//
//   group    box, contents, a header for each cluster, supports, a block for each cluster
//   header   box, contents
//   box      centre, extent
//   supports for each of 81 directions, a byte for each cluster; see src/accel/clusters/supports.rs
//   block    corners (a byte each, four to a primitive), positions, sources; then vertex ids if
//            the mesh moves, and values, colours and normals if it has them
//
// A module that imports this declares `page`, because the refit pass writes it and the others only read it.

#import shared/math

const HEADER_ROWS = 3u;
const WORD_ROWS = 16u;
const HAS_IDS = 0x10000u;
const HAS_VALUES = 0x20000u;
const HAS_COLORS = 0x40000u;
const HAS_NORMALS = 0x80000u;

struct Cluster {
    // The first row of its block.
    row: u32,
    // The vertex count (a multiple of eight), the primitive count in the second byte, and flags.
    contents: u32,
}

fn vertex_count(cluster: Cluster) -> u32 {
    return cluster.contents & 0xffu;
}

fn primitive_count(cluster: Cluster) -> u32 {
    return (cluster.contents >> 8u) & 0xffu;
}

fn positions_row(cluster: Cluster) -> u32 {
    return cluster.row + WORD_ROWS;
}

fn sources_row(cluster: Cluster) -> u32 {
    return positions_row(cluster) + vertex_count(cluster);
}

fn ids_row(cluster: Cluster) -> u32 {
    return sources_row(cluster) + WORD_ROWS;
}

fn values_row(cluster: Cluster) -> u32 {
    return ids_row(cluster) + select(0u, vertex_count(cluster) / 4u, (cluster.contents & HAS_IDS) != 0u);
}

fn colors_row(cluster: Cluster) -> u32 {
    return values_row(cluster) + select(0u, vertex_count(cluster) / 4u, (cluster.contents & HAS_VALUES) != 0u);
}

fn header_row(group: u32, cluster: u32) -> u32 {
    return group + HEADER_ROWS * (cluster + 1u);
}

// The line of a group's supports for a direction whose components are -1, 0 or 1.
fn supports_row(group: u32, count: u32, direction: vec4f) -> u32 {
    return header_row(group, count) + u32(40.0 + dot(direction, vec4f(1.0, 3.0, 9.0, 27.0))) * ((count + 15u) / 16u);
}

fn word_at(row: u32, index: u32) -> u32 {
    return page[row + index / 4u][index % 4u];
}

fn box_at(row: u32) -> Box {
    return Box(bitcast<vec4f>(page[row]), bitcast<vec4f>(page[row + 1u]));
}

fn cluster_count(group: u32) -> u32 {
    return page[group + 2u].x;
}

fn cluster_of(group: u32, index: u32) -> Cluster {
    let contents = page[header_row(group, index) + 2u].xy;
    return Cluster(group + contents.x, contents.y);
}

fn position_of(cluster: Cluster, vertex: u32) -> vec4f {
    return bitcast<vec4f>(page[positions_row(cluster) + vertex]);
}

fn corners_of(cluster: Cluster, primitive: u32) -> vec4u {
    return (vec4u(word_at(cluster.row, primitive)) >> vec4u(0u, 8u, 16u, 24u)) & vec4u(0xffu);
}

fn source_of(cluster: Cluster, primitive: u32) -> u32 {
    return word_at(sources_row(cluster), primitive);
}

// Zero if the mesh has no colours.
fn color_of(cluster: Cluster, primitive: u32) -> u32 {
    if (cluster.contents & HAS_COLORS) == 0u {
        return 0u;
    }
    return word_at(colors_row(cluster), primitive);
}

// Four bfloat16s, in a cluster that `HAS_NORMALS`.
fn packed_normal_of(cluster: Cluster, vertex: u32) -> vec2u {
    let pair = page[colors_row(cluster) + select(0u, WORD_ROWS, (cluster.contents & HAS_COLORS) != 0u) + vertex / 2u];
    return select(pair.xy, pair.zw, vertex % 2u == 1u);
}
