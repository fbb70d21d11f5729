//! No unit and no far vertex changes what is traced.

use hyperslice::glam::DVec4;
use hyperslice::trace::*;
use hyperslice::*;

use crate::support::*;

fn turned(name: &str) -> MeshData {
    let mut data = shapes::parse(name).unwrap().unwrap().into_data();
    data.vertices.iter_mut().for_each(|vertex| *vertex = OBLIQUE.to_matrix() * *vertex);
    data.normals.iter_mut().for_each(|normal| *normal = OBLIQUE.to_matrix().as_mat4() * *normal);
    data
}

fn stretched(mut data: MeshData, factor: f64, in_file: bool) -> Scene {
    let stretch = DVec4::ONE.with_w(factor);
    let [stored, scale] = if in_file { [stretch, DVec4::ONE] } else { [DVec4::ONE, stretch] };
    data.vertices.iter_mut().for_each(|vertex| *vertex *= stored);
    data.normals.iter_mut().for_each(|normal| *normal /= stored.as_vec4());
    if !data.normals.is_empty() {
        data.normals.resize(data.vertices.len(), Default::default());
    }
    single(Mesh4::new(data).unwrap(), Transform4 { scale, ..Transform4::IDENTITY })
}

fn in_studio(scene: &Scene, at: f64, normalize_w: bool) -> Traced {
    let mut frame = slice_at(at, Camera3::default());
    frame.fit_camera3(scene, 1.0);
    let floor = Some(Floor::under(scene, &frame));
    let lighting = Lighting { floor, normalize_w, ..Lighting::studio(&frame, Sight::Slice) };
    trace(scene, &frame, &lighting, spec(BLACK))
}

fn differing(a: &Traced, b: &Traced) -> usize {
    let differs = |(a, b): &(&Color, &Color)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 2);
    a.image.pixels.iter().zip(&b.image.pixels).filter(differs).count()
}

#[test]
fn the_studio_picture_knows_no_unit_of_w_and_no_unused_vertex() {
    for name in ["120-cell", "spheritorus:3"] {
        let plain = in_studio(&stretched(turned(name), 1.0, true), 0.2, true);
        assert!(plain.image.pixels.iter().filter(|&&pixel| pixel != BLACK).count() > 2000);
        for (factor, in_file) in [(1e-9, true), (1e-9, false), (1.0, true), (1e7, false), (1e9, true)] {
            let mut data = turned(name);
            data.vertices.push(DVec4::new(1e6, -1e9, 0.0, 1e7));
            let count = differing(&plain, &in_studio(&stretched(data, factor, in_file), 0.2 * factor, true));
            assert!(count <= 8, "{name} times {factor}: {count} pixels differ");
        }
    }
}

/// Long enough, a body is a prism along w, and thin enough it is a film.
#[test]
fn in_true_units_the_picture_settles_as_w_grows_or_shrinks() {
    // A stretch changes which cells are congruent, and so their usual colours.
    let data = Mesh4::new(turned("24-cell")).unwrap().colored_by(ColorBy::Cell).unwrap().into_data();
    for [factor, further] in [[1e4, 1e9], [1e-4, 1e-9]] {
        let [a, b] = [factor, further].map(|w| in_studio(&stretched(data.clone(), w, true), 0.2 * w, false));
        assert!(differing(&a, &b) <= 40, "{factor} and {further}: {} pixels differ", differing(&a, &b));
    }
}

#[test]
fn a_tetrahedron_that_reaches_far_blurs_no_other() {
    let frame = slice_at(0.2, Camera3::default());
    let plain = distances(&stretched(turned("hypersphere:3"), 1.0, true), &frame);
    for far in [DVec4::splat(1e5), DVec4::W * 1e9, DVec4::new(1e9, 0.0, 0.0, 1e3)] {
        let mut data = turned("hypersphere:3");
        let above: Vec<u32> =
            (0..).zip(&data.vertices).filter(|(_, v)| v.w > 0.5).map(|(id, _)| id).collect();
        data.tetrahedra.push([above[0], above[1], above[2], data.vertices.len() as u32]);
        data.vertices.push(far);
        let traced = distances(&stretched(data, 1.0, true), &frame);
        assert_distances(&traced, plain.iter().map(|&distance| distance.into()), 1e-4, &format!("{far}"));
    }
}
