//! Formats that have no reader here. Most hold rows of numbers, which must not be taken for a table.

use super::keyword::Keyword;
use super::scanner::{Scanner, quote};
use crate::error::{Error, Result};

pub(super) const READABLE: &str = "the formats read are OFF, SKEL, VECT, 4DO, MFEM, OBJ, STL, CSV and .npy";

/// What a format starts with, above its comments or below them. Bytes that are not UTF-8 read as U+FFFD.
const SIGNATURES: [(&str, &[&str]); 31] = [
    ("PLY", &["ply\n", "ply\r"]),
    ("VTK", &["# vtk DataFile"]),
    ("a Medit mesh", &["MeshVersionFormatted"]),
    ("a Gmsh mesh", &["$MeshFormat", "$NOD"]),
    ("an Abaqus deck", &["*Heading", "*HEADING", "*Node", "*NODE", "*KEYWORD"]),
    ("an SU2 mesh", &["NDIME="]),
    ("Tecplot data", &["TITLE = \"", "TITLE=\"", "VARIABLES =", "VARIABLES="]),
    ("a PCD point cloud", &["# .PCD"]),
    ("a LAMMPS dump", &["ITEM: "]),
    ("a PDB structure", &["HEADER    ", "ATOM      ", "HETATM ", "CRYST1 "]),
    ("a Matrix Market matrix", &["%%MatrixMarket"]),
    ("a Pajek network", &["*Vertices", "*vertices"]),
    ("a polymake object", &["_application ", "_type "]),
    ("a cdd or lrs polyhedron", &["V-representation", "H-representation"]),
    ("VRML or Inventor", &["#VRML", "#Inventor", "#X3D"]),
    ("DXF", &["0\nSECTION", "0\r\nSECTION"]),
    ("a STEP model", &["ISO-10303"]),
    ("USD", &["#usda", "PXR-USDC"]),
    ("FBX", &["Kaydara FBX", "; FBX"]),
    ("binary glTF", &["glTF\x02"]),
    ("HDF5", &["\u{fffd}HDF"]),
    ("NetCDF", &["CDF\x01", "CDF\x02", "CDF\x05"]),
    ("Parquet", &["PAR1\x15"]),
    ("a MATLAB workspace", &["MATLAB 5.0 MAT", "MATLAB 7.3 MAT"]),
    ("a PNG picture", &["\u{fffd}PNG"]),
    ("a GIF picture", &["GIF87a", "GIF89a"]),
    ("PDF or PostScript", &["%PDF-", "%!PS"]),
    ("XML or HTML", &["<"]),
    ("JSON", &["{\"", "{}", "[[", "[{"]),
    ("a Git LFS pointer", &["version https://git-lfs"]),
    ("a Geomview command script", &["(geometry", "(progn", "(read", "(new-geometry"]),
];

pub(super) fn error(format: &str) -> Error {
    Error::Invalid(message!("the file is {format}; {READABLE}"))
}

/// Fails if a text starts as a known format does.
pub(super) fn refuse(text: &str) -> Result<()> {
    let mut code = Scanner::new(text);
    code.find_word();
    let packed: String = code.rest().chars().take(64).filter(|c| !c.is_whitespace()).collect();
    let starts = [text.trim_start(), code.rest(), if packed.starts_with(['{', '[']) { &packed } else { "" }];
    let fits = |signature: &&str| {
        starts.iter().any(|start| start.starts_with(signature) && !start.starts_with("<NA>"))
    };
    let known = SIGNATURES.iter().find(|(_, signatures)| signatures.iter().any(fits));
    known.map_or(Ok(()), |(format, _)| Err(error(format)))
}

/// Whether a word starts one of Geomview's other objects.
pub(super) fn is_geomview(word: &str) -> bool {
    let word = word.split(['{', '}']).next().unwrap_or_default();
    let has_prefixes = |name| {
        let prefix = word.strip_suffix(name);
        prefix.is_some_and(|prefix: &str| prefix.chars().all(|c| "UCNZSTuvn4".contains(c)))
    };
    ["MESH", "QUAD", "POLY", "BBP", "BBOX", "SPHERE"].into_iter().any(has_prefixes)
        || ["LIST", "INST", "TLIST", "GROUP", "DISCGRP", "appearance"].contains(&word)
        || Keyword::parse(word.trim_end_matches("_ST"), "BEZ").is_some()
}

/// Fails if what stands above some rows of numbers is no title, but the rest of a file with sections:
/// other numbers, or a keyword and the count of the rows.
pub(super) fn refuse_sections(preamble: &str, rows: usize) -> Result<()> {
    let lines = preamble
        .split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with(['#', '%']));
    let counts_rows = |line: &&str| {
        let mut words = line.split([' ', '\t']).filter(|word| !word.is_empty()).skip(1);
        words.next().is_some_and(|count| count.parse() == Ok(rows)) && words.next().is_none()
    };
    let is_list = |line: &&str| {
        let numbers = line.split([' ', '\t', ',', '/']).filter(|word| word.parse::<f64>().is_ok());
        !line.contains(char::is_alphabetic)
            && line.contains(' ')
            && !line.contains(':')
            && numbers.count() > 3
    };
    match lines.clone().next_back().filter(counts_rows).or_else(|| lines.clone().find(is_list)) {
        Some(line) => {
            Err(error(&format!("not a known format, nor a table with {} above its rows", quote(line))))
        }
        None => Ok(()),
    }
}

/// Fails at a list of TetGen or Triangle, whose first row counts the numbered rows below it.
pub(super) fn refuse_counted_rows(text: &str) -> Result<()> {
    let mut text = Scanner::new(text);
    text.find_word();
    let header: Option<Vec<usize>> = text.words().take(5).map(|word| word.parse().ok()).collect();
    let Some(&[count @ (3..), 2 | 3, _, 0 | 1]) = header.as_deref() else { return Ok(()) };
    let mut ids = std::iter::from_fn(|| {
        text.skip_line();
        text.find_word().then(|| text.peek().parse::<usize>().ok())
    });
    let Some(Some(first @ (0 | 1))) = ids.next() else { return Ok(()) };
    let is_counted = ids.eq((1..count).map(|row| Some(first + row)));
    if is_counted { Err(error("a list of TetGen or Triangle")) } else { Ok(()) }
}
