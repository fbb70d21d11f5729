//! Ray-traced lighting, against closed forms and brute force in f64. These tests need an adapter; a
//! software one will do.

mod hits;
mod host;
mod light;
mod scene_files;
mod support;
mod units;
mod watertight;
