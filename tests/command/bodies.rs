//! Rigid bodies from the command line.

use crate::shell::{Shell, extent, inked};

#[test]
fn a_slice_has_a_falling_body_at_its_height() {
    let shell = Shell::new();
    shell.write(
        "drop.toml",
        "mesh.cube.input = 'tesseract'\nfloor.center = [0, 0, 0, 0]\n\
         instance = [{ body = 'dynamic', translate = [0, 3, 0, 0] }]",
    );
    for (time, height) in [(0.5, 3.0 - 0.5 * 9.81 * 0.25), (2.0, 0.5)] {
        shell.run(&format!("slice drop.toml --time {time} -o cut.obj"));
        let [low, high] = extent(&shell.points("cut.obj"));
        assert!(
            (low.y - (height - 0.5)).abs() < 2e-3 && (high.y - (height + 0.5)).abs() < 2e-3,
            "{low} to {high}"
        );
    }
}

#[test]
fn the_frames_of_the_example_are_its_stills() {
    let shell = Shell::new();
    shell.write("tumble.toml", include_str!("../../examples/tumble.toml"));
    shell.run("render tumble.toml --frames 0..3 --fps 1 --size 160x120 --backend cpu -o %d.png");
    let [first, last] = ["0.png", "2.png"].map(|name| shell.png(name));
    assert!(last == shell.picture("tumble.toml --time 2"));
    // By then the bodies have fallen.
    assert!(inked(&last)[0].y > inked(&first)[0].y + 10);
}
