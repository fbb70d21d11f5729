//! 4DO.

use hyperslice::Color;
use hyperslice::glam::DVec4;
use hyperslice::io::Format;

use crate::support::*;

#[test]
fn version_1_has_polylines_groups_and_an_orientation() {
    let model = read(fixture("version1.4do"));
    let data = model.mesh.data();
    assert_eq!((model.format, data.vertices[0]), (Format::FourDo(1), DVec4::new(-2.0, 4.5, 1.0, 3.0)));
    assert_eq!(data.tetrahedra, [[0, 1, 2, 3], [0, 1, 2, 4], [0, 1, 3, 4]]);
    assert_eq!(data.edges, [[0, 1], [1, 2], [2, 0]]);
    assert_eq!(data.cell_colors[0], Some(Color([100, 50, 100, 192])));
    assert!(data.cell_colors[1].is_some() && data.cell_colors[1] == data.cell_colors[2]);
}

#[test]
fn version_2_has_cuboids_and_leading_indices() {
    let data = read(fixture("version2.4do")).mesh.into_data();
    assert_eq!((&data.tetrahedra[..], &data.edges[..]), (&[[0, 1, 2, 8]][..], &[[8, 7]][..]));
    assert_eq!(data.cell_colors, [Some(Color([1, 2, 3, 4])), Some(Color::rgb(255, 128, 0))]);
    assert_eq!((data.cells.len(), data.faces.len()), (1, 6));
    // The cuboid is a box, so every side of every face runs along one axis.
    for face in data.faces.iter() {
        for corner in 0..4 {
            let side = data.vertices[face[corner] as usize] - data.vertices[face[(corner + 1) % 4] as usize];
            assert_eq!(side.cmpne(DVec4::ZERO).bitmask().count_ones(), 1);
        }
    }
}

#[test]
fn a_fault_is_reported_on_its_line() {
    let text = fixture("version1.4do");
    for (good, bad, parts) in [
        ("4DO 1", "4DO 3", ["line 2", "version 3"]),
        ("4DO 1", "4DO 2", ["line 19", "cuboid"]),
        ("-Y W", "-Y Y", ["line 3", "once"]),
        ("v 0 1 0 0", "v 0 1 0", ["line 6", "4 coordinates"]),
        ("co 200", "co 256", ["line 11", "255"]),
        ("3/1/0", "3/2/0", ["line 14", "colour index 2"]),
        ("3/1/0", "3/1", ["line 14", "`/`"]),
        ("t 0 1 2 4", "t 0 1 2 5", ["line 16", "vertex index 5"]),
        ("t 0 1 2 4", "t 0 1 2", ["line 16", "4 corners"]),
        ("t 0 1 2 4", "tet 0 1 2 4", ["line 16", "`tet`"]),
    ] {
        assert_refused(try_read(text.replace(good, bad)), &parts);
    }
}
