//! Pictures as SVG, in f64 and with no GPU.
//!
//! The frame's plan says what is drawn and how thick, as it does for the passes. An SVG has no depth
//! buffer, so visibility is settled exactly beforehand: a section's polygons are cut until they have an
//! order from back to front, and strokes lose the parts that those polygons hide. Strokes then go on
//! top, from far to near.

mod clip;
mod document;
mod drawing;
mod hidden;
mod order;
mod projector;

use std::io::{BufWriter, Write};

use self::drawing::Drawing;
use self::projector::Projector;
use super::colorbar::ColorBar;
use crate::error::{Error, Result, ensure};
use crate::headless::ImageSpec;
use crate::plan::{CanvasLimits, Plan};
use crate::scene::{Frame, Layer, Scene, Style};

/// The most lines, or polygons, that an SVG may have.
const MAX_SVG_ELEMENTS: usize = 2_000_000;

/// What an SVG has besides geometry.
#[derive(Clone, Copy, Debug, Default)]
pub struct Captions<'a> {
    /// The document's title, which is not drawn.
    pub title: Option<&'a str>,
    /// It widens the document by its strip.
    pub color_bar: Option<&'a ColorBar>,
}

/// Writes what [`Headless::render`](crate::Headless::render) would draw, as lines and polygons whose width
/// and opacity follow depth in W. Returns a warning for each thing that is left out.
///
/// Fails for a solid section under world bending or stereographic projection, whose surfaces curve.
///
/// ```
/// use hyperslice::io::{Captions, write_svg};
/// use hyperslice::{Frame, ImageSpec, Scene, Transform4, shapes};
///
/// let (scene, _) = Scene::single(shapes::tesseract(), Transform4::IDENTITY)?;
/// let mut file = Vec::new();
/// write_svg(&mut file, &scene, &Frame::default(), ImageSpec::new(400, 400), Captions::default())?;
/// assert_eq!(String::from_utf8_lossy(&file).matches("<line ").count(), 32);
/// # Ok::<(), hyperslice::Error>(())
/// ```
pub fn write_svg(
    writer: impl Write,
    scene: &Scene,
    frame: &Frame,
    spec: ImageSpec,
    captions: Captions,
) -> Result<Vec<String>> {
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

    let mut out = BufWriter::new(writer);
    document::write(&mut out, &drawing, spec, captions)?;
    out.flush()?;
    Ok(has(Layer::Trail).then(|| "an SVG has no light trail, so it is left out".into()).into_iter().collect())
}

fn check_count(count: usize, kind: &str) -> Result<()> {
    ensure!(
        count <= MAX_SVG_ELEMENTS,
        TooLarge,
        "an SVG of {count} {kind} would take about {} MB; the limit is {MAX_SVG_ELEMENTS}, so write a PNG",
        count / 8000
    );
    Ok(())
}
