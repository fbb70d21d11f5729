// Turns counters into indirect arguments. These are dispatches of their own because a buffer cannot
// be written and read as arguments at once.

#import shared/{grid, view}
#import passes/work

struct Arguments {
    dispatch: vec3u,
    draw: vec4u,
}

@group(2) @binding(2) var<storage, read_write> arguments: Arguments;

@compute @workgroup_size(1)
fn schedule_groups() {
    load_uniforms();
    arguments.dispatch = grid(atomicLoad(&queue.counters.groups) * CULL_LANES);
}

// Closes the current batch, if any, and opens the next.
@compute @workgroup_size(1)
fn schedule_batch() {
    load_uniforms();
    let made =
        select(atomicLoad(&queue.counters.records), atomicLoad(&queue.counters.hits), job.record_per_hit != 0u);
    arguments.draw = vec4u(made * job.vertices_per_record, 1u, 0u, 0u);
    queue.frame.emitted += made;

    atomicStore(&queue.counters.hits, 0u);
    atomicStore(&queue.counters.records, 0u);
    queue.counters.first += queue.counters.count;
    queue.counters.count = min(atomicLoad(&queue.counters.clusters) - queue.counters.first, job.batch);
    arguments.dispatch = grid(queue.counters.count * job.lanes);
}

@compute @workgroup_size(1)
fn schedule_hits() {
    load_uniforms();
    arguments.dispatch = grid(atomicLoad(&queue.counters.hits));
}

// Arguments that draw everything accumulated, as far as the buffer holds it.
@compute @workgroup_size(1)
fn schedule_section() {
    load_uniforms();
    let corners = job.vertices_per_record;
    arguments.draw = vec4u(min(queue.frame.emitted, job.capacity) * corners, 1u, 0u, 0u);
}
