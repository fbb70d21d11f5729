//! Collision and rigid bodies, against brute force and closed forms.

#![cfg(feature = "physics")]

mod bodies;
mod brute_force;
mod contacts;
mod mass;
mod queries;
#[cfg(feature = "shot")]
mod scenes;
mod support;
