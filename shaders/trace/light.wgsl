// The light that comes back along a ray from the camera.
//
// Each hit splits a ray into a reflected and a refracted one, and both are followed, so glass and
// mirrors have no noise. Where light is scattered, every lamp gets a shadow ray, and one more ray in a
// random direction gathers what the sky and other surfaces send. Scattered rays are not scattered again.

#import shared/{color, math}
#import trace/{body, cast, rows, surface, world}

// Rays that carry less than this share of a pixel are not followed.
const MIN_WEIGHT = 0.004;
const MAX_BRANCHES = 12u;
// The exponent of a highlight's lobe, and its brightness over what the surface reflects.
const HIGHLIGHT = vec2f(400.0, 24.0);

// A ray of the tree, yet to be followed.
struct Branch {
    ray: Ray,
    // What the pixel gets of the light that it brings.
    weight: vec3f,
    // The splits before it.
    depth: u32,
    // A bit for each body that it is inside, by the body's number modulo 32. Counting crossings works
    // whichever way a mesh's tetrahedra face.
    inside: u32,
    scattered: bool,
}

var<private> branches: array<Branch, MAX_BRANCHES>;
var<private> branch_count: u32;

// Uniform random numbers for one sample.
struct RandomSample {
    scatter: vec3f,
    lamp: vec3f,
}

fn fraction(bits: vec3u) -> vec3f {
    return vec3f(bits >> vec3u(8u)) / 16777216.0;
}

// Irrational strides, as fractions of 2^32, step evenly through the unit cube. A pixel's samples take one
// such stride, and the pixels beside it start two others away, so that their errors differ and the
// grain is fine.
fn random_for(pixel: vec2u, sample: u32) -> RandomSample {
    let start = pixel.x * vec3u(0xc13fa9a9u, 0x6a09e667u, 0x9e3779b9u) + pixel.y * vec3u(0x91e10da6u, 0xbb67ae85u, 0x4d104d42u);
    let stride = vec3u(0xd1b54a33u, 0xabc98389u, 0x8cb92ba7u);
    return RandomSample(fraction(start + sample * stride), fraction(start.zxy + sample * stride.yzx));
}

// The result of one sample.
struct PathResult {
    // Premultiplied by `cover`.
    light: vec3f,
    cover: f32,
    // To the first hit, or `HUGE`.
    distance: f32,
}

// A uniform point of the unit 3-ball that is orthogonal to a unit vector.
fn across(axis: vec4f, random: vec3f) -> vec4f {
    let height = 2.0 * random.y - 1.0;
    let angle = 6.2831853 * random.z;
    let ball =
        pow(random.x + 1e-9, 1.0 / 3.0) * vec3f(sqrt(1.0 - height * height) * vec2f(cos(angle), sin(angle)), height);
    // Multiplying by the quaternions i, j and k completes an orthonormal basis.
    return ball.x * vec4f(-axis.y, axis.x, -axis.w, axis.z)
        + ball.y * vec4f(-axis.z, axis.w, axis.x, -axis.y)
        + ball.z * vec4f(-axis.w, -axis.z, axis.y, axis.x);
}

// Lifting that ball onto the half-sphere above it weights directions by their cosine.
fn scattered_direction(normal: vec4f, random: vec3f) -> vec4f {
    let sideways = across(normal, random);
    return normalize(sideways + normal * sqrt(max(1.0 - dot(sideways, sideways), 0.0)));
}

// What comes along a ray of a lamp's light. Glass dims and tints it, but does not bend it.
fn transmit(light: vec3f, ray: Ray, distance: f32) -> vec3f {
    var passed = light * f32(intersect_floor(ray, distance).body == NOTHING);
    var walk = walk_bodies();
    loop {
        visit_bodies(&walk, ray, distance);
        if is_at_leaf(walk) {
            let body = body_at(item_at(walk));
            let share = body_transmittance(body, ray);
            // Its values do not tint.
            let is_painted = body.material.color == 0u && body.first_value == 0u && share > 0.0;
            let hit = intersect_body(body, ray, distance, true, walk.top);
            if hit.body != NOTHING {
                var color = body.material.color;
                if is_painted {
                    color = attributes[body.first_color + hit.tetrahedron];
                }
                passed *= select(linear_color(color), vec3f(1.0), color == 0u) * share;
            }
            pop(&walk);
        }
        continuing {
            break if is_over(walk) || all(passed == vec3f());
        }
    }
    return passed;
}

// What a body that a ray meets lets through, in at one side and out at the other. A mesh counts as met head on.
fn body_transmittance(body: Body, ray: Ray) -> f32 {
    let material = body.material;
    let from_center = ray.origin - body.center;
    let aside = (from_center - dot(from_center, ray.direction) * ray.direction) / body.radius;
    let cosine = select(1.0, sqrt(saturate(1.0 - dot(aside, aside))), body.instance == SPHERE);
    let crossing = material.transparency * (1.0 - material.mirror) * (1.0 - fresnel(cosine, 1.0 / material.index));
    return crossing * crossing;
}

// A hit, as the lamps need it. This is all that stays in registers while shadow rays are cast.
struct LitPoint {
    origin: vec4f,
    normal: vec4f,
    mirrored: vec4f,
    // The shares of a pixel that the surface scatters and reflects.
    matte: vec3f,
    glossy: vec3f,
}

// Adds the lamps' light to a sum.
fn add_lamps(before: vec3f, lit: LitPoint, random: vec3f) -> vec3f {
    var sum = before;
    // With no lights, the first is black.
    var index = 0u;
    loop {
        let light = lights[index];
        let is_point = light.is_point != 0u;
        let middle = select(light.place, light.place - lit.origin, is_point);
        let toward = unit(middle);
        // A 3-sphere's area grows with the cube of its radius.
        let nearness = select(1.0, 1.0 / max(magnitude(middle), light.size), is_point);
        let arriving = light.color * nearness * nearness * nearness;
        let lobe = HIGHLIGHT.y * pow(max(dot(lit.mirrored, toward), 1e-3), HIGHLIGHT.x);
        let sent = arriving * (lit.matte * dot(lit.normal, toward) + lit.glossy * lobe);
        if dot(lit.normal, toward) > 0.0 && max4(sent.rgbb) * world.exposure > 0.1 * MIN_WEIGHT {
            let aim = middle + light.size * across(toward, random);
            sum += transmit(sent, Ray(lit.origin, unit(aim)), select(HORIZON, magnitude(aim), is_point));
        }
        continuing {
            index += 1u;
            break if index >= world.light_count;
        }
    }
    return sum;
}

// What a ray that leaves the scene finds. Reflections show the background rising into the sky.
fn environment(branch: Branch) -> vec3f {
    let height = select(smoothstep(0.0, 0.6, dot(branch.ray.direction, world.up)), 1.0, branch.scattered);
    return mix(decode_srgb(world.background.rgb), world.sky, height);
}

// Queues a ray that leaves a surface, on whichever side its direction points to.
fn push_branch(parent: Branch, surface: Surface, direction: vec4f, weight: vec3f, crossed: u32, scattered: bool) {
    if max4(weight.rgbb) > MIN_WEIGHT && parent.depth < world.bounces && branch_count < MAX_BRANCHES {
        let side = select(surface.clearance + surface.lift, -surface.clearance, crossed != 0u);
        // A shading normal can send a ray to the wrong side, and it is then mirrored back.
        let rise = dot(direction, surface.normal);
        let ray = Ray(surface.point + side * surface.normal, direction - select(0.0, 2.0 * rise, rise * side < 0.0) * surface.normal);
        branches[branch_count] = Branch(ray, weight, parent.depth + 1u, parent.inside ^ crossed, scattered);
        branch_count += 1u;
    }
}

// Queues the rays that leave a hit.
fn split(branch: Branch, surface: Surface, body: u32, random: vec3f) -> LitPoint {
    let material = surface.material;
    let incoming = branch.ray.direction;
    let normal = surface.shading_normal;
    let cosine = min(-dot(incoming, normal), 1.0);
    let bit = 1u << (body & 31u);
    let leaving = (branch.inside & bit) != 0u && material.transparency > 0.0;
    let ratio = select(1.0 / material.index, material.index, leaving);

    let weight = branch.weight * surface.cover;
    let sheen = (1.0 - material.mirror) * fresnel(cosine, ratio);
    let entering = weight * (1.0 - material.mirror - sheen);
    let glossy = weight * (material.mirror * surface.color + sheen);
    let matte = entering * (1.0 - material.transparency) * surface.color;
    // Glass is crossed twice, and takes half its tint each time.
    let clear = entering * material.transparency * sqrt(surface.color);

    let mirrored = normalize(incoming + 2.0 * cosine * normal);
    let refracted =
        normalize(ratio * incoming + (ratio * cosine - refracted_cosine(cosine, ratio)) * normal);
    push_branch(branch, surface, refracted, clear, bit, branch.scattered);
    push_branch(branch, surface, mirrored, glossy, 0u, branch.scattered);
    push_branch(
        branch,
        surface,
        scattered_direction(normal, random),
        select(matte, vec3f(), branch.scattered),
        0u,
        true,
    );

    // A highlight that a scattered ray finds would be a speck.
    let highlight = select(glossy, vec3f(), branch.scattered || leaving);
    return LitPoint(surface.point + (surface.clearance + surface.lift) * surface.normal, normal, mirrored, matte, highlight);
}

fn trace_path(ray: Ray, pixel: vec2u, sample: u32) -> PathResult {
    var result = PathResult(vec3f(), 0.0, HUGE);
    var branch = Branch(ray, vec3f(1.0), 0u, 0u, false);
    loop {
        let hit = first_hit(branch.ray);
        let random = random_for(pixel, sample);
        var cover = 0.0;
        var lit: LitPoint;
        if hit.body != NOTHING {
            let surface = surface_at(branch.ray, hit);
            cover = surface.cover;
            lit = split(branch, surface, hit.body, random.scatter);
            // Where no ray goes to look for the sky, half of it is taken to be in sight.
            result.light += select(0.0, 0.5, branch.scattered || branch.depth >= world.bounces) * lit.matte * world.sky;
        }
        if branch.depth == 0u {
            result.cover = cover;
            result.distance = select(HUGE, hit.distance, cover > 0.0);
        } else {
            result.light += branch.weight * (1.0 - cover) * environment(branch);
        }
        if hit.body != NOTHING {
            result.light = add_lamps(result.light, lit, random.lamp);
        }
        if branch_count == 0u {
            break;
        }
        branch_count -= 1u;
        branch = branches[branch_count];
    }
    return result;
}
