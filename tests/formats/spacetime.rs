//! Meshes of pentatopes.

use std::collections::HashSet;

use hyperslice::glam::{DMat4, DVec4};
use hyperslice::io::Format;
use hyperslice::{Mesh4, Topology};

use crate::support::*;

/// The cube from 0 to `side`, with each unit cube in 24 pentatopes whose corners are shuffled.
fn grid(side: u32) -> (Vec<DVec4>, Vec<[u32; 5]>) {
    let strides = [0, 1, 2, 3].map(|axis| (side + 1).pow(axis));
    let position = |vertex: u32| DVec4::from(strides.map(|stride| f64::from(vertex / stride % (side + 1))));
    let vertices = 0..(side + 1).pow(4);
    let orders = (0..256).map(|code| [0, 2, 4, 6].map(|shift| code >> shift & 3));
    let orders: Vec<[usize; 4]> = orders.filter(|order| (0..4).all(|axis| order.contains(&axis))).collect();
    let mut random = fastrand::Rng::with_seed(4);
    let mut pentatopes = Vec::new();
    for low in vertices.clone().filter(|&vertex| position(vertex).max_element() < f64::from(side)) {
        for order in &orders {
            let mut corners = [low; 5];
            (0..4).for_each(|step| corners[step + 1] = corners[step] + strides[order[step]]);
            random.shuffle(&mut corners);
            pentatopes.push(corners);
        }
    }
    (vertices.map(position).collect(), pentatopes)
}

/// The 4-volume that outward tetrahedra enclose, by the divergence theorem.
fn enclosed_volume<'a>(mesh: &Mesh4, tetrahedra: impl IntoIterator<Item = &'a [u32; 4]>) -> f64 {
    let cone = |corners: &[u32; 4]| {
        let [a, b, c, d] = corners.map(|corner| mesh.vertices()[corner as usize] + 0.5);
        DMat4::from_cols(b - a, c - a, d - a, a).determinant()
    };
    tetrahedra.into_iter().map(cone).sum::<f64>() / 24.0
}

#[test]
fn the_boundary_faces_outward_and_encloses_the_region() {
    let (vertices, pentatopes) = grid(5);
    let mesh = Mesh4::from_pentatopes(vertices, pentatopes.clone(), &[]).unwrap();
    assert_eq!(mesh.data().pentatopes, pentatopes);
    assert_eq!(mesh.cell_count(), 8 * 125 * 6);
    assert_eq!(enclosed_volume(&mesh, &mesh.data().tetrahedra), 625.0);
}

#[test]
fn an_inclusion_is_walled_in_its_own_colour() {
    let (vertices, pentatopes) = grid(3);
    let central = |&corner: &u32| vertices[corner as usize].abs_diff_eq(DVec4::splat(1.5), 0.5);
    let attributes: Vec<_> =
        pentatopes.iter().map(|corners| 1 + u32::from(corners.iter().all(central))).collect();
    let mesh = Mesh4::from_pentatopes(vertices.clone(), pentatopes, &attributes).unwrap();
    let cells = mesh.data().tetrahedra.iter().enumerate();
    let (walls, boundary): (Vec<_>, Vec<_>) = cells.partition(|(_, corners)| corners.iter().all(central));
    assert_eq!((walls.len(), boundary.len()), (48, 48 * 27));
    assert_eq!(enclosed_volume(&mesh, walls.iter().map(|wall| wall.1)), 1.0);
    let colors =
        |cells: &[(usize, _)]| cells.iter().map(|cell| mesh.cell_color(cell.0)).collect::<HashSet<_>>();
    assert!(colors(&walls).len() == 1 && colors(&boundary).len() == 1 && colors(&walls) != colors(&boundary));
}

#[test]
fn pentatopes_that_cannot_fill_a_region_are_named() {
    let make = |pentatopes: &[[u32; 5]], attributes| {
        Mesh4::from_pentatopes(POINTS.into(), pentatopes.into(), attributes)
    };
    assert_refused(make(&[[0, 1, 2, 3, 5]], &[]), &["pentatope 0", "vertex 5"]);
    assert_refused(make(&[[0, 1, 2, 3, 3]], &[]), &["pentatope 0", "twice"]);
    assert_refused(make(&[[0, 1, 2, 3, 4], [4, 3, 2, 1, 0]], &[]), &["[0, 1] overlap"]);
    assert_refused(make(&[[0, 1, 2, 3, 4]], &[1, 2]), &["2 attributes for 1"]);
}

#[test]
fn mfem_gives_the_boundary_and_the_wall() {
    let text = fixture("pair.mesh");
    let model = read(&text);
    assert_eq!((model.format, counts(&model), model.counts().pentatopes), (Format::Mfem, [6, 14, 0, 9], 2));
    assert_eq!(model.mesh.topology().unwrap(), Some(Topology { closed: true, orientable: true }));
    assert_eq!(read(text.replace(" 8 ", " 6 ")).mesh.data(), model.mesh.data());

    let one_material = read(text.replace("2 8", "1 8")).mesh;
    let volume = enclosed_volume(&one_material, &one_material.data().tetrahedra);
    assert_eq!((one_material.cell_count(), volume), (8, 1.5 * 2.75 / 24.0));

    assert_refused(try_read(text.replace("3 5", "3 6")), &["line 10", "vertex index 6"]);
    assert_refused(try_read(text.replace("2 8", "2 4")), &["line 10", "geometry 4"]);
    assert_refused(try_read(text.replace("dimension\n4", "dimension\n3")), &["line 5", "dimension 3"]);
}

#[test]
fn a_table_of_pentatopes_gives_what_mfem_does() {
    let text = fixture("pair.mesh");
    let vertices = text.split_once("vertices\n6\n4\n").unwrap().1;
    for table in ["0 1 2 3 4 1\n0 1 2 3 5 2\n", "material,a,b,c,d,e\n1,0,1,2,3,4\n2,0,1,2,3,5\n"] {
        let model = read_with(vertices, table, |options, path| options.pentatopes = path).unwrap();
        assert_eq!(model.mesh.data(), read(&text).mesh.data(), "{table}");
    }
}
