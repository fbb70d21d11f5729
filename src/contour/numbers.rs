//! Borrowed numbers of any type, read as f64.

use crate::error::{Error, Result};

/// A type of number that a [`Grid4`](super::Grid4) can borrow.
pub trait Sample: bytemuck::NoUninit {
    /// What NumPy calls it, without a byte order: `f4`, say.
    const KIND: &str;
}

macro_rules! samples {
    ($($number:ty: $kind:literal),+) => { $(impl Sample for $number { const KIND: &str = $kind; })+ };
}

samples!(bool: "b1", u8: "u1", u16: "u2", u32: "u4", u64: "u8", i8: "i1", i16: "i2", i32: "i4", i64: "i8");
samples!(f32: "f4", f64: "f8");

/// The loops are compiled for each type, and all else only once.
#[derive(Clone, Copy)]
pub(super) struct Numbers<'a> {
    pub bytes: &'a [u8],
    /// Of one number, in bytes.
    pub size: usize,
    /// A value is `slope * number + intercept`, if these are given.
    pub scaling: Option<[f64; 2]>,
    read_packed: fn(&[u8], &mut [f64]),
    read_each: fn(&[u8], &[usize], &mut [f64]),
}

impl<'a> Numbers<'a> {
    /// `kind` is NumPy's name of a type, with or without a byte order.
    pub fn new(bytes: &'a [u8], kind: &str) -> Result<Self> {
        let is_big = kind.starts_with('>') || (cfg!(target_endian = "big") && !kind.starts_with('<'));
        macro_rules! of {
            ($number:ty, $widen:expr) => {
                if is_big { of!($number, $widen, from_be_bytes) } else { of!($number, $widen, from_le_bytes) }
            };
            ($number:ty, $widen:expr, $decode:ident) => {
                Self {
                    bytes,
                    size: size_of::<$number>(),
                    scaling: None,
                    read_packed: |bytes, out| {
                        for (value, &number) in out.iter_mut().zip(bytes.as_chunks().0) {
                            *value = $widen(<$number>::$decode(number));
                        }
                    },
                    read_each: |bytes, offsets, out| {
                        for (value, &offset) in out.iter_mut().zip(offsets) {
                            *value = $widen(<$number>::$decode(bytes[offset..].as_chunks().0[0]));
                        }
                    },
                }
            };
        }
        Ok(match kind.trim_start_matches(['<', '>', '|', '=']) {
            "b1" | "u1" => of!(u8, f64::from),
            "u2" => of!(u16, f64::from),
            "u4" => of!(u32, f64::from),
            "u8" => of!(u64, |number| number as f64),
            "i1" => of!(i8, f64::from),
            "i2" => of!(i16, f64::from),
            "i4" => of!(i32, f64::from),
            "i8" => of!(i64, |number| number as f64),
            "f2" => of!(half::f16, f64::from),
            "f4" => of!(f32, f64::from),
            "f8" => of!(f64, f64::from),
            other => {
                let mend =
                    if other.starts_with('c') { "take its magnitude or its real part" } else { "convert it" };
                return Err(Error::Invalid(message!(
                    "the grid holds the type `{kind}`, and not integers or reals of up to 64 bits; {mend}"
                )));
            }
        })
    }

    /// Numbers that are `stride` bytes apart.
    pub fn read_run(&self, first: usize, stride: isize, out: &mut [f64]) {
        if stride == self.size as isize {
            (self.read_packed)(&self.bytes[first..], out);
            return self.scale(out);
        }
        const BATCH: usize = 32;
        for (start, out) in (0..).step_by(BATCH).zip(out.chunks_mut(BATCH)) {
            let offset = |step| first.wrapping_add_signed(stride.wrapping_mul(start + step as isize));
            self.read(&std::array::from_fn::<_, BATCH, _>(offset), out);
        }
    }

    /// The number at each offset.
    #[inline]
    pub fn read(&self, offsets: &[usize], out: &mut [f64]) {
        (self.read_each)(self.bytes, offsets, out);
        self.scale(out);
    }

    #[inline]
    fn scale(&self, out: &mut [f64]) {
        if let Some([slope, intercept]) = self.scaling {
            out.iter_mut().for_each(|value| *value = slope * *value + intercept);
        }
    }
}
