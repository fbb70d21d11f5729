//! Bodies in scene files.

use hyperslice::glam::{DVec3, DVec4};
use hyperslice::io::SceneFile;
use hyperslice::settings::Settings;
use hyperslice::{Backend, Explorer, Headless, Image, Result, Shot, Stage, Transform4, WarningKind};

use crate::support::*;

const DROP: &str = r#"
    mesh.cube.input = "tesseract"
    floor = { center = [0, 0, 0, 0] }
    instance = [{ body = "dynamic", translate = [0, 3, 0, 0], rotate = { xy = 20 }, spin = { xz = 50 } }]
    sphere = [{ body = "dynamic", center = [3, 0.5, 0, 0], radius = 0.5, velocity = [1, 0, 0, 0] }]
    camera4.at = 0
    picture = { size = [96, 64], background = "transparent" }
"#;

fn file(text: &str) -> SceneFile {
    SceneFile::parse(text, ".").unwrap()
}

fn settings(flags: &[(&str, &str)]) -> Settings {
    let mut settings = Settings::default();
    flags.iter().for_each(|(key, text)| settings.set(key, text).unwrap());
    settings
}

fn shot_at(text: &str, seconds: f64) -> Result<Shot> {
    Shot::new(&SceneFile::parse(text, ".")?.with(&settings(&[("time", &seconds.to_string())])))
}

fn poses(shot: &Shot) -> Vec<Transform4> {
    shot.scene.instances().map(|(_, instance)| instance.transform).collect()
}

fn picture(shot: &mut Shot) -> Image {
    shot.picture(&mut Headless::new(Backend::Cpu).unwrap()).unwrap()
}

fn extent(points: &[DVec3]) -> [DVec3; 2] {
    points
        .iter()
        .fold([DVec3::INFINITY, DVec3::NEG_INFINITY], |[min, max], &point| [min.min(point), max.max(point)])
}

#[test]
fn a_moment_is_the_same_however_it_is_reached() {
    let (mut shot, mut stage) = (shot_at(DROP, 0.0).unwrap(), Stage::new(file(DROP)).unwrap());
    for seconds in [0.3, 0.31, 1.7, 1.0, 0.0, 2.5, 2.499, -1.0] {
        shot.seek(seconds).unwrap();
        let staged = stage.shot(&settings(&[("time", &seconds.to_string())])).unwrap();
        assert_eq!(poses(&shot), poses(&shot_at(DROP, seconds).unwrap()));
        assert_eq!(poses(&shot), poses(&staged));
        if seconds < 0.5 {
            assert_near(poses(&shot)[0].translation.y, 3.0 - 0.5 * G * seconds.max(0.0).powi(2), 1e-3);
        }
    }
    let moved = settings(&[("time", "0.3"), ("translate", "0,1,0,0")]);
    assert_near(poses(&stage.shot(&moved).unwrap())[0].translation.y, 4.0 - 0.5 * G * 0.09, 1e-9);

    let saved = file(DROP).with(&Settings::default()).to_toml(".").unwrap();
    assert_eq!(poses(&shot_at(&saved, 2.0).unwrap()), poses(&shot_at(DROP, 2.0).unwrap()));
}

#[test]
fn the_section_the_tracer_and_the_viewer_all_have_the_bodies_where_they_landed() {
    let mut shot = shot_at(DROP, 4.0).unwrap();
    // A ball that starts by sliding rolls at three quarters of its speed.
    let [cube, ball] = poses(&shot)[..] else { panic!() };
    assert!((cube.translation.y - 0.5).abs() < 0.01 && (ball.translation.x - 6.0).abs() < 0.02, "{ball:?}");

    let lighting = shot.trace_setup().unwrap().lighting;
    assert_eq!((lighting.spheres[0].center, lighting.floor.unwrap().center), (ball.translation, DVec4::ZERO));
    assert_eq!(shot.scene.instances().filter(|(_, instance)| instance.visible).count(), 1);

    let [min, max] = extent(&shot.section().unwrap().vertices);
    assert!(min.y.abs() < 0.01 && (max.x - ball.translation.x - 0.5).abs() < 0.01, "{min} {max}");
    assert_eq!(shot.warnings, []);

    let mut explorer = Explorer::new(shot_at(DROP, 0.0).unwrap()).unwrap();
    assert!(explorer.playing && !explorer.tumbling);
    [10.0, 14.0].into_iter().for_each(|now_s| assert!(explorer.advance(now_s).unwrap()));
    assert_eq!(poses(&explorer.shot), [cube, ball]);
}

#[test]
fn the_cameras_hold_the_action_whichever_frames_are_drawn() {
    let mut film = Shot::new(&file(DROP).with(&settings(&[("frames", "0..240")]))).unwrap();
    for frame in [0, 30, 239] {
        film.seek(f64::from(frame) / 30.0).unwrap();
        let image = picture(&mut film);
        let alone = file(DROP).with(&settings(&[("frames", &format!("{frame}..{}", frame + 1))]));
        assert!(image == picture(&mut Shot::new(&alone).unwrap()));
        let columns: Vec<_> = (0..96).map(|x| (0..64).any(|y| image.pixel(x, y).0[3] > 0)).collect();
        let rows: Vec<_> = (0..64).map(|y| (0..96).any(|x| image.pixel(x, y).0[3] > 0)).collect();
        assert!(!(columns[0] || columns[95] || rows[0] || rows[63]));
        assert_eq!(columns.chunk_by(|a, b| a == b).filter(|run| run[0] && run.len() >= 6).count(), 2);
    }
    let mut late = shot_at(DROP, 20.0).unwrap();
    picture(&mut late);
    assert!(late.warnings.iter().any(|warning| warning.to_string().contains("`duration`")));

    // What falls for ever is not followed until it is a dot.
    let image = picture(&mut shot_at(&DROP.replace("floor = {", "# {"), 0.0).unwrap());
    assert!(image.pixels.iter().filter(|pixel| pixel.0[3] > 0).count() > 12);
}

#[test]
fn each_key_reaches_its_body() {
    let place = |tables: &str, seconds| {
        poses(&shot_at(&format!("mesh.cube.input = 'tesseract'\n{tables}"), seconds).unwrap())[0].translation
    };
    let slide = "floor = {}\ninstance = [{ body = 'dynamic', velocity = [0, 0, 0, 3], friction = 0.2 }]";
    assert!(place(slide, 3.0).abs_diff_eq(9.0 / (0.4 * G) * DVec4::W, 0.02));
    assert!(
        place(&slide.replace("{}", "{ friction = 0.8 }"), 3.0).abs_diff_eq(9.0 / (0.8 * G) * DVec4::W, 0.02)
    );

    let strike = "physics.gravity = [0, 0, 0, 0]
        instance = [{ body = 'dynamic', density = 3 },
            { body = 'dynamic', translate = [-2, 0, 0, 0], velocity = [2, 0, 0, 0], restitution = 1 }]";
    assert_near(place(strike, 3.0).x - place(strike, 2.0).x, 1.0, 0.01);

    let shelf = "physics = { gravity = [0, 0, 0, -1], rate = 90 }
        instance = [{ body = 'dynamic' }, { body = 'fixed', translate = [0, 0, 0, -2], scale = [3, 3, 3, 1] }]";
    assert_near(place(shelf, 3.0).w, -1.0, 0.01);
    assert_near(place(&shelf.replace("body = 'fixed',", ""), 3.0).w, -4.5, 1e-6);
    assert_near(place(&shelf.replace("'fixed'", "'kinematic', velocity = [0, 0, 0, 1]"), 3.0).w, 2.0, 0.01);

    // Dice of a centimetre need shorter steps.
    let dice = "floor.center = [0, 0, 0, 0]
        instance = [{ body = 'dynamic', scale = 0.01, translate = [0, 0.02, 0, 0] },
            { body = 'dynamic', scale = 0.01, translate = [0, 0.005, 0, 0] }]";
    assert_near(place(dice, 1.0).y, 0.015, 2e-4);
    // So does a body under one that is a thousand times as heavy.
    let anvil = "floor.center = [0, 0, 0, 0]
        instance = [{ body = 'dynamic', density = 1000, translate = [0, 1.5, 0, 0] },
            { body = 'dynamic', translate = [0, 0.5, 0, 0] }]";
    assert!(place(anvil, 2.0).abs_diff_eq(1.5 * DVec4::Y, 0.05));
}

#[test]
fn a_stretched_body_keeps_its_shape_as_it_topples() {
    let plank = "mesh.cube.input = 'tesseract'
        floor.center = [0, 0, 0, 0]
        instance = [{ body = 'dynamic', scale = [0.3, 2, 1, 1], translate = [0, 1.1, 0, 0], spin = { xy = 150 } }]";
    let [min, max] = extent(&shot_at(plank, 4.0).unwrap().section().unwrap().vertices);
    assert!((max - min).abs_diff_eq(DVec3::new(2.0, 0.3, 1.0), 0.03), "{}", max - min);
}

#[test]
fn a_mesh_that_is_not_convex_collides_as_its_hull_with_a_warning() {
    let scene = "mesh.ring.input = 'spheritorus:2'
        instance = [{ body = 'fixed' }]
        sphere = [{ body = 'dynamic', center = [0, 2, 0, 0], radius = 0.2 }]";
    let shot = shot_at(scene, 2.0).unwrap();
    assert_near(poses(&shot)[1].translation.y, 0.7, 0.01);
    assert!(
        matches!(&shot.warnings[..], [hull] if hull.kind == WarningKind::Assumed && hull.to_string().contains("ring: the mesh is not convex")),
        "{:?}",
        shot.warnings
    );
    assert_eq!(shot_at(&scene.replace("spheritorus:2", "24-cell"), 0.0).unwrap().warnings, []);
}

#[test]
fn a_fault_names_its_cause() {
    let cases = [
        ("instance = [{ body = 'soft' }]", "line 2: `soft` is not one of"),
        ("instance = [{ friction = 1 }]", "line 2: `friction` needs a body"),
        ("sphere = [{ velocity = [1, 0, 0, 0] }]", "line 2: `velocity` needs a body"),
        ("physics.wind = 3", "line 2: unknown key"),
        ("instance = [{}, { body = 'dynamic', density = -1 }]", "instance 1: a body's density"),
        ("sphere = [{ body = 'fixed', velocity = [1, 0, 0, 0] }]", "sphere 0: a fixed body cannot move"),
        ("physics = {}\nfloor.restitution = 2", "the floor: a body's restitution"),
        ("physics.rate = 0", "`rate`"),
        ("physics.duration = -1", "duration"),
        ("mesh.flat.input = 'hypercube:5'\ninstance = [{ mesh = 'flat', body = 'fixed' }]", "4D mesh"),
        ("instance = [{ body = 'dynamic' }]\nanimation.loop = 4", "never comes back"),
    ];
    for (text, cause) in cases {
        let error = shot_at(&format!("mesh.cube.input = 'tesseract'\n{text}"), 0.0).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(shot_at(DROP, 1e12).unwrap_err().to_string().contains("the limit is"));
}

#[test]
fn in_the_example_both_balls_roll_out_of_the_slice_and_back() {
    let mut shot = Shot::new(&file(include_str!("../../examples/tumble.toml"))).unwrap();
    let mut is_cut = [Vec::new(), Vec::new()];
    for frame in 0..60 {
        shot.seek(f64::from(frame) / 10.0).unwrap();
        for (history, ball) in is_cut.iter_mut().zip(poses(&shot).into_iter().rev()) {
            history.push(ball.translation.w.abs() < ball.scale.w);
        }
    }
    for mut history in is_cut {
        history.dedup();
        assert!(history.starts_with(&[true, false, true]), "{history:?}");
    }
    assert_eq!(shot.warnings, []);
}
