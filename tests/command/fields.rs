//! Level sets from the command line.

use std::fmt::Write;

use hyperslice::glam::{DVec3, dvec3};

use crate::alike::Tolerance;
use crate::axes::texts;
use crate::shell::*;

/// A ball about (6, 5, 4) whose radius is 2 at step 0 and gains 0.25 a step, with the axes t, z, y and x.
fn with_ball() -> Shell {
    let shell = Shell::new();
    shell.write("ball.npy", ball(|_, distance| distance));
    shell
}

/// `sample` is given the step, and the distance from the ball.
fn ball(sample: impl Fn(f64, f64) -> f64) -> Vec<u8> {
    let header = "{'descr': '<f4', 'fortran_order': False, 'shape': (5, 9, 11, 13), }\n";
    let mut file = [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes()].concat();
    for index in 0..5 * 9 * 11 * 13 {
        let [t, z, y, x] = [index / 1287, index / 143 % 9, index / 13 % 11, index % 13].map(f64::from);
        file.extend(
            (sample(t, dvec3(x, y, z).distance(dvec3(6.0, 5.0, 4.0)) - 2.0 - 0.25 * t) as f32).to_le_bytes(),
        );
    }
    file
}

#[test]
fn a_grid_is_placed_described_and_cut() {
    let (shell, grid) = (with_ball(), "ball.npy --layout tzyx --spacing 2,2,2,60 --origin -12,-10,-8,1.7e9");
    let report: serde_json::Value =
        serde_json::from_str(&shell.run(&format!("info {grid} --json")).out).unwrap();
    assert_eq!(report["grid"]["layout"], "tzyx");
    assert_eq!(report["grid"]["shape"], serde_json::json!([13, 11, 9, 5]));
    assert_eq!(report["grid"]["levels"], serde_json::json!([0.0]));
    assert!(shell.run("info ball.npy").out.contains("layout      xyzw"));

    for (flags, radius) in
        [("--at 1.7e9", 4.0), ("--at 1700000090", 4.75), ("--at 1700000240 --iso -1", 4.0), ("", 5.0)]
    {
        let said = shell.run(&format!("slice {grid} {flags} -o cut.csv"));
        assert!(extent(&shell.points("cut.csv"))[1].abs_diff_eq(DVec3::splat(radius), 1e-3), "{flags}");
        assert_eq!(said.err.contains("--at 1700000120"), flags.is_empty(), "{}", said.err);
    }
}

#[test]
fn the_default_picture_is_the_section_whatever_the_unit_of_time() {
    let shell = with_ball();
    let picture = |flags: &str| shell.picture(&format!("ball.npy --layout tzyx --iso 0 {flags}"));
    let plain = picture("");
    assert!(plain == picture("--show slice --at 0"));
    assert!(inked(&plain).len() > (plain.size.x * plain.size.y / 5) as usize);
    for step in ["1e-9", "1e9"] {
        Tolerance::pixels(19).assert_alike(step, &plain, &picture(&format!("--spacing 1,1,1,{step}")));
    }
}

#[test]
fn a_plane_is_seen_from_the_front_and_a_cut_across_unlike_units_is_warned_of() {
    let shell = with_ball();
    for axis in ["x", "y", "z"] {
        let picture = shell.picture(&format!("ball.npy --layout tzyx --plane {axis}=4 --color-bar=false"));
        assert!(inked(&picture).len() > (picture.size.x * picture.size.y / 4) as usize, "{axis}");
    }
    let said = |flags: &str| {
        shell.run(&format!("slice ball.npy --layout tzyx --spacing 1,1,1,3600 {flags} -o cut.obj")).err
    };
    assert!(said("--rotate zw=90").contains("evens them"));
    assert!(
        !said("--rotate zw=90 --rescale").contains("evens them")
            && !said("--rotate xy=30").contains("evens them")
    );
}

#[test]
fn values_on_pentatopes_are_contoured_and_the_next_field_colours() {
    let (shell, mut table) = (Shell::new(), String::from("x,y,z,w,heat,dye\n0,0,0,0,0,0\n"));
    for (axis, corner) in ["4,0,0,0", "0,4,0,0", "0,0,4,0", "0,0,0,4"].iter().enumerate() {
        writeln!(table, "{corner},4,{}", if axis == 0 { 40 } else { 0 }).unwrap();
    }
    shell.write("nodes.csv", table);
    shell.write("cells.csv", "0,1,2,3,4\n");
    let mesh = "nodes.csv --columns x,y,z,w --pentatopes cells.csv --iso 3 --at 1";
    let said = shell.run(&format!("render {mesh} --values heat --size 64x64 --backend cpu -o cut.png"));
    assert!(!said.err.contains("warning"), "{}", said.err);
    shell.run(&format!("slice {mesh} --values heat,dye --fields value -o cut.csv"));
    let mut rows: Vec<_> = shell.read("cut.csv").lines().skip(1).map(numbers).collect();
    rows.sort_by(|a, b| a.partial_cmp(b).unwrap());
    let expected = [0.0, 0.0, 2.0, 0.0, 0.0, 2.0, 0.0, 0.0, 2.0, 0.0, 0.0, 20.0];
    assert!(
        rows.len() == 3 && rows.concat().iter().zip(expected).all(|(got, want)| (got - want).abs() < 1e-12),
        "{rows:?}"
    );
    shell.fail(&format!("slice {mesh} -o cut.obj"), 1, &["--iso", "--values"]);
}

#[test]
fn a_step_beside_a_missing_one_is_drawn_on_both_paths() {
    let shell = with_ball();
    shell.write("gap.npy", ball(|step, distance| if step == 2.0 { f64::NAN } else { distance }));
    shell.write("gaps.npy", ball(|step, distance| if step % 2.0 == 0.0 { f64::NAN } else { distance }));
    for (backend, at) in [("cpu", 1), ("cpu", 3), ("gpu", 1), ("gpu", 3)] {
        let flags =
            format!("--layout tzyx --iso 0 --at {at} --backend {backend} --target 6,5,4 --distance 20");
        let [whole, holed @ ..] =
            ["ball", "gap", "gaps"].map(|name| inked(&shell.picture(&format!("{name}.npy {flags}"))).len());
        let is_whole = |&holed: &usize| whole.abs_diff(holed) <= whole / 100;
        assert!(whole > 500 && holed.iter().all(is_whole), "{flags}: {holed:?} pixels of {whole}");
    }
}

#[test]
fn a_fill_value_counts_as_infinite_and_is_warned_of() {
    let shell = with_ball();
    for (name, fill) in [("fill.npy", 9.96921e36), ("infinite.npy", f64::INFINITY)] {
        shell.write(name, ball(|_, distance| if distance > 1.5 { fill } else { distance }));
    }
    for flags in
        ["FILE", "FILE --plane z=4.5 --fields value", "ball.npy --iso 1.2 --values FILE --fields value"]
    {
        let [(filled, said), (infinite, unsaid)] = ["fill.npy", "infinite.npy"].map(|name| {
            let said = shell
                .run(&format!("slice {} --layout tzyx --at 1.5 -o cut.csv", flags.replace("FILE", name)));
            (shell.read("cut.csv"), said.err)
        });
        assert!(filled == infinite && filled.lines().count() > 50, "{flags}");
        assert_eq!(
            [said, unsaid].map(|err| err.matches("9.97e36, count as infinite").count()),
            [1, 0],
            "{flags}"
        );
    }
}

#[test]
fn each_contour_that_is_empty_is_warned_of_beside_those_that_are_not() {
    let shell = with_ball();
    let said = |flags: &str| shell.run(&format!("slice {flags} --layout tzyx -o cut.obj")).err;
    assert!(said("ball.npy --iso 0,0.2 --plane x=99").contains("--plane x=99.0 misses"));
    assert!(!said("ball.npy --iso 0,0.2 --plane x=9").contains("misses"));
    shell.write(
        "shell.npy",
        ball(|_, distance| if (1.0..3.0).contains(&distance) { f64::NAN } else { distance }),
    );
    let said = said("shell.npy --iso -1,2");
    assert!(said.contains("level set at 2 is empty") && !said.contains("at -1 is empty"), "{said}");
}

#[test]
fn converting_a_level_set_warns_that_its_facing_is_lost() {
    let shell = with_ball();
    assert!(
        shell.run("convert ball.npy --layout tzyx --iso -1.5 -o ball.off").err.contains("facing or normals")
    );
    assert!(!shell.run("convert ball.off -o again.off").err.contains("facing"));
}

#[test]
fn the_default_cut_is_the_same_in_every_part_of_a_film() {
    let (shell, film) = (with_ball(), "slice ball.npy --layout tzyx --iso 0 --origin 0,0,0,100 --spin xw=2");
    shell.run(&format!("{film} --frames 0..11 --fps 10 -o whole_%d.obj"));
    shell.run(&format!("{film} --frames 10..11 --fps 10 -o part_%d.obj"));
    let said = shell.run(&format!("{film} --time 1 -o still.obj"));
    assert!(said.err.contains("--at 102\n") && shell.points("still.obj").len() > 20, "{}", said.err);
    assert!(["whole_10.obj", "part_10.obj"].iter().all(|name| shell.read(name) == shell.read("still.obj")));
}

#[test]
fn a_plane_with_axes_is_a_flat_plot() {
    let shell = with_ball();
    for (plane, [across, down]) in [("x=4", ["y", "z"]), ("y=4", ["x", "z"]), ("z=4", ["x", "y"])] {
        let flags = format!("ball.npy --layout tzyx --plane {plane} --axes --color-bar=false --size 320x240");
        shell.run(&format!("render {flags} -o plot.svg"));
        assert!([across, down].iter().all(|&name| texts(&shell.read("plot.svg")).contains(&name.into())));
        // Seen face on, the coloured samples fill a rectangle.
        let picture = shell.picture(&flags);
        let mut colored = inked(&picture);
        colored.retain(|at| {
            let [red, green, blue, _] = picture.pixel(at.x, at.y).0;
            red.max(green).max(blue) - red.min(green).min(blue) > 40
        });
        let [low, high] = extent(&Vec::from_iter(colored.iter().map(|at| at.as_dvec2().extend(0.0))));
        let filled = colored.len() as f64 / ((high.x - low.x + 1.0) * (high.y - low.y + 1.0));
        assert!(filled > 0.97, "{plane}: {filled}");
    }
}

#[test]
fn rescale_stretches_the_field_whatever_the_level() {
    let shell = with_ball();
    // At step 2, the ball of level L has the radius 2.5 + L, in a grid whose half sides are 6, 5 and 4.
    for level in [-2.25, 0.75] {
        shell.run(&format!("slice ball.npy --layout tzyx --iso {level} --rescale --at 0 -o cut.csv"));
        let expected = (2.5 + level) / dvec3(6.0, 5.0, 4.0);
        assert!(extent(&shell.points("cut.csv"))[1].abs_diff_eq(expected, 1e-6), "{level}");
    }
    shell.write("nodes.csv", "x,y,z,w,heat\n0,0,0,0,0\n4,0,0,0,4\n0,4,0,0,4\n0,0,4,0,4\n0,0,0,4,4\n");
    shell.write("cells.csv", "0,1,2,3,4\n");
    shell.run("slice nodes.csv --pentatopes cells.csv --values heat --iso 3 --rescale --at -0.5 -o cut.csv");
    assert!(extent(&shell.points("cut.csv"))[1].abs_diff_eq(DVec3::ZERO, 1e-12));
}

#[test]
fn a_flat_projection_is_never_a_section() {
    let shell = with_ball();
    for input in ["ball.npy --layout tzyx --iso -1.5", "tesseract --at 0.1", "tesseract --show wire,slice"] {
        let said = shell.run(&format!("project {input} --projection parallel --size 200x200 -o flat.svg"));
        assert_eq!(said.err.contains("no effect"), input.starts_with("tesseract"), "{}", said.err);
        assert!(!said.err.contains("--projection") && !said.err.contains("--size"), "{}", said.err);
        let input = input.replace("--show wire,slice", "");
        shell.run(&format!("render {input} --show wire --projection parallel --size 200x200 -o wire.svg"));
        assert!(shell.read("flat.svg") == shell.read("wire.svg"), "{input}");
    }
}

#[test]
fn a_mirrored_grid_has_a_negative_spacing() {
    let said = with_ball().run("info ball.npy --layout tzyx --iso 0 --spacing -1,2,1,-0.5");
    assert!(said.out.contains("spacing     -1.0, 2.0, 1.0, -0.5"), "{}", said.out);
}

#[test]
fn an_explorer_frames_a_level_set_whatever_the_unit_of_time() {
    let shell = with_ball();
    let distances = ["1,1,1,1", "1,1,1,3600"].map(|spacing| {
        let mut settings = hyperslice::settings::Settings::default();
        for (key, text) in [("layout", "tzyx"), ("iso", "0"), ("spacing", spacing)] {
            settings.set(key, text).unwrap();
        }
        let file = hyperslice::io::SceneFile::open(shell.path("ball.npy")).unwrap().with(&settings);
        hyperslice::Explorer::new(hyperslice::Shot::new(&file).unwrap())
            .unwrap()
            .settings()
            .camera3
            .distance
            .unwrap()
    });
    assert!((distances[1] / distances[0] - 1.0).abs() < 1e-6, "{distances:?}");
}

#[test]
fn a_plane_seen_face_on_has_the_colours_of_its_bar() {
    let shell = Shell::new();
    shell.write("level.npy", ball(|step, _| step));
    for backend in ["cpu", "gpu"] {
        let flags = "--layout tzyx --plane z=4 --at 4 --range 0,4 --colormap viridis --axes --size 320x240";
        let shown = shell.picture(&format!("level.npy {flags} --backend {backend}")).pixel(140, 110);
        assert!(shown.0.iter().zip([253, 231, 37]).all(|(own, top)| own.abs_diff(top) <= 1), "{shown}");
    }
}

#[test]
fn a_thin_grid_is_stretched_as_a_plot_and_else_warned_of() {
    let shell = with_ball();
    let grid = "ball.npy --layout tzyx --spacing 25000,25000,100,3600 --at 0 --size 320x240";
    let is_warned =
        |flags: &str| shell.run(&format!("render {grid} {flags} -o a.png")).err.contains("as it is thick");
    assert!(is_warned("--iso 0") && is_warned("--plane y=125000"));
    assert!(
        !is_warned("--iso 0 --rescale")
            && !is_warned("--iso 0 --scale 1,1,200,1")
            && !is_warned("--plane z=400")
    );
    assert!(!is_warned("--plane y=125000 --axes"));
    assert!(inked(&shell.png("a.png")).len() > 320 * 240 / 3);
}

#[test]
fn an_svg_has_a_level_set_as_smooth_as_a_png_has() {
    let shell = with_ball();
    shell.run("render ball.npy --layout tzyx --iso 0 --size 160x120 -o ball.svg");
    assert!(shell.read("ball.svg").contains("<image") && !shell.read("ball.svg").contains("<polygon"));
}
