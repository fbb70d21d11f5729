//! wgpu's errors, as the crate's own.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};

use super::shaders::Source;
use crate::error::{Error, Result};

/// Runs work that creates GPU objects, and returns wgpu's errors instead of leaving them to the host's
/// handler, which by default panics.
pub(crate) fn catch_errors<T>(device: &wgpu::Device, work: impl FnOnce() -> Result<T>) -> Result<T> {
    let (result, failure) = with_error_scopes(device, work);
    failure.map_or(result, Err)
}

/// The same, with the work's result beside the error.
pub(super) fn with_error_scopes<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> (T, Option<Error>) {
    let scopes = [Internal, Validation, OutOfMemory].map(|filter| device.push_error_scope(filter));
    let result = work();
    let pop = |scope: wgpu::ErrorScopeGuard| now(scope.pop()).flatten();
    let failure = scopes.into_iter().rev().map(pop).fold(None, Option::or).map(|error| match error {
        wgpu::Error::OutOfMemory { .. } => Error::Device("the GPU is out of memory".into()),
        error => Error::Device(message!("the GPU device refused: {error}")),
    });
    (result, failure)
}

/// The first error in a module, with the file and the line that it is in.
pub(super) fn compile_error(module: &wgpu::ShaderModule, source: &Source) -> Option<Error> {
    let mut messages = now(module.get_compilation_info())?.messages.into_iter();
    let error = messages.find(|message| message.message_type == wgpu::CompilationMessageType::Error)?;
    let summary = error.message.lines().find(|line| !line.is_empty())?;
    Some(Error::Device(message!("{}: {summary}", source.locate(error.location?.line_number))))
}

/// Native backends answer at once; on the web the answer would take waiting for.
fn now<T>(answer: impl Future<Output = T>) -> Option<T> {
    match pin!(answer).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(answer) => Some(answer),
        Poll::Pending => None,
    }
}
