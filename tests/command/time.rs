//! Poses as functions of time.

use std::f64::consts::TAU;

use hyperslice::Plane;
use hyperslice::Shot;
use hyperslice::animation::{Ease, Harmonic, Rhythm, Space};
use hyperslice::glam::{DMat4, DVec4};
use hyperslice::io::SceneFile;

use crate::shell::EXAMPLE;

fn load(text: &str) -> Shot {
    SceneFile::parse(text, ".").unwrap().load().unwrap()
}

fn matrix(shot: &Shot) -> DMat4 {
    shot.scene.instances().next().unwrap().1.transform.to_affine().matrix
}

/// The example's motion as its comments state it, a coordinate at a time.
fn example_pose(mut point: DVec4, s: f64) -> DVec4 {
    let t = s + 0.3151 * (TAU * (s - 7.5) / 18.0).sin() + 0.2722 * (TAU * (s - 3.5) / 9.0).sin();
    let through_w = [(0, 3, 0.19 * t + 0.35), (1, 3, 0.137 * t + 0.48), (2, 3, 0.083 * t + 0.16)];
    for (a, b, radians) in through_w.into_iter().chain([(1, 2, 0.6), (2, 0, 0.45), (0, 1, 0.28)]) {
        let (sin, cos) = f64::sin_cos(radians);
        (point[a], point[b]) = (cos * point[a] - sin * point[b], sin * point[a] + cos * point[b]);
    }
    point
}

#[test]
fn the_example_follows_its_formula_six_hours_in() {
    let mut shot = load(EXAMPLE);
    for seconds in [0.0, 1.0 / 30.0, 13.7, 21_600.0, 21_604.5, 2.0] {
        shot.seek(seconds).unwrap();
        for axis in DVec4::AXES {
            assert!((matrix(&shot) * axis).abs_diff_eq(example_pose(axis, seconds), 1e-9), "at {seconds} s");
        }
        assert_eq!(shot.frame.style.trail.unwrap().laps, seconds / 18.0);
    }
}

#[test]
fn thirty_and_a_hundred_and_twenty_frames_a_second_agree() {
    let scene = format!("{EXAMPLE}sweep = [-0.4, 0.4]\nbend-from = 'hyperbolic'\n");
    let after_playing = |fps: u32, start_s: u32| {
        let file = SceneFile::parse(&format!("{scene}fps = {fps}"), ".").unwrap();
        let mut shot = file.load().unwrap();
        for frame in start_s * fps..=start_s * fps + 7 * fps / 10 {
            shot.seek(file.settings.animation.time_of(frame).unwrap()).unwrap();
        }
        (matrix(&shot), shot.frame)
    };
    for start_s in [0, 21_600] {
        assert_eq!(after_playing(30, start_s), after_playing(120, start_s));
    }
    assert!(after_playing(30, 0).1.style.bend < 0.0);
}

#[test]
fn a_loop_ends_where_it_began_and_keeps_every_motion() {
    let mut shot = load(&format!("{EXAMPLE}sweep = [-0.4, 0.4]\nsweep-period = 7\nloop = 50\n"));
    let mut state = |seconds| {
        shot.seek(seconds).unwrap();
        let light = TAU * shot.frame.style.trail.unwrap().laps;
        [matrix(&shot).to_cols_array().as_slice(), &[shot.frame.at, light.sin()]].concat()
    };
    for seconds in [0.0, 3.3] {
        let (first, again, between) = (state(seconds), state(seconds + 50.0), state(seconds + 11.0));
        assert!(first.iter().zip(&again).all(|(a, b)| (a - b).abs() < 1e-12));
        assert!(first.iter().zip(&between).all(|(a, b)| (a - b).abs() > 1e-6));
    }
}

#[test]
fn no_vertex_ever_leaves_the_picture_or_the_sweep() {
    let mut rng = fastrand::Rng::with_seed(9);
    for _ in 0..40 {
        let [rotate, spin] = [3, 2].map(|most| {
            let chosen = rng.choose_multiple(Plane::ALL, most).into_iter().skip(rng.usize(..most));
            chosen.map(|plane| format!("{}={}", plane.name(), rng.i32(5..90))).collect::<Vec<_>>().join(",")
        });
        let (shape, order) = (["5-cell", "duoprism:3,7"][rng.usize(..2)], Plane::ALL[rng.usize(..6)].name());
        let instance =
            format!("rotate = '{rotate}', spin = '{spin}', order = '{order}', scale = [1, -2, 1, 3]");
        let mut shot = load(&format!(
            "mesh.shape.input = '{shape}'\ninstance = [{{ {instance} }}]\npicture.show = 'wire'\nanimation.sweep = 'all'"
        ));
        let (camera, sweep) = (shot.frame.camera4, shot.animation.sweep.unwrap());
        let clip_from_world = shot.frame.camera3.clip_from_world(shot.spec.aspect(), false).unwrap();
        for seconds in 0..100 {
            shot.seek(seconds.into()).unwrap();
            for &vertex in shot.scene.vertices(shot.meshes[0].1).unwrap() {
                let view = camera.view_from_world().transform_point(matrix(&shot) * vertex);
                let on_page = clip_from_world.project_point3(camera.project(view).unwrap()).truncate();
                assert!(
                    on_page.abs().max_element() < 1.0
                        && (sweep.from - 1e-12..=sweep.to + 1e-12).contains(&(matrix(&shot) * vertex).w),
                    "{instance}"
                );
            }
        }
    }
}

#[test]
fn a_rhythm_is_refused_just_when_its_clock_would_run_backwards() {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut refused = 0;
    for _ in 0..200 {
        let harmonics =
            [1.0, 2.0, 3.0].map(|k| Harmonic { amplitude_s: 1.5 * rng.f64() / k, shift_s: 10.0 * rng.f64() });
        let clock = |s: f64| {
            let wave = |(harmonic, k): (&Harmonic, f64)| {
                harmonic.amplitude_s * (TAU * k * (s - harmonic.shift_s) / 10.0).sin()
            };
            s + harmonics.iter().zip([1.0, 2.0, 3.0]).map(wave).sum::<f64>()
        };
        let backwards =
            (0..5000).any(|step| clock(f64::from(step + 1) / 500.0) < clock(f64::from(step) / 500.0));
        assert_eq!(Rhythm::new(10.0, harmonics.into()).is_err(), backwards, "{harmonics:?}");
        refused += usize::from(backwards);
    }
    assert!((30..170).contains(&refused), "{refused}");
}

#[test]
fn the_bend_eases_alike_at_any_frame_rate_and_arrives() {
    let played = |fps: u32, seconds: u32| {
        let mut bend = Ease::constant(0.0);
        for frame in 0..seconds * fps {
            let space = [Space::Elliptic, Space::Hyperbolic, Space::Euclidean][(frame / fps).min(2) as usize];
            bend = bend.toward(space.bend(3.0), f64::from(frame) / f64::from(fps));
        }
        bend.value(seconds.into())
    };
    assert!((played(30, 1) - 0.03 * 15.0 / 16.0).abs() < 1e-15);
    assert_eq!(played(30, 2), played(120, 2));
    assert!((-0.03..-0.02).contains(&played(30, 2)));
    assert_eq!(played(30, 8), 0.0);
}
