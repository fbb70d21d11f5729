// What translucent draws share.

#import shared/{raster_buffers, shading, view}

// Whether rasterised strokes, which the depth buffer does not hold, hide a translucent fragment.
override BEHIND_RASTER = false;

fn hidden_by_raster(point: vec2f, depth: f32) -> bool {
    let sample = u32(point.y) * u32(view.canvas.x) + u32(point.x);
    return BEHIND_RASTER && unpack_depth(atomicLoad(&depth_buffer[sample])) > depth;
}

// Translucent layers add up as optical depth, so their order does not matter.
fn glass(color: vec3f, opacity: f32) -> vec4f {
    return vec4f(color, 1.0) * -log(1.0 - min(opacity, 0.999));
}
