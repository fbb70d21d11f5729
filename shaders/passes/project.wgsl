// The project pass: the edges and faces of live clusters go from 4D to 3D, and on to the sink.

#import shared/{clusters, grid, view}
#import passes/{lanes, primitives, segments, sink, work}

fn project_trail(edge: Segment, edge_count: f32) {
    for (var head = 0u; head < 2u; head += 1u) {
        let part = trail_of(edge, edge_count, head == 1u);
        if part.exists {
            project_segment(part.segment);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn project_edges(thread: Thread) {
    let share = share_of(thread, queue.counters.live);
    let live = live_at(share.slot);
    let pose = pose_of(live.instance);
    var edge = share.lane;
    if !share.busy || edge >= primitive_count(live.cluster) {
        return;
    }
    loop {
        if TRAILING {
            project_trail(edge_of(pose, live, edge), f32(pose.edge_count));
        } else {
            project_segment(edge_of(pose, live, edge));
        }
        continuing {
            edge += LANES;
            break if edge >= primitive_count(live.cluster);
        }
    }
}

// Triangles of faces stay in view space, and are subdivided when drawn. A lane for each.
@compute @workgroup_size(WORKGROUP)
fn project_faces(thread: Thread) {
    let share = share_of(thread, queue.counters.live);
    let live = live_at(share.slot);
    let pose = pose_of(live.instance);
    if share.busy && is_glass(live.cluster, share.lane) {
        emit_triangle(atomicAdd(&queue.counters.records, 1u), face_of(pose, live, share.lane));
    }
}
