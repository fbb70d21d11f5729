//! What the colours of a shot's pictures stand for.

use super::Shot;
use crate::error::Result;
use crate::message::Warning;
use crate::plan::{CLASS_COLORS, CanvasLimits, ColorScale, DrawMode, Plan};
use crate::scene::Style;

impl Shot {
    /// The colours of the values, as pictures on the shot's background have them. `None` if no instance is
    /// coloured by values.
    pub fn color_scale(&self) -> Result<Option<ColorScale>> {
        let light_background = self.frame.style.light_background || self.spec.background.is_light();
        ColorScale::of(&self.scene, &Style { light_background, ..self.frame.style.clone() })
    }

    /// Tells of classes that are too many to have a colour each.
    pub(super) fn shared_colors(&self) -> Option<Warning> {
        let count = self.scene.classes().len();
        (count > CLASS_COLORS && self.scene.summary().classes.range().is_some()).then(|| {
            warning!(LeftOut, "there are {count} classes and {CLASS_COLORS} colours, so some share one")
        })
    }

    /// The title of the colour bar or the legend.
    pub fn label(&self) -> &str {
        let of_values = self.value_name.as_deref().filter(|_| self.scene.summary().shows_values());
        self.file.settings.picture.label.as_deref().or(of_values).unwrap_or_default()
    }

    /// Whether a picture of the frame as it is now has density, and the settings ask for a bar of its counts.
    pub fn wants_count_bar(&self) -> bool {
        let picture = &self.file.settings.picture;
        let has_density = || {
            let plan =
                Plan::picture(&self.scene, &self.frame, picture.spec().size, false, CanvasLimits::LARGEST);
            plan.is_ok_and(|plan| plan.steps.iter().any(|step| step.mode == DrawMode::Density))
        };
        picture.color_bar.unwrap_or(picture.label.is_some() && !self.scene.summary().shows_values())
            && has_density()
    }
}
