//! The same elements on other vertices.

use std::sync::Arc;

use glam::DVec4;

use super::identity::Identity;
use super::{Mesh4, MeshData};
use crate::error::Result;

impl Mesh4 {
    /// The elements are copied only if the mesh has another owner. Renderers refit the result where they can: not
    /// if it has faces, which are filled anew, or had normals, which no longer hold.
    pub(crate) fn moved(self: Arc<Self>, vertices: Vec<DVec4>) -> Result<Self> {
        let refits = self.data().faces.is_empty() && self.data().normals.is_empty();
        let identity = if refits { self.identity.moved() } else { Identity::default() };
        let data = Arc::try_unwrap(self).map_or_else(|shared| shared.data().clone(), Self::into_data);
        let mut mesh = Self::new(MeshData { vertices, normals: Vec::new(), ..data })?;
        mesh.identity = identity;
        Ok(mesh)
    }
}
