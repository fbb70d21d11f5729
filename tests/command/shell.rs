//! A folder to run the command in, and readers for what it writes.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use hyperslice::glam::{DVec3, UVec2};
use hyperslice::{Color, Image};
use tempfile::TempDir;

pub const EXAMPLE: &str = include_str!("../../examples/tesseract.toml");

pub struct Shell(TempDir);

/// What a run printed.
pub struct Said {
    pub out: String,
    pub err: String,
}

impl Shell {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// The words of `line` are its arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hyperslice"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Said {
        finish(&mut self.command(line), 0)
    }

    /// Asserts the status, and that stderr holds each phrase.
    #[track_caller]
    pub fn fail(&self, line: &str, status: i32, phrases: &[&str]) {
        let said = finish(&mut self.command(line), status);
        assert!(phrases.iter().all(|phrase| said.err.contains(phrase)), "`{line}` said: {}", said.err);
        assert_eq!(said.out, "");
    }

    /// A small picture, on the CPU path unless the line names a backend.
    #[track_caller]
    pub fn picture(&self, line: &str) -> Image {
        let unless_given =
            |flag: &str, value| if line.contains(flag) { String::new() } else { format!("{flag} {value}") };
        self.run(&format!(
            "render {line} {} {} -o picture.png",
            unless_given("--size", "160x120"),
            unless_given("--backend", "cpu")
        ));
        self.png("picture.png")
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn png(&self, name: &str) -> Image {
        let mut decoder = png::Decoder::new(std::io::Cursor::new(fs::read(self.path(name)).unwrap()));
        decoder.set_transformations(png::Transformations::ALPHA);
        let mut reader = decoder.read_info().unwrap();
        let mut bytes = vec![0; reader.output_buffer_size().unwrap()];
        let info = reader.next_frame(&mut bytes).unwrap();
        Image {
            size: UVec2::new(info.width, info.height),
            pixels: bytes.as_chunks().0.iter().copied().map(Color).collect(),
        }
    }

    /// The vertices of an OBJ or the rows of a CSV.
    pub fn points(&self, name: &str) -> Vec<DVec3> {
        let text = self.read(name);
        let rows = text
            .lines()
            .filter_map(|line| if name.ends_with("csv") { Some(line) } else { line.strip_prefix("v ") });
        rows.map(|row| DVec3::from_slice(&numbers(row))).collect()
    }
}

#[track_caller]
pub fn finish(command: &mut Command, expected: i32) -> Said {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let said = Said { out: String::from_utf8(stdout).unwrap(), err: String::from_utf8(stderr).unwrap() };
    assert_eq!(status.code(), Some(expected), "{command:?} said: {}", said.err);
    said
}

pub fn numbers(text: &str) -> Vec<f64> {
    text.split([' ', ',']).map(|word| word.parse().unwrap()).collect()
}

pub fn extent(points: &[DVec3]) -> [DVec3; 2] {
    [DVec3::min, DVec3::max].map(|extreme| points.iter().copied().reduce(extreme).unwrap())
}

/// The places of the pixels that are not the colour of the top left one.
pub fn inked(image: &Image) -> Vec<UVec2> {
    let places = (0..image.size.y).flat_map(|y| (0..image.size.x).map(move |x| UVec2::new(x, y)));
    places.filter(|place| image.pixel(place.x, place.y) != image.pixels[0]).collect()
}
