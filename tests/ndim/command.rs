//! The command, on files of more than four dimensions.

use std::process::Command;

use hyperslice::glam::DVec4;
use hyperslice::io::read_model;
use tempfile::TempDir;

/// One triangle. Its fifth coordinates are 1, −1 and −1.
const TRIANGLE: &str = "5OFF\n3 1 3 0 0\n0 0 0 7 1\n2 0 0 7 -1\n0 4 0 7 -1\n3 0 1 2\n";

struct Folder(TempDir);

impl Folder {
    fn with(name: &str, text: &str) -> Self {
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join(name), text).unwrap();
        Self(folder)
    }

    /// Standard output and standard error, from a run that ends with this status.
    fn run(&self, arguments: &str, status: i32) -> [String; 2] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hyperslice"));
        let output = command.args(arguments.split(' ')).current_dir(&self.0).output().unwrap();
        let printed = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{arguments}: {printed:?}");
        printed
    }

    fn vertices(&self, name: &str) -> Vec<DVec4> {
        read_model(self.0.path().join(name), &Default::default()).unwrap().mesh.vertices().into()
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.path().join(name)).unwrap()
    }
}

#[test]
fn slice_and_convert_take_the_mesh_as_it_is_projected() {
    let folder = Folder::with("in.off", TRIANGLE);
    for route in ["", " --raw --backend cpu", " --raw --backend gpu"] {
        folder.run(&format!("slice in.off --rotate-n 5-4=90 --at 0 -o cut.csv{route}"), 0);
        let mut points = folder.vertices("cut.csv");
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        assert_eq!(points.len(), 2);
        assert!(
            points[0].distance(2.0 * DVec4::Y) + points[1].distance(DVec4::X) < 1e-5,
            "{route}: {points:?}"
        );
    }
    let [_, warning] = folder.run("convert in.off --rotate-n 5-4=90 -o out.off", 0);
    assert!(warning.contains("projection"));
    assert!(folder.vertices("out.off")[1].distance(DVec4::new(2.0, 0.0, 0.0, -1.0)) < 1e-12);
}

#[test]
fn info_gives_every_axis() {
    let folder = Folder::with("in.off", TRIANGLE);
    let info =
        |input| serde_json::from_str::<serde_json::Value>(&folder.run(&format!("info {input} --json"), 0)[0]);
    let (file, shape) = (info("in.off").unwrap(), info("e8").unwrap());
    assert_eq!(file["bounds"]["min"], serde_json::json!([0.0, 0.0, 0.0, 7.0, -1.0]));
    assert_eq!([&shape["dimension"], &shape["vertices"], &shape["edges"]], [8, 240, 6720]);
}

#[test]
fn every_column_of_a_wide_table_shows_in_a_picture() {
    let table = |last: u32| format!("5,1,2,3,4,5,6,7,8,9\n9,3,1,4,1,5,9,2,6,5\n2,7,1,8,2,8,1,8,2,{last}\n");
    for name in ["out.png", "out.svg"] {
        let [a, b] = [0, 9].map(|last| {
            let folder = Folder::with("in.csv", &table(last));
            let [_, notes] =
                folder.run(&format!("render in.csv --tour --time 3 --size 200x200 -o {name}"), 0);
            assert!(notes.contains("10 columns"), "{notes}");
            folder.bytes(name)
        });
        assert_ne!(a, b);
    }
}

#[test]
fn what_cannot_be_done_is_said() {
    let folder = Folder::with("wide.off", &format!("nOFF\n25 1 0 0\n{}\n", "0 ".repeat(25)));
    std::fs::write(folder.0.path().join("in.off"), TRIANGLE).unwrap();
    for (arguments, part) in [
        ("info wide.off", "the limit is 24"),
        ("render in.off --coxeter -o out.png", "for the shapes"),
        ("render in.off --hull -o out.png", "needs a 4D mesh"),
        ("render tesseract --oblique -o out.png", "more than four"),
    ] {
        assert!(folder.run(arguments, 1)[1].contains(part), "{arguments}");
    }
}
