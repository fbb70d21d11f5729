//! Where a mesh of a scene comes from.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::io::Input;
use crate::mesh::{Mesh4, MeshN};
use crate::shapes;

/// The `input` of a mesh. Text converts into a shape if it names one, `-` into standard input, and any other
/// into a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum MeshInput {
    /// A [shape](crate::shapes::parse), such as `120-cell`.
    Shape(String),
    /// A file, on disk or in memory.
    File(Input),
    /// A file on standard input.
    Stdin,
    /// A mesh that exists.
    Mesh(Arc<Mesh4>),
    /// The same, in more dimensions.
    MeshN(Arc<MeshN>),
}

impl MeshInput {
    /// What messages call it.
    pub fn name(&self) -> &Path {
        match self {
            Self::Shape(name) => Path::new(name),
            Self::File(input) => input.name(),
            Self::Stdin => Path::new("-"),
            Self::Mesh(_) | Self::MeshN(_) => Path::new("mesh"),
        }
    }
}

impl From<&Path> for MeshInput {
    fn from(path: &Path) -> Self {
        let name = |text: &str| text.split(':').next().unwrap_or_default().trim().to_ascii_lowercase();
        match path.to_str() {
            Some("-") => Self::Stdin,
            Some(text) if shapes::usages().any(|(usage, _)| name(usage) == name(text)) => {
                Self::Shape(text.into())
            }
            _ => Self::File(path.into()),
        }
    }
}

macro_rules! conversions {
    ($($kind:ty: |$value:ident| $input:expr;)+) => {$(
        impl From<$kind> for MeshInput {
            fn from($value: $kind) -> Self {
                $input
            }
        }
    )+};
}

conversions! {
    &str: |text| Path::new(text).into();
    PathBuf: |path| path.as_path().into();
    Input: |input| Self::File(input);
    Mesh4: |mesh| Self::Mesh(mesh.into());
    Arc<Mesh4>: |mesh| Self::Mesh(mesh);
    MeshN: |mesh| Self::MeshN(mesh.into());
    Arc<MeshN>: |mesh| Self::MeshN(mesh);
}
