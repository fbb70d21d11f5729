//! Pictures as SVG, in f64 and with no GPU.
//!
//! The frame's plan says what is drawn and how thick, as it does for the passes. An SVG has no depth
//! buffer, so visibility is settled exactly beforehand: a section's polygons are cut until they have an
//! order from back to front, and strokes lose the parts that those polygons hide. Strokes then go on
//! top, from far to near.

mod colors;
mod drawing;
mod hidden;
mod order;
mod projector;
mod sheet;

pub(crate) use self::drawing::{Drawing, Stroke};
use self::projector::Projector;
pub(crate) use self::sheet::Sheet;
use crate::error::{Error, Result};
use crate::image::ImageSpec;
use crate::message::{Key, Warning};
use crate::plan::{CanvasLimits, Plan};
use crate::scene::{Frame, Layer, Scene, Style};

/// The lines and polygons of a frame, and a warning for each thing that they leave out.
pub(crate) fn draw(scene: &Scene, frame: &Frame, spec: ImageSpec) -> Result<(Drawing, Vec<Warning>)> {
    // No stroke is thinner than a sample, so the finest samples keep the most of the hierarchy.
    let frame = &Frame { style: Style { supersampling: Some(4), ..frame.style.clone() }, ..frame.clone() };
    let plan = Plan::picture(scene, frame, spec.size, true, CanvasLimits::LARGEST)?;
    let has = |layer| plan.steps.iter().any(|step| step.layer == layer);
    if has(Layer::Solids) && plan.curved() {
        let fault = "an SVG cannot show a solid section under world bending or stereographic projection, since its \
                     surfaces curve; write a PNG, or show the wireframe alone";
        return Err(Error::Unsupported(fault.into()));
    }
    let projector = Projector::new(scene, frame, &plan)?;
    let drawing = Drawing::of(scene, &plan, &projector, spec.background.is_light())?;
    let trail = has(Layer::Trail)
        .then(|| warning!(LeftOut, "an SVG has no light trail, so {} is left out", Key("trail")));
    Ok((drawing, trail.into_iter().collect()))
}
