//! Shrunken cells, projected: each a closed surface that faces outward.

use glam::{DVec3, DVec4};
use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::math::polygon::{fan, sides};
use crate::math::{Camera4, Projection};
use crate::mesh::{Apart, Color, Mesh3, Mesh4, Polygon};

/// The radians of the 3-sphere that a piece of a curving face may span, while the pieces are no more than these.
const ARC_STEP: f64 = 0.08;
const MOST_PIECES: f64 = 400_000.0;
/// A cell that is thinner than this share of its size is seen edge on, and is no solid.
const FLAT: f64 = 1e-12;

/// A point of a face: up to three corners, each with a whole weight. Faces that share the point name it alike.
type Blend = [(u32, u32); 3];

/// `views` are the cells' vertices in view space. Also gives the number of cells that reach the eye.
pub(super) fn project(
    apart: &Apart,
    views: &[DVec4],
    shown: &[bool],
    camera: &Camera4,
    tint: Option<Color>,
) -> Result<(Mesh3, usize)> {
    let (mut views, polygons) = apart.mesh.convex_polygons(views)?;
    let polygons = with_stars_fanned(&apart.mesh, &mut views, &polygons);
    let steps = match camera.projection() {
        Projection::Stereographic => {
            let chord = |ends: [u32; 2]| ends.map(|end| views[end as usize].normalize_or_zero());
            let triangles = || polygons.iter().flat_map(|(_, polygon)| fan(polygon));
            let chords = triangles().flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]].map(chord));
            let longest = chords.map(|[a, b]| a.distance(b)).fold(0.0, f64::max);
            ((longest / ARC_STEP).ceil().min((MOST_PIECES / triangles().count() as f64).sqrt()) as u32).max(1)
        }
        _ => 0,
    };

    let (mut whole, mut lost, mut rest) = (Mesh3::default(), 0, &polygons[..]);
    for (piece, &is_shown) in apart.pieces.iter().zip(shown) {
        let own;
        (own, rest) = rest.split_at(rest.partition_point(|&(face, _)| face < piece.faces.end));
        if !is_shown {
            continue;
        }
        let (mut numbers, mut points, mut faces) = (FxHashMap::default(), Vec::new(), Vec::new());
        for (face, polygon) in own {
            let color = tint.or(apart.mesh.data().face_colors[*face]);
            let mut number = |blend: Blend| {
                *numbers.entry(blend).or_insert_with(|| {
                    let point: DVec4 =
                        blend.iter().map(|&(it, weight)| views[it as usize] * f64::from(weight)).sum();
                    points.push(camera.project(point / f64::from(steps.max(1))));
                    points.len() as u32 - 1
                })
            };
            match steps {
                0 => faces.push((
                    Vec::from_iter(polygon.iter().map(|&it| number([(0, 0), (0, 0), (it, 1)]))),
                    color,
                )),
                _ => faces.extend(
                    fan(polygon)
                        .flat_map(|it| split(it, steps))
                        .map(|it| (it.map(&mut number).into(), color)),
                ),
            }
        }
        let Some(places) = points.into_iter().collect::<Option<Vec<DVec3>>>() else {
            lost += 1;
            continue;
        };
        let triangles = faces
            .iter()
            .flat_map(|(face, _)| fan(face))
            .map(|it| it.map(|it| places[it as usize] - places[0]));
        let volumes = Vec::from_iter(triangles.map(|[a, b, c]| a.dot(b.cross(c))));
        let size = places.iter().map(|place| place.distance(places[0])).fold(0.0, f64::max);
        if volumes.iter().all(|volume| volume.abs() <= FLAT * size.powi(3)) {
            continue;
        }
        let is_inside_out = volumes.iter().sum::<f64>() < 0.0;
        let first = whole.vertices.len() as u32;
        for (mut face, color) in faces {
            if is_inside_out {
                face[1..].reverse();
            }
            whole.faces.push(face.into_iter().map(|corner| first + corner));
            whole.face_colors.push(color);
        }
        whole.vertices.extend(places);
    }
    Ok((whole, lost))
}

/// A star's filling has corners on its sides, which its neighbours lack. A fan from its middle covers the same and
/// leaves the cell closed.
fn with_stars_fanned(mesh: &Mesh4, views: &mut Vec<DVec4>, polygons: &[Polygon]) -> Vec<Polygon> {
    let mut fanned = Vec::with_capacity(polygons.len());
    for parts in polygons.chunk_by(|a, b| a.0 == b.0) {
        let (face, own) = (parts[0].0, mesh.vertices().len() as u32);
        let ring = &mesh.data().faces[face];
        let middle = ring.iter().map(|&corner| views[corner as usize]).sum::<DVec4>() / ring.len() as f64;
        let spokes = || sides(ring).map(|side| side.map(|corner| views[corner as usize] - middle));
        let turn_alike =
            |([a, b], [c, d]): ([DVec4; 2], [DVec4; 2])| a.dot(c) * b.dot(d) > a.dot(d) * b.dot(c);
        let crosses_itself = parts.iter().flat_map(|(_, polygon)| polygon).any(|&corner| corner >= own);
        if crosses_itself && spokes().zip(spokes().skip(1)).all(turn_alike) {
            fanned.extend(sides(ring).map(|[from, to]| (face, vec![views.len() as u32, from, to])));
            views.push(middle);
        } else {
            fanned.extend_from_slice(parts);
        }
    }
    fanned
}

/// A triangle as `steps` squared smaller ones.
fn split(corners: [u32; 3], steps: u32) -> impl Iterator<Item = [Blend; 3]> {
    let blend = move |[b, c]: [u32; 2]| {
        let weights = [steps - b - c, b, c];
        let mut blend = [0, 1, 2].map(|k| if weights[k] == 0 { (0, 0) } else { (corners[k], weights[k]) });
        blend.sort_unstable();
        blend
    };
    let squares = (0..steps).flat_map(move |b| (0..steps - b).map(move |c| (b, c)));
    squares.flat_map(move |(b, c)| {
        let far = (b + c + 1 < steps).then_some([[b + 1, c], [b + 1, c + 1], [b, c + 1]]);
        std::iter::once([[b, c], [b + 1, c], [b, c + 1]]).chain(far).map(move |piece| piece.map(blend))
    })
}
