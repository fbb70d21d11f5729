//! The WGSL modules, each a plain concatenation of files from `shaders/`.

#[cfg(test)]
mod tests;

macro_rules! wgsl {
    ($($file:literal),+) => {
        concat!($(include_str!(concat!("../../../shaders/", $file, ".wgsl"))),+)
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Module {
    /// Every compute pass of a frame.
    Passes,
    Draw,
    Composite,
    Refit,
    Descend,
    Trace,
}

impl Module {
    pub fn source(self) -> &'static str {
        match self {
            Self::Passes => wgsl!(
                "math",
                "common",
                "grid",
                "clusters",
                "work",
                "schedule",
                "lens",
                "shading",
                "pose",
                "cull",
                "occlude",
                "measure",
                "transform",
                "slice",
                "project",
                "raster",
                "probe",
                "trace_body",
                "trace_place"
            ),
            Self::Draw => {
                wgsl!(
                    "math",
                    "common",
                    "uniforms",
                    "lens",
                    "shading",
                    "raster",
                    "draw_strokes",
                    "draw_surfaces"
                )
            }
            Self::Composite => wgsl!("math", "common", "uniforms", "shading", "composite"),
            Self::Trace => wgsl!(
                "math",
                "common",
                "grid",
                "uniforms",
                "shading",
                "trace_body",
                "trace_world",
                "trace_rows",
                "trace_tetrahedron",
                "trace_cast",
                "trace_surface",
                "trace_light",
                "trace"
            ),
            Self::Refit => wgsl!("math", "grid", "clusters", "refit"),
            Self::Descend => wgsl!("grid", "descend"),
        }
    }
}
