//! What the window shows, and changes to it that take a new shot.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use eframe::egui::Context;
use hyperslice::io::{GridInfo, SceneFile};
use hyperslice::settings::{Settings, Task};
use hyperslice::{CellKind, Explorer, Result, Stage, Warning};

use super::canvas::Gpu;
use super::job::Job;
use crate::console;

/// The panel has a checkbox for each of up to so many kinds of cell, in a mesh of up to so many cells.
const MOST_KINDS: usize = 12;
const MOST_SORTED_CELLS: usize = 1 << 15;

/// For each key, its new text, or none to leave it out.
type Edits = BTreeMap<&'static str, Option<String>>;

pub struct Subject {
    pub explorer: Explorer,
    pub title: String,
    pub facts: Facts,
    stage: Arc<Mutex<Stage>>,
    /// Those that wait, and those that `reshooting` is making.
    edits: [Edits; 2],
    reshooting: Option<Job<(Explorer, Facts)>>,
}

/// What the panel needs to know of a shot.
pub struct Facts {
    /// Vertices, edges and so on, in words.
    pub counts: String,
    pub has_cells: bool,
    pub has_level_sets: bool,
    /// Those of the only mesh, if they are few.
    pub kinds: Vec<CellKind>,
    pub grid: Option<GridInfo>,
    settings: Settings,
}

/// What goes on from one input to the next that no setting holds.
#[derive(Clone, Copy)]
pub struct Pace {
    is_tumbling: bool,
    /// The hyperplane's share of the way through the scene, if it shows.
    depth: Option<f64>,
}

impl Subject {
    pub fn load(input: &Path, file: SceneFile) -> Result<Self> {
        let mut stage = Stage::new(file.clone())?;
        let (explorer, facts) = explore(&mut stage, file)?;
        console::warn(&explorer.shot.warnings);
        let (title, stage) = (format!("{} – hyperslice", input.display()), Arc::new(stage.into()));
        Ok(Self { explorer, title, facts, stage, edits: Default::default(), reshooting: None })
    }

    /// The text of a setting that the explorer has no control for, as it is or is about to be.
    pub fn get(&self, key: &str) -> Option<String> {
        let edited = self.edits.iter().find_map(|edits| edits.get(key));
        edited.cloned().unwrap_or_else(|| self.facts.settings.get(key))
    }

    /// Asks for a shot with another setting. The present one shows until that is ready.
    pub fn edit(&mut self, key: &'static str, text: Option<String>) {
        self.edits[0].insert(key, text);
    }

    pub fn news(&self) -> Option<String> {
        self.reshooting.as_ref().and_then(Job::news)
    }

    /// Starts on any edits, and says whether a new shot has taken the place of the old.
    pub fn update(&mut self, context: &Context, gpu: &Gpu) -> Result<bool> {
        if self.reshooting.is_none() && !self.edits[0].is_empty() {
            let (edits, mut changes) = (std::mem::take(&mut self.edits[0]), Settings::default());
            for (key, text) in &edits {
                text.iter().try_for_each(|text| changes.set(key, text))?;
            }
            changes.output.unset =
                Some(edits.iter().filter(|edit| edit.1.is_none()).map(|edit| (*edit.0).into()).collect());
            let (file, stage, gpu) =
                (self.explorer.scene_file().with(&changes), self.stage.clone(), gpu.clone());
            self.edits[1] = edits;
            self.reshooting = Some(Job::start("Working".into(), move || {
                let made = explore(&mut stage.lock().unwrap_or_else(PoisonError::into_inner), file)?;
                gpu.upload(&made.0.shot).map(|()| made)
            }));
        }
        let Some(made) = Job::finish(&mut self.reshooting, context) else { return Ok(false) };
        let edits = std::mem::take(&mut self.edits[1]);
        let (new, facts) = made?;
        self.explorer.replace(new, &Vec::from_iter(edits.into_keys()));
        self.facts = facts;
        Ok(true)
    }

    /// What this returns saves the result of a task, or else the scene file, as things are now. It may run on any thread.
    pub fn saver(
        &self,
        task: Option<Task>,
        gpu: &Gpu,
    ) -> impl FnOnce(&Path) -> Result<Vec<Warning>> + Send + use<> {
        let (file, stage, gpu) = (self.explorer.scene_file(), self.stage.clone(), gpu.clone());
        move |path| {
            let Some(task) = task else { return file.save(path).map(|()| Vec::new()) };
            let size = file.settings.picture.spec().size;
            let shot = stage.lock().unwrap_or_else(PoisonError::into_inner).reshoot(file)?;
            Explorer::new(shot)?.save(task, path, size, &mut gpu.headless()?)
        }
    }

    pub fn pace(&self) -> Pace {
        let (shot, all) = (&self.explorer.shot, self.explorer.sweep_through_all());
        let depth = shot.frame.show.slice().then(|| (shot.hyperplane().at - all.from) / (all.to - all.from));
        Pace { is_tumbling: self.explorer.playing && self.explorer.tumbling, depth }
    }

    pub fn at_pace(mut self, Pace { is_tumbling, depth }: Pace) -> Self {
        let (all, explorer) = (self.explorer.sweep_through_all(), &mut self.explorer);
        explorer.playing |= is_tumbling && explorer.tumbling;
        depth.into_iter().for_each(|depth| explorer.shot.set_at(all.from + depth * (all.to - all.from)));
        self
    }
}

fn explore(stage: &mut Stage, file: SceneFile) -> Result<(Explorer, Facts)> {
    let explorer = Explorer::new(stage.reshoot(file)?)?;
    let shot = &explorer.shot;
    let meshes = shot.meshes.iter().map(|&(_, id)| shot.scene.mesh(id)).collect::<Result<Vec<_>>>()?;
    let kinds = match meshes[..] {
        [only] if only.cell_count() <= MOST_SORTED_CELLS => only.cell_kinds(MOST_KINDS),
        _ => None,
    };
    let facts = Facts {
        counts: shot.describe(),
        has_cells: meshes.iter().any(|mesh| mesh.cell_count() > 0),
        has_level_sets: meshes.iter().any(|mesh| mesh.data().is_level_set),
        kinds: kinds.unwrap_or_default().kinds,
        grid: stage.grid().cloned(),
        settings: shot.file().all_settings(),
    };
    Ok((explorer, facts))
}
