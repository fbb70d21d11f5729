//! From a stream to bytes, and from bytes to text.

use std::borrow::Cow;
use std::io::Read;

use flate2::read::MultiGzDecoder;

use super::array::Array;
use crate::error::{Result, ensure};
use crate::memory::{bytes_of, ensure_room};
use crate::progress::Meter;

pub(super) const NPY_MAGIC: &[u8] = b"\x93NUMPY";
const GZIP_MAGIC: &[u8] = b"\x1f\x8b";

pub(super) enum Content<'a> {
    Array(ArraySource<'a>),
    /// All of any other file.
    Bytes(Cow<'a, [u8]>),
}

pub(super) enum ArraySource<'a> {
    /// A NumPy file, read up to the end of its magic word.
    Npy(&'a mut dyn Read),
    Memory(&'a Array),
}

impl<'a> Content<'a> {
    /// `size` is 0 if it is not known.
    pub fn of_stream(stream: &'a mut dyn Read, size: u64) -> Result<Self> {
        let mut bytes = Vec::new();
        stream.take(NPY_MAGIC.len() as u64).read_to_end(&mut bytes)?;
        if bytes == NPY_MAGIC {
            return Ok(Self::Array(ArraySource::Npy(stream)));
        }
        if bytes.starts_with(GZIP_MAGIC) {
            return Self::of_gzip(bytes.chain(stream));
        }
        Self::of_rest(bytes, stream, size)
    }

    /// Only NIfTI is read from that.
    fn of_gzip(stream: impl Read) -> Result<Self> {
        let (mut plain, mut start) = (MultiGzDecoder::new(stream), Vec::new());
        let is_nifti =
            (&mut plain).take(348).read_to_end(&mut start).is_ok() && nifti_version(&start).is_some();
        ensure!(
            is_nifti,
            Invalid,
            "the file is gzipped, and not NIfTI; unpack it, or save it as .npy or CSV"
        );
        Self::of_rest(start, &mut plain, 0)
    }

    fn of_rest(mut bytes: Vec<u8>, stream: &mut dyn Read, size: u64) -> Result<Self> {
        const BLOCK: u64 = 1 << 24;
        reserve(&mut bytes, usize::try_from(size).unwrap_or(usize::MAX))?;
        let meter = Meter::start("reading", size);
        while let length @ 1.. = stream.take(BLOCK).read_to_end(&mut bytes)? {
            meter.advance(length as u64);
            if size == 0 && length as u64 == BLOCK {
                reserve(&mut bytes, length)?;
            }
        }
        Ok(Self::Bytes(bytes.into()))
    }

    pub fn of_memory(bytes: &'a mut &[u8]) -> Result<Self> {
        if bytes.starts_with(GZIP_MAGIC) {
            return Self::of_gzip(*bytes);
        }
        let Some(array) = bytes.strip_prefix(NPY_MAGIC) else { return Ok(Self::Bytes((*bytes).into())) };
        *bytes = array;
        Ok(Self::Array(ArraySource::Npy(bytes)))
    }
}

/// If the bytes start with a NIfTI header.
pub(super) fn nifti_version(bytes: &[u8]) -> Option<u32> {
    let has = |at: usize, magic: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(magic));
    let is_sized = |size: u32| has(0, &size.to_le_bytes()) || has(0, &size.to_be_bytes());
    match () {
        () if is_sized(348) && (has(344, b"n+1\0") || has(344, b"ni1\0")) => Some(1),
        () if is_sized(540) && has(4, b"n+2\0") => Some(2),
        () => None,
    }
}

/// Makes room for `more` items, or says how much memory that would take.
pub(super) fn reserve<T>(list: &mut Vec<T>, more: usize) -> Result<()> {
    if list.capacity() - list.len() < more {
        let more = more.max(list.len() / 2);
        ensure_room(bytes_of::<T>(more), "reading the file")?;
        list.reserve_exact(more);
    }
    Ok(())
}

pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let text = text_of(bytes)?;
    ensure!(!text.trim_start().is_empty(), Invalid, "the file is empty");
    Ok(text)
}

/// UTF-8, or UTF-16 after its byte order mark. What is malformed becomes U+FFFD.
pub(crate) fn text_of(bytes: &[u8]) -> Result<Cow<'_, str>> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    if let Ok(text) = str::from_utf8(bytes) {
        return Ok(text.into());
    }
    ensure_room(bytes_of::<[u8; 3]>(bytes.len()), "decoding the text")?;
    let (unit, rest): (fn([u8; 2]) -> u16, _) = match bytes {
        [0xff, 0xfe, rest @ ..] => (u16::from_le_bytes, rest),
        [0xfe, 0xff, rest @ ..] => (u16::from_be_bytes, rest),
        _ => return Ok(String::from_utf8_lossy(bytes)),
    };
    let (pairs, odd) = rest.as_chunks();
    let letters = char::decode_utf16(pairs.iter().map(|&pair| unit(pair))).map(Result::ok);
    let letters = letters.chain(odd.iter().map(|_| None));
    Ok(letters.map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)).collect::<String>().into())
}
