// What one traced picture shows besides its bodies. Colours here are linear.

#import shared/color
#import trace/body

struct Light {
    // A point, or the unit vector toward a directional light.
    place: vec4f,
    // What a surface that faces it receives: from one unit away, if it is a point.
    color: vec3f,
    // The radius of a point light; the tangent of a directional one's angular radius.
    size: f32,
    is_point: u32,
}

struct World {
    // To the 3D camera's space, in the units of rays.
    space_from_clip: mat4x4f,
    colors: ColorMapping,
    // A layer holds the points p of that space with dot(layer, (p, 1)) = 0. Zero means the slice.
    layer: vec4f,
    // The point p of the 4D camera's image is seen along (p * spread + shear, -1), through (p / zoom, 0).
    shear: vec3f,
    spread: f32,
    zoom: f32,
    // The w at which the camera's rays start, and that from which their distance is measured.
    start_w: f32,
    eye_w: f32,
    unit_length: f32,
    // The box that the hierarchy over the bodies fills.
    bodies_center: vec4f,
    bodies_reach: vec4f,
    floor_center: vec4f,
    // Zero if there is no floor.
    floor_normal: vec4f,
    tiles_from_view: mat4x4f,
    floor_material: MaterialRecord,
    up: vec4f,
    // sRGB with premultiplied alpha, to go behind the picture.
    background: vec4f,
    sky: vec3f,
    // One over the distance from its centre at which the floor has faded away.
    floor_fade: f32,
    size: vec2u,
    exposure: f32,
    bounces: u32,
    light_count: u32,
}

const MAX_LIGHTS = 16u;

@group(0) @binding(4) var<uniform> world: World;
@group(0) @binding(5) var<uniform> lights: array<Light, MAX_LIGHTS>;
