//! Work that does not fit is refused with its size.

use std::process::Command;

#[test]
fn the_command_names_what_it_has_no_memory_for() {
    let folder = tempfile::tempdir().unwrap();
    for (arguments, work) in [
        ("info lattice:100", "lattice:100"),
        ("info hypercube:24", "hypercube:24"),
        ("info hypersphere:60", "whether the mesh is closed"),
        ("slice hypersphere:72 --at 0.1 -o o.csv", "edges"),
        // A still is drawn unsorted, and fits.
        ("render lattice:50 --spin xw=9 --frames 0..2 --backend cpu -o f_%d.png", "clustering"),
        ("slice duoprism:1500,1500 --raw --backend cpu -o o.obj", "filling"),
        ("render tesseract --size 16000x16000 --backend cpu -o o.png", "16000x16000"),
    ] {
        let output = Command::new("sh")
            .args([
                "-c",
                &format!("ulimit -v 950000 && exec \"$0\" {arguments}"),
                env!("CARGO_BIN_EXE_hyperslice"),
            ])
            .env("RAYON_NUM_THREADS", "2")
            .current_dir(&folder)
            .output()
            .unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(1), "{arguments}: {message}");
        assert!(
            message.contains(&format!("{work} ")) && message.contains("iB of memory"),
            "{arguments}: {message}"
        );
    }
}
