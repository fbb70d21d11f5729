//! What the values and fields of several meshes are called together. Two quantities never share a name.

use std::mem::take;

use rustc_hash::FxHashSet;

use super::Shot;
use crate::mesh::{Field, MeshData};
use crate::scene::{Instance, MeshId};

/// What files call values that have no name.
const UNNAMED: &str = "value";

/// A name, and whether it is of classes.
type Kind<'a> = (&'a str, bool);

/// The data at the vertices of the meshes that are cut.
pub(super) struct Columns<'a> {
    shot: &'a Shot,
    /// The kinds of the meshes' values.
    values: Vec<Kind<'a>>,
    /// Each kind of values or field, and its name in the whole.
    names: Vec<(Kind<'a>, String)>,
}

impl Shot {
    /// What the values of some instances are called, if all that have any agree.
    pub(super) fn shared_value_name(&self, instances: impl Iterator<Item = Instance>) -> Option<&str> {
        let with_values = instances.filter(|instance| self.values_kind(instance.mesh).is_some());
        let mut names = with_values.map(|instance| self.value_names.get(&instance.mesh));
        let first = names.next()??;
        names.all(|name| name == Some(first)).then_some(first)
    }

    pub(super) fn columns(&self) -> Columns<'_> {
        let mut seen = FxHashSet::default();
        let meshes = self.sliced().map(|(_, instance)| instance.mesh).filter(|&mesh| seen.insert(mesh));
        let (mut values, mut all) = (Vec::new(), Vec::new());
        for mesh in meshes {
            let own = self.values_kind(mesh);
            values.extend(own.filter(|kind| !values.contains(kind)));
            let fields = self.data_of(mesh).into_iter().flat_map(|data| &data.fields);
            for kind in own.into_iter().chain(fields.map(|field| (&*field.name, !field.classes.is_empty()))) {
                if !all.contains(&kind) {
                    all.push(kind);
                }
            }
        }
        // Where `k` is a quantity in one mesh and classes in another, the second becomes `k_2`.
        let name_of = |(place, &kind @ (name, _)): (usize, &Kind)| {
            let is_free = |numbered: &String| all.iter().all(|(other, _)| other != numbered);
            let is_taken = all[..place].iter().any(|other| other.0 == name && *other != kind);
            let mut numbered = (2..all.len() + 2).map(|number| format!("{name}_{number}"));
            numbered.find(|numbered| is_taken && is_free(numbered)).unwrap_or_else(|| name.into())
        };
        let names = all.iter().copied().zip(all.iter().enumerate().map(name_of)).collect();
        Columns { shot: self, values, names }
    }

    fn data_of(&self, mesh: MeshId) -> Option<&MeshData> {
        self.scene.mesh(mesh).ok().map(|mesh| mesh.data())
    }

    fn values_kind(&self, mesh: MeshId) -> Option<Kind<'_>> {
        let data = self.data_of(mesh).filter(|data| !data.values.is_empty())?;
        Some((self.value_names.get(&mesh).map_or(UNNAMED, String::as_str), !data.classes.is_empty()))
    }
}

impl Columns<'_> {
    /// The fields that hold the meshes' values. There are none if those are alike, and so stay the values.
    pub fn split_values(&self) -> Vec<&str> {
        self.values.iter().filter(|_| self.values.len() > 1).map(|&kind| self.name_of(kind)).collect()
    }

    /// That of the whole's values.
    pub fn value_name(&self) -> Option<String> {
        let instances = self.shot.sliced().map(|(_, instance)| instance);
        self.shot.shared_value_name(instances).filter(|_| self.values.len() == 1).map(String::from)
    }

    /// Gives the data of a mesh's section the places and names that they have in the whole.
    pub fn sort(
        &self,
        mesh: MeshId,
        values: &mut Vec<f64>,
        classes: &mut Vec<String>,
        fields: &mut Vec<Field>,
    ) {
        for own in self.shot.data_of(mesh).into_iter().flat_map(|data| &data.fields) {
            if let Some(field) = fields.iter_mut().find(|field| field.name == own.name) {
                field.name = self.name_of((&own.name, !own.classes.is_empty())).into();
            }
        }
        if let Some(kind) = self.shot.values_kind(mesh).filter(|_| self.values.len() > 1) {
            let name = self.name_of(kind).into();
            fields.insert(0, Field { name, values: take(values), classes: take(classes) });
        }
    }

    fn name_of(&self, kind: Kind) -> &str {
        self.names.iter().find(|(own, _)| *own == kind).map_or(UNNAMED, |(_, name)| name)
    }
}
