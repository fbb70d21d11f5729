//! Any file, through whichever reader its content chooses. Seed it with `tests/formats/fixtures`.

#![no_main]

use hyperslice::io::{ReadOptions, read_model_from};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(model) = read_model_from(bytes, &ReadOptions::default()) {
        model.counts();
        model.mesh.topology().unwrap();
    }
});
