//! Scenes in TOML.

use hyperslice::glam::DVec3;
use hyperslice::io::SceneFile;

use crate::shell::{EXAMPLE, Shell, extent, inked};

const PAIR: &str = r##"
[mesh.box]
input = "tesseract"

[[instance]]
translate = [-2, 0, 0, 0]
color = "#ff0000"

[[instance]]
translate = [2, 0, 0, 0]
scale = 2

[[instance]]
translate = [0, 9, 0, 0]
visible = false

[[instance]]
translate = [0, -9, 0, 0]
show = "wire"
"##;

#[test]
fn keys_mean_what_flags_mean_and_flags_win() {
    let shell = Shell::new();
    shell.write(
        "scene.toml",
        r##"
        mesh.cell = { input = "lattice:2", hull = true }
        instance = [{ rotate = { xw = 20, yw = -35 }, spin = "zw=10", order = ["yw", "xw"] }]
        camera4 = { at = 0.1, eye = [0, 0, 0, 5], projection = "parallel" }
        camera3 = { orbit = [40, 10], zoom = 1.2 }
        picture = { show = ["wire", "slice"], background = "#203040", radius = 2, size = [80, 60] }
        animation.time = 3
        "##,
    );
    let flags = "lattice:2 --hull --spin zw=10 --order yw,xw --eye 0,0,0,5 --projection parallel --orbit 40,10 \
                 --zoom 1.2 --show wire,slice --background #203040 --radius 2 --time 3";
    let from_file = shell.picture("scene.toml");
    assert_eq!(from_file, shell.picture(&format!("{flags} --rotate xw=20,yw=-35 --at 0.1")));
    let overridden = shell.picture("scene.toml --rotate xw=5 --at -0.2");
    assert_eq!(overridden, shell.picture(&format!("{flags} --rotate xw=5 --at -0.2")));
    assert_ne!(overridden, from_file);
}

#[test]
fn a_scene_is_cut_instance_by_instance() {
    let shell = Shell::new();
    shell.write("pair.toml", PAIR);
    for route in ["--raw --backend cpu", ""] {
        shell.run(&format!("slice pair.toml --translate 10,0,0,0 {route} -o cut.obj"));
        assert_eq!(
            extent(&shell.points("cut.obj")),
            [DVec3::new(7.5, -1.0, -1.0), DVec3::new(13.0, 1.0, 1.0)]
        );
    }
    shell.run("slice pair.toml -o cut.off");
    let off = shell.read("cut.off");
    assert!(off.starts_with("OFF\n16 12 24\n"), "{off}");
    assert_eq!(off.lines().filter(|line| line.ends_with(" 255 0 0")).count(), 6, "{off}");
    shell.run("convert pair.toml -o all.off");
    assert!(shell.read("all.off").contains("\n48 72 96 24\n"));
}

#[test]
fn paths_start_from_the_scene_file_however_it_was_saved() {
    let shell = Shell::new();
    shell.write("data/points.csv", "x,y,z,w,heat\n0,0,0,-1,5\n2,4,6,1,7\n");
    shell.write("data/links.csv", "0,1\n");
    shell.write("data/more.csv", "a,b\n1,2\n3,4\n");
    for values in ["heat", "more.csv:b"] {
        let keys = format!(
            "input = 'points.csv'\r\nedges = 'links.csv'\r\ncolumns = [1, 2, 3, 4]\r\nvalues = '{values}'"
        );
        shell.write("data/Scene.TOML", format!("\u{feff}[mesh.data]\r\n{keys}"));
        shell.run("slice data/Scene.TOML -o cut.csv");
        assert_eq!(shell.points("cut.csv"), [DVec3::new(1.0, 2.0, 3.0)]);
    }
    assert!(shell.run("info data/Scene.TOML").out.contains("2.0 to 4.0 (b)"));
}

#[test]
fn a_fault_names_its_line() {
    let shell = Shell::new();
    for (third_and_fourth_lines, named) in [
        ("[picture]\nbackgruond = 'white'", "unknown key `backgruond`"),
        ("\n[lights]", "unknown key `lights`"),
        ("\nhul = true", "`hull`"),
        ("[camera4]\neye = [1, 2, 3]", "4 numbers"),
        ("[[instance]]\nmesh = 'bx'", "\"box\""),
        ("[[instance]]\nrotate = { wx = 3 }", "wx=3"),
        ("\n[[instance]]\nscale = 0", "scale"),
        ("\n[mesh.other]", "`input`"),
        ("[animation]\nrhythm = [4, [1, 0]]", "backwards"),
        ("[picture]\nsize = ", ""),
    ] {
        shell.write("bad.toml", format!("[mesh.box]\ninput = 'tesseract'\n{third_and_fourth_lines}\n"));
        shell.fail("render bad.toml -o out.png", 1, &["bad.toml: line 4", named]);
    }
    shell.write("empty.toml", "");
    shell.fail("info empty.toml", 1, &["no mesh"]);
    shell.write("new.toml", "# From the future.\nversion = 2\n[lights]\n");
    shell.fail("info new.toml", 1, &["line 2", "version 1, not 2"]);
}

#[test]
fn every_truncation_of_a_scene_loads_or_is_refused() {
    let ends = EXAMPLE.char_indices().map(|(end, _)| end);
    let loaded =
        ends.filter(|&end| SceneFile::parse(&EXAMPLE[..end], ".").and_then(|file| file.load()).is_ok());
    assert!((100..EXAMPLE.len() - 100).contains(&loaded.count()));
}

#[test]
fn the_example_draws() {
    let shell = Shell::new();
    shell.write("example.toml", EXAMPLE);
    assert!(inked(&shell.picture("example.toml --time 21600 --backend gpu")).len() > 1000);
}

#[test]
fn the_manuals_scenes_parse() {
    let blocks: Vec<_> = include_str!("../../docs/scene-files.md").split("```toml").skip(1).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        SceneFile::parse(block.split("```").next().unwrap(), ".").unwrap();
    }
}

#[test]
fn a_flag_sets_aside_all_the_keys_that_go_with_what_it_replaces() {
    let shell = Shell::new();
    shell
        .write("sweep.toml", "mesh.a.input = 'tesseract'\nanimation = { sweep = 'all', sweep-ease = false }");
    assert_eq!(shell.run("slice sweep.toml --at 0.1 -o cut.obj").err, "");
    shell.write("nodes.csv", "0,0,0,0\n4,0,0,0\n0,4,0,0\n0,0,4,0\n0,0,0,4\n");
    shell.write("cells.csv", "0,1,2,3,4\n");
    shell.write("hull.toml", "mesh.a = { input = 'nodes.csv', hull = true }");
    assert!(shell.run("info hull.toml --pentatopes cells.csv").out.contains("pentatopes  1"));
}
