//! The GPU path. `docs/architecture.md` follows a frame through these modules.

mod arena;
mod canvas;
mod composite;
mod context;
mod draw;
mod errors;
mod geometry;
mod job;
mod keys;
mod layouts;
mod overrides;
mod passes;
mod picture;
mod pipelines;
mod probe;
mod project_n;
mod recorder;
mod refit;
mod renderer;
mod section;
mod shaders;
mod store;
mod table;
mod target;
#[cfg(test)]
mod tests;
mod trace;
mod tuning;
mod uniforms;
mod view;
mod worklist;
mod workspace;

pub(crate) use context::texture;
pub use probe::Probe;
pub(crate) use recorder::{Recorder, Timer};
pub use renderer::Renderer;
pub use section::SectionBuffer;
pub use target::Target;
pub use trace::Tracer;
#[cfg(test)]
pub(crate) use tuning::Tuning;
pub(crate) use uniforms::UniformBuffers;
pub use view::View;
