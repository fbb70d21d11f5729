// Moving vertices: gathers new positions into the clusters by their vertex ids, and refits the boxes
// of clusters and groups and the mesh's own sphere.

#import shared/{clusters, grid, math, records}

// A vertex that filling added, as a blend of the mesh's own.
struct Blend {
    vertices: vec4u,
    weights: vec4f,
}

struct Motion {
    // Subtracted from each position, to bring it about the mesh's centre.
    center: vec4f,
    // The id of `positions[0]`; a mesh larger than a binding comes in several windows.
    first_vertex: u32,
    vertex_count: u32,
    mesh: u32,
}

@group(0) @binding(0) var<uniform> motion: Motion;
@group(0) @binding(1) var<storage, read> positions: array<vec4f>;
@group(0) @binding(2) var<storage, read> blends: array<Blend>;
@group(0) @binding(3) var<storage, read_write> meshes: array<MeshRecord>;
// Each workgroup's share of the mean, and its greatest distance.
@group(0) @binding(4) var<storage, read_write> shares: array<Box, WORKGROUP>;
@group(1) @binding(0) var<storage, read_write> page: array<vec4u>;
// The first row of each of the mesh's groups in this page.
@group(1) @binding(1) var<storage, read> groups: array<u32>;

// Invocations that share a cluster.
const REFIT_LANES = 8u;

fn moved(id: u32) -> vec4f {
    return positions[id - motion.first_vertex] - motion.center;
}

// A workgroup for each group.
@compute @workgroup_size(WORKGROUP)
fn gather(thread: Thread) {
    let index = thread_index(thread, arrayLength(&groups) * WORKGROUP) / WORKGROUP;
    if index >= arrayLength(&groups) {
        return;
    }
    let group = groups[index];
    for (var k = thread.local / REFIT_LANES; k < cluster_count(group); k += WORKGROUP / REFIT_LANES) {
        let cluster = cluster_of(group, k);
        for (var vertex = thread.local % REFIT_LANES; vertex < vertex_count(cluster); vertex += REFIT_LANES) {
            let id = word_at(ids_row(cluster), vertex);
            let row = positions_row(cluster) + vertex;
            if id >= motion.vertex_count {
                let blend = blends[id - motion.vertex_count];
                let a = moved(blend.vertices.x);
                let others =
                    mat3x4f(moved(blend.vertices.y) - a, moved(blend.vertices.z) - a, moved(blend.vertices.w) - a);
                page[row] = bitcast<vec4u>(a + others * blend.weights.yzw);
            } else if id - motion.first_vertex < arrayLength(&positions) {
                page[row] = bitcast<vec4u>(moved(id));
            }
        }
    }
}

var<workgroup> lows: array<vec4f, WORKGROUP>;
var<workgroup> highs: array<vec4f, WORKGROUP>;

fn store_box(row: u32, low: vec4f, high: vec4f) {
    page[row] = bitcast<vec4u>(0.5 * (low + high));
    page[row + 1u] = bitcast<vec4u>(0.5 * (high - low));
}

// A workgroup for each group.
@compute @workgroup_size(WORKGROUP)
fn refit_boxes(thread: Thread) {
    let index = thread_index(thread, arrayLength(&groups) * WORKGROUP) / WORKGROUP;
    let group = groups[min(index, arrayLength(&groups) - 1u)];
    let count = select(0u, cluster_count(group), index < arrayLength(&groups));
    var group_low = vec4f(HUGE);
    var group_high = vec4f(-HUGE);
    for (var k = thread.local; k < count; k += WORKGROUP) {
        let cluster = cluster_of(group, k);
        var low = vec4f(HUGE);
        var high = vec4f(-HUGE);
        for (var vertex = 0u; vertex < vertex_count(cluster); vertex += 1u) {
            let position = position_of(cluster, vertex);
            low = min(low, position);
            high = max(high, position);
        }
        store_box(header_row(group, k), low, high);
        group_low = min(group_low, low);
        group_high = max(group_high, high);
    }
    lows[thread.local] = group_low;
    highs[thread.local] = group_high;
    workgroupBarrier();
    if thread.local == 0u && count > 0u {
        for (var k = 1u; k < WORKGROUP; k += 1u) {
            group_low = min(group_low, lows[k]);
            group_high = max(group_high, highs[k]);
        }
        store_box(group, group_low, group_high);
    }
}

// A workgroup for each group. Supports are taken from the boxes: conservative, and no tighter than the boxes.
@compute @workgroup_size(WORKGROUP)
fn refit_supports(thread: Thread) {
    let index = thread_index(thread, arrayLength(&groups) * WORKGROUP) / WORKGROUP;
    if index >= arrayLength(&groups) {
        return;
    }
    let group = groups[index];
    let whole = box_at(group);
    let count = cluster_count(group);
    for (var number = thread.local; number < 81u; number += WORKGROUP) {
        let direction = vec4f((number / vec4u(1u, 3u, 9u, 27u)) % 3u) - 1.0;
        let per_unit = 127.5 / max(dot(abs(direction), whole.extent), 1e-35);
        var row = vec4u();
        for (var k = 0u; k < count; k += 1u) {
            let box = box_at(header_row(group, k));
            let reach = dot(direction, box.center - whole.center) + dot(abs(direction), box.extent);
            let byte = u32(clamp(reach * per_unit + 128.5, 0.0, 255.0));
            row |= select(vec4u(), vec4u(byte << (8u * (k % 4u))), vec4u(k / 4u % 4u) == vec4u(0u, 1u, 2u, 3u));
            if k % 16u == 15u || k + 1u == count {
                page[supports_row(group, count, direction) + k / 16u] = row;
                row = vec4u();
            }
        }
    }
}

// WORKGROUP workgroups for each window of positions.
@compute @workgroup_size(WORKGROUP)
fn sum_sphere(thread: Thread) {
    var sum = vec4f();
    var radius = 0.0;
    for (var k = thread.workgroup.x * WORKGROUP + thread.local; k < arrayLength(&positions); k += WORKGROUP * WORKGROUP) {
        let position = positions[k] - motion.center;
        sum += position / f32(motion.vertex_count);
        radius = max(radius, magnitude(position));
    }
    lows[thread.local] = sum;
    highs[thread.local] = vec4f(radius);
    workgroupBarrier();
    if thread.local == 0u {
        var share = Box();
        if motion.first_vertex != 0u {
            share = shares[thread.workgroup.x];
        }
        for (var k = 0u; k < WORKGROUP; k += 1u) {
            share = Box(share.center + lows[k], max(share.extent, highs[k]));
        }
        shares[thread.workgroup.x] = share;
    }
}

@compute @workgroup_size(1)
fn store_sphere() {
    var whole = Box();
    for (var k = 0u; k < WORKGROUP; k += 1u) {
        whole = Box(whole.center + shares[k].center, max(whole.extent, shares[k].extent));
    }
    meshes[motion.mesh].mean = whole.center;
    meshes[motion.mesh].radius = whole.extent.x;
}
