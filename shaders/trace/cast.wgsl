// Finds what a ray meets, through a hierarchy of 4D boxes over the bodies and one over each mesh.
//
// Each step may both open a node and test an item, so that rays that run together seldom wait for each other.

#import shared/math
#import trace/{body, rows, tetrahedron, world}

// A link is the distance on to a child node, or else this bit, a first item and a count less one.
const LEAF = 0x80000000u;
const LEAF_COUNT_BITS = 2u;
const NOTHING = 0xffffffffu;
// Two hierarchies of at most 20 levels, each of which leaves three children on the stack.
const STACK_SIZE = 128u;
// The steps that all the rays of one sample may take.
const MAX_STEPS = 60000u;

var<private> stack: array<u32, STACK_SIZE>;
var<private> steps: u32;
var<private> rays_cast: u32;

struct Ray {
    origin: vec4f,
    // Of unit length.
    direction: vec4f,
}

const FLOOR = 0xfffffffeu;

struct Hit {
    distance: f32,
    // A body's number, `FLOOR` or `NOTHING`.
    body: u32,
    tetrahedron: u32,
    weights: vec4f,
}

// A box's coordinate q, as stored, is reached at a distance of q * rate + start.
struct Course {
    rate: vec4f,
    start: vec4f,
}

fn course_of(origin: vec4f, direction: vec4f) -> Course {
    // Too slow to matter across a box, and fast enough to divide by.
    let slowest = 1e-9 * max4(abs(direction));
    let rate = 1.0 / select(direction, vec4f(slowest), abs(direction) < vec4f(slowest));
    return Course(rate / BOX_STEPS, (-BOX_ZERO / BOX_STEPS - origin) * rate);
}

// The state of a ray's traversal of one hierarchy.
struct Traversal {
    // What to look at next, or `NOTHING` at the end.
    link: u32,
    // Its part of `stack`.
    bottom: u32,
    top: u32,
}

// A coordinate x, from -1 to 1 across a hierarchy, is stored as BOX_ZERO + BOX_STEPS * x.
const BOX_ZERO = 32768.0;
const BOX_STEPS = 32760.0;

// The distances between which a ray is inside each of four boxes.
struct Overlaps {
    entry: vec4f,
    exit: vec4f,
}

fn clip_to_axis(overlaps: Overlaps, spans: vec4u, rate: f32, start: f32) -> Overlaps {
    let a = vec4f(vec4i(spans & vec4u(0xffffu))) * rate + start;
    let b = vec4f(vec4i(spans >> vec4u(16u))) * rate + start;
    return Overlaps(max(overlaps.entry, min(a, b)), min(overlaps.exit, max(a, b)));
}

// Where the ray enters each child, or `HUGE` if it does not within `range`.
fn entries(node: Node, rate: vec4f, start: vec4f, range: vec2f) -> vec4f {
    let x = clip_to_axis(Overlaps(range.xxxx, range.yyyy), node.spans[0], rate.x, start.x);
    let y = clip_to_axis(x, node.spans[1], rate.y, start.y);
    let z = clip_to_axis(y, node.spans[2], rate.z, start.z);
    let w = clip_to_axis(z, node.spans[3], rate.w, start.w);
    return select(vec4f(HUGE), w.entry, (w.entry <= w.exit) & (node.links != vec4u(NOTHING)));
}

fn pop(walk: ptr<function, Traversal>) {
    let any_left = (*walk).top > (*walk).bottom;
    (*walk).top -= u32(any_left);
    (*walk).link = select(NOTHING, stack[(*walk).top], any_left);
}

fn is_over(walk: Traversal) -> bool {
    return walk.link == NOTHING || steps >= MAX_STEPS;
}

fn is_at_leaf(walk: Traversal) -> bool {
    return walk.link >= LEAF && walk.link != NOTHING;
}

fn item_at(walk: Traversal) -> u32 {
    return (walk.link ^ LEAF) >> LEAF_COUNT_BITS;
}

// Starts a step. If the walk is at a node, it goes on to the nearest child that is met within `range`,
// and the others go on the stack.
fn visit_node(walk: ptr<function, Traversal>, rows: texture_2d<u32>, course: Course, range: vec2f) {
    steps += 1u;
    let link = (*walk).link;
    if link < LEAF {
        let node = node_at(rows, link);
        let entry = entries(node, course.rate, course.start, range);
        let met = entry < vec4f(HUGE);
        let links = node.links + select(vec4u(), vec4u(link), node.links < vec4u(LEAF));

        // Each child's place when the farthest goes first; of two that tie, the earlier lane does.
        let place = farther(entry, entry.yzwx, vec4(false, false, false, true))
            + farther(entry, entry.zwxy, vec4(false, false, true, true))
            + farther(entry, entry.wxyz, vec4(false, true, true, true));
        let slots = select(vec4u(STACK_SIZE - 1u), (*walk).top + place, met);
        stack[slots.x] = links.x;
        stack[slots.y] = links.y;
        stack[slots.z] = links.z;
        stack[slots.w] = links.w;
        (*walk).top += dot(vec4u(met), vec4u(1u));
        pop(walk);
    }
}

// Goes past one item of a leaf.
fn next_item(walk: ptr<function, Traversal>) {
    let count_mask = (1u << LEAF_COUNT_BITS) - 1u;
    if ((*walk).link & count_mask) == 0u {
        pop(walk);
    } else {
        // One more in the item's number, and one less in the count.
        (*walk).link += count_mask;
    }
}

// 1 where the other child is met, and goes before this one.
fn farther(own: vec4f, other: vec4f, wins_ties: vec4<bool>) -> vec4u {
    return vec4u((other < vec4f(HUGE)) & ((other > own) | (wins_ties & (other == own))));
}

// The first hit on a mesh that is nearer than `farthest`. The ray's origin is measured from the body's centre.
fn intersect_mesh(body: Body, ray: Ray, farthest: f32, any_hit: bool, bottom: u32) -> Hit {
    let velocity = body.bulk_from_view * ray.direction;
    let speed = max4(abs(velocity));
    let is_fastest = abs(velocity) == vec4f(speed);
    let fastest = select(select(3u, 2u, is_fastest.z), select(1u, 0u, is_fastest.x), is_fastest.x || is_fastest.y);
    let axis = vec4u(fastest) == vec4u(0u, 1u, 2u, 3u);
    let direction = select(velocity / speed, sign(velocity), axis);
    // 1 or -1: which way the ray goes along that axis.
    let heading = leading(direction, fastest).x;
    // Starting where the ray passes the centre keeps the arithmetic as fine as the mesh.
    let along = -dot(body.bulk_from_view * ray.origin, direction) / (speed * dot(direction, direction));
    let origin = body.bulk_from_view * (ray.origin + along * ray.direction);
    let past = leading(origin, fastest).x * heading;
    let start = origin - past * direction;
    let line = Line(leading(start, fastest).yzw, leading(direction, fastest).yzw * heading, fastest);

    // Distances along the line are in bulk space, from its own origin.
    var range = vec2f(past - along * speed, past + min((farthest - along) * speed, 0.5 * HUGE));
    let course = course_of(start / body.half_extent, direction / body.half_extent);
    var walk = Traversal(body.first_node, bottom, bottom);
    var hit = Hit(0.0, NOTHING, 0u, vec4f());
    loop {
        visit_node(&walk, nodes, course, range);
        if is_at_leaf(walk) {
            let axes = along_axes(line, corners_of(body, item_at(walk)));
            let weights = intersect_tetrahedron(line, axes);
            let reached = dot(axes[0], weights) * heading;
            if max4(weights) > 0.0 && reached > range.x && reached < range.y {
                range.y = reached;
                hit = Hit(0.0, 0u, item_at(walk), weights);
            }
            next_item(&walk);
        }
        continuing {
            break if is_over(walk) || (any_hit && hit.body != NOTHING);
        }
    }
    hit.distance = along + (range.y - past) / speed;
    return hit;
}

// The same for any body. The hit's `body` only tells whether there is one.
fn intersect_body(body: Body, ray: Ray, farthest: f32, any_hit: bool, bottom: u32) -> Hit {
    let from_center = ray.origin - body.center;
    if body.instance != SPHERE {
        return intersect_mesh(body, Ray(from_center, ray.direction), farthest, any_hit, bottom);
    }
    let along = -dot(from_center, ray.direction);
    let nearest = from_center + along * ray.direction;
    let squared = body.radius * body.radius - dot(nearest, nearest);
    let half_chord = sqrt(max(squared, 0.0));
    let reached = select(along + half_chord, along - half_chord, along > half_chord);
    return Hit(reached, select(NOTHING, 0u, squared > 0.0 && reached > 0.0 && reached < farthest), 0u, vec4f());
}

// The floor is seen from above only.
fn intersect_floor(ray: Ray, farthest: f32) -> Hit {
    let height = dot(world.floor_normal, ray.origin - world.floor_center);
    let descent = -dot(world.floor_normal, ray.direction);
    let met = height > 0.0 && height < descent * min(farthest, HORIZON);
    return Hit(select(farthest, height / descent, met), select(NOTHING, FLOOR, met), 0u, vec4f());
}

// In sizes of the scene.
const HORIZON = 1e6;

fn walk_bodies() -> Traversal {
    rays_cast += 1u;
    return Traversal();
}

// The course is found afresh at each step, so that it takes no registers while a body is walked.
fn visit_bodies(walk: ptr<function, Traversal>, ray: Ray, farthest: f32) {
    let course = course_of((ray.origin - world.bodies_center) / world.bodies_reach, ray.direction / world.bodies_reach);
    visit_node(walk, top_nodes, course, vec2f(0.0, farthest));
}

fn first_hit(ray: Ray) -> Hit {
    var hit = intersect_floor(ray, HORIZON);
    var walk = walk_bodies();
    loop {
        visit_bodies(&walk, ray, hit.distance);
        if is_at_leaf(walk) {
            let met = intersect_body(body_at(item_at(walk)), ray, hit.distance, false, walk.top);
            if met.body != NOTHING {
                hit = Hit(met.distance, item_at(walk), met.tetrahedron, met.weights);
            }
            pop(&walk);
        }
        continuing {
            break if is_over(walk);
        }
    }
    return hit;
}
