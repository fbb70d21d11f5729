// Turns counters into indirect arguments. These are dispatches of their own because a buffer cannot
// be written and read as arguments at once.

#import shared/{grid, view}
#import passes/work

// Of each pair, one does the work and the other is empty: the second, unless a list has overflowed.
struct Arguments {
    dispatch: vec3u,
    overflow_dispatch: vec3u,
    draw: vec4u,
    overflow_draw: vec4u,
}

@group(2) @binding(2) var<storage, read_write> arguments: Arguments;

// After culling. It also resets the counters.
@compute @workgroup_size(1)
fn schedule_clusters() {
    queue.counters.live = atomicExchange(&queue.counters.kept, 0u);
    atomicStore(&queue.counters.hits, 0u);
    atomicStore(&queue.counters.records, 0u);
    atomicStore(&queue.counters.pieces, 1u);
    arguments.dispatch = grid(queue.counters.live * job.lanes);
}

@compute @workgroup_size(1)
fn schedule_hits() {
    let hits = atomicLoad(&queue.counters.hits);
    let fits = hits <= job.hit_capacity;
    arguments.dispatch = grid(select(0u, hits, fits));
    arguments.overflow_dispatch = grid(select(queue.counters.live * job.slots, 0u, fits));
}

// After a run has appended its records.
@compute @workgroup_size(1)
fn schedule_draw() {
    let made =
        select(atomicLoad(&queue.counters.records), atomicLoad(&queue.counters.hits), job.record_per_hit != 0u);
    queue.frame.emitted += min(made, 0x80000000u - queue.frame.emitted);

    let fits = made <= job.capacity;
    let subdivided = job.subdivisions * job.subdivisions;
    let pieces = subdivided * atomicLoad(&queue.counters.pieces) * select(1u, 2u, job.params.layer == TRAIL);
    let candidates = select(queue.counters.live * job.slots, 0u, fits);
    arguments.draw = vec4u(select(0u, made, fits) * job.vertices_per_record, subdivided, 0u, 0u);
    arguments.overflow_draw = vec4u(candidates * job.vertices_per_record, pieces, 0u, 0u);
}

// Arguments that draw everything accumulated, as far as the buffer holds it.
@compute @workgroup_size(1)
fn schedule_section() {
    arguments.draw = vec4u(min(queue.frame.emitted, job.capacity) * job.vertices_per_record, 1u, 0u, 0u);
}
