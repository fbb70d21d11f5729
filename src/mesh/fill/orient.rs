//! Turns patches (faces of a cell, cells of a mesh, polygons of a section) alike, and then outward.
//!
//! Two patches turn alike when they run along their shared border in opposite directions. That joins
//! them into sheets. A sheet faces outward when the volume that it bounds is positive, unless an odd
//! number of closed sheets surround it, which makes it the wall of a cavity.

use glam::DVec4;
use rayon::prelude::*;

use super::rays::{Target, bounding_box, generic_point, normal};

/// One patch's use of a border.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Contact<Border> {
    pub border: Border,
    pub patch: u32,
    /// Whether the patch runs along the border in the border's own direction.
    pub forward: bool,
}

/// Patches joined into sheets: a union-find forest that also knows which are upside down.
pub(crate) struct Sheets {
    /// A patch of the same sheet, and whether this one is flipped against it.
    parents: Vec<(u32, bool)>,
}

impl Sheets {
    pub fn new(patches: usize) -> Self {
        Self { parents: (0..patches as u32).map(|patch| (patch, false)).collect() }
    }

    /// The lowest patch of a patch's sheet, and whether the patch is flipped against it.
    pub fn find(&mut self, mut patch: u32) -> (u32, bool) {
        let mut flipped = false;
        loop {
            let (parent, to_parent) = self.parents[patch as usize];
            if parent == patch {
                return (patch, flipped);
            }
            let (grandparent, onward) = self.parents[parent as usize];
            self.parents[patch as usize] = (grandparent, to_parent ^ onward);
            (patch, flipped) = (grandparent, flipped ^ to_parent ^ onward);
        }
    }

    /// Joins two patches across a border. False if their sheet already has them the other way.
    pub fn join<Border>(&mut self, a: &Contact<Border>, b: &Contact<Border>) -> bool {
        let ((root_a, flip_a), (root_b, flip_b)) = (self.find(a.patch), self.find(b.patch));
        let clash = (a.forward ^ flip_a) == (b.forward ^ flip_b);
        if root_a != root_b {
            self.parents[root_a.max(root_b) as usize] = (root_a.min(root_b), clash);
        }
        root_a != root_b || !clash
    }
}

#[derive(Clone)]
struct Sheet {
    volume: f64,
    bounds: [DVec4; 2],
    closed: bool,
    first_facet: Option<usize>,
}

/// Which patches to flip so that all face outward. `facet` gives the corners of each facet about the
/// middle of the mesh, and `owners` its patch.
pub(crate) fn outward_flips<Border: Ord + Send, const N: usize>(
    patches: usize,
    mut contacts: Vec<Contact<Border>>,
    owners: &[u32],
    facet: impl Fn(usize) -> [DVec4; N],
) -> Vec<bool> {
    contacts.par_sort_unstable();
    let borders = || contacts.chunk_by(|a, b| a.border == b.border);
    let mut forest = Sheets::new(patches);
    for border in borders() {
        // Where more than two patches meet, nothing says which continues which.
        if let [a, b] = border {
            forest.join(a, b);
        }
    }

    let mut sheets = Vec::new();
    let mut places: Vec<(usize, bool)> = Vec::with_capacity(patches);
    for patch in 0..patches {
        let (root, flipped) = forest.find(patch as u32);
        if root as usize == patch {
            sheets.push(Sheet { volume: 0.0, bounds: bounding_box([]), closed: true, first_facet: None });
        }
        places.push((places.get(root as usize).map_or(sheets.len() - 1, |place| place.0), flipped));
    }
    for contact in borders().filter(|border| border.len() % 2 == 1).flatten() {
        sheets[places[contact.patch as usize].0].closed = false;
    }
    for (number, &owner) in owners.iter().enumerate() {
        let (corners, (sheet, flipped)) = (facet(number), places[owner as usize]);
        let sheet = &mut sheets[sheet];
        sheet.volume += normal(&corners).dot(corners[0]) * if flipped { -1.0 } else { 1.0 };
        let [min, max] = bounding_box(corners);
        sheet.bounds = [sheet.bounds[0].min(min), sheet.bounds[1].max(max)];
        sheet.first_facet.get_or_insert(number);
    }

    let cavities = cavities(&sheets, owners.len(), |number| places[owners[number] as usize].0, facet);
    places.iter().map(|&(sheet, flipped)| flipped ^ (sheets[sheet].volume < 0.0) ^ cavities[sheet]).collect()
}

/// Whether each sheet lies within an odd number of others. Sheets that merely overlap, as in a
/// compound, do not count.
fn cavities<const N: usize>(
    sheets: &[Sheet],
    facets: usize,
    sheet_of: impl Fn(usize) -> usize,
    facet: impl Fn(usize) -> [DVec4; N],
) -> Vec<bool> {
    if sheets.iter().filter(|sheet| sheet.closed).count() < 2 {
        return vec![false; sheets.len()];
    }
    let target = Target::new((0..facets).map(&facet));
    let is_cavity = |inner: &Sheet| {
        let Some(first) = inner.first_facet.filter(|_| inner.closed) else { return false };
        let [min, max] = inner.bounds;
        // Stepping off the sheet settles the case where it touches the one around it.
        let probe = generic_point(facet(first)).lerp(min.midpoint(max), 1e-7);
        let slack = 1e-9 * min.distance(max);
        let mut odd = false;
        target.cast(probe, |hit, _| {
            let outer = &sheets[sheet_of(hit)];
            odd ^= outer.closed
                && outer.volume.abs() > inner.volume.abs() * (1.0 + 1e-9)
                && (outer.bounds[0] - min).max(max - outer.bounds[1]).max_element() <= slack;
        });
        odd
    };
    sheets.iter().map(is_cavity).collect()
}
