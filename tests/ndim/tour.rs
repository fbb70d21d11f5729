//! The grand tour's path.

use hyperslice::animation::Tour;
use hyperslice::ndim::CameraN;

use crate::dot;

/// The four axes that are shown.
fn frame(tour: Tour, dimension: usize, seconds: f64) -> Vec<Vec<f64>> {
    CameraN::along_axes(dimension).unwrap().turned(tour.turns(dimension, seconds)).unwrap().basis()[..4]
        .to_vec()
}

fn degrees_between(a: &[Vec<f64>], b: &[Vec<f64>]) -> f64 {
    a.iter().zip(b).map(|(a, b)| dot(a, b).min(1.0).acos().to_degrees()).sum::<f64>() / 4.0
}

#[test]
fn it_starts_from_the_camera_and_keeps_near_its_speed_at_any_time() {
    let tour = Tour::default();
    for dimension in [5, 10, 24] {
        assert_eq!(frame(tour, dimension, 0.0), CameraN::along_axes(dimension).unwrap().basis()[..4]);
        for seconds in (0..200).map(|step| f64::from(step).powi(4)) {
            let [now, next] = [seconds, seconds + 0.02].map(|seconds| frame(tour, dimension, seconds));
            let speed = degrees_between(&now, &next) / 0.02;
            assert!((0.4..1.8).contains(&(speed / tour.speed_deg)), "{dimension}: {speed} at {seconds}");
            assert!((dot(&now[0], &now[0]) - 1.0).abs() + dot(&now[0], &now[3]).abs() < 1e-12);
        }
    }
}

#[test]
fn it_shows_every_axis_for_its_share_of_the_time() {
    for dimension in 5..=24 {
        let frames: Vec<_> =
            (0..1000).map(|step| frame(Tour::default(), dimension, 23.0 * f64::from(step))).collect();
        for axis in 0..dimension {
            let shown: f64 = frames.iter().flatten().map(|row| row[axis] * row[axis]).sum();
            let share = shown / frames.len() as f64 * dimension as f64 / 4.0;
            assert!((0.8..1.25).contains(&share), "axis {axis} of {dimension} has {share} of its share");
        }
    }
}

#[test]
fn with_a_period_it_closes_without_a_jolt() {
    let at = |seconds| frame(Tour { period_s: Some(8.0), ..Tour::default() }, 10, seconds);
    assert_eq!(at(8.0), at(0.0));
    assert!(degrees_between(&at(0.0), &at(4.0)) > 20.0);
    let [before, now, after] = [7.99, 8.0, 8.01].map(at);
    let (step, both) = (degrees_between(&before, &now), degrees_between(&before, &after));
    assert!(step > 0.05 && (both / step - 2.0).abs() < 0.01, "{step} and {both}");
}
