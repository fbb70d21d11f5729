//! What the project pass emits.

use fastrand::Rng;
use hyperslice::glam::DVec4;
use hyperslice::*;

use crate::support::*;

#[test]
fn edges_project_as_the_formula_says_and_end_short_of_the_eye() {
    let (mut rng, mut paths) = (Rng::with_seed(5), both());
    let (vertices, edges) = random_graph(&mut rng, 6000);
    let mesh = Mesh4::from_edges(vertices, edges).unwrap();
    for (distance, projection) in
        [(4.0, Projection::Perspective), (0.6, Projection::Perspective), (0.6, Projection::Parallel)]
    {
        let transform = Transform4 {
            translation: 0.3 * random_point(&mut rng),
            ..Transform4::from_rotation(random_turn(&mut rng))
        };
        let eye = random_point(&mut rng).normalize() * distance;
        let camera =
            Camera4::look_at(eye, DVec4::ZERO, DVec4::Y, DVec4::Z).unwrap().with_projection(projection);
        let pose = camera.view_from_world() * transform.to_affine();
        let ends_of =
            |edge: usize| mesh.edges()[edge].map(|end| pose.transform_point(mesh.vertices()[end as usize]));
        let limit = if projection == Projection::Parallel { f64::INFINITY } else { 0.999 * distance };
        let in_front =
            (0..mesh.edges().len()).filter(|&edge| ends_of(edge).iter().any(|end| end.w < limit)).count();

        for path in &mut paths {
            let found = path.project(&Scene::single(mesh.clone(), transform).unwrap().0, &camera).unwrap();
            assert_eq!(found.primitives().len(), in_front);
            for segment in found.primitives() {
                let [a, b] = ends_of(segment[0].source as usize);
                for (vertex, end, other) in [(&segment[0], a, b), (&segment[1], b, a)] {
                    let end = if end.w > limit {
                        end.lerp(other, (end.w - limit) / (end.w - other.w))
                    } else {
                        end
                    };
                    let factor =
                        if projection == Projection::Parallel { 1.0 } else { distance / (distance - end.w) };
                    assert!(
                        found.position(vertex).distance(end.truncate() * factor)
                            < 1e-5 * factor.max(1.0).powi(2)
                    );
                }
            }
        }
    }
}

#[test]
fn stereographic_edges_are_arcs_of_their_great_circles() {
    let mesh = shape("24-cell");
    let camera = Camera4::default().with_projection(Projection::Stereographic);
    let found = gpu().project(&scene_of(&mesh, OBLIQUE), &camera).unwrap();
    let mut angles = vec![0.0; mesh.edges().len()];
    for piece in found.primitives() {
        let [a, b] = mesh.edges()[piece[0].source as usize]
            .map(|end| (OBLIQUE.to_matrix() * mesh.vertices()[end as usize]).normalize());
        let across = (b - a * a.dot(b)).normalize();
        let [p, q] = [0, 1]
            .map(|end| found.position(&piece[end]))
            .map(|p| (2.0 * p).extend(p.length_squared() - 1.0) / (p.length_squared() + 1.0));
        assert!((p - a * p.dot(a) - across * p.dot(across)).length() < 1e-4);
        assert!(p.distance(q) < 0.03);
        angles[piece[0].source as usize] += p.distance(q).to_degrees();
    }
    assert!(angles.iter().all(|angle| (angle - 60.0).abs() < 0.05), "{angles:?}");
}
