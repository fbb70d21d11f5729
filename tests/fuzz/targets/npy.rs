//! NumPy arrays: the first line of the input is the header, and the rest is the data.

#![no_main]

use hyperslice::io::{ReadOptions, read_model_from};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let header = bytes.iter().position(|&byte| byte == b'\n').map_or(bytes.len(), |end| end + 1);
    let file = [b"\x93NUMPY\x02\x00", &(header as u32).to_le_bytes()[..], bytes].concat();
    read_model_from(&file[..], &ReadOptions::default()).ok();
});
