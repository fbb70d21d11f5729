//! The full volume of a slice through pentatopes.

use std::collections::HashMap;

use hyperslice::glam::{DVec3, DVec4};
use hyperslice::io::write_vtu;
use hyperslice::{Mesh4, Transform4, Volume3};

use crate::measure::*;

/// The volume, and the area of the triangles that belong to one tetrahedron only.
fn measures(volume: &Volume3) -> (f64, f64) {
    let place = |corner: u32| volume.vertices[corner as usize];
    let (mut content, mut skin) = (0.0, HashMap::new());
    for &[a, b, c, d] in &volume.tetrahedra {
        let signed = (place(b) - place(a)).cross(place(c) - place(a)).dot(place(d) - place(a)) / 6.0;
        assert!(signed > 1e-15);
        content += signed;
        for mut triangle in [[a, b, c], [a, b, d], [a, c, d], [b, c, d]] {
            triangle.sort_unstable();
            if skin.remove(&triangle).is_none() {
                skin.insert(triangle, triangle.map(place));
            }
        }
    }
    (content, skin.values().map(|&[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).length() / 2.0).sum())
}

#[test]
fn every_time_gives_the_whole_cube_with_its_values() {
    let mut data = pentatope_grid(2);
    data.values = data.vertices.iter().map(|vertex| vertex.x + 10.0 * vertex.w).collect();
    let mesh = Mesh4::new(data).unwrap();
    for time in [0.0, 0.3, 0.5, 1.0] {
        let cube = mesh.section_volume(&Transform4::IDENTITY, &at(time)).unwrap();
        let (content, skin) = measures(&cube);
        assert_near(content, 1.0, 1e-12);
        assert_near(skin, 6.0, 1e-12);
        assert_eq!(cube.values.len(), cube.vertices.len());
        assert!(
            cube.vertices
                .iter()
                .zip(&cube.values)
                .all(|(v, value)| (v.x + 10.0 * time - value).abs() < 1e-12)
        );
    }
}

#[test]
fn the_long_diagonal_gives_a_solid_octahedron() {
    let mesh = Mesh4::new(pentatope_grid(3)).unwrap();
    let cut = mesh.section_volume(&Transform4::IDENTITY, &through(DVec4::splat(0.5), DVec4::ONE)).unwrap();
    let (content, skin) = measures(&cut);
    assert_near(content, 4.0 / 3.0, 1e-12);
    assert_near(skin, 4.0 * 3f64.sqrt(), 1e-12);
}

#[test]
fn a_mesh_without_pentatopes_has_no_volume_to_cut() {
    let error = shape("tesseract").section_volume(&Transform4::IDENTITY, &at(0.0)).unwrap_err();
    assert!(error.to_string().contains("pentatopes"));
}

#[test]
fn a_vtu_file_has_each_array_at_its_offset() {
    let vertices = vec![DVec3::ZERO, DVec3::X, DVec3::Y, DVec3::Z];
    let volume = Volume3 {
        vertices,
        tetrahedra: vec![[0, 1, 2, 3]],
        values: vec![5.0, 6.0, 7.0, 8.0],
        ..Volume3::default()
    };
    let mut file = Vec::new();
    write_vtu(&mut file, &volume).unwrap();
    let (head, data) = file.split_at(file.windows(2).position(|pair| pair == b"\n_").unwrap() + 2);
    let array = |name: &str| {
        let tag = str::from_utf8(head).unwrap().split(&format!("Name=\"{name}\"")).nth(1).unwrap();
        let offset: usize =
            tag.split("offset=\"").nth(1).unwrap().split('"').next().unwrap().parse().unwrap();
        let (length, rest) = data[offset..].split_first_chunk().unwrap();
        &rest[..u64::from_ne_bytes(*length) as usize]
    };
    assert_eq!(array("position"), bytemuck::cast_slice::<_, u8>(&volume.vertices));
    assert_eq!(array("connectivity"), [0u32, 1, 2, 3].map(u32::to_ne_bytes).as_flattened());
    assert_eq!((array("offsets"), array("types")), (&4u64.to_ne_bytes()[..], &[10][..]));
    assert_eq!(array("value"), bytemuck::cast_slice::<_, u8>(&volume.values));
}
