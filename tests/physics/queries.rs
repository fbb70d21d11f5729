//! Distances, features, contacts and rays.

use hyperslice::glam::DVec4;
use hyperslice::physics::{Feature, Proximity, Query, Shape};
use hyperslice::{Mesh4, Transform4};

use crate::brute_force::{gap_along, signed_distance};
use crate::support::*;

fn hull_of(points: &[DVec4]) -> Shape {
    Shape::convex_hull(&Mesh4::from_edges(points.into(), Vec::new()).unwrap()).unwrap()
}

fn vertices_of(feature: Feature) -> Vec<u32> {
    match feature {
        Feature::Vertex(vertex) => vec![vertex],
        Feature::Edge(ends) => ends.into(),
        Feature::Face(all) | Feature::Cell(all) => all.into(),
        Feature::Smooth => Vec::new(),
    }
}

/// The points are in the shapes, and the gap along the normal is as wide as they are apart. For shapes that do
/// not overlap, that proves the answer.
#[track_caller]
fn assert_consistent(found: &Proximity, shapes: [&Shape; 2], points: [&[DVec4]; 2], tolerance: f64) {
    assert_near(gap_along(found.normal, points[0], points[1]), found.distance, tolerance);
    assert_near((found.points[1] - found.points[0] - found.normal * found.distance).length(), 0.0, tolerance);
    for side in 0..2 {
        let dot = Shape::sphere(found.points[side], 1e-20).unwrap();
        let outside = Query::default().between(shapes[side], &dot).distance;
        assert_near(outside, 0.0, if found.distance < 0.0 { 1e4 * tolerance } else { tolerance });
        for vertex in vertices_of(found.features[side]) {
            let height = found.normal.dot(points[side][vertex as usize] - found.points[side]);
            assert_near(height, 0.0, 1e3 * tolerance);
        }
    }
    if let Some(deepest) = found.contacts.first() {
        assert_near(deepest.depth, -found.distance, 1e3 * tolerance);
    }
    assert!(found.distance.abs() < tolerance || found.contacts.is_empty() == (found.distance > 0.0));
}

#[test]
fn seeded_pairs_agree_with_brute_force_apart_touching_and_overlapping() {
    let (mut rng, mut query, mut overlaps) = (fastrand::Rng::with_seed(1), Query::default(), 0);
    for case in 0..120 {
        // Some are thin, and some far from the origin.
        let stretch = if case % 3 == 0 { DVec4::new(3.0, 1.0, 0.3, 0.02) } else { DVec4::ONE };
        let home = if case % 4 == 0 { DVec4::new(1e4, -2e3, 0.0, 5e4) } else { DVec4::ZERO };
        let meshes = [(); 2].map(|()| {
            let points = (0..rng.usize(5..9)).map(|_| random_point(&mut rng) * stretch).collect();
            Mesh4::from_edges(points, Vec::new()).unwrap()
        });
        let mut poses = [0.0, [0.1, 1.5][case % 2]].map(|reach| Transform4 {
            rotation: random_turn(&mut rng),
            ..at(home + reach * random_point(&mut rng))
        });
        for is_touching in [false, true] {
            let [a, b] =
                [0, 1].map(|k| Shape::convex_hull(&meshes[k]).unwrap().transformed(&poses[k]).unwrap());
            let [own, other] = [0, 1].map(|k| corners(&meshes[k], &poses[k]));
            let (found, expected) = (query.between(&a, &b), signed_distance(&own, &other));
            assert_near(found.distance, expected, 1e-8);
            assert_consistent(&found, [&a, &b], [&own, &other], 1e-8);
            assert!(!is_touching || (expected.abs() < 1e-8 && !found.contacts.is_empty()), "{found:?}");
            overlaps += usize::from(expected < -1e-3);
            poses[1].translation -= found.normal * found.distance;
        }
    }
    assert!((30..90).contains(&overlaps), "{overlaps}");
}

#[test]
fn parallel_boxes_agree_with_their_closed_form() {
    let (mesh, cube, mut rng) = (named("tesseract"), hull("tesseract"), fastrand::Rng::with_seed(2));
    let mut warm = Query::default();
    for case in 0..1500 {
        let steps = [0.0, 0.25, -0.5, 0.9, 1.0, -1.0, 1.0 + 1e-9, 1.5];
        let offset = DVec4::from_array([(); 4].map(|()| steps[rng.usize(..steps.len())]));
        let rotation = if case % 2 == 0 { random_turn(&mut rng) } else { Default::default() };
        let mut poses =
            [DVec4::ZERO, offset].map(|own| Transform4 { rotation, ..at(rotation.to_matrix() * own) });
        // Nearly parallel is the harder case.
        poses[1].rotation.yw += [0.0, 1e-11, 1e-8, 1e-7][case / 2 % 4];
        let [a, b] = poses.map(|pose| cube.transformed(&pose).unwrap());
        let beyond = offset.abs() - 1.0;
        let expected = beyond.max(DVec4::ZERO).length() + beyond.max_element().min(0.0);
        for query in [&mut Query::default(), &mut warm] {
            let found = query.between(&a, &b);
            assert_near(found.distance, expected, 1e-8);
            assert_consistent(
                &found,
                [&a, &b],
                [&corners(&mesh, &poses[0]), &corners(&mesh, &poses[1])],
                1e-7,
            );
        }
    }
}

#[test]
fn a_warm_query_follows_large_polytopes_through_each_other() {
    for (names, reach) in [(["120-cell", "600-cell"], 14.0), (["24-cell", "duoprism:7,12"], 4.0)] {
        let (meshes, hulls, mut query) = (names.map(named), names.map(hull), Query::default());
        for frame in 0..=100 {
            let time = f64::from(frame) / 100.0;
            let angles = format!("xw={},yz={}", 200.0 * time, 130.0 * time);
            let poses = [at(DVec4::ZERO), turned(&angles, [reach * (time - 0.5), 0.3, 0.1, 0.2])];
            let [a, b] = [0, 1].map(|k| hulls[k].transformed(&poses[k]).unwrap());
            let found = query.between(&a, &b);
            assert_consistent(
                &found,
                [&a, &b],
                [&corners(&meshes[0], &poses[0]), &corners(&meshes[1], &poses[1])],
                1e-8,
            );
            assert_near(found.distance, Query::default().between(&b, &a).distance, 1e-8);
        }
    }
}

#[test]
fn the_closest_feature_is_a_cell_a_face_an_edge_or_a_vertex() {
    let (mesh, cube) = (named("tesseract"), hull("tesseract"));
    for outside in 1..=4 {
        let center = DVec4::from_array([0, 1, 2, 3].map(|axis| if axis < outside { 2.5 } else { 0.1 }));
        let ball = Shape::sphere(center, 0.5).unwrap();
        let found = Query::default().between(&cube, &ball);
        assert_near(found.distance, 2.0 * (outside as f64).sqrt() - 0.5, 1e-12);
        assert!(found.points[0].abs_diff_eq(center.min(DVec4::splat(0.5)), 1e-12));
        let rank = match found.features {
            [Feature::Cell(_), Feature::Smooth] => 1,
            [Feature::Face(_), Feature::Smooth] => 2,
            [Feature::Edge(_), Feature::Smooth] => 3,
            [Feature::Vertex(_), Feature::Smooth] => 4,
            _ => 0,
        };
        let mut own = vertices_of(found.features[0]);
        own.sort_unstable();
        let expected = (0..16).filter(|&v| (0..outside).all(|axis| mesh.vertices()[v as usize][axis] > 0.0));
        assert_eq!((rank, own), (outside, expected.collect()));
    }
}

#[test]
fn an_edge_across_a_face_makes_one_contact() {
    // An edge along x with the rest below it, and a triangle in zw with the rest above.
    let points = |rows: [[i8; 4]; 5]| rows.map(|row| DVec4::from_array(row.map(f64::from)));
    let low = hull_of(&points([[-1, 0, 0, 0], [1, 0, 0, 0], [0, -1, 1, 0], [0, -1, -1, 1], [0, -1, -1, -1]]));
    let high = hull_of(&points([[0, 0, 1, 0], [0, 0, -1, 1], [0, 0, -1, -1], [-1, 1, 0, 0], [1, 1, 0, 0]]));
    let sunk = high.transformed(&at([0.2, -0.01, 0.0, 0.0])).unwrap();
    let found = Query::default().between(&low, &sunk);
    assert!(matches!(found.features, [Feature::Edge([0, 1]), Feature::Face(&[_, _, _])]), "{found:?}");
    assert!(found.normal.abs_diff_eq(DVec4::Y, 1e-9));
    assert!(found.contacts[0].point.abs_diff_eq(DVec4::new(0.2, -0.005, 0.0, 0.0), 1e-9), "{found:?}");
    assert!(found.contacts.iter().all(|contact| contact.point.distance(found.contacts[0].point) < 0.05));
}

#[test]
fn cells_that_lie_flat_meet_at_the_corners_of_what_they_share() {
    let cube = hull("tesseract");
    let upper = cube.transformed(&at([0.25, 0.98, 0.0, -0.5])).unwrap();
    let floor = Shape::half_space(0.5 * DVec4::Y, 3.0 * DVec4::Y).unwrap();
    for (lower, xs, ws) in [(&cube, [-0.25, 0.5], [-0.5, 0.0]), (&floor, [-0.25, 0.75], [-1.0, 0.0])] {
        let found = Query::default().between(lower, &upper);
        assert_eq!(found.contacts.len(), 8, "{found:?}");
        for corner in 0..8 {
            let point = DVec4::new(xs[corner & 1], 0.49, [-0.5, 0.5][corner >> 1 & 1], ws[corner >> 2]);
            let contact =
                found.contacts.iter().find(|contact| contact.point.abs_diff_eq(point, 1e-9)).unwrap();
            assert!((contact.depth - 0.02).abs() < 1e-9 && contact.normal.abs_diff_eq(DVec4::Y, 1e-9));
        }
    }
}

#[test]
fn spheres_half_spaces_and_compounds_agree_with_their_closed_forms() {
    let distance = |a: &Shape, b: &Shape| {
        let [there, back] = [[a, b], [b, a]].map(|[a, b]| Query::default().between(a, b));
        assert!(there.distance == back.distance || (there.distance - back.distance).abs() < 1e-9);
        there.distance
    };
    let sphere = |center: [f64; 4], radius| Shape::sphere(center.into(), radius).unwrap();
    let half = |point: [f64; 4], normal: [f64; 4]| Shape::half_space(point.into(), normal.into()).unwrap();
    let (cube, floor) = (hull("tesseract"), half([0.0, -2.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0]));
    assert_near(distance(&ball(1.0), &sphere([2.0; 4], 0.5)), 2.5, 1e-12);
    assert_near(distance(&ball(1.0), &ball(0.5)), -1.5, 1e-12);
    assert_near(distance(&cube, &sphere([0.1, 0.0, -0.3, 0.0], 0.25)), -0.45, 1e-9);
    assert_near(distance(&floor, &ball(0.5)), 1.5, 1e-12);
    assert_near(distance(&half([-1.0; 4], [1.0; 4]), &cube), 1.0, 1e-12);
    assert_near(distance(&floor, &half([5.0, 1.0, 0.0, 0.0], [0.0, -2.0, 0.0, 0.0])), 3.0, 1e-12);
    assert_eq!(distance(&floor, &half([0.0; 4], [1.0, -1.0, 0.0, 0.0])), f64::NEG_INFINITY);

    // A small ball fits between the ends of a dumbbell, where its hull would not let it.
    let ends = [-2.0, 2.0].map(|w| cube.transformed(&at([0.0, 0.0, 0.0, w])).unwrap());
    let dumbbell = Shape::compound(ends).unwrap().transformed(&turned("xw=90", DVec4::ZERO)).unwrap();
    let (small, large) = (sphere([-0.5, 0.0, 0.0, 0.0], 0.25), ball(1.6));
    let found = Query::default().between(&small, &dumbbell);
    assert!((found.distance - 0.75).abs() < 1e-12 && found.parts == [0, 1], "{found:?}");
    assert_eq!(Query::default().between(&large, &dumbbell).contacts.len(), 2);
}

#[test]
fn a_scale_along_the_worlds_axes_stretches_and_mirrors() {
    let (mesh, mut rng) = (named("5-cell"), fastrand::Rng::with_seed(3));
    for scale in [[2.0, 0.3, 1.0, -1.5], [-0.5, 0.5, 0.5, 0.5], [3.0; 4]] {
        let pose = Transform4 { rotation: random_turn(&mut rng), scale: scale.into(), ..at([0.3; 4]) };
        let (a, b) = (hull("5-cell"), hull("5-cell").transformed(&pose).unwrap());
        let (found, other) = (Query::default().between(&a, &b), corners(&mesh, &pose));
        assert_near(found.distance, signed_distance(mesh.vertices(), &other), 1e-9);
        assert_consistent(&found, [&a, &b], [mesh.vertices(), &other], 1e-8);
    }
    let squashed = Transform4 { scale: DVec4::new(1.0, 2.0, 1.0, 1.0), ..Transform4::IDENTITY };
    assert!(ball(1.0).transformed(&squashed).unwrap_err().to_string().contains("same scale"));
}

#[test]
fn a_ray_stops_where_marching_along_it_does() {
    let mut rng = fastrand::Rng::with_seed(4);
    let parts = [hull("24-cell"), Shape::sphere(DVec4::X, 0.8).unwrap()];
    let floor = Shape::half_space(-2.0 * DVec4::Y, DVec4::new(0.1, 1.0, 0.0, 0.2)).unwrap();
    let pose = Transform4 { rotation: random_turn(&mut rng), scale: DVec4::splat(1.5), ..at([0.2; 4]) };
    let shape = Shape::compound(parts.into_iter().chain([floor])).unwrap().transformed(&pose).unwrap();
    let (mut query, mut hits) = (Query::default(), [0; 4]);
    for _ in 0..200 {
        let origin = 2.5 * random_point(&mut rng);
        let direction = 2.0 * random_point(&mut rng) - origin;
        let (mut marched, hit) = (0.0, shape.cast_ray(origin, direction).unwrap());
        let mut gap = |along: f64| {
            let dot = Shape::sphere(origin + direction.normalize() * along, 1e-20).unwrap();
            let found = query.between(&shape, &dot);
            (found.distance, found.normal)
        };
        while marched < 1e5 && gap(marched).0 > 1e-10 {
            marched += gap(marched).0;
        }
        hits[hit.map_or(3, |hit| hit.part)] += 1;
        assert_near(hit.map_or(1e5, |hit| hit.distance), marched.min(1e5), 1e-6);
        if let Some(hit) = hit.filter(|hit| hit.distance > 0.0) {
            assert!(hit.normal.abs_diff_eq(gap(hit.distance - 1e-7).1, 1e-5), "{hit:?}");
        }
    }
    assert!(hits.iter().all(|&count| count >= 5), "{hits:?}");
    assert!(shape.cast_ray(DVec4::ONE, DVec4::ZERO).unwrap_err().to_string().contains("direction"));
}
