//! Texts that repeat, each stored once.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

/// What R, pandas, spreadsheets and databases write for no label. `none` and `-` are labels.
const MISSING: [&str; 10] = ["", "NA", "N/A", "#N/A", "<NA>", "NaN", "nan", "null", "NULL", "\\N"];

#[derive(Default)]
pub struct Labels {
    /// For each cell, the place of its text among the names. Any other number is an empty cell.
    pub places: Vec<u32>,
    pub names: Vec<String>,
    /// Whether the names are in the order that their classes should have.
    pub is_ordered: bool,
    known: FxHashMap<Box<[u8]>, u32>,
}

impl Labels {
    pub fn new(places: Vec<u32>, names: Vec<String>) -> Self {
        Self { places, names, ..Self::default() }
    }

    /// Adds a cell. `decode` is called only for bytes that are new.
    pub fn push(&mut self, bytes: &[u8], decode: impl FnOnce(&[u8]) -> String) {
        let place = self.known.get(bytes).copied().unwrap_or_else(|| {
            self.known.insert(bytes.into(), self.names.len() as u32);
            self.names.push(decode(bytes));
            self.names.len() as u32 - 1
        });
        self.places.push(place);
    }

    /// A name may then occur twice, until the labels become [classes](Self::into_classes).
    pub fn append(&mut self, more: Self) {
        self.places.extend(more.places.iter().map(|place| self.names.len() as u32 + place));
        self.names.extend(more.names);
    }

    pub fn text(&self, cell: usize) -> &str {
        self.names.get(self.places[cell] as usize).map_or("", String::as_str)
    }

    /// The class of each cell, or NaN for none, and the names that occur, in order.
    pub fn into_classes(mut self) -> (Vec<f64>, Vec<String>) {
        let mut is_used = vec![false; self.names.len() + 1];
        self.places.iter().for_each(|&place| is_used[self.names.len().min(place as usize)] = true);
        let is_class = |&place: &usize| is_used[place] && !MISSING.contains(&&*self.names[place]);
        let mut order: Vec<_> = (0..self.names.len()).filter(is_class).collect();
        if !self.is_ordered {
            order.sort_unstable_by(|&a, &b| natural_order(&self.names[a], &self.names[b]));
        }

        let (mut classes, mut class_of) = (Vec::new(), vec![f64::NAN; self.names.len()]);
        for place in order {
            if classes.last() != Some(&self.names[place]) {
                classes.push(std::mem::take(&mut self.names[place]));
            }
            class_of[place] = (classes.len() - 1) as f64;
        }
        let class = |&place: &u32| class_of.get(place as usize).copied().unwrap_or(f64::NAN);
        (self.places.iter().map(class).collect(), classes)
    }
}

/// The order of classes: by code points, but with runs of digits as numbers, so that `run 2` comes before `run 10`.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    fn key(text: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
        runs.map(|run| {
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            (if run[0].is_ascii_digit() { b'0' } else { run[0] }, digits.len(), digits)
        })
    }
    key(a).cmp(key(b)).then_with(|| a.cmp(b))
}
