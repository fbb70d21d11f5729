//! Reading files: what they mean, how people save them, and how they go wrong.

mod damage;
mod fourdo;
mod inputs;
mod mesh3d;
mod npy;
mod off;
mod round_trip;
mod spacetime;
mod support;
mod tables;
mod topology;
mod variants;
