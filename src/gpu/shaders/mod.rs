//! The WGSL files, and the linking of one with the files that its `#import` lines name.

#[cfg(test)]
mod tests;

macro_rules! embed {
    ($($path:literal)+) => {
        &[$(($path, include_str!(concat!("../../../shaders/", $path, ".wgsl")))),+]
    };
}

/// Every file under `shaders/`, and its text.
const FILES: &[(&str, &str)] = embed! {
    "shared/clusters" "shared/color" "shared/grid" "shared/math" "shared/projection" "shared/raster"
    "shared/raster_buffers" "shared/records" "shared/shading" "shared/view"
    "passes/batch" "passes/cull" "passes/extremes" "passes/measure" "passes/occlude" "passes/pose"
    "passes/probe" "passes/project" "passes/project_n" "passes/refit" "passes/schedule" "passes/segments"
    "passes/sink" "passes/slice" "passes/transform" "passes/work"
    "draw/composite" "draw/glass" "draw/strokes" "draw/surfaces"
    "trace/body" "trace/cast" "trace/light" "trace/place" "trace/rows" "trace/surface" "trace/tetrahedron"
    "trace/trace" "trace/world"
};

/// A shader module: a file after all that it imports, each once.
#[derive(Default)]
pub(super) struct Source {
    pub text: String,
    /// Each file, and the number of lines before it.
    files: Vec<(&'static str, usize)>,
}

impl Source {
    fn add(&mut self, path: &str) {
        let &(path, text) = FILES.iter().find(|file| file.0 == path).expect("imports name files of `FILES`");
        if self.files.iter().all(|file| file.0 != path) {
            imports(text).for_each(|import| self.add(&import));
            self.files.push((path, self.text.lines().count()));
            self.text += &text.replace("#import", "// import");
        }
    }
}

/// The paths in lines such as `#import shared/math` and `#import passes/{batch, work}`.
fn imports(text: &str) -> impl Iterator<Item = String> {
    let lines = text.lines().filter_map(|line| line.strip_prefix("#import ")?.split_once('/'));
    lines.flat_map(|(folder, names)| {
        names.trim_matches(['{', '}']).split(',').map(move |name| format!("{folder}/{}", name.trim()))
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Module {
    /// Every compute pass of a frame.
    Passes,
    Draw,
    Composite,
    Refit,
    ProjectN,
    Trace,
}

impl Module {
    pub fn source(self) -> String {
        let roots: &[&str] = match self {
            Self::Passes => &[
                "passes/schedule",
                "passes/pose",
                "passes/cull",
                "passes/measure",
                "passes/slice",
                "passes/project",
                "trace/place",
            ],
            Self::Draw => &["draw/strokes", "draw/surfaces"],
            Self::Composite => &["draw/composite"],
            Self::Trace => &["shared/grid", "trace/trace"],
            Self::Refit => &["passes/refit"],
            Self::ProjectN => &["passes/project_n"],
        };
        let mut source = Source::default();
        roots.iter().for_each(|root| source.add(root));
        source.text
    }
}
