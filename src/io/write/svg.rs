//! The text of an SVG.

use std::fmt::{self, Display, Formatter};
use std::io::{BufWriter, Result, Write};

use base64::display::Base64Display;
use base64::engine::general_purpose::STANDARD;
use glam::{DVec2, Vec2, Vec4Swizzles};

use super::xml::Escaped;
use crate::cpu::clip::Corner;
use crate::figure::annotation::{Annotation, Mark, Text};
use crate::figure::svg::{self, Drawing, Sheet, Stroke};
use crate::image::ImageSpec;
use crate::io::png::write_png;
use crate::mesh::Color;
use crate::message::Warning;
use crate::scene::{Frame, Scene};

/// What an SVG has besides geometry.
#[derive(Clone, Copy, Debug, Default)]
pub struct Captions<'a> {
    /// The document's title, which is not drawn.
    pub title: Option<&'a str>,
    /// From [`Shot::annotation`](crate::Shot::annotation). The document then has the size of the whole picture.
    pub annotation: Option<&'a Annotation>,
}

/// Writes what [`Headless::render`](crate::Headless::render) would draw, as lines and polygons whose width
/// and opacity follow depth in W. Density, and more lines than a reader of SVG could bear, are one embedded image.
/// Returns a warning for each thing that is left out.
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
    write_drawing(writer, &drawing, spec, captions).map(|()| warnings)
}

pub(crate) fn write_drawing(
    writer: impl Write,
    drawing: &Drawing,
    spec: ImageSpec,
    captions: Captions,
) -> crate::Result<()> {
    let (out, none) = (&mut BufWriter::new(writer), Annotation::none(spec));
    let Annotation { whole, window: [low, high], behind, front } = captions.annotation.unwrap_or(&none);
    let (width, height) = whole.size.into();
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
    write_marks(out, "grid", behind)?;

    // A viewport of its own keeps the geometry off the annotation.
    let ((x, y), (width, height)) = ((*low).into(), (high - low).into());
    let viewport = format_args!(
        r#"width="{width}" height="{height}" x="{x}" y="{y}" viewBox="{x} {y} {width} {height}""#
    );
    writeln!(out, r#"<svg {viewport} fill="none" stroke-linecap="round" stroke-linejoin="round">"#)?;
    if let Some(image) = &drawing.image {
        let (mut png, (width, height)) = (Vec::new(), image.size.into());
        write_png(&mut png, image)?;
        // Editors still know only the older attribute.
        let link = r#"xmlns:xlink="http://www.w3.org/1999/xlink" xlink:href"#;
        let data = Base64Display::new(&png, &STANDARD);
        writeln!(out, r#"<image width="{width}" height="{height}" {link}="data:image/png;base64,{data}"/>"#)?;
    }
    drawing.sheets.iter().try_for_each(|sheet| write_sheet(out, sheet))?;
    drawing.strokes.iter().enumerate().try_for_each(|(number, stroke)| write_stroke(out, number, stroke))?;
    writeln!(out, "</svg>")?;

    write_marks(out, "annotation", front)?;
    writeln!(out, "</svg>")?;
    Ok(out.flush()?)
}

fn write_sheet(out: &mut impl Write, Sheet { corners, color }: &Sheet) -> Result<()> {
    write!(out, r#"<polygon points="{}" {}"#, Points(corners), Paint("fill", *color))?;
    if color.0[3] == 255 {
        // Antialiasing would let the background through between neighbours.
        write!(out, r#" {} stroke-width="1""#, Paint("stroke", *color))?;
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

fn write_marks(out: &mut impl Write, id: &str, marks: &[Mark]) -> Result<()> {
    if marks.is_empty() {
        return Ok(());
    }
    let font = "Helvetica, Arial, 'Liberation Sans', sans-serif";
    writeln!(out, r#"<g id="{id}" font-family="{font}" stroke-linecap="round">"#)?;
    marks.iter().enumerate().try_for_each(|(number, mark)| write_mark(out, number, mark))?;
    writeln!(out, "</g>")
}

fn write_mark(out: &mut impl Write, number: usize, mark: &Mark) -> Result<()> {
    let point = |point: &Vec2| format!("{:.2},{:.2}", point.x, point.y);
    let stroke =
        |color: &Color, width: &f32| format!(r#"{} stroke-width="{width:.2}""#, Paint("stroke", *color));
    let rect = |[low, high]: &[Vec2; 2]| {
        format!(r#"rect x="{}" y="{}" width="{}" height="{}""#, low.x, low.y, high.x - low.x, high.y - low.y)
    };
    match mark {
        Mark::Line { ends: [a, b], width, color } => {
            writeln!(out, r#"<path d="M{} L{}" {}/>"#, point(a), point(b), stroke(color, width))
        }
        Mark::Circle { center: Vec2 { x, y }, radius, width, color } => {
            writeln!(
                out,
                r#"<ellipse cx="{x}" cy="{y}" rx="{radius}" ry="{radius}" fill="none" {}/>"#,
                stroke(color, width)
            )
        }
        Mark::Rect { corners, color } => writeln!(out, "<{} {}/>", rect(corners), Paint("fill", *color)),
        Mark::Triangle { corners: [a, b, c], color } => {
            writeln!(
                out,
                r#"<path d="M{} L{} L{} Z" {}/>"#,
                point(a),
                point(b),
                point(c),
                Paint("fill", *color)
            )
        }
        Mark::Ramp { corners, colors } => {
            // Of 256 colours, every fifth takes in both ends.
            let stops: Vec<_> = colors.iter().rev().step_by(5).copied().collect();
            write_gradient(
                out,
                &format!("bar{number}"),
                corners.map(|corner| corner.with_x(0.0).as_dvec2()),
                &stops,
            )?;
            writeln!(out, r#"<{} fill="url(#bar{number})"/>"#, rect(corners))
        }
        Mark::Text(label @ Text { text, align, along, em_px, color, .. }) => {
            let (Vec2 { x, y }, anchor) = (label.foot(), ["start", "middle", "end"][*align as usize]);
            write!(
                out,
                r#"<text x="{x}" y="{y}" font-size="{em_px}" text-anchor="{anchor}" {}"#,
                Paint("fill", *color)
            )?;
            if *along != Vec2::X {
                write!(out, r#" transform="rotate({:.2} {x} {y})""#, along.to_angle().to_degrees())?;
            }
            writeln!(out, ">{}</text>", Escaped(text))
        }
    }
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
