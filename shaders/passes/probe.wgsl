// The probe: a sink that looks for what lies at the middle of the job's window.
//
// Every step runs twice. The first run finds the best score; in the second, only the primitive with
// that score writes `probe_hit`. Surfaces go first, so that they can hide strokes.

#import shared/{math, projection, records, shading, view}
#import passes/{primitives, work}

fn probe_point() -> vec2f {
    return 0.5 * (job.window.xy + job.window.zw);
}

fn claim(point: vec4f, direction: vec4f, value: f32, origin: Origin) {
    if atomicExchange(&queue.frame.claimed, 1u) == 0u {
        let space = frame_and_bend(to_space(point));
        queue.frame.probe_hit = ProbeHit(
            point,
            direction,
            origin.instance,
            origin.source,
            job.params.layer,
            value,
            space.xyz / space.w,
            w_depth_at(point.w),
        );
    }
}

// `divisors` are the clip-space w of the stroke's ends.
fn probe_stroke(stroke: Stroke, segment: Segment, divisors: vec2f) {
    let along = stroke.b.xy - stroke.a.xy;
    let t = saturate(dot(probe_point() - stroke.a.xy, along) / max(dot(along, along), 1e-12));
    let nearest = mix(stroke.a, stroke.b, t);
    let radius = radius_of(nearest.w);
    let gap = max(distance(nearest.xy, probe_point()) - radius, 0.0);
    let reach = 0.5 * (job.window.z - job.window.x) - 1.42 * job.params.radius;
    let depth = nearest.z + depth_offset(nearest.z, radius + job.params.depth_bias + 2.0 * gap);
    if gap > reach || pack_depth(depth, 1.0) < atomicLoad(&queue.frame.best_surface) {
        return;
    }
    // The smallest gap wins, and among strokes that cover the point, the nearest.
    let score = ((255u - u32(ceil(254.0 * gap / reach))) << 24u) | (pack_depth(nearest.z, 0.0) >> 8u);
    if score >= atomicMax(&queue.frame.best_stroke, score) {
        let along_edge = t * divisors.x / mix(divisors.y, divisors.x, t);
        claim(
            mix(segment.a, segment.b, along_edge),
            segment.direction,
            mix(segment.values.x, segment.values.y, along_edge),
            segment.origin,
        );
    }
}

// Of a section, or of a shrunken cell.
fn probe_triangle(triangle: Triangle) {
    let p = triangle.a;
    let q = triangle.b;
    let r = triangle.c;
    let points = mat3x4f(
        vec4f(p.position, corner_w(p.value)),
        vec4f(q.position, corner_w(q.value)),
        vec4f(r.position, corner_w(r.value)),
    );
    let n = job.subdivisions;
    let aim = canvas_to_ndc(probe_point());
    for (var piece = 0u; piece < n * n; piece += 1u) {
        let corners = mat3x3f(piece_corner(n, piece, 0u), piece_corner(n, piece, 1u), piece_corner(n, piece, 2u));
        let clip = transpose(mat3x4f(
            to_clip(points * corners[0]),
            to_clip(points * corners[1]),
            to_clip(points * corners[2]),
        ));

        // The blend of the corners that lands on the aim, found without dividing by a w that may be negative.
        let size = max4(vec4f(abs(clip[3]), 1.0 / HUGE));
        let blend = cross((clip[0] - aim.x * clip[3]) / size, (clip[1] - aim.y * clip[3]) / size);
        let sum = blend.x + blend.y + blend.z;
        let weights = blend / select(sum, 1.0, sum == 0.0);
        let z = dot(clip[2], weights);
        let w = dot(clip[3], weights);
        if sum == 0.0 || any(weights < vec3f(-1e-5)) || z < 0.0 || z > w || (points * corners[0]).w > view.w_limit {
            continue;
        }
        let score = pack_depth(z / w, 0.0);
        if score >= atomicMax(&queue.frame.best_surface, score) && atomicLoad(&queue.frame.best_stroke) == 0u {
            let own = corners * weights;
            let value = select(dot(vec3f(p.value, q.value, r.value), own), NO_VALUE, job.params.layer == CELLS);
            claim(points * own, vec4f(), value, Origin(p.instance, p.source, 0u));
        }
    }
}
