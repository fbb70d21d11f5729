// Indirect draws of triangles: sections, opaque or translucent, glass faces and shrunken cells.

#import shared/{color, math, projection, records, shading, view}
#import draw/glass

@group(1) @binding(1) var<storage, read> vertices: array<SectionVertex>;

// Whether the values are classes. A triangle that has no colour then holds its corners' slots in place of one.
override CLASSES = false;

struct Surface {
    @builtin(position) position: vec4f,
    // A section's value, or a face's W depth; with classes, the weights of the second and the third corner.
    @location(0) blend: vec2f,
    // Positive where the fragment is past the 4D eye.
    @location(1) beyond: f32,
    @location(2) color: vec4f,
    @location(3) light: f32,
}

fn view_of(vertex: SectionVertex) -> vec4f {
    return vec4f(vertex.position, corner_w(vertex.value));
}

// A power of two near the size of clip coordinates. A rasteriser multiplies the corners' w to interpolate, which would
// leave f32's range in a very large or very small scene.
fn clip_unit() -> f32 {
    let size = max(max4(abs(view.clip_from_space[3])), 1.0 / HUGE);
    return bitcast<f32>(bitcast<u32>(size) & 0x7f800000u);
}

fn surface_corner(vertex: SectionVertex) -> Surface {
    var point = view_of(vertex);
    var beyond = select(view.recede * (point.w - view.w_limit), -1.0, view.recede == 0.0);
    if CURVED {
        beyond = f32(is_beyond(point));
        point.w = min(point.w, view.w_limit);
    }
    let is_face = job.params.layer == FACES;
    let place = select(vertex.value, measured.w_depth.x * point.w + measured.w_depth.y, is_face);
    let light = select(surface_light(unpack4x8snorm(vertex.normal)), 1.0, is_face);
    return Surface(
        set_back(to_clip(point), vertex.color, vertex.source) / clip_unit(),
        vec2f(place, 0.0),
        beyond,
        unpack4x8unorm(vertex.color),
        light,
    );
}

// Of a face once it is projected. Where it curves, that is taken from short steps along its sides.
fn projected_normal(triangle: Triangle, weights: vec3f) -> vec4f {
    let points = mat3x4f(view_of(triangle.a), view_of(triangle.b), view_of(triangle.c));
    let start = select(points[0], points * weights, CURVED);
    let stride = select(1.0, 0.02, CURVED);
    let a = to_space(start);
    let b = to_space(start + stride * (points[1] - points[0]));
    let c = to_space(start + stride * (points[2] - points[0]));
    // No corner is divided by its w, which is zero at the 4D eye.
    let sides = mat2x4f(unit(b * a.w - a * b.w), unit(c * a.w - a * c.w));
    return vec4f(unit(vec4f(cross(sides[0].xyz, sides[1].xyz), 0.0)).xyz, f32(CURVED));
}

// A corner of one of the pieces that a triangle is cut into if it curves.
fn subdivide(triangle: Triangle, piece: u32, corner: u32) -> Surface {
    let weights = piece_corner(job.subdivisions, piece, corner);
    let values = vec3f(triangle.a.value, triangle.b.value, triangle.c.value);
    var vertex = triangle.a;
    vertex.position = mat3x3f(vertex.position, triangle.b.position, triangle.c.position) * weights;
    vertex.value = dot(values, weights);
    vertex.normal = pack4x8snorm(
        mat3x4f(unpack4x8snorm(vertex.normal), unpack4x8snorm(triangle.b.normal), unpack4x8snorm(triangle.c.normal)) * weights,
    );
    vertex.color = pack4x8unorm(
        mat3x4f(unpack4x8unorm(vertex.color), unpack4x8unorm(triangle.b.color), unpack4x8unorm(triangle.c.color)) * weights,
    );
    if job.params.layer == CELLS {
        vertex.normal = pack4x8snorm(projected_normal(triangle, weights));
    }
    var surface = surface_corner(vertex);
    if CLASSES && vertex.color == 0u {
        let colors = view.colors;
        let slots = vec3u(slot_of_class(colors, values.x), slot_of_class(colors, values.y), slot_of_class(colors, values.z));
        surface.color = vec4f(vec3f(slots), 0.0);
        surface.blend = weights.yz;
    }
    return surface;
}

// Each instance of the draw is one piece of every triangle.
@vertex
fn surface_vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) piece: u32) -> Surface {
    if CURVED || CLASSES || job.params.layer == CELLS {
        let first = index - index % 3u;
        return subdivide(Triangle(vertices[first], vertices[first + 1u], vertices[first + 2u]), piece, index % 3u);
    }
    return surface_corner(vertices[index]);
}

fn surface_color(surface: Surface) -> vec3f {
    let blend = surface.blend;
    let is_face = job.params.layer == FACES;
    var column = column_at(blend.x);
    if CLASSES {
        column = u32(heaviest(round(surface.color.rgbb), vec4f(1.0 - blend.x - blend.y, blend, 0.0)));
    } else if !is_face && surface.color.a == 0.0 {
        column = column_of_value(view.colors, blend.x);
    }
    let mapped = palette_color(select(view.colors.ramp, DEPTH_RAMP, is_face), column);
    // Values are shaded only a little, so that they can be read against their bar, and face on not at all.
    return saturate(select(
        mapped * select(0.6275 + 0.45 * surface.light, 1.0, is_face),
        surface.color.rgb * surface.light,
        surface.color.a > 0.0,
    ));
}

// A flat section is all at one w, so the plan leaves it out whole if that is beyond the eye.
@fragment
fn surface_fragment(surface: Surface) -> @location(0) vec4f {
    if CURVED && surface.beyond > 0.0 {
        discard;
    }
    return vec4f(surface_color(surface), 1.0);
}

@fragment
fn glass_fragment(surface: Surface) -> @location(0) vec4f {
    if surface.beyond > 0.0 || hidden_by_raster(surface.position.xy, surface.position.z) {
        discard;
    }
    return glass(surface_color(surface), job.params.opacity);
}
