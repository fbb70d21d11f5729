// Where the hyperplane cuts a primitive: an edge in a point, a triangle in a segment, and a tetrahedron in one
// or two triangles.
//
// A hit is the cluster's slot among the live ones (21 bits), the primitive (6), which half of a
// quadrilateral it is (1), and which corners are above the hyperplane (4).

#import shared/{clusters, color, math, records, view}
#import passes/{primitives, transform}

// Corners of each primitive: 2, 3 or 4.
override CORNERS = 2u;

const SECOND_HALF = 16u;
const NO_HIT = 0u;

fn pack_hit(slot: u32, primitive: u32, above: u32) -> u32 {
    return (slot << 11u) | (primitive << 5u) | above;
}

fn slot_of(hit: u32) -> u32 {
    return hit >> 11u;
}

fn primitive_of(hit: u32) -> u32 {
    return (hit >> 5u) & 63u;
}

// The hits that each case makes: none, one, or two for the halves of a quadrilateral.
fn hits_of(cases: vec4u) -> vec4u {
    let of_edges = select(0x10u, 0u, view.crossing < 0.0) | select(0x04u, 0u, view.crossing > 0.0);
    let table = select(select(of_edges, 0x1554u, CORNERS == 3u), 0x16696994u, CORNERS == 4u);
    return (vec4u(table) >> (2u * cases)) & vec4u(3u);
}

// Candidates number every hit that the live clusters could have. This is the slot of a candidate's cluster.
fn slot_of_candidate(candidate: u32) -> u32 {
    return candidate >> (PRIMITIVE_BITS + u32(CORNERS == 4u));
}

// A candidate's hit, or `NO_HIT`. It serves where there are more hits than their list holds.
fn test_candidate(pose: Pose, cluster: Cluster, candidate: u32) -> u32 {
    let half = candidate & u32(CORNERS == 4u);
    let primitive = (candidate >> u32(CORNERS == 4u)) & 63u;
    let corners = corners_of(cluster, primitive);
    var above = side_of(pose, position_of(cluster, corners.x)) | (side_of(pose, position_of(cluster, corners.y)) << 1u);
    if CORNERS > 2u {
        above |= side_of(pose, position_of(cluster, corners.z)) << 2u;
    }
    if CORNERS > 3u {
        above |= side_of(pose, position_of(cluster, corners.w)) << 3u;
    }
    let is_hit = primitive < primitive_count(cluster) && half < hits_of(vec4u(above)).x;
    return select(NO_HIT, pack_hit(slot_of_candidate(candidate), primitive, above) | (half * SECOND_HALF), is_hit);
}

// A point in view space, with its value.
struct Corner {
    point: vec4f,
    value: f32,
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
        near.value + (far.value - near.value) * select(t, 0.0, VALUES && view.colors.discrete != 0u),
    );
}

// Whether the side with fewer corners is the lower.
fn is_inverted(hit: u32) -> bool {
    return 2u * countOneBits(hit & 15u) > CORNERS;
}

// The corners in an order that starts with the side that has fewer of them (above, in a tie), and
// whose parity makes the section of a tetrahedron face outward.
fn corner_order(above: u32, mirrored: bool) -> vec4u {
    let every = (1u << CORNERS) - 1u;
    let inverted = is_inverted(above);
    let minority = select(above, every ^ above, inverted);
    let i = firstTrailingBit(minority);
    let j = firstTrailingBit(select(every ^ minority, minority ^ (1u << i), countOneBits(minority) == 2u));
    let rest = 15u ^ (1u << i) ^ (1u << j);
    let last = vec2u(firstTrailingBit(rest), firstLeadingBit(rest));
    let odd = ((i + j + u32(j > i)) & 1u) != 0u;
    return vec4u(i, j, select(last, last.yx, CORNERS == 4u && (odd != (inverted != mirrored))));
}

fn ordered_vertices(pose: Pose, cluster: Cluster, hit: u32) -> vec4u {
    let order = corner_order(hit & 15u, pose.mirrored != 0u);
    return (vec4u(word_at(cluster.row, primitive_of(hit))) >> (8u * order)) & vec4u(0xffu);
}

// Of an edge, whose segment is a point, or of a triangle.
fn cut_segment(pose: Pose, live: Live, hit: u32) -> Segment {
    let origin = origin_of(pose, live, primitive_of(hit));
    let vertices = ordered_vertices(pose, live.cluster, hit);
    let a = load_corner(pose, live.cluster, vertices.x);
    let b = load_corner(pose, live.cluster, vertices.y);
    let p = crossing(a, b, is_inverted(hit));
    if CORNERS == 2u {
        return Segment(p.point, p.point, vec2f(p.value), origin, b.point - a.point);
    }
    let q = crossing(a, load_corner(pose, live.cluster, vertices.z), is_inverted(hit));
    return Segment(p.point, q.point, segment_values(p.value, q.value), origin, q.point - p.point);
}

// A vertex's normal in bulk space. Where the mesh gives none, as on a ridge, the tetrahedron's stands in.
fn normal_of(cluster: Cluster, vertex: u32, flat: vec4f) -> vec4f {
    let packed = packed_normal_of(cluster, vertex);
    return select(unpack_bfloat16(packed), flat, all((packed & vec2u(0x7fff7fffu)) == vec2u()));
}

// Gives a vertex of a smooth mesh's section the normal at its place between the ends of its edge.
fn smooth_corner(pose: Pose, cluster: Cluster, corner: SectionVertex, ends: vec2u, flat: vec4f, is_plain: bool) -> SectionVertex {
    let heights = vec2f(load_corner(pose, cluster, ends.x).point.w, load_corner(pose, cluster, ends.y).point.w);
    let gaps = abs(heights) + 1.0 / HUGE;
    let in_bulk = mat2x4f(normal_of(cluster, ends.x, flat), normal_of(cluster, ends.y, flat)) * (gaps.yx / (gaps.x + gaps.y));

    // The rows of world_from_object are those of a rotation times the scales, and normals divide by the scales.
    let rows = pose.rows * view.basis;
    let scales = vec4f(magnitude(rows[0]), magnitude(rows[1]), magnitude(rows[2]), magnitude(rows[3]));
    let in_view = view.basis * unit(unit(in_bulk / unpack_bfloat16(pose.semi_axes)) * rows / scales / scales);

    var vertex = corner;
    vertex.normal = pack4x8snorm(vec4f(unit(vec4f(in_view.xyz, 0.0)).xyz, 1.0));
    vertex.color = select(corner.color, color_of_normal(in_bulk), is_plain);
    return vertex;
}

// Of a tetrahedron.
fn cut_triangle(pose: Pose, live: Live, hit: u32) -> Triangle {
    let vertices = ordered_vertices(pose, live.cluster, hit);
    let a = load_corner(pose, live.cluster, vertices.x);
    let b = load_corner(pose, live.cluster, vertices.y);
    let c = load_corner(pose, live.cluster, vertices.z);
    let d = load_corner(pose, live.cluster, vertices.w);

    // A triangle is ab, ac, ad. A quadrilateral is ac, ad, bd and then ac, bd, bc.
    let quad = countOneBits(hit & 15u) == 2u;
    let second = (hit & SECOND_HALF) != 0u;
    let inverted = is_inverted(hit);
    let p = crossing(a, pick(b, c, quad), inverted);
    let q = crossing(pick(a, b, second), pick(c, d, quad), inverted);
    let r = crossing(pick(a, b, quad), pick(d, c, second), inverted);

    // The tetrahedron's normal stays accurate however thin its section is.
    let turned = tetrahedron_normal(a.point, b.point, c.point, d.point);
    let outward = select(turned, -turned, inverted);
    let normal = pack4x8snorm(unit(vec4f(outward.xyz, 0.0)));
    let own = color_of(live.cluster, primitive_of(hit));
    let in_bulk = (pose.rows * outward) * unpack_bfloat16(pose.semi_axes);
    let color = resolve_color(pose, p.value, select(own, color_of_normal(in_bulk), own == 0u));
    let source = source_of(live.cluster, primitive_of(hit));
    let triangle = Triangle(
        SectionVertex(p.point.xyz, p.value, normal, color, live.instance, source),
        SectionVertex(q.point.xyz, q.value, normal, color, live.instance, source),
        SectionVertex(r.point.xyz, r.value, normal, color, live.instance, source),
    );
    if (live.cluster.contents & HAS_NORMALS) == 0u {
        return triangle;
    }
    let is_plain = own == 0u && pose.tint == 0u && p.value < 0.0;
    let flat = unit(in_bulk);
    let of_p = select(vertices.xy, vertices.xz, quad);
    let of_q = select(select(vertices.xz, vertices.xw, quad), vertices.yw, second);
    let of_r = select(select(vertices.xw, vertices.yw, quad), vertices.yz, second);
    return Triangle(
        smooth_corner(pose, live.cluster, triangle.a, of_p, flat, is_plain),
        smooth_corner(pose, live.cluster, triangle.b, of_q, flat, is_plain),
        smooth_corner(pose, live.cluster, triangle.c, of_r, flat, is_plain),
    );
}
