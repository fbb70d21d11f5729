//! What reading yields.

use std::fmt;

use glam::DVec4;

use crate::contour::{Contours, Layout};
use crate::error::Result;
use crate::math::Affine4;
use crate::math::ndim::CameraN;
use crate::mesh::{Mesh4, MeshN};

/// A mesh, and what else its file told.
#[derive(Clone, Debug)]
pub struct Model {
    /// The geometry.
    pub mesh: Mesh4,
    /// What the content turned out to be.
    pub format: Format,
    /// What was left out or assumed, a sentence each.
    pub warnings: Vec<crate::Warning>,
    /// The name of the column or file that the mesh's values came from.
    pub value_name: Option<String>,
    /// What the file calls each axis, such as the names of a table's columns. Empty if it does not say.
    pub axis_names: Vec<String>,
    /// How many coordinates the file gives each vertex.
    pub dimension: usize,
    /// Above four dimensions, every coordinate, vertex by vertex; the mesh has the first four.
    /// Otherwise empty. See [`into_mesh_n`](Self::into_mesh_n).
    pub coordinates: Vec<f64>,
    /// If the mesh is level sets of a grid.
    pub grid: Option<GridInfo>,
    pub(super) cells_left_out: usize,
    /// Of level sets: the corners of a box about their field. That is what `rescale` stretches, whatever the level.
    #[cfg_attr(not(feature = "shot"), expect(dead_code))]
    pub(crate) domain: Option<[DVec4; 2]>,
    /// That of the shape that it was made from.
    pub(crate) coxeter_view: Option<CameraN>,
}

impl Model {
    /// The geometry with every coordinate that the file gave it.
    pub fn into_mesh_n(self) -> Result<MeshN> {
        let data = self.mesh.into_data();
        let mesh = match self.dimension {
            ..=4 => MeshN::new(4, bytemuck::cast_slice(&data.vertices).into(), data),
            dimension => MeshN::new(dimension, self.coordinates, data),
        };
        Ok(mesh?.with_coxeter_view_of(self.coxeter_view.as_ref()))
    }

    /// How many elements there are. Edges are counted, never taken from a header.
    pub fn counts(&self) -> Counts {
        Counts { cells: self.mesh.cell_count() + self.cells_left_out, ..Counts::of(&self.mesh) }
    }
}

/// The grid that a [`Model`] was taken from.
#[derive(Clone, Debug, PartialEq)]
pub struct GridInfo {
    /// The samples along x, y, z and w.
    pub shape: [usize; 4],
    /// What the array's axes were taken for.
    pub layout: Layout,
    /// From a sample's indices to its position.
    pub placement: Affine4,
    /// The least and the greatest finite sample.
    pub range: [f64; 2],
    /// What was asked for, or else chosen.
    pub contours: Contours,
}

impl GridInfo {
    /// The least and the greatest coordinates of the samples.
    pub(super) fn limits(&self) -> [DVec4; 2] {
        let corner =
            |bits: usize| [0, 1, 2, 3].map(|axis| ((bits >> axis & 1) * (self.shape[axis] - 1)) as f64);
        let corners = (0..16).map(|bits| self.placement.transform_point(corner(bits).into()));
        corners.fold([DVec4::INFINITY, DVec4::NEG_INFINITY], |[low, high], it| [low.min(it), high.max(it)])
    }
}

/// The number of elements of each kind in a [`Model`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Counts {
    /// Vertices, used or not.
    pub vertices: usize,
    /// Listed edges, and the sides of faces and tetrahedra. Those inside pentatopes do not count.
    pub edges: usize,
    /// Polygons.
    pub faces: usize,
    /// Polyhedra and loose tetrahedra. Includes the cells of a file above four dimensions.
    pub cells: usize,
    /// The 4-simplices of a space-time mesh.
    pub pentatopes: usize,
}

impl Counts {
    pub(crate) fn of(mesh: &Mesh4) -> Self {
        Self {
            vertices: mesh.vertices().len(),
            edges: mesh.edges().len(),
            faces: mesh.data().faces.len(),
            cells: mesh.cell_count(),
            pentatopes: mesh.data().pentatopes.len(),
        }
    }
}

/// A kind of file. It displays as its usual name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// The OFF family, with the dimension of the file.
    Off(usize),
    /// 4DO, with its version.
    FourDo(u32),
    /// Geomview's SKEL: vertices, and polylines through them.
    Skel,
    /// Geomview's VECT: polylines with vertices of their own.
    Vect,
    /// An MFEM mesh.
    Mfem,
    /// A table of text.
    Csv,
    /// A NumPy array.
    Npy,
    /// NIfTI, with its version.
    Nifti(u32),
    /// Wavefront OBJ.
    Obj,
    /// STL, binary or text.
    Stl,
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Off(3) => out.write_str("OFF"),
            Self::Off(dimension) => write!(out, "{dimension}OFF"),
            Self::FourDo(version) => write!(out, "4DO {version}"),
            Self::Skel => out.write_str("SKEL"),
            Self::Vect => out.write_str("VECT"),
            Self::Mfem => out.write_str("MFEM"),
            Self::Csv => out.write_str("CSV"),
            Self::Npy => out.write_str("NPY"),
            Self::Nifti(version) => write!(out, "NIfTI-{version}"),
            Self::Obj => out.write_str("OBJ"),
            Self::Stl => out.write_str("STL"),
        }
    }
}
