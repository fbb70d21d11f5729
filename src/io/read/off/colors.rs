//! The colours that may follow faces and cells.

use super::super::scanner::Scanner;
use crate::error::Result;
use crate::mesh::Color;

/// The colours of one block as written, since their scale is only known at the end of the file.
#[derive(Default)]
pub(super) struct Colors {
    written: Vec<(usize, Written)>,
    /// Whether any component exceeds 1.
    pub in_bytes: bool,
}

enum Written {
    Components([f32; 3], Option<f32>),
    MapIndex(usize),
}

impl Colors {
    /// Reads the rest of an element's line. Only Geomview's dialects have colour-map indices;
    /// elsewhere one number too many means that the element's size is wrong.
    pub fn read(&mut self, text: &mut Scanner, element: usize, has_map: bool) -> Result<()> {
        let mut components = [0.0; 4];
        let mut given = 0;
        while given < 4 && text.has_word() {
            components[given] = text.number("a colour component")? as f32;
            given += 1;
        }
        text.end_line()?;
        let [red, green, blue, alpha] = components;
        let written = match given {
            1 if has_map && red >= 0.0 && red.fract() == 0.0 => Written::MapIndex(red as usize),
            3 | 4 if components.iter().all(|component| (0.0..=255.0).contains(component)) => {
                self.in_bytes |= components.iter().any(|&component| component > 1.0);
                Written::Components([red, green, blue], (given == 4).then_some(alpha))
            }
            3 | 4 => return Err(text.error("a colour's components lie in 0 to 1, or in 0 to 255")),
            _ => {
                return Err(text.error(format_args!(
                    "the line has {given} more than its first number announces, and a colour takes 3 or 4"
                )));
            }
        };
        self.written.push((element, written));
        Ok(())
    }

    /// An entry for each of `count` elements, or none if no element has a colour.
    pub fn resolve(self, count: usize, in_bytes: bool) -> Vec<Option<Color>> {
        let byte = |component: f32| (component * if in_bytes { 1.0 } else { 255.0 }).round() as u8;
        let mut colors = vec![None; if self.written.is_empty() { 0 } else { count }];
        for (element, written) in self.written {
            colors[element] = Some(match written {
                Written::Components([red, green, blue], alpha) => {
                    Color([byte(red), byte(green), byte(blue), alpha.map_or(255, byte)])
                }
                Written::MapIndex(index) => Color::of_cell(index),
            });
        }
        colors
    }
}
