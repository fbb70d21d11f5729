//! Statuses and messages, and what a failure leaves behind.

use std::process::Stdio;

use crate::shell::{Shell, finish};

#[test]
fn bad_usage_has_status_2_and_names_the_fault() {
    let shell = Shell::new();
    for (flags, named) in [
        ("--rotate wx=3", "wx=3"),
        ("--eye 1,2,3", "4 numbers"),
        ("--at nan", "finite"),
        ("--size 640", "1920x1080"),
        ("--show solid", "`wire`, `slice`"),
        ("--frames 5..5", "no frame"),
        ("--background mauve", "not a colour"),
        ("--rhythm 4,1,0", "backwards"),
        ("--colour red", "--color"),
    ] {
        shell.fail(&format!("render tesseract -o out.png {flags}"), 2, &[named]);
    }
    shell.fail("render tesseract", 2, &["--output"]);
    assert!(shell.files().is_empty());
}

#[test]
fn bad_input_has_status_1_and_spares_the_file_that_was_there() {
    let shell = Shell::new();
    shell.write("out.png", "precious");
    shell.write("bad.off", "4OFF\n2 0 0 0\n0 0 0 0\n0 0 zero 0\n");
    for (rest, phrases) in [
        ("bad.off", &["bad.off", "line 4"][..]),
        ("missing.off", &["missing.off"]),
        ("teserract", &["no such file or shape", "tesseract"]),
        ("lattice:100000", &["lattice"]),
        ("tesseract --edges bad.off", &["is a shape"]),
        ("tesseract --scale 1,0,1,1", &["scale"]),
        ("tesseract --eye 0,2,0,0", &["degenerate"]),
        ("tesseract --zoom 0", &["zoom"]),
        ("tesseract --fps 0", &["frames a second"]),
        ("tesseract --order xw,xw", &["xw twice"]),
        ("tesseract --glass 0.1", &["glass needs the GPU path"]),
        ("tesseract --probe 1920,0", &["outside"]),
    ] {
        shell.fail(&format!("render {rest} --backend cpu -o out.png"), 1, phrases);
    }
    assert_eq!(shell.read("out.png"), "precious");
    assert_eq!(shell.files(), ["bad.off", "out.png"]);
}

/// The input is missing too, so a message about anything else came before it was read.
#[test]
fn outputs_and_sizes_are_checked_before_the_work() {
    let shell = Shell::new();
    for (line, named) in [
        ("render missing.off -o nowhere/out.png", "nowhere"),
        ("render missing.off -o nowhere/out.svg", "nowhere"),
        ("render missing.off -o nowhere/out.gif", "nowhere"),
        ("render missing.off -o out.jpeg", ".png, .svg, .gif or .mp4"),
        ("render missing.off -o out.png --frames 0..9", "%04d"),
        ("render missing.off -o out.png --size 100000x100000", "GiB"),
        ("render missing.off -o out.png --size 0x10", "no pixels"),
        ("render missing.off -o out.mp4 --background transparent", "transparent"),
        ("slice missing.off -o nowhere/out.obj", "nowhere"),
        ("slice missing.off -o out.png", ".obj"),
        ("convert missing.off -o out.obj", "4OFF"),
    ] {
        shell.fail(line, 1, &[named]);
    }
    assert!(shell.files().is_empty());
}

#[test]
fn a_closed_stdout_is_no_failure() {
    let shell = Shell::new();
    for line in ["info 120-cell", "info 120-cell --json", "render --help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        assert_eq!(finish(shell.command(line).stdout(Stdio::from(writer)), 0).err, "");
    }
}

#[test]
fn without_an_adapter_only_the_gpu_path_fails() {
    let shell = Shell::new();
    // wgpu is built without this backend, so it finds nothing.
    let run = |line, status| finish(shell.command(line).env("WGPU_BACKEND", "noop"), status).err;
    assert!(run("render tesseract --size 64x48 -o out.png", 0).contains("CPU path"));
    assert!(run("slice tesseract --raw -o out.obj", 0).contains("CPU path"));
    run("slice tesseract --backend gpu -o out.obj", 0);
    run("render tesseract --projection stereographic --glass 0.1 -o out.svg", 0);
    assert!(run("render tesseract --backend gpu -o out.png", 1).contains("adapter"));
}

#[test]
fn every_example_in_the_help_runs() {
    let shell = Shell::new();
    let help = shell.run("--help").out;
    assert!(hyperslice::shapes::usages().all(|(usage, _)| help.contains(usage)));
    let examples = help.lines().filter_map(|line| line.strip_prefix("  hyperslice "));
    let of_shapes: Vec<_> = examples.filter(|line| !line.split(' ').nth(1).unwrap().contains('.')).collect();
    assert!(of_shapes.len() >= 4);
    for line in of_shapes {
        shell.run(&format!(
            "{} --backend cpu",
            line.replace("2000,5000", "20,50").replace("480x480", "16x16")
        ));
    }
}
