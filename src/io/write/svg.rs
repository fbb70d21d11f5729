//! The text of an SVG.

use std::fmt::{self, Display, Formatter};
use std::io::{BufWriter, Result, Write};

use glam::{DVec2, Vec2, Vec4Swizzles};

use super::xml::Escaped;
use crate::cpu::clip::Corner;
use crate::figure::ColorBar;
use crate::figure::svg::{self, Drawing, Sheet, Stroke};
use crate::image::ImageSpec;
use crate::mesh::Color;
use crate::message::Warning;
use crate::scene::{Frame, Scene};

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
) -> crate::Result<Vec<Warning>> {
    let (drawing, warnings) = svg::draw(scene, frame, spec)?;
    let mut out = BufWriter::new(writer);
    write_document(&mut out, &drawing, spec, captions)?;
    out.flush()?;
    Ok(warnings)
}

fn write_document(
    out: &mut impl Write,
    drawing: &Drawing,
    spec: ImageSpec,
    captions: Captions,
) -> Result<()> {
    let (page, height) = spec.size.into();
    let width = page + captions.color_bar.map_or(0, |bar| bar.size.x);
    writeln!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
    )?;
    if let Some(title) = captions.title {
        writeln!(out, "<title>{}</title>", Escaped(title))?;
    }
    if spec.background.0[3] > 0 {
        writeln!(out, r#"<rect width="{width}" height="{height}" {}/>"#, Paint("fill", spec.background))?;
    }
    // A viewport of its own keeps the geometry off the colour bar.
    writeln!(
        out,
        r#"<svg width="{page}" height="{height}" fill="none" stroke-linecap="round" stroke-linejoin="round">"#
    )?;
    drawing.sheets.iter().try_for_each(|sheet| write_sheet(out, sheet))?;
    drawing.strokes.iter().enumerate().try_for_each(|(number, stroke)| write_stroke(out, number, stroke))?;
    writeln!(out, "</svg>")?;
    if let Some(bar) = captions.color_bar {
        write_color_bar(out, bar, page)?;
    }
    writeln!(out, "</svg>")
}

fn write_sheet(out: &mut impl Write, Sheet { corners, color }: &Sheet) -> Result<()> {
    write!(out, r#"<polygon points="{}" {}"#, Points(corners), Paint("fill", *color))?;
    if color.0[3] == 255 {
        // Antialiasing would let the background through between neighbours.
        write!(out, r#" {} stroke-width="0.7""#, Paint("stroke", *color))?;
    }
    writeln!(out, "/>")
}

fn write_stroke(
    out: &mut impl Write,
    number: usize,
    Stroke { corners, radius_px, colors }: &Stroke,
) -> Result<()> {
    let ends = [corners[0], corners[corners.len() - 1]].map(|corner| corner.place.xy());
    let middle_color = colors[colors.len() / 2];
    if corners.iter().all(|corner| corner.place.xy().distance(ends[0]) < 0.01) {
        let DVec2 { x, y } = ends[0];
        return writeln!(
            out,
            r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius_px:.2}" {}/>"#,
            Paint("fill", middle_color)
        );
    }
    let paint = if colors.len() > 1 && ends[0].distance(ends[1]) > 1.0 {
        write_gradient(out, &format!("g{number}"), ends, colors)?;
        format!(r#"stroke="url(#g{number})""#)
    } else {
        Paint("stroke", middle_color).to_string()
    };
    match corners.len() {
        2 => write!(out, "<line {}", Ends(ends))?,
        _ => write!(out, r#"<polyline points="{}""#, Points(corners))?,
    }
    writeln!(out, r#" {paint} stroke-width="{:.2}"/>"#, 2.0 * radius_px)
}

fn write_gradient(out: &mut impl Write, id: &str, ends: [DVec2; 2], colors: &[Color]) -> Result<()> {
    write!(out, r#"<linearGradient id="{id}" gradientUnits="userSpaceOnUse" {}>"#, Ends(ends))?;
    for (stop, &color) in colors.iter().enumerate() {
        write!(
            out,
            r#"<stop offset="{:.3}" {}/>"#,
            stop as f64 / (colors.len() - 1) as f64,
            Paint("stop-color", color)
        )?;
    }
    writeln!(out, "</linearGradient>")
}

fn write_color_bar(out: &mut impl Write, bar: &ColorBar, left: u32) -> Result<()> {
    let font = format_args!(r#"font-family="Hack, 'DejaVu Sans Mono', monospace" font-size="{}""#, bar.em_px);
    writeln!(out, r#"<g transform="translate({left})" {font} {}>"#, Paint("fill", bar.ink))?;
    let colors: [Color; 17] = std::array::from_fn(|stop| bar.color(1.0 - stop as f32 / 16.0));
    write_gradient(out, "values", bar.ramp.map(|corner| corner.with_x(0.0).as_dvec2()), &colors)?;
    let ramp = (bar.ramp, r#" fill="url(#values)""#);
    for ([low, high], fill) in bar.ticks.iter().map(|&tick| (tick, "")).chain([ramp]) {
        let size = high - low;
        writeln!(out, r#"<rect x="{}" y="{}" width="{}" height="{}"{fill}/>"#, low.x, low.y, size.x, size.y)?;
    }
    for label in &bar.labels {
        let (Vec2 { x, y }, turn) = (label.start, if label.upward { " rotate(-90)" } else { "" });
        writeln!(out, r#"<text transform="translate({x} {y}){turn}">{}</text>"#, Escaped(&label.text))?;
    }
    writeln!(out, "</g>")
}

struct Ends([DVec2; 2]);

impl Display for Ends {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let [a, b] = self.0;
        write!(out, r#"x1="{:.2}" y1="{:.2}" x2="{:.2}" y2="{:.2}""#, a.x, a.y, b.x, b.y)
    }
}

struct Points<'a>(&'a [Corner]);

impl Display for Points<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let gaps = std::iter::once("").chain(std::iter::repeat(" "));
        gaps.zip(self.0)
            .try_for_each(|(gap, corner)| write!(out, "{gap}{:.2},{:.2}", corner.place.x, corner.place.y))
    }
}

/// An attribute that takes a colour, and its companion for the opacity.
struct Paint(&'static str, Color);

impl Display for Paint {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self(attribute, Color([red, green, blue, alpha])) = *self;
        write!(out, r##"{attribute}="#{red:02x}{green:02x}{blue:02x}""##)?;
        match alpha {
            255 => Ok(()),
            _ => write!(
                out,
                r#" {}-opacity="{:.3}""#,
                attribute.trim_end_matches("-color"),
                f64::from(alpha) / 255.0
            ),
        }
    }
}
