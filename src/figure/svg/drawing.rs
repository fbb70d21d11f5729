//! What each step of a plan leaves on the page, with the widths and colours of `shading.wgsl`. Where that
//! dims a stroke, this makes it translucent.

use glam::{DVec3, DVec4};
use rayon::prelude::*;

use super::colors::{patches, stops, stretches};
use super::hidden::Occluders;
use super::order::back_to_front;
use super::projector::Projector;
use super::sheet::{FLAT_PX, Sheet, area_px, area_vector, check_count};
use crate::cpu::clip::Corner;
use crate::error::Result;
use crate::image::Image;
use crate::math::cross;
use crate::math::polygon::{fan, is_convex};
use crate::mesh::{Color, Mesh3, Mesh4, MeshData};
use crate::plan::shading::{Shader, color_of_normal, light_on_values, lit};
use crate::plan::{ColorScale, DrawMode, ON_LIGHT, Plan, Ramp, SectionVertex, Step};
use crate::scene::{Layer, MeshEntry, Placed, Scene, Style};

/// In the order in which they are painted.
#[derive(Default)]
pub(crate) struct Drawing {
    /// In place of the rest.
    pub image: Option<Image>,
    /// The colours of the density in that image.
    pub counts: Option<ColorScale>,
    pub sheets: Vec<Sheet>,
    pub strokes: Vec<Stroke>,
}

/// A dot, a line or a curve.
pub(crate) struct Stroke {
    pub corners: Vec<Corner>,
    pub radius_px: f32,
    /// At even steps from its start to its end.
    pub colors: Vec<Color>,
}

/// One instance in one step.
struct Painter<'a> {
    plan: &'a Plan,
    projector: &'a Projector<'a>,
    step: &'a Step,
    placed: &'a Placed,
    entry: &'a MeshEntry,
    /// Whether the background is light, which the palette is too pale for.
    on_light: bool,
}

impl Drawing {
    pub(super) fn of(scene: &Scene, plan: &Plan, projector: &Projector, on_light: bool) -> Result<Self> {
        let (mut plan, style) =
            (plan.clone(), Style { light_background: on_light, ..projector.frame.style.clone() });
        ColorScale::of(scene, &style)?.into_iter().for_each(|scale| plan.color_by(scene, &scale));
        let plan = &plan;
        let painters = |layers: &'static [Layer]| {
            plan.steps.iter().filter(|step| layers.contains(&step.layer)).flat_map(move |step| {
                let instances = scene.layer(step.layer);
                instances.map(move |(_, placed, entry)| Painter {
                    plan,
                    projector,
                    step,
                    placed,
                    entry,
                    on_light,
                })
            })
        };
        check_count(painters(&[Layer::Wires]).map(|painter| painter.edges().len()).sum(), "edges")?;

        let mut drawing = Self::default();
        for painter in painters(&[Layer::Solids]) {
            drawing.sheets.extend(painter.solid()?);
        }
        for painter in painters(&[Layer::Cells]) {
            drawing.sheets.extend(painter.cells()?);
        }
        let opaque = plan.steps.iter().any(|step| step.mode == DrawMode::Surface);
        if opaque {
            let all = Occluders::new(&drawing.sheets, projector.size);
            let trim = |sheet: Sheet| Some(Sheet { corners: all.trim(&sheet.corners)?, ..sheet });
            drawing.sheets = drawing.sheets.into_par_iter().filter_map(trim).collect();
        }
        let occluders = Occluders::new(if opaque { &drawing.sheets } else { &[] }, projector.size);
        drawing.sheets = back_to_front(drawing.sheets, &occluders)?;
        drawing.sheets.splice(..0, painters(&[Layer::Faces]).flat_map(|painter| painter.glass()));

        for painter in painters(&[Layer::Wires, Layer::Slab, Layer::LoneEdges, Layer::Outlines]) {
            let segments = stretches(&plan.view.colors, painter.segments()?);
            check_count(drawing.strokes.len() + segments.len(), "lines")?;
            drawing
                .strokes
                .par_extend(segments.into_par_iter().flat_map_iter(|ends| painter.strokes(ends, &occluders)));
        }
        let nearness = |stroke: &Stroke| Corner::mean(&stroke.corners).place.z;
        drawing.strokes.par_sort_by(|a, b| nearness(a).total_cmp(&nearness(b)));
        Ok(drawing)
    }
}

impl Painter<'_> {
    /// A mesh of vertices alone has an edge of no length at each.
    fn edges(&self) -> impl ExactSizeIterator<Item = [usize; 2]> {
        let edges = self.entry.mesh.edges();
        let count = if edges.is_empty() { self.entry.vertices().len() } else { edges.len() };
        (0..count).map(|number| edges.get(number).map_or([number; 2], |ends| ends.map(|end| end as usize)))
    }

    /// The step's segments in view space.
    fn segments(&self) -> Result<Vec<[Corner; 2]>> {
        if self.step.layer.is_cut() {
            let section = self.section()?;
            let corners = self.section_corners(&section);
            return Ok(match self.step.layer {
                Layer::LoneEdges => corners.into_iter().map(|corner| [corner; 2]).collect(),
                _ => section.segments.iter().map(|ends| ends.map(|end| corners[end as usize])).collect(),
            });
        }
        let corners =
            self.corners(self.projector.views(self.placed, self.entry), &self.entry.mesh.data().values);
        Ok(self.edges().map(|ends| ends.map(|end| corners[end])).collect())
    }

    fn corners(&self, views: impl Iterator<Item = DVec4>, values: &[f64]) -> Vec<Corner> {
        let values = if self.entry.mesh.value_range().is_some() { values } else { &[] };
        let value =
            |vertex| values.get(vertex).map_or(-1.0, |&value| self.plan.encoding.encode(value).into());
        views
            .enumerate()
            .map(|(vertex, place)| self.projector.corner(self.step.layer, place, value(vertex)))
            .collect()
    }

    /// The exact section, of faces alone for an outline.
    fn section(&self) -> Result<Mesh3> {
        let (mesh, transform, hyperplane) =
            (&self.entry.mesh, &self.placed.instance.transform, &self.projector.frame.hyperplane());
        if self.step.layer != Layer::Outlines {
            return match self.step.layer {
                Layer::LoneEdges => self.entry.current_mesh()?.crossings(
                    transform,
                    hyperplane,
                    self.projector.frame.style.crossing,
                ),
                _ => self.entry.current_mesh()?.indexed_section(transform, hyperplane),
            };
        }
        let (vertices, faces) = (self.entry.vertices().to_vec(), mesh.data().faces.clone());
        let (values, classes) = match self.step.params.on_solid {
            0 => (mesh.data().values.clone(), mesh.data().classes.clone()),
            _ => Default::default(),
        };
        Mesh4::new(MeshData { vertices, faces, values, classes, ..MeshData::default() })?
            .section(transform, hyperplane)
    }

    fn section_corners(&self, section: &Mesh3) -> Vec<Corner> {
        self.corners(
            section.vertices.iter().map(|vertex| vertex.extend(self.projector.frame.at)),
            &section.values,
        )
    }

    /// The runs of a segment that show.
    fn strokes(&self, ends: [Corner; 2], occluders: &Occluders) -> Vec<Stroke> {
        let mut runs: Vec<Vec<Corner>> = Vec::new();
        for [from, to] in self
            .projector
            .segment(self.step.layer, ends)
            .into_iter()
            .flat_map(|piece| occluders.visible(piece))
        {
            match runs.last_mut() {
                Some(run) if run.last() == Some(&from) => run.push(to),
                _ => runs.push(vec![from, to]),
            }
        }
        let stroke = |corners: Vec<Corner>| {
            let (first, last, middle) = (corners[0], corners[corners.len() - 1], Corner::mean(&corners));
            let steps = stops(&self.plan.view.colors, first, last);
            let colors = match steps {
                0 => vec![self.stroke_color(&middle)],
                _ => (0..=steps)
                    .map(|step| self.stroke_color(&first.lerp(last, f64::from(step) / f64::from(steps))))
                    .collect(),
            };
            let radius_px = self.shader().radius_of(middle.w_depth as f32) / self.plan.samples as f32;
            Stroke { corners, radius_px, colors }
        };
        runs.into_iter().map(stroke).collect()
    }

    fn shader(&self) -> Shader<'_> {
        Shader { view: &self.plan.view, step: self.step }
    }

    fn stroke_color(&self, corner: &Corner) -> Color {
        let (w_depth, depth, tint) =
            (corner.w_depth as f32, self.projector.depth(corner), self.placed.instance.color);
        let shade = |value, tint| self.shader().stroke_color(w_depth, depth, value, tint);
        let drawn = shade(corner.value as f32, tint.map_or(Color::default(), Color::opaque));
        let by_depth = tint.is_none() && corner.value < 0.0;
        // What the shader leaves of white is how much it dims. Values and outlines keep their own colours.
        let dims = self.step.params.on_solid == 0 && (by_depth || tint.is_some());
        let opacity = if dims { shade(-1.0, Color([255; 4])).x } else { drawn.w };
        let share = if dims && by_depth && self.on_light { ON_LIGHT } else { 1.0 };
        Color::from_vec4((drawn * share / opacity.max(f32::EPSILON)).with_w(opacity))
    }

    fn glass(&self) -> Vec<Sheet> {
        let (data, chosen) = (
            self.entry.mesh.data(),
            self.projector.frame.style.glass.as_ref().map_or(&[][..], |glass| &glass.faces),
        );
        let corners = self.corners(self.projector.views(self.placed, self.entry), &[]);
        let faces = data
            .faces
            .iter()
            .enumerate()
            .filter(|&(face, _)| chosen.is_empty() || chosen.contains(&(face as u32)));
        let sheet = |(face, vertices): (usize, &[u32])| {
            let color = self.placed.instance.color.or(data.face_colors.get(face).copied().flatten());
            let outline: Vec<_> = vertices.iter().map(|&vertex| corners[vertex as usize]).collect();
            let by_depth = || Ramp::DEPTH.at(Corner::mean(&outline).w_depth as f32);
            self.sheet(self.projector.polygon(&outline), color.unwrap_or_else(by_depth))
        };
        faces
            .filter(|(_, vertices)| vertices.len() > 2)
            .map(sheet)
            .filter(|sheet| sheet.corners.len() > 2)
            .collect()
    }

    /// The section's surface as convex polygons of one colour each.
    fn solid(&self) -> Result<Vec<Sheet>> {
        let section = self.section()?;
        check_count(section.faces.len(), "polygons")?;
        let (corners, tint) = (self.section_corners(&section), self.placed.instance.color);
        let by_value = tint.is_none() && self.entry.mesh.value_range().is_some();
        let mut sheets = Vec::new();
        for (face, vertices) in section.faces.iter().enumerate() {
            let points: Vec<_> = vertices.iter().map(|&vertex| section.vertices[vertex as usize]).collect();
            let normal = area_vector(points.iter().copied()).normalize_or_zero();
            let light = self.light(normal);
            let whole = !by_value && is_convex(&points);
            let convex = if whole { vec![vertices.to_vec()] } else { fan(vertices).map(Vec::from).collect() };
            for vertices in convex {
                let own: Vec<_> = vertices.iter().map(|&vertex| corners[vertex as usize]).collect();
                if by_value {
                    patches(&self.plan.view.colors, [own[0], own[1], own[2]], |patch, color| {
                        sheets.push(
                            self.sheet(self.projector.polygon(patch), lit(color, light_on_values(light))),
                        );
                    });
                } else {
                    let color = self.placed.tint.or(section.face_colors.get(face).copied().flatten());
                    let color = color.or_else(|| self.color_of_loose(section.sources[face]));
                    sheets.push(
                        self.sheet(self.projector.polygon(&own), lit(color.unwrap_or(Color::PLAIN), light)),
                    );
                }
            }
        }
        // What is seen edge on covers nothing, and has no side toward the camera.
        sheets.retain(|sheet| 2.0 * area_px(&sheet.corners) > FLAT_PX);
        Ok(sheets)
    }

    /// Of a cell that has no colour, if it is a loose tetrahedron.
    fn color_of_loose(&self, cell: u32) -> Option<Color> {
        let (data, vertices) = (self.entry.mesh.data(), self.entry.vertices());
        let corners = data.tetrahedra[(cell as usize).checked_sub(data.cells.len())?];
        let [a, b, c, d] = corners.map(|corner| self.entry.bounds.bulk.normalize(vertices[corner as usize]));
        Some(color_of_normal(cross(b - a, c - a, d - a)))
    }

    /// The faces of shrunken cells.
    fn cells(&self) -> Result<Vec<Sheet>> {
        let (mesh, camera) = (&self.entry.mesh, self.projector.frame.projector());
        let (views, polygons) =
            mesh.convex_polygons(&Vec::from_iter(self.projector.views(self.placed, self.entry)))?;
        check_count(polygons.len(), "polygons")?;
        let corners = self.corners(views.iter().copied(), &[]);
        let sheet = |(face, vertices): (usize, Vec<u32>)| {
            let points = vertices.iter().filter_map(|&vertex| camera.project(views[vertex as usize]));
            let light = self.light(area_vector(points).normalize_or_zero());
            let color = self.placed.instance.color.or(mesh.data().face_colors[face]).unwrap_or(Color::PLAIN);
            let outline: Vec<_> = vertices.iter().map(|&vertex| corners[vertex as usize]).collect();
            self.sheet(self.projector.polygon(&outline), lit(color, light))
        };
        Ok(polygons
            .into_par_iter()
            .map(sheet)
            .filter(|sheet| 2.0 * area_px(&sheet.corners) > FLAT_PX)
            .collect())
    }

    fn light(&self, normal: DVec3) -> f32 {
        let normal = (normal * 127.0).round().extend(0.0).to_array().map(|part| part as i8);
        self.shader().surface_light(&SectionVertex { normal, ..bytemuck::Zeroable::zeroed() })
    }

    fn sheet(&self, corners: Vec<Corner>, color: Color) -> Sheet {
        Sheet { corners, color: Color::from_vec4(color.to_vec4().with_w(self.step.params.opacity)) }
    }
}
