//! What is written reads back the same.

use hyperslice::glam::DVec4;
use hyperslice::io::{MeshFormat, write_4off, write_mesh3};
use hyperslice::{Color, Mesh3, Mesh4, MeshData, shapes};

use crate::support::*;

fn through_4off(mesh: &Mesh4) -> Mesh4 {
    let mut file = Vec::new();
    write_4off(&mut file, mesh).unwrap();
    read(file).mesh
}

#[test]
fn four_off_loses_no_digit_colour_or_element() {
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..40 {
        let mut data = shapes::duoprism(3 + round % 5, 4).unwrap().into_data();
        let mut number = || (random.f64() - 0.5) * 10f64.powi(random.i32(-300..30));
        data.vertices.fill_with(|| DVec4::from([(); 4].map(|()| number())));
        // Components of 0 and 1 alone would pass for fractions.
        let brightest = [1, 255][round % 2];
        let mut color =
            |element| (element % 3 != 1).then(|| Color([(); 4].map(|()| random.u8(..=brightest))));
        data.face_colors = (0..data.faces.len()).map(&mut color).collect();
        data.cell_colors = (0..data.cells.len()).map(&mut color).collect();
        data.vertices.push(DVec4::ONE);
        data.edges = vec![[data.vertices.len() as u32 - 1, 0]];
        assert_eq!(through_4off(&Mesh4::new(data.clone()).unwrap()).into_data(), data);
    }
}

#[test]
fn every_fixture_keeps_its_vertices_edges_and_cells_as_4off() {
    for (name, text) in fixtures() {
        let before = read(text).mesh;
        let after = through_4off(&before);
        let summary = |mesh: &Mesh4| {
            let colors: Vec<_> = (0..mesh.cell_count()).map(|cell| mesh.cell_color(cell)).collect();
            (mesh.vertices().to_vec(), mesh.edges().len(), colors)
        };
        assert_eq!(summary(&after), summary(&before), "{name}");
        assert_eq!(through_4off(&after).data(), after.data(), "{name}");
    }
}

#[test]
fn a_written_3d_mesh_reads_back() {
    let data = read(fixture("tetrahedron.stl")).mesh.into_data();
    let vertices = data.vertices.iter().map(|vertex| vertex.truncate()).collect();
    let solid = Mesh3 { vertices, faces: data.faces.clone(), ..Mesh3::default() };
    let points = MeshData { vertices: data.vertices.clone(), ..MeshData::default() };
    for format in [MeshFormat::Obj, MeshFormat::Stl, MeshFormat::Off, MeshFormat::Npy, MeshFormat::Csv] {
        let mut file = Vec::new();
        write_mesh3(&mut file, format, &solid).unwrap();
        assert_eq!(read(file).mesh.data(), if format.is_table() { &points } else { &data }, "{format:?}");
    }
}
