//! What a scene with level sets shows unless it is told otherwise.

use super::Shot;
use crate::message::Key;
use crate::scene::Show;

impl Shot {
    pub(super) fn has_level_sets(&self) -> bool {
        self.meshes.iter().any(|&(_, id)| self.scene.mesh(id).is_ok_and(|mesh| mesh.data().is_level_set))
    }

    /// The section, since the edges of a level set only show its grid. A grid seldom lies about the origin, so a
    /// hyperplane that nothing has placed moves to the middle if it would miss.
    pub(super) fn suit_level_sets(&mut self) {
        if !self.has_level_sets() {
            return;
        }
        self.frame.show = *self.file.settings.picture.show.get_or_insert(Show::Slice);
        let settings = &self.file.settings;
        if settings.camera4.at.is_some()
            || settings.camera4.center.is_some()
            || settings.animation.sweep.is_some()
        {
            return;
        }
        let Some([least, most]) =
            self.scene.w_range(&self.hyperplane.camera).filter(|&[least, most]| least > 0.0 || most < 0.0)
        else {
            return;
        };
        let decimals = (2.0 - (most - least).log10()).clamp(0.0, 60.0) as usize;
        let at = format!("{:.decimals$}", least.midpoint(most)).parse().unwrap_or(least);
        self.set_at(at);
        self.stretches.push(warning!(
            Assumed,
            "w = 0 misses the level set, so it is cut in its middle, as by {}",
            Key("at").set(at)
        ));
    }
}
