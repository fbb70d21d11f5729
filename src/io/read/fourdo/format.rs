//! What the indices on an element's line refer to, as `tformat` and its kin declare it.

use glam::DVec4;

use super::super::scanner::{Scanner, quote};
use crate::error::Result;
use crate::mesh::Color;

#[derive(Clone, Copy, PartialEq)]
enum Field {
    Position,
    Normal,
    Texture,
    Color,
}

pub(super) struct LineFormat {
    /// The indices of the whole element, which come first.
    leading: Vec<Field>,
    /// The slash-separated indices of each corner.
    corner: Vec<Field>,
}

impl Default for LineFormat {
    fn default() -> Self {
        Self { leading: Vec::new(), corner: vec![Field::Position] }
    }
}

impl LineFormat {
    pub fn read(text: &mut Scanner) -> Result<Self> {
        let words: Vec<_> = text.words().collect();
        let Some((corner, leading)) = words.split_last() else { return Err(text.expected("a format")) };
        let field = |name: &str| match &*name.to_ascii_lowercase() {
            "v" => Ok(Field::Position),
            "vn" => Ok(Field::Normal),
            "vt" => Ok(Field::Texture),
            "co" => Ok(Field::Color),
            _ => Err(text.error(format_args!("{} is not one of v, vn, vt and co", quote(name)))),
        };
        let leading = leading.iter().copied().map(field).collect::<Result<_>>()?;
        let corner: Vec<_> = corner.split('/').map(field).collect::<Result<_>>()?;
        if corner.iter().filter(|&&field| field == Field::Position).count() != 1 {
            return Err(text.error("the last word of a format must have `v` once"));
        }
        text.skip_line();
        Ok(Self { leading, corner })
    }

    /// Reads the rest of a line into `corners`. The colour is the element's, or else the mean of
    /// its corners'.
    pub fn read_element(
        &self,
        text: &mut Scanner,
        lists: &Lists,
        corners: &mut Vec<u32>,
    ) -> Result<Option<Color>> {
        let mut own = None;
        for &field in &self.leading {
            let (name, count) = lists.of(field);
            let index = text.index(name, count)?;
            if field == Field::Color {
                own = Some(lists.colors[index as usize]);
            }
        }
        corners.clear();
        let (mut sum, mut colored) = ([0u64; 4], 0);
        while text.has_word() {
            for (place, &field) in self.corner.iter().enumerate() {
                let (name, count) = lists.of(field);
                let last = place + 1 == self.corner.len();
                let index =
                    if last { text.index(name, count)? } else { text.index_before_slash(name, count)? };
                match field {
                    Field::Position => corners.push(index),
                    Field::Color => {
                        let Color(channels) = lists.colors[index as usize];
                        sum.iter_mut().zip(channels).for_each(|(sum, channel)| *sum += u64::from(channel));
                        colored += 1;
                    }
                    Field::Normal | Field::Texture => {}
                }
            }
        }
        Ok(own.or_else(|| (colored > 0).then(|| Color(sum.map(|sum| ((sum + colored / 2) / colored) as u8)))))
    }
}

/// What elements refer to by index. Normals and texture coordinates are only counted.
#[derive(Default)]
pub(super) struct Lists {
    pub positions: Vec<DVec4>,
    pub colors: Vec<Color>,
    pub normals: usize,
    pub textures: usize,
}

impl Lists {
    /// The name and the length so far of the list that a field indexes.
    fn of(&self, field: Field) -> (&'static str, usize) {
        match field {
            Field::Position => ("vertex", self.positions.len()),
            Field::Normal => ("normal", self.normals),
            Field::Texture => ("texture coordinate", self.textures),
            Field::Color => ("colour", self.colors.len()),
        }
    }
}
