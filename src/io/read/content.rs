//! From a stream to bytes, and from bytes to text.

use std::borrow::Cow;
use std::io::Read;

use crate::error::{Result, ensure};
use crate::progress::Meter;

pub(super) const NPY_MAGIC: &[u8] = b"\x93NUMPY";

pub(super) enum Content<'a> {
    /// A NumPy array, read up to the end of its magic word.
    Npy(&'a mut dyn Read),
    /// All of any other file.
    Bytes(Cow<'a, [u8]>),
}

impl<'a> Content<'a> {
    /// `size` is 0 if it is not known.
    pub fn of_stream(stream: &'a mut dyn Read, size: u64) -> Result<Self> {
        const BLOCK: u64 = 1 << 24;
        let mut bytes = Vec::new();
        stream.take(NPY_MAGIC.len() as u64).read_to_end(&mut bytes)?;
        if bytes == NPY_MAGIC {
            return Ok(Self::Npy(stream));
        }
        refuse_archive(&bytes)?;
        bytes.reserve_exact(size as usize);
        let meter = Meter::start("reading", size);
        while let length @ 1.. = stream.take(BLOCK).read_to_end(&mut bytes)? {
            meter.advance(length as u64);
        }
        Ok(Self::Bytes(bytes.into()))
    }

    pub fn of_memory(bytes: &'a mut &[u8]) -> Result<Self> {
        refuse_archive(bytes)?;
        let Some(array) = bytes.strip_prefix(NPY_MAGIC) else { return Ok(Self::Bytes((*bytes).into())) };
        *bytes = array;
        Ok(Self::Npy(bytes))
    }
}

fn refuse_archive(start: &[u8]) -> Result<()> {
    for (magic, kind) in
        [(&b"PK\x03\x04"[..], "a zip archive, as .npz and .xlsx are"), (b"\x1f\x8b", "gzipped")]
    {
        ensure!(
            !start.starts_with(magic),
            Invalid,
            "the file is {kind}; unpack it, or save it as .npy or CSV"
        );
    }
    Ok(())
}

pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    ensure!(!text.trim_start().is_empty(), Invalid, "the file is empty");
    Ok(text)
}
