//! Straight pieces for a segment that a projection curves, in a picture, an SVG or an exported projection.

use super::clip::Corner;

/// A curve is halved at least and at most so many times.
pub(super) const HALVINGS: [u32; 2] = [2, 12];

/// A map from view space that may curve straight lines.
pub(crate) trait Subdivide {
    fn is_curved(&self) -> bool;

    /// `None` for a point that has no image.
    fn project(&self, corner: Corner) -> Option<Corner>;

    /// Whether the images of a piece's start, middle and end lie in line, after so many halvings.
    fn is_straight(&self, images: [Corner; 3], halvings: u32) -> bool;

    /// Hands over, in order, the images of a segment's pieces. It is halved for as long as it curves.
    fn subdivide(&self, [a, b]: [Corner; 2], halvings: u32, take: &mut impl FnMut([Corner; 2])) {
        let ends = self.project(a).zip(self.project(b));
        if self.is_curved() && halvings < HALVINGS[1] && a.place != b.place {
            let middle = a.lerp(b, 0.5);
            let is_done = match (ends, self.project(middle)) {
                (Some((first, last)), Some(between)) => self.is_straight([first, between, last], halvings),
                (ends, between) => halvings >= HALVINGS[0] && ends.is_none() && between.is_none(),
            };
            if !is_done {
                self.subdivide([a, middle], halvings + 1, take);
                return self.subdivide([middle, b], halvings + 1, take);
            }
        }
        ends.into_iter().for_each(|ends| take(ends.into()));
    }
}
