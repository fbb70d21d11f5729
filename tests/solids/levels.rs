//! Which vertices an exact section takes to be on the hyperplane.

use hyperslice::glam::{DVec3, DVec4};
use hyperslice::{Mesh4, MeshData, Transform4};

use crate::measure::*;

fn path(vertices: Vec<DVec4>) -> Mesh4 {
    let edges = (1..vertices.len() as u32).map(|end| [end - 1, end]).collect();
    Mesh4::from_edges(vertices, edges).unwrap()
}

fn point_at(path: &Mesh4, time: f64) -> DVec3 {
    let points = path.crossing_points(&Transform4::IDENTITY, &at(time)).unwrap();
    assert_eq!(points.len(), 1, "at {time}");
    points[0]
}

#[test]
fn a_path_of_ten_million_steps_is_cut_to_twelve_digits() {
    const STEPS: u32 = 10_000_000;
    let place = |step: u32| {
        let share = f64::from(step) / f64::from(STEPS);
        DVec4::new(900.0 * share, 1e-6 * f64::from(step % 2), 5e6 + 1e4 * (40.0 * share).sin(), share)
    };
    let (path, extent) = (path((0..=STEPS).map(place).collect()), DVec4::new(900.0, 1e-6, 2e4, 1.0));
    for time in [0.0, 0.25, 0.25000003, 0.7777777, 1.0 / 3.0, 0.123456789, 0.99999996, 1.0] {
        let step = ((time * f64::from(STEPS)) as u32).min(STEPS - 1);
        let [a, b, found] = [place(step), place(step + 1), point_at(&path, time).extend(time)];
        let (along, off) = ((b - a) / extent, (found - a) / extent);
        assert!(off.reject_from(along).length() < 1e-12, "at {time}");
    }
}

#[test]
fn a_typed_level_shows_its_end_cell_in_any_decimal_unit() {
    for (name, digits) in
        ["5-cell", "24-cell", "120-cell"].into_iter().flat_map(|name| [(name, 5), (name, 6), (name, 9)])
    {
        let mesh = shape(name);
        // The centre of a cell of a regular polytope is its normal.
        let corners = mesh.data().cells[0].iter().flat_map(|&face| &mesh.data().faces[face as usize]);
        let corners: Vec<DVec4> = corners.map(|&corner| mesh.vertices()[corner as usize]).collect();
        let center = corners.iter().sum::<DVec4>() / corners.len() as f64;
        let basis = through(DVec4::ZERO, center).camera.basis();
        let vertices = mesh.vertices().iter().map(|&vertex| 1.1 * (basis * vertex)).collect();
        let mesh = Mesh4::new(MeshData { vertices, ..mesh.data().clone() }).unwrap();

        let level = 1.1 * center.length();
        let typed: f64 = format!("{level:.digits$e}").parse().unwrap();
        for (unit, sign) in [(1.0, 1.0), (1e-9, 1.0), (1e9, -1.0)] {
            let pose = Transform4 { scale: DVec4::ONE.with_w(sign * unit), ..Transform4::IDENTITY };
            let [cell, found] = [level, typed].map(|w| mesh.section(&pose, &at(sign * w * unit)).unwrap());
            assert_eq!(cell.faces.len(), mesh.data().cells[0].len(), "{name}");
            assert_eq!(found, cell, "{name} at {typed} times {unit}");
        }
    }
}

#[test]
fn a_level_that_was_saved_as_an_f32_is_found_by_its_decimal() {
    let mut data = shape("tesseract").into_data();
    data.vertices
        .iter_mut()
        .for_each(|vertex| vertex.w = if vertex.w > 0.0 { 0.7f32 } else { 0.1f32 }.into());
    let mesh = Mesh4::new(data).unwrap();
    for w in [0.1, 0.7] {
        assert_near(volume(&mesh.section(&Transform4::IDENTITY, &at(w)).unwrap()), 1.0, 1e-14);
    }
}

#[test]
fn the_hyperplane_never_jumps_among_close_levels() {
    for gap in [2e-4, 3e-7, 4e-8, 1e-10] {
        let times = [0.0, 0.25 - 1.5 * gap, 0.25 - 0.5 * gap, 0.25 + 0.5 * gap, 0.25 + 1.5 * gap, 1.0];
        let place = |(x, time)| DVec4::new(x, 0.0, 0.0, time);
        let path = path([0.0, 10.0, 20.0, 30.0, 40.0, 900.0].into_iter().zip(times).map(place).collect());
        assert!((point_at(&path, 0.25).x - 25.0).abs() < 1e-4, "{gap}");
        assert_eq!(point_at(&path, times[2]).x, 20.0, "{gap}");
    }
}

#[test]
fn an_isolated_level_that_does_not_round_to_the_typed_one_is_passed_by() {
    let path = path(vec![DVec4::ZERO, DVec4::new(1.0, 0.0, 0.0, 0.25), DVec4::new(4.0, 0.0, 0.0, 1.0)]);
    for time in [0.2500001, 0.249999999, 0.250001] {
        assert_near(point_at(&path, time).x, 4.0 * time, 1e-14);
    }
}

#[test]
fn a_box_of_900_metres_over_one_second_is_cut_at_the_step_asked_for() {
    let mut data = pentatope_grid(1);
    let (layer, one_step) = (8, std::mem::take(&mut data.pentatopes));
    let corners = data.vertices[..layer as usize].to_vec();
    // The box grows, so its volume tells the step.
    let at_step = |step: u32| {
        corners.iter().map(move |corner| (corner * (900.0 + f64::from(step))).with_w(f64::from(step) / 1e4))
    };
    let vertices = (0..=10_000).flat_map(at_step).collect();
    let pentatopes =
        (0..10_000).flat_map(|step| one_step.iter().map(move |corners| corners.map(|c| c + layer * step)));
    let mesh = Mesh4::from_pentatopes(vertices, pentatopes.collect(), &[]).unwrap();
    assert_near(volume(&mesh.section(&Transform4::IDENTITY, &at(0.25)).unwrap()), 3400f64.powi(3), 1e-13);
    let solid = mesh.section_volume(&Transform4::IDENTITY, &at(0.25)).unwrap();
    assert_eq!((solid.vertices.len(), solid.tetrahedra.len()), (8, 6));
    assert!(solid.vertices.contains(&DVec3::splat(3400.0)));
}
