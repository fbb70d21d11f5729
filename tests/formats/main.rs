//! Reading files: what they mean, how people save them, and how they go wrong.

mod arrays;
mod axes;
mod damage;
mod foreign;
mod fourdo;
mod geomview;
mod ids;
mod inputs;
mod mesh3d;
mod missing;
mod npy;
mod off;
mod round_trip;
mod spacetime;
mod support;
mod tables;
mod topology;
mod variants;
