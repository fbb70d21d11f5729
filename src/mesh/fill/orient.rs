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
#[derive(Clone)]
pub(crate) struct Sheets {
    /// A patch of the same sheet, and whether this one is flipped against it.
    parents: Vec<(u32, bool)>,
}

impl Sheets {
    pub fn new(patches: usize) -> Self {
        Self { parents: (0..patches as u32).map(|patch| (patch, false)).collect() }
    }

    /// The number of patches.
    pub fn len(&self) -> usize {
        self.parents.len()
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

/// Sheets that know where they have a rim.
pub(crate) struct Joined {
    pub sheets: Sheets,
    /// The patches at borders where no other is known to continue them.
    pub on_rim: Vec<u32>,
}

impl Joined {
    /// Each patch on its own.
    pub fn apart(patches: usize) -> Self {
        Self { sheets: Sheets::new(patches), on_rim: Vec::new() }
    }

    /// Joins patches wherever exactly two meet.
    pub fn of<Border: Ord + Send>(patches: usize, mut contacts: Vec<Contact<Border>>) -> Self {
        contacts.par_sort_unstable();
        let mut joined = Self::apart(patches);
        for border in contacts.chunk_by(|a, b| a.border == b.border) {
            match border {
                [a, b] => _ = joined.sheets.join(a, b),
                _ => joined.on_rim.extend(border.iter().map(|contact| contact.patch)),
            }
        }
        joined
    }

    /// Which patches to flip so that all face outward. `facet` gives the corners of each facet about the
    /// middle of the mesh, and `owners` its patch. `hollows` is asked, of a patch of an outer sheet and one
    /// of a sheet within it, whether the second makes a cavity in the first.
    pub fn outward_flips<const N: usize>(
        &mut self,
        owners: &[u32],
        facet: impl Fn(usize) -> [DVec4; N],
        hollows: impl Fn([u32; 2]) -> bool,
    ) -> Vec<bool> {
        let mut sheets = Vec::new();
        let mut places: Vec<(usize, bool)> = Vec::with_capacity(self.sheets.len());
        for patch in 0..self.sheets.len() as u32 {
            let (root, flipped) = self.sheets.find(patch);
            if root == patch {
                sheets.push(Sheet {
                    root,
                    volume: 0.0,
                    bounds: bounding_box([]),
                    closed: true,
                    facets: Vec::new(),
                });
            }
            places.push((places.get(root as usize).map_or(sheets.len() - 1, |place| place.0), flipped));
        }
        self.on_rim.iter().for_each(|&patch| sheets[places[patch as usize].0].closed = false);

        // A closed sheet is measured from a corner of its own, however far it lies from the others.
        let mut apexes = vec![None; sheets.len()];
        for (number, &owner) in owners.iter().enumerate() {
            let (corners, (place, flipped)) = (facet(number), places[owner as usize]);
            let sheet = &mut sheets[place];
            let apex = *apexes[place].get_or_insert(if sheet.closed { corners[0] } else { DVec4::ZERO });
            sheet.volume += normal(&corners).dot(corners[0] - apex) * if flipped { -1.0 } else { 1.0 };
            let [min, max] = bounding_box(corners);
            sheet.bounds = [sheet.bounds[0].min(min), sheet.bounds[1].max(max)];
            sheet.facets.push(number as u32);
        }

        let cavities = cavities(&sheets, facet, hollows);
        places
            .iter()
            .map(|&(sheet, flipped)| flipped ^ (sheets[sheet].volume < 0.0) ^ cavities[sheet])
            .collect()
    }
}

struct Sheet {
    root: u32,
    volume: f64,
    bounds: [DVec4; 2],
    closed: bool,
    facets: Vec<u32>,
}

impl Sheet {
    fn may_hold(&self, inner: &Self) -> bool {
        let [min, max] = inner.bounds;
        self.volume.abs() > inner.volume.abs() * (1.0 + 1e-9)
            && (self.bounds[0] - min).max(max - self.bounds[1]).cmple(1e-9 * (max - min)).all()
    }
}

/// Whether each sheet lies within an odd number of others. Sheets that merely overlap, as in a
/// compound, do not count.
fn cavities<const N: usize>(
    sheets: &[Sheet],
    facet: impl Fn(usize) -> [DVec4; N],
    hollows: impl Fn([u32; 2]) -> bool,
) -> Vec<bool> {
    /// A sheet is within another if this many points spread over it are.
    const PROBES: usize = 64;

    let closed = || sheets.iter().enumerate().filter(|(_, sheet)| sheet.closed);
    if closed().count() < 2 {
        return vec![false; sheets.len()];
    }
    let facets: Vec<(usize, u32)> =
        closed().flat_map(|(place, sheet)| sheet.facets.iter().map(move |&facet| (place, facet))).collect();
    let target = Target::new(facets.iter().map(|&(_, number)| facet(number as usize)));
    let is_cavity = |inner: &Sheet| {
        let mut around: Option<Vec<usize>> = None;
        for &number in inner.facets.iter().step_by(inner.facets.len().div_ceil(PROBES).max(1)) {
            // Stepping off the sheet settles the case where it touches the one around it.
            let corners = facet(number as usize);
            let probe = corners[1].lerp(generic_point(corners), 0.01);
            let mut met = Vec::new();
            target.cast(probe.lerp(generic_point(inner.bounds), 1e-7), |hit, _| met.push(facets[hit].0));
            met.sort_unstable();
            let odd = met.chunk_by(|a, b| a == b).filter(|hits| hits.len() % 2 == 1).map(|hits| hits[0]);
            let holds = |outer: &usize| match &around {
                Some(earlier) => earlier.contains(outer),
                None => sheets[*outer].may_hold(inner) && hollows([sheets[*outer].root, inner.root]),
            };
            let still: Vec<usize> = odd.filter(holds).collect();
            if still.is_empty() {
                return false;
            }
            around = Some(still);
        }
        around.is_some_and(|outers| outers.len() % 2 == 1)
    };
    sheets.iter().map(|sheet| sheet.closed && is_cavity(sheet)).collect()
}
