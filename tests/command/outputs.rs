//! Where results go: no input is destroyed, streams are streams, and an interrupt leaves nothing.

use std::fs::{self, File};

use crate::shell::{Shell, finish};

const TABLE: &str = "x,y,z,w\n0,0,0,-1\n2,4,6,1\n";

#[test]
fn an_output_that_is_an_input_is_refused_under_any_name() {
    let shell = Shell::new();
    let scene = "[mesh.a]\ninput = '../q.csv'\nedges = '../e.csv'\nvalues = '../v.csv:heat'";
    let files = [
        ("q.csv", TABLE),
        ("e.csv", "0,1\n"),
        ("v.csv", "heat\n1\n2\n"),
        ("sub/s.toml", scene),
        ("f_3.png", TABLE),
    ];
    files.iter().for_each(|(name, text)| shell.write(name, text));
    fs::hard_link(shell.path("q.csv"), shell.path("hard.csv")).unwrap();
    let mut lines = vec![
        "slice q.csv -o q.csv",
        "slice q.csv -o sub/../q.csv",
        "slice q.csv -o hard.csv",
        "slice q.csv --edges e.csv -o e.csv",
        "slice q.csv --values v.csv:heat -o v.csv",
        "slice sub/s.toml -o q.csv",
        "slice sub/s.toml -o e.csv",
        "slice sub/s.toml -o v.csv",
        "convert sub/s.toml --format off -o sub/s.toml",
        "render f_3.png --frames 0..5 -o f_%d.png",
    ];
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("q.csv", shell.path("soft.png")).unwrap();
        lines.extend(["render q.csv -o soft.png", "slice soft.png -o q.csv"]);
    }
    lines.iter().for_each(|line| shell.fail(line, 1, &["is the input"]));
    let input = || File::options().read(true).append(true).open(shell.path("q.csv")).unwrap();
    finish(shell.command("slice - -o q.csv").stdin(input()), 1);
    finish(shell.command("convert q.csv -o -").stdout(input()), 1);
    files.iter().for_each(|(name, text)| assert_eq!(shell.read(name), *text));
}

#[test]
fn a_dash_is_standard_output_in_any_format() {
    let shell = Shell::new();
    let small = "--size 32x24 --backend cpu";
    for (line, format, name) in [
        ("convert 5-cell".into(), "", "a.off"),
        ("slice tesseract".into(), "", "a.obj"),
        ("slice tesseract".into(), "--format stl", "a.stl"),
        (format!("render tesseract {small}"), "", "a.png"),
        (format!("render tesseract --spin xw=9 --frames 0..3 {small}"), "--format gif", "a.gif"),
    ] {
        shell.run(&format!("{line} -o {name}"));
        let streamed = shell.command(&format!("{line} {format} -o -")).output().unwrap();
        assert!(
            streamed.status.success() && streamed.stdout == fs::read(shell.path(name)).unwrap(),
            "{line}"
        );
    }
    assert_eq!(shell.files(), ["a.gif", "a.obj", "a.off", "a.png", "a.stl"]);
}

#[cfg(unix)]
#[test]
fn a_device_that_leads_to_a_log_appends_to_it() {
    let shell = Shell::new();
    shell.run("convert 5-cell -o a.off");
    for device in ["/dev/stdout", "/dev/fd/1", "/dev/stderr"] {
        shell.write("log.txt", "earlier\n");
        let log = || File::options().append(true).open(shell.path("log.txt")).unwrap();
        finish(shell.command(&format!("convert 5-cell -o {device}")).stdout(log()).stderr(log()), 0);
        assert_eq!(shell.read("log.txt"), format!("earlier\n{}", shell.read("a.off")), "{device}");
    }
    shell.run("slice tesseract -o /dev/null");
}

#[test]
fn a_percent_sign_in_a_word_is_no_number() {
    let shell = Shell::new();
    shell.run("render tesseract --size 16x16 --backend cpu -o 50%done.png");
    assert_eq!(shell.files(), ["50%done.png"]);
}

/// The library's files have no name until they are whole, so not even a kill can leave one.
#[test]
fn a_file_that_is_being_written_has_no_name() {
    let shell = Shell::new();
    let mut output = hyperslice::io::Output::create(shell.path("big.obj")).unwrap();
    std::io::Write::write_all(&mut output, &vec![b'v'; 1 << 20]).unwrap();
    assert_eq!(shell.files(), [""; 0]);
    output.commit().unwrap();
    assert_eq!((shell.files(), shell.read("big.obj").len()), (vec!["big.obj".into()], 1 << 20));
}
