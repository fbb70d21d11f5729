//! No unit and no far vertex changes a cut. The oracle works on the plain mesh, and has no tie band.

use std::collections::BTreeMap;

use fastrand::Rng;
use hyperslice::glam::{DVec3, DVec4};
use hyperslice::*;

use crate::support::*;

/// Where an edge crosses w = `at`.
fn crossing(vertices: &[DVec4], edge: [u32; 2], at: f64) -> Option<DVec3> {
    let [a, b] = [edge[0].min(edge[1]), edge[0].max(edge[1])].map(|end| vertices[end as usize]);
    ((a.w < at) != (b.w < at)).then(|| (a + (b - a) * ((at - a.w) / (b.w - a.w))).truncate())
}

/// Of the section of a convex mesh: a cone from its middle over each cell's polygon.
fn convex_volume(data: &MeshData, at: f64) -> f64 {
    let segment = |face: &[u32]| -> Option<[DVec3; 2]> {
        let sides = (0..face.len()).map(|k| [face[k], face[(k + 1) % face.len()]]);
        sides.filter_map(|side| crossing(&data.vertices, side, at)).collect::<Vec<_>>().try_into().ok()
    };
    let of_cell =
        |cell: &[u32]| cell.iter().filter_map(|&face| segment(&data.faces[face as usize])).collect();
    let of_tetrahedron = |&[a, b, c, d]: &[u32; 4]| {
        [[a, b, c], [a, b, d], [a, c, d], [b, c, d]].iter().filter_map(|face| segment(face)).collect()
    };
    let polygons: Vec<Vec<[DVec3; 2]>> =
        data.cells.iter().map(of_cell).chain(data.tetrahedra.iter().map(of_tetrahedron)).collect();
    let ends: Vec<DVec3> = polygons.iter().flatten().flatten().copied().collect();
    let middle = ends.iter().sum::<DVec3>() / ends.len() as f64;
    let cone = |polygon: &Vec<[DVec3; 2]>| {
        let piece = |[a, b]: &[DVec3; 2]| (polygon[0][0] - middle).dot((a - middle).cross(b - middle)).abs();
        polygon.iter().map(piece).sum::<f64>()
    };
    polygons.iter().map(cone).sum::<f64>() / 6.0
}

/// The signed volume of a section, with its stretch undone.
fn volume(section: &Mesh3, stretch: DVec4) -> f64 {
    let corner = |vertex: u32| (section.vertices[vertex as usize] - section.vertices[0]) / stretch.truncate();
    let cone = |face: &[u32]| -> f64 {
        face.windows(2).map(|pair| corner(face[0]).dot(corner(pair[0]).cross(corner(pair[1])))).sum()
    };
    section.faces.iter().map(cone).sum::<f64>() / 6.0
}

/// A mesh as it is once turned, and a mesh and a pose that give the same, stretched.
struct Case {
    plain: MeshData,
    mesh: Mesh4,
    transform: Transform4,
}

impl Case {
    fn new(data: MeshData, rotation: Euler4, stretch: DVec4, in_file: bool) -> Self {
        let turn = rotation.to_matrix();
        let turned = |stretch: DVec4| MeshData {
            vertices: data.vertices.iter().map(|&vertex| turn * vertex * stretch).collect(),
            normals: data
                .normals
                .iter()
                .map(|normal| (turn * normal.as_dvec4() / stretch).as_vec4())
                .collect(),
            ..data.clone()
        };
        let (stored, transform) = match in_file {
            true => (turned(stretch), Transform4::IDENTITY),
            false => (data.clone(), Transform4 { rotation, scale: stretch, ..Transform4::IDENTITY }),
        };
        Self { plain: turned(DVec4::ONE), mesh: Mesh4::new(stored).unwrap(), transform }
    }

    fn scene(&self) -> Scene {
        Scene::single(self.mesh.clone(), self.transform).unwrap().0
    }
}

/// From 10⁻⁹ to 10⁹, and one of those two half of the time.
fn random_factor(rng: &mut Rng) -> f64 {
    10f64.powf((36.0 * rng.f64() - 18.0).clamp(-9.0, 9.0))
}

/// Adds no vertex, a far one that nothing uses, or a far one at the end of an edge.
fn with_far_vertex(mut data: MeshData, rng: &mut Rng, kind: usize) -> MeshData {
    if kind > 0 {
        let direction = if rng.bool() { random_point(rng) } else { DVec4::AXES[rng.usize(..4)] };
        data.edges.extend((kind == 2).then_some([0, data.vertices.len() as u32]));
        data.vertices.push(direction * 10f64.powi(rng.i32(3..=12)));
        data.normals.extend(data.normals.first().copied());
    }
    data
}

#[test]
fn any_units_and_a_far_vertex_give_the_same_section_stretched() {
    let (mut rng, mut paths) = (Rng::with_seed(12), both());
    for round in 0..180 {
        let name = ["5-cell", "tesseract", "120-cell", "duoprism:5,7", "hypersphere:5"][round % 5];
        let data = with_far_vertex(shape(name).into_data(), &mut rng, round % 3);
        let stretch = DVec4::from_array([(); 4].map(|()| random_factor(&mut rng)));
        let case = Case::new(data, random_turn(&mut rng), stretch, round % 2 == 0);
        let size = shape(name).bounds().radius;
        let at = size * (0.3 * rng.f64() - 0.15);
        let hyperplane = Hyperplane { at: at * stretch.w, ..Hyperplane::default() };
        let label = format!("round {round}: {name} times {stretch:?}");

        let crossings = (0..)
            .zip(case.mesh.edges())
            .map(|(number, &edge)| crossing(&case.plain.vertices, edge, at).map(|point| (number, point)));
        let points: BTreeMap<u32, DVec3> = crossings.flatten().collect();
        let expected = convex_volume(&case.plain, at);
        // A point slides along an edge that is nearly level, so its error is measured across the edge.
        let error = |edge: u32, found: DVec3| {
            let [a, b] = case.mesh.edges()[edge as usize].map(|end| case.plain.vertices[end as usize]);
            let off = (found / stretch.truncate() - points[&edge]).extend(0.0);
            off.reject_from(b - a).length() / size.max(points[&edge].length())
        };

        let exact = case.mesh.crossing_points(&case.transform, &hyperplane).unwrap();
        assert_eq!(exact.len(), points.len(), "{label}");
        assert!(points.keys().zip(exact).all(|(&edge, found)| error(edge, found) < 1e-12), "{label}");
        let found = volume(&case.mesh.section(&case.transform, &hyperplane).unwrap(), stretch);
        assert!((found / expected - 1.0).abs() < 1e-11, "{label}: {found}, not {expected}");

        for path in &mut paths {
            let label = format!("{label} on the {}", path.describe());
            let raw = path.slice(&case.scene(), &hyperplane, SectionKind::Points).unwrap();
            assert_eq!(raw.vertices.len(), points.len(), "{label}");
            assert!(
                raw.vertices.iter().all(|point| error(point.source, raw.position(point)) < 1e-5),
                "{label}"
            );
            let raw = path.slice(&case.scene(), &hyperplane, SectionKind::Triangles).unwrap();
            let found = volume(&raw.to_mesh3(), stretch);
            assert!((found / expected - 1.0).abs() < 1e-5, "{label}: {found}, not {expected}");
        }
    }
}

#[test]
fn cells_that_reach_a_far_vertex_are_cut_as_finely_as_the_rest() {
    let (mut rng, mut paths) = (Rng::with_seed(13), both());
    for distance in [1e3, 1e5, 1e7, 1e9] {
        let mut points: Vec<DVec4> = (0..40).map(|_| random_point(&mut rng)).collect();
        points.insert(0, distance * random_point(&mut rng));
        let hull = Mesh4::from_edges(points, Vec::new()).unwrap().convex_hull().unwrap().into_data();
        let corners_of = |cell: &[u32]| {
            let mut corners: Vec<u32> =
                cell.iter().flat_map(|&face| hull.faces[face as usize].to_vec()).collect();
            corners.sort_unstable();
            corners.dedup();
            corners.try_into().unwrap()
        };
        let mesh = Mesh4::from_tetrahedra(hull.vertices.clone(), hull.cells.iter().map(corners_of).collect())
            .unwrap();
        let exact = volume(&mesh.section(&Transform4::IDENTITY, &Hyperplane::default()).unwrap(), DVec4::ONE);
        // The oracle measures from an edge's first vertex, which here is the far one.
        assert!((exact / convex_volume(mesh.data(), 0.0) - 1.0).abs() < 1e-14 * distance);
        for path in &mut paths {
            let raw = path.slice(
                &scene_of(&mesh, Euler4::IDENTITY),
                &Hyperplane::default(),
                SectionKind::Triangles,
            );
            let raw = raw.unwrap();
            let middle = raw.vertices.iter().map(|vertex| raw.position(vertex)).sum::<DVec3>()
                / raw.vertices.len() as f64;
            let mut found = 0.0;
            for triangle in raw.primitives() {
                let [a, b, c] = [0, 1, 2].map(|corner| raw.position(&triangle[corner]) - middle);
                let (doubled, normal) =
                    ((b - a).cross(c - a), DVec3::from_slice(&triangle[0].normal.map(f64::from)));
                assert!(doubled.length() < 1e-3 || doubled.normalize().dot(normal) > 125.0, "{distance}");
                found += a.dot(doubled).abs() / 6.0;
            }
            assert!((found / exact - 1.0).abs() < 1e-5, "{distance}: {found}, not {exact}");
        }
    }
}

#[test]
fn the_passes_tell_ten_thousand_time_steps_apart_and_show_both_ends() {
    let steps = 10_000;
    let at_step = |step: u32| {
        DVec4::new(0.09 * f64::from(step), 900.0 * f64::from(step % 2), 0.0, f64::from(step) / 1e4)
    };
    let path =
        Mesh4::from_edges((0..=steps).map(at_step).collect(), (0..steps).map(|k| [k, k + 1]).collect());
    let scene = scene_of(&path.unwrap(), Euler4::IDENTITY);
    for mut path in both() {
        for step in [0, 1, 2500, 5000, 7777, steps] {
            let hyperplane = Hyperplane { at: at_step(step).w, ..Hyperplane::default() };
            let found = path.slice(&scene, &hyperplane, SectionKind::Points).unwrap();
            let [point] = found.vertices[..] else {
                panic!("step {step} has {} points", found.vertices.len())
            };
            assert!(found.position(&point).distance(at_step(step).truncate()) < 1e-3, "step {step}");
        }
    }
}

#[test]
fn the_picture_and_the_probe_of_a_section_know_no_unit_of_w() {
    let (mut rng, mut paths, spec) = (Rng::with_seed(14), both(), ImageSpec::new(160, 120));
    for (name, thickness) in
        [("120-cell", 0.0), ("spheritorus:3", 0.0), ("lattice:12", 0.0), ("lattice:12", 0.05)]
    {
        let mut shot = |data: MeshData, factor: f64, in_file: bool| {
            let scene = Case::new(data, OBLIQUE, DVec4::ONE.with_w(factor), in_file).scene();
            let style = Style { thickness: thickness * factor, ..Style::default() };
            let mut frame = Frame { show: Show::Slice, at: 0.2 * factor, style, ..Frame::default() };
            frame.fit_camera4(&scene).unwrap();
            frame.fit_camera3(&scene, spec.aspect());
            let probes = [[80.5, 60.5], [65.5, 48.5], [96.5, 70.5]].map(|pixel| {
                let found = paths[0].probe(&scene, &frame, spec.size, pixel.into()).unwrap();
                found.map(|probe| (probe.element, probe.point / DVec4::ONE.with_w(factor)))
            });
            (paths.each_mut().map(|path| path.render(&scene, &frame, spec).unwrap()), probes)
        };
        for in_file in [true, false] {
            let (pictures, probes) = shot(shape(name).into_data(), 1.0, in_file);
            assert!(probes.iter().any(Option::is_some), "{name}");
            for (factor, far) in [(1e-9, 0), (3e-4, 1), (1.0, 1), (7e5, 0), (1e9, 1)] {
                let stretched =
                    shot(with_far_vertex(shape(name).into_data(), &mut rng, far), factor, in_file);
                for (plain, picture) in pictures.iter().zip(&stretched.0) {
                    let differing =
                        plain.pixels.iter().zip(&picture.pixels).filter(|(a, b)| apart(**a, **b) > 3);
                    let (differing, lit) = (differing.count(), lit_count(plain));
                    assert!(
                        lit > 500 && differing <= lit / 200,
                        "{name} times {factor}: {differing} of {lit}"
                    );
                }
                for (plain, probe) in probes.iter().zip(stretched.1) {
                    assert_eq!(
                        plain.map(|found| found.0),
                        probe.map(|found| found.0),
                        "{name} times {factor}"
                    );
                    assert!(
                        plain.zip(probe).is_none_or(|(a, b)| a.1.distance(b.1) < 1e-4),
                        "{name} times {factor}"
                    );
                }
            }
        }
    }
}

/// A large mesh is framed by all its vertices at first, and from then on by the outermost where those suffice.
#[test]
fn a_mesh_is_framed_alike_however_often() {
    let mut rng = Rng::with_seed(21);
    let spreads: [fn(DVec4) -> DVec4; 4] = [
        |point| point * point.length_squared(),
        |point| point,
        DVec4::normalize,
        |point| point.with_w(0.0) * point.length_squared(),
    ];
    for (round, spread) in spreads.into_iter().cycle().take(12).enumerate() {
        let stretch = if round < 4 { DVec4::ONE } else { DVec4::new(1.0, 300.0, 0.02, 9.0) };
        let mut vertices: Vec<_> =
            (0..140_000).map(|_| spread(random_point(&mut rng)) * stretch + 5e4).collect();
        vertices[9].y += if round < 8 { 0.0 } else { 1e5 };
        let scene = scene_of(&Mesh4::from_edges(vertices, Vec::new()).unwrap(), random_turn(&mut rng));
        let mut frame = Frame::default();
        frame.fit_camera4(&scene).unwrap();
        if round % 3 == 0 {
            frame.camera4 = frame.camera4.with_projection(Projection::Parallel);
        }
        let [first, second] = [(); 2].map(|()| {
            let mut frame = frame.clone();
            frame.fit_camera3(&scene, 1.5);
            frame.camera3
        });
        assert_eq!(first, second, "round {round}");
    }
}
