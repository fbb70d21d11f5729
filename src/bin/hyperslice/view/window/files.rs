//! Opening, stepping through a folder, saving, and copying the command.

use std::path::{Path, PathBuf};

use eframe::egui::{self, Button, Key, Modifiers, Ui};
use hyperslice::io::SceneFile;
use hyperslice::settings::{Settings, Task};
use hyperslice::{Result, Warning};

use super::canvas::Gpu;
use super::dialog::{Answer, Dialog};
use super::folder;
use super::job::Job;
use super::overlay::Notice;
use super::subject::{Pace, Subject};
use crate::console::{self, spell};

/// What can be saved: its name, and the task that makes it unless it is the scene file.
type Saving = (&'static str, Option<Task>);
const SAVINGS: [Saving; 4] = [
    ("Scene", None),
    ("Picture", Some(Task::Render)),
    ("Section", Some(Task::Slice)),
    ("Projection", Some(Task::Project)),
];

pub struct Files {
    /// The latest input that was asked for, whether or not it could be read.
    input: PathBuf,
    /// With what it saves, unless it opens.
    dialog: Option<(Dialog, Option<Saving>)>,
    opening: Option<Job<Subject>>,
    saving: Option<Job<Notice>>,
    /// How the latest request went, until the next click.
    pub outcome: Option<Notice>,
}

impl Files {
    pub fn new(input: &Path) -> Self {
        Self { input: input.into(), dialog: None, opening: None, saving: None, outcome: None }
    }

    /// Gives any input that has been read.
    pub fn opened(&mut self, ui: &Ui) -> Option<Subject> {
        if ui.input(|input| input.pointer.any_pressed()) {
            self.outcome = None;
        }
        if let Some(saved) = Job::finish(&mut self.saving, ui) {
            self.outcome = Some(saved.unwrap_or_else(Notice::from));
        }
        Job::finish(&mut self.opening, ui)?.map_err(|error| self.outcome = Some(error.into())).ok()
    }

    /// The row of buttons, their keys, and the dialog.
    pub fn show(&mut self, ui: &mut Ui, subject: &Subject, gpu: &Gpu) {
        let has_keys = self.dialog.is_none() && !ui.text_edit_focused();
        let is_pressed =
            |ui: &Ui, modifiers, key| has_keys && ui.input_mut(|input| input.consume_key(modifiers, key));
        let folder = if folder::is_shape(&self.input) { None } else { self.input.parent() };
        let folder = folder.unwrap_or(Path::new("")).to_owned();
        let mut saving = is_pressed(ui, Modifiers::COMMAND, Key::S).then_some(SAVINGS[0]);
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 3.0;
            ui.spacing_mut().button_padding.x = 6.0;
            if ui.button("Open…").on_hover_text("Ctrl+O").clicked()
                || is_pressed(ui, Modifiers::COMMAND, Key::O)
            {
                self.dialog = Some((Dialog::new("Open", &[], &folder, String::new()), None));
            }
            let steps = [
                ("<", "The previous file: Page Up", Key::PageUp),
                (">", "The next file: Page Down", Key::PageDown),
            ];
            for (label, hint, key) in steps {
                if ui.button(label).on_hover_text(hint).clicked() || is_pressed(ui, Modifiers::NONE, key) {
                    self.step(key == Key::PageDown, subject, gpu);
                }
            }
            ui.menu_button("Save", |ui| {
                for each @ (name, task) in SAVINGS {
                    let button = Button::new(format!("{name}…")).shortcut_text(if task.is_none() {
                        "Ctrl+S"
                    } else {
                        ""
                    });
                    saving =
                        ui.add_enabled(self.saving.is_none(), button).clicked().then_some(each).or(saving);
                }
            });
            let is_copied = has_keys && ui.input(|input| input.events.contains(&egui::Event::Copy));
            if ui.button("Copy command").on_hover_text("That renders this picture: Ctrl+C").clicked()
                || is_copied
            {
                self.outcome = Some(copy_command(ui, subject).unwrap_or_else(Notice::from));
            }
        });
        if let Some(saving @ (name, task)) = saving.filter(|_| self.saving.is_none()) {
            let (name, extensions) = (name.to_lowercase(), task.map_or(&["toml"][..], Task::formats));
            let dialog = Dialog::new(
                &format!("Save the {name}"),
                extensions,
                &folder,
                format!("{name}.{}", extensions[0]),
            );
            self.dialog = Some((dialog, Some(saving)));
        }

        if let Some(path) = ui.input(|input| input.raw.dropped_files.last().map(|file| file.path().into())) {
            self.open(path, None, gpu);
        }
        let Some(answer) = self.dialog.as_mut().and_then(|(dialog, _)| dialog.show(ui)) else { return };
        match (answer, self.dialog.take().and_then(|(_, saving)| saving)) {
            (Answer::Chosen(path), None) => self.open(path, None, gpu),
            (Answer::Chosen(path), Some((_, task))) => {
                let (what, save) = (format!("Saving {}", path.display()), subject.saver(task, gpu));
                self.saving =
                    Some(Job::start(what, move || save(&path).map(|warnings| report(&path, &warnings))));
            }
            (Answer::Cancelled, _) => {}
        }
    }

    /// What there is to say about files just now.
    pub fn notices(&self, ui: &Ui) -> impl Iterator<Item = Notice> {
        let news = [
            ui.input(|input| !input.raw.hovered_files.is_empty()).then(|| "Drop the file to open it".into()),
            self.opening.as_ref().and_then(Job::news),
            self.saving.as_ref().and_then(Job::news),
        ];
        news.into_iter().flatten().map(Notice::News).chain(self.outcome.clone())
    }

    /// Opens the next input in the folder, or the one before, and shows it as this one is shown.
    fn step(&mut self, forward: bool, subject: &Subject, gpu: &Gpu) {
        let kept = subject.explorer.settings().portable();
        match folder::neighbour(&self.input, forward) {
            Ok(path) => self.open(path, Some((kept, subject.pace())), gpu),
            Err(error) => self.outcome = Some(error.into()),
        }
    }

    fn open(&mut self, path: PathBuf, like: Option<(Settings, Pace)>, gpu: &Gpu) {
        let (gpu, what) = (gpu.clone(), format!("Opening {}", path.display()));
        (self.input, self.outcome) = (path.clone(), None);
        self.opening = Some(Job::start(what, move || {
            let file = SceneFile::open(&path)?;
            // A scene file has its own look, and the settings of one input may not suit another.
            let alike = like.filter(|_| file.path().is_none()).and_then(|(settings, pace)| {
                Subject::load(&path, file.clone().with(&settings)).ok().map(|subject| subject.at_pace(pace))
            });
            let subject = alike.map_or_else(|| Subject::load(&path, file), Ok)?;
            gpu.upload(&subject.explorer.shot).map(|()| subject)
        }));
    }
}

/// It also goes to standard output, where it outlasts the window.
fn copy_command(ui: &Ui, subject: &Subject) -> Result<Notice> {
    let command = subject.explorer.command()?;
    ui.copy_text(command.clone());
    console::print(&command).map(|()| Notice::News(format!("Copied {command}")))
}

fn report(path: &Path, warnings: &[Warning]) -> Notice {
    let lines = warnings.iter().map(|warning| format!("\n{}", spell(&warning.message)));
    let text = format!("Saved {}{}", path.display(), lines.collect::<String>());
    if warnings.is_empty() { Notice::News(text) } else { Notice::Warning(text) }
}
