// The slice pass: edges become points, triangles segments, and tetrahedra one or two triangles.
//
// `find_hits` tests every primitive of the live clusters with a few bit operations and appends those
// that are cut. `cut_hits` then does the arithmetic with every invocation busy.
//
// A hit is the cluster's slot in the batch (21 bits), the primitive (6), which half of a
// quadrilateral it is (1), and which corners are above the hyperplane (4).

#import shared/{clusters, color, grid, math, records, view}
#import passes/{batch, probe, segments, sink, transform, work}

// Corners of each primitive: 2, 3 or 4.
override CORNERS = 2u;

var<workgroup> lane_sides: array<vec4u, WORKGROUP>;
var<workgroup> workgroup_hits: atomic<u32>;
var<workgroup> first_hit: u32;

// For four primitives, 1 where the corner in the low byte is above the hyperplane.
fn corner_sides(sides: vec4u, corners: vec4u) -> vec4u {
    let odd_word = (corners & vec4u(32u)) != vec4u();
    let low = select(sides.xxxx, sides.yyyy, odd_word);
    let high = select(sides.zzzz, sides.wwww, odd_word);
    return (select(low, high, (corners & vec4u(64u)) != vec4u()) >> (corners & vec4u(31u))) & vec4u(1u);
}

// For four primitives, a bit for each corner that is above.
fn cases_of(sides: vec4u, corners: vec4u) -> vec4u {
    var cases = corner_sides(sides, corners) | (corner_sides(sides, corners >> vec4u(8u)) << vec4u(1u));
    if CORNERS > 2u {
        cases |= corner_sides(sides, corners >> vec4u(16u)) << vec4u(2u);
    }
    if CORNERS > 3u {
        cases |= corner_sides(sides, corners >> vec4u(24u)) << vec4u(3u);
    }
    return cases;
}

// The hits that each case makes: none, one, or two for the halves of a quadrilateral.
fn hits_of(cases: vec4u) -> vec4u {
    let table = select(select(0x14u, 0x1554u, CORNERS == 3u), 0x16696994u, CORNERS == 4u);
    return (vec4u(table) >> (2u * cases)) & vec4u(3u);
}

// Returns the index of an invocation's first hit. On a GPU a workgroup adds to the shared counter only once.
// Chrome's compiler allows no early return before a barrier, even in a branch that an override disables.
fn reserve_hits(count: u32, local: u32) -> u32 {
    var first = 0u;
    if LANES > 1u {
        let before = atomicAdd(&workgroup_hits, count);
        workgroupBarrier();
        if local == 0u {
            first_hit = atomicAdd(&queue.counters.hits, atomicLoad(&workgroup_hits));
        }
        workgroupBarrier();
        first = first_hit + before;
    } else if count != 0u {
        first = atomicAdd(&queue.counters.hits, count);
    }
    return first;
}

@compute @workgroup_size(WORKGROUP)
fn find_hits(thread: Thread) {
    load_uniforms();
    let share = share_of(thread);
    let live = live_in_batch(share.slot);
    var sides = sides_of_lane(
        pose_of(live.instance),
        live.cluster,
        share.lane + prefetch(live.cluster, sources_row(live.cluster), share.lane),
    );
    if LANES > 1u {
        lane_sides[thread.local] = sides;
        if thread.local == 0u {
            atomicStore(&workgroup_hits, 0u);
        }
        workgroupBarrier();
        for (var other = 1u; other < LANES; other += 1u) {
            sides |= lane_sides[thread.local ^ other];
        }
    }

    // A bit for each primitive that is cut. Those that pad a cluster have equal corners, and never are.
    var cut = vec2u();
    var count = 0u;
    var row = share.lane;
    loop {
        let made = hits_of(cases_of(sides, page[live.cluster.row + row]));
        let bits = bits_of(made != vec4u()) << (4u * (row & 7u));
        cut |= select(vec2u(bits, 0u), vec2u(0u, bits), row >= 8u);
        count += made.x + made.y + made.z + made.w;
        continuing {
            row += LANES;
            break if 4u * row >= primitive_count(live.cluster);
        }
    }
    count *= u32(share.busy);
    var next = reserve_hits(count, thread.local);
    if count == 0u {
        return;
    }
    loop {
        let primitive = select(firstTrailingBit(cut.x), 32u + firstTrailingBit(cut.y), cut.x == 0u);
        let cases = cases_of(sides, vec4u(word_at(live.cluster.row, primitive)));
        let hit = (share.slot << 11u) | (primitive << 5u) | cases.x;
        hits[next] = hit;
        if CORNERS == 4u && hits_of(cases).x == 2u {
            hits[next + 1u] = hit | 16u;
        }
        next += hits_of(cases).x;
        continuing {
            cut &= cut - select(vec2u(1u, 0u), vec2u(0u, 1u), cut.x == 0u);
            break if all(cut == vec2u());
        }
    }
}

// Its w is the height above the hyperplane, and exactly zero inside the tie band.
fn load_corner(pose: Pose, cluster: Cluster, vertex: u32) -> Corner {
    let point = position_of(cluster, vertex) * pose.rows + vec4f(pose.offset.xyz, pose.offset.w - view.at);
    return Corner(
        vec4f(point.xyz, select(point.w, 0.0, abs(point.w) <= pose.band)),
        value_of(pose, cluster, vertex),
    );
}

fn pick(no: Corner, yes: Corner, choice: bool) -> Corner {
    return Corner(select(no.point, yes.point, choice), select(no.value, yes.value, choice));
}

// Runs from the end that is nearer the hyperplane (the lower, if neither is), so every primitive on an edge
// finds the same point, and a far end costs no digits.
fn crossing(a: Corner, b: Corner, a_is_below: bool) -> Corner {
    let gaps = abs(vec2f(a.point.w, b.point.w));
    let from_a = gaps.x < gaps.y || (gaps.x == gaps.y && a_is_below);
    let near = pick(b, a, from_a);
    let far = pick(a, b, from_a);
    let t = min(gaps.x, gaps.y) / max(gaps.x + gaps.y, 1.0 / HUGE);
    return Corner(
        vec4f(near.point.xyz + (far.point.xyz - near.point.xyz) * t, view.at),
        near.value + (far.value - near.value) * t,
    );
}

// The corners in an order that starts with the side that has fewer of them (above, in a tie), and
// whose parity makes the section of a tetrahedron face outward.
fn corner_order(above: u32, mirrored: bool) -> vec4u {
    let every = (1u << CORNERS) - 1u;
    let inverted = 2u * countOneBits(above) > CORNERS;
    let minority = select(above, every ^ above, inverted);
    let i = firstTrailingBit(minority);
    let j = firstTrailingBit(select(every ^ minority, minority ^ (1u << i), countOneBits(minority) == 2u));
    let rest = 15u ^ (1u << i) ^ (1u << j);
    let last = vec2u(firstTrailingBit(rest), firstLeadingBit(rest));
    let odd = ((i + j + u32(j > i)) & 1u) != 0u;
    return vec4u(i, j, select(last, last.yx, CORNERS == 4u && (odd != (inverted != mirrored))));
}

@compute @workgroup_size(WORKGROUP)
fn cut_hits(thread: Thread) {
    load_uniforms();
    let count = atomicLoad(&queue.counters.hits);
    let index = thread_index(thread, count);
    let hit = hits[min(index, count - 1u)];
    let live = live_in_batch(hit >> 11u);
    let primitive = (hit >> 5u) & 63u;
    let above = hit & 15u;
    let pose = pose_of(live.instance);
    if index >= count {
        return;
    }
    let origin = Origin(live.instance, source_of(live.cluster, primitive), pose.tint);

    let order = corner_order(above, pose.mirrored != 0u);
    let vertices = (vec4u(word_at(live.cluster.row, primitive)) >> (8u * order)) & vec4u(0xffu);
    let inverted = 2u * countOneBits(above) > CORNERS;
    let a = load_corner(pose, live.cluster, vertices.x);
    let b = load_corner(pose, live.cluster, vertices.y);
    if CORNERS == 2u {
        let point = crossing(a, b, false);
        emit_cut(index, point, point, origin, b.point - a.point);
        return;
    }
    let c = load_corner(pose, live.cluster, vertices.z);
    if CORNERS == 3u {
        let p = crossing(a, b, inverted);
        let q = crossing(a, c, inverted);
        emit_cut(index, p, q, origin, q.point - p.point);
        return;
    }
    let d = load_corner(pose, live.cluster, vertices.w);

    // A triangle is ab, ac, ad. A quadrilateral is ac, ad, bd and then ac, bd, bc.
    let quad = countOneBits(above) == 2u;
    let second = (hit & 16u) != 0u;
    let p = crossing(a, pick(b, c, quad), inverted);
    let q = crossing(pick(a, b, second), pick(c, d, quad), inverted);
    let r = crossing(pick(a, b, quad), pick(d, c, second), inverted);
    if SINK == TO_PROBE {
        probe_triangle(p, q, r, origin);
        return;
    }

    // The tetrahedron's normal stays accurate however thin its section is.
    let turned = tetrahedron_normal(a.point, b.point, c.point, d.point);
    let outward = select(turned, -turned, inverted);
    let normal = pack4x8snorm(unit(vec4f(outward.xyz, 0.0)));
    let own = color_of(live.cluster, primitive);
    let in_bulk = (pose.rows * outward) * unpack_bfloat16(pose.semi_axes);
    let color = resolve_color(pose, p.value, select(own, color_of_normal(in_bulk), own == 0u));
    store_vertex(index, 3u, 0u, SectionVertex(p.point.xyz, p.value, normal, color, origin.instance, origin.source));
    store_vertex(index, 3u, 1u, SectionVertex(q.point.xyz, q.value, normal, color, origin.instance, origin.source));
    store_vertex(index, 3u, 2u, SectionVertex(r.point.xyz, r.value, normal, color, origin.instance, origin.source));
}

// A point or a segment of the section.
fn emit_cut(index: u32, p: Corner, q: Corner, origin: Origin, direction: vec4f) {
    if SINK != TO_VERTICES {
        project_segment(Segment(p.point, q.point, vec2f(p.value, q.value), origin, direction));
        return;
    }
    store_vertex(
        index,
        CORNERS - 1u,
        0u,
        SectionVertex(p.point.xyz, p.value, 0u, origin.tint, origin.instance, origin.source),
    );
    if CORNERS == 3u {
        store_vertex(
            index,
            2u,
            1u,
            SectionVertex(q.point.xyz, q.value, 0u, origin.tint, origin.instance, origin.source),
        );
    }
}
