//! A shot as geometry: its section, or its meshes as one.

use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;

use super::Shot;
use super::effects::{Medium, Purpose};
use crate::error::{Result, in_order};
use crate::headless::{Headless, block_on};
use crate::math::{Crossing, Transform4};
use crate::mesh::{Color, Field, Mesh3, Mesh4, MeshData, Volume3};
use crate::plan::SectionKind;
use crate::scene::{Instance, InstanceId};
use crate::settings::Task;

impl Shot {
    /// The exact section of each instance in turn, through the highest rank that its mesh has: polygons from
    /// cells, else segments from faces, else points from edges.
    pub fn section(&mut self) -> Result<Mesh3> {
        self.prepare_for(Purpose::still(Task::Slice, Medium::Memory))?;
        self.cut_surfaces().inspect(|section| self.warn_if_empty(&section.vertices))
    }

    /// A point where each edge crosses the hyperplane, instance by instance and in the order of the edges.
    pub fn crossings(&mut self) -> Result<Mesh3> {
        self.prepare_for(Purpose::still(Task::Slice, Medium::Crossings))?;
        self.cut_edges().inspect(|points| self.warn_if_empty(&points.vertices))
    }

    /// The full volume of the slice through space-time meshes. Fails for a mesh with no pentatopes.
    pub fn volume(&mut self) -> Result<Volume3> {
        self.prepare_for(Purpose::still(Task::Slice, Medium::Memory))?;
        let parts =
            self.cut_each(|mesh, instance| mesh.section_volume(&instance.transform, &self.hyperplane))?;
        let whole = self.join_volumes(parts);
        self.warn_if_empty(&whole.vertices);
        Ok(whole)
    }

    /// What the passes emit in place of the [exact section](Self::section): loose primitives in f32. With
    /// `only_points`, where edges cross.
    pub fn raw_section(&mut self, headless: &mut Headless, only_points: bool) -> Result<Mesh3> {
        let medium = if only_points { Medium::Crossings } else { Medium::Memory };
        self.prepare_for(Purpose::still(Task::Slice, medium))?;
        self.cut_raw(headless, only_points).inspect(|section| self.warn_if_empty(&section.vertices))
    }

    pub(super) fn cut_raw(&self, headless: &mut Headless, only_points: bool) -> Result<Mesh3> {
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
            let mut geometry = block_on(headless.slice_edges(
                &self.scene,
                &self.hyperplane,
                kind,
                self.frame.style.crossing,
            ))?;
            geometry.vertices.retain(|vertex| kinds.get(vertex.instance as usize) == Some(&Some(kind)));
            whole.append(geometry.to_mesh3());
        }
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

    pub(super) fn cut_surfaces(&self) -> Result<Mesh3> {
        let scale = self.color_scale()?;
        let colored = |mesh: &Mesh4, instance: &Instance| {
            let mut section = self.surface_of(mesh, instance)?;
            if let Some(scale) = scale.as_ref().filter(|_| instance.color.is_none()) {
                section.vertex_colors =
                    section.values.iter().map(|&value| Some(scale.color(value))).collect();
            }
            Ok(section)
        };
        self.cut_each(colored).map(|parts| self.join(parts))
    }

    pub(super) fn cut_edges(&self) -> Result<Mesh3> {
        let cut = |mesh: &Mesh4, instance: &Instance| {
            mesh.crossings(&instance.transform, &self.hyperplane, self.frame.style.crossing)
        };
        self.cut_each(cut).map(|parts| self.join(parts))
    }

    /// The volumes of the meshes that have pentatopes, and the sections of the others.
    pub(super) fn cut_volumes(&self) -> Result<(Mesh3, Volume3)> {
        let parts = self.cut_each(|mesh, instance| match mesh.data().pentatopes.is_empty() {
            true => Ok((self.surface_of(mesh, instance)?, Volume3::default())),
            false => Ok((Mesh3::default(), mesh.section_volume(&instance.transform, &self.hyperplane)?)),
        })?;
        let (surfaces, volumes) = parts.into_iter().unzip();
        Ok((self.join(surfaces), self.join_volumes(volumes)))
    }

    fn surface_of(&self, mesh: &Mesh4, instance: &Instance) -> Result<Mesh3> {
        let mut section = match self.frame.style.crossing {
            kept if kept != Crossing::Both && mesh.is_wireframe() => {
                mesh.crossings(&instance.transform, &self.hyperplane, kept)?
            }
            _ => mesh.section(&instance.transform, &self.hyperplane)?,
        };
        if instance.color.is_some() {
            section.face_colors = vec![instance.color; section.faces.len()];
            section.vertex_colors = vec![instance.color; section.vertices.len()];
        }
        Ok(section)
    }

    /// One mesh of the parts of the [sliced](Self::sliced) instances.
    fn join(&self, mut parts: Vec<Mesh3>) -> Mesh3 {
        let columns = self.columns();
        for (part, (_, instance)) in parts.iter_mut().zip(self.sliced()) {
            columns.sort(instance.mesh, &mut part.values, &mut part.classes, &mut part.fields);
        }
        self.number_instances(parts.iter_mut().map(|part| (&mut part.fields, part.vertices.len())));
        let whole = parts.into_iter().reduce(|mut whole, part| {
            whole.append(part);
            whole
        });
        Mesh3 { value_name: columns.value_name(), ..whole.unwrap_or_default() }
    }

    fn join_volumes(&self, mut parts: Vec<Volume3>) -> Volume3 {
        let columns = self.columns();
        for (part, (_, instance)) in parts.iter_mut().zip(self.sliced()) {
            columns.sort(instance.mesh, &mut part.values, &mut part.classes, &mut part.fields);
        }
        self.number_instances(parts.iter_mut().map(|part| (&mut part.fields, part.vertices.len())));
        let mut whole = Volume3 { value_name: columns.value_name(), ..Volume3::default() };
        parts.into_iter().for_each(|part| whole.append(part));
        whole
    }

    /// In a scene of several instances, the field `instance` tells whose elements the sources number.
    fn number_instances<'a>(&self, parts: impl Iterator<Item = (&'a mut Vec<Field>, usize)>) {
        for ((fields, count), (id, _)) in
            parts.zip(self.sliced()).filter(|_| self.file.instances.len() + self.props.stand_ins.len() > 1)
        {
            if fields.iter().all(|field| field.name != "instance") {
                fields.push(Field {
                    name: "instance".into(),
                    values: vec![id.index().into(); count],
                    ..Field::default()
                });
            }
        }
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
    let mut data = MeshData { values: Vec::new(), classes: Vec::new(), ..mesh.data().clone() };
    if color.is_some() {
        (data.face_colors, data.cell_colors) =
            (vec![color; data.faces.len()], vec![color; mesh.cell_count()]);
    }
    Mesh4::new(data).map(Arc::new)
}
