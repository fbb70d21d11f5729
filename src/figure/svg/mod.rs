//! Pictures as SVG, in f64 and with no GPU.
//!
//! The frame's plan says what is drawn and how thick, as it does for the passes. An SVG has no depth
//! buffer, so visibility is settled exactly beforehand: a section's polygons are cut until they have an
//! order from back to front, and strokes lose the parts that those polygons hide. Strokes then go on
//! top, from far to near. Where they would be too many, the CPU path draws one image in their place.

mod colors;
mod drawing;
mod hidden;
mod order;
mod projector;
mod sheet;

pub(crate) use self::drawing::{Drawing, Stroke};
use self::projector::Projector;
pub(crate) use self::sheet::Sheet;
use super::annotation::is_bare;
use crate::error::{Error, Result};
use crate::headless::{Backend, Headless};
use crate::image::ImageSpec;
use crate::mesh::Color;
use crate::message::{Key, Warning};
use crate::plan::{CanvasLimits, DrawMode, Plan};
use crate::scene::{EdgeStyle, Frame, Layer, Scene, Style};

/// Readers of SVG crawl under more strokes than this, so they are drawn only for one who names their style.
const MOST_USUAL_STROKES: f64 = 200_000.0;

/// The lines and polygons of a frame, or its image, and a warning for each thing that they leave out.
pub(crate) fn draw(scene: &Scene, frame: &Frame, spec: ImageSpec) -> Result<(Drawing, Vec<Warning>)> {
    // No stroke is thinner than a sample, so the finest samples keep the most of the hierarchy.
    let fine = &Frame { style: Style { supersampling: Some(4), ..frame.style.clone() }, ..frame.clone() };
    let plan = Plan::picture(scene, fine, spec.size, false, CanvasLimits::LARGEST)?;
    let has = |layer| plan.steps.iter().any(|step| step.layer == layer);
    if has(Layer::Solids) && plan.curved() {
        let fault = "an SVG cannot show a solid section under world bending or stereographic projection, since its \
                     surfaces curve; write a PNG, or show the wireframe alone";
        return Err(Error::Unsupported(fault.into()));
    }
    let needs_image = plan.steps.iter().any(|step| match step.mode {
        DrawMode::Tube | DrawMode::Line => {
            frame.style.edges == EdgeStyle::Auto && step.count > MOST_USUAL_STROKES
        }
        // A polygon has one colour, so a level set would be faceted.
        _ if step.layer == Layer::Solids => {
            scene.layer(step.layer).any(|(.., entry)| entry.mesh.data().is_level_set)
        }
        // Faces that curve have no order from back to front.
        mode => mode == DrawMode::Density || (step.layer == Layer::Cells && plan.curved()),
    });
    let vectors =
        || Drawing::of(scene, &plan, &Projector::new(scene, fine, &plan)?, spec.background.is_light());
    let drawing = match (!needs_image).then(vectors) {
        None | Some(Err(Error::TooLarge(_))) => image(scene, frame, spec)?,
        Some(drawing) => drawing?,
    };
    let trail = has(Layer::Trail)
        .then(|| warning!(LeftOut, "an SVG has no light trail, so {} is left out", Key("trail")));
    Ok((drawing, trail.into_iter().collect()))
}

/// The picture that a PNG would have, transparent where it is bare so that a grid shows behind it.
fn image(scene: &Scene, frame: &Frame, spec: ImageSpec) -> Result<Drawing> {
    let frame = Frame { style: Style { trail: None, ..frame.style.clone() }, ..frame.clone() };
    let backend = match frame.needs_gpu_for(scene) {
        // There nothing can wait for the GPU.
        Some(effect) if cfg!(target_family = "wasm") => {
            return Err(Error::Unsupported(message!("on the web this SVG cannot have {effect}; save a PNG")));
        }
        Some(_) => Backend::Auto,
        None => Backend::Cpu,
    };
    let mut headless = Headless::new(backend)?;
    let mut image = headless.render(scene, &frame, spec)?;
    image
        .pixels
        .iter_mut()
        .filter(|pixel| is_bare(**pixel, spec.background))
        .for_each(|pixel| *pixel = Color::default());
    let counts = headless.counts()?.map(|counts| counts.scale);
    Ok(Drawing { image: Some(image), counts, ..Drawing::default() })
}
