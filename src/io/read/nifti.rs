//! NIfTI volumes in one file. The library reads the header of version 1, and the samples are used where they lie.

use std::borrow::Cow;

use glam::{DMat3, DMat4, DQuat, DVec3, DVec4};
use nifti::{Endianness, NiftiHeader};

use super::model::Format;
use super::samples::{Samples, Storage, fortran_strides};
use crate::error::{Error, Result, ensure};
use crate::math::Affine4;

/// What both versions say, under the standard's names.
struct Header {
    is_big_endian: bool,
    datatype: i16,
    dim: [i64; 8],
    pixdim: [f64; 8],
    vox_offset: f64,
    scaling: [f64; 2],
    toffset: f64,
    xyzt_units: u8,
    /// The quaternion's b, c and d, and the offset.
    qform: Option<[f64; 6]>,
    sform: Option<[[f64; 4]; 3]>,
}

pub(super) fn read(bytes: Cow<'_, [u8]>, version: u32) -> Result<Samples<'_>> {
    let header = if version == 1 { Header::of_version_1(&bytes)? } else { Header::of_version_2(&bytes)? };
    let Header { dim, datatype, vox_offset, .. } = header;
    ensure!((1..=7).contains(&dim[0]), Invalid, "the NIfTI header is damaged: it counts {} axes", dim[0]);
    let sides = &dim[1..=dim[0] as usize];
    ensure!(
        sides.len() >= 4 && sides[3] > 1 && sides[4..].iter().all(|&side| side == 1),
        Invalid,
        "the image has shape {sides:?}, but a grid is a series of volumes with one number a voxel"
    );
    let (letter, size) = match datatype {
        2 => ('u', 1),
        4 => ('i', 2),
        8 => ('i', 4),
        16 => ('f', 4),
        64 => ('f', 8),
        256 => ('i', 1),
        512 => ('u', 2),
        768 => ('u', 4),
        1024 => ('i', 8),
        1280 => ('u', 8),
        _ => {
            return Err(Error::Invalid(message!(
                "the NIfTI datatype is {datatype}, and not an integer or a real of up to 64 bits"
            )));
        }
    };
    let shape = [0, 1, 2, 3].map(|axis| usize::try_from(sides[axis]).unwrap_or(0));
    // Some writers leave the offset at zero.
    let first = (vox_offset as usize).max(if version == 1 { 352 } else { 544 });
    let [slope, intercept] = header.scaling.map(|number| if number.is_finite() { number } else { 0.0 });
    Ok(Samples {
        format: Format::Nifti(version),
        kind: format!("{}{letter}{size}", if header.is_big_endian { '>' } else { '<' }),
        shape,
        first,
        strides: fortran_strides(shape, size),
        placement: Some(header.placement()),
        axis_names: header.axis_names(),
        scaling: if slope == 0.0 { [1.0, 0.0] } else { [slope, intercept] },
        storage: Storage::Bytes(bytes),
    })
}

impl Header {
    fn of_version_1(bytes: &[u8]) -> Result<Self> {
        let damaged = |error| Error::Invalid(message!("the NIfTI header is damaged").caused_by(error));
        let own = NiftiHeader::from_reader(bytes).map_err(damaged)?;
        ensure!(
            own.magic == *b"n+1\0",
            Invalid,
            "this NIfTI header has its samples in an .img file; save the two as one .nii"
        );
        // A repetition time of 0.7 is that and not 0.699999988, so a multiple that someone types is a time step.
        let as_typed = |number: f32| number.to_string().parse().unwrap_or(f64::NAN);
        let qform =
            [own.quatern_b, own.quatern_c, own.quatern_d, own.quatern_x, own.quatern_y, own.quatern_z];
        Ok(Self {
            is_big_endian: own.endianness == Endianness::Big,
            datatype: own.datatype,
            dim: own.dim.map(i64::from),
            pixdim: own.pixdim.map(as_typed),
            vox_offset: own.vox_offset.into(),
            scaling: [own.scl_slope, own.scl_inter].map(f64::from),
            toffset: as_typed(own.toffset),
            xyzt_units: own.xyzt_units,
            qform: (own.qform_code > 0).then(|| qform.map(f64::from)),
            sform: (own.sform_code > 0)
                .then(|| [own.srow_x, own.srow_y, own.srow_z].map(|row| row.map(f64::from))),
        })
    }

    /// The same fields in 64 bits, which the library does not read.
    fn of_version_2(bytes: &[u8]) -> Result<Self> {
        ensure!(bytes.len() >= 540, Invalid, "the file ends within its NIfTI header");
        let is_big_endian = bytes[0] == 0;
        let bits = |at: usize, size: usize| {
            let (field, push) =
                (bytes[at..at + size].iter(), |bits: u64, &byte: &u8| bits << 8 | u64::from(byte));
            if is_big_endian { field.fold(0, push) } else { field.rfold(0, push) }
        };
        let real = |at: usize| f64::from_bits(bits(at, 8));
        Ok(Self {
            is_big_endian,
            datatype: bits(12, 2) as i16,
            dim: std::array::from_fn(|axis| bits(16 + 8 * axis, 8) as i64),
            pixdim: std::array::from_fn(|axis| real(104 + 8 * axis)),
            vox_offset: bits(168, 8) as f64,
            scaling: [176, 184].map(real),
            toffset: real(216),
            xyzt_units: bits(500, 4) as u8,
            qform: (bits(344, 4) as i32 > 0).then(|| std::array::from_fn(|part| real(352 + 8 * part))),
            sform: (bits(348, 4) as i32 > 0)
                .then(|| [400, 432, 464].map(|row| [0, 8, 16, 24].map(|at| real(row + at)))),
        })
    }

    fn axis_names(&self) -> Vec<String> {
        let length = ["", " (m)", " (mm)", " (µm)"].get(usize::from(self.xyzt_units & 7)).unwrap_or(&"");
        let last =
            ["w", "t (s)", "t (ms)", "t (µs)"].get(usize::from(self.xyzt_units >> 3 & 7)).unwrap_or(&"w");
        let names = ["x", "y", "z"].map(|axis| format!("{axis}{length}")).into_iter();
        names.chain([last.to_string()]).filter(|_| self.xyzt_units != 0).collect()
    }

    /// By the sform, else the qform, else the sizes of a voxel alone.
    fn placement(&self) -> Affine4 {
        let [x, y, z, step] =
            [1, 2, 3, 4].map(|axis| self.pixdim[axis].abs()).map(|size| if size > 0.0 { size } else { 1.0 });
        let (matrix, offset) = match (self.sform, self.qform) {
            (Some(rows), _) => {
                let [x, y, z, offset] = [0, 1, 2, 3].map(|column| DVec3::from(rows.map(|row| row[column])));
                (DMat3::from_cols(x, y, z), offset)
            }
            (None, Some([b, c, d, offset @ ..])) => {
                // At a half turn, only rounding is left of the quaternion's first part.
                let rest = 1.0 - (b * b + c * c + d * d);
                let turn = DQuat::from_xyzw(
                    b,
                    c,
                    d,
                    if rest < 3.0 * f64::from(f32::EPSILON) { 0.0 } else { rest.sqrt() },
                );
                let sizes = DVec3::new(x, y, if self.pixdim[0] < 0.0 { -z } else { z });
                (DMat3::from_quat(turn.normalize()) * DMat3::from_diagonal(sizes), offset.into())
            }
            (None, None) => (DMat3::from_diagonal(DVec3::new(x, y, z)), DVec3::ZERO),
        };
        Affine4 {
            matrix: DMat4 { w_axis: DVec4::W * step, ..DMat4::from_mat3(matrix) },
            offset: offset.extend(self.toffset),
        }
    }
}
