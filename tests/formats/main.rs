//! Reading files: what they mean, how people save them, and how they go wrong.

mod arrays;
mod axes;
mod classes;
mod damage;
mod foreign;
mod fourdo;
mod geomview;
mod grids;
mod ids;
mod inputs;
mod mesh3d;
mod missing;
mod npy;
mod npz;
mod off;
mod paths;
mod pca;
mod round_trip;
mod spacetime;
mod support;
mod tables;
mod topology;
mod variants;
