//! The inputs in a folder, in the order that a person would list them.

use std::cmp::Ordering;
use std::path::{Path, PathBuf};

use hyperslice::io::natural_order;
use hyperslice::settings::MeshInput;
use hyperslice::{Result, shapes};

/// Files are read by their contents, but these endings tell an input from the other files beside it.
const EXTENSIONS: &str = "off 4off 5off noff 4do mesh csv tsv npy npz nii gz obj stl skel vect toml";

pub struct Entry {
    pub is_file: bool,
    pub name: String,
    pub path: PathBuf,
}

impl Entry {
    fn new(path: PathBuf) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { is_file: !path.is_dir(), name, path }
    }

    /// Whatever the letter case, `cell9` comes before `cell10`.
    fn order(&self, other: &Self) -> Ordering {
        let [own, others] = [self, other].map(|entry| entry.name.to_lowercase());
        natural_order(&own, &others).then_with(|| self.name.cmp(&other.name))
    }

    pub fn is_input(&self) -> bool {
        let own = self.path.extension().unwrap_or_default();
        self.is_file && EXTENSIONS.split(' ').any(|extension| own.eq_ignore_ascii_case(extension))
    }
}

/// Folders and then files, but for hidden ones.
pub fn entries(folder: &Path) -> Result<Vec<Entry>> {
    let listed = std::fs::read_dir(if folder.as_os_str().is_empty() { Path::new(".") } else { folder })?;
    let mut entries: Vec<_> =
        listed.flatten().map(|entry| Entry::new(folder.join(entry.file_name()))).collect();
    entries.retain(|entry| !entry.name.starts_with('.'));
    entries.sort_by(|a, b| a.is_file.cmp(&b.is_file).then_with(|| a.order(b)));
    Ok(entries)
}

/// The shapes that need no parameters.
pub fn shape_names() -> impl Iterator<Item = &'static str> {
    shapes::usages().map(|(usage, _)| usage).filter(|usage| !usage.contains(':'))
}

pub fn is_shape(input: &Path) -> bool {
    matches!(input.into(), MeshInput::Shape(_))
}

/// The next input or the one before, going round at the ends. After a shape comes another.
pub fn neighbour(input: &Path, forward: bool) -> Result<PathBuf> {
    let (all, after): (Vec<PathBuf>, _) = if is_shape(input) {
        let place = shape_names().position(|name| input.as_os_str().eq_ignore_ascii_case(name));
        (shape_names().map(PathBuf::from).collect(), place.map_or(0, |place| place + usize::from(forward)))
    } else {
        let (own, mut all) = (Entry::new(input.into()), entries(input.parent().unwrap_or(input))?);
        let is_alike = |entry: &Entry| entry.is_file && entry.path.extension() == input.extension();
        all.retain(|entry| entry.is_input() || is_alike(entry));
        let after = all.partition_point(|entry| entry.order(&own).is_lt());
        let after =
            after + usize::from(forward && all.get(after).is_some_and(|entry| entry.name == own.name));
        (all.into_iter().map(|entry| entry.path).collect(), after)
    };
    let place = if forward { after } else { (after + all.len()).saturating_sub(1) };
    Ok(all.into_iter().cycle().nth(place).unwrap_or_else(|| input.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_go_round_the_inputs_in_natural_order() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["cell10.off", "Cell9.OFF", "a.csv", "notes.md", "cell9.png", ".hidden.off"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        std::fs::create_dir(folder.path().join("b.off")).unwrap();
        let order = ["a.csv", "Cell9.OFF", "cell10.off", "a.csv"].map(|name| folder.path().join(name));
        for [earlier, later] in order.array_windows() {
            assert_eq!(neighbour(earlier, true).unwrap(), *later);
            assert_eq!(neighbour(later, false).unwrap(), *earlier);
        }
        assert_eq!(neighbour(&folder.path().join("b-gone.off"), true).unwrap(), order[1]);
        assert_eq!(neighbour(Path::new("120-cell"), true).unwrap(), Path::new("600-cell"));
    }
}
