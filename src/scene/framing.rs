//! Cameras that make a scene fill the picture, wherever it lies. These may look at every vertex, so they
//! are for setting a view up, not for every frame.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};
use glam::{DMat3, DVec2, DVec3, DVec4};
use rayon::prelude::*;

use super::{Frame, Scene, Style};
use crate::error::Result;
use crate::math::{Affine4, Camera3, Camera4, Projection};

/// The share of the picture's width or height that the scene fills.
const FILL: f64 = 0.92;
/// Points that the 4D projection magnifies more than this may leave the picture.
const MOST_MAGNIFIED: f64 = 4.0;
const WIDEST_FOV_DEG: f64 = 110.0;
/// Beyond this many vertices in all instances, the corners of their boxes stand in for them.
const MOST_POINTS: usize = 1 << 27;

/// The points in view coordinates whose dot product with a normal is below a limit.
type HalfSpace = (DVec4, f64);
type Lesser<'a, const N: usize> = dyn Fn([f64; N]) -> Vec<HalfSpace> + Sync + 'a;

impl Scene {
    /// The centre and radius of a sphere around the visible instances' own bounding spheres.
    pub fn bounding_sphere(&self) -> (DVec4, f64) {
        let center = self.summary().sphere().0;
        let visible =
            self.placed().filter(|(_, placed, entry)| placed.instance.visible && entry.vertex_count() > 0);
        (
            center,
            visible.map(|(_, placed, _)| placed.center.distance(center) + placed.radius).fold(0.0, f64::max),
        )
    }

    /// The least and the greatest `at` that touch a visible vertex, or `None` if there is no such vertex.
    pub fn w_range(&self, camera: &Camera4) -> Option<[f64; 2]> {
        let [high, negated_low] = self.greatest(camera, true, |view| [view.w, -view.w]);
        high.is_finite().then_some([-negated_low, high])
    }

    /// The greatest of each of some quantities over the visible vertices, given in view coordinates.
    pub(crate) fn greatest<const N: usize>(
        &self,
        camera: &Camera4,
        exact: bool,
        of: impl Fn(DVec4) -> [f64; N] + Sync,
    ) -> [f64; N] {
        let of_run = |pose: &Affine4, center: DVec4, points: &[DVec4]| {
            let each = points.iter().map(|&point| of(pose.transform_point(point - center)));
            each.fold([f64::NEG_INFINITY; N], greater)
        };
        self.greatest_of_runs(camera, exact, of_run, None)
    }

    /// The same, given the greatest in a run of vertices. A pose takes those, less a centre, to view coordinates.
    /// `lesser` takes quantities, and gives half-spaces in whose intersection every point has lesser ones.
    fn greatest_of_runs<const N: usize>(
        &self,
        camera: &Camera4,
        exact: bool,
        of_run: impl Fn(&Affine4, DVec4, &[DVec4]) -> [f64; N] + Sync,
        lesser: Option<&Lesser<N>>,
    ) -> [f64; N] {
        let none = [f64::NEG_INFINITY; N];
        let visible: Vec<_> = self.placed().filter(|(_, placed, _)| placed.instance.visible).collect();
        let exact =
            exact || visible.iter().map(|(.., entry)| entry.vertices().len()).sum::<usize>() <= MOST_POINTS;
        let of_instance = visible.par_iter().map(|(_, placed, entry)| {
            let pose = placed.view_from_centered(camera);
            let bounds = entry.bounds;
            let of_points = |points: &[DVec4]| of_run(&pose, bounds.bulk.center, points);
            let corner = |bits: usize| {
                DVec4::from_array(std::array::from_fn(|axis| {
                    [bounds.min, bounds.max][bits >> axis & 1][axis]
                }))
            };
            if !exact {
                return of_points(&std::array::from_fn::<_, 16, _>(corner));
            }
            let search =
                |points: &[DVec4]| points.par_chunks(1 << 14).map(of_points).reduce(|| none, greater);
            let on_rim = lesser.filter(|_| entry.is_in_place()).and_then(|lesser| {
                let rim = entry.mesh.rim()?;
                let found = search(&rim.vertices);
                let holds_the_rest = |&(normal, limit): &HalfSpace| {
                    normal.dot(pose.offset) + (pose.matrix.transpose() * normal * rim.semi_axes).length()
                        < limit
                };
                lesser(found).iter().all(holds_the_rest).then_some(found)
            });
            on_rim.unwrap_or_else(|| search(&entry.used_vertices()))
        });
        of_instance.reduce(|| none, greater)
    }
}

impl Frame {
    /// Moves the 4D camera, without turning it, so that it looks at the middle of the scene from three
    /// times the scene's radius. `at` changes to match, so the same geometry is cut.
    pub fn fit_camera4(&mut self, scene: &Scene) -> Result<()> {
        let (center, radius) = scene.bounding_sphere();
        self.at -= self.camera4.basis().row(3).dot(center - self.camera4.center());
        self.camera4 = self.camera4.moved_to(center, if radius > 0.0 { 3.0 * radius } else { 1.0 })?;
        Ok(())
    }

    /// Moves the 3D camera, without turning it, so that the scene fills a picture of this width over
    /// height. A host's own matrix is left alone.
    pub fn fit_camera3(&mut self, scene: &Scene, aspect: f64) {
        // Arcs bulge far beyond their ends, so the vertices say little about them.
        match self.projector().projection() {
            Projection::Stereographic => self.fit_camera3_to_any_turn(scene, aspect),
            _ => self.fit(scene, aspect, None),
        }
    }

    /// Like [`fit_camera3`](Self::fit_camera3), but leaves room for the scene to turn any way about its
    /// middle, and looks at no vertex.
    pub fn fit_camera3_to_any_turn(&mut self, scene: &Scene, aspect: f64) {
        let (center, radius) = scene.bounding_sphere();
        self.fit(scene, aspect, Some(self.projector().project_sphere(center, radius, MOST_MAGNIFIED)));
    }

    /// The 3D camera, moved so that some points of its space fill the picture. Their w is zero.
    #[cfg(feature = "shot")]
    pub(crate) fn camera3_around(&self, points: Vec<DVec4>, aspect: f64) -> Result<Camera3> {
        let points = crate::mesh::Mesh4::from_edges(points, Vec::new())?;
        let mut flat = Self { camera4: Camera4::default(), ..self.clone() };
        flat.fit_camera3(&Scene::single(points, crate::math::Transform4::IDENTITY)?.0, aspect);
        Ok(flat.camera3)
    }

    /// Fits a ball with this centre and radius, or else the projected vertices.
    fn fit(&mut self, scene: &Scene, aspect: f64, ball: Option<(DVec3, f64)>) {
        let Camera3::LookAt { eye, target, up, fov_y_deg } = self.camera3 else { return };
        let back = (eye - target).normalize_or(DVec3::Z);
        let right = up.cross(back).normalize_or(back.any_orthonormal_vector());
        let axes = DMat3::from_cols(right, back.cross(right), back).transpose();
        let slopes = DVec2::new(aspect, 1.0) * (0.5 * fov_y_deg).to_radians().tan() * FILL;
        let ball = self.style.steady_radius.map(|radius| (DVec3::ZERO, radius)).or(ball);
        let (target, distance) = match ball {
            Some((middle, radius)) => (middle, radius / slopes.min_element().atan().sin()),
            None => self.fit_vertices(scene, axes, slopes),
        };

        // An empty scene, or a single point, has no size to fit.
        let target = if target.is_finite() { target } else { DVec3::ZERO };
        let least = 1e-13 * target.length();
        let distance = if distance > least { distance } else { (1e6 * least).max(1.0) };
        let eye = target + back * distance;
        self.camera3 = Camera3::LookAt { eye, target, up, fov_y_deg };
        if self.style.bend == 0.0 {
            return;
        }

        // Backing away would only bend the scene more. So the camera sinks with the scene's middle, which
        // changes no horizontal distance, and widens its view.
        let bent = |point: DVec3| point + Style::bend_offset(self.style.bend, point - eye);
        let sunk_eye = eye + bent(target) - target;
        let slope_of = |point: DVec3| {
            let seen = axes * (bent(point) - sunk_eye);
            (seen.x.abs() / aspect).max(seen.y.abs()) / (-seen.z).max(1e-9 * distance)
        };
        let slope = match ball {
            Some((middle, radius)) => {
                let around =
                    (0..125).map(|k| DVec3::from_array([k % 5, k / 5 % 5, k / 25].map(f64::from)) - 2.0);
                around.map(|way| slope_of(middle + radius * way.normalize_or_zero())).fold(0.0, f64::max)
            }
            None => self.greatest_projected(scene, |point| [slope_of(point)])[0],
        };
        let fov_y_deg = (2.0 * (slope / FILL).atan().to_degrees()).min(WIDEST_FOV_DEG).max(fov_y_deg);
        self.camera3 = Camera3::LookAt { eye: sunk_eye, target: bent(target), up, fov_y_deg };
    }

    /// The target, and the distance from it, at which each side of the frustum touches a vertex or clears it.
    fn fit_vertices(&self, scene: &Scene, axes: DMat3, slopes: DVec2) -> (DVec3, f64) {
        let (x, y, z) = (axes.row(0), axes.row(1), axes.row(2));
        let directions = [slopes.x * z + x, slopes.x * z - x, slopes.y * z + y, slopes.y * z - y, z, -z];
        let (camera, level) = (self.projector(), Level::new());
        let of_run = |pose: &Affine4, center: DVec4, points: &[DVec4]| dispatch!(level, simd => farthest_along(simd, directions, &camera, pose, center, points));
        let lesser = |found: [f64; 6]| {
            let sides =
                directions.iter().zip(found).map(|(way, most)| (way.extend(most * recede(&camera)), most));
            sides.chain([(DVec4::W, nearest_w(&camera))]).collect()
        };
        let [right, left, top, bottom, front, negated_back] =
            scene.greatest_of_runs(&camera, false, of_run, Some(&lesser));
        let middle = 0.5 * DVec3::new(right - left, top - bottom, front - negated_back);
        let eye_z = (0.5 * DVec2::new(right + left, top + bottom) / slopes).max_element();
        (axes.transpose() * middle, (eye_z - middle.z).max(1.5 * (front - middle.z)))
    }

    fn greatest_projected<const N: usize>(
        &self,
        scene: &Scene,
        of: impl Fn(DVec3) -> [f64; N] + Sync,
    ) -> [f64; N] {
        let camera = self.projector();
        scene.greatest(&camera, false, |view| {
            let held = view.with_w(view.w.min(nearest_w(&camera)));
            camera.project(held).map_or([f64::NEG_INFINITY; N], &of)
        })
    }
}

/// A vertex that is nearer the eye is taken to be at this w, where its edges still are.
fn nearest_w(camera: &Camera4) -> f64 {
    camera.w_limit() * (1.0 - MOST_MAGNIFIED.recip())
}

/// The projection divides by 1 less this times w.
fn recede(camera: &Camera4) -> f64 {
    if camera.projection() == Projection::Perspective { camera.distance().recip() } else { 0.0 }
}

fn greater<const N: usize>(a: [f64; N], b: [f64; N]) -> [f64; N] {
    std::array::from_fn(|k| if b[k] > a[k] { b[k] } else { a[k] })
}

/// The greatest dot product of each direction with some points, once they are posed and projected in
/// perspective or in parallel. Each direction has a SIMD lane.
#[inline(always)]
fn farthest_along<S: Simd>(
    simd: S,
    directions: [DVec3; 6],
    camera: &Camera4,
    pose: &Affine4,
    center: DVec4,
    points: &[DVec4],
) -> [f64; 6] {
    let dots = |vector: DVec4| f64x8::from_fn(simd, |lane| directions[lane % 6].dot(vector.truncate()));
    let ([x, y, z, w], offset) = ([0, 1, 2, 3].map(|axis| dots(pose.matrix.col(axis))), dots(pose.offset));
    let (to_w, nearest, recede) = (pose.matrix.row(3), nearest_w(camera), recede(camera));
    let mut greatest = f64x8::splat(simd, f64::NEG_INFINITY);
    for &point in points {
        let point = point - center;
        let zoom = (1.0 - recede * (to_w.dot(point) + pose.offset.w).min(nearest)).recip();
        greatest = greatest.max(((x * point.x + y * point.y) + (z * point.z + w * point.w) + offset) * zoom);
    }
    std::array::from_fn(|lane| greatest[lane])
}
