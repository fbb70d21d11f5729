//! Reading each format from the page cache, at a usual size and at ten times that.
//!
//! The files stay in `target/tmp/read`, where `read_numpy.py` times NumPy on the same tables.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use criterion::{BenchmarkId, Criterion, SamplingMode, Throughput};
use hyperslice::io::{ReadOptions, read_model};
use npyz::WriterBuilder;

/// The numbers of vertices.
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

    fn vertex_files(&self) -> Vec<(&'static str, Vec<u8>)> {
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
            ("points.csv", rows("", &self.vertices, ',')),
            ("rounded.csv", rows("", &rounded, ',')),
            ("points.txt", points("")),
        ];
        let flat = self.vertices.as_flattened();
        let arrays =
            [("f64.npy", npy(4, flat.iter().copied())), ("f32.npy", npy(4, flat.iter().map(|&x| x as f32)))];
        texts.into_iter().map(|(name, text)| (name, text.into_bytes())).chain(arrays).collect()
    }

    fn edge_files(&self) -> [(&'static str, Vec<u8>); 3] {
        let edges = self.elements::<2>(0).repeat(4);
        let flat = || edges.as_flattened().iter();
        [
            ("edges.csv", rows("", &edges, ',').into_bytes()),
            ("edges_i64.npy", npy(2, flat().map(|&index| index as i64))),
            ("edges_u32.npy", npy(2, flat().map(|&index| index as u32))),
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
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("read/{size}"));
        fs::create_dir_all(&folder).unwrap();
        let save = |(name, bytes): (&'static str, Vec<u8>)| {
            fs::write(folder.join(name), bytes).unwrap();
            (name, folder.join(name))
        };
        let sample = Sample::new(size);
        let alone = sample.vertex_files().into_iter().map(save).map(|(name, path)| (name, path, None));
        // Edges need vertices. These are the quickest to read, and their time is included.
        let with_edges =
            sample.edge_files().map(save).map(|(name, path)| (name, folder.join("f64.npy"), Some(path)));
        for (name, path, edges) in alone.chain(with_edges) {
            let files: Vec<&PathBuf> = edges.iter().chain([&path]).collect();
            let counted = if name.ends_with(".npy") { &files[..] } else { &files[..1] };
            group.throughput(Throughput::BytesDecimal(
                counted.iter().map(|file| file.metadata().unwrap().len()).sum(),
            ));
            let options = ReadOptions { edges: edges.clone(), ..ReadOptions::default() };
            group.bench_function(BenchmarkId::new(name, size), |b| {
                b.iter(|| read_model(&path, &options).unwrap())
            });
            if name.ends_with(".npy") {
                let bytes = || files.iter().map(|file| fs::read(file).unwrap()).collect::<Vec<_>>();
                group.bench_function(BenchmarkId::new(format!("bytes of {name}"), size), |b| b.iter(bytes));
            }
        }
    }
    group.finish();
}
