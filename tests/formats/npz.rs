//! Archives as NumPy's `savez` and `savez_compressed` wrote them.

use std::path::PathBuf;

use hyperslice::io::{Input, ReadOptions, SceneFile, read_input, read_model};

use crate::support::*;

fn path(name: &str) -> PathBuf {
    fixture_path("../archives").join(name)
}

#[test]
fn an_array_of_an_archive_serves_wherever_a_table_does() {
    for archive in ["stored.npz", "compressed.npz"] {
        let bytes = std::fs::read(path(archive)).unwrap();
        let on_disk = |name: &str| Input::from(path(&format!("{archive}:{name}")));
        let held = |name: &str| in_memory(&format!("host:80/{archive}:{name}"), &bytes);
        for input in [&on_disk as &dyn Fn(&str) -> Input, &held] {
            let options = ReadOptions {
                edges: Some(input("links")),
                values: Some(input("kind,heat")),
                ..Default::default()
            };
            let model = read_input(&input("points"), &options).unwrap();
            let data = model.mesh.data();
            assert_eq!((&data.vertices[..], &data.edges[..]), (&POINTS[..], &[[0, 1], [4, 2]][..]));
            assert_eq!((model.value_name.as_deref(), data.classes.concat()), (Some("kind"), "abc".into()));
            assert_eq!((&data.fields[0].name[..], data.fields[0].values[4]), ("heat", 5.0));
            let options = ReadOptions { values: Some(input("points:3")), ..Default::default() };
            assert_eq!(read_input(&input("points.npy"), &options).unwrap().mesh.data().values[3], 3.5);
        }
        assert_eq!(SceneFile::of(on_disk("points")).inputs(), [path(archive)]);
    }
}

#[test]
fn only_a_lone_array_needs_no_name() {
    let open = |name| read_model(path(name), &ReadOptions::default());
    assert_eq!(open("single.npz").unwrap().mesh.vertices(), POINTS);
    assert_eq!(read(std::fs::read(path("single.npz")).unwrap()).mesh.vertices(), POINTS);
    assert_refused(open("stored.npz"), &["several arrays", "`points`, `links`, `heat`, `kind`"]);
    assert_refused(open("stored.npz:spots"), &["no array `spots`", "`points`"]);
    assert_refused(open("../fixtures/plain.txt:points"), &["only an .npz"]);
}

#[test]
fn a_damaged_archive_is_refused_or_gives_the_same_points() {
    for archive in ["stored.npz", "compressed.npz"] {
        let whole = std::fs::read(path(archive)).unwrap();
        for at in 4..whole.len() {
            let mut changed = whole.clone();
            changed[at] ^= 0x10;
            for bytes in [&whole[..at], &changed] {
                let model = read_input(&in_memory("data.npz:points", bytes), &ReadOptions::default());
                assert!(model.ok().is_none_or(|model| model.mesh.vertices() == POINTS), "{archive} at {at}");
            }
        }
    }
}
