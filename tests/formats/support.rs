//! Fixtures and short ways to read them.

use std::fmt::Debug;
use std::path::{Path, PathBuf};

use hyperslice::glam::DVec4;
use hyperslice::io::{Input, Model, ReadOptions, read_model_from};
use hyperslice::{IndexLists, Message, Result};

/// The vertices of `simplex.off`, `points.csv` and `plain.txt`.
pub const POINTS: [DVec4; 5] = [
    DVec4::new(0.25, -1.5, 0.0, 0.125),
    DVec4::new(1250.5, 0.0, 0.1, 0.0),
    DVec4::new(0.0, 2.75, 0.0, -0.5),
    DVec4::new(-0.001, 0.0, 3.5, 0.0),
    DVec4::new(0.0, 0.3, 0.0, 4.25),
];

pub fn fixture_path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/fixtures").join(name)
}

/// A fixture's text, with the same line ends however it was checked out.
pub fn fixture(name: &str) -> String {
    std::fs::read_to_string(fixture_path(name)).unwrap().replace("\r\n", "\n")
}

/// The name and text of every fixture.
pub fn fixtures() -> Vec<(String, String)> {
    let entries = std::fs::read_dir(fixture_path("")).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names.into_iter().map(|name| (name.clone(), fixture(&name))).collect()
}

pub fn try_read(content: impl AsRef<[u8]>) -> Result<Model> {
    read_model_from(content.as_ref(), &ReadOptions::default())
}

#[track_caller]
pub fn read(content: impl AsRef<[u8]>) -> Model {
    try_read(content).unwrap()
}

pub fn in_memory(name: &str, content: impl AsRef<[u8]>) -> Input {
    Input::Memory { name: name.into(), bytes: content.as_ref().into() }
}

/// Reads `main` with options that may name an input holding `side`.
pub fn read_with(
    main: impl AsRef<[u8]>,
    side: impl AsRef<[u8]>,
    set: impl FnOnce(&mut ReadOptions, Option<Input>),
) -> Result<Model> {
    let mut options = ReadOptions::default();
    set(&mut options, Some(in_memory("side", side)));
    read_model_from(main.as_ref(), &options)
}

/// A message with its settings spelled as the command has them.
fn with_flags(message: &Message) -> String {
    message
        .spell(|key, value| format!("--{key}{}", value.map(|value| format!(" {value}")).unwrap_or_default()))
}

/// Asserts an error whose message has all of `parts`.
#[track_caller]
pub fn assert_refused<T: Debug>(result: Result<T>, parts: &[&str]) {
    let error = result.unwrap_err();
    assert!(!error.to_string().contains("--"), "{error} spells a flag");
    let message = with_flags(&error.message());
    assert!(parts.iter().all(|part| message.contains(part)), "{message:?} lacks one of {parts:?}");
}

#[track_caller]
pub fn assert_warned(model: &Model, part: &str) {
    assert!(!format!("{:?}", model.warnings).contains("--"), "{:?} spell a flag", model.warnings);
    let warnings: Vec<_> = model.warnings.iter().map(|warning| with_flags(&warning.message)).collect();
    assert!(warnings.iter().any(|warning| warning.contains(part)), "{warnings:?} lacks {part:?}");
}

/// Vertices, edges, faces and cells.
pub fn counts(model: &Model) -> [usize; 4] {
    let counts = model.counts();
    [counts.vertices, counts.edges, counts.faces, counts.cells]
}

pub fn lists(lists: &[&[u32]]) -> IndexLists {
    lists.iter().map(|list| list.iter().copied()).collect()
}

/// A NumPy file, written from the format's description.
pub fn npy(kind: &str, fortran: bool, shape: &str, data: impl IntoIterator<Item = u8>) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': {kind}, 'fortran_order': {order}, 'shape': ({shape}), }}  \n");
    let length = u16::try_from(header.len()).unwrap().to_le_bytes();
    b"\x93NUMPY\x01\x00".iter().copied().chain(length).chain(header.bytes()).chain(data).collect()
}

pub fn points_npy() -> Vec<u8> {
    npy("'<f8'", false, "5, 4", POINTS.iter().flat_map(DVec4::to_array).flat_map(f64::to_le_bytes))
}

/// `tetrahedron.stl` in binary, with a header that looks like text and with negative zeros.
pub fn binary_stl() -> Vec<u8> {
    let corners = [[0.0, 0.0, 0.0], [1.5, 0.0, 0.0], [0.0, 2.0, 0.0], [0.0, 0.0, -0.25], [-0.0f32; 3]];
    let mut bytes = format!("{:79}\n", "solid tetrahedron").into_bytes();
    bytes.extend(4u32.to_le_bytes());
    for triangle in [[0, 1, 2], [4, 3, 1], [0, 2, 3], [1, 3, 2]] {
        bytes.extend([0; 12]);
        bytes.extend(triangle.into_iter().flat_map(|corner| corners[corner]).flat_map(f32::to_le_bytes));
        bytes.extend([0; 2]);
    }
    bytes
}
