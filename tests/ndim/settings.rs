//! Scene files, and so the flags.

use hyperslice::Shot;
use hyperslice::glam::DVec4;
use hyperslice::io::SceneFile;
use hyperslice::{Projection, Result};

use crate::assert_refused;

fn load(input: &str, ndim: &str, rest: &str) -> Result<Shot> {
    SceneFile::parse(&format!("{rest}\n[mesh.a]\ninput = '{input}'\n[mesh.a.ndim]\n{ndim}"), ".")?.load()
}

fn vertices(shot: &Shot) -> Vec<DVec4> {
    shot.scene.vertices(shot.meshes[0].1).unwrap().to_vec()
}

/// Where the positive pole of each axis lands.
fn poles(ndim: &str) -> Vec<DVec4> {
    vertices(&load("orthoplex:6", ndim, "animation.time = 2").unwrap()).into_iter().step_by(2).collect()
}

#[test]
fn each_setting_moves_the_axes_as_it_says() {
    let [x, y, z, w] = DVec4::AXES;
    let none = DVec4::ZERO;
    for (ndim, expected) in [
        ("oblique = false", [x, y, z, w, none, none]),
        ("rotate-n = '1-5=90'", [none, y, z, w, -x, none]),
        ("rotate-n = { 5-1 = 90 }", [none, y, z, w, x, none]),
        ("rotate-n = '1-5=30'\nspin-n = '1-5=30'", [none, y, z, w, -x, none]),
        ("rotate-n = '1-5=90,5-6=90'", [none, y, z, w, none, x]),
        ("rotate-n = '1-5=90'\nscale-n = [2, 3, 1, 1, 1, 1]", [none, 3.0 * y, z, w, -2.0 * x, none]),
        ("view-n = [1, 0, 0, 0, 0, 0]", [none, y, z, w, none, -x]),
        ("up-n = [[0, 0, 0, 0, 1, 0], [0, 1, 0, 0, 0, 0]]", [-x, z, w, none, y, none]),
        (
            "oblique = false\neye-n = 4\ntranslate-n = [0, 0, 0, 0, 0, 2]",
            [x, y, z, w, none, none].map(|v| 2.0 * v),
        ),
        ("oblique = false\ncenter-n = [1, 0, 0, 0, 0, 0]", [x, y, z, w, none, none].map(|v| v - x)),
    ] {
        let found = poles(ndim);
        assert!(
            found.iter().zip(expected).all(|(found, expected)| found.distance(expected) < 1e-12),
            "{ndim}: {found:?}"
        );
    }
    assert!(poles("").iter().all(|pole| (pole.length_squared() - 4.0 / 6.0).abs() < 1e-12));
}

#[test]
fn the_coxeter_plane_is_seen_face_on_unless_the_cameras_are_set() {
    let frame = load("e8", "coxeter = true", "").unwrap().frame;
    let clip = frame.camera3.clip_from_world(1.0, false).unwrap();
    let [near, far] = [1.0, -1.0].map(|z| clip.project_point3([1.0, 0.0, z].into()));
    assert_eq!(frame.camera4.projection(), Projection::Parallel);
    assert!((near - far).truncate().length() < 1e-3);
    let own = load("e8", "coxeter = true", "camera4.projection = 'perspective'").unwrap();
    assert_eq!(own.frame.camera4.projection(), Projection::Perspective);
}

/// How far toward the picture's edge the mesh reaches in each of 200 seconds, from least to most.
fn fills(input: &str, ndim: &str) -> Vec<f64> {
    let mut shot = load(input, ndim, "").unwrap();
    let camera4 = shot.frame.camera4;
    let clip = shot.frame.camera3.clip_from_world(shot.spec.aspect(), false).unwrap();
    let fill = |vertex| {
        let point = camera4.project(camera4.view_from_world().transform_point(vertex)).unwrap();
        clip.project_point3(point).truncate().abs().max_element()
    };
    let at = |second: u32| {
        shot.seek(second.into()).unwrap();
        vertices(&shot).into_iter().map(fill).fold(0.0, f64::max)
    };
    let mut fills: Vec<_> = (0..200).map(at).collect();
    fills.sort_by(f64::total_cmp);
    fills
}

#[test]
fn a_spin_never_leaves_the_picture() {
    let posed = "translate-n = [0.3, 0, 0, 0, 0.2, 0.1]\nscale-n = 2\nprojection-n = 'perspective'";
    let most = fills("hypercube:6", &format!("{posed}\nspin-n = '1-5=41,2-6=25'"))[199];
    assert!((0.4..1.0).contains(&most), "{most}");
}

#[test]
fn a_tour_fills_the_picture_wherever_the_mesh_lies() {
    for (input, ndim) in
        [("hypercube:6", "translate-n = [900, 0, 0, 0, 2, 1]"), ("simplex:24", ""), ("e8", "")]
    {
        let fills = fills(input, &format!("{ndim}\ntour = true"));
        assert!(fills[100] > 0.5 && fills[190] < 1.0, "{input}: {} and {}", fills[100], fills[190]);
    }
}

#[test]
fn a_loop_closes_and_a_pose_depends_on_time_alone() {
    let mut shot = load("simplex:9", "tour = true\nspin-n = '2-7=50'", "animation.loop = 6").unwrap();
    let [start, middle, end, again] = [0.0, 2.5, 6.0, 2.5].map(|seconds| {
        shot.seek(seconds).unwrap();
        vertices(&shot)
    });
    assert_eq!((&start, &middle), (&end, &again));
    assert_ne!(start, middle);
}

#[test]
fn a_bad_setting_is_named() {
    for (ndim, part) in [
        ("rotate-n = '1-7=20'", "no plane 1-7"),
        ("rotate-n = '0-5=20'", "count from 1"),
        ("spin-n = '1-5=20,5-1=3'", "twice"),
        ("scale-n = [1, 2]", "`scale-n` takes one entry or 6"),
        ("translate-n = [1, 2]", "2 numbers"),
        ("view-n = [1, 2, 3, 4, 5]", "`view-n` has 5"),
        ("up-n = [1, 0, 0, 0, 0, 0, 1]", "further vector 2"),
        ("view-n = [1, 1, 1, 1, 1, 1]\ncoxeter = true", "one or the other"),
        ("eye-n = 1", "bounding sphere"),
        ("eye-n = 2\ntour = true\ncenter-n = [1, 0, 0, 0, 0, 0]", "bounding sphere"),
        ("projection-n = 'stereographic'", "parallel or perspective"),
    ] {
        assert_refused(load("hypercube:6", ndim, ""), part);
    }
    assert_refused(load("tesseract", "oblique = true", ""), "more than four");
}
