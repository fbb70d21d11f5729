//! Chooses the steps of a frame: which layers are drawn, with what pen, and how thick.
//!
//! Nothing is read back to decide. The scene knows the total length of its edges, and that length over
//! the scene's diameter says both how much of the picture they cover and, by Crofton's formula, about
//! how many a hyperplane cuts.

use glam::{UVec2, Vec2};

use super::{Pen, Role, Step};
use crate::scene::{EdgeStyle, Frame, Ink, Layer, Raster, Show, Summary};

/// More strokes than this are lines rather than tubes.
const MOST_TUBES: f64 = 200_000.0;
/// More lines than this go to the compute rasteriser.
const MOST_DRAWN_LINES: f64 = 20_000.0;
/// Lines that would cover their part of the picture more often than this become density;
/// tubes, which are finer and stand out from each other, at twice this.
const MOST_COVERAGE: f64 = 1.6;
/// On a light background the colours of depth are darkened to this share.
pub(crate) const ON_LIGHT: f32 = 0.68;
/// Outlines that would cover a solid more than this are grey.
const MOST_WHITE_COVERAGE: f64 = 0.05;
/// More primitives than this are not supersampled.
const MOST_SMOOTHED: f64 = 400_000.0;

/// Judges crowding for a scene that fills a picture.
struct Crowding {
    diameter: f64,
    side_px: f64,
}

impl Crowding {
    fn area_px(&self) -> f64 {
        0.5 * self.side_px * self.side_px
    }

    /// Edges are foreshortened to about half.
    fn length_px(&self, ink: Ink) -> f64 {
        0.5 * ink.length / self.diameter * self.side_px
    }

    /// What is left of primitives once they are cut: so many, each about as long as it was.
    fn cut(&self, ink: Ink) -> Ink {
        ink.times((ink.depth / self.diameter / ink.count).min(1.0))
    }

    /// How many times strokes one pixel wide would cover the scene's part of the picture.
    fn coverage(&self, ink: Ink) -> f64 {
        (if ink.length > 0.0 { self.length_px(ink) } else { ink.count }) / self.area_px()
    }

    /// The radius at which strokes cover a share of that area, up to a share of the picture's side.
    fn radius_px(&self, ink: Ink, share: f64, most: f64) -> f32 {
        let (length, area) = (self.length_px(ink), share * self.area_px());
        let width = 2.0 * area / (length + (length * length + 4.0 * ink.count * area).sqrt());
        (0.5 * width).min(most * self.side_px) as f32
    }
}

pub(super) fn steps(summary: &Summary, frame: &Frame, size: UVec2) -> Vec<Step> {
    let style = &frame.style;
    let crowding = Crowding {
        diameter: (2.0 * summary.sphere().1).max(f64::MIN_POSITIVE),
        side_px: size.min_element().into(),
    };
    let colored = summary.tinted || summary.value_range().is_some();
    let present = |layer| Some(summary.ink(layer)).filter(|ink| ink.count > 0.0);
    let mut steps: Vec<Step> = Vec::new();

    // There is one density buffer, and it knows no colours.
    let strokes = |steps: &[Step], layer, role, ink: Ink, radius_px: f32| {
        let may_count = role != Role::Outline && steps.iter().all(|step| step.pen != Pen::Density);
        let is_blob = crowding.coverage(ink) > MOST_COVERAGE * if ink.count > MOST_TUBES { 1.0 } else { 2.0 };
        let pen = match style.edges {
            EdgeStyle::Tubes => Pen::Tube,
            EdgeStyle::Density if may_count => Pen::Density,
            EdgeStyle::Lines if role != Role::Points => Pen::Line,
            EdgeStyle::Auto if may_count && !colored && is_blob => Pen::Density,
            _ if ink.count > MOST_TUBES || (role == Role::Points && radius_px < 0.7) => Pen::Line,
            _ => Pen::Tube,
        };
        let radius = if pen == Pen::Tube { radius_px } else { 0.5 };
        Step::new(layer, role, pen, ink.count).with(|brush| brush.radius = radius)
    };

    let cuts = frame.show.slice() && frame.at <= frame.projector().w_limit();
    if let Some(ink) = present(Layer::Solids).filter(|_| cuts) {
        let pen = if style.section_opacity < 1.0 { Pen::Glass } else { Pen::Surface };
        steps.push(
            Step::new(Layer::Solids, Role::Solid, pen, crowding.cut(ink).count)
                .with(|brush| brush.opacity = style.section_opacity),
        );
    }
    let mut wire_radius = 0.0;
    if let Some(ink) = present(Layer::Wires).filter(|_| frame.show.wire()) {
        let (share, most, opacity) =
            if frame.show == Show::Both { (0.1, 0.0018, 0.8) } else { (0.6, 0.0048, 1.0) };
        wire_radius = style.radius_px.unwrap_or(crowding.radius_px(ink, share, most));
        let wires = strokes(&steps, Layer::Wires, Role::Wire, ink, wire_radius);
        steps.push(Step { coverage: crowding.coverage(ink), ..wires }.with(|brush| brush.opacity = opacity));
    }
    if let Some(ink) = present(Layer::Outlines).filter(|_| cuts).map(|ink| crowding.cut(ink)) {
        // On a solid they are fine lines, white until they are so many that they would hide its colours.
        let on_solid = present(Layer::Solids).is_some();
        let (share, most, of_base) = if on_solid { (0.07, 0.0018, 0.5) } else { (0.2, 0.004, 1.0) };
        let radius = style.radius_px.map_or(crowding.radius_px(ink, share, most), |base| of_base * base);
        let opacity = if on_solid && crowding.coverage(ink) > MOST_WHITE_COVERAGE { 0.4 } else { 1.0 };
        steps.push(strokes(&steps, Layer::Outlines, Role::Outline, ink, radius).with(|brush| {
            (brush.lift, brush.opacity, brush.inked) = (0.8 + radius, opacity, on_solid.into());
        }));
    }
    if let Some(ink) = present(Layer::CutEdges).filter(|_| frame.show.slice() && style.thickness > 0.0) {
        let within =
            ink.times(((2.0 * style.thickness + ink.length / ink.count) / crowding.diameter).min(1.0));
        let radius = style.radius_px.unwrap_or(crowding.radius_px(within, 0.2, 0.004));
        steps.push(
            strokes(&steps, Layer::CutEdges, Role::Slab, within, radius).with(|brush| brush.lift = 1.0),
        );
    } else if let Some(ink) = present(Layer::LoneEdges).filter(|_| cuts) {
        let points = Ink { count: crowding.cut(ink).count, ..Ink::default() };
        let radius = style.radius_px.unwrap_or(crowding.radius_px(points, 0.14, 0.008));
        steps.push(
            strokes(&steps, Layer::LoneEdges, Role::Points, points, radius).with(|brush| brush.lift = 1.0),
        );
    }

    if let (Some(glass), Some(ink)) = (&style.glass, present(Layer::Faces).filter(|_| frame.show.wire())) {
        steps.push(Step::new(Layer::Faces, Role::Faces, Pen::Glass, ink.count).with(|brush| {
            (brush.opacity, brush.face_count) = (glass.opacity, glass.faces.len() as u32);
            let slots: &mut [u32] = bytemuck::cast_slice_mut(&mut brush.faces);
            slots.fill(u32::MAX);
            slots[..glass.faces.len()].copy_from_slice(&glass.faces);
        }));
    }
    if let (Some(trail), Some(_)) = (style.trail, present(Layer::Trail).filter(|_| frame.show.wire())) {
        steps.push(Step::new(Layer::Trail, Role::Trail, Pen::Glow, 0.0).with(|brush| {
            brush.trail = Vec2::new(trail.laps.rem_euclid(1.0) as f32 % 1.0, trail.tail);
            // Clear of the thickest tube, which it runs along.
            (brush.radius, brush.lift) =
                ((4.5 * wire_radius).max(0.006 * crowding.side_px as f32), 1.0 + 3.0 * wire_radius);
        }));
    }

    // Values keep the colours of their bar.
    let is_pale = |step: &&mut Step| {
        matches!(step.pen, Pen::Tube | Pen::Line)
            && (step.brush.inked != 0 || summary.value_range().is_none())
    };
    for step in steps.iter_mut().filter(|_| style.light_background).filter(is_pale) {
        step.brush.opacity = if step.brush.inked != 0 { 0.25 } else { ON_LIGHT };
    }

    steps
        .iter_mut()
        .filter(|step| step.pen == Pen::Density)
        .for_each(|step| step.brush.inked = style.light_background.into());

    let thin = steps.iter_mut().filter(|step| matches!(step.pen, Pen::Line | Pen::Density));
    if let Some(busiest) = thin.max_by_key(|step| (step.pen == Pen::Density, step.count as u64)) {
        busiest.rastered = match style.raster {
            Raster::Auto => busiest.count > MOST_DRAWN_LINES,
            chosen => chosen == Raster::Compute,
        };
    }
    steps.sort_by_key(|step| step.pen.is_translucent());
    steps
}

/// Samples along each side of a pixel. Lines are a sample wide, so supersampling would only dim them.
pub(super) fn supersampling(steps: &[Step], size: UVec2) -> u32 {
    let smooth = steps.iter().any(|step| !matches!(step.pen, Pen::Line | Pen::Density));
    let few = steps.iter().map(|step| step.count).sum::<f64>() <= MOST_SMOOTHED;
    match smooth && few {
        true if size.element_product() <= 1 << 19 => 3,
        true => 2,
        false => 1,
    }
}
