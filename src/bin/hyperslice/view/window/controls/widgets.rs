//! The kinds of row that the panel is made of.

use std::ops::RangeInclusive;

use eframe::egui::{self, Slider, SliderClamping, Ui};

pub const LABEL_WIDTH: f32 = 70.0;
pub const SLIDER_WIDTH: f32 = 122.0;

/// A heading over rows that it folds away.
pub fn group(ui: &mut Ui, heading: &str, starts_open: bool, rows: impl FnOnce(&mut Ui)) {
    egui::CollapsingHeader::new(egui::RichText::new(heading).strong())
        .default_open(starts_open)
        .show_unindented(ui, rows);
    ui.separator();
}

/// A label in its column, and controls beside it.
pub fn row<T>(ui: &mut Ui, label: &str, controls: impl FnOnce(&mut Ui) -> T) -> T {
    led_by(ui, |ui| ui.label(label), |ui, _| controls(ui))
}

fn led_by<Lead, T>(
    ui: &mut Ui,
    lead: impl FnOnce(&mut Ui) -> Lead,
    rest: impl FnOnce(&mut Ui, Lead) -> T,
) -> T {
    let contents = |ui: &mut Ui| {
        let column = |ui: &mut Ui| {
            ui.set_min_width(LABEL_WIDTH);
            lead(ui)
        };
        let led = ui.scope(column).inner;
        rest(ui, led)
    };
    ui.horizontal(contents).inner
}

/// A value from the input may lie outside the slider's range, and stays as it is until it is edited.
pub fn slider<'a, Number: egui::emath::Numeric>(
    value: &'a mut Number,
    range: RangeInclusive<Number>,
) -> Slider<'a> {
    Slider::new(value, range).clamping(SliderClamping::Edits)
}

/// A checkbox for a feature, which starts as `fresh`, and its control, which is grey while it is off.
pub fn feature<T>(
    ui: &mut Ui,
    label: &str,
    value: &mut Option<T>,
    mut fresh: T,
    control: impl FnOnce(&mut Ui, &mut T),
) {
    let mut on = value.is_some();
    let checkbox = |ui: &mut Ui| {
        ui.checkbox(&mut on, label);
        on
    };
    led_by(ui, checkbox, |ui, on| {
        ui.add_enabled_ui(on, |ui| control(ui, value.as_mut().unwrap_or(&mut fresh)))
    });
    *value = on.then(|| value.take().unwrap_or(fresh));
}

pub fn choice<T: Copy + PartialEq>(ui: &mut Ui, label: &str, value: &mut T, options: &[(&str, T)]) {
    let chosen = options.iter().find(|(_, option)| option == value).map_or("", |(name, _)| name);
    row(ui, label, |ui| {
        egui::ComboBox::from_id_salt(label).selected_text(chosen).show_ui(ui, |ui| {
            for &(name, option) in options {
                ui.selectable_value(value, option, name);
            }
        })
    });
}
