//! The part of a filling that one picture needs: the simplices at its hyperplane.

use glam::DVec4;

use super::AddedVertex;
use crate::math::{Hyperplane, Transform4};
use crate::mesh::Bounds;

/// A vertex this near, as a share of the mesh's extent across the hyperplane, may end up on either side.
const MARGIN: f64 = 1e-4;

/// A hyperplane in a mesh's own coordinates, once for each of its poses. With none, everything is in focus.
#[derive(Clone, Debug, Default)]
pub(crate) struct Focus(Vec<Slab>);

#[derive(Clone, Copy, Debug)]
struct Slab {
    center: DVec4,
    normal: DVec4,
    center_height: f64,
    margin: f64,
}

/// Two bits for each slab: whether a point may be below its middle, and whether it may be above.
type Sides = u16;

impl Focus {
    /// So many poses would leave little out, so those past this number bring everything into focus.
    const MOST_POSES: usize = Sides::BITS as usize / 2;

    pub fn new(bounds: Bounds, poses: &[Transform4], hyperplane: &Hyperplane) -> Self {
        let upward = hyperplane.camera.basis();
        let slab = |pose: &Transform4| {
            let (center, world_from_object) = (bounds.center(), pose.to_affine());
            let normal = (upward * world_from_object.matrix).row(3);
            let center_height = hyperplane.locate(world_from_object.transform_point(center)).w;
            let reach = normal.abs().dot(bounds.max - bounds.min + 1e-10 * center.abs());
            Slab { center, normal, center_height, margin: MARGIN * reach }
        };
        Self(if poses.len() <= Self::MOST_POSES { poses.iter().map(slab).collect() } else { Vec::new() })
    }

    /// Whether a hyperplane may pass between some vertices.
    pub(super) fn meets(&self, positions: &[DVec4], vertices: &[u32]) -> bool {
        self.0.is_empty() || is_cut(vertices.iter().map(|&vertex| self.sides(positions[vertex as usize])))
    }

    /// The simplices that may be cut, and those of `added` that they use, or none where sifting is no use.
    /// `position` is of the mesh's `own` vertices, after which corners number `added`.
    pub(super) fn sift<const N: usize>(
        &self,
        (simplices, added): (&[[u32; N]], &[AddedVertex]),
        own: u32,
        position: impl Fn(u32) -> DVec4,
    ) -> Option<(Vec<[u32; N]>, Vec<AddedVertex>)> {
        if self.0.is_empty() || added.len() < 2 {
            return None;
        }
        let of_added: Vec<Sides> = added.iter().map(|new| self.sides(new.position(&position))).collect();
        let sides = |corner: u32| match corner.checked_sub(own) {
            Some(new) => of_added[new as usize],
            None => self.sides(position(corner)),
        };
        let (mut kept, mut numbers) = (Vec::new(), vec![None; added.len()]);
        let mut renumber = |corner: u32| match corner.checked_sub(own) {
            Some(new) => *numbers[new as usize].get_or_insert_with(|| {
                kept.push(added[new as usize]);
                own + kept.len() as u32 - 1
            }),
            None => corner,
        };
        let cut = simplices.iter().filter(|corners| is_cut(corners.iter().map(|&corner| sides(corner))));
        Some((cut.map(|corners| corners.map(&mut renumber)).collect(), kept))
    }

    fn sides(&self, point: DVec4) -> Sides {
        self.0.iter().fold(0, |sides, slab| {
            let height = slab.normal.dot(point - slab.center) + slab.center_height;
            sides << 2 | Sides::from(height <= slab.margin) << 1 | Sides::from(height >= -slab.margin)
        })
    }
}

fn is_cut(corners: impl Iterator<Item = Sides>) -> bool {
    let all = corners.fold(0, |all, sides| all | sides);
    all & all >> 1 & 0x5555 != 0
}
