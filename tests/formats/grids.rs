//! Grids in arrays and in NIfTI files.

use std::io::Write;
use std::sync::Arc;

use hyperslice::glam::{DVec3, DVec4, dvec3, dvec4};
use hyperslice::io::{Array, Format, Model, ReadOptions, read_input, read_model_from};
use hyperslice::{Contours, Grid4, Result};

use crate::support::*;

const SHAPE: [usize; 4] = [5, 4, 3, 2];

/// Linear, so that every vertex of a level set can be checked.
fn field([x, y, z, w]: [usize; 4]) -> u8 {
    (x + 2 * y + 3 * z + 5 * w) as u8
}

fn exact(index: DVec4) -> f64 {
    index.dot(dvec4(1.0, 2.0, 3.0, 5.0))
}

/// With the axes in this order from the slowest to the fastest.
fn samples(order: [usize; 4]) -> impl Iterator<Item = u8> {
    (0..SHAPE.iter().product()).map(move |mut rest: usize| {
        let mut point = [0; 4];
        for &axis in order.iter().rev() {
            (point[axis], rest) = (rest % SHAPE[axis], rest / SHAPE[axis]);
        }
        field(point)
    })
}

fn plain() -> Vec<u8> {
    npy("'|u1'", false, "5, 4, 3, 2", samples([0, 1, 2, 3]))
}

fn at(level: f64) -> ReadOptions {
    ReadOptions { contours: Contours::at(level), ..ReadOptions::default() }
}

fn read_as(file: &[u8], options: ReadOptions) -> Result<Model> {
    read_model_from(file, &options)
}

/// The tetrahedra by their positions, in an order that does not depend on that of the samples in memory.
fn geometry(model: &Model) -> Vec<[[u64; 4]; 4]> {
    let place = |corner: u32| model.mesh.vertices()[corner as usize].to_array().map(f64::to_bits);
    let mut all: Vec<_> = model.mesh.data().tetrahedra.iter().map(|corners| corners.map(place)).collect();
    all.sort_unstable();
    all
}

#[test]
fn every_type_order_and_layout_gives_the_same_level_set() {
    let model = read_as(&plain(), at(7.5)).unwrap();
    assert!(
        model.mesh.cell_count() > 50
            && model.mesh.vertices().iter().all(|&vertex| (exact(vertex) - 7.5).abs() < 1e-12)
    );
    let expected = geometry(&model);
    macro_rules! check {
        ($($kind:literal $number:ty),+) => {$(
            let little = samples([0, 1, 2, 3]).flat_map(|value| (value as $number).to_le_bytes());
            let big = samples([3, 2, 1, 0]).flat_map(|value| (value as $number).to_be_bytes());
            let shape = "5, 4, 3, 2";
            for file in [npy(concat!("'<", $kind, "'"), false, shape, little), npy(concat!("'>", $kind, "'"), true, shape, big)] {
                assert_eq!(geometry(&read_as(&file, at(7.5)).unwrap()), expected, $kind);
            }
        )+};
    }
    check!("i1" i8, "i2" i16, "i4" i32, "i8" i64, "u2" u16, "u4" u32, "u8" u64, "f4" f32, "f8" f64);
    let halves = samples([0, 1, 2, 3]).flat_map(|value| half::f16::from(value).to_le_bytes());
    assert_eq!(geometry(&read_as(&npy("'<f2'", false, "5, 4, 3, 2", halves), at(7.5)).unwrap()), expected);

    for (layout, shape, order) in [("tzyx", "2, 3, 4, 5", [3, 2, 1, 0]), ("ywxz", "4, 2, 5, 3", [1, 3, 0, 2])]
    {
        let options = ReadOptions { layout: Some(layout.parse().unwrap()), ..at(7.5) };
        let model = read_as(&npy("'|u1'", false, shape, samples(order)), options).unwrap();
        assert_eq!((geometry(&model), model.grid.unwrap().shape), (expected.clone(), SHAPE));
    }

    // Backward in memory, and every other number of it.
    let mut spread: Vec<i16> = samples([0, 1, 2, 3]).flat_map(|value| [-99, value.into()]).collect();
    spread.reverse();
    let array =
        Array::strided("view", "<i2", &[(5, -96), (4, -24), (3, -8), (2, -4)], Arc::new(spread)).unwrap();
    assert_eq!(geometry(&read_input(&array.into(), &at(7.5)).unwrap()), expected);
}

#[test]
fn spacing_and_origin_go_by_axis_whatever_the_layout() {
    let (spacing, origin) = (dvec4(0.5, -2.0, 1e-3, 3600.0), dvec4(10.0, 0.0, -5.0, 1.7e9));
    let options = ReadOptions {
        layout: Some("tzyx".parse().unwrap()),
        spacing: Some(spacing),
        origin: Some(origin),
        ..at(7.5)
    };
    let model = read_as(&npy("'|u1'", false, "2, 3, 4, 5", samples([3, 2, 1, 0])), options).unwrap();
    assert!(model.warnings.is_empty() && model.mesh.cell_count() > 50);
    assert!(
        model.mesh.vertices().iter().all(|vertex| (exact((vertex - origin) / spacing) - 7.5).abs() < 1e-8)
    );
}

#[test]
fn a_second_grid_gives_values_or_classes() {
    let along_x = npy("'|u1'", true, "5, 4, 3, 2", (0..120).map(|index| index % 5 * 10));
    let options = ReadOptions { values: Some(in_memory("heat.npy", along_x)), ..at(7.5) };
    let model = read_as(&plain(), options.clone()).unwrap();
    assert_eq!((model.value_name.as_deref(), model.mesh.value_range()), (Some("heat"), Some([0.0, 40.0])));
    assert!(
        model
            .mesh
            .vertices()
            .iter()
            .zip(&model.mesh.data().values)
            .all(|(at, value)| (10.0 * at.x - value).abs() < 1e-12)
    );
    let labelled = read_as(&plain(), ReadOptions { classes: true, ..options }).unwrap();
    assert_eq!(labelled.mesh.data().classes, ["0", "10", "20", "30", "40"]);
}

#[test]
fn what_is_assumed_or_not_there_is_said() {
    let model = read(plain());
    assert_warned(
        &model,
        &format!("the level is {}; --iso", model.grid.as_ref().unwrap().contours.levels[0]),
    );
    assert_warned(
        &read_as(&plain(), at(99.0)).unwrap(),
        "no level set at 99: the values run from 0.0 to 21.0",
    );
    let contours = Contours { plane: Some("x=9".parse().unwrap()), levels: Vec::new() };
    assert_warned(&read_as(&plain(), ReadOptions { contours, ..at(0.0) }).unwrap(), "--plane x=9.0 misses");
    assert_warned(&read(npy("'|u1'", false, "2, 4, 4, 4", 0..128)), "--layout tzyx");
}

#[test]
fn faulty_grids_and_options_are_refused() {
    assert_refused(try_read(npy("'|u1'", false, "5, 4, 6, 1", 0..120)), &["at least 2 samples"]);
    assert_refused(try_read(npy("'<c8'", false, "2, 2, 2, 2", 0..128)), &["<c8", "magnitude"]);
    assert_refused(try_read(npy("'|u1'", false, "2, 2, 2, 2", [7; 16])), &["every sample", "7"]);
    assert_refused(try_read(npy("'<f4'", false, "2, 2, 2, 2", [0xff; 64])), &["no data"]);
    assert_refused(try_read(npy("'<f8'", false, "500, 500, 500, 500", [0; 8])), &["only 8 follow"]);
    assert_refused(
        read_as(&plain(), ReadOptions { spacing: Some(DVec4::X), ..at(1.0) }),
        &["spacing", "zero"],
    );
    assert_refused(
        read_as(&plain(), ReadOptions { origin: Some(DVec4::W * 1e18), ..at(1.0) }),
        &["rounding"],
    );
    assert_refused(read_as(&plain(), ReadOptions { one_based: true, ..at(1.0) }), &["this is a grid"]);
    let other = Some(in_memory("other", npy("'|u1'", false, "2, 3, 4, 5", 0..120)));
    assert_refused(
        read_as(&plain(), ReadOptions { values: other, ..at(1.0) }),
        &["[5, 4, 3, 2]", "[2, 3, 4, 5]"],
    );
    assert_refused(read_as(&points_npy(), at(1.0)), &["--iso is for grids"]);
    let spaced = ReadOptions { spacing: Some(DVec4::ONE), ..ReadOptions::default() };
    assert_refused(read_as(&points_npy(), spaced), &["--spacing is for grids"]);
    assert_refused(Grid4::from_bytes(&[0; 16], "u1", [2; 4], 0, [8, 4, 2, -1]), &["needs bytes -1 to"]);
    assert_refused(Grid4::new(&[0u8; 15], [2; 4]), &["needs 16 samples"]);
    assert_refused("xyzz".parse::<hyperslice::Layout>(), &["xyzz"]);
    assert_refused("0,0,0,0,1".parse::<hyperslice::CutPlane>(), &["not zero"]);
}

/// A NIfTI file of 16-bit samples, written from the standard's tables of offsets. The values are twice the samples
/// less 3, a voxel is 2 × 3 × 4, and the times are 5 and 5.7.
fn nifti(version: usize, is_big: bool, [qform, sform]: [i64; 2]) -> Vec<u8> {
    let pick = |first: usize, second: usize| if version == 1 { first } else { second };
    let mut file = vec![0; pick(352, 544)];
    let mut put = |at: usize, size: usize, bits: u64| {
        file[at..at + size].copy_from_slice(&bits.to_le_bytes()[..size]);
        if is_big {
            file[at..at + size].reverse();
        }
    };
    put(0, 4, pick(348, 540) as u64);
    put(pick(70, 12), 2, 4);
    put(pick(108, 168), pick(4, 8), pick(352f32.to_bits() as usize, 544) as u64);
    put(pick(123, 500), pick(1, 4), 2 + 16);
    put(pick(252, 344), pick(2, 4), qform as u64);
    put(pick(254, 348), pick(2, 4), sform as u64);
    for (axis, side) in [4, 5, 4, 3, 2, 1, 1, 1].into_iter().enumerate() {
        put(pick(40, 16) + axis * pick(2, 8), pick(2, 8), side);
    }
    let quarter_turn_about_z = [0.0, 0.0, 0.5f64.sqrt(), 10.0, 20.0, 30.0];
    let sheared = [-2.0, 0.5, 0.0, 90.0, 0.0, 3.0, 0.0, -126.0, 0.0, 1.0, 4.0, -72.0];
    for (at, reals) in [
        (pick(76, 104), &[-1.0, 2.0, 3.0, 4.0, 0.7][..]),
        (pick(112, 176), &[2.0, -3.0]),
        (pick(136, 216), &[5.0]),
        (pick(256, 352), &quarter_turn_about_z),
        (pick(280, 400), &sheared),
    ] {
        for (place, &real) in reals.iter().enumerate() {
            put(
                at + place * pick(4, 8),
                pick(4, 8),
                if version == 1 { (real as f32).to_bits().into() } else { real.to_bits() },
            );
        }
    }
    file[pick(344, 4)..][..3].copy_from_slice(format!("n+{version}").as_bytes());
    file.extend(samples([3, 2, 1, 0]).flat_map(|value| if is_big { [0, value] } else { [value, 0] }));
    file
}

fn gzipped(file: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(file).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn nifti_gives_its_spacing_scaling_and_orientation() {
    let indices = read_as(&npy("'|u1'", true, "5, 4, 3, 2", samples([3, 2, 1, 0])), at(7.5)).unwrap();
    let by_sform: fn(DVec4) -> DVec3 =
        |p| dvec3(90.0 - 2.0 * p.x + 0.5 * p.y, 3.0 * p.y - 126.0, p.y + 4.0 * p.z - 72.0);
    let by_qform: fn(DVec4) -> DVec3 = |p| dvec3(10.0 - 3.0 * p.y, 20.0 + 2.0 * p.x, 30.0 - 4.0 * p.z);
    let by_sizes: fn(DVec4) -> DVec3 = |p| dvec3(2.0 * p.x, 3.0 * p.y, 4.0 * p.z);
    for (codes, place) in [([1, 2], by_sform), ([1, 0], by_qform), ([0, 0], by_sizes)] {
        for (version, is_big) in [(1, false), (1, true), (2, false), (2, true)] {
            let file = nifti(version, is_big, codes);
            for model in [read_as(&file, at(12.0)), read_input(&in_memory("scan", gzipped(&file)), &at(12.0))]
            {
                let model = model.unwrap();
                assert_eq!((model.format, model.counts()), (Format::Nifti(version as u32), indices.counts()));
                assert_eq!(model.mesh.bounds().max.w, 5.7);
                assert_eq!(model.axis_names, ["x (mm)", "y (mm)", "z (mm)", "t (ms)"]);
                for (vertex, &index) in model.mesh.vertices().iter().zip(indices.mesh.vertices()) {
                    assert!(
                        vertex.abs_diff_eq(place(index).extend(5.0 + 0.7 * index.w), 1e-5),
                        "{codes:?}: {vertex}"
                    );
                }
            }
        }
    }
}

#[test]
fn damaged_nifti_is_refused_and_never_panics() {
    for file in [nifti(1, false, [1, 0]), nifti(2, true, [0, 1])] {
        let packed = gzipped(&file);
        assert!((0..file.len()).all(|length| read_as(&file[..length], at(12.0)).is_err()));
        assert!((0..packed.len()).all(|length| read_as(&packed[..length], at(12.0)).is_err()));
        for (place, byte) in (0..file.len() - 240).flat_map(|place| [(place, 0x7f), (place, 0xff)]) {
            let mut changed = file.clone();
            changed[place] = byte;
            if let Ok(model) = read_as(&changed, at(12.0)) {
                assert!(
                    model.mesh.data().normals.iter().all(|normal| normal.is_normalized()),
                    "byte {place}"
                );
            }
        }
    }
    let mut volume = nifti(1, false, [0, 0]);
    volume[40] = 3;
    assert_refused(try_read(volume), &["[5, 4, 3]", "series of volumes"]);
    assert_refused(try_read(gzipped(b"0,0,0,0\n")), &["gzipped", "unpack"]);
}

fn colored(name: &str, kind: &str, bytes: impl IntoIterator<Item = u8>) -> Result<Model> {
    let values = Some(in_memory(name, npy(kind, true, "5, 4, 3, 2", bytes)));
    read_as(&plain(), ReadOptions { values, ..at(7.5) })
}

#[test]
fn a_boolean_grid_gives_classes() {
    let model = colored("mask.npy", "'|b1'", (0..120).map(|index| u8::from(index % 5 >= 2))).unwrap();
    let data = model.mesh.data();
    assert_eq!(data.classes, ["False", "True"]);
    let mut clear = data.vertices.iter().zip(&data.values).filter(|(at, _)| (at.x - 1.5).abs() > 1e-6);
    assert!(clear.all(|(at, &value)| value == f64::from(at.x > 1.5)));
}

#[test]
fn the_values_of_a_grid_are_checked_as_those_of_a_table() {
    let gaps = |from: u8| {
        (0..120).flat_map(move |index| if index % 5 >= from { f32::NAN } else { 1.0 }.to_le_bytes())
    };
    assert_warned(&colored("heat.npy", "'<f4'", gaps(3)).unwrap(), "no value for");
    assert_refused(colored("heat.npy", "'<f4'", gaps(0)), &["every value is missing"]);
    assert_refused(colored("heat.npy:red", "'<f4'", gaps(5)), &["no column `red`"]);
}

#[test]
fn rescale_takes_the_whole_grid_to_the_unit_cube() {
    let model = read_as(&plain(), ReadOptions { rescale: true, ..at(2.5) }).unwrap();
    let index = |vertex: &DVec4| (vertex + 1.0) * dvec4(2.0, 1.5, 1.0, 0.5);
    assert!(model.mesh.cell_count() > 0);
    assert!(model.mesh.vertices().iter().all(|vertex| (exact(index(vertex)) - 2.5).abs() < 1e-9));
}

#[test]
fn a_scan_that_colours_another_is_read_where_its_voxels_lie() {
    let scan = nifti(1, false, [0, 1]);
    let with_sform = |mut file: Vec<u8>, sform: [f32; 12]| {
        file[280..328].copy_from_slice(&sform.map(f32::to_le_bytes).concat());
        read_as(&scan, ReadOptions { values: Some(in_memory("other.nii", file)), ..at(12.0) })
    };
    // The same voxels, with y stored first and x backward.
    let mut turned = scan[..352].to_vec();
    turned[42..46].copy_from_slice(&[4, 0, 5, 0]);
    let points = (0..120).map(|index| [4 - index / 4 % 5, index % 4, index / 20 % 3, index / 60]);
    turned.extend(points.flat_map(|point| [field(point), 0]));
    let sform = [0.5, 2.0, 0.0, 82.0, 3.0, 0.0, 0.0, -126.0, 1.0, 0.0, 4.0, -72.0];
    let values = with_sform(turned.clone(), sform).unwrap().mesh.into_data().values;
    assert!(values.len() > 50 && values.iter().all(|value| (value - 12.0).abs() < 1e-9), "{values:?}");

    for changed in [3, 4] {
        let moved = std::array::from_fn(|place| sform[place] + f32::from(place == changed));
        assert_refused(with_sform(turned.clone(), moved), &["other.nii", "lie elsewhere"]);
    }
}

#[test]
fn unlike_shapes_are_told_as_the_arrays_have_them() {
    let values = Some(in_memory("heat.npy", npy("'|u1'", false, "2, 3, 4, 5", [0; 120])));
    let options = ReadOptions { values, layout: "tzyx".parse().ok(), ..at(7.5) };
    assert_refused(read_as(&plain(), options), &["grid has shape [5, 4, 3, 2]", "it has [2, 3, 4, 5]"]);
}
