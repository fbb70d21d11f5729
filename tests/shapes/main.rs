//! Generated shapes, hulls, extrusions and compositions, checked against closed forms.

mod compose;
mod hull;
mod measure;
mod names;
mod polytopes;
mod smooth;
mod wireframes;

use hyperslice::{Mesh4, shapes};

fn shape(name: &str) -> Mesh4 {
    shapes::parse(name).expect(name).expect(name)
}

#[track_caller]
fn assert_close(actual: f64, expected: f64, share: f64) {
    assert!((actual - expected).abs() <= share * expected.abs(), "{actual} is not {expected}");
}
