//! The CPU path takes a large mesh as it comes the first time, and sorts it the second. Nothing may show that.

use fastrand::Rng;
use hyperslice::glam::DVec4;
use hyperslice::*;

use crate::support::*;

/// Neither side is a whole number of bands, strips or lanes.
fn spec() -> ImageSpec {
    ImageSpec::new(251, 187)
}

/// Far from the origin, with values or without.
fn large_meshes() -> Vec<(&'static str, Mesh4)> {
    let (vertices, edges) = random_graph(&mut Rng::with_seed(3), 40_001);
    let vertices: Vec<_> = vertices.iter().map(|&vertex| vertex + DVec4::new(1e6, 0.0, -3e4, 0.0)).collect();
    let values = vertices.iter().map(|vertex| vertex.y).collect();
    let graph = MeshData { vertices: vertices.clone(), edges, ..MeshData::default() };
    vec![
        ("graph", Mesh4::new(graph.clone()).unwrap()),
        ("graph with values", Mesh4::new(MeshData { values, ..graph }).unwrap()),
        ("cloud", Mesh4::from_edges(vertices, Vec::new()).unwrap()),
        ("tetrahedra", shape("hypersphere:9")),
        ("cells", shape("wythoff:x5x3x3x")),
    ]
}

#[test]
fn the_first_picture_is_the_same_as_later_ones_and_like_the_gpu_paths() {
    let mut gpu = gpu();
    for (name, mesh) in large_meshes() {
        let scene = scene_of(&mesh, Euler4 { yw: 35.0, ..Euler4::IDENTITY });
        for (show, edges, thickness, zoom) in [
            (Show::Wire, EdgeStyle::Density, 0.0, 1.0),
            (Show::Wire, EdgeStyle::Density, 0.0, 3.0),
            (Show::Both, EdgeStyle::Lines, 0.0, 1.0),
            (Show::Slice, EdgeStyle::Tubes, 0.0, 1.0),
            (Show::Slice, EdgeStyle::Density, 0.2, 1.0),
        ] {
            let mut frame = framed(&scene, show, Style { edges, thickness, ..Style::default() }, spec());
            if let Camera3::LookAt { fov_y_deg, .. } = &mut frame.camera3 {
                *fov_y_deg /= zoom;
            }
            if name == "cloud" && show == Show::Slice && thickness == 0.0 {
                continue;
            }
            let mut cpu = cpu();
            let [first, second] = [(); 2].map(|()| cpu.render(&scene, &frame, spec()).unwrap());
            let label = format!("{name}, {show:?}, {edges:?}, zoomed {zoom} times");
            assert_alike(&label, &first, &gpu.render(&scene, &frame, spec()).unwrap(), 0.03);
            assert!(first == second, "{label}");
        }
    }
}

#[test]
fn the_first_section_is_the_same_as_later_ones_even_through_vertices() {
    let cases = [
        ("lattice:11", SectionKind::Points),
        ("wythoff:x5x3x3x", SectionKind::Segments),
        ("hypersphere:10", SectionKind::Triangles),
    ];
    for (name, kind) in cases {
        for rotation in [Euler4::IDENTITY, OBLIQUE] {
            let (scene, mut cpu) = (scene_of(&shape(name), rotation), cpu());
            let [first, second] = [(); 2].map(|()| {
                let geometry = cpu.slice(&scene, &Frame::default().hyperplane(), kind).unwrap();
                let mut vertices: Vec<[u32; 8]> = bytemuck::pod_collect_to_vec(&geometry.vertices);
                vertices.sort_unstable();
                vertices
            });
            assert!(first.len() > 100 && first == second, "{name}: {} and {}", first.len(), second.len());
        }
    }
}

#[test]
fn no_tube_is_lost_among_more_than_a_task_holds() {
    let picture = |copies: usize| {
        let mut data = shapes::tesseract().into_data();
        data.edges = shapes::tesseract().edges().to_vec();
        data.edges.extend(std::iter::repeat_n([0, 0], copies));
        let scene = scene_of(&Mesh4::from_edges(data.vertices, data.edges).unwrap(), OBLIQUE);
        let style = Style {
            edges: EdgeStyle::Tubes,
            radius_px: Some(1.0),
            supersampling: Some(1),
            ..Style::default()
        };
        cpu().render(&scene, &framed(&scene, Show::Wire, style, spec()), spec()).unwrap()
    };
    let one_task = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let few = picture(1);
    assert!(lit_count(&few) > 100 && few == one_task.install(|| picture(540_000)));
}
