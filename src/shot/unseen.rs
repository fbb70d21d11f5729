//! Says why a picture or a section is empty, and what would show something.

use super::Shot;
use crate::message::Key;
use crate::scene::{Frame, Scene};

impl Shot {
    pub(super) fn warn_of_what_is_behind(&mut self) {
        let Frame { camera4, at, show, style, .. } = &self.frame;
        // An eye that framing placed is outside the scene.
        let range = self.file.settings.camera4.eye.and_then(|_| self.scene.w_range(camera4));
        let Some([least, most]) = range else { return };
        let limit = self.frame.projector().w_limit();
        let cuts = show.slice() && self.animation.sweep.is_none() && *at <= most;
        let unseen = match () {
            () if least > limit => "the whole scene",
            () if cuts && at - style.thickness > limit => "the section",
            () => return,
        };
        let (eye, parallel) = (Key("eye"), Key("projection").set("parallel"));
        self.warn([warning!(
            Unseen,
            "{unseen} lies behind the 4D eye and is not drawn; move {eye} back, or use {parallel}"
        )]);
    }

    /// Says that the section is empty, and which hyperplanes would meet the scene.
    pub(super) fn warn_of_empty_slice(&mut self) {
        // Where the instances' own `show` is the cause, that is what has been said.
        if self.visible().next().is_some() && self.sliced().next().is_none() {
            return;
        }
        let at = self.hyperplane.at + 0.0;
        let warning = match self.scene.w_range(&self.hyperplane.camera) {
            None => warning!(Unseen, "the scene is empty: it has no visible vertex"),
            Some([least, most]) if least == most => {
                warning!(
                    Unseen,
                    "the slice at w = {at} is empty; the scene lies flat in w = {}, so nothing crosses it",
                    least + 0.0
                )
            }
            Some(range @ [least, most]) => {
                let touches = (at - least).abs().min((at - most).abs()) <= 1e-6 * (most - least);
                let why = if touches { ", so the hyperplane only touches it" } else { "" };
                let [least, most] = rounded_inward(range);
                let span = Key("at").set(format!("{least} to {most}"));
                warning!(Unseen, "the slice at w = {at} is empty; the scene spans {span}{why}")
            }
        };
        self.warn([warning]);
    }
}

/// Whether a frame shows nothing, for one whose section need not be looked at.
pub(super) fn misses(scene: &Scene, frame: &Frame, sweeps: bool) -> bool {
    let Frame { camera4, at, show, style, .. } = frame;
    // A hyperplane that sweeps is expected to miss at times.
    if !show.slice() || sweeps {
        return scene
            .placed()
            .all(|(_, placed, entry)| !placed.instance.visible || entry.vertex_count() == 0);
    }
    scene.w_range(camera4).is_none_or(|[least, most]| (least - at).max(at - most) > style.thickness)
}

/// To a billionth of the range, and never outside it by more than f64's own rounding.
fn rounded_inward([least, most]: [f64; 2]) -> [f64; 2] {
    let decimals = (9.0 - (most - least).log10()).clamp(0.0, 60.0) as usize;
    let round = |w: f64| format!("{w:.decimals$}").parse().unwrap_or(w) + 0.0;
    let noise = 4.0 * f64::EPSILON * least.abs().max(most.abs());
    [(least, 1.0), (most, -1.0)].map(|(end, inward)| match round(end) {
        rounded if inward * (rounded - end) >= -noise => rounded,
        _ => round(end + inward * 0.1f64.powi(decimals as i32)),
    })
}
