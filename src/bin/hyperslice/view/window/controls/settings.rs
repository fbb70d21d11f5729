//! Controls for the settings that take a new shot: cells, levels, colours and axes.

use eframe::egui::{self, Color32, Ui};
use hyperslice::settings::{Cells, Facing, PictureSettings, Setting};
use hyperslice::{Color, Colormap, Gradient, Show};

use super::super::subject::Subject;
use super::widgets::{SLIDER_WIDTH, choice, feature, row, slider};

pub fn cells(ui: &mut Ui, subject: &mut Subject) {
    let firsts = ["cell", "face", "edge", "vertex"];
    pick(ui, subject, "First", "first", "as read", &firsts);
    pick(ui, subject, "Colour by", "color-by", "auto", &["type", "cell"]);

    let picture = PictureSettings {
        shrink: value(subject, "shrink"),
        cells: value(subject, "cells"),
        ..Default::default()
    };
    let was = (picture.shrink_factor(), picture.cells.unwrap_or_default());
    let (mut shrink, mut cells) = was.clone();
    feature(ui, "Shrink", &mut shrink, PictureSettings::USUAL_SHRINK, |ui, factor| {
        ui.add(slider(factor, 0.05..=1.0).fixed_decimals(2));
    });
    if shrink.is_some() {
        row(ui, "Side", |ui| {
            for (name, facing) in Facing::NAMED {
                ui.selectable_value(&mut cells.facing, facing, name);
            }
        });
        let kinds = &subject.facts.kinds;
        let mut shown: Vec<_> =
            (0..kinds.len() as u32).map(|it| cells.kinds.is_empty() || cells.kinds.contains(&it)).collect();
        for (number, kind) in kinds.iter().enumerate().filter(|_| kinds.len() > 1) {
            let (Color([red, green, blue, _]), faces) = (kind.color, kind.faces.values().sum::<usize>());
            let label = egui::RichText::new(format!("{} × {faces} faces", kind.count))
                .color(Color32::from_rgb(red, green, blue));
            let checkbox = row(ui, &format!("Kind {number}"), |ui| ui.checkbox(&mut shown[number], label));
            if checkbox.on_hover_text(kind.to_string()).changed() && shown.contains(&true) {
                let listed = (0..).zip(&shown).filter(|&(_, &is_shown)| is_shown && shown.contains(&false));
                cells.kinds = listed.map(|(kind, _)| kind).collect();
            }
        }
    }
    if (shrink, &cells) != (was.0, &was.1) {
        subject.edit("shrink", shrink.map(|factor| factor.text()));
        subject.edit("cells", (shrink.is_some() && cells != Cells::default()).then(|| cells.text()));
        if shrink.is_some() && !subject.explorer.shot.frame.show.wire() {
            subject.edit("show", Some(Show::Wire.text()));
        }
    }
}

pub fn levels(ui: &mut Ui, subject: &mut Subject) {
    let grid = subject.facts.grid.as_ref().map(|grid| (grid.range, grid.contours.levels.clone()));
    if let Some(([least, most], own)) = grid {
        let was: Box<[f64]> = value(subject, "iso").unwrap_or(own.into());
        let (mut levels, decimals) = (was.clone(), (3.0 - (most - least).log10()).clamp(0.0, 15.0) as usize);
        for level in &mut levels {
            row(ui, "Level", |ui| ui.add(slider(level, least..=most).fixed_decimals(decimals)));
        }
        if levels != was {
            subject.edit("iso", Some(levels.text()));
        }
    }
    typed(ui, subject, "Levels", "iso", "such as 0.2,0.5");
    if subject.facts.grid.is_some() {
        typed(ui, subject, "Plane", "plane", "such as x=0.5");
    }
}

pub fn colors(ui: &mut Ui, subject: &mut Subject) {
    typed(ui, subject, "Values", "values", "a column or a file");
    let was: Colormap = value(subject, "colormap").unwrap_or_default();
    let mut colormap = was;
    choice(ui, "Colour map", &mut colormap.gradient, &Gradient::NAMED);
    typed(ui, subject, "Range", "range", "low,high");
    row(ui, "", |ui| {
        ui.checkbox(&mut colormap.reversed, "Reversed");
        switch(ui, subject, "Logarithmic", "log", false);
    });
    if colormap != was {
        subject.edit("colormap", (colormap != Colormap::default()).then(|| colormap.text()));
    }
    let paper = subject.get("background").is_some_and(|color| color == Color::rgb(255, 255, 255).text());
    let (mut is_white, has_values) = (paper, subject.explorer.shot.scene.value_range().is_some());
    row(ui, "", |ui| {
        switch(ui, subject, "Axes", "axes", false);
        switch(ui, subject, "Bar", "color-bar", has_values);
        ui.checkbox(&mut is_white, "White");
    });
    if is_white != paper {
        subject.edit("background", is_white.then(|| "#ffffff".into()));
    }
}

fn value<T: Setting>(subject: &Subject, key: &str) -> Option<T> {
    T::parse(&subject.get(key)?).ok()
}

fn switch(ui: &mut Ui, subject: &mut Subject, label: &str, key: &'static str, usual: bool) {
    let mut is_on = value(subject, key).unwrap_or(usual);
    if ui.checkbox(&mut is_on, label).changed() {
        subject.edit(key, (is_on != usual).then(|| is_on.text()));
    }
}

/// One of some texts, or none, which is called `unset`.
fn pick(ui: &mut Ui, subject: &mut Subject, label: &str, key: &'static str, unset: &str, texts: &[&str]) {
    let was = subject.get(key);
    let own = was.as_deref().filter(|own| !texts.contains(own));
    let listed = texts.iter().copied().chain(own).map(|text| (text, Some(text)));
    let mut chosen = was.as_deref();
    choice(ui, label, &mut chosen, &Vec::from_iter([(unset, None)].into_iter().chain(listed)));
    if chosen != was.as_deref() {
        subject.edit(key, chosen.map(String::from));
    }
}

/// A setting as the text that would follow its flag. It takes effect when the field is left.
fn typed(ui: &mut Ui, subject: &mut Subject, label: &str, key: &'static str, hint: &str) {
    let (id, was) = (egui::Id::unique(key), subject.get(key).unwrap_or_default());
    let mut text = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_else(|| was.clone());
    let field = row(ui, label, |ui| {
        ui.add(egui::TextEdit::singleline(&mut text).hint_text(hint).desired_width(SLIDER_WIDTH))
    });
    if field.lost_focus() && text != was {
        subject.edit(key, Some(text.trim().to_owned()).filter(|text| !text.is_empty()));
    }
    let is_being_typed = field.has_focus();
    ui.data_mut(|data| {
        if is_being_typed {
            data.insert_temp(id, text);
        } else {
            data.remove::<String>(id);
        }
    });
}
