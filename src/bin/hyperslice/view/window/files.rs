//! Opening and saving. Names are typed or dropped, so the viewer needs no toolkit's dialogs.

use std::path::{Path, PathBuf};
use std::sync::mpsc;

use eframe::egui::{self, Key, Ui};
use hyperslice::io::{
    Captions, ColorBar, MeshFormat, Output, SceneFile, Shot, write_mesh3, write_png, write_svg,
};
use hyperslice::{Error, ImageSpec, Result};

use super::canvas::Canvas;
use super::controls::{SLIDER_WIDTH, row};
use super::overlay::Notice;
use super::subject::Subject;
use crate::flags::has_extension;
use crate::slice::exact_section;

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
        subject.map_err(|error| self.outcome = Some(Notice::Failure(error.to_string()))).ok()
    }

    pub fn show(&mut self, ui: &mut Ui, subject: &mut Subject, canvas: &Canvas) {
        if let Some(path) = field(ui, "Input", &mut self.input, |_| "Open") {
            self.open(ui, path);
        }
        let verb = |path: &Path| if path.exists() { "Replace" } else { "Save" };
        if let Some(path) = field(ui, "Picture", &mut self.picture, verb) {
            self.report(&path, save_picture(&path, subject, canvas));
        }
        if let Some(path) = field(ui, "Section", &mut self.section, verb) {
            self.report(&path, save_section(&path, subject).map(|()| Vec::new()));
        }
    }

    /// What there is to say about files just now.
    pub fn notices(&self, ui: &Ui, subject: &Subject) -> Vec<Notice> {
        let hovering = ui.input(|input| !input.raw.hovered_files.is_empty());
        let news = [
            hovering.then(|| "Drop the file to open it".into()),
            self.opening.as_ref().map(|(path, _)| format!("Opening {}…", path.display())),
        ];
        let warnings = subject.shot.warnings.iter().cloned().map(Notice::Warning);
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

    fn report(&mut self, path: &Path, warnings: Result<Vec<String>>) {
        let saved = format!("Saved {}", std::path::absolute(path).as_deref().unwrap_or(path).display());
        self.outcome = Some(match warnings {
            Ok(warnings) if warnings.is_empty() => Notice::News(saved),
            Ok(warnings) => Notice::Warning(format!("{saved}\n{}", warnings.join("\n"))),
            Err(error) => Notice::Failure(error.to_string()),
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

/// Gives the warnings of an SVG, which cannot show every look.
fn save_picture(path: &Path, subject: &Subject, canvas: &Canvas) -> Result<Vec<String>> {
    let Shot { scene, frame, spec, value_name, .. } = &subject.shot;
    let whole = ImageSpec { size: canvas.size(), ..*spec };
    let name = value_name.as_deref().unwrap_or_default();
    let bar = subject.bar_range().and_then(|range| ColorBar::new(range, name, whole));
    let spec = bar.as_ref().map_or(whole, ColorBar::picture);

    let mut output = Output::create(path)?;
    let warnings = if has_extension(path, "svg") {
        write_svg(&mut output, scene, frame, spec, Captions { title: None, color_bar: bar.as_ref() })
    } else if has_extension(path, "png") {
        let picture = canvas.headless()?.render(scene, frame, spec)?;
        write_png(&mut output, &bar.map(|bar| bar.attach(&picture)).unwrap_or(picture)).map(|()| Vec::new())
    } else {
        Err(Error::Invalid("the name of a picture must end in .png or .svg".into()))
    };
    let warnings = warnings.map_err(|error| error.in_file(path))?;
    output.commit().map(|()| warnings)
}

fn save_section(path: &Path, subject: &mut Subject) -> Result<()> {
    let format = MeshFormat::from_path(path)?;
    let (hyperplane, frame) = (subject.hyperplane_for_export()?, subject.shot.frame.clone());
    (subject.shot.frame.camera4, subject.shot.frame.at) = (hyperplane.camera, hyperplane.at);
    let section = exact_section(&subject.shot, format);
    subject.shot.frame = frame;
    let section = section?;
    if section.vertices.is_empty() {
        return Err(Error::Invalid("the section is empty, so nothing was saved".into()));
    }
    let mut output = Output::create(path)?;
    write_mesh3(&mut output, format, &section).map_err(|error| error.in_file(path))?;
    output.commit()
}
