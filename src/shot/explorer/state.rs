//! What a user has found, as settings, a scene file or a command. Each gives the picture that is shown.

use super::Explorer;
use crate::animation::Space;
use crate::error::{Error, Result};
use crate::io::{Input, SceneFile};
use crate::math::Euler4;
use crate::scene::{Style, Trail};
use crate::settings::{Bend, MeshInput, Settings, SweepRange};

impl Explorer {
    /// The settings that the input was opened [with](SceneFile::with), and what the user has changed since.
    /// With these in their place, the same input gives what is shown, at any size.
    pub fn settings(&self) -> Settings {
        let (file, now) = (&self.shot.file, self.state());
        let mut settings = file.overrides.clone();
        let mut unset = Vec::from(settings.output.unset.take().unwrap_or_default());
        for key in Settings::declarations().iter().map(|setting| &setting.key) {
            match now.get(key) {
                text if text == self.opened.get(key) => {}
                Some(text) => settings.set(key, &text).expect("a setting reads back its own text"),
                None => {
                    let may_be_the_files = file.path().is_some() || settings.get(key).is_none();
                    unset.extend(may_be_the_files.then(|| key.clone()));
                    settings.unset(key);
                }
            }
        }
        // Left out, it would follow from the other settings.
        settings.picture.show = now.picture.show;
        settings.output.unset = (!unset.is_empty()).then(|| unset.into());
        settings
    }

    /// The scene as it is shown. [`SceneFile::to_toml`] gives its text.
    pub fn scene_file(&self) -> SceneFile {
        let mut file = self.shot.file.clone();
        (file.settings, file.overrides) = (self.state(), self.settings());
        file
    }

    /// A `hyperslice render` for a POSIX shell in the working folder, which writes what is shown to `picture.png`.
    /// Fails for a scene that no path or shape names.
    pub fn command(&self) -> Result<String> {
        let (file, mut settings) = (&self.shot.file, self.settings());
        let inputs: Vec<_> = file.meshes.values().filter_map(|mesh| mesh.input.as_ref()).collect();
        let input = match (file.path(), &inputs[..]) {
            (Some(path), _) => path,
            (None, [input @ (MeshInput::Shape(_) | MeshInput::File(Input::Path(_)) | MeshInput::Stdin)]) => {
                settings.output.unset = None;
                input.name()
            }
            _ => return Err(Error::Invalid("the scene is in memory, so no command can name it".into())),
        };
        let input = input.display().to_string();
        let input = if input.starts_with('-') && input != "-" { format!("./{input}") } else { input };
        settings.output.format = None;

        let mut words = vec!["hyperslice".into(), "render".into(), quoted(&input)];
        for setting in settings.given() {
            let (key, text) = (&setting.key, settings.get(&setting.key).unwrap_or_default());
            words.push(match setting.is_switch {
                true if text == "true" => format!("--{key}"),
                true => format!("--{key}={}", quoted(&text)),
                false => format!("--{key} {}", quoted(&text)),
            });
        }
        Ok(words.join(" ") + " -o picture.png")
    }

    /// The scene's settings, with what the controls say in their place.
    fn state(&self) -> Settings {
        let (shot, plain) = (&self.shot, Style::default());
        let (style, animation) = (&shot.frame.style, &shot.animation);
        let mut settings = shot.file.settings.clone();
        let Settings { camera4, camera3, picture, animation: time, .. } = &mut settings;

        camera4.turn = unless(self.turn, Euler4::IDENTITY);
        if self.projection != self.opened_projection {
            camera4.projection = Some(self.projection);
        }
        let is_cut = shot.frame.show.slice() || shot.hyperplane.at != 0.0;
        camera4.at = (is_cut && animation.sweep.is_none()).then_some(shot.hyperplane.at);
        *camera3 = self.orbit.settings(self.space.bend(self.bend_multiplier));

        picture.show = Some(shot.asked_show());
        picture.style = unless(style.edges, plain.edges);
        picture.raster = unless(style.raster, plain.raster);
        (picture.radius, picture.supersampling) = (style.radius_px, style.supersampling);
        picture.thickness = unless(style.thickness, plain.thickness);
        picture.section_opacity = unless(style.section_opacity, plain.section_opacity);
        picture.glass = style.glass.as_ref().map(|glass| glass.opacity);
        let chosen = style.glass.as_ref().filter(|glass| !glass.faces.is_empty());
        picture.glass_faces = chosen.map(|glass| glass.faces.clone().into());
        picture.trail = style.trail.and(animation.lap_s);
        picture.tail = style.trail.and_then(|trail| unless(trail.tail, Trail::default().tail));
        picture.steady = style.steady_radius;
        picture.bend = unless(self.space, Space::Euclidean).map(Bend::Preset);
        picture.bend_multiplier = picture.bend.and(unless(self.bend_multiplier, 1.0));

        time.bend_from = None;
        time.sweep = animation.sweep.map(|sweep| SweepRange::Between(sweep.from, sweep.to));
        time.sweep_period = animation.sweep.map(|sweep| sweep.period_s);
        time.sweep_ease = animation.sweep.and(unless(!animation.sweeps_evenly, true));
        time.time = unless(self.seconds, 0.0).filter(|_| super::moves(animation));
        if shot.file.overrides.animation.frames.is_some() {
            time.frames = None;
        }
        settings
    }
}

fn unless<T: PartialEq>(value: T, usual: T) -> Option<T> {
    (value != usual).then_some(value)
}

/// As one word of a POSIX shell.
fn quoted(text: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_-+=.,/:@%".contains(letter);
    match !text.is_empty() && !text.starts_with('=') && text.chars().all(is_plain) {
        true => text.into(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
