//! Both paths against oracles that share no method with them, and against each other.

#[path = "../common/alike.rs"]
mod alike;
mod colors;
mod completeness;
mod edge_cases;
mod first_frame;
mod looks;
mod pictures;
mod projection;
mod references;
mod sections;
mod smooth;
mod support;
mod units;
mod uploads;
