// The project pass: the edges and glass faces of live clusters go from 4D to 3D, and on to the sink.

#import shared/{clusters, grid, records, view}
#import passes/{batch, segments, sink, transform, work}

// Whether the edges are those of the light trail.
override TRAILING = false;

// The lit part of an edge of the circuit, whose source is its place in that circuit. Its values are
// how bright the trail is, and the head is a point of its own with a value of 2.
fn project_trail(edge: Segment, edge_count: f32) {
    let tail = min(job.params.trail.y, max(edge_count - 1.0, 0.5));
    let behind = job.params.trail.x * edge_count - f32(edge.origin.source);
    let age = select(behind, behind + edge_count, behind < 0.0);
    var lit = edge;
    lit.values = 1.0 - vec2f(age, age - 1.0) / tail;
    let range = vec2f(max(age - tail, 0.0), min(age, 1.0));
    for (var head = 0u; head <= u32(age < 1.0) && range.x <= range.y; head += 1u) {
        var part = part_of(lit, select(range, range.yy, head == 1u));
        part.values += f32(head);
        project_segment(part);
    }
}

@compute @workgroup_size(WORKGROUP)
fn project_edges(thread: Thread) {
    load_uniforms();
    let share = share_of(thread);
    let live = live_in_batch(share.slot);
    let pose = pose_of(live.instance);
    var edge = share.lane + prefetch(live.cluster, sources_row(live.cluster), share.lane);
    if !share.busy || edge >= primitive_count(live.cluster) {
        return;
    }
    loop {
        let ends = corners_of(live.cluster, edge);
        let a = to_view(pose, position_of(live.cluster, ends.x));
        let b = to_view(pose, position_of(live.cluster, ends.y));
        let values = vec2f(value_of(pose, live.cluster, ends.x), value_of(pose, live.cluster, ends.y));
        let segment = Segment(a, b, values, Origin(live.instance, source_of(live.cluster, edge), pose.tint), b - a);
        if TRAILING {
            project_trail(segment, f32(pose.edge_count));
        } else {
            project_segment(segment);
        }
        continuing {
            edge += LANES;
            break if edge >= primitive_count(live.cluster);
        }
    }
}

fn is_chosen(face: u32) -> bool {
    var chosen = job.params.face_count == 0u;
    for (var row = 0u; 4u * row < job.params.face_count; row += 1u) {
        chosen |= any(job_uniform.params.faces[row] == vec4u(face));
    }
    return chosen;
}

// Triangles of glass faces, in view space with their w for a value; they are subdivided when drawn.
// A lane for each.
@compute @workgroup_size(WORKGROUP)
fn project_faces(thread: Thread) {
    load_uniforms();
    let share = share_of(thread);
    let live = live_in_batch(share.slot);
    let pose = pose_of(live.instance);
    let face = source_of(live.cluster, share.lane);
    if !share.busy || share.lane >= primitive_count(live.cluster) || !is_chosen(face) {
        return;
    }
    let corners = corners_of(live.cluster, share.lane);
    let color = resolve_color(pose, NO_VALUE, color_of(live.cluster, share.lane));
    let slot = atomicAdd(&queue.counters.records, 1u);
    for (var corner = 0u; corner < 3u; corner += 1u) {
        let point = to_view(pose, position_of(live.cluster, corners[corner]));
        store_vertex(slot, 3u, corner, SectionVertex(point.xyz, point.w, 0u, color, live.instance, face));
    }
}
