//! Reading each format from the page cache, at a usual size and at ten times that.
//!
//! The files stay in `target/tmp/read`, where `read_numpy.py` times NumPy on the same tables.
//! Compare arrays with plain reads at the larger size, and under glibc set
//! `MALLOC_MMAP_THRESHOLD_=8000000`. Otherwise iterations get memory that is already mapped, as no
//! first read of a file does.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, BenchmarkId, Criterion, SamplingMode, Throughput};
use hyperslice::io::{ReadOptions, read_model};
use npyz::WriterBuilder;

/// The numbers of vertices in text. Arrays have ten times as many.
const SIZES: [usize; 2] = [100_000, 1_000_000];

/// Seeded coordinates with every digit, and elements whose corners lie close in the list.
struct Sample {
    vertices: Vec<[f64; 4]>,
}

impl Sample {
    fn new(size: usize) -> Self {
        let mut random = fastrand::Rng::with_seed(6);
        Self { vertices: (0..size).map(|_| [(); 4].map(|()| 2.0 * random.f64() - 1.0)).collect() }
    }

    fn elements<const CORNERS: usize>(&self, first: usize) -> Vec<[usize; CORNERS]> {
        (0..self.vertices.len() - CORNERS).map(|start| std::array::from_fn(|k| first + start + k)).collect()
    }

    fn points3(&self) -> Vec<[f64; 3]> {
        self.vertices.iter().map(|&[x, y, z, _]| [x, y, z]).collect()
    }

    fn stl(&self) -> String {
        let facet = |corners| {
            format!("facet normal 0 0 1\nouter loop\n{}endloop\nendfacet\n", rows("vertex ", corners, ' '))
        };
        let points = self.points3();
        format!(
            "solid strip\n{}endsolid strip\n",
            points[..points.len() / 2].windows(3).map(facet).collect::<String>()
        )
    }

    fn texts(&self) -> Vec<(&'static str, Vec<u8>)> {
        let size = self.vertices.len();
        let (faces, cells, pentatopes) =
            (self.elements::<3>(0), self.elements::<4>(0), self.elements::<5>(0));
        let points = |prefix| rows(prefix, &self.vertices, ' ');
        let cells_of_faces = &cells[..cells.len() - 3];
        let off = format!("4OFF\n{size} {} 0 {}\n", faces.len(), cells_of_faces.len())
            + &points("")
            + &rows("3 ", &faces, ' ')
            + &rows("4 ", cells_of_faces, ' ');
        let mfem = format!("MFEM mesh v1.0\ndimension\n4\nelements\n{}\n", pentatopes.len())
            + &rows("1 8 ", &pentatopes, ' ')
            + &format!("boundary\n0\nvertices\n{size}\n4\n")
            + &points("");
        let rounded: Vec<_> = self.vertices.iter().map(|vertex| vertex.map(|x| format!("{x:.6}"))).collect();
        let texts = [
            ("polytope.off", off),
            ("model.4do", "4DO 2\n".to_owned() + &points("v ") + &rows("t ", &cells, ' ')),
            ("spacetime.mesh", mfem),
            ("model.obj", rows("v ", &self.points3(), ' ') + &rows("f ", &self.elements::<3>(1), ' ')),
            ("model.stl", self.stl()),
            ("points.csv", rows("", &self.vertices, ',')),
            ("rounded.csv", rows("", &rounded, ',')),
            ("points.txt", points("")),
            ("edges.csv", rows("", &self.elements::<2>(0).repeat(4), ',')),
        ];
        texts.into_iter().map(|(name, text)| (name, text.into_bytes())).collect()
    }

    fn arrays(&self) -> Vec<(&'static str, Vec<u8>)> {
        let (coordinates, edges) = (self.vertices.as_flattened(), self.elements::<2>(0).repeat(4));
        let indices = || edges.as_flattened().iter();
        vec![
            ("f64.npy", npy(4, coordinates.iter().copied())),
            ("f32.npy", npy(4, coordinates.iter().map(|&x| x as f32))),
            ("edges_i64.npy", npy(2, indices().map(|&index| index as i64))),
            ("edges_u32.npy", npy(2, indices().map(|&index| index as u32))),
        ]
    }
}

fn rows<T: std::fmt::Display, const WIDTH: usize>(prefix: &str, rows: &[[T; WIDTH]], gap: char) -> String {
    let mut text = String::new();
    for row in rows {
        text.push_str(prefix);
        for (column, cell) in (1..).zip(row) {
            write!(text, "{cell}{}", if column == WIDTH { '\n' } else { gap }).unwrap();
        }
    }
    text
}

fn npy<T: npyz::AutoSerialize>(width: u64, cells: impl ExactSizeIterator<Item = T>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let shape = [cells.len() as u64 / width, width];
    let mut writer =
        npyz::WriteOptions::new().default_dtype().shape(&shape).writer(&mut bytes).begin_nd().unwrap();
    writer.extend(cells).unwrap();
    writer.finish().unwrap();
    bytes
}

fn main() {
    let mut criterion = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(200))
        .measurement_time(Duration::from_millis(600))
        .configure_from_args();
    let mut group = criterion.benchmark_group("read");
    group.sampling_mode(SamplingMode::Flat);
    for size in SIZES {
        let sample = Sample::new(size);
        let vertices = save(size, "f64.npy", npy(4, sample.vertices.as_flattened().iter().copied()));
        for (name, bytes) in sample.texts() {
            time(&mut group, size, name, &save(size, name, bytes), &vertices);
        }
    }
    for size in SIZES.map(|size| 10 * size) {
        for (name, bytes) in Sample::new(size).arrays() {
            let path = save(size, name, bytes);
            time(&mut group, size, name, &path, &path.with_file_name("f64.npy"));
        }
    }
    group.finish();
}

fn save(size: usize, name: &str, bytes: Vec<u8>) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("read/{size}"));
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(name), bytes).unwrap();
    folder.join(name)
}

/// A table of edges needs `vertices`, whose time is then included but whose bytes are not.
fn time(group: &mut BenchmarkGroup<WallTime>, size: usize, name: &str, path: &Path, vertices: &Path) {
    let edges = name.starts_with("edges").then(|| path.into());
    let main = if edges.is_some() { vertices } else { path };
    let options = ReadOptions { edges, ..ReadOptions::default() };
    group.throughput(Throughput::BytesDecimal(path.metadata().unwrap().len()));
    group.bench_function(BenchmarkId::new(name, size), |b| b.iter(|| read_model(main, &options).unwrap()));
    if name.ends_with(".npy") {
        let bytes = || (fs::read(main).unwrap(), options.edges.as_ref().map(|_| fs::read(path).unwrap()));
        group.bench_function(BenchmarkId::new(format!("bytes of {name}"), size), |b| b.iter(bytes));
    }
}
