//! The twin of `occlude.wgsl`: bands of depth, and the tiles that hide what lies behind them.

use glam::{UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use super::framebuffer::Framebuffer;
use super::pose::Pose;
use super::project::Projector;
use crate::accel::clusters::Box4;
use crate::plan::{Plan, TILE};

/// A box that spans more tiles than this along a side is drawn without a test.
const MAX_TESTED_TILES: u32 = 16;

/// Bounds on the canvas: x and y in samples, and depth.
struct Footprint {
    center: Vec3,
    extent: Vec3,
}

impl Footprint {
    #[inline(always)]
    fn of(projector: &Projector, pose: &Pose, bounds: Box4) -> Self {
        let (center, axes) = projector.zonotope(pose, bounds);
        let middle = (center / center.w).with_w(0.0);
        let reach: Vec4 = axes.iter().map(|&axis| (axis - middle * axis.w).abs()).sum();
        let least_w = center.w - 1.01 * reach.w;
        if least_w <= 0.01 * center.w.abs() {
            return Self { center: Vec3::Z, extent: Vec3::INFINITY };
        }
        // With room for rounding, and for the samples that a run takes beside its stroke.
        let margin = Vec3::new(1.5, 1.5, 1e-5 * middle.z.abs());
        let extent = 1.01 * reach.xyz() * (0.5 * projector.view.canvas).extend(1.0) / least_w + margin;
        Self { center: projector.to_canvas(center).xyz(), extent }
    }
}

pub(super) struct Occlusion {
    band: u32,
    bands: u32,
    canvas: UVec2,
    tile_counts: UVec2,
    /// The depth of each tile's farthest sample, or zero until it is covered.
    tiles: Vec<f32>,
}

impl Occlusion {
    pub fn new(plan: &Plan, bands: u32) -> Self {
        let tile_counts = plan.tile_counts();
        let tiles = vec![0.0; tile_counts.element_product() as usize];
        Self { band: 0, bands, canvas: plan.canvas, tile_counts, tiles }
    }

    /// Whether a box has a part in the current band that may show. A cluster belongs to the band of its
    /// centre, and a group to all that it reaches.
    #[inline(always)]
    pub fn may_show(&self, projector: &Projector, pose: &Pose, bounds: Box4, is_group: bool) -> bool {
        let Footprint { center, extent } = Footprint::of(projector, pose, bounds);
        let band_at = |depth: f32| {
            let nearness = projector.view.nearness.dot(Vec2::new(depth.clamp(0.0, 1.0), 1.0));
            (((1.0 - nearness) * self.bands as f32) as u32).min(self.bands - 1)
        };
        let reach = if is_group { extent.z } else { 0.0 };
        if !(band_at(center.z + reach)..=band_at(center.z - reach)).contains(&self.band) {
            return false;
        }
        let [low, high] = [center - extent, center + extent]
            .map(|corner| corner.truncate().as_uvec2().min(self.canvas - 1) / TILE);
        let row = |y: u32| &self.tiles[(y * self.tile_counts.x) as usize..][low.x as usize..=high.x as usize];
        (high - low).max_element() >= MAX_TESTED_TILES
            || (low.y..=high.y).flat_map(row).any(|&farthest| farthest <= (center.z + extent.z).max(0.0))
    }

    /// Ends a band.
    pub fn update_tile_depths(&mut self, framebuffer: &Framebuffer) {
        self.band += 1;
        if self.band == self.bands {
            return;
        }
        let canvas = self.canvas;
        self.tiles.par_chunks_mut(self.tile_counts.x as usize).enumerate().for_each(|(y, row)| {
            // Once a tile is covered, later bands add little in front of it.
            for (x, tile) in row.iter_mut().enumerate().filter(|(_, tile)| **tile == 0.0) {
                let corner = UVec2::new(x as u32, y as u32) * TILE;
                let end = (corner + TILE).min(canvas);
                let mut lines = (corner.y..end.y).map(|line| {
                    framebuffer
                        .farthest((line * canvas.x + corner.x) as usize..(line * canvas.x + end.x) as usize)
                });
                let covered = lines.try_fold(f32::MAX, |least, next| (next > 0.0).then(|| least.min(next)));
                *tile = covered.unwrap_or(0.0);
            }
        });
    }
}
