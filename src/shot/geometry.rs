//! A shot as geometry: its section, or its meshes as one.

use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;

use super::Shot;
use super::effects::{Medium, Purpose};
use crate::error::{Result, in_order};
use crate::headless::Headless;
use crate::math::Transform4;
use crate::mesh::{Color, Mesh3, Mesh4, MeshData, Volume3, append_attribute};
use crate::plan::SectionKind;
use crate::scene::{Instance, InstanceId};
use crate::settings::Task;

impl Shot {
    /// The exact section of each instance in turn, through the highest rank that its mesh has: polygons from
    /// cells, else segments from faces, else points from edges.
    pub fn section(&mut self) -> Result<Mesh3> {
        self.prepare_for(Purpose::still(Task::Slice, Medium::Memory))?;
        self.exact_section()
    }

    /// Where the edges cross the hyperplane, instance by instance and in the order of the edges.
    pub fn crossing_points(&mut self) -> Result<Vec<DVec3>> {
        let hyperplane = self.hyperplane;
        let points =
            self.cut_each(|mesh, instance| mesh.crossing_points(&instance.transform, &hyperplane))?.concat();
        self.warn_if_empty(&points);
        Ok(points)
    }

    /// The full volume of the slice through space-time meshes. Fails for a mesh with no pentatopes.
    pub fn volume(&mut self) -> Result<Volume3> {
        let (hyperplane, mut whole) = (self.hyperplane, Volume3::default());
        for part in self.cut_each(|mesh, instance| mesh.section_volume(&instance.transform, &hyperplane))? {
            let first = whole.vertices.len();
            append_attribute((&mut whole.values, first), (part.values, part.vertices.len()), f64::NAN);
            whole
                .tetrahedra
                .extend(part.tetrahedra.iter().map(|corners| corners.map(|corner| first as u32 + corner)));
            whole.vertices.extend(part.vertices);
        }
        self.warn_if_empty(&whole.vertices);
        Ok(whole)
    }

    /// What the passes emit in place of the [exact section](Self::section): loose primitives in f32. With
    /// `only_points`, where edges cross.
    pub fn raw_section(&mut self, headless: &mut Headless, only_points: bool) -> Result<Mesh3> {
        let kind_of = |mesh: &Mesh4| match mesh.cell_count() {
            _ if only_points || mesh.is_wireframe() => SectionKind::Points,
            0 => SectionKind::Segments,
            _ => SectionKind::Triangles,
        };
        let mut kinds = Vec::new();
        for (id, instance) in self.sliced() {
            kinds.resize(id.index() as usize, None);
            kinds.push(Some(kind_of(self.scene.mesh(instance.mesh)?)));
        }
        let mut whole = Mesh3::default();
        for (_, kind) in SectionKind::NAMED.into_iter().rev().filter(|&(_, kind)| kinds.contains(&Some(kind)))
        {
            let mut geometry = headless.slice(&self.scene, &self.hyperplane, kind)?;
            geometry.vertices.retain(|vertex| kinds.get(vertex.instance as usize) == Some(&Some(kind)));
            whole.append(geometry.to_mesh3());
        }
        self.warn_if_empty(&whole.vertices);
        Ok(whole)
    }

    /// The visible instances, posed and in their colours, as one mesh without values.
    pub fn mesh(&mut self) -> Result<Arc<Mesh4>> {
        self.prepare_for(Purpose::still(Task::Convert, Medium::Memory))?;
        let posed = |(_, instance): (_, Instance)| {
            Ok((colored(self.scene.current_mesh(instance.mesh)?, instance.color)?, instance.transform))
        };
        match &self.visible().map(posed).collect::<Result<Vec<_>>>()?[..] {
            // Even the identity would turn −0 into 0.
            [(mesh, transform)] if *transform == Transform4::IDENTITY => Ok(mesh.clone()),
            parts => Mesh4::compose(parts.iter().map(|(mesh, pose)| (&**mesh, *pose))).map(Arc::new),
        }
    }

    pub(super) fn exact_section(&mut self) -> Result<Mesh3> {
        let hyperplane = self.hyperplane;
        let parts = self.cut_each(|mesh, instance| {
            let mut section = mesh.section(&instance.transform, &hyperplane)?;
            if instance.color.is_some() {
                section.face_colors = vec![instance.color; section.faces.len()];
            }
            Ok(section)
        })?;
        let join = |mut whole: Mesh3, part| {
            whole.append(part);
            whole
        };
        let section = parts.into_iter().reduce(join).unwrap_or_default();
        self.warn_if_empty(&section.vertices);
        Ok(section)
    }

    /// As they are described, in their present poses.
    pub(super) fn visible(&self) -> impl Iterator<Item = (InstanceId, Instance)> {
        let described = |(id, now): (InstanceId, &Instance)| {
            (
                id,
                self.described.get(&id).map_or(*now, |own| Instance {
                    show: own.show,
                    visible: own.visible,
                    ..*now
                }),
            )
        };
        self.scene.instances().map(described).filter(|(_, instance)| instance.visible)
    }

    pub(super) fn sliced(&self) -> impl Iterator<Item = (InstanceId, Instance)> {
        self.visible().filter(|(_, instance)| instance.show.slice())
    }

    /// The result of `cut` for each instance that shows its section. An error names the mesh.
    fn cut_each<T: Send>(&self, cut: impl Fn(&Mesh4, &Instance) -> Result<T> + Sync) -> Result<Vec<T>> {
        let cut_one = |(_, instance): &(_, Instance)| {
            let mesh = self.scene.current_mesh(instance.mesh)?;
            cut(&mesh, instance).map_err(|error| error.in_file(self.name_of(instance.mesh)))
        };
        in_order(self.sliced().collect::<Vec<_>>().par_iter().map(cut_one))
    }

    fn warn_if_empty(&mut self, section: &[DVec3]) {
        if section.is_empty() {
            self.warn_of_empty_slice();
        }
    }
}

/// The mesh in its instance's colour, and without values, which only some parts of a scene may have.
fn colored(mesh: Arc<Mesh4>, color: Option<Color>) -> Result<Arc<Mesh4>> {
    if color.is_none() && mesh.data().values.is_empty() {
        return Ok(mesh);
    }
    let mut data = MeshData { values: Vec::new(), ..mesh.data().clone() };
    if color.is_some() {
        (data.face_colors, data.cell_colors) =
            (vec![color; data.faces.len()], vec![color; mesh.cell_count()]);
    }
    Mesh4::new(data).map(Arc::new)
}
