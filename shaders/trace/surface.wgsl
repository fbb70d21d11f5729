// What a ray finds where it hits: a normal, a colour, and how the surface divides light.

#import shared/{color, math}
#import trace/{body, cast, rows, world}

// The share of its light that every other tile of the floor keeps.
const DARK_TILE = 0.62;
// What rounding can move a hit by, as a share of the lengths that went into it, with room to spare.
const ROUNDING = 3e-6;

struct Surface {
    point: vec4f,
    // Of unit length, on the side that the ray came from.
    normal: vec4f,
    // The normal that light turns about, on the same side. It differs on a smooth mesh.
    shading_normal: vec4f,
    // How far above the point the curved surface is that a smooth mesh stands for. Rays that leave start from there,
    // or else the flat tetrahedra would shadow each other.
    lift: f32,
    color: vec3f,
    material: MaterialRecord,
    // Rays that leave start this far off the surface.
    clearance: f32,
    // Below 1 where the floor fades away.
    cover: f32,
}

fn linear_color(packed: u32) -> vec3f {
    return decode_srgb(unpack4x8unorm(packed).rgb);
}

fn surface_at(ray: Ray, hit: Hit) -> Surface {
    var surface: Surface;
    surface.point = ray.origin + hit.distance * ray.direction;
    surface.cover = 1.0;
    // The lengths that went into the point, along each axis.
    var lengths = abs(ray.origin) + hit.distance * abs(ray.direction);
    if hit.body == FLOOR {
        describe_floor(&surface);
        lengths += abs(world.floor_center);
    } else {
        let body = body_at(hit.body);
        describe_body(&surface, body, hit, ray.direction);
        lengths += abs(body.center);
    }
    surface.normal = select(surface.normal, -surface.normal, dot(surface.normal, ray.direction) > 0.0);
    // Near a silhouette the shading normal may face away, and is bent back.
    let smooth_normal = surface.shading_normal * sign(dot(surface.shading_normal, surface.normal));
    let bent = unit(smooth_normal - max(dot(smooth_normal, ray.direction) + 0.01, 0.0) * ray.direction);
    surface.shading_normal = select(bent, surface.normal, all(smooth_normal == vec4f()));
    surface.clearance += ROUNDING * dot(abs(surface.normal), lengths);
    return surface;
}

fn describe_floor(surface: ptr<function, Surface>) {
    let away = (*surface).point - world.floor_center;
    let tile = round(world.tiles_from_view * away);
    let dark = fract(0.5 * dot(tile, vec4f(1.0))) > 0.25;
    let nearness = 1.0 - smoothstep(0.1, 1.0, length(away) * world.floor_fade);
    (*surface).normal = world.floor_normal;
    (*surface).material = world.floor_material;
    (*surface).color = linear_color(world.floor_material.color) * select(1.0, DARK_TILE, dark);
    (*surface).cover = nearness * nearness;
}

fn describe_body(surface: ptr<function, Surface>, body: Body, hit: Hit, direction: vec4f) {
    var color = unpack4x8unorm(body.material.color).rgb;
    var normal = (*surface).point - body.center;
    // The body's own length along that normal.
    var size = body.radius;
    if body.instance != SPHERE {
        let corners = corners_of(body, hit.tetrahedron);
        var in_bulk = tetrahedron_normal(corners[0], corners[1], corners[2], corners[3]);
        normal = in_bulk * body.bulk_from_view;
        let remoteness = mat4x4f(abs(corners[0]), abs(corners[1]), abs(corners[2]), abs(corners[3])) * hit.weights;
        size = (1.0 + max4(remoteness)) / magnitude(normal);
        if body.first_normal != 0u {
            let normals = normals_of(body, hit.tetrahedron);
            let blend = normals * hit.weights;
            // By the tangent hyperplane of each corner, on the side that the ray came from.
            let point = corners * hit.weights;
            let toward_ray = -sign(dot(normal, direction)) * (in_bulk * normals);
            // Taking the point from each corner first would pass 128 registers on AMD.
            let heights = vec4f(
                dot(corners[0], normals[0]),
                dot(corners[1], normals[1]),
                dot(corners[2], normals[2]),
                dot(corners[3], normals[3]),
            ) - point * normals;
            (*surface).lift = dot(max(heights * sign(toward_ray), vec4f()), hit.weights) / magnitude(normal);
            // On a ridge the mesh gives no normal.
            if max4(abs(blend)) > 1e-4 {
                in_bulk = blend;
                (*surface).shading_normal = unit(blend * body.bulk_from_view);
            }
        }
        if body.material.color == 0u {
            color = mesh_color(body, hit, in_bulk);
        }
    }
    (*surface).clearance = ROUNDING * size;
    (*surface).normal = unit(normal);
    (*surface).material = body.material;
    (*surface).color = decode_srgb(color);
}

// The colour that the slice pass gives the same point.
fn mesh_color(body: Body, hit: Hit, bulk_normal: vec4f) -> vec3f {
    if body.first_value != 0u {
        let ids = corner_ids(body, hit.tetrahedron) + body.first_value;
        let stored = bitcast<vec4f>(vec4u(attributes[ids.x], attributes[ids.y], attributes[ids.z], attributes[ids.w]));
        let colors = world.colors;
        let excess = stored + body.value_offset;
        let values = vec4f(
            encode_value(colors, excess.x),
            encode_value(colors, excess.y),
            encode_value(colors, excess.z),
            encode_value(colors, excess.w),
        );
        // A section along a face of the tetrahedron owes nothing but rounding to the opposite corner.
        let missing = values > vec4f(1.0);
        let blend = select(dot(select(values, vec4f(), missing), hit.weights), NO_DATA, dot(vec4f(missing), hit.weights) > 1e-5);
        let value = select(blend, heaviest(values, hit.weights), colors.class_slots != 0u);
        return palette_color(colors.ramp, column_of_value(colors, value));
    }
    let own = attributes[body.first_color + hit.tetrahedron];
    return unpack4x8unorm(select(own, color_of_normal(bulk_normal), own == 0u)).rgb;
}

// The cosine of the refracted ray's angle, by Snell's law; zero under total internal reflection.
// `ratio` is the index of the side that the light comes from over that of the other.
fn refracted_cosine(cosine: f32, ratio: f32) -> f32 {
    return sqrt(max(1.0 - ratio * ratio * (1.0 - cosine * cosine), 0.0));
}

// The share of unpolarised light that is reflected, by Fresnel's equations.
fn fresnel(cosine: f32, ratio: f32) -> f32 {
    let beyond = refracted_cosine(cosine, ratio);
    let near = vec2f(ratio * cosine, cosine);
    let far = vec2f(beyond, ratio * beyond);
    let amplitudes = (near - far) / (near + far);
    return select(select(1.0, 0.5 * dot(amplitudes, amplitudes), beyond > 0.0), 0.0, ratio == 1.0);
}
