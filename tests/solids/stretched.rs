//! Cells keep their shape whatever the units of each axis, and however far other vertices lie.

use fastrand::Rng;
use hyperslice::glam::{DVec3, DVec4};
use hyperslice::{Mesh3, Mesh4, Transform4};

use crate::measure::*;

#[test]
fn a_stretched_model_is_extruded_and_cut_alike() {
    let mut rng = Rng::with_seed(10);
    for round in 0..30 {
        let factors = DVec3::from_array([(); 3].map(|()| 10f64.powi(rng.i32(-9..=9))));
        let mut solid = if round % 2 == 0 { hollow_cube() } else { blocks(&["###", "#.#", "##."]) };
        // Seams far narrower than the model, and a vertex far from it.
        solid.vertices.iter_mut().for_each(|vertex| *vertex += 1e-13 * rng.f64());
        solid.vertices.push(DVec3::splat(1e12));
        solid.vertices.iter_mut().for_each(|vertex| *vertex *= factors);
        let depth = 10f64.powi(rng.i32(-9..=9));
        let section =
            Mesh4::extrude(&solid, depth).unwrap().section(&Transform4::IDENTITY, &at(0.1 * depth)).unwrap();
        let section = Mesh3 { vertices: section.vertices.iter().map(|v| v / factors).collect(), ..section };
        assert_near(volume(&section), if round % 2 == 0 { 26.0 } else { 7.0 }, 1e-9);
        assert_near(area(&section), if round % 2 == 0 { 60.0 } else { 30.0 }, 1e-9);
    }
}

#[test]
fn a_far_part_changes_nothing_in_a_near_one() {
    let part = product(&letter_u(), &letter_u());
    let far = Transform4::from_translation(DVec4::new(1e11, 0.0, 0.0, 0.0));
    let section = Mesh4::compose([(&part, Transform4::IDENTITY), (&part, far)]).unwrap();
    let section = section.section(&Transform4::IDENTITY, &at(0.5)).unwrap();
    assert_manifold(&section, "two prisms");
    assert_near(area(&section), 2.0 * (2.0 * 7.0 + 16.0 * 3.0), 1e-4);
}
