//! A mesh placed in a scene.

use std::sync::Arc;

use glam::DVec4;

use super::Show;
use super::slots::Handle;
use crate::math::{Affine4, Camera4, Transform4};
use crate::mesh::{Color, Mesh4, Rank};

/// Names a mesh in the [`Scene`](super::Scene) that gave it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MeshId(pub(crate) Handle);

/// Names an instance in the [`Scene`](super::Scene) that gave it out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct InstanceId(pub(crate) Handle);

impl InstanceId {
    /// The number that stands for this instance in a [`SectionVertex`](crate::SectionVertex). Numbers
    /// are dense from 0, and those of removed instances are used again.
    pub fn index(self) -> u32 {
        self.0.slot
    }
}

/// One appearance of a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Instance {
    /// What appears.
    pub mesh: MeshId,
    /// Where.
    pub transform: Transform4,
    /// One colour for its edges, faces and section, in place of their own. Its alpha is not used.
    pub color: Option<Color>,
    /// The most that is drawn of it; the frame's own [`Show`] may ask for less.
    pub show: Show,
    /// Whether it is drawn at all.
    pub visible: bool,
}

impl Instance {
    /// A visible instance at the origin, in the mesh's own colours.
    pub fn new(mesh: MeshId) -> Self {
        Self { mesh, transform: Transform4::IDENTITY, color: None, show: Show::Both, visible: true }
    }
}

/// An instance with its bounding sphere in the world, which is about the centre of the mesh's bulk.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed {
    pub instance: Instance,
    /// The one colour that the passes give it, if any.
    pub tint: Option<Color>,
    pub center: DVec4,
    pub radius: f64,
}

impl Placed {
    /// To view coordinates, from the mesh's own about that centre: an offset as large as a time stamp then
    /// costs no digits.
    pub fn view_from_centered(&self, camera: &Camera4) -> Affine4 {
        Affine4 {
            matrix: camera.basis() * self.instance.transform.to_affine().matrix,
            offset: camera.basis() * (self.center - camera.center()),
        }
    }
}

/// What part a mesh plays in pictures.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Role {
    #[default]
    Whole,
    /// In the projection, doubles stand for its instances.
    CutOnly,
    /// Its faces are those of an instance's cells. Each cell has the number after its last face.
    Double { owner: InstanceId, face_ends: Arc<[u32]> },
}

impl Role {
    pub fn is_double(&self) -> bool {
        matches!(self, Self::Double { .. })
    }
}

/// One kind of primitive, from the instances that show it. `shared/view.wgsl` uses these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Layer {
    Wires,
    /// Glass faces.
    Faces,
    /// The points where the hyperplane cuts edges.
    CutEdges,
    /// The same, but only of meshes that have nothing else to cut.
    LoneEdges,
    /// The segments where it cuts faces.
    Outlines,
    /// The triangles where it cuts cells.
    Solids,
    Trail,
    /// The edges in a thick slice.
    Slab,
    /// The opaque faces of doubles.
    Cells,
}

impl Layer {
    pub const COUNT: usize = Self::Cells as usize + 1;

    /// Whether the slice pass makes its primitives.
    pub fn is_cut(self) -> bool {
        self.is_points() || matches!(self, Self::Outlines | Self::Solids)
    }

    pub fn is_points(self) -> bool {
        matches!(self, Self::CutEdges | Self::LoneEdges)
    }

    pub fn rank(self) -> Rank {
        match self {
            Self::Wires | Self::CutEdges | Self::LoneEdges | Self::Slab => Rank::Edges,
            Self::Trail => Rank::Circuit,
            Self::Faces | Self::Outlines | Self::Cells => Rank::Triangles,
            Self::Solids => Rank::Tetrahedra,
        }
    }

    /// Whether an instance of this mesh has a part in the layer.
    pub fn holds(self, instance: &Instance, mesh: &Mesh4, role: &Role) -> bool {
        let (wire, slice, has_faces) = (
            instance.show.wire() && *role == Role::Whole,
            instance.show.slice() && !role.is_double(),
            !mesh.data().faces.is_empty(),
        );
        instance.visible
            && match self {
                Self::Wires | Self::Trail => wire,
                Self::Cells => instance.show.wire() && role.is_double(),
                Self::Faces => wire && has_faces,
                Self::CutEdges | Self::Slab => slice,
                Self::LoneEdges => slice && mesh.is_wireframe(),
                Self::Outlines => slice && has_faces,
                Self::Solids => slice && mesh.cell_count() > 0,
            }
    }
}
