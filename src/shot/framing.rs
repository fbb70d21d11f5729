//! Makes a shot ready for pictures: what it shows, its annotation and its cameras.

use glam::{DVec2, DVec4, UVec2};

use super::Shot;
use super::source::check_filling;
use crate::error::{Error, Result, ensure};
use crate::message::Key;
use crate::scene::{Frame, Instance, Scene, Show};
use crate::settings::Camera3Settings;

/// A scene that needs this many times its own radius to turn in is little more than a dot.
const WIDEST_ORBIT: f64 = 20.0;

impl Shot {
    pub(super) fn frame_once(&mut self) -> Result<()> {
        if self.is_framed {
            return Ok(());
        }
        self.check_glass_faces()?;
        self.spare_unfillable()?;
        self.shrink_cells()?;
        let picture = &self.file.settings.picture;
        let needs_chart = picture.axes == Some(true) || picture.caption.is_some();
        self.chart = needs_chart.then(|| self.chart()).transpose()?;
        self.resize(self.file.settings.picture.spec().size);
        // The cameras suit the bend that is eased toward.
        let mut frame = self.frame.clone();
        frame.style.bend = self.animation.bend.map_or(frame.style.bend, |ease| ease.to);
        self.fit(&mut frame, &self.file.settings.camera3.clone(), self.spec.aspect())?;
        (self.frame.camera4, self.frame.at, self.frame.camera3) = (frame.camera4, frame.at, frame.camera3);
        (self.is_framed, self.fitted) = (true, Some(frame.camera3));
        self.warn_of_what_is_behind();
        self.warn_of_thin_grid();
        self.place_cells()
    }

    /// With axes, data of two columns is a plot, and is seen face on.
    pub(super) fn face_flat_data(&mut self) -> Result<()> {
        let (settings, basis) = (&self.file.settings, self.hyperplane.camera.basis());
        let is_flat = |instance: Instance| {
            self.scene.mesh(instance.mesh).is_ok_and(|mesh| {
                let matrix = basis * instance.transform.to_affine().matrix;
                let sides = matrix.abs() * (mesh.bounds().max - mesh.bounds().min);
                [sides.z, sides.w] == [0.0; 2]
            })
        };
        let is_free = settings.camera3.orbit.is_none() && !self.animation.turns();
        if settings.picture.axes == Some(true) && is_free && self.visible().all(|(_, it)| is_flat(it)) {
            self.aim = Camera3Settings { orbit: Some(DVec2::ZERO), ..settings.camera3.clone() }.camera()?;
            self.frame.camera3 = self.aim;
        }
        Ok(())
    }

    /// Sets the size of the whole picture, and shares it between the scene and the annotation. The cameras
    /// stay as they are.
    pub fn resize(&mut self, size: UVec2) {
        self.file.settings.picture.size = Some(size);
        self.spec.size = self.layout(&self.frame, None).viewport;
    }

    /// Fits both cameras of a frame to the whole animation. Returns the room that this needs, if it is not
    /// the scene as it stands.
    pub(super) fn fit(
        &mut self,
        frame: &mut Frame,
        camera3: &Camera3Settings,
        aspect: f64,
    ) -> Result<Option<Scene>> {
        let envelope = self.animation.turns().then(|| self.animation.envelope(&self.scene)).transpose()?;
        let room = envelope.as_ref().unwrap_or(&self.scene);
        frame.camera4 = self.file.settings.camera4.fitted(
            self.hyperplane.camera,
            self.sphere_around(room),
            frame.show,
        )?;
        frame.at = self.at_seen_by(&frame.camera4);
        if camera3.placed().is_none() {
            match self.outline_of_curved_cells(frame) {
                Some(points) => frame.camera3 = frame.camera3_around(points, aspect)?,
                None => frame.fit_camera3(room, aspect),
            }
        }
        frame.camera3 = camera3.adjusted(frame.camera3, frame.style.bend);

        #[cfg(feature = "physics")]
        self.warn_of_late_action()?;
        if let Some(envelope) = &envelope
            && !self.animation.is_simulated()
            && let own_radius = self.scene.bounding_sphere().1
            && own_radius > 0.0
            && envelope.bounding_sphere().1 > WIDEST_ORBIT * own_radius
        {
            self.warn([warning!(
                Unseen,
                "a mesh turns about its origin or pivot, which is so far away that it looks tiny; turn it about \
                 itself with {}, or centre its coordinates, as {} does",
                Key("pivot").set("middle"),
                Key("rescale")
            )]);
        }
        Ok(envelope)
    }

    /// The sphere that the 4D camera is fitted to. A lone polytope with an element put first is seen along its axis,
    /// which need not pass through the middle of its box.
    pub(super) fn sphere_around(&self, room: &Scene) -> (DVec4, f64) {
        let (middle, radius) = room.bounding_sphere();
        let mut instances = self.scene.instances().map(|(_, instance)| instance);
        let (Some(instance), None) = (instances.next(), instances.next()) else { return (middle, radius) };
        let is_first = self.file.meshes.values().any(|mesh| mesh.first.is_some()) && !self.animation.turns();
        let Some(entry) = self.scene.entry(instance.mesh).ok().filter(|_| is_first) else {
            return (middle, radius);
        };
        let (pose, mean) = (instance.transform.to_affine(), entry.bounds.mean);
        let reach = |&vertex: &DVec4| (pose.matrix * (vertex - mean)).length();
        (pose.transform_point(mean), entry.used_vertices().iter().map(reach).fold(0.0, f64::max))
    }

    fn check_glass_faces(&self) -> Result<()> {
        let Some(&face) = self.frame.style.glass.as_ref().and_then(|glass| glass.faces.iter().max()) else {
            return Ok(());
        };
        let faces = self.scene.placed().map(|(.., entry)| entry.mesh.data().faces.len()).max().unwrap_or(0);
        ensure!(
            (face as usize) < faces,
            Invalid,
            "there is no face {face} to make of glass: there are {faces}, numbered from 0"
        );
        Ok(())
    }

    /// What the frame is to show. Where a mesh cannot be filled, it shows something else.
    pub(super) fn asked_show(&self) -> Show {
        self.spared.filter(|&[_, shown]| shown == self.frame.show).map_or(self.frame.show, |[asked, _]| asked)
    }

    /// Shows other parts, with the cameras as they are.
    pub(super) fn set_show(&mut self, show: Show) -> Result<()> {
        if show == self.asked_show() {
            return Ok(());
        }
        for (id, Instance { show, visible, .. }) in std::mem::take(&mut self.described) {
            self.scene.set_instance(id, Instance { show, visible, ..self.scene.instance(id)? })?;
        }
        (self.frame.show, self.spared) = (show, None);
        if self.is_framed { self.spare_unfillable() } else { Ok(()) }
    }

    /// Does some work with the wireframe alone shown and framed, and then shows what was shown before.
    #[cfg(feature = "export")]
    pub(super) fn showing_wires<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let asked = self.asked_show();
        if asked == Show::Wire {
            return work(self);
        }
        let Frame { camera4, camera3, .. } = self.frame;
        let (was_framed, fitted, size) = (self.is_framed, self.fitted, self.spec.size);
        self.is_framed = false;
        if was_framed {
            self.frame.camera3 = self.aim;
        }
        let result = self.set_show(Show::Wire).and_then(|()| self.frame_once()).and_then(|()| {
            // A 3D camera that the host has placed stays.
            if was_framed && fitted != Some(camera3) {
                (self.frame.camera3, self.fitted) = (camera3, fitted);
            }
            work(self)
        });
        (self.is_framed, self.fitted, self.spec.size) = (was_framed, fitted, size);
        (self.frame.camera4, self.frame.camera3) = (camera4, camera3);
        self.set_at(self.hyperplane.at);
        self.set_show(asked).and_then(|()| self.place_cells()).and(result)
    }

    /// Shows a mesh that cannot be filled as its wireframe.
    fn spare_unfillable(&mut self) -> Result<()> {
        if !self.frame.show.slice() && self.frame.style.glass.is_none() {
            return Ok(());
        }
        let (mut faulty, mut warnings) = (Vec::new(), Vec::new());
        for (name, id) in &self.meshes {
            match check_filling(self.scene.mesh(*id)?) {
                Err(Error::Unfillable(fault)) => {
                    warnings.push(warning!(
                        LeftOut,
                        "{name}: {}; only its wireframe is drawn",
                        fault.marked()
                    ));
                    faulty.push(*id);
                }
                other => other.map_err(|error| error.in_file(name))?,
            }
        }
        if faulty.is_empty() {
            return Ok(());
        }
        self.warn(warnings);
        self.frame.style.glass = None;

        // The frame must now show wires, but only for the instances that have nothing else to show.
        let asked = std::mem::replace(&mut self.frame.show, Show::Wire);
        self.described = self.scene.instances().map(|(id, instance)| (id, *instance)).collect();
        for (&id, &instance) in &self.described {
            let is_faulty = faulty.contains(&instance.mesh);
            let wire = is_faulty || (asked.wire() && instance.show.wire());
            let slice = !is_faulty && asked.slice() && instance.show.slice();
            let show = [Show::Wire, Show::Slice, Show::Both][usize::from(slice) * (1 + usize::from(wire))];
            let visible = instance.visible && (wire || slice);
            self.scene.set_instance(id, Instance { show, visible, ..instance })?;
            if visible && slice {
                self.frame.show = Show::Both;
            }
        }
        self.spared = Some([asked, self.frame.show]);
        Ok(())
    }
}
