//! Tests that act as a host: they own the device, the encoder and the pass, and use the public API alone.
//!
//! The device has wgpu's default limits and no optional feature. Any adapter will do, a software one too;
//! without one the tests fail.

#[path = "../common/alike.rs"]
mod alike;
mod cameras;
mod failures;
mod manners;
mod middleware;
mod moving;
mod occlusion;
mod probe;
mod scenes;
mod section;
mod support;
mod targets;
