// Indirect draws of many thin strokes, as line primitives from a vertex buffer: a third of the vertices that
// `line_vertex` takes, with no arithmetic left to do.

#import shared/{raster, shading, view}
#import draw/strokes

struct ListedLine {
    @builtin(position) position: vec4f,
    // The place on the line, W depth, and the value.
    @location(0) along: vec4f,
    @location(1) @interpolate(flat, either) tint_and_normal: vec2u,
}

fn listed_end(end: LineEnd) -> ListedLine {
    let along = vec4f(end.place.xy, unpack2x16unorm(end.packed).y, end.value);
    return ListedLine(canvas_to_clip(end.place), along, vec2u(end.tint, end.packed));
}

@vertex
fn listed_vertex(end: LineEnd) -> ListedLine {
    return listed_end(end);
}

// Some drivers draw a line as a rectangle, which takes more than one sample for each step along a diagonal.
// The margin is what a GPU rounds the ends by.
fn is_beside_run(line: ListedLine) -> bool {
    return abs(dot(line.position.xy - line.along.xy, unpack4x8snorm(line.tint_and_normal.y).xy)) > 0.5 + 1.0 / 256.0;
}

@fragment
fn listed_fragment(line: ListedLine) -> @location(0) vec4f {
    if is_beside_run(line) {
        discard;
    }
    return stroke_color(saturate(line.along.z), line.position.z, line.along.w, line.tint_and_normal.x);
}

@fragment
fn listed_density_fragment(line: ListedLine) -> @location(0) vec4f {
    if is_beside_run(line) {
        discard;
    }
    count_fragment(line.position, bitcast<f32>(line.tint_and_normal.x), line.along.zw);
    return vec4f();
}
