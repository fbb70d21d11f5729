//! The GPU path. `docs/architecture.md` follows a frame through these modules.

mod arena;
mod canvas;
mod composite;
mod context;
mod draw;
mod geometry;
mod job;
mod layouts;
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
mod trace;
mod uniforms;
mod view;
mod worklist;
mod workspace;

pub(crate) use context::{catch_errors, texture};
pub use probe::{Element, Probe};
pub(crate) use recorder::{Recorder, Timer};
pub use renderer::Renderer;
pub use section::SectionBuffer;
pub use trace::Tracer;
pub(crate) use uniforms::UniformBuffers;
pub use view::{Target, View};
