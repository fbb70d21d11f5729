// Draws a run whose primitives outgrew the append buffer, straight from its live clusters. There are vertices
// for every primitive that those could make, and an instance for every piece. Each vertex makes its primitive
// as the slice or project pass would, or else lies outside the picture.

#import shared/{clusters, projection, raster, records, view}
#import passes/{cut, primitives, segments}
#import draw/{line_list, strokes, surfaces}

// Whether the primitives are cut by the hyperplane.
override SLICING = false;

@group(1) @binding(2) var<storage, read> poses: array<Pose>;
@group(1) @binding(3) var<storage, read> live_clusters: array<vec4u>;

const NOWHERE = vec4f(2.0, 2.0, 2.0, 1.0);

struct Vertex {
    @builtin(vertex_index) index: u32,
    @builtin(instance_index) piece: u32,
}

fn segment_at(candidate: u32, is_head: bool) -> Part {
    let live = unpack_live(live_clusters[candidate >> PRIMITIVE_BITS]);
    let pose = poses[live.instance];
    if SLICING {
        let hit = test_candidate(pose, live.cluster, candidate);
        if hit == NO_HIT {
            return Part();
        }
        return Part(true, cut_segment(pose, live, hit));
    }
    let primitive = candidate & 63u;
    if primitive >= primitive_count(live.cluster) {
        return Part();
    }
    let edge = edge_of(pose, live, primitive);
    if TRAILING {
        return trail_of(edge, f32(pose.edge_count), is_head);
    }
    return Part(true, edge);
}

// The odd instances of a trail are its head.
fn stroke_at(candidate: u32, instance: u32) -> Clipped {
    let whole = segment_at(candidate, (instance & 1u) != 0u);
    var piece = whole;
    if CURVED {
        piece = piece_of(curve_of(whole.segment), instance >> u32(TRAILING));
    }
    var clipped = clip_piece(piece.segment);
    clipped.shows &= whole.exists && piece.exists;
    return clipped;
}

@vertex
fn overflow_line_vertex(vertex: Vertex) -> Line {
    let clipped = stroke_at(vertex.index / 6u, vertex.piece);
    var line = line_corner(clipped.stroke, vertex.index);
    line.position = select(NOWHERE, line.position, clipped.shows);
    return line;
}

@vertex
fn overflow_listed_vertex(vertex: Vertex) -> ListedLine {
    let clipped = stroke_at(vertex.index / 2u, vertex.piece);
    var line = listed_end(line_end(clipped.stroke, run_of(clipped.stroke), (vertex.index & 1u) != 0u));
    line.position = select(NOWHERE, line.position, clipped.shows);
    return line;
}

@vertex
fn overflow_tube_vertex(vertex: Vertex) -> Tube {
    let clipped = stroke_at(vertex.index / 6u, vertex.piece);
    var tube = tube_corner(clipped.stroke, vertex.index);
    tube.position = select(NOWHERE, tube.position, clipped.shows);
    return tube;
}

@vertex
fn overflow_surface_vertex(vertex: Vertex) -> Surface {
    let candidate = vertex.index / 3u;
    let live = unpack_live(live_clusters[slot_of_candidate(candidate)]);
    let pose = poses[live.instance];
    var triangle: Triangle;
    var exists: bool;
    if SLICING {
        let hit = test_candidate(pose, live.cluster, candidate);
        exists = hit != NO_HIT;
        if exists {
            triangle = cut_triangle(pose, live, hit);
        }
    } else {
        exists = is_glass(live.cluster, candidate & 63u);
        if exists {
            triangle = face_of(pose, live, candidate & 63u);
        }
    }
    var surface = subdivide(triangle, vertex.piece, vertex.index % 3u);
    surface.position = select(NOWHERE, surface.position, exists);
    return surface;
}
