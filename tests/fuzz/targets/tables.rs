//! A table of vertices and one that goes with it, parted by `@`. The first byte chooses the options.

#![no_main]

use std::sync::LazyLock;

use hyperslice::io::{ReadOptions, read_model_from};
use tempfile::NamedTempFile;

static SIDE_FILE: LazyLock<NamedTempFile> = LazyLock::new(|| NamedTempFile::new().unwrap());

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, tables)) = bytes.split_first() else { return };
    let mut tables = tables.splitn(2, |&byte| byte == b'@');
    let vertices = tables.next().unwrap_or_default();
    std::fs::write(SIDE_FILE.path(), tables.next().unwrap_or_default()).unwrap();

    let side_file = |role| (choice & 3 == role).then(|| SIDE_FILE.path().to_owned());
    let columns = if choice & 16 == 0 { &[][..] } else { &["2", "y", "3", "1", "5"] };
    let options = ReadOptions {
        edges: side_file(0),
        tets: side_file(1),
        pentatopes: side_file(2),
        values: side_file(3),
        one_based: choice & 4 != 0,
        rescale: choice & 8 != 0,
        columns: columns.iter().map(|&name| name.into()).collect(),
        extrude: None,
    };
    read_model_from(vertices, &options).ok();
});
