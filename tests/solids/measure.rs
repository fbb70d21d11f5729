//! Fixtures, and measures of a section that trust nothing in the library.

use std::collections::HashMap;

use hyperslice::glam::{DVec2, DVec3, DVec4, dvec2};
use hyperslice::{Camera4, Euler4, Hyperplane, Mesh3, Mesh4, MeshData, Plane, Transform4, shapes};

pub fn shape(name: &str) -> Mesh4 {
    shapes::parse(name).expect("a shape's name").unwrap()
}

pub fn at(at: f64) -> Hyperplane {
    Hyperplane { at, ..Hyperplane::default() }
}

/// The hyperplane through `point` with this normal.
pub fn through(point: DVec4, normal: DVec4) -> Hyperplane {
    let (up, over) = (DVec4::new(0.3, 0.9, -0.2, 0.11), DVec4::new(-0.7, 0.13, 0.8, 0.29));
    Hyperplane { camera: Camera4::look_at(point + normal, point, up, over).unwrap(), at: 0.0 }
}

pub fn turned(angles: &str) -> Transform4 {
    Transform4::from_rotation(angles.parse().unwrap())
}

pub fn random_turn(rng: &mut fastrand::Rng) -> Transform4 {
    let mut angles = Euler4::IDENTITY;
    Plane::ALL.into_iter().for_each(|plane| angles[plane] = 360.0 * rng.f64());
    Transform4::from_rotation(angles)
}

pub fn polygon(corners: &[[i32; 2]]) -> Vec<DVec2> {
    corners.iter().map(|&[x, y]| dvec2(x.into(), y.into())).collect()
}

/// Of area 7.
pub fn letter_u() -> Vec<DVec2> {
    polygon(&[[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]])
}

pub fn unit_square() -> Vec<DVec2> {
    polygon(&[[0, 0], [1, 0], [1, 1], [0, 1]])
}

/// The product of a polygon in xy and one in zw.
pub fn product(xy: &[DVec2], zw: &[DVec2]) -> Mesh4 {
    // A regular duoprism has the right faces and cells, and its angles tell which vertex is which.
    let mut data = shapes::duoprism(xy.len(), zw.len()).unwrap().into_data();
    let halves = |v: DVec4| [dvec2(v.x, v.y), dvec2(v.z, v.w)];
    let first = halves(data.vertices[0]);
    for vertex in &mut data.vertices {
        let corner = |half: usize, polygon: &[DVec2]| {
            let steps =
                first[half].angle_to(halves(*vertex)[half]) / std::f64::consts::TAU * polygon.len() as f64;
            polygon[(steps.round() as isize).rem_euclid(polygon.len() as isize) as usize]
        };
        *vertex = DVec4::from((corner(0, xy), corner(1, zw)));
    }
    Mesh4::new(data).unwrap()
}

/// The skin of a layer of unit cubes, one for each `#`.
pub fn blocks(rows: &[&str]) -> Mesh3 {
    let place = |(y, row): (usize, &&str)| {
        row.match_indices('#').map(|(x, _)| DVec3::new(x as f64, y as f64, 0.0)).collect::<Vec<_>>()
    };
    skin(&rows.iter().enumerate().flat_map(place).collect::<Vec<_>>())
}

/// A cube of side 3 without its middle.
pub fn hollow_cube() -> Mesh3 {
    let place = |k: u32| DVec3::from_array([k % 3, k / 3 % 3, k / 9].map(f64::from));
    skin(&(0..27).filter(|&k| k != 13).map(place).collect::<Vec<_>>())
}

pub fn skin(cubes: &[DVec3]) -> Mesh3 {
    let mut mesh = Mesh3::default();
    for (cube, k) in cubes.iter().flat_map(|&cube| (0..6).map(move |k| (cube, k))) {
        let out = DVec3::AXES[k % 3] * if k < 3 { 1.0 } else { -1.0 };
        if !cubes.contains(&(cube + out)) {
            let (u, first) = (DVec3::AXES[(k + 1) % 3], mesh.vertices.len() as u32);
            let v = out.cross(u);
            mesh.vertices.extend([u + v, v - u, -u - v, u - v].map(|corner| cube + (out + corner) / 2.0));
            mesh.faces.push(first..first + 4);
        }
    }
    mesh
}

/// From w = −1 to 1.
pub fn extruded(solid: &Mesh3) -> Mesh4 {
    Mesh4::extrude(solid, 2.0).unwrap()
}

/// The unit 4-cube from the origin as `n`⁴ small ones of 24 pentatopes each, in scrambled orientations.
pub fn pentatope_grid(n: u32) -> MeshData {
    let strides = [1, n + 1, (n + 1).pow(2), (n + 1).pow(3)];
    let mut data = MeshData::default();
    let mut rng = fastrand::Rng::with_seed(5);
    for vertex in 0..(n + 1).pow(4) {
        let place = strides.map(|stride| vertex / stride % (n + 1));
        data.vertices.push(DVec4::from_array(place.map(f64::from)) / f64::from(n));
        for code in (0..256).filter(|_| !place.contains(&n)) {
            let axes = [0, 2, 4, 6].map(|shift| code >> shift & 3);
            if (0..4).all(|axis| axes.contains(&axis)) {
                let mut path =
                    [0, 1, 2, 3, 4].map(|k| vertex + axes[..k].iter().map(|&a| strides[a]).sum::<u32>());
                rng.shuffle(&mut path);
                data.pentatopes.push(path);
            }
        }
    }
    data
}

pub fn triangles(mesh: &Mesh3) -> impl Iterator<Item = [u32; 3]> {
    mesh.faces.iter().flat_map(|face| (2..face.len()).map(|corner| [face[0], face[corner - 1], face[corner]]))
}

fn corners(mesh: &Mesh3) -> impl Iterator<Item = [DVec3; 3]> {
    triangles(mesh).map(|triangle| triangle.map(|corner| mesh.vertices[corner as usize] - mesh.vertices[0]))
}

/// Positive if the faces look outward.
pub fn volume(mesh: &Mesh3) -> f64 {
    corners(mesh).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

pub fn area(mesh: &Mesh3) -> f64 {
    corners(mesh).map(|[a, b, c]| (b - a).cross(c - a).length() / 2.0).sum()
}

/// How often each directed side of a face occurs.
pub fn side_counts(mesh: &Mesh3) -> HashMap<[u32; 2], usize> {
    let mut counts = HashMap::new();
    for face in mesh.faces.iter() {
        for corner in 0..face.len() {
            *counts.entry([face[corner], face[(corner + 1) % face.len()]]).or_default() += 1;
        }
    }
    counts
}

/// Closed, oriented, welded, and with no triangle of any fan flat.
#[track_caller]
pub fn assert_sound(mesh: &Mesh3, case: &str) {
    let counts = side_counts(mesh);
    assert!(counts.iter().all(|(&[a, b], count)| counts.get(&[b, a]) == Some(count)), "{case}: open");
    for [a, b, c] in corners(mesh) {
        assert!((b - a).normalize().cross((c - a).normalize()).length() > 1e-11, "{case}: a flat triangle");
    }
    let mut places: Vec<_> = mesh.vertices.iter().map(|vertex| vertex.to_array().map(f64::to_bits)).collect();
    places.sort_unstable();
    assert!(places.array_windows().all(|[a, b]| a != b), "{case}: a vertex twice");
}

/// Every side of every triangle of the fans is run along once each way.
#[track_caller]
pub fn assert_manifold(mesh: &Mesh3, case: &str) {
    let counts = side_counts(&Mesh3 { faces: triangles(mesh).collect(), ..Mesh3::default() });
    let unpaired =
        counts.iter().filter(|&(&[a, b], &count)| count != 1 || counts.get(&[b, a]) != Some(&1)).count();
    assert_eq!(unpaired, 0, "{case}: unpaired edges");
}

#[track_caller]
pub fn assert_near(got: f64, want: f64, share: f64) {
    assert!((got - want).abs() <= share * want.abs(), "{got} is not {want}");
}

/// The volumes of sections, summed along w by the midpoint rule.
pub fn integrate(mesh: &Mesh4, pose: &Transform4, steps: u32) -> f64 {
    let heights = || mesh.vertices().iter().map(|&vertex| pose.to_affine().transform_point(vertex).w);
    let (low, high) = (heights().fold(f64::MAX, f64::min), heights().fold(f64::MIN, f64::max));
    let step = (high - low) / f64::from(steps);
    let section = |i| mesh.section(pose, &at(low + (f64::from(i) + 0.5) * step)).unwrap();
    (0..steps).map(|i| volume(&section(i)) * step).sum()
}
