//! A mesh's cells, sorted into kinds that are congruent.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::congruence::{Model, Outline};
use crate::error::Result;
use crate::mesh::rounding::{decimals_of, has_decimals, is_single};
use crate::mesh::{Color, Mesh4};

/// Told apart at a glance, in this order.
const PALETTE: [Color; 12] = [
    Color::rgb(244, 176, 62),
    Color::rgb(84, 156, 238),
    Color::rgb(232, 92, 100),
    Color::rgb(92, 200, 140),
    Color::rgb(178, 128, 232),
    Color::rgb(244, 234, 128),
    Color::rgb(112, 222, 228),
    Color::rgb(244, 156, 200),
    Color::rgb(166, 116, 80),
    Color::rgb(222, 224, 230),
    Color::rgb(140, 160, 60),
    Color::rgb(92, 100, 190),
];
/// A mesh of more cells is no polytope that anyone looks for symmetry in.
const MOST_CELLS_UNASKED: usize = 1 << 15;
/// Lengths in a cell are equal to within this share of its size, which allows for six digits.
const TOLERANCE: f64 = 1e-4;
/// That size is at most this many of its shortest sides, so that one long axis blurs no other.
const MOST_SIDES: f64 = 10.0;
/// It is at least this share of the cell's radius, which leaves room for the arithmetic.
const LEAST_SIZE: f64 = 1e-7;

/// What gives cells their colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColorBy {
    /// Each has its own, or else one chosen by its number.
    Cell,
    /// Congruent cells have one colour.
    Type,
}

choices!(ColorBy { Cell: "cell", Type: "type" });

/// The kinds of cell in a mesh.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CellKinds {
    /// Those with the most faces come first, and among those the largest.
    pub kinds: Vec<CellKind>,
    /// The number of each cell's kind.
    pub of_cell: Vec<u32>,
}

/// Cells that are congruent, or mirror images.
#[derive(Clone, Debug, PartialEq)]
pub struct CellKind {
    /// How many there are.
    pub count: usize,
    /// The number of the first.
    pub first: usize,
    /// How many vertices each has.
    pub vertices: usize,
    /// How many faces each has, by their number of sides.
    pub faces: BTreeMap<usize, usize>,
    /// What [`ColorBy::Type`] gives them.
    pub color: Color,
}

/// Such as `12 vertices, 4 triangles and 4 hexagons`.
impl fmt::Display for CellKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} vertices", self.vertices)?;
        for (place, (&sides, &count)) in (1..).zip(&self.faces) {
            let named =
                [(3, "triangle"), (4, "quadrilateral"), (5, "pentagon"), (6, "hexagon"), (8, "octagon")];
            let name = named.iter().find(|named| named.0 == sides);
            let name = name.map_or(format!("{sides}-gon"), |named| named.1.into());
            let link = if place == self.faces.len() { " and" } else { "," };
            write!(out, "{link} {count} {name}{}", if count == 1 { "" } else { "s" })?;
        }
        Ok(())
    }
}

impl Mesh4 {
    /// Sorts the cells, loose tetrahedra included, by congruence. Gives up as soon as there are more than `most`
    /// kinds. Coordinates that were rounded to as few as three decimals are allowed for.
    ///
    /// ```
    /// let truncated_tesseract = hyperslice::shapes::wythoff("x4x3o3o")?.cell_kinds(12).unwrap();
    /// assert_eq!(Vec::from_iter(truncated_tesseract.kinds.iter().map(|kind| kind.count)), [8, 16]);
    /// # Ok::<(), hyperslice::Error>(())
    /// ```
    pub fn cell_kinds(&self, most: usize) -> Option<CellKinds> {
        let rounding = if self.cell_count() > 0 { self.rounding() } else { 0.0 };
        // By their radii, whose bits are in the same order, and their first cells.
        let mut models = BTreeMap::<(u64, usize), Model>::new();
        let mut first_of_cell = Vec::new();
        for cell in 0..self.cell_count() {
            let outline = Outline::of(self, cell);
            let radius = outline.radius;
            let size =
                (MOST_SIDES * outline.shortest_side(4.0 * rounding)).clamp(LEAST_SIZE * radius, radius);
            let tolerance = (4.0 * rounding).clamp(TOLERANCE * size, 0.05 * radius);
            let [least, greatest] = [radius - tolerance, radius + tolerance].map(f64::to_bits);
            let known =
                models.range((least, 0)..=(greatest, cell)).find(|(_, model)| model.matches(&outline));
            first_of_cell.push(known.map_or(cell, |((_, first), _)| *first));
            if known.is_none() {
                models.insert((radius.to_bits(), cell), Model::new(outline, tolerance));
            }
            if models.len() > most {
                return None;
            }
        }

        let mut firsts: Vec<_> = models.into_keys().rev().map(|(_, first)| first).collect();
        firsts.sort_by_cached_key(|&first| Reverse(self.rings_of(first).count()));
        let numbers: BTreeMap<usize, u32> = firsts.iter().copied().zip(0..).collect();
        let of_cell: Vec<u32> = first_of_cell.iter().map(|first| numbers[first]).collect();
        let kind = |(number, first): (usize, usize)| {
            let mut faces = BTreeMap::new();
            self.rings_of(first).for_each(|ring| *faces.entry(ring.len()).or_default() += 1);
            let color = PALETTE.get(number).copied().unwrap_or_else(|| Color::of_cell(number));
            CellKind { count: 0, first, vertices: self.corners_of(first).len(), faces, color }
        };
        let mut kinds: Vec<_> = firsts.into_iter().enumerate().map(kind).collect();
        of_cell.iter().for_each(|&kind| kinds[kind as usize].count += 1);
        Some(CellKinds { kinds, of_cell })
    }

    /// The same mesh, with a colour of its own for every cell.
    pub fn colored_by(self, rule: ColorBy) -> Result<Self> {
        let own = |cell: usize| self.data().cell_colors.get(cell).copied().flatten();
        let colors = match rule {
            ColorBy::Type => self.cell_kinds(usize::MAX).unwrap_or_default().colors(),
            ColorBy::Cell => {
                (0..self.cell_count()).map(|cell| own(cell).unwrap_or(Color::of_cell(cell))).collect()
            }
        };
        let mut data = self.into_data();
        data.cell_colors = colors.into_iter().map(Some).collect();
        Self::new(data)
    }

    /// The colour of each cell's kind, for a polytope that has no colours and a few kinds.
    pub(in crate::mesh) fn usual_kind_colors(&self) -> Option<Vec<Color>> {
        let data = self.data();
        let is_plain_polytope = data.tetrahedra.is_empty()
            && data.cells.len() <= MOST_CELLS_UNASKED
            && data.cell_colors.iter().all(Option::is_none);
        let kinds = is_plain_polytope.then(|| self.cell_kinds(PALETTE.len()))??;
        (kinds.kinds.len() > 1).then(|| kinds.colors())
    }

    /// The step that the coordinates seem to have been rounded to.
    fn rounding(&self) -> f64 {
        let coordinates: &[f64] = bytemuck::cast_slice(self.vertices());
        let decimals = decimals_of(self.vertices());
        // A few short numbers, such as the sides of a box, were typed and are exact.
        let is_rounded = |&decimals: &i32| {
            let mut longest = coordinates.iter().filter(|&&it| !has_decimals(it, decimals - 1));
            let mut distinct = BTreeSet::new();
            decimals >= 3 && longest.any(|it| distinct.insert(it.abs().to_bits()) && distinct.len() > 2)
        };
        let reach = self.bounds().max.max(-self.bounds().min).max_element();
        let unit =
            if decimals.is_none() && is_single(self.vertices()) { f32::EPSILON.into() } else { f64::EPSILON };
        decimals.filter(is_rounded).map_or(0.0, |decimals| 0.1f64.powi(decimals)).max(unit * reach)
    }
}

impl CellKinds {
    fn colors(&self) -> Vec<Color> {
        self.of_cell.iter().map(|&kind| self.kinds[kind as usize].color).collect()
    }
}
