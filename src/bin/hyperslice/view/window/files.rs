//! Opening and saving. Names are typed or dropped, so the viewer needs no toolkit's dialogs.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use eframe::egui::{self, Key, Ui};
use hyperslice::io::SceneFile;
use hyperslice::settings::Task;
use hyperslice::{Explorer, Result, Shot, Warning};

use super::canvas::Canvas;
use super::controls::{SLIDER_WIDTH, row};
use super::overlay::Notice;
use super::subject::Subject;
use crate::console::spell;

pub struct Files {
    input: String,
    picture: String,
    section: String,
    /// An input that another thread is reading, so that the window stays alive.
    opening: Option<(PathBuf, mpsc::Receiver<Result<Subject>>)>,
    /// How the last opening or saving went, until the next click.
    outcome: Option<Notice>,
}

impl Files {
    pub fn new() -> Self {
        let (picture, section) = ("picture.png".into(), "section.obj".into());
        Self { input: String::new(), picture, section, opening: None, outcome: None }
    }

    /// Starts on a file that was dropped, and gives any input that has been read.
    pub fn opened(&mut self, ui: &Ui) -> Option<Subject> {
        if ui.input(|input| input.pointer.any_pressed()) {
            self.outcome = None;
        }
        if let Some(path) = ui.input(|input| input.raw.dropped_files.last().map(|file| file.path().into())) {
            self.open(ui, path);
        }
        let subject = self.opening.as_ref()?.1.try_recv().ok()?;
        self.opening = None;
        subject.map_err(|error| self.outcome = Some(error.into())).ok()
    }

    pub fn show(&mut self, ui: &mut Ui, explorer: &mut Explorer, canvas: &Canvas) {
        if let Some(path) = field(ui, "Input", &mut self.input, |_| "Open") {
            self.open(ui, path);
        }
        let verb = |path: &Path| if path.exists() { "Replace" } else { "Save" };
        let fields =
            [("Picture", &mut self.picture, Task::Render), ("Section", &mut self.section, Task::Slice)];
        let asked = fields.map(|(label, name, task)| field(ui, label, name, verb).zip(Some(task)));
        for (path, task) in asked.into_iter().flatten() {
            let saved = canvas.headless().and_then(|mut headless| {
                let size = explorer.shot.file().settings.picture.spec().size;
                explorer.save(task, &path, size, &mut headless)
            });
            self.report(&path, saved);
        }
    }

    /// What there is to say about files just now.
    pub fn notices(&self, ui: &Ui, shot: &Shot) -> Vec<Notice> {
        let hovering = ui.input(|input| !input.raw.hovered_files.is_empty());
        let news = [
            hovering.then(|| "Drop the file to open it".into()),
            self.opening.as_ref().map(|(path, _)| format!("Opening {}…", path.display())),
        ];
        let warnings = shot.warnings.iter().map(|warning| Notice::Warning(spell(&warning.message)));
        warnings.chain(news.into_iter().flatten().map(Notice::News)).chain(self.outcome.clone()).collect()
    }

    fn open(&mut self, ui: &Ui, path: PathBuf) {
        let ((sender, receiver), context) = (mpsc::channel(), ui.ctx().clone());
        (self.opening, self.outcome) = (Some((path.clone(), receiver)), None);
        std::thread::spawn(move || {
            // Nobody listens if another input was opened meanwhile.
            _ = sender.send(SceneFile::open(&path).and_then(|file| Subject::load(&path, &file)));
            context.request_repaint();
        });
    }

    fn report(&mut self, path: &Path, warnings: Result<Vec<Warning>>) {
        let saved = format!("Saved {}", std::path::absolute(path).as_deref().unwrap_or(path).display());
        self.outcome = Some(match warnings {
            Ok(warnings) if warnings.is_empty() => Notice::News(saved),
            Ok(warnings) => Notice::Warning(
                warnings.iter().fold(saved, |text, warning| text + "\n" + &spell(&warning.message)),
            ),
            Err(error) => error.into(),
        });
    }
}

/// A name and a button. Gives the name when the button or Enter is pressed.
fn field(
    ui: &mut Ui,
    label: &str,
    name: &mut String,
    verb: impl Fn(&Path) -> &'static str,
) -> Option<PathBuf> {
    row(ui, label, |ui| {
        let text =
            egui::TextEdit::singleline(name).hint_text("a file or a shape").desired_width(SLIDER_WIDTH);
        let entered = ui.add(text).lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        let path = Path::new(name.trim());
        let named = !path.as_os_str().is_empty();
        let clicked = ui.add_enabled(named, egui::Button::new(verb(path))).clicked();
        (named && (entered || clicked)).then(|| path.into())
    })
}
