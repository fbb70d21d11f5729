//! Empty things are valid, bad things are named, and nothing panics.

use hyperslice::glam::{DMat4, DVec3, DVec4};
use hyperslice::*;

use crate::support::*;

#[test]
fn empty_meshes_scenes_and_slices_are_valid() {
    let spec = ImageSpec::new(33, 17);
    let scenes =
        [Scene::new(), scene_of(&Mesh4::default(), OBLIQUE), scene_of(&shapes::tesseract(), OBLIQUE)];
    for mut path in both() {
        for (index, scene) in scenes.iter().enumerate() {
            let frame = Frame {
                at: 5.0,
                ..framed(scene, if index < 2 { Show::Both } else { Show::Slice }, Style::default(), spec)
            };
            assert_eq!(lit_count(&path.render(scene, &frame, spec).unwrap()), 0);
            for kind in [SectionKind::Points, SectionKind::Segments, SectionKind::Triangles] {
                assert!(path.slice(scene, &frame.hyperplane(), kind).unwrap().vertices.is_empty());
            }
        }
    }
    assert_eq!(scenes[1].w_range(&Camera4::default()), None);
    assert_eq!(
        scene_of(&shapes::tesseract(), Euler4::IDENTITY).w_range(&Camera4::default()),
        Some([-0.5, 0.5])
    );
}

#[test]
fn a_single_point_and_a_mesh_flat_in_w_draw() {
    let spec = ImageSpec::new(200, 200);
    let point = Mesh4::from_edges(vec![DVec4::splat(7.0)], Vec::new()).unwrap();
    let flat = Mesh4::from_edges(vec![DVec4::X, DVec4::Y, DVec4::Z], vec![[0, 1], [1, 2], [2, 2]]).unwrap();
    for mut path in both() {
        for mesh in [&point, &flat] {
            let scene = scene_of(mesh, Euler4::IDENTITY);
            assert!(
                lit_count(
                    &path.render(&scene, &framed(&scene, Show::Wire, Style::default(), spec), spec).unwrap()
                ) > 0
            );
        }
    }
}

#[test]
fn bad_meshes_name_the_element() {
    let message = |vertices: &[DVec4], edges: &[[u32; 2]]| {
        Mesh4::from_edges(vertices.into(), edges.into()).unwrap_err().to_string()
    };
    assert!(message(&[DVec4::X, DVec4::NAN], &[]).starts_with("vertex 1 is [NaN"));
    assert!(message(&[DVec4::X, DVec4::Y * 1e300], &[]).starts_with("vertex 1 is"));
    assert!(message(&[DVec4::X, DVec4::Y], &[[0, 1], [1, 2]]).starts_with("edge 1 names vertex 2"));
}

#[test]
fn bad_frames_are_errors_and_leave_the_renderer_working() {
    let (scene, spec) = (scene_of(&shapes::tesseract(), OBLIQUE), ImageSpec::new(64, 64));
    let styled = |style| Frame { style, ..Frame::default() };
    for mut path in both() {
        for (frame, spec, named) in [
            (Frame { at: f64::NAN, ..Frame::default() }, spec, "hyperplane"),
            (Frame { camera3: Camera3::Matrix(DMat4::ZERO), ..Frame::default() }, spec, "3D camera"),
            (
                Frame { camera3: Camera3::orbit(DVec3::ZERO, 0.0, 0.0, 0.0), ..Frame::default() },
                spec,
                "3D camera",
            ),
            (styled(Style { radius_px: Some(f32::INFINITY), ..Style::default() }), spec, "radius"),
            (styled(Style { thickness: -1.0, ..Style::default() }), spec, "thickness"),
            (Frame::default(), ImageSpec::new(0, 64), "no pixels"),
            (Frame::default(), ImageSpec::new(u32::MAX, u32::MAX), "GiB"),
        ] {
            let message = path.render(&scene, &frame, spec).unwrap_err().to_string();
            assert!(message.contains(named), "{message}");
        }
        assert!(lit_count(&path.render(&scene, &Frame::default(), spec).unwrap()) > 100);
    }
    let glassy = styled(Style { glass: Some(Glass::default()), ..Style::default() });
    assert!(
        cpu().render(&scene, &glassy, spec).unwrap_err().to_string().contains("glass needs the GPU path")
    );
}

#[test]
fn an_open_cell_is_named_and_the_wireframe_still_draws() {
    let mut data = shapes::tesseract().into_data();
    data.cells =
        data.cells.iter().enumerate().map(|(cell, faces)| faces[usize::from(cell == 5)..].to_vec()).collect();
    let (scene, spec) = (scene_of(&Mesh4::new(data).unwrap(), OBLIQUE), ImageSpec::new(64, 64));
    for mut path in both() {
        let error = path.render(&scene, &Frame { show: Show::Both, ..Frame::default() }, spec).unwrap_err();
        assert!(
            matches!(&error, Error::Unfillable(message) if message.to_string().contains("cell 5")),
            "{error}"
        );
        assert!(lit_count(&path.render(&scene, &Frame::default(), spec).unwrap()) > 100);
    }
}
