//! What `render` shows, and where.

use hyperslice::Color;
use hyperslice::glam::UVec2;
use serde_json::Value;

use crate::alike::Tolerance;
use crate::shell::{Shell, inked};

#[test]
fn the_scene_fills_the_picture_without_touching_its_edge() {
    let shell = Shell::new();
    for flags in [
        "",
        "--translate 1e6,0,-3e5,1e9",
        "--scale 1e-6",
        "--center 0.2,0,0,0",
        "--orbit -70,50",
        "--eye 0,0,0,2",
    ] {
        let ink = inked(&shell.picture(&format!("24-cell --rotate xw=20 {flags}")));
        let [low, high] =
            [UVec2::min, UVec2::max].map(|extreme| ink.iter().copied().reduce(extreme).unwrap());
        assert!(low.y > 0 && high.y < 119 && high.y - low.y > 100, "{flags}: {low} to {high}");
    }
}

#[test]
fn framing_never_changes_what_is_cut() {
    let shell = Shell::new();
    let cut = |flags: &str| shell.picture(&format!("24-cell --rotate xw=20,yw=35 {flags}"));
    let plain = cut("--at 0.25");
    assert!(
        Tolerance { levels: 32, pixels: 200 }
            .fault(&plain, &cut("--at 0.3"))
            .is_some_and(|it| it.contains("differ"))
    );
    for flags in [
        "--translate 40,0,0,1700000000 --at 1700000000.25",
        "--translate 0,0,0,1700000000 --center 0,0,0,1700000001 --at -0.75",
        "--scale 1e-6 --at 0.25e-6",
        "--scale 1e6 --translate 0,0,0,-1e6 --at -0.75e6",
        "--eye 0,0,0,9 --center 0,0,0,2 --at -1.75",
    ] {
        Tolerance::pixels(19).assert_alike(flags, &plain, &cut(flags));
    }
    // A sweep keeps the framing of the whole mesh, and so does a target.
    let swept = cut("--sweep 0.25,0.75 --translate 0,0,0,0.5 --time 4 --target 0,0,0");
    Tolerance::pixels(19).assert_alike("swept", &cut("--at 0.25 --target 0,0,0"), &swept);
}

#[test]
fn a_hyperplane_makes_the_slice_the_default() {
    let shell = Shell::new();
    assert_eq!(shell.picture("tesseract --at 0"), shell.picture("tesseract --show slice"));
    assert_eq!(shell.picture("tesseract"), shell.picture("tesseract --at 0 --show wire"));
    assert_ne!(shell.picture("tesseract --show wire,slice"), shell.picture("tesseract --show slice"));
}

#[test]
fn the_background_can_be_transparent() {
    let picture = Shell::new().picture("tesseract --at 0 --background transparent");
    assert_eq!(picture.pixels[0], Color([0; 4]));
    assert_eq!(picture.pixel(70, 70).0[3], 255);
}

#[test]
fn an_unfillable_mesh_is_named_and_drawn_as_a_wireframe() {
    let shell = Shell::new();
    shell.run("convert tesseract -o whole.off");
    let whole = shell.read("whole.off");
    let (others, last_cell) = whole.trim_end().rsplit_once("\n6 ").unwrap();
    shell.write("open.off", format!("{others}\n5 {}\n", last_cell.split_once(' ').unwrap().1));

    let said = shell.run("render open.off --at 0.1 --size 160x120 --backend cpu -o open.png");
    assert!(said.err.contains("cell 7") && said.err.contains("wireframe"), "{}", said.err);
    assert_eq!(shell.png("open.png"), shell.picture("whole.off"));
    shell.fail("slice open.off -o cut.obj", 1, &["open.off", "cell 7"]);
    assert!(shell.run("info open.off").out.contains("cell 7"));
}

#[test]
fn the_probe_answers_in_the_users_coordinates() {
    let shell = Shell::new();
    let probe = |flags: &str| -> Value {
        let line = format!("render tesseract --translate 0,0,0,1000 --size 101x101 --orbit 0,0 {flags}");
        serde_json::from_str(&shell.run(&line).out).unwrap()
    };
    let found = probe("--at 1000.25 --probe 50,50");
    assert_eq!((&found["element"], &found["instance"]), (&"cell".into(), &0.into()));
    let told = (0..4).map(|axis| &found["point"][axis]).chain([&found["w"]]);
    for (told, expected) in told.zip([0.0, 0.0, 0.5, 1000.25, 1000.25]) {
        assert!((told.as_f64().unwrap() - expected).abs() < 1e-3, "{found}");
    }
    assert_eq!(probe("--probe 50,50"), Value::Null);
}

#[test]
fn a_still_of_a_section_alone_fills_the_picture() {
    let shell = Shell::new();
    let height = |flags: &str| {
        let rows: Vec<_> =
            inked(&shell.picture(&format!("600-cell {flags}"))).iter().map(|at| at.y).collect();
        rows.last().map_or(0, |last| last - rows[0])
    };
    for flags in ["--at 1.4", "--at 1.6", "--at 1.6 --translate 1e6,0,0,0", "--at 1.6 --backend gpu"] {
        assert!((100..118).contains(&height(flags)), "{flags}");
    }
    assert!((45..60).contains(&height("--at 1.6 --zoom 0.5")));
    for whole in ["--spin xy=10", "--distance 9", "--target 0,0,0"] {
        assert!(height(&format!("--at 1.6 {whole}")) < 20, "{whole}");
    }
    let off_centre = shell.run("render 600-cell --at 1.6 --size 160x120 --probe 80,30");
    assert!(off_centre.out.contains("cell"), "{}", off_centre.out);
}

#[test]
fn a_picture_that_shows_nothing_says_why() {
    let shell = Shell::new();
    let said = |line: &str| shell.run(&format!("render {line} --size 32x32 --backend cpu -o p.png")).err;
    for (line, phrase) in [
        ("600-cell --at 1.618034", "only touches"),
        ("tesseract --eye 1,1,1,1 --at 1", "only touches"),
        ("tesseract --translate 0,0,0,10 --eye 0,0,0,3", "the whole scene lies behind"),
        ("tesseract --eye 0,0,0,0.2 --at 0.4 --show wire,slice", "the section lies behind"),
    ] {
        assert!(said(line).contains(phrase), "{line}: {}", said(line));
    }
    for line in [
        "tesseract --at 0.5",
        "tesseract --scale 1,1,1,1e9 --at 0",
        "tesseract --scale 1,1,1,1e-7 --at 0",
        "tesseract --eye 0,0,0,0.2 --at 0.4",
    ] {
        assert_eq!(said(line).lines().count(), 1, "{line}: {}", said(line));
    }
    shell.write("far.csv", "1000,0,0,0\n1001,1,1,1\n");
    assert!(said("far.csv --spin xw=10").contains("about its origin"));
    assert!(!said("far.csv --spin yz=10").contains("about its origin"));
    shell.fail("render tesseract --glass-faces 3,24 -o p.png", 1, &["no face 24", "there are 24"]);
}

#[test]
fn outlines_that_would_hide_their_solid_are_left_out() {
    let cylinder = "duoprism:3000,4 --scale 1,1,900,900 --at 0.1 --color #ff0000 --size 48x36";
    let red = |flags: &str| {
        let picture = Shell::new().picture(&format!("{cylinder} {flags}"));
        picture.pixels.iter().filter(|pixel| pixel.0[0] > 60 && pixel.0[1] < 20).count()
    };
    // The lid is red in both. The wall, a quarter of the picture, is red only without its outlines.
    let (chosen, outlined) = (red(""), red("--style lines"));
    assert!(outlined > 300 && 4 * chosen > 5 * outlined, "{chosen} and {outlined}");
}
