//! The real command, run as a user would run it, and the library calls that only it uses.
#![cfg(feature = "cli")]

#[path = "../common/alike.rs"]
mod alike;
mod axes;
mod bodies;
mod color_bar;
mod colors;
mod exploring;
mod failures;
mod fields;
mod films;
mod library;
mod meshes;
mod no_data;
mod outputs;
mod pictures;
mod polytopes;
mod projections;
mod scene_files;
mod several_meshes;
mod shell;
mod stage;
mod svg;
mod through_the_cut;
mod time;
mod warnings;
