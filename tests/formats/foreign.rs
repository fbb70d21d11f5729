//! A file is a table only if it is one.

use crate::support::*;

#[test]
fn a_format_with_no_reader_is_named() {
    let rows = "0.5 0 0 0\n1 0 0 1\n0 1 1 0\n1 1 1 1\n";
    for (start, name) in [
        ("4MESH\n2 2\n", "Geomview 4MESH"),
        ("# made by hand\n4QUAD\n", "Geomview 4QUAD"),
        ("BEZ114\n", "Geomview BEZ114"),
        ("appearance { +edge }\n4OFF\n4 0 0\n", "Geomview appearance"),
        ("# .PCD v0.7\nFIELDS x y z t\nDATA ascii\n", "PCD"),
        ("ITEM: ATOMS x y z q\n", "LAMMPS"),
        ("{\n  \"points\":\n", "JSON"),
        ("[\n [\n", "JSON"),
        ("FiniteElementSpace\nVDim: 4\n", "grid function"),
        ("EdgeList 2\n  0,1,1  1,2,1\n\nVertexList 4\n", "not a known format"),
        ("points 4\n", "not a known format"),
        ("0,1,1  1,2,1\nVertices\n", "not a known format"),
        ("4\n4\n", "not a known format"),
        ("VERTICES\n0 0 0 0\nFACETS\n", "not a known format"),
    ] {
        assert_refused(try_read(format!("{start}{rows}")), &[name]);
    }
    assert_refused(try_read("3 3 0 0\n1 0 0 0\n2 1 0 0\n3 0 1 0\n"), &["TetGen"]);
    assert_refused(try_read(b"\x89HDF\r\n\x1a\n\0\0\0\x01"), &["HDF5"]);
    for title in ["Run 7", "Survey of 12 May 2024", "2024-05-01 12:30", "mesh", "----"] {
        assert_eq!(counts(&read(format!("{title}\n{rows}"))), [4, 0, 0, 0], "{title}");
    }
}

#[test]
fn mfem_of_2019_and_its_grid_functions_are_read() {
    let mesh = fixture("pair.mesh");
    assert_eq!(read(mesh.replace(" 8 ", " 7 ")).mesh.data(), read(&mesh).mesh.data());
    let field =
        "FiniteElementSpace\nFiniteElementCollection: H1_4D_P1\nVDim: 1\nOrdering: 0\n\n1\n2\n3\n4\n5\n6.5\n";
    let with_field =
        |field: &str| read_with(&mesh, "", |options, _| options.values = Some(in_memory("heat.gf", field)));
    let model = with_field(field).unwrap();
    assert_eq!((model.value_name.as_deref(), model.mesh.value_range()), (Some("heat"), Some([1.0, 6.5])));
    assert_refused(with_field(&field.replace("H1_4D_P1", "L2_4D_P0")), &["heat.gf", "H1 of order 1"]);
}
