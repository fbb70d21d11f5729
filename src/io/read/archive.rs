//! NumPy's `.npz`: a zip archive of `.npy` files, stored or compressed.

use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::path::Path;

use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, RECOMMENDED_BUFFER_SIZE, ZipArchive};

use super::content::{ArraySource, Content, NPY_MAGIC};
use super::scanner::quote;
use crate::error::{Error, Result, ensure};

/// The start of an archive's first file, or of the end of an empty archive.
pub(super) fn starts(bytes: &[u8]) -> bool {
    matches!(bytes, [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..])
}

/// A pipe is never looked into, since that would use it up.
pub(super) fn is_at(path: &Path) -> bool {
    let mut magic = [0; 4];
    path.is_file()
        && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && starts(&magic)
}

/// Hands `read` the array of that name if the content is an archive, and otherwise the content itself.
pub(super) fn unpack<T>(
    content: Content,
    name: Option<&str>,
    read: impl FnOnce(Content) -> Result<T>,
) -> Result<T> {
    match content {
        Content::Bytes(bytes) if starts(&bytes) => open(Cursor::new(&*bytes), name, read),
        content => read(content),
    }
}

/// Hands `read` an array, which needs no name if it is the only one. No other array is read.
pub(super) fn open<T>(
    file: impl Read + Seek,
    name: Option<&str>,
    read: impl FnOnce(Content) -> Result<T>,
) -> Result<T> {
    let mut buffer = vec![0; RECOMMENDED_BUFFER_SIZE];
    let archive = ZipArchive::from_seekable(file, &mut buffer).map_err(unreadable)?;
    let (mut records, mut names, mut places) = (archive.entries(&mut buffer), Vec::new(), Vec::new());
    while let Some(record) = records.next_entry().map_err(unreadable)? {
        if let Some(name) = record.file_path().as_bytes().strip_suffix(b".npy") {
            names.push(String::from_utf8_lossy(name).into_owned());
            places.push((record.wayfinder(), record.compression_method()));
        }
    }
    let (place, method) = places[choose(&names, name)?];
    let entry = archive.get_entry(place).map_err(unreadable)?;
    let bytes: Box<dyn Read> = match method {
        CompressionMethod::STORE => Box::new(entry.reader()),
        CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(entry.reader())),
        _ => {
            return Err(Error::Invalid(message!(
                "the array is compressed by {method}, which NumPy never uses"
            )));
        }
    };
    let mut entry = entry.verifying_reader(bytes);
    let mut magic = Vec::new();
    entry.by_ref().take(NPY_MAGIC.len() as u64).read_to_end(&mut magic)?;
    ensure!(magic == NPY_MAGIC, Invalid, "the .npz archive is damaged: this entry is no array");
    read(Content::Array(ArraySource::Npy(&mut entry)))
}

fn choose(arrays: &[String], name: Option<&str>) -> Result<usize> {
    const MOST: usize = 24;
    ensure!(
        !arrays.is_empty(),
        Invalid,
        "the file is a zip archive, as .xlsx is, without the arrays of an .npz; unpack it, or save it as CSV"
    );
    let is_wanted =
        |own: &str| name.map_or(arrays.len() == 1, |name| [own, &format!("{own}.npy")].contains(&name));
    if let Some(place) = arrays.iter().position(|own| is_wanted(own)) {
        return Ok(place);
    }
    let names = Vec::from_iter(arrays.iter().take(MOST).map(|name| quote(name))).join(", ");
    let more = if arrays.len() > MOST { ", …" } else { "" };
    let fault = name.map_or("several arrays".into(), |name| format!("no array {}", quote(name)));
    Err(Error::Invalid(message!("the archive has {fault}; write FILE:NAME with one of {names}{more}")))
}

fn unreadable(error: rawzip::Error) -> Error {
    Error::Invalid(
        message!("the file starts as an .npz archive, but cannot be read: {error}").caused_by(error),
    )
}
