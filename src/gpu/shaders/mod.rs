//! The WGSL files, and the linking of one with the files that its `#import` lines name.

#[cfg(test)]
mod every_key;
#[cfg(test)]
mod tests;

macro_rules! embed {
    ($($path:literal)+) => {
        &[$(($path, include_str!(concat!("../../../shaders/", $path, ".wgsl")))),+]
    };
}

/// Every file under `shaders/`, and its text.
const FILES: &[(&str, &str)] = embed! {
    "shared/clusters" "shared/color" "shared/grid" "shared/hues" "shared/math" "shared/projection"
    "shared/raster" "shared/raster_buffers" "shared/records" "shared/shading" "shared/view"
    "passes/cull" "passes/cut" "passes/extremes" "passes/lanes" "passes/measure" "passes/occlude" "passes/pose"
    "passes/primitives" "passes/probe" "passes/project" "passes/project_n" "passes/refit" "passes/schedule"
    "passes/segments" "passes/sink" "passes/slice" "passes/transform" "passes/work"
    "draw/composite" "draw/glass" "draw/line_list" "draw/overflow" "draw/strokes" "draw/surfaces"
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
    pub fn link(path: &str) -> Self {
        let mut source = Self::default();
        source.add(path);
        source
    }

    pub fn includes(&self, path: &str) -> bool {
        self.files.iter().any(|file| file.0 == path)
    }

    /// The file and the line that a line of the text came from. Both count from 1.
    pub fn locate(&self, line: u32) -> String {
        let (path, before) = self.files[self.files.partition_point(|file| file.1 < line as usize).max(1) - 1];
        format!("shaders/{path}.wgsl:{}", line as usize - before)
    }

    fn add(&mut self, path: &str) {
        if !self.includes(path) {
            let file = FILES.iter().find(|file| file.0 == path);
            let &(path, text) = file.unwrap_or_else(|| panic!("`FILES` lacks the shader {path}"));
            imports(text).for_each(|import| self.add(&import));
            self.append(path, text);
        }
    }

    fn append(&mut self, path: &'static str, text: &str) {
        self.files.push((path, self.text.lines().count()));
        self.text += &text.replace("#import", "// import");
    }
}

/// The paths in lines such as `#import shared/math` and `#import passes/{lanes, work}`.
fn imports(text: &str) -> impl Iterator<Item = String> {
    let lines = text.lines().filter_map(|line| line.strip_prefix("#import ")?.split_once('/'));
    lines.flat_map(|(folder, names)| {
        names.trim().trim_matches(['{', '}']).split(',').map(move |name| format!("{folder}/{}", name.trim()))
    })
}
