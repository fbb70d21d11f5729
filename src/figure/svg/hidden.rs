//! Hidden-line removal. A convex polygon hides one span of a segment: the part that is inside all of its
//! sides and behind its plane. A grid over the page finds the polygons that are worth trying.

use glam::{DVec2, DVec4, UVec2, Vec4Swizzles};
use rayon::prelude::*;

use super::sheet::{FLAT_PX, Sheet, area_px, area_vector, plane_of};
use crate::cpu::clip::{Corner, part, polygon_part, span};
use crate::math::polygon;

/// Shorter remains of a stroke are left out: they are where it passes behind an edge that it meets.
const LEAST_PX: f64 = 0.25;

/// Smaller remains of a polygon are the slivers between shadows.
const LEAST_AREA_PX: f64 = 1e-3;
/// A polygon that takes more pieces than this to trim is kept whole.
const MOST_PIECES: usize = 1 << 12;
/// The best shadow over a piece is sought among this many of the nearest.
const MOST_SHADOWS: usize = 32;
/// A trimmed polygon reaches this far under what hides it, so that antialiasing leaves no seam.
const OVERLAP_PX: f64 = 1.5;
const OCTAGON: [DVec2; 8] = {
    const fn way(x: f64, y: f64) -> DVec2 {
        DVec2::new(x, y)
    }
    [
        way(1., 0.),
        way(1., 1.),
        way(0., 1.),
        way(-1., 1.),
        way(-1., 0.),
        way(-1., -1.),
        way(0., -1.),
        way(1., -1.),
    ]
};

pub(super) struct Occluders {
    /// For each polygon, the planes around the space that it hides.
    shadows: Vec<Vec<DVec4>>,
    /// Row by row, the polygons that reach each square, each with how near it comes there. The nearest is first.
    squares: Vec<Vec<(f32, u32)>>,
    side: u32,
    square_px: DVec2,
}

impl Occluders {
    pub fn new(sheets: &[Sheet], page: DVec2) -> Self {
        let side = (sheets.len() as u32).isqrt().clamp(1, 512);
        let squares = vec![Vec::new(); side.pow(2) as usize];
        let shadows = sheets.iter().map(|sheet| shadow(&sheet.corners)).collect();
        let mut grid = Self { shadows, squares, side, square_px: page / f64::from(side) };
        for (number, sheet) in (0..).zip(sheets) {
            let nearest = sheet.corners.iter().map(|corner| corner.place.z).fold(f64::MIN, f64::max);
            for square in grid.squares_under(&sheet.corners) {
                let nearness = grid.nearness_over(square, &grid.shadows[number as usize]);
                grid.squares[square]
                    .extend(nearness.map(|own| ((own.min(nearest) as f32).next_up(), number)));
            }
        }
        grid.squares.par_iter_mut().for_each(|square| square.sort_by(|a, b| b.0.total_cmp(&a.0)));
        grid
    }

    /// Whether any one polygon hides the whole of another.
    pub fn hide(&self, corners: &[Corner]) -> bool {
        let holds_all = |plane: &DVec4| corners.iter().all(|corner| plane.dot(corner.place) >= 0.0);
        self.before(&corners[..1]).any(|number| self.shadows[number as usize].iter().all(holds_all))
    }

    /// The polygon less most of what the others hide together, or `None` if none of it shows.
    ///
    /// A piece whose middle is hidden loses the shadow that hides it, and the rest is looked at again. The
    /// polygon is then cut down to an octagon about the pieces whose middles show, so it stays convex.
    pub fn trim(&self, corners: &[Corner]) -> Option<Vec<Corner>> {
        let (mut pieces, mut reach) = (vec![corners.to_vec()], [f64::NEG_INFINITY; OCTAGON.len()]);
        for _ in 0..MOST_PIECES {
            let Some(mut piece) = pieces.pop() else { break };
            let Some(shadow) = self.best_shadow(&piece) else {
                for (reach, way) in reach.iter_mut().zip(OCTAGON) {
                    *reach = piece.iter().map(|corner| way.dot(corner.place.xy())).fold(*reach, f64::max);
                }
                continue;
            };
            for plane in shadow {
                pieces.push(polygon_part(&piece, |corner| -plane.dot(corner.place)));
                pieces.pop_if(|outside| area_px(outside) < LEAST_AREA_PX);
                piece = polygon_part(&piece, |corner| plane.dot(corner.place));
            }
        }
        if !pieces.is_empty() {
            return Some(corners.to_vec());
        }
        let within = |kept: Vec<Corner>, (reach, way): (f64, DVec2)| {
            polygon_part(&kept, |corner| reach + OVERLAP_PX - way.dot(corner.place.xy()))
        };
        reach[0].is_finite().then(|| reach.into_iter().zip(OCTAGON).fold(corners.to_vec(), within))
    }

    /// Of the shadows that hold a polygon's middle, one that holds the most of its corners.
    fn best_shadow(&self, corners: &[Corner]) -> Option<&[DVec4]> {
        let holds =
            |shadow: &[DVec4], corner: &Corner| shadow.iter().all(|plane| plane.dot(corner.place) >= 0.0);
        let middle = Corner::mean(corners);
        let near = self.before(&[middle]);
        let over_middle =
            near.map(|number| &self.shadows[number as usize][..]).filter(|shadow| holds(shadow, &middle));
        let mut best = None;
        for shadow in over_middle.take(MOST_SHADOWS) {
            let held = corners.iter().filter(|corner| holds(shadow, corner)).count();
            if held == corners.len() {
                return Some(shadow);
            }
            best = best.filter(|&(most, _)| most >= held).or(Some((held, shadow)));
        }
        best.map(|(_, shadow)| shadow)
    }

    /// The parts of a segment on the page that show, in order.
    pub fn visible(&self, ends: [Corner; 2]) -> Vec<[Corner; 2]> {
        let mut near: Vec<u32> = self.before(&ends).collect();
        near.sort_unstable();
        near.dedup();
        let hidden_by = |number: u32| {
            span(self.shadows[number as usize].iter().map(|plane| ends.map(|end| plane.dot(end.place))))
        };
        let mut hidden: Vec<_> = near.into_iter().map(hidden_by).filter(|[start, end]| start < end).collect();
        if hidden.is_empty() {
            return vec![ends];
        }
        hidden.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]));

        let length_px = ends[0].place.xy().distance(ends[1].place.xy());
        let (mut parts, mut reached) = (Vec::new(), 0.0);
        for [start, end] in hidden.into_iter().chain([[1.0; 2]]) {
            parts.extend(part(ends, [reached, start]).filter(|_| (start - reached) * length_px > LEAST_PX));
            reached = end.max(reached);
        }
        parts
    }

    /// The polygons that may lie before a part of the shape with these corners. One may come more than once.
    fn before(&self, corners: &[Corner]) -> impl Iterator<Item = u32> + use<'_> {
        let farthest = corners.iter().map(|corner| corner.place.z).fold(f64::MAX, f64::min);
        let is_nearer = move |&&(nearness, _): &&(f32, u32)| f64::from(nearness) >= farthest;
        let squares = self.squares_under(corners);
        squares.flat_map(move |square| {
            self.squares[square].iter().take_while(is_nearer).map(|&(_, number)| number)
        })
    }

    /// How near a shadow's own plane comes over a square, unless the shadow misses the square.
    fn nearness_over(&self, square: usize, shadow: &[DVec4]) -> Option<f64> {
        let place = UVec2::new(square as u32 % self.side, square as u32 / self.side);
        // The outermost squares also stand for what lies off the page.
        let is_outermost = place.min_element() == 0 || place.max_element() == self.side - 1;
        let (middle, half) = ((place.as_dvec2() + 0.5) * self.square_px, 0.5 * self.square_px);
        let greatest = |plane: &DVec4| plane.xy().dot(middle) + plane.xy().abs().dot(half) + plane.w;
        let (back, sides) = shadow.split_last()?;
        match is_outermost {
            true => Some(f64::MAX),
            false => sides.iter().all(|side| greatest(side) >= 0.0).then(|| greatest(back) / -back.z),
        }
    }

    fn squares_under(&self, corners: &[Corner]) -> impl Iterator<Item = usize> + use<> {
        let side = self.side;
        let squares = corners
            .iter()
            .map(|corner| (corner.place.xy() / self.square_px).as_uvec2().min(UVec2::splat(side - 1)));
        let (low, high) = squares
            .fold((UVec2::MAX, UVec2::ZERO), |(low, high), square| (low.min(square), high.max(square)));
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| (y * side + x) as usize))
    }
}

/// It starts a little behind the polygon, so that the polygon's own outline shows, and is a little wider,
/// so that nothing shows between neighbours.
fn shadow(corners: &[Corner]) -> Vec<DVec4> {
    let turn = area_vector(corners.iter().map(|corner| corner.place.xyz())).z.signum();
    let sides = polygon::sides(corners).filter_map(|[from, to]| {
        let side = (to.place - from.place).xy();
        let inward = (side.length() > FLAT_PX).then(|| turn * side.perp().normalize())?;
        Some(DVec4::new(inward.x, inward.y, 0.0, 0.1 * FLAT_PX - inward.dot(from.place.xy())))
    });
    sides.chain([-plane_of(corners) - 3.0 * FLAT_PX * DVec4::W]).collect()
}
