//! Turning about the data, and touring four dimensions.

use hyperslice::glam::DVec4;
use hyperslice::io::{Array, Input, SceneFile};
use hyperslice::settings::Settings;
use hyperslice::{Result, Shot};

use crate::assert_refused;

/// The poles of a cross whose arm along axis k is k + 1 long, about a point with `far` on every axis.
fn cross(dimension: usize, far: f64) -> SceneFile {
    let entry = |at: usize| {
        let (pole, axis) = (at / dimension, at % dimension);
        far + if pole / 2 == axis { (axis + 1) as f64 * [1.0, -1.0][pole % 2] } else { 0.0 }
    };
    let entries = Vec::from_iter((0..2 * dimension * dimension).map(entry));
    SceneFile::of(Input::from(Array::new("cross", &[2 * dimension, dimension], entries).unwrap()))
}

fn shot(file: SceneFile, flags: &str) -> Result<Shot> {
    let mut settings = Settings::default();
    for (key, text) in flags.split(' ').filter_map(|flag| flag.split_once(':')) {
        settings.set(key, text)?;
    }
    file.with(&settings).load()
}

fn posed(file: SceneFile, flags: &str) -> Vec<DVec4> {
    shot(file, flags).unwrap().mesh().unwrap().vertices().to_vec()
}

#[track_caller]
fn assert_near(found: &[DVec4], expected: impl IntoIterator<Item = DVec4>, tolerance: f64) {
    let expected = Vec::from_iter(expected);
    assert_eq!(found.len(), expected.len());
    assert!(
        found.iter().zip(&expected).all(|(a, b)| a.distance(*b) <= tolerance),
        "{found:?} is not {expected:?}"
    );
}

#[test]
fn the_pivot_stays_in_place() {
    for turn in ["rotate:xw=20,yz=50", "spin:xw=10,xy=7 order:xy time:3"] {
        let about_origin = posed(cross(4, 0.0), turn);
        for pivot in ["middle", "1e9,1e9,1e9,1e9"] {
            let far = posed(cross(4, 1e9), &format!("{turn} pivot:{pivot} scale:2 translate:1,0,0,0"));
            assert_near(&far, about_origin.iter().map(|vertex| 2.0 * (vertex + 1e9) + DVec4::X), 1e-5);
        }
    }
    assert_eq!(
        posed(cross(4, 0.0), "rotate:xw=90 pivot:1,0,0,0")[..2],
        [DVec4::X, DVec4::new(1.0, 0.0, 0.0, -2.0)]
    );
    assert_refused(shot(cross(4, 0.0), "rotate:xw=9 pivot:1,2,3,4,5"), "5 numbers for a mesh of 4");
}

#[test]
fn a_film_about_the_middle_is_framed_as_one_about_the_origin() {
    let [near, far] = [(0.0, ""), (1e6, "pivot:middle")].map(|(far, pivot)| {
        let shot = shot(cross(4, far), &format!("spin:xw=10,yz=7 {pivot}")).unwrap();
        assert_eq!(shot.warnings.iter().filter(|warning| warning.to_string().contains("tiny")).count(), 0);
        shot.frame.camera4.distance()
    });
    assert!((far / near - 1.0).abs() < 1e-6, "{near} and {far}");
}

#[test]
fn above_four_dimensions_every_turn_goes_about_the_pivot() {
    let turns = "rotate-n:2-6=30 spin-n:1-5=10 spin:xw=5 time:2 projection-n:perspective";
    let expected = posed(cross(6, 0.0), turns);
    for pivot in ["middle", "50,50,50,50,50,50"] {
        assert_near(&posed(cross(6, 50.0), &format!("{turns} pivot:{pivot}")), expected.clone(), 1e-11);
    }
}

#[test]
fn a_tour_of_four_columns_is_a_rigid_turn_about_their_middle() {
    let at = |far, seconds| posed(cross(4, far), &format!("tour:true time:{seconds}"));
    assert_near(&at(1e9, 0), posed(cross(4, 0.0), ""), 1e-6);
    let later = at(1e9, 5);
    assert_near(&later, at(0.0, 5), 1e-6);
    assert!(later[0].distance(DVec4::X) > 0.2 && later[0].dot(later[2]).abs() < 1e-9);
    assert!((0..8).all(|pole| (later[pole].length() - (pole / 2 + 1) as f64).abs() < 1e-9));
    let section = shot(SceneFile::of("tesseract"), "tour:true time:5 at:0").unwrap().section().unwrap();
    assert!(section.faces.len() >= 6);
}

#[test]
fn the_meshes_of_a_scene_turn_as_one_unless_each_has_its_own_pivot() {
    let both = || {
        let mut file = cross(4, 10.0);
        file.meshes.insert("other".into(), cross(4, 20.0).meshes.remove("cross").unwrap());
        file
    };
    for flags in ["rotate:xw=40 pivot:middle", "tour:true time:3"] {
        let (vertices, still) = (posed(both(), flags), posed(both(), ""));
        assert!((vertices[0].distance(vertices[11]) - still[0].distance(still[11])).abs() < 1e-12, "{flags}");
    }
    let mut file = shot(both(), "rotate:xw=40").unwrap().file().clone();
    file.instances.iter_mut().for_each(|own| own.pivot = Some(hyperslice::settings::Pivot::Middle));
    let vertices = posed(file, "");
    assert_near(
        &[0, 8].map(|pole| vertices[pole].midpoint(vertices[pole + 1])),
        [10.0, 20.0].map(DVec4::splat),
        1e-12,
    );
}

#[test]
fn an_outlier_does_not_move_the_middle() {
    for (dimension, turn) in [(4, "rotate:xw=180"), (6, "rotate-n:1-4=180 center-n:0,0,0,0,0,0")] {
        // The first and the fourth coordinates have the mean 10, but for the last row's.
        let entry = |at: usize| {
            if at == 40 * dimension {
                -9999.0
            } else {
                10.0 + [-1.0, 1.0, 0.0][(at / dimension % 2).max(at / (40 * dimension) * 2)]
            }
        };
        let entries = Vec::from_iter((0..41 * dimension).map(entry));
        let file = SceneFile::of(Input::from(Array::new("rows", &[41, dimension], entries).unwrap()));
        let turned = posed(file, &format!("{turn} pivot:middle"));
        assert_near(&turned[..1], [DVec4::new(11.0, 9.0, 9.0, 11.0)], 1e-9);
    }
}

#[test]
fn the_coxeter_view_outlasts_rescaling_and_other_values() {
    let plain = posed(SceneFile::of("hypercube:5"), "coxeter:true");
    let unit = plain[0].length();
    let stretched = posed(SceneFile::of("hypercube:5"), "coxeter:true rescale:true");
    assert_near(&stretched, plain.iter().map(|vertex| vertex * stretched[0].length() / unit), 1e-12);

    let mut settings = Settings::default();
    settings.set_input("values", &Array::new("heat", &[32], vec![1.0; 32]).unwrap().into()).unwrap();
    assert_near(&posed(SceneFile::of("hypercube:5").with(&settings), "coxeter:true"), plain, 1e-12);
}
