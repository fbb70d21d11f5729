//! The side panel. It has only the groups that the input has a use for.

mod settings;
mod widgets;

use eframe::egui::{self, Ui};
use hyperslice::animation::Space;
use hyperslice::{EdgeStyle, Euler4, Explorer, Glass, Plane, Projection, Show, Trail};

use self::widgets::{LABEL_WIDTH, SLIDER_WIDTH, choice, feature, group, row, slider};
use super::subject::Subject;

const LAP_S: f64 = 18.0;
const HINT: &str = "Drag to orbit. Shift-drag to turn in W.\nCtrl-drag to pan. Scroll to zoom.";

pub fn show(ui: &mut Ui, subject: &mut Subject) {
    ui.spacing_mut().slider_width = SLIDER_WIDTH;
    ui.spacing_mut().combo_width = SLIDER_WIDTH;
    time(ui, &mut subject.explorer);
    ui.separator();
    group(ui, "Turn", true, |ui| turn(ui, &mut subject.explorer));
    group(ui, "Section", true, |ui| section(ui, subject));
    if subject.facts.has_level_sets {
        group(ui, "Levels", true, |ui| settings::levels(ui, subject));
    } else if subject.facts.has_cells {
        group(ui, "Cells", true, |ui| settings::cells(ui, subject));
    }
    group(ui, "Colours and axes", false, |ui| settings::colors(ui, subject));
    group(ui, "Look", false, |ui| look(ui, &mut subject.explorer));
    ui.weak(HINT);
}

fn turn(ui: &mut Ui, explorer: &mut Explorer) {
    for plane in Plane::ALL {
        let angle = slider(&mut explorer.turn[plane], -180.0..=180.0).fixed_decimals(1).suffix("°");
        row(ui, &plane.name().to_uppercase(), |ui| ui.add(angle));
    }
    row(ui, "", |ui| {
        if ui.button("Reset").on_hover_text("Set the six angles to zero").clicked() {
            explorer.turn = Euler4::IDENTITY;
        }
        if ui.button("Fit").on_hover_text("Bring the whole scene into view").clicked() {
            explorer.fit();
        }
    });
}

fn section(ui: &mut Ui, subject: &mut Subject) {
    // Showing more may mean filling and clustering, so it takes a new shot.
    let shown = subject.explorer.shot.frame.show;
    let (mut wanted, explorer) = (shown, &mut subject.explorer);
    let (reach, through_all) = (explorer.reach(), explorer.sweep_through_all());
    row(ui, "Show", |ui| {
        for (name, show) in [("wire", Show::Wire), ("slice", Show::Slice), ("both", Show::Both)] {
            ui.selectable_value(&mut wanted, show, name);
        }
    });

    let mut at = explorer.shot.hyperplane().at;
    let decimals = (3.0 - reach.log10()).clamp(0.0, 15.0) as usize;
    let hyperplane = slider(&mut at, through_all.from..=through_all.to).fixed_decimals(decimals);
    let mut touched = row(ui, "At w", |ui| ui.add(hyperplane)).changed();
    if touched {
        explorer.cut_at(at);
    }

    let shot = &mut explorer.shot;
    let was_sweeping = shot.animation.sweep.is_some();
    feature(ui, "Sweep", &mut shot.animation.sweep, through_all, |ui, sweep| {
        seconds(ui, &mut sweep.period_s)
    });
    if shot.animation.sweep.is_some() {
        row(ui, "", |ui| ui.checkbox(&mut shot.animation.sweeps_evenly, "At one speed"));
    }
    if shot.animation.sweep.is_some() && !was_sweeping {
        (touched, explorer.playing) = (true, true);
    }

    let style = &mut shot.frame.style;
    let thickness = slider(&mut style.thickness, 0.0..=reach).fixed_decimals(decimals);
    touched |= row(ui, "Thickness", |ui| ui.add(thickness)).changed();
    touched |=
        row(ui, "Opacity", |ui| ui.add(slider(&mut style.section_opacity, 0.0..=1.0).fixed_decimals(2)))
            .changed();
    if touched && !wanted.slice() {
        wanted = explorer.show_for_cutting();
    }
    if wanted != shown {
        subject.edit("show", Some(wanted.to_string()));
    }
}

fn look(ui: &mut Ui, explorer: &mut Explorer) {
    let framing =
        |explorer: &Explorer| (explorer.projection, explorer.shot.frame.style.steady_radius.is_some());
    let (framed_for, reach) = (framing(explorer), explorer.reach());
    let (style, animation) = (&mut explorer.shot.frame.style, &mut explorer.shot.animation);

    choice(ui, "Edges", &mut style.edges, &EdgeStyle::NAMED);
    choice(ui, "Projection", &mut explorer.projection, &Projection::NAMED);
    choice(ui, "Space", &mut explorer.space, &Space::NAMED);
    let multiplier =
        slider(&mut explorer.bend_multiplier, 0.01..=100.0).logarithmic(true).prefix("×").fixed_decimals(2);
    row(ui, "Bend", |ui| ui.add_enabled(explorer.space != Space::Euclidean, multiplier));

    feature(ui, "Glass", &mut style.glass, Glass::default(), |ui, glass| {
        ui.add(slider(&mut glass.opacity, 0.005..=1.0).logarithmic(true).fixed_decimals(3));
    });
    let had_trail = animation.lap_s.is_some();
    feature(ui, "Trail", &mut animation.lap_s, LAP_S, seconds);
    if animation.lap_s.is_some() != had_trail {
        style.trail = (!had_trail).then_some(Trail::default());
        explorer.playing |= !had_trail;
    }
    feature(ui, "Steady framing", &mut style.steady_radius, reach, |_, _| {});

    if framing(explorer) != framed_for {
        explorer.fit();
    }
}

fn time(ui: &mut Ui, explorer: &mut Explorer) {
    let button = egui::Button::new(if explorer.playing { "Pause" } else { "Play" })
        .min_size([LABEL_WIDTH, 0.0].into());
    ui.horizontal(|ui| {
        explorer.playing ^= ui.add(button).on_hover_text("Space bar").clicked();
        ui.checkbox(&mut explorer.tumbling, "Tumble").on_hover_text("Turn the whole scene while playing");
        ui.add(egui::DragValue::new(&mut explorer.seconds).speed(0.02).fixed_decimals(1).suffix(" s"));
    });
}

fn seconds(ui: &mut Ui, period_s: &mut f64) {
    ui.add(slider(period_s, 1.0..=600.0).logarithmic(true).fixed_decimals(0).suffix(" s"));
}
