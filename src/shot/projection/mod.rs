//! A shot's projection as 3D geometry, in f64.

mod solids;
mod struts;
mod wire;

use self::wire::Wire;
use super::Shot;
use super::effects::{Medium, Purpose};
use super::turntable::Turntable;
use crate::cpu::clip::Corner;
use crate::error::{Result, ensure};
use crate::math::Projection;
use crate::mesh::{Color, Mesh3};
use crate::message::Key;
use crate::plan::Ramp;
use crate::scene::Show;
use crate::settings::Task;

impl Shot {
    /// The projection that a picture shows, before the 3D camera: edges as segments, or as chains of them where
    /// they curve, with a colour at each vertex. The settings `struts` and `shrink` make closed solids.
    ///
    /// The point that the 4D camera looks at keeps the x, y and z that a [section](Self::section) gives it, except
    /// in stereographic projection, where it is the origin.
    pub fn projection(&mut self) -> Result<Mesh3> {
        self.prepare_for(Purpose::still(Task::Project, Medium::Memory))?;
        self.project(&Turntable::of(self)?)
    }

    /// Writes the projection of each frame, or of this moment.
    #[cfg(feature = "export")]
    pub(super) fn record_projections(
        &mut self,
        mut files: crate::io::Numbered,
        format: crate::io::MeshFormat,
        frames: Option<std::ops::Range<u32>>,
    ) -> Result<()> {
        let turntable = Turntable::of(self)?;
        for number in frames.clone().unwrap_or(0..1) {
            if frames.is_some() {
                self.seek_frame(number)?;
            }
            let mesh = self.project(&turntable)?;
            if format == crate::io::MeshFormat::Stl && !(mesh.segments.is_empty() && mesh.points().is_empty())
            {
                let fault =
                    message!("STL holds only triangles; {} makes solids of edges and points", Key("struts"));
                ensure!(!mesh.faces.is_empty(), Invalid, "{}", fault.marked());
                self.warn([warning!(LeftOut, "{}", fault.marked())]);
            }
            files.write_with(number, |output| crate::io::write_colored(output, format, mesh))?;
        }
        files.finish()
    }

    fn project(&mut self, turntable: &Turntable) -> Result<Mesh3> {
        let settings = &self.file.settings;
        let struts = settings.output.struts;
        ensure!(
            struts.is_none_or(|radius| radius > 0.0),
            Invalid,
            "{} takes a positive radius",
            Key("struts")
        );
        let camera = settings.camera4.fitted(self.hyperplane.camera, turntable.sphere, Show::Wire)?;
        let [low, high] = self.scene.w_range(&camera).unwrap_or_default();
        let is_flat = high - low <= 1e-12 * turntable.sphere.1;
        let (scale, mut whole, mut lost_cells) = (self.color_scale()?, Mesh3::default(), 0);

        for (id, instance) in self.visible().filter(|(_, instance)| instance.show.wire()) {
            let Some((_, placed, entry)) = self.scene.instance_at(id.index()) else { continue };
            let (pose, center) = (placed.view_from_centered(&camera), entry.bounds.bulk.center);
            let shrunken = self.shrunken.meshes.get(&instance.mesh);
            if let Some(shrunken) = shrunken {
                let mut views = shrunken.apart.positions(entry.vertices(), |_| true);
                views.iter_mut().for_each(|point| *point = pose.transform_point(*point - center));
                let shown = shrunken.shown(placed, entry, &camera);
                let (solids, lost) =
                    solids::project(&shrunken.apart, &views, &shown, &camera, instance.color)?;
                whole.append(solids);
                lost_cells += lost;
            }
            if shrunken.is_some() && struts.is_none() {
                continue;
            }

            let values = &entry.mesh.data().values;
            let corners = entry.vertices().iter().enumerate().map(|(vertex, &point)| {
                let place = pose.transform_point(point - center);
                let w_depth = if is_flat { 0.5 } else { (place.w - low) / (high - low) };
                Corner { place, w_depth, value: values.get(vertex).copied().unwrap_or_default() }
            });
            let has_classes = !entry.mesh.data().classes.is_empty();
            let wire = Wire::project(corners.collect(), entry.mesh.try_edges()?, has_classes, &camera)?;
            let scale = scale.as_ref().filter(|_| entry.mesh.value_range().is_some());
            let color_of = |node: &Corner| {
                let by_depth = || Ramp::DEPTH.at(node.w_depth as f32);
                instance.color.or(scale.map(|scale| scale.color(node.value))).unwrap_or_else(by_depth)
            };
            let colors: Vec<Color> = wire.nodes.iter().map(color_of).collect();
            whole.append(match struts {
                Some(radius) => struts::around(&wire, &colors, radius)?,
                None => wire.into_mesh(colors),
            });
        }

        if camera.projection() != Projection::Stereographic {
            let offset = (camera.basis() * (camera.center() - self.hyperplane.camera.center())).truncate();
            whole.vertices.iter_mut().for_each(|vertex| *vertex += offset);
        }
        if lost_cells > 0 {
            self.warn([warning!(
                LeftOut,
                "cells that reach the 4D eye have no bounded image, and are left out"
            )]);
        }
        if whole.vertices.is_empty() {
            self.warn([warning!(
                Unseen,
                "the projection is empty: nothing that is shown lies before the 4D eye"
            )]);
        }
        Ok(whole)
    }
}
