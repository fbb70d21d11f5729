//! What the user's work comes to when a shot of other settings takes the place of the one that is explored.

use super::{Explorer, moves};
use crate::math::Euler4;

impl Explorer {
    /// Makes way for an explorer of this one's [scene file](Self::scene_file) with some keys `edited`. That may have been
    /// made on another thread while the user went on, so the turn, the camera, the moment and the hyperplane
    /// stay as they are now, unless an edit calls for others.
    pub fn replace(&mut self, mut new: Self, edited: &[&str]) {
        let is_edited = |key: &str| edited.contains(&key);
        (new.playing, new.tumbling) = (self.playing, self.tumbling);
        new.resume(self, is_edited);
        if !super::live::camera3_keys().any(|key| is_edited(&key)) {
            new.orbit = self.orbit;
        }
        if !is_edited("at") {
            new.shot.set_at(self.shot.hyperplane.at);
            // Otherwise a section that was just asked for could be empty.
            if is_edited("iso") || (new.shot.frame.show.slice() && !self.shot.frame.show.slice()) {
                new.shot.meet_the_scene();
            }
        }
        if is_edited("first") {
            (new.turn, new.playing) = (Euler4::IDENTITY, new.playing && !new.tumbling);
        }
        if is_edited("first") || is_edited("axes") {
            new.fit();
        }
        *self = new;
    }

    /// Takes up another's turn and moment, unless the settings for them have changed.
    pub(super) fn resume(&mut self, old: &Self, is_changed: impl Fn(&str) -> bool) {
        if !is_changed("turn") {
            self.turn = old.turn;
        }
        if is_changed("time") {
            return;
        }
        // A motion that is new starts from its own beginning.
        if moves(&old.shot.animation) || !moves(&self.shot.animation) {
            self.seconds = old.seconds;
        }
        // Time passes from the last picture on, however often the settings change.
        self.last_played_s = old.last_played_s.filter(|_| self.tumbling == old.tumbling);
    }
}
