//! Chooses the steps of a frame: which layers are drawn, in which mode, and how thick.
//!
//! Nothing is read back to decide. The scene knows the total length of its edges, and that length over
//! the scene's diameter says both how much of the picture they cover and, by Crofton's formula, about
//! how many a hyperplane cuts. For a section, space and w are judged apart, so the unit of w plays no part.

use glam::{UVec2, Vec2};

use super::{DrawMode, Step};
use crate::scene::{EdgeStyle, Frame, Layer, PrimitiveStats, Raster, Show, Summary, ViewExtent};

/// More strokes than this are lines rather than tubes.
const MAX_TUBES: f64 = 200_000.0;
/// Lines that would cover their part of the picture more often than this become density;
/// tubes, which are finer and stand out from each other, at twice this.
const MAX_COVERAGE: f64 = 1.6;
/// On a light background the colours of depth are darkened to this share.
pub(crate) const ON_LIGHT: f32 = 0.68;
/// Outlines that would cover a solid more than this are grey.
const MAX_WHITE_COVERAGE: f64 = 0.05;
/// Outlines that would cover a solid more than this would hide it, and are left out. The bound is high because
/// hidden outlines count too, and in a star polytope those are most.
const MAX_OUTLINE_COVERAGE: f64 = 30.0;
/// More primitives than this are not supersampled.
const MAX_SMOOTHED: f64 = 400_000.0;

/// Estimates how crowded a picture is if the scene fills it. It takes lengths as shares of the scene.
struct Crowding {
    side_px: f64,
}

impl Crowding {
    fn area_px(&self) -> f64 {
        0.5 * self.side_px * self.side_px
    }

    /// Edges are foreshortened to about half.
    fn length_px(&self, stats: PrimitiveStats) -> f64 {
        0.5 * stats.length * self.side_px
    }

    /// How many times strokes one pixel wide would cover the scene's part of the picture.
    fn coverage(&self, stats: PrimitiveStats) -> f64 {
        (if stats.length > 0.0 { self.length_px(stats) } else { stats.count }) / self.area_px()
    }

    /// The radius at which strokes cover a share of that area, up to a share of the picture's side.
    fn radius_px(&self, stats: PrimitiveStats, share: f64, most: f64) -> f32 {
        let (length, area) = (self.length_px(stats), share * self.area_px());
        let width = 2.0 * area / (length + (length * length + 4.0 * stats.count * area).sqrt());
        (0.5 * width).min(most * self.side_px) as f32
    }
}

fn share(part: f64, whole: f64) -> f64 {
    part / whole.max(f64::MIN_POSITIVE)
}

/// A layer's primitives, if it has any, with their lengths as shares of the scene.
fn in_shares(summary: &Summary, extent: &ViewExtent, layer: Layer) -> Option<PrimitiveStats> {
    let PrimitiveStats { count, length, depth } = summary.stats(layer);
    let (length, depth) = match layer.is_cut() || layer == Layer::Slab {
        true => (
            length * share(extent.instance_radius, extent.radius),
            depth * share(extent.instance_w_reach, extent.w_reach),
        ),
        false => (share(length, 2.0 * summary.sphere().1), 0.0),
    };
    (count > 0.0).then_some(PrimitiveStats { count, length, depth })
}

/// An estimate of the cut primitives: fewer, and each about as long.
fn cut(stats: PrimitiveStats) -> PrimitiveStats {
    stats.times((stats.depth / stats.count).min(1.0))
}

/// The step that keeps a layer's primitives as vertices.
pub(super) fn geometry(summary: &Summary, frame: &Frame, layer: Layer) -> Step {
    let stats = in_shares(summary, &summary.extent(&frame.camera4), layer);
    let count = stats.map_or(0.0, |stats| if layer.is_cut() { cut(stats).count } else { stats.count });
    Step::new(layer, DrawMode::Geometry, count)
}

pub(super) fn steps(summary: &Summary, frame: &Frame, size: UVec2) -> Vec<Step> {
    let style = &frame.style;
    let (crowding, extent) =
        (Crowding { side_px: size.min_element().into() }, summary.extent(&frame.camera4));
    let present = |layer: Layer| in_shares(summary, &extent, layer);
    let mut steps: Vec<Step> = Vec::new();

    // There is one density buffer, and it holds no instance's own colour.
    let strokes = |steps: &[Step], layer: Layer, stats: PrimitiveStats, radius_px: f32| {
        let may_count = layer != Layer::Outlines && steps.iter().all(|step| step.mode != DrawMode::Density);
        let is_blob =
            crowding.coverage(stats) > MAX_COVERAGE * if stats.count > MAX_TUBES { 1.0 } else { 2.0 };
        // Among so many points, the nearest at each pixel would hide the values of the rest.
        let hides_values = summary.shows_values() && stats.length == 0.0 && stats.count > MAX_TUBES;
        let mode = match style.edges {
            EdgeStyle::Tubes => DrawMode::Tube,
            EdgeStyle::Density if may_count => DrawMode::Density,
            EdgeStyle::Lines if !layer.is_points() => DrawMode::Line,
            EdgeStyle::Auto if may_count && !summary.tinted && (is_blob || hides_values) => DrawMode::Density,
            _ if stats.count > MAX_TUBES || (layer.is_points() && radius_px < 0.7) => DrawMode::Line,
            _ => DrawMode::Tube,
        };
        let radius = if mode == DrawMode::Tube { radius_px } else { 0.5 };
        Step::new(layer, mode, stats.count).with(|params| params.radius = radius)
    };

    let cuts = frame.show.slice() && frame.at <= frame.projector().w_limit();
    if let Some(stats) = present(Layer::Solids).filter(|_| cuts) {
        let mode = if style.section_opacity < 1.0 { DrawMode::Glass } else { DrawMode::Surface };
        steps.push(
            Step::new(Layer::Solids, mode, cut(stats).count)
                .with(|params| params.opacity = style.section_opacity),
        );
    }
    if let Some(stats) = present(Layer::Cells).filter(|_| frame.show.wire()) {
        steps.push(Step::new(Layer::Cells, DrawMode::Surface, stats.count));
    }
    let mut wire_radius = 0.0;
    if let Some(stats) = present(Layer::Wires).filter(|_| frame.show.wire()) {
        // Points need more size than lines to show their colour.
        let largest = if stats.length > 0.0 { 0.0048 } else { 0.008 };
        let (share, most, opacity) =
            if frame.show == Show::Both { (0.1, 0.0018, 0.8) } else { (0.6, largest, 1.0) };
        wire_radius = style.radius_px.unwrap_or(crowding.radius_px(stats, share, most));
        let wires = strokes(&steps, Layer::Wires, stats, wire_radius);
        steps.push(
            Step { coverage: crowding.coverage(stats), ..wires }.with(|params| params.opacity = opacity),
        );
    }
    if let Some(stats) = present(Layer::Outlines).filter(|_| cuts).map(cut) {
        // On a solid they are fine lines, white until they are so many that they would hide its colours.
        let on_solid = present(Layer::Solids).is_some();
        let (share, most, of_base) = if on_solid { (0.07, 0.0018, 0.5) } else { (0.2, 0.004, 1.0) };
        let radius = style.radius_px.map_or(crowding.radius_px(stats, share, most), |base| of_base * base);
        let opacity = if on_solid && crowding.coverage(stats) > MAX_WHITE_COVERAGE { 0.4 } else { 1.0 };
        let outlines = strokes(&steps, Layer::Outlines, stats, radius).with(|params| {
            (params.depth_bias, params.opacity, params.on_solid) = (0.8 + radius, opacity, on_solid.into());
        });
        // A mesh without cells shows by its outlines alone.
        let may_go = on_solid && !summary.has_bare_faces && style.edges == EdgeStyle::Auto;
        steps.extend((!may_go || crowding.coverage(stats) <= MAX_OUTLINE_COVERAGE).then_some(outlines));
    }
    if let Some(stats) = present(Layer::Slab).filter(|_| frame.show.slice() && style.thickness > 0.0) {
        let within =
            stats.times((share(style.thickness, extent.w_reach) + stats.depth / stats.count).min(1.0));
        let radius = style.radius_px.unwrap_or(crowding.radius_px(within, 0.2, 0.004));
        steps.push(strokes(&steps, Layer::Slab, within, radius).with(|params| params.depth_bias = 1.0));
    } else if let Some(stats) = present(Layer::LoneEdges).filter(|_| cuts) {
        let points = PrimitiveStats { count: cut(stats).count, ..PrimitiveStats::default() };
        let radius = style.radius_px.unwrap_or(crowding.radius_px(points, 0.14, 0.008));
        steps.push(strokes(&steps, Layer::LoneEdges, points, radius).with(|params| params.depth_bias = 1.0));
    }

    if let (Some(glass), Some(stats)) = (&style.glass, present(Layer::Faces).filter(|_| frame.show.wire())) {
        steps.push(Step::new(Layer::Faces, DrawMode::Glass, stats.count).with(|params| {
            (params.opacity, params.face_count) = (glass.opacity, glass.faces.len() as u32);
            let slots: &mut [u32] = bytemuck::cast_slice_mut(&mut params.faces);
            slots.fill(u32::MAX);
            slots[..glass.faces.len()].copy_from_slice(&glass.faces);
        }));
    }
    if let (Some(trail), Some(_)) = (style.trail, present(Layer::Trail).filter(|_| frame.show.wire())) {
        steps.push(Step::new(Layer::Trail, DrawMode::Glow, 0.0).with(|params| {
            params.trail = Vec2::new(trail.laps.rem_euclid(1.0) as f32 % 1.0, trail.tail);
            // In front of the thickest tube that it runs along.
            (params.radius, params.depth_bias) =
                ((4.5 * wire_radius).max(0.006 * crowding.side_px as f32), 1.0 + 3.0 * wire_radius);
        }));
    }

    // Values keep the colours of their bar.
    let is_pale = |step: &&mut Step| {
        matches!(step.mode, DrawMode::Tube | DrawMode::Line)
            && (step.params.on_solid != 0 || summary.value_range().is_none())
    };
    for step in steps.iter_mut().filter(|_| style.light_background).filter(is_pale) {
        step.params.opacity = if step.params.on_solid != 0 { 0.25 } else { ON_LIGHT };
    }

    let thin = steps.iter_mut().filter(|step| matches!(step.mode, DrawMode::Line | DrawMode::Density));
    if let Some(busiest) = thin.max_by_key(|step| (step.mode == DrawMode::Density, step.count as u64)) {
        busiest.rastered = match style.raster {
            Raster::Auto => busiest.is_crowded(),
            chosen => chosen == Raster::Compute,
        };
    }
    steps.sort_by_key(|step| step.mode.is_translucent());
    steps
}

/// Samples along each side of a pixel. Lines are a sample wide, so supersampling would only dim them.
pub(super) fn supersampling(steps: &[Step], size: UVec2) -> u32 {
    let smooth = steps.iter().any(|step| !matches!(step.mode, DrawMode::Line | DrawMode::Density));
    let few = steps.iter().map(|step| step.count).sum::<f64>() <= MAX_SMOOTHED;
    match smooth && few {
        true if size.element_product() <= 1 << 19 => 3,
        true => 2,
        false => 1,
    }
}
