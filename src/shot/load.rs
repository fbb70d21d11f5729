//! A scene file once it is loaded.

use super::source::check_filling;
use super::{SceneFile, Settings};
use crate::animation::{Animation, Sweep};
use crate::error::{Error, Result, ensure};
use crate::headless::ImageSpec;
use crate::io::ColorBar;
use crate::plan::{CanvasLimits, Plan};
use crate::scene::{EdgeStyle, Frame, Instance, Layer, MeshEntry, MeshId, Placed, Scene, Show};

/// A scene that needs this many times its own radius to turn in is little more than a dot.
const WIDEST_ORBIT: f64 = 20.0;

/// A scene with all that it takes to draw it, as it is at some moment.
#[derive(Debug)]
pub struct Shot {
    /// The meshes and their instances.
    pub scene: Scene,
    /// The cameras, the hyperplane and the style.
    pub frame: Frame,
    /// The size and background to render with. It leaves out the strip of the colour bar.
    pub spec: ImageSpec,
    /// To [attach](ColorBar::attach) to each picture, where values are shown.
    pub color_bar: Option<ColorBar>,
    /// What [`seek`](Self::seek) changes.
    pub animation: Animation,
    /// Each mesh's name.
    pub meshes: Vec<(String, MeshId)>,
    /// What the values are called, if a file said.
    pub value_name: Option<String>,
    /// What was left out or assumed, a sentence each.
    pub warnings: Vec<String>,
    /// What framing added to `at` when it moved the 4D camera.
    at_shift: f64,
}

impl SceneFile {
    /// Reads the meshes and frames them for a picture, at the time that the settings give. The cameras
    /// suit the whole animation, whatever that time is.
    ///
    /// A mesh that cannot be filled shows as a wireframe, with a warning that names the cell.
    pub fn load(&self) -> Result<Shot> {
        let mut shot = self.stage()?;
        shot.check_glass_faces()?;
        shot.spare_unfillable()?;
        if self.settings.picture.color_bar != Some(false) {
            shot.make_room_for_color_bar();
        }
        shot.fit(&self.settings)?;
        let mut shot = self.start(shot)?;
        // An eye that framing placed is outside the scene.
        if self.settings.camera4.eye.is_some() {
            shot.warn_of_the_unseen();
        }
        Ok(shot)
    }

    /// Reads the meshes for an export. The frame cuts what that of [`load`](Self::load) cuts, but its 4D
    /// camera stays where the settings put it, so sections keep their coordinates.
    pub fn load_unframed(&self) -> Result<Shot> {
        self.start(self.stage()?)
    }

    pub(super) fn stage(&self) -> Result<Shot> {
        let Settings { camera4, camera3, picture, animation: time, .. } = &self.settings;
        let mut shot = Shot {
            scene: Scene::new(),
            frame: Frame {
                camera4: camera4.camera()?,
                at: camera4.at.unwrap_or_default(),
                camera3: camera3.camera()?,
                show: self.settings.show(),
                style: picture.style(),
            },
            spec: picture.spec(),
            color_bar: None,
            animation: Animation {
                rhythm: time.rhythm.clone().unwrap_or_default(),
                lap_s: picture.lap_s()?,
                bend: self.settings.bend_ease(),
                ..Animation::default()
            },
            meshes: Vec::new(),
            value_name: None,
            warnings: Vec::new(),
            at_shift: 0.0,
        };
        // Planning the empty scene finds a bad size, lens or style before the slow part.
        Plan::picture(&shot.scene, &shot.frame, shot.spec.size, false, CanvasLimits::LARGEST)?;
        self.populate(&mut shot)?;
        shot.animation.sweep = time.sweep(&shot, &shot.frame.camera4)?;
        if let Some(length_s) = time.r#loop {
            shot.animation = shot.animation.looped(length_s)?;
        }
        Ok(shot)
    }

    pub(super) fn start(&self, mut shot: Shot) -> Result<Shot> {
        shot.seek(self.settings.animation.time_of(0)?)?;
        Ok(shot)
    }
}

impl Shot {
    /// Puts the scene and the frame as they are at a time.
    pub fn seek(&mut self, seconds: f64) -> Result<()> {
        self.animation.apply(seconds, &mut self.scene, &mut self.frame)
    }

    /// One of the frame's values of `at`, or a view w, as the settings measure it. The two differ where
    /// framing has moved the 4D camera.
    pub fn unframed_w(&self, w: f64) -> f64 {
        w - self.at_shift
    }

    fn check_glass_faces(&self) -> Result<()> {
        let faces = self.scene.placed().map(|(.., entry)| entry.mesh.data().faces.len()).max().unwrap_or(0);
        let last = self.frame.style.glass.as_ref().and_then(|glass| glass.faces.iter().max());
        if let Some(&face) = last {
            ensure!(
                (face as usize) < faces,
                Invalid,
                "there is no face {face} to make of glass: there are {faces}, numbered from 0"
            );
        }
        Ok(())
    }

    fn warn_of_the_unseen(&mut self) {
        let Frame { camera4, at, show, style, .. } = &self.frame;
        let limit = self.frame.projector().w_limit();
        let Some([least, most]) = self.scene.w_range(camera4) else { return };
        let cuts = show.slice() && self.animation.sweep.is_none() && *at <= most;
        let unseen = match () {
            () if least > limit => "the whole scene",
            () if cuts && at - style.thickness > limit => "the section",
            () => return,
        };
        self.warnings.push(format!(
            "{unseen} lies behind the 4D eye and is not drawn; move --eye back, or use --projection parallel"
        ));
    }

    fn unfillable(&self) -> impl Iterator<Item = (MeshId, Error)> {
        self.meshes.iter().filter_map(|(name, id)| {
            Some((*id, check_filling(self.scene.mesh(*id).ok()?).err()?.in_file(name)))
        })
    }

    fn spare_unfillable(&mut self) -> Result<()> {
        let fills = self.frame.show.slice() || self.frame.style.glass.is_some();
        let faults: Vec<_> = if fills { self.unfillable().collect() } else { Vec::new() };
        if faults.is_empty() {
            return Ok(());
        }
        self.warnings.extend(faults.iter().map(|(_, error)| format!("{error}; only its wireframe is drawn")));
        self.frame.style.glass = None;

        // The frame must now show wires, but only for the instances that have nothing else to show.
        let asked = std::mem::replace(&mut self.frame.show, Show::Wire);
        for (id, instance) in self.scene.instances().map(|(id, instance)| (id, *instance)).collect::<Vec<_>>()
        {
            let faulty = faults.iter().any(|&(mesh, _)| mesh == instance.mesh);
            let wire = faulty || (asked.wire() && instance.show.wire());
            let slice = !faulty && asked.slice() && instance.show.slice();
            let show = [Show::Wire, Show::Slice, Show::Both][usize::from(slice) * (1 + usize::from(wire))];
            let visible = instance.visible && (wire || slice);
            self.scene.set_instance(id, Instance { show, visible, ..instance })?;
            if visible && slice {
                self.frame.show = Show::Both;
            }
        }
        Ok(())
    }

    fn make_room_for_color_bar(&mut self) {
        let by_value = |(_, placed, entry): (_, &Placed, &MeshEntry)| {
            placed.instance.visible && placed.instance.color.is_none() && entry.mesh.value_range().is_some()
        };
        // Density is coloured by its count.
        let has_solids = self.frame.show.slice() && self.scene.layer(Layer::Solids).any(by_value);
        let has_strokes = self.frame.style.edges != EdgeStyle::Density && self.scene.placed().any(by_value);
        let Some(range) = self.scene.value_range().filter(|_| has_solids || has_strokes) else { return };
        self.color_bar = ColorBar::new(range, self.value_name.as_deref().unwrap_or_default(), self.spec);
        match &self.color_bar {
            Some(bar) => self.spec = bar.picture(),
            None => self.warnings.push("the picture is too small for a colour bar".into()),
        }
    }

    pub(super) fn fit(&mut self, settings: &Settings) -> Result<()> {
        let envelope = self.animation.turns().then(|| self.animation.envelope(&self.scene)).transpose()?;
        let at = std::mem::take(&mut self.frame.at);
        let room = envelope.as_ref().unwrap_or(&self.scene);
        let own_radius = self.scene.bounding_sphere().1;
        if envelope.is_some() && own_radius > 0.0 && room.bounding_sphere().1 > WIDEST_ORBIT * own_radius {
            self.warnings.push(
                "a mesh turns about its origin, which is so far away that it looks tiny; centre its \
                 coordinates, as --rescale does"
                    .into(),
            );
        }
        settings.camera4.fit(&mut self.frame, room)?;
        self.at_shift = self.frame.at;
        self.frame.at += at;
        if let Some(Sweep { from, to, .. }) = &mut self.animation.sweep {
            (*from, *to) = (*from + self.at_shift, *to + self.at_shift);
        }

        self.frame.fit_camera3(room, self.spec.aspect());
        self.frame.camera3 = settings.camera3.adjusted(self.frame.camera3, self.frame.style.bend);
        Ok(())
    }
}
