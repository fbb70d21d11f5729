// Reductions whose results later passes read as uniforms.

#import shared/{clusters, grid, math, raster_buffers, records, view}
#import passes/{extremes, lanes, transform, work}

fn measure_cluster(pose: Pose, cluster: Cluster) {
    var found = Extremes(vec4f(-HUGE), vec4f(-HUGE));
    for (var vertex = 0u; vertex < vertex_count(cluster); vertex += 1u) {
        let next = extremes_of(to_view(pose, position_of(cluster, vertex)));
        found = Extremes(max(found.high, next.high), max(found.negated_low, next.negated_low));
    }
    merge_extremes(found);
}

// The dispatch covers whole workgroups of items.
@compute @workgroup_size(WORKGROUP)
fn measure_groups(thread: Thread) {
    let strides = (arrayLength(&items) + WORKGROUP - 1u) / WORKGROUP;
    let share = share_of(thread, strides * WORKGROUP);
    // Neighbouring invocations take groups that lie far apart, so that the extremes are soon nearly known.
    let index = (reverseBits(share.slot) >> 26u) * strides + share.slot / WORKGROUP;
    if !share.busy || index >= arrayLength(&items) {
        return;
    }
    let item = items[index];
    let pose = pose_of(item.x);
    merge_extremes(extremes_of(to_view(pose, position_of(cluster_of(item.y, 0u), 0u))));
    if !may_exceed_extremes(box_to_view(pose, box_at(item.y))) {
        return;
    }
    let count = cluster_count(item.y);
    for (var cluster = share.lane; cluster < count; cluster += LANES) {
        if may_exceed_extremes(box_to_view(pose, box_at(header_row(item.y, cluster)))) {
            measure_cluster(pose, cluster_of(item.y, cluster));
        }
    }
}

// Samples that one invocation of `measure_density` reads.
const DENSITY_RUN = 64u;

@compute @workgroup_size(WORKGROUP)
fn measure_density(thread: Thread) {
    let samples = u32(view.canvas.x) * u32(view.canvas.y);
    let index = thread_index(thread, (samples + DENSITY_RUN - 1u) / DENSITY_RUN);
    let first = (index - thread.local) * DENSITY_RUN + thread.local;
    var densest = 0u;
    var covered = 0u;
    var log_sum = 0u;
    for (var k = 0u; k < DENSITY_RUN; k += 1u) {
        let sample = first + k * WORKGROUP;
        let count = select(0u, atomicLoad(&accumulation[min(sample, samples - 1u)]), sample < samples);
        densest = max(densest, count);
        covered += u32(count != 0u);
        log_sum += 32u - countLeadingZeros(count);
    }
    if covered != 0u {
        atomicMax(&queue.frame.densest, densest);
        atomicAdd(&queue.frame.covered, covered);
        atomicAdd(&queue.frame.log_sum, log_sum);
    }
}

fn depth_of(space: vec3f) -> f32 {
    let clip = view.clip_from_space * vec4f(space, 1.0);
    return select(1.0, saturate(clip.z / clip.w), clip.w > 0.0);
}

// Puts what has been found so far into the form in which passes use it.
@compute @workgroup_size(1)
fn publish_measures() {
    let known = known_extremes();
    let depth = known.high.w + known.negated_low.w;
    let w_depth = select(vec2f(0.0, 0.75), vec2f(1.0, known.negated_low.w) / depth, depth > view.flat_w);
    let scale = select(1.0, view.steady_radius / extreme(8u), extreme(8u) > 0.0);

    // The ramp is nearly linear below the typical count, and ends at the greatest or well above the typical.
    let typical = exp2(f32(atomicLoad(&queue.frame.log_sum)) / max(f32(atomicLoad(&queue.frame.covered)), 1.0));
    let greatest = clamp(f32(atomicLoad(&queue.frame.densest)), typical, 24.0 * typical);
    let density = vec2f(1.0 / typical, 1.0 / log2(1.0 + greatest / typical));
    let center = 0.5 * (known.high.xyz - known.negated_low.xyz);
    let toward_eye = view.toward_eye * max(extreme(8u), 0.0);
    let ends = vec2f(depth_of(center - toward_eye), depth_of(center + toward_eye));
    let nearness = select(vec2f(0.0, 0.75), vec2f(1.0, -ends.x) / (ends.y - ends.x), ends.y - ends.x > 1e-7);
    queue.frame.measured = Measured(center, scale, w_depth, density, nearness);
}
