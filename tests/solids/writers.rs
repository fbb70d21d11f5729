//! What is written reads back.

use hyperslice::glam::{DVec3, Vec3, dvec4};
use hyperslice::io::{MeshFormat, read_model, write_4off, write_mesh3};
use hyperslice::{Color, Mesh3, Mesh4, MeshData, Transform4};

use crate::measure::*;

fn bytes(format: MeshFormat, mesh: &Mesh3) -> hyperslice::Result<Vec<u8>> {
    let mut file = Vec::new();
    write_mesh3(&mut file, format, mesh).map(|()| file)
}

fn text(format: MeshFormat, mesh: &Mesh3) -> String {
    String::from_utf8(bytes(format, mesh).unwrap()).unwrap()
}

fn oblique_section() -> Mesh3 {
    shape("24-cell").section(&turned("xw=20,yw=35"), &at(0.1)).unwrap()
}

fn through_4off(mesh: &Mesh4) -> (Mesh4, Vec<hyperslice::Warning>) {
    let file = tempfile::NamedTempFile::with_suffix(".off").unwrap();
    let warnings = write_4off(&file, mesh).unwrap();
    (read_model(&file, &Default::default()).unwrap().mesh, warnings)
}

/// The checked document and the binary chunk.
fn parse_glb(file: &[u8]) -> (gltf_json::Root, &[u8]) {
    use gltf_json::validation::Validate;
    let word = |at: usize| u32::from_le_bytes(*file[at..].first_chunk().unwrap()) as usize;
    assert_eq!((&file[..4], word(4), word(8), word(12) % 4), (&b"glTF"[..], 2, file.len(), 0));
    let root = gltf_json::Root::from_slice(&file[20..20 + word(12)]).unwrap();
    root.validate(&root, gltf_json::Path::new, &mut |path, error| panic!("{}: {error}", path()));
    (root, file.get(28 + word(12)..).unwrap_or_default())
}

#[test]
fn extensions_name_formats_in_any_case() {
    assert_eq!(MeshFormat::from_path("a.b/Cut.GlB").unwrap(), MeshFormat::Glb);
    for path in ["cut.ply", "obj"] {
        assert!(
            MeshFormat::from_path(path)
                .unwrap_err()
                .to_string()
                .contains(".obj, .stl, .off, .glb, .npy, .csv")
        );
    }
}

#[test]
fn text_formats_hold_polygons_segments_and_points() {
    let points = Mesh3 { vertices: vec![DVec3::X, DVec3::Y * 0.1, DVec3::Z * 1e-30], ..Mesh3::default() };
    let segment = Mesh3 { segments: vec![[2, 0]], ..points.clone() };
    let face_colors = vec![Some(Color::rgb(255, 0, 9))];
    let face = Mesh3 { faces: [[0, 1, 2]].into_iter().collect(), face_colors, ..points.clone() };
    let rows = "1.0 0.0 0.0\n0.0 0.1 0.0\n0.0 0.0 1e-30\n";
    assert_eq!(text(MeshFormat::Csv, &face), rows.replace(' ', ","));
    assert_eq!(text(MeshFormat::Off, &face), format!("OFF\n3 1 3\n{rows}3 0 1 2 255 0 9\n"));
    assert_eq!(text(MeshFormat::Off, &segment), format!("OFF\n3 1 1\n{rows}2 2 0\n"));
    assert_eq!(text(MeshFormat::Off, &Mesh3::default()), "OFF\n0 0 0\n");
    for (mesh, end) in [(&face, "f 1 2 3\n"), (&segment, "l 3 1\np 2\n"), (&points, "p 1\np 2\np 3\n")] {
        assert!(text(MeshFormat::Obj, mesh).ends_with(&format!("v 0.0 0.0 1e-30\n{end}")));
    }
    assert!(bytes(MeshFormat::Stl, &segment).unwrap_err().to_string().contains("segments"));
    assert!(bytes(MeshFormat::Stl, &points).unwrap_err().to_string().contains("points"));
}

#[test]
fn stl_is_closed_and_npy_is_exact() {
    let section = oblique_section();
    let solid =
        stl_io::read_stl(&mut std::io::Cursor::new(bytes(MeshFormat::Stl, &section).unwrap())).unwrap();
    solid.validate().unwrap();
    assert_eq!(
        (solid.vertices.len(), solid.faces.len()),
        (section.vertices.len(), triangles(&section).count())
    );

    let file = bytes(MeshFormat::Npy, &section).unwrap();
    let array = npyz::NpyFile::new(&file[..]).unwrap();
    assert_eq!(array.shape(), [section.vertices.len() as u64, 3]);
    assert_eq!(array.into_vec::<f64>().unwrap(), bytemuck::cast_slice::<_, f64>(&section.vertices));
}

#[test]
fn glb_holds_the_same_triangles_and_may_be_empty() {
    let section = oblique_section();
    let file = bytes(MeshFormat::Glb, &section).unwrap();
    let (root, binary) = parse_glb(&file);
    let view = |accessor: gltf_json::Index<gltf_json::Accessor>| {
        let view = root.get(root.get(accessor).unwrap().buffer_view.unwrap()).unwrap();
        &binary[view.byte_offset.unwrap().0 as usize..][..view.byte_length.0 as usize]
    };
    let primitive = &root.meshes[0].primitives[0];
    assert_eq!(primitive.attributes.len(), 2, "positions and colours");
    let positions: Vec<Vec3> =
        bytemuck::pod_collect_to_vec(view(*primitive.attributes.values().next().unwrap()));
    let indices: Vec<u32> = bytemuck::pod_collect_to_vec(view(primitive.indices.unwrap()));
    let expected = triangles(&section).flatten().map(|corner| section.vertices[corner as usize].as_vec3());
    assert!(indices.iter().map(|&index| positions[index as usize]).eq(expected));

    for (name, meshes) in [("clifford-torus:8", 1), ("lattice:3", 1), ("tesseract", 0)] {
        let section =
            shape(name).section(&turned("xw=20"), &at(if meshes == 0 { 9.0 } else { 0.1 })).unwrap();
        assert_eq!(parse_glb(&bytes(MeshFormat::Glb, &section).unwrap()).0.meshes.len(), meshes);
    }
}

#[test]
fn a_broken_mesh_is_refused() {
    let fault = |format, mesh| bytes(format, &mesh).unwrap_err().to_string();
    assert!(
        fault(MeshFormat::Obj, Mesh3 { segments: vec![[0, 999]], ..oblique_section() })
            .contains("vertex 999")
    );
    assert!(
        fault(MeshFormat::Off, Mesh3 { face_colors: vec![None], ..oblique_section() }).contains("colours")
    );
    assert!(
        fault(MeshFormat::Glb, Mesh3 { vertices: vec![DVec3::MAX], ..Mesh3::default() })
            .contains("precision")
    );
}

#[test]
fn a_4off_file_loses_no_digit_colour_or_element() {
    // Nearly black alone would pass for fractions of 1.
    for color in [Color([1, 0, 1, 255]), Color([200, 0, 1, 77])] {
        let mut data = shape("120-cell").into_data();
        data.vertices.push(dvec4(0.1 + 0.2, -1e-300, 1e29, 5e-324));
        data.edges = vec![[600, 3]];
        data.face_colors = (0..720).map(|face| (face % 3 == 0).then_some(color)).collect();
        data.cell_colors = (0..120).map(|cell| (cell % 2 == 1).then_some(color)).collect();
        let (back, warnings) = through_4off(&Mesh4::new(data.clone()).unwrap());
        assert_eq!((back.data(), warnings.len()), (&data, 0));
    }
}

#[test]
fn loose_tetrahedra_become_cells_and_values_are_not_dropped_silently() {
    let data = shape("hypersphere:3").into_data();
    let mesh = Mesh4::new(MeshData { values: vec![1.0; data.vertices.len()], ..data }).unwrap();
    let (back, warnings) = through_4off(&mesh);
    assert_eq!(
        (back.data().cells.len(), back.data().faces.len()),
        (mesh.cell_count(), 2 * mesh.cell_count())
    );
    let [before, after] =
        [&mesh, &back].map(|mesh| volume(&mesh.section(&Transform4::IDENTITY, &at(0.1)).unwrap()));
    assert_near(after, before, 1e-12);
    assert!(matches!(&warnings[..], [warning] if warning.to_string().contains("values")));
}
