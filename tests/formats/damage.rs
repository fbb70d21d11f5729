//! Files that are cut short, scrambled, or that lie about their size.

use crate::support::*;

fn samples() -> Vec<(String, Vec<u8>)> {
    let binary = [("binary.stl".into(), binary_stl()), ("points.npy".into(), points_npy())];
    fixtures().into_iter().map(|(name, text)| (name, text.into_bytes())).chain(binary).collect()
}

#[test]
fn a_truncated_file_is_refused_or_is_a_part_of_the_whole() {
    for (name, bytes) in samples() {
        let whole = read(&bytes);
        let states_its_size = [".off", ".mesh", ".stl", ".npy"].iter().any(|kind| name.ends_with(kind));
        for length in 0..bytes.len() {
            let Ok(part) = try_read(&bytes[..length]) else { continue };
            if states_its_size {
                assert_eq!(part.counts(), whole.counts(), "{name} cut at {length}");
            } else {
                assert!(part.counts().vertices <= whole.counts().vertices, "{name} cut at {length}");
            }
        }
    }
}

#[test]
fn a_scrambled_file_is_a_mesh_or_a_short_message() {
    const PIECES: [&str; 14] =
        ["\n", " ", "#", ",", ";", "\"", "/", "-", ".", "0", "9", "4294967296", "1e999", "é"];
    let mut random = fastrand::Rng::with_seed(6);
    for (name, bytes) in samples() {
        let mut refused = 0;
        for _ in 0..1000 {
            let mut bytes = bytes.clone();
            for _ in 0..random.usize(1..4) {
                let start = random.usize(..bytes.len());
                let end = bytes.len().min(start + random.usize(..4));
                bytes.splice(start..end, PIECES[random.usize(..PIECES.len())].bytes());
            }
            match try_read(&bytes) {
                Ok(model) => assert_eq!(model.mesh.topology().unwrap().is_none(), model.mesh.is_wireframe()),
                Err(error) => {
                    assert!(error.to_string().len() < 400, "{name}: {error}");
                    refused += 1;
                }
            }
        }
        assert!(refused > 0, "{name}");
    }
}

/// Believing any of these would take terabytes, and so abort the test.
#[test]
fn a_count_beyond_the_file_is_refused_with_the_size_it_would_need() {
    let huge = "1000000000000";
    assert_refused(try_read(format!("4OFF\n{huge} 0 0 0\n0 0 0 0\n")), &["line 2", "8000000000000 bytes"]);
    assert_refused(try_read(format!("4OFF\n0 {huge} 0 0\n")), &["faces", "4000000000000 bytes"]);
    assert_refused(try_read(format!("4OFF\n0 0 0 {huge}\n")), &["cells", "4000000000000 bytes"]);
    assert_refused(try_read(format!("nOFF\n{huge} 1 0 0\n0\n")), &["2000000000000 bytes"]);
    assert_refused(try_read(format!("OFF\n1 1 0\n0 0 0\n{huge} 0 0 0\n")), &["line 4", "face 0"]);
    let mfem = fixture("pair.mesh");
    assert_refused(
        try_read(mfem.replace("elements\n2", &format!("elements\n{huge}"))),
        &["14000000000000 bytes"],
    );
    assert_refused(
        try_read(mfem.replace("vertices\n6", &format!("vertices\n{huge}"))),
        &["8000000000000 bytes"],
    );
    assert_refused(try_read(npy("'<f8'", false, &format!("{huge}, 4"), [0; 64])), &["32000000000000 bytes"]);
    assert_refused(try_read(npy("'<f8'", true, &format!("{huge}, {huge}"), [])), &["1e24 entries"]);
    assert_refused(try_read(npy("'<f8'", true, &format!("0, {huge}"), [])), &["65536 columns"]);
    assert_refused(try_read(b"\x93NUMPY\x02\x00\xff\xff\xff\xff{"), &["4294967295 bytes"]);
    assert_refused(try_read([&[0; 80][..], &[0xff; 54]].concat()), &["214748364834 bytes"]);
}

#[test]
fn other_formats_are_named_and_not_taken_for_tables() {
    assert_refused(try_read("ply\nformat ascii 1.0\nend_header\n1 2 3 4\n"), &["PLY"]);
    assert_refused(try_read("MeshVersionFormatted 2\nVertices\n1 2 3 4\n"), &["Medit"]);
    assert_refused(try_read(b"PK\x03\x04rest"), &[".npz"]);
    assert_refused(try_read(" \n"), &["empty"]);
    assert_refused(try_read("Dear reader,\nthere is nothing here.\n"), &["no rows of numbers"]);
}
