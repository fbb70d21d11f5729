//! Nothing is ignored in silence. Before any result is made, each setting that was given is held against what
//! it [needs](Need), and each part of the scene against what the result can hold.

use super::Shot;
use crate::error::{Result, ensure};
use crate::io::MeshFormat;
use crate::mesh::Mesh4;
use crate::message::{Key, Message, Warning};
use crate::plan::{CanvasLimits, DrawMode, Plan, Step};
use crate::scene::{EdgeStyle, Layer, MeshId, Show};
use crate::settings::{Declaration, MeshInput, Need, Settings, Task};

/// What holds a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Medium {
    Pixels,
    Svg,
    Section(MeshFormat),
    /// Geometry that loses nothing on its way to the caller.
    Memory,
    /// The same, of the points where edges cross.
    Crossings,
}

impl Medium {
    fn is_table(self) -> bool {
        matches!(self, Self::Section(format) if format.is_table())
    }

    /// Whether edges are cut, whatever else a mesh has.
    fn is_of_edges(self) -> bool {
        self.is_table() || self == Self::Crossings
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Purpose {
    pub task: Task,
    pub medium: Medium,
    /// Whether the frames of a film are counted.
    pub is_film: bool,
    /// Whether it is a picture of the projection alone.
    pub is_flat_projection: bool,
}

impl Purpose {
    pub fn still(task: Task, medium: Medium) -> Self {
        Self { task, medium, is_film: false, is_flat_projection: false }
    }
}

/// All that decides whether a need is met.
struct Review<'a> {
    shot: &'a Shot,
    purpose: Purpose,
    settings: Settings,
    show: Show,
    /// Of a rasterised picture or an SVG.
    steps: Vec<Step>,
}

impl Shot {
    /// Frames the shot if the purpose needs that, and warns of what it ignores.
    pub(super) fn prepare_for(&mut self, purpose: Purpose) -> Result<()> {
        if let Some(still) = self.only_still.filter(|_| Need::Image.suits(purpose.task)) {
            let is_that =
                purpose.task == Task::Render && !purpose.is_film && still == (self.hyperplane, self.seconds);
            ensure!(
                is_that,
                Invalid,
                "this shot was read for one picture; for others, make it with `Shot::new`"
            );
        }
        self.show_stand_ins(true)?;
        let (show, steps) = match purpose.task {
            Task::Render | Task::View => {
                self.frame_once()?;
                self.warn_of_annotation(purpose.medium == Medium::Svg);
                let plan =
                    Plan::picture(&self.scene, &self.frame, self.spec.size, false, CanvasLimits::LARGEST)?;
                (self.frame.show, plan.steps)
            }
            Task::Trace if self.file.settings.trace.layer.is_some() => (Show::Wire, Vec::new()),
            Task::Trace | Task::Slice => (Show::Slice, Vec::new()),
            Task::Project => self.shrink_cells().map(|()| (Show::Wire, Vec::new()))?,
            Task::Convert => (Show::Wire, Vec::new()),
        };
        let review = Review { shot: self, purpose, settings: self.file.all_settings(), show, steps };
        let mut warnings: Vec<_> =
            review.settings.given().filter_map(|setting| review.without_effect(setting)).collect();
        warnings.extend(review.left_out());
        warnings.extend(self.shared_colors().filter(|_| review.unmet(Need::Colors).is_none()));
        warnings.extend(self.stretches.iter().filter(|_| show.slice()).cloned());
        self.warn(warnings);
        Ok(())
    }
}

impl Review<'_> {
    fn without_effect(&self, setting: &'static Declaration) -> Option<Warning> {
        let is_overruled =
            self.purpose.is_flat_projection && setting.key == "show" && self.settings.show() != self.show;
        let (need, reason) = match is_overruled {
            true => (Need::Rasteriser, "the result is a picture of the projection".into()),
            false => setting.needs.iter().find_map(|&need| Some((need, self.unmet(need)?)))?,
        };
        // The values on pentatopes are used up in making their level sets.
        if setting.key == "values" && self.shot.has_level_sets() && self.shot.scene.value_range().is_none() {
            return None;
        }
        let is_override = self.shot.file.overrides.given().any(|given| given.key == setting.key);
        let key = Key(&setting.key);
        (is_override || !need.is_of_output())
            .then(|| warning!(NoEffect, "{key} has no effect: {}", reason.marked()))
    }

    /// Why a need is not met, if it is not.
    fn unmet(&self, need: Need) -> Option<Message> {
        let (Self { shot, settings, show, .. }, Purpose { task, medium, is_film, is_flat_projection }) =
            (self, self.purpose);
        let Settings { output, instance, picture, animation: time, .. } = settings;
        if is_flat_projection && matches!(need, Need::Slice | Need::Sweeping | Need::Projection) {
            return Some("the result is a picture of the projection".into());
        }
        if !need.suits(task) {
            return Some(match task {
                Task::Render => "the result is a rasterised picture".into(),
                Task::Trace => "the result is a traced picture".into(),
                Task::Slice => "the result is a section's geometry".into(),
                Task::Project => "the result is a projection's geometry".into(),
                Task::Convert => "the result is a 4D mesh".into(),
                Task::View => "the result is a live view".into(),
            });
        }
        // A view's own controls can meet the other needs at any time.
        if task == Task::View {
            return None;
        }
        let has = |layer| shot.scene.summary().stats(layer).count > 0.0;
        let has_cells = || shot.visible().any(|(_, each)| self.mesh(each.mesh).cell_count() > 0);
        let draws = |modes: &[DrawMode]| self.steps.iter().any(|step| modes.contains(&step.mode));
        let (motion, is_image) = (&shot.animation, Need::Image.suits(task));
        let moves = motion.turns()
            || (!matches!(task, Task::Convert | Task::Project)
                && !is_flat_projection
                && motion.sweep.is_some())
            || (!self.steps.is_empty() && (motion.lap_s.is_some() || motion.bend.is_some()));
        let is_density =
            !self.steps.is_empty() && self.steps.iter().all(|step| step.mode == DrawMode::Density);
        let summary = shot.scene.summary();
        let shows_counts = draws(&[DrawMode::Density]) && !summary.shows_values();

        let (is_met, reason) = match need {
            Need::Camera | Need::Image | Need::Rasteriser | Need::Tracer | Need::Geometry | Need::File => {
                return None;
            }
            Need::Projection | Need::Projected | Need::Shrinking => return None,
            Need::Pixels => (medium == Medium::Pixels, message!("an SVG has no pixels")),
            Need::Svg => (medium == Medium::Svg, message!("only an SVG has a title")),
            Need::Table => (medium.is_table(), message!("only .csv and .npy have columns")),
            Need::CutEdges => (
                medium.is_of_edges()
                    || has(Layer::LoneEdges)
                    || (is_image && shot.frame.style.thickness > 0.0),
                message!("the section is made of faces and cells, and not of edges"),
            ),
            Need::Passes => (
                medium == Medium::Pixels || output.raw == Some(true),
                message!("this output is made on the CPU, in double precision"),
            ),
            Need::Film => (
                is_film,
                message!(
                    "the output is a single {}",
                    if is_image {
                        "picture"
                    } else if task == Task::Slice {
                        "section"
                    } else {
                        "mesh"
                    }
                ),
            ),
            Need::Clock => (
                is_image || is_film || motion.rhythm.clock(shot.seconds) != 0.0,
                message!("the moment is 0, unless {} gives another", Key("time")),
            ),
            Need::Motion => {
                (moves, message!("nothing moves; {} and {} make motion", Key("spin"), Key("sweep")))
            }
            Need::Wire if task == Task::Trace => {
                (show.wire(), message!("the slice is traced, and not a {}", Key("layer")))
            }
            Need::Wire => (
                show.wire(),
                message!("the wireframe is not shown; {} shows it", Key("show").set(Show::Both)),
            ),
            Need::Slice if task == Task::Trace => {
                (show.slice(), message!("a {} is traced, and not the slice", Key("layer")))
            }
            Need::Slice => {
                (show.slice(), message!("the section is not shown; {} shows it", Key("show").set(Show::Both)))
            }
            Need::Edges | Need::Faces if has(Layer::Cells) && !has(Layer::Wires) => {
                (false, message!("{} draws the cells in place of the wireframe", Key("shrink")))
            }
            Need::Edges => return None,
            Need::Cells | Need::CellColors if !has_cells() => (false, message!("the scene has no cells")),
            Need::Cells => return None,
            Need::CellColors if task == Task::Convert => return None,
            Need::CellColors if summary.shows_values() && is_image => {
                (false, message!("the values take the place of the cells' colours"))
            }
            Need::CellColors => (
                show.slice() || task == Task::Trace || !shot.shrunken.meshes.is_empty(),
                message!("edges are coloured by depth in W; {} and a section show the cells", Key("shrink")),
            ),
            Need::Sweeping => (time.sweep.is_some(), message!("there is no {}", Key("sweep"))),
            Need::Faces => (has(Layer::Faces), message!("the scene has no faces")),
            Need::Solids => (has(Layer::Solids), message!("the scene has no cells")),
            Need::Strokes if picture.style == Some(EdgeStyle::Density) => (
                draws(&[DrawMode::Density]),
                message!("there is no wireframe, thick slice or point to count"),
            ),
            Need::Strokes => (
                draws(&[DrawMode::Tube, DrawMode::Line, DrawMode::Density]),
                message!("no edges or points are drawn"),
            ),
            Need::Tubes => {
                (draws(&[DrawMode::Tube, DrawMode::Glow]), message!("no edges or points are drawn as tubes"))
            }
            Need::ThinStrokes => (
                draws(&[DrawMode::Line, DrawMode::Density]),
                message!("no edges are drawn as lines or density"),
            ),
            // What geometry cannot hold is told of below.
            Need::Values | Need::Color if !is_image => return None,
            Need::Colors => (
                is_image
                    || task == Task::Project
                    || matches!(medium, Medium::Section(MeshFormat::Glb) | Medium::Memory),
                message!("of the formats for a section, only GLB has the colours of values"),
            ),
            Need::Key | Need::Quantity if shows_counts => return None,
            Need::Values | Need::Key | Need::Quantity if summary.value_range().is_none() => {
                (false, message!("the scene has no values"))
            }
            Need::Values | Need::Key | Need::Quantity if !summary.shows_values() => {
                (false, message!("{} takes the place of the values", Key("color")))
            }
            Need::Values | Need::Key => return None,
            Need::Quantity => {
                (summary.quantities.range().is_some(), message!("classes have colours of their own"))
            }
            Need::Range => (
                !shows_counts || picture.range.is_some(),
                message!("counts are on a logarithmic scale already, unless they have a {}", Key("range")),
            ),
            Need::Axes => (picture.axes == Some(true), message!("there are no {}", Key("axes"))),
            Need::ColorBar => {
                (picture.color_bar != Some(false), message!("there is no {}", Key("color-bar")))
            }
            Need::Color if !is_density => return None,
            // It takes the place of values, and so leaves the count.
            Need::Color => (
                shows_counts && summary.value_range().is_some(),
                message!("density is coloured by its count"),
            ),
            Need::Trail => (picture.trail.is_some(), message!("there is no {}", Key("trail"))),
            Need::Bend => {
                (picture.bend.is_some() || time.bend_from.is_some(), message!("there is no {}", Key("bend")))
            }
            Need::Sweep => (
                time.sweep.is_some() || (is_film && time.r#loop.is_none() && time.frames.is_none()),
                message!("there is no {}", Key("sweep")),
            ),
            Need::NoSweep => (time.sweep.is_none(), message!("{} moves the hyperplane", Key("sweep"))),
            Need::Turns => {
                (instance.rotate.is_some() || instance.spin.is_some(), message!("there are no turns"))
            }
            Need::Pivoting => (
                instance.rotate.is_some()
                    || instance.spin.is_some()
                    || shot.meshes.iter().any(|(_, id)| shot.scene.mesh_n(*id).is_ok()),
                message!("there are no turns"),
            ),
            Need::NoHull => (
                shot.file.meshes.values().any(|mesh| mesh.hull != Some(true)),
                message!("{} keeps only the vertices", Key("hull")),
            ),
            Need::PlainInstance => (
                shot.file.instances.iter().any(|instance| instance.material.is_none()),
                message!("every instance has a material of its own"),
            ),
        };
        (!is_met).then_some(reason)
    }

    /// What the scene has and the result does not.
    fn left_out(&self) -> Vec<Warning> {
        let (shot, Purpose { task, medium, .. }) = (self.shot, self.purpose);
        let mut warnings = Vec::new();
        let mut warn_if = |is_left_out: bool, message: Message| {
            warnings.extend(is_left_out.then(|| warning!(LeftOut, "{}", message.marked())));
        };
        warn_if(
            task != Task::Trace && shot.file.spheres.len() > shot.props.stand_ins.len(),
            "the scene's spheres are left out: only tracing shows them".into(),
        );

        let shows = |own: Show| (self.show.wire() && own.wire()) || (self.show.slice() && own.slice());
        warn_if(
            task != Task::Convert
                && shot.visible().next().is_some()
                && !shot.visible().any(|(_, each)| shows(each.show)),
            message!(
                "nothing is shown: the `show` of every instance in the scene leaves out the {}",
                self.show
            ),
        );

        let holder = match medium {
            Medium::Section(format) => format.to_string().to_uppercase(),
            _ => "4OFF".into(),
        };
        let value_name = shot.shared_value_name(shot.visible().map(|(_, each)| each));
        let values = match (&self.settings.mesh.values, value_name) {
            (None, Some(name)) => format!("the column `{name}`"),
            (None, None) => "their colouring".into(),
            _ => Key("values").to_string(),
        };
        let has_values = shot.scene.value_range().is_some();
        let is_raw = self.settings.output.raw == Some(true);
        match medium {
            _ if !has_values => {}
            Medium::Section(format) if task == Task::Project && format != MeshFormat::Stl => {}
            Medium::Section(MeshFormat::Vtu | MeshFormat::Glb) if !is_raw => {}
            _ if medium.is_table() => {
                let names = Some(shot.columns().split_values().join(",")).filter(|names| !names.is_empty());
                let fields = Key("fields").set(names.unwrap_or_else(|| "value".into()));
                warn_if(
                    self.settings.output.fields.is_none(),
                    message!("{values} is left out of the table; {fields} adds it"),
                );
            }
            _ => warn_if(
                task == Task::Convert || matches!(medium, Medium::Section(_)),
                message!("{holder} has no place for values, so {values} is left out"),
            ),
        }
        let holds_colors = matches!(
            medium,
            Medium::Section(MeshFormat::Off | MeshFormat::Glb) | Medium::Memory | Medium::Crossings
        );
        let mut used: Vec<_> = shot
            .visible()
            .filter(|(_, each)| task != Task::Slice || each.show.slice())
            .map(|(_, each)| (each.mesh, each.color.is_some()))
            .collect();
        used.dedup();
        used.sort_unstable();
        used.dedup();
        for (id, is_tinted) in used {
            let (name, mesh) = (shot.name_of(id), self.mesh(id));
            // A shape's colours and listed edges are not the user's own.
            let is_own =
                shot.file.meshes.get(name).is_some_and(|own| !matches!(own.input, Some(MeshInput::Shape(_))));
            let is_volume = medium == Medium::Section(MeshFormat::Vtu) && !mesh.data().pentatopes.is_empty();
            let is_asked = self.settings.mesh.color_by.is_some();
            let is_colored = (is_own || is_asked) && has_own_colors(mesh);
            if (task == Task::Slice && !holds_colors) || (medium == Medium::Section(MeshFormat::Stl)) {
                warn_if(is_tinted, message!("{holder} has no place for {}; OFF and GLB have", Key("color")));
                warn_if(
                    is_colored && !is_tinted && !is_volume,
                    message!("{name}: {holder} has no place for its colours; OFF and GLB have"),
                );
            } else if let Task::Slice | Task::Convert = task {
                let has_polygons = mesh.cell_count() > 0 || (task == Task::Convert && !mesh.is_wireframe());
                warn_if(
                    is_tinted && !has_polygons && medium != Medium::Section(MeshFormat::Glb),
                    message!("{name}: {} is left out, since only polygons have colours", Key("color")),
                );
            }
            warn_if(
                task == Task::Convert && shot.scene.mesh_n(id).is_ok(),
                "4OFF has four coordinates, so the projection to 4D is written".into(),
            );

            let is_thin = task != Task::Trace
                && self.show == Show::Slice
                && (task == Task::Slice || shot.frame.style.thickness == 0.0);
            if is_thin && mesh.is_wireframe() && mesh.edges().is_empty() && !mesh.vertices().is_empty() {
                let hull = shot
                    .scene
                    .mesh_n(id)
                    .map_or(format!("cut their {}, or ", Key("hull")), |_| String::new());
                warn_if(
                    true,
                    message!(
                        "{name}: vertices alone have no section; {hull}render those within a {}",
                        Key("thickness")
                    ),
                );
            } else if is_thin
                && is_own
                && !medium.is_of_edges()
                && !is_volume
                && let loose @ 1.. = mesh.loose_edge_count()
            {
                warn_if(
                    true,
                    message!("{name}: its {loose} edges that are on no face are left out of the section"),
                );
            }
            warn_if(
                task == Task::Slice
                    && medium == Medium::Section(MeshFormat::Stl)
                    && mesh.cell_count() == 0
                    && !mesh.vertices().is_empty(),
                message!(
                    "{name}: STL holds only triangles, so its points or segments are left out; OBJ, OFF and GLB hold them"
                ),
            );
        }
        warnings
    }

    fn mesh(&self, id: MeshId) -> &Mesh4 {
        self.shot.scene.mesh(id).expect("an instance's mesh is in its scene")
    }
}

/// A space-time mesh's colours stand for its attributes, so one alone tells nothing.
fn has_own_colors(mesh: &Mesh4) -> bool {
    let colors = &mesh.data().cell_colors;
    let plain = if mesh.data().pentatopes.is_empty() { None } else { colors.first().copied().flatten() };
    colors.iter().any(|&color| color != plain)
}
