//! A file dialog within the window, so that it needs no toolkit and no desktop portal.

use std::path::{Path, PathBuf};

use eframe::egui::{self, Button, Key, TextEdit, Ui};
use hyperslice::Result;

use super::folder::{self, Entry};

const WIDTH: f32 = 560.0;
const LIST_HEIGHT: f32 = 340.0;

pub struct Dialog {
    title: String,
    /// The endings that can be saved. There are none for opening.
    extensions: &'static [&'static str],
    folder: PathBuf,
    entries: Result<Vec<Entry>>,
    name: String,
    shows_all: bool,
    wants_focus: bool,
}

pub enum Answer {
    Chosen(PathBuf),
    Cancelled,
}

impl Dialog {
    pub fn new(title: &str, extensions: &'static [&'static str], folder: &Path, name: String) -> Self {
        let folder = std::path::absolute(Path::new(".").join(folder)).unwrap_or_else(|_| folder.into());
        let entries = folder::entries(&folder);
        Self { title: title.into(), extensions, folder, entries, name, shows_all: false, wants_focus: true }
    }

    pub fn show(&mut self, ui: &Ui) -> Option<Answer> {
        let modal = egui::Modal::new(egui::Id::unique("dialog")).show(ui.ctx(), |ui| {
            ui.set_width(WIDTH.min(ui.content_rect().width() - 40.0));
            ui.heading(&self.title);
            ui.horizontal(|ui| {
                let parent = self.folder.parent().map(Path::to_owned);
                if ui.add_enabled(parent.is_some(), Button::new("Up")).clicked() {
                    self.go_to(parent.unwrap_or_default());
                }
                ui.add(egui::Label::new(self.folder.display().to_string()).truncate());
            });
            ui.separator();
            let is_picked = self.list(ui);
            ui.separator();
            self.footer(ui, is_picked)
        });
        let is_cancelled = modal.should_close();
        modal.inner.or(is_cancelled.then_some(Answer::Cancelled))
    }

    fn is_saving(&self) -> bool {
        !self.extensions.is_empty()
    }

    fn can_save(&self, path: &Path) -> bool {
        self.extensions
            .iter()
            .any(|extension| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension)))
    }

    fn go_to(&mut self, folder: PathBuf) {
        self.folder = folder.canonicalize().unwrap_or(folder);
        (self.entries, self.wants_focus) = (folder::entries(&self.folder), true);
    }

    /// Says whether a file was picked for opening.
    fn list(&mut self, ui: &mut Ui) -> bool {
        let suits =
            |entry: &Entry| if self.is_saving() { self.can_save(&entry.path) } else { entry.is_input() };
        let shown: Vec<_> =
            self.entries.iter().flatten().filter(|it| self.shows_all || !it.is_file || suits(it)).collect();
        if let Err(error) = &self.entries {
            ui.colored_label(ui.visuals().error_fg_color, error.to_string());
        }
        let (height, mut clicked) = (LIST_HEIGHT.min(0.5 * ui.content_rect().height()), None);
        let area =
            egui::ScrollArea::vertical().id_salt(&self.folder).min_scrolled_height(height).max_height(height);
        area.auto_shrink(false).show_rows(ui, ui.spacing().interact_size.y, shown.len(), |ui, rows| {
            ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
                for entry in &shown[rows] {
                    let label = if entry.is_file { entry.name.clone() } else { format!("{}/", entry.name) };
                    let row = ui.add(Button::selectable(entry.name == self.name, label).truncate());
                    if row.clicked() {
                        clicked = Some((entry.is_file, entry.name.clone(), row.double_clicked()));
                    }
                }
            });
        });
        match clicked {
            Some((true, name, is_double)) => {
                let is_picked = is_double && name == self.name && !self.is_saving();
                (self.name, self.wants_focus) = (name, true);
                return is_picked;
            }
            // The second click of two would land in the folder that the first has opened.
            Some((false, name, false)) => self.go_to(self.folder.join(name)),
            _ => {}
        }
        false
    }

    fn footer(&mut self, ui: &mut Ui, is_picked: bool) -> Option<Answer> {
        let hint = if self.is_saving() { "" } else { "a file, a folder, or a shape such as wythoff:x4x3o3o" };
        let field = ui.add(TextEdit::singleline(&mut self.name).hint_text(hint).desired_width(f32::INFINITY));
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if std::mem::take(&mut self.wants_focus) || is_entered {
            field.request_focus();
        }
        let mut path = self.folder.join(&self.name);
        let is_folder = path.is_dir();
        if self.is_saving() && !is_folder && !self.can_save(&path) {
            path.add_extension(self.extensions[0]);
        } else if !self.is_saving() && !path.exists() && folder::is_shape(self.name.as_ref()) {
            path = self.name.clone().into();
        }
        let verb = match self.is_saving() && !is_folder {
            true if path.exists() => "Replace",
            true => "Save",
            false => "Open",
        };

        let buttons = |ui: &mut Ui| {
            ui.checkbox(&mut self.shows_all, "All files");
            let mut answer = None;
            if self.is_saving() {
                ui.weak(format!(".{}", self.extensions.join("  .")));
            } else {
                ui.menu_button("Shapes", |ui| {
                    let shape = folder::shape_names().filter(|name| ui.button(*name).clicked()).last();
                    answer = shape.map(|name| Answer::Chosen(name.into()));
                });
            }
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                let is_named = !self.name.is_empty();
                let is_clicked = ui.add_enabled(is_named, Button::new(verb)).clicked();
                // Replacing takes a click, so that Enter loses no file.
                if is_named && (is_clicked || is_picked || (is_entered && verb != "Replace")) {
                    if is_folder {
                        self.name.clear();
                        self.go_to(path);
                    } else {
                        answer = Some(Answer::Chosen(path));
                    }
                }
                if ui.button("Cancel").clicked() {
                    answer = Some(Answer::Cancelled);
                }
            });
            answer
        };
        ui.horizontal(buttons).inner
    }
}
