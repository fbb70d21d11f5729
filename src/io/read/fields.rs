//! Makes the first field of a draft the values of its mesh.

use super::draft::Draft;
use super::options::ReadOptions;
use super::scanner::quote;
use crate::error::{Result, ensure};
use crate::mesh::Field;
use crate::message::Key;

/// The most classes that can colour a mesh. A further field may have any number.
const MOST_CLASSES: usize = 1 << 16;

/// Fewer classes than this are never too many for their vertices.
const FEW_CLASSES: usize = 24;

pub(super) fn settle(draft: &mut Draft, options: &ReadOptions) -> Result<()> {
    let mut fields = std::mem::take(&mut draft.fields);
    make_names_differ(&mut fields);
    let mut fields = fields.into_iter();
    let Some(Field { name, values, classes }) = fields.next() else { return Ok(()) };
    let (count, vertices, key) = (classes.len(), values.len(), Key("classes"));
    let mend = if options.classes { format!("; for a quantity, leave out {key}") } else { String::new() };
    let has = format!("{} has {count} classes", quote(&name));
    ensure!(count <= MOST_CLASSES, TooLarge, "{has}; at most {MOST_CLASSES} can colour a mesh{mend}");
    if count > FEW_CLASSES && 2 * count > vertices {
        draft.warnings.push(warning!(Unseen, "{has} for {vertices} vertices, too many to tell apart{mend}"));
    }
    (draft.value_name, draft.data.values, draft.data.classes) = (Some(name), values, classes);
    draft.data.fields.extend(fields);
    Ok(())
}

/// Two tables may each have a `mass`. The second becomes `mass_2`.
fn make_names_differ(fields: &mut [Field]) {
    for place in 1..fields.len() {
        let (stem, mut copies) = (fields[place].name.clone(), 1);
        while fields[..place].iter().any(|earlier| earlier.name == fields[place].name) {
            copies += 1;
            fields[place].name = format!("{stem}_{copies}");
        }
    }
}
