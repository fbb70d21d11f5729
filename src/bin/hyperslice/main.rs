//! The `hyperslice` command. It uses the library's public API alone.

mod bench;
mod console;
mod export;
mod flags;
mod help;
mod info;
mod progress;
mod view;

use std::process::ExitCode;

use clap::Parser;

/// Much of a still's time goes to touching fresh memory, which this allocator takes in huge pages and uses again.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[derive(Parser)]
#[command(version, about, after_help = help::overview())]
enum Command {
    /// Draw a picture or a film
    Render(export::Render),
    /// Write the section as geometry
    Slice(export::Slice),
    /// Write the projection as 3D geometry
    Project(export::Project),
    /// Print counts, bounds and warnings
    Info(info::Info),
    /// Write a mesh, shape or scene as 4OFF
    Convert(export::Convert),
    /// Time the GPU path beside the CPU path
    Bench(bench::Bench),
    /// Draw a picture or a film with light traced in four dimensions
    Trace(export::Trace),
    /// Open a window to turn, cut and probe the input
    View(view::View),
}

fn main() -> ExitCode {
    let command = Command::parse();
    let outcome = progress::showing(|| match command {
        Command::Render(command) => command.run(),
        Command::Slice(command) => command.run(),
        Command::Project(command) => command.run(),
        Command::Info(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::Bench(command) => command.run(),
        Command::Trace(command) => command.run(),
        Command::View(command) => command.run(),
    });
    outcome.map_or_else(|error| console::fail(&error), |()| ExitCode::SUCCESS)
}
