//! A table of vertices and one that goes with it, parted by `@`. The first byte chooses the options.

#![no_main]

use hyperslice::io::{Input, ReadOptions, read_model_from};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, tables)) = bytes.split_first() else { return };
    let mut tables = tables.splitn(2, |&byte| byte == b'@');
    let vertices = tables.next().unwrap_or_default();
    let side = Input::Memory { name: "side".into(), bytes: tables.next().unwrap_or_default().into() };

    let side_file = |role| (choice & 3 == role).then(|| side.clone());
    let columns = if choice & 16 == 0 { &[][..] } else { &["2", "y", "3", "1", "5"] };
    let options = ReadOptions {
        edges: side_file(0),
        tets: side_file(1),
        pentatopes: side_file(2),
        values: side_file(3),
        one_based: choice & 4 != 0,
        rescale: choice & 8 != 0,
        columns: columns.iter().map(|&name| name.into()).collect(),
        ..ReadOptions::default()
    };
    read_model_from(vertices, &options).ok();
});
