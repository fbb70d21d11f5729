//! Where the bytes come from: memory, the disk, and a folder that paths start from.

use hyperslice::io::{ReadOptions, read_input, read_model};

use crate::support::*;

#[test]
fn memory_gives_what_a_file_does() {
    for (name, text) in fixtures() {
        let from_disk = read_model(fixture_path(&name), &ReadOptions::default()).unwrap();
        let from_memory = read_input(&in_memory(&name, text), &ReadOptions::default()).unwrap();
        assert_eq!(from_memory.mesh.data(), from_disk.mesh.data(), "{name}");
    }
    let array = in_memory("array", points_npy());
    assert_eq!(read_input(&array, &ReadOptions::default()).unwrap().mesh.vertices(), POINTS);
    assert_eq!(format!("{array:?}"), "Memory { name: \"array\", .. }");
    let options = ReadOptions { edges: Some(in_memory("links", "0 9\n")), ..ReadOptions::default() };
    assert_refused(read_input(&array, &options), &["links: line 1"]);
}

#[test]
fn paths_start_from_the_folder_and_a_column_wins_over_a_file() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in
        [("heat", "1\n2\n3\n4\n5\n"), ("links", "1 2\n"), ("wide", "a,b\n0,6\n0,7\n0,8\n0,9\n0,1\n")]
    {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let options = |values: &str| ReadOptions {
        edges: Some("links".into()),
        values: Some(values.into()),
        folder: folder.path().into(),
        one_based: true,
        ..ReadOptions::default()
    };
    let read = |values| read_model(fixture_path("points.csv"), &options(values));
    for (values, first) in [("heat", 20.5), ("./heat", 1.0), ("wide:b", 6.0)] {
        let data = read(values).unwrap().mesh.into_data();
        assert_eq!((data.values[0], data.edges), (first, vec![[0, 1]]), "{values}");
    }
    // Tests run in the crate's folder, which has this file.
    assert_refused(read("Cargo.toml"), &["there is no column `Cargo.toml`"]);
    assert_eq!(options("wide:b").files(), ["links", "wide"].map(|name| folder.path().join(name)));
    assert_eq!(options("x").files(), [folder.path().join("links")]);
}
