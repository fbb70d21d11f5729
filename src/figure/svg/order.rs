//! Convex polygons in an order from back to front, by binary space partition.
//!
//! Sorting by depth fails for polygons that overlap in a cycle or pass through each other, as those of a
//! star polytope do. Cutting the rest by one polygon's plane never fails. That takes quadratic time on a
//! convex solid, so a large set is first halved across the page, where the halves need no order.
//! Polygons that all cross would be cut into cubically many pieces, so hidden ones are dropped as they appear.

use glam::DVec4;

use super::hidden::Occluders;
use super::sheet::{FLAT_PX, Sheet, check_count, plane_of};
use crate::cpu::clip::polygon_part;
use crate::error::Result;

/// More polygons than this are halved across the page.
const MOST_UNHALVED: usize = 1024;

enum Task {
    Order(Vec<Sheet>),
    Done(Vec<Sheet>),
}

pub(super) fn back_to_front(sheets: Vec<Sheet>, occluders: &Occluders) -> Result<Vec<Sheet>> {
    let shows = |sheet: &Sheet| !occluders.hide(&sheet.corners);
    let (mut count, mut ordered) = (sheets.len(), Vec::new());
    let mut tasks = vec![Task::Order(sheets)];
    while let Some(task) = tasks.pop() {
        let mut sheets = match task {
            Task::Order(sheets) if sheets.len() > 1 => sheets,
            Task::Order(sheets) | Task::Done(sheets) => {
                ordered.extend(sheets);
                continue;
            }
        };
        let (mut behind, mut within, mut before) = (Vec::new(), Vec::new(), Vec::new());
        let plane = halving_plane(&sheets).unwrap_or_else(|| {
            // Taking it out makes sure of progress, even if it is not quite flat.
            within.push(sheets.swap_remove(sheets.len() / 2));
            plane_of(&within[0].corners)
        });
        for sheet in sheets {
            match sides(&sheet, plane) {
                [false, false] => within.push(sheet),
                [true, false] => behind.push(sheet),
                [false, true] => before.push(sheet),
                [true, true] => {
                    let half =
                        |sign: f64| polygon_part(&sheet.corners, |corner| sign * plane.dot(corner.place));
                    for (sign, side) in [(-1.0, &mut behind), (1.0, &mut before)] {
                        let piece = Some(Sheet { corners: half(sign), ..sheet }).filter(shows);
                        count += usize::from(piece.is_some());
                        side.extend(piece);
                    }
                    count -= 1;
                }
            }
        }
        check_count(count, "pieces of polygons")?;
        tasks.extend([Task::Order(before), Task::Done(within), Task::Order(behind)]);
    }
    Ok(ordered)
}

/// Whether a polygon reaches behind a plane, and before it.
fn sides(sheet: &Sheet, plane: DVec4) -> [bool; 2] {
    [-1.0, 1.0].map(|sign| sheet.corners.iter().any(|corner| sign * plane.dot(corner.place) > FLAT_PX))
}

/// A plane through the line of sight that parts a large set well, if there is one.
fn halving_plane(sheets: &[Sheet]) -> Option<DVec4> {
    if sheets.len() <= MOST_UNHALVED {
        return None;
    }
    let through_median = |axis: DVec4| {
        let mut places: Vec<_> = sheets.iter().map(|sheet| axis.dot(sheet.corners[0].place)).collect();
        let plane = axis.with_w(-*places.select_nth_unstable_by(sheets.len() / 2, f64::total_cmp).1);
        let [behind, before] =
            [0, 1].map(|side| sheets.iter().filter(|sheet| sides(sheet, plane)[side]).count());
        (behind.max(before), plane)
    };
    let best = [DVec4::X, DVec4::Y].map(through_median).into_iter().min_by_key(|&(larger, _)| larger);
    best.filter(|&(larger, _)| 4 * larger < 3 * sheets.len()).map(|(_, plane)| plane)
}
