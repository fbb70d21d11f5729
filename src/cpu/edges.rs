//! The edges of one step, on their way to the canvas.

use fearless_simd::{Level, dispatch};

use super::canvas::{Canvas, MOST_BINNED_TUBES};
use super::cull::{intersects_frustum, intersects_hyperplane, live_clusters};
use super::curves::CurveProjector;
use super::occlude::Occlusion;
use super::project::{Posed, Projector, Stroke};
use super::raster::Rasteriser;
use super::work::Work;
use crate::accel::clusters::{Cluster, Group};
use crate::plan::{DrawMode, Plan};
use crate::scene::Layer;

const MIN_LINES_IN_BAND: u32 = 1 << 15;
/// In clusters.
const PREFETCH_AHEAD: usize = 2;

pub(super) struct Edges<'a> {
    pub level: Level,
    pub work: Work<'a>,
    pub projector: Projector<'a>,
    /// In place of the projector, where lines curve.
    pub curves: Option<CurveProjector<'a>>,
    pub layer: Layer,
}

impl Edges<'_> {
    /// Draws the step of this number.
    pub fn draw(&self, plan: &Plan, number: usize, canvas: &mut Canvas) {
        let step = &plan.steps[number];
        if step.mode == DrawMode::Tube {
            return self.for_each_stroke(&mut canvas.bins, |bins, stroke| {
                bins.push_tube(plan, number, stroke);
                if bins.tube_count(number) >= MOST_BINNED_TUBES && !canvas.framebuffer.is_empty() {
                    bins.spill(self.level, plan, &canvas.framebuffer);
                }
            });
        }
        if self.curves.is_some() {
            let mut rasterisers = canvas.rasterisers(self.level, plan, step);
            self.for_each_stroke(&mut rasterisers, Rasteriser::take);
            return rasterisers.iter_mut().for_each(Rasteriser::flush);
        }
        let bands = if self.work.is_sorted() { step.bands(MIN_LINES_IN_BAND) } else { 1 };
        let mut occlusion = (bands > 1).then(|| Occlusion::new(plan, bands));
        for _ in 0..bands {
            let mut rasterisers = canvas.rasterisers(self.level, plan, step);
            self.work.for_each(&mut rasterisers, |rasteriser, pose, group| {
                let posed = self.projector.posed(pose, group);
                dispatch!(self.level, simd => {
                    let clusters = self.visible_clusters(&posed, group, occlusion.as_ref());
                    let mut ahead = clusters.clone().skip(PREFETCH_AHEAD);
                    for cluster in clusters {
                        ahead.next().into_iter().for_each(|cluster| cluster.prefetch(false));
                        rasteriser.take_cluster(simd, &posed, cluster);
                    }
                });
            });
            rasterisers.iter_mut().for_each(Rasteriser::flush);
            occlusion.iter_mut().for_each(|occlusion| occlusion.update_tile_depths(&canvas.framebuffer));
        }
    }

    fn for_each_stroke<State: Send>(&self, states: &mut [State], take: impl Fn(&mut State, Stroke) + Sync) {
        self.work.for_each(states, |state, pose, group| match &self.curves {
            Some(curves) => live_clusters(group, |_, _| true).for_each(|cluster| {
                curves.project_cluster(self.layer, pose, cluster, |stroke| take(state, stroke))
            }),
            None => {
                let posed = self.projector.posed(pose, group);
                dispatch!(self.level, simd => for cluster in self.visible_clusters(&posed, group, None) {
                    posed.project_cluster(simd, cluster, |stroke| take(state, stroke));
                });
            }
        });
    }

    #[inline(always)]
    fn visible_clusters<'g>(
        &self,
        posed: &Posed,
        group: &'g Group,
        occlusion: Option<&Occlusion>,
    ) -> impl Iterator<Item = Cluster<'g>> + Clone {
        let Posed { projector, pose, is_inside, .. } = *posed;
        live_clusters(
            group,
            #[inline(always)]
            move |bounds, is_group| {
                (self.layer != Layer::Slab || intersects_hyperplane(projector.view, pose, bounds))
                    && (is_inside || intersects_frustum(projector, pose, bounds))
                    && occlusion.is_none_or(|tiles| tiles.may_show(projector, pose, bounds, is_group))
            },
        )
    }
}
