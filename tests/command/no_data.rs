//! Missing values and coordinates, from a table to each kind of output.

use hyperslice::{Color, ColorScale, Image};
use serde_json::Value;

use crate::shell::Shell;

/// Two tetrahedra side by side, from w = 0 to 1. The one on the right lacks the value at its tip.
fn shell() -> Shell {
    let shell = Shell::new();
    let rows =
        "-3,-1,0,0,1\n-1,-1,0,0,2\n-2,1,0,0,3\n-2,0,0,1,4\n1,-1,0,0,1\n3,-1,0,0,2\n2,1,0,0,3\n2,0,0,1,\n";
    shell.write("v.csv", format!("x,y,z,w,heat\n{rows}"));
    shell.write("t.csv", "0,1,2,3\n4,5,6,7\n");
    shell.write("e.csv", "0,3\n2,3\n4,7\n7,6\n");
    shell
}

const VIEW: &str = "--size 240x120 --color-bar=false --background #000000 --orbit 0,0";

/// How many bright pixels are grey and how many are coloured, in the left half and in the right.
fn tally(image: &Image) -> [[usize; 2]; 2] {
    let mut counts = [[0; 2]; 2];
    for (place, Color([red, green, blue, _])) in image.pixels.iter().enumerate() {
        let (least, most) = (red.min(green).min(blue), red.max(green).max(blue));
        if *most > 60 {
            counts[usize::from(place % 240 >= 120)][usize::from(most - least > 8)] += 1;
        }
    }
    counts
}

#[test]
fn the_colour_for_no_data_is_far_from_the_colour_map() {
    let grey = ColorScale::linear([0.0, 1.0]).color_at(f32::NAN).0;
    for step in 0..=255 {
        let color = ColorScale::linear([0.0, 1.0]).color_at(step as f32 / 255.0).0;
        assert!((0..3).any(|part| color[part].abs_diff(grey[part]) > 40), "{color:?}");
    }
}

#[test]
fn what_depends_on_a_missing_value_is_grey_on_both_paths() {
    let shell = shell();
    for backend in ["cpu", "gpu"] {
        for subject in [
            "--edges e.csv --style tubes",
            "--edges e.csv --style lines",
            "--edges e.csv --at 0.5 --radius 3",
            "--tets t.csv --at 0.5",
        ] {
            let image = shell.picture(&format!("v.csv {subject} {VIEW} --backend {backend}"));
            let [[_, left_colored], [right_grey, right_colored]] = tally(&image);
            assert!(left_colored > 4 && right_grey > 4 && right_colored == 0, "{backend} {subject}");
        }
        let base = shell.picture(&format!("v.csv --tets t.csv --at 0 {VIEW} --backend {backend}"));
        assert!(tally(&base)[1][1] > 200, "{backend}: the base has all its values");
        let points = tally(&shell.picture(&format!("v.csv {VIEW} --radius 3 --backend {backend}")));
        assert!(points[0][0] == 0 && points[1][0] > 0 && points[1][1] > 0, "{backend}: {points:?}");
    }
}

#[test]
fn a_drawing_has_the_same_grey() {
    let shell = shell();
    shell.run(&format!("render v.csv --edges e.csv {VIEW} -o wires.svg"));
    assert!(shell.read("wires.svg").contains("#a0a0a0") && !shell.read("wires.svg").contains("NaN"));
}

#[test]
fn the_probe_gives_the_row_of_the_file_and_no_value() {
    let shell = Shell::new();
    shell.write("v.csv", "x,y,z,w,heat\n-1,0,0,0,1\n5,,0,0,2\n1,0,0,0,3\n0,0,0,0,\n");
    let found: Value =
        serde_json::from_str(&shell.run(&format!("render v.csv {VIEW} --probe 120,60")).out).unwrap();
    assert_eq!((&found["index"], &found["value"]), (&Value::from(3), &Value::Null), "{found}");
}

#[test]
fn the_probe_gives_an_element_its_row_too() {
    let shell = Shell::new();
    shell.write("v.csv", "x,y,z,w\n-2,-2,0,0\n2,-2,0,0\n0,2,0,0\n0,0,0,1\n9,,9,9\n2,2,0,0\n0,-2,1,0\n");
    shell.write("e.csv", "0,4\n0,1\n0,5\n");
    shell.write("t.csv", "0,1,2,4\n0,1,2,6\n0,1,2,3\n");
    for (subject, element) in [("--edges e.csv", "edge"), ("--tets t.csv --at 0.5 --show slice", "cell")] {
        let said = shell.run(&format!("render v.csv {subject} {VIEW} --target 0,0,0 --probe 120,60"));
        let found: Value = serde_json::from_str(&said.out).unwrap();
        assert_eq!((&found["element"], &found["index"]), (&Value::from(element), &Value::from(2)), "{found}");
    }
    shell.run("render v.csv --tets t.csv --at 0.5 --show slice -o cut.svg");
    assert!(shell.read("cut.svg").contains("<polygon"));
}
