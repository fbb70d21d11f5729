//! Level sets from the command line.

use std::fmt::Write;

use hyperslice::glam::{DVec3, dvec3};

use crate::shell::*;

/// A ball about (6, 5, 4) whose radius is 2 at step 0 and gains 0.25 a step, with the axes t, z, y and x.
fn with_ball() -> Shell {
    let header = "{'descr': '<f4', 'fortran_order': False, 'shape': (5, 9, 11, 13), }\n";
    let mut file = [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes()].concat();
    for index in 0..5 * 9 * 11 * 13 {
        let [t, z, y, x] = [index / 1287, index / 143 % 9, index / 13 % 11, index % 13].map(f64::from);
        file.extend(((dvec3(x, y, z).distance(dvec3(6.0, 5.0, 4.0)) - 2.0 - 0.25 * t) as f32).to_le_bytes());
    }
    let shell = Shell::new();
    shell.write("ball.npy", file);
    shell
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
    assert_eq!(differing(&plain, &picture("--show slice --at 0")), 0);
    assert!(inked(&plain).len() > (plain.size.x * plain.size.y / 5) as usize);
    for step in ["1e-9", "1e9"] {
        assert!(differing(&plain, &picture(&format!("--spacing 1,1,1,{step}"))) < 20, "{step}");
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
