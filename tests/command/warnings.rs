//! Nothing is ignored in silence, and a flag beats the scene file.

use hyperslice::glam::DVec3;

use crate::shell::{Shell, extent};

const SMALL: &str = "--size 200x150 --backend cpu -o o.png";

fn with_files() -> Shell {
    let shell = Shell::new();
    shell.write("v.csv", "x,y,z,w,heat\n0,0,0,-1,5\n2,4,6,1,7\n1,0,3,1,6\n");
    shell.write("e.csv", "from,to\n0,1\n1,2\n");
    shell.write("mixed.toml", "mesh.a.input = 'tesseract'\nmesh.b.input = 'lattice:3'");
    shell.write("wire.toml", "mesh.a.input = 'tesseract'\ninstance = [{ show = 'wire' }]");
    shell.write("ball.toml", "mesh.a.input = 'tesseract'\nsphere = [{}]");
    shell
}

#[test]
fn a_flag_with_no_effect_and_a_part_that_is_left_out_are_named() {
    let shell = with_files();
    for (line, named) in [
        (format!("render tesseract --color white --style density {SMALL}"), "--color has no effect"),
        (format!("render tesseract --colormap magma {SMALL}"), "--colormap has no effect"),
        (format!("render tesseract --log --style density {SMALL}"), "--log has no effect"),
        (format!("render v.csv --values heat --classes --range 0,9 {SMALL}"), "--range has no effect"),
        (format!("render v.csv --values heat --label a --color-bar=false {SMALL}"), "--label has no effect"),
        ("slice v.csv --edges e.csv --values heat --log -o o.vtu".into(), "--log has no effect"),
        (format!("render v.csv --values heat --color white {SMALL}"), "--values has no effect"),
        (format!("render tesseract --at 0 --glass 0.1 {SMALL}"), "--glass has no effect"),
        (format!("render tesseract --at 0 --trail 3 {SMALL}"), "--trail has no effect"),
        (format!("render tesseract --at 0 --projection parallel {SMALL}"), "--projection has no effect"),
        (format!("render tesseract --at 0 --show wire {SMALL}"), "--at has no effect"),
        (format!("render tesseract --at 0 --sweep all {SMALL}"), "--at has no effect"),
        (format!("render tesseract --style lines --radius 3 {SMALL}"), "--radius has no effect"),
        (format!("render tesseract --title hello {SMALL}"), "--title has no effect"),
        (format!("render tesseract --tail 3 {SMALL}"), "--tail has no effect"),
        (format!("render tesseract --time 3 {SMALL}"), "--time has no effect"),
        (format!("render tesseract --fps 3 {SMALL}"), "--fps has no effect"),
        (format!("render tesseract --samples 3 {SMALL}"), "--samples has no effect"),
        (format!("render ball.toml {SMALL}"), "spheres are left out"),
        ("render tesseract --supersampling 2 -o o.svg".into(), "--supersampling has no effect"),
        (format!("render tesseract --at 0 --style density {SMALL}"), "--style has no effect"),
        ("render tesseract --size 60x40 --probe 3,3 --title x".into(), "--title has no effect"),
        ("slice v.csv --edges e.csv -o o.obj".into(), "the column `heat` is left out"),
        ("slice wire.toml --at 0.3 -o o.obj".into(), "the `show` of every instance"),
        ("render tesseract --trail 3 -o o.svg".into(), "--trail"),
        ("trace tesseract --glass 0.1 --size 8x8 --samples 1 -o o.png".into(), "--glass has no effect"),
        ("slice tesseract --show wire -o o.obj".into(), "--show has no effect"),
        ("slice tesseract --radius 3 -o o.obj".into(), "--radius has no effect"),
        ("slice tesseract --backend gpu -o o.obj".into(), "--backend has no effect"),
        ("slice tesseract --spin xw=9 -o o.obj".into(), "--spin has no effect"),
        ("slice tesseract --color white -o o.stl".into(), "no place for --color"),
        ("slice v.csv --edges e.csv --values heat -o o.obj".into(), "--values is left out"),
        ("slice mixed.toml --at 0.1 -o o.stl".into(), "b: STL holds only triangles"),
        ("convert tesseract --at 3 -o o.off".into(), "--at has no effect"),
        ("info tesseract --rotate xw=3".into(), "--rotate has no effect"),
    ] {
        let said = shell.run(&line).err;
        assert_eq!(
            said.lines().filter(|told| told.starts_with("warning:") && told.contains(named)).count(),
            1,
            "`{line}`: {said}"
        );
    }
}

#[test]
fn what_has_its_effect_gets_no_warning() {
    let shell = with_files();
    shell.write("example.toml", crate::shell::EXAMPLE);
    for line in [
        format!("render v.csv --edges e.csv --values heat --radius 2 --color-bar=false {SMALL}"),
        format!("render tesseract --rotate xw=9 --at 0.1 --show wire,slice --projection parallel {SMALL}"),
        format!("render tesseract --spin xw=9 --time 2 --frames 3..4 --fps 5 {SMALL}"),
        "render tesseract --glass 0.1 --title hello -o o.svg".into(),
        "slice 120-cell --spin xw=9 --time 1 --at 0.1 -o o.stl".into(),
        "slice mixed.toml --at 0.1 --raw --backend cpu -o o.obj".into(),
        "convert tesseract --spin xw=30 --time 1 -o o.off".into(),
        "slice tesseract --spin xw=10 --rhythm 4,0.5,1 -o o.obj".into(),
        "slice example.toml -o o.obj".into(),
    ] {
        let said = shell.run(&line).err;
        assert!(!said.contains("warning"), "`{line}`: {said}");
    }
}

#[test]
fn points_stay_beside_polygons() {
    let shell = with_files();
    for route in ["", "--raw --backend cpu"] {
        shell.run(&format!("slice mixed.toml --at 0.1 {route} -o o.obj"));
        let count = |keyword| shell.read("o.obj").lines().filter(|line| line.starts_with(keyword)).count();
        assert!(count("p ") == 27 && count("f ") >= 6, "{route}");
    }
}

#[test]
fn a_flag_beats_the_keys_that_would_defeat_it() {
    let shell = with_files();
    let cube = "mesh.a.input = 'tesseract'\ninstance = [{ rotate = { xw = 20 } }]\n";
    shell.write("sweep.toml", format!("{cube}animation.sweep = 'all'"));
    shell.run("slice sweep.toml --at 0.3 -o file.obj");
    shell.run("slice tesseract --rotate xw=20 --at 0.3 -o flags.obj");
    assert_eq!(shell.read("file.obj"), shell.read("flags.obj"));

    shell.write("wire.toml", format!("{cube}picture.show = 'wire'"));
    assert_eq!(
        shell.picture("wire.toml --at 0.3"),
        shell.picture("tesseract --rotate xw=20 --at 0.3 --show wire,slice")
    );
    shell.write("red.toml", "mesh.a.input = 'v.csv'\ninstance = [{ color = '#ff0000' }]");
    assert_eq!(shell.picture("red.toml --values heat"), shell.picture("v.csv --values heat"));
    shell.write("view.toml", "mesh.a = { input = 'hypercube:5', ndim.view-n = [1, 2, 3, 4, 5] }");
    assert_eq!(shell.picture("view.toml --coxeter"), shell.picture("hypercube:5 --coxeter"));
}

#[test]
fn rescaling_is_one_stretch_for_the_scene_and_says_what_at_measures() {
    let shell = Shell::new();
    shell.write("near.csv", "x,y,z,w\n0,0,0,100\n1,1,1,300\n");
    shell.write("far.csv", "x,y,z,w\n9,0,0,100\n10,2,4,500\n");
    shell.write("e.csv", "0,1\n");
    shell.write("two.toml", "mesh.near.input = 'near.csv'\nmesh.far.input = 'far.csv'");
    let said = shell.run("slice two.toml --edges e.csv --rescale --at -0.5 -o o.csv").err;
    assert!(said.contains("--rescale takes w from 100 to 500") && said.contains("--at"), "{said}");
    // At w = 200 the edges pass through (0.5, 0.5, 0.5) and (9.25, 0.5, 1).
    let [low, high] = extent(&shell.points("o.csv"));
    assert!(
        low.abs_diff_eq(DVec3::new(-0.9, -0.5, -0.75), 1e-12)
            && high.abs_diff_eq(DVec3::new(0.85, -0.5, -0.5), 1e-12)
    );

    // A mesh's own key stretches that mesh alone, as stored files expect.
    shell.write("own.toml", "mesh.near = { input = 'near.csv', rescale = true }\nmesh.far = { input = 'far.csv', rescale = true }");
    shell.run("slice own.toml --edges e.csv -o o.csv");
    assert_eq!(shell.points("o.csv"), [DVec3::ZERO; 2]);
}

#[test]
fn a_scenes_column_is_not_taken_from_the_working_folder() {
    let shell = Shell::new();
    shell.write("temp", "8\n9\n");
    shell.write("sub/p.csv", "x,y,z,w,temp\n0.5,0,0,0,20\n1,2,3,4,21\n");
    shell.write("sub/s.toml", "mesh.a = { input = 'p.csv', values = 'temp' }");
    assert!(shell.run("info sub/s.toml").out.contains("20.0 to 21.0"));
}

#[test]
fn a_row_that_would_dwarf_the_rest_is_named() {
    let shell = Shell::new();
    for (name, stray) in [("stray.csv", -9999.0), ("plain.csv", 3.0)] {
        let row = |k: u32| {
            let [x, y, z, w] = [1.0, 2.0, 3.0, 5.0].map(|speed| (speed * f64::from(k)).sin());
            format!("{x},{},{z},{w}\n", if k == 17 { stray } else { y })
        };
        shell.write(name, String::from_iter((0..200).map(row)));
        let said = shell.run(&format!("info {name} --json")).out;
        assert_eq!(said.contains("row 17, counted from 0"), stray < 0.0, "{said}");
    }
}
