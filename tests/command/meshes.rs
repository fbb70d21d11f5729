//! `slice`, `info` and `convert`.

use std::fs::File;

use hyperslice::Color;
use hyperslice::glam::DVec3;
use hyperslice::io::read_model;
use serde_json::{Value, json};

use crate::shell::{Shell, extent, finish};

#[test]
fn every_route_cuts_a_unit_cube_from_both_ends_of_the_tesseract() {
    let shell = Shell::new();
    for route in ["", "--raw --backend cpu", "--raw --backend gpu"] {
        for at in [-0.5, 0.0, 0.5] {
            shell.run(&format!("slice tesseract --at {at} --translate -2,0,0,0 {route} -o cut.obj"));
            let cube = [DVec3::new(-2.5, -0.5, -0.5), DVec3::new(-1.5, 0.5, 0.5)];
            assert_eq!(extent(&shell.points("cut.obj")), cube, "at {at} {route}");
        }
    }
}

#[test]
fn a_table_gets_the_crossing_points_in_the_cameras_coordinates() {
    let shell = Shell::new();
    shell.write("points.csv", "1,2,3,1700000000\n5,2,-1,1700000004\n0,0,0,1700000009\n");
    shell.write("edges.csv", "1,2\n2,3\n");
    let input = "slice points.csv --edges edges.csv --one-based -o cut.csv";
    for (flags, point) in [
        ("--at 1700000001", [2.0, 2.0, 2.0]),
        ("--at 1700000001 --raw --backend cpu", [2.0, 2.0, 2.0]),
        ("--center 1,1,1,1700000000 --at 1", [1.0, 1.0, 1.0]),
        ("--eye 0,0,0,-1 --at -1700000001", [-2.0, 2.0, 2.0]),
    ] {
        shell.run(&format!("{input} {flags}"));
        assert_eq!(shell.points("cut.csv"), [DVec3::from(point)], "{flags}");
    }
}

#[test]
fn a_space_time_mesh_gives_its_volume() {
    let shell = Shell::new();
    shell.write("points.csv", "0,0,0,0\n1,0,0,0\n0,1,0,0\n0,0,1,0\n0,0,0,1\n");
    shell.write("cells.csv", "0,1,2,3,4\n");
    shell.run("slice points.csv --pentatopes cells.csv --at 0.5 -o cut.vtu");
    let file = std::fs::read(shell.path("cut.vtu")).unwrap();
    assert!(String::from_utf8_lossy(&file).contains(r#"NumberOfPoints="4" NumberOfCells="1""#));
}

#[test]
fn an_empty_slice_is_a_valid_file_with_the_range_that_would_hit() {
    let shell = Shell::new();
    for line in [
        "slice -o cut.off",
        "slice --raw -o raw.obj",
        "render -o cut.png",
        "render -o cut.svg",
        "render --thickness 1 -o cut.png",
    ] {
        let said = shell
            .run(&format!("{line} tesseract --translate 3,0,0,1700000000 --at 7 --size 32x32 --backend cpu"));
        assert!(
            said.err.contains("w = 7 is empty; the scene spans --at 1699999999.5 to 1700000000.5"),
            "{}",
            said.err
        );
    }
    assert!(shell.read("cut.off").starts_with("OFF\n0 0 0"));
    assert!(
        !shell.run("render tesseract --at 0.5 --size 32x32 --backend cpu -o cut.png").err.contains("empty")
    );
}

#[test]
fn an_empty_mesh_is_a_valid_result() {
    let shell = Shell::new();
    shell.write("none.off", "4OFF\n0 0 0 0\n");
    for line in [
        "slice -o cut.stl",
        "render -o cut.png",
        "render -o cut.svg",
        "render --spin xw=5 --sweep all --frames 0..2 -o cut.gif",
    ] {
        assert!(shell.run(&format!("{line} none.off --size 32x32 --backend cpu")).err.contains("empty"));
    }
    assert_eq!(shell.files(), ["cut.gif", "cut.png", "cut.stl", "cut.svg", "none.off"]);
}

#[test]
fn info_reads_what_convert_wrote_from_standard_input() {
    let shell = Shell::new();
    shell.run("convert 24-cell -o shape.off");
    let said = finish(shell.command("info - --json").stdin(File::open(shell.path("shape.off")).unwrap()), 0);
    let info: Value = serde_json::from_str(&said.out).unwrap();
    let told = ["format", "vertices", "edges", "faces", "cells", "closed", "orientable", "warnings"]
        .map(|key| &info[key]);
    assert_eq!(json!(told), json!(["4OFF", 24, 96, 96, 24, true, true, []]));

    shell.run("convert shape.off -o again.off");
    assert_eq!(shell.read("again.off"), shell.read("shape.off"));
}

#[test]
fn convert_poses_and_takes_the_hull() {
    let shell = Shell::new();
    shell.run("convert lattice:3 --hull --scale 1e-6 --translate 0,0,0,5 -o hull.off");
    let info: Value = serde_json::from_str(&shell.run("info hull.off --json").out).unwrap();
    assert_eq!((&info["faces"], &info["cells"]), (&json!(24), &json!(8)));
    assert!((info["bounds"]["min"][3].as_f64().unwrap() - 5.0).abs() < 2e-6);
}

#[test]
fn convert_keeps_an_instances_colour_and_leaves_values_out_with_a_warning() {
    let shell = Shell::new();
    shell.write("points.csv", "x,y,z,w,heat\n0,0,0,0,1\n1,0,0,1,2\n");
    let meshes = "mesh.cube.input = 'tesseract'\nmesh.data.input = 'points.csv'\n";
    shell.write(
        "scene.toml",
        format!("{meshes}instance = [{{ mesh = 'cube', color = '#ff8800' }}, {{ mesh = 'data' }}]"),
    );
    assert_eq!(shell.run("convert scene.toml -o all.off").err.matches("no place for values").count(), 1);
    let written = read_model(shell.path("all.off"), &Default::default()).unwrap().mesh.into_data();
    assert_eq!((written.vertices.len(), written.cell_colors), (18, vec![Some(Color::rgb(255, 136, 0)); 8]));
}

#[test]
fn single_precision_never_loses_a_far_shape() {
    let shell = Shell::new();
    let far = "slice tesseract --rotate xy=20 --translate 500000.1,4000000.1,0,0";
    shell.fail(&format!("{far} -o far.stl"), 1, &["--center", ".obj"]);
    assert!(shell.files().is_empty());
    shell.run(&format!("{far} --center 500000,4000000,0,0 -o near.stl"));

    shell.run(&format!("{far} -o far.glb"));
    let file = std::fs::read(shell.path("far.glb")).unwrap();
    let json: serde_json::Value =
        serde_json::Deserializer::from_slice(&file[20..]).into_iter().next().unwrap().unwrap();
    let top =
        [&json["nodes"][0]["translation"], &json["accessors"][0]["max"]].map(|v| v[1].as_f64().unwrap());
    let (sin, cos) = 20f64.to_radians().sin_cos();
    assert!((top[0] + top[1] - 4000000.1 - 0.5 * (sin + cos)).abs() < 1e-6, "{top:?}");
}
