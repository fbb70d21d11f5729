//! wgpu's errors, as the crate's own.
//!
//! Native back ends answer at once. On the web an error scope answers later, so its answer is kept and asked
//! for again by the next call: a failure is never taken for success.

use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};

use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
use wgpu::WasmNotSend;

use super::shaders::Source;
use crate::error::{Error, Result};
use crate::message::Message;

trait Answer: Future<Output = Option<Error>> + WasmNotSend {}
impl<T: Future<Output = Option<Error>> + WasmNotSend> Answer for T {}

type Answers = Vec<Pin<Box<dyn Answer>>>;

/// What a device has yet to say about the work that it was given. Clones share it.
#[derive(Clone)]
pub(crate) struct Errors {
    device: wgpu::Device,
    awaited: Arc<Mutex<Answers>>,
}

impl Errors {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), awaited: Arc::default() }
    }

    /// Runs work that creates GPU objects, and returns wgpu's errors instead of leaving them to the host's
    /// handler, which by default panics. The error may be one of earlier work.
    pub fn catch<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        let result = self.scope(work);
        self.check().and(result)
    }

    /// Runs such work, and keeps its errors for [`check`](Self::check).
    pub fn scope<T>(&self, work: impl FnOnce() -> T) -> T {
        let scopes = [Internal, Validation, OutOfMemory].map(|filter| self.device.push_error_scope(filter));
        let result = work();
        for scope in scopes.into_iter().rev() {
            let answer = scope.pop();
            self.expect(async move { answer.await.map(of_wgpu) });
        }
        result
    }

    /// Keeps the first error in a module, with the file and the line that it is in.
    pub(super) fn inspect(&self, module: wgpu::ShaderModule, source: Arc<Source>) {
        self.expect(async move {
            let mut messages = module.get_compilation_info().await.messages.into_iter();
            let error =
                messages.find(|message| message.message_type == wgpu::CompilationMessageType::Error)?;
            let summary = error.message.lines().find(|line| !line.is_empty())?;
            Some(Error::Device(message!("{}: {summary}", source.locate(error.location?.line_number))))
        });
    }

    /// Keeps an answer that may come later.
    pub(super) fn expect(&self, answer: impl Future<Output = Option<Error>> + WasmNotSend + 'static) {
        self.awaited().push(Box::pin(answer));
    }

    /// The first error among the answers that have come since the last call.
    pub fn check(&self) -> Result<()> {
        let checked = self.poll(&mut Context::from_waker(Waker::noop()));
        if let Poll::Ready(result) = checked { result } else { Ok(()) }
    }

    /// The same, but ready only at an error or when every answer has come.
    pub fn poll(&self, context: &mut Context) -> Poll<Result<()>> {
        let (mut awaited, mut first) = (self.awaited(), None);
        awaited.retain_mut(|answer| {
            answer.as_mut().poll(context).map(|error| first = first.take().or(error)).is_pending()
        });
        match first {
            Some(error) => Poll::Ready(Err(error)),
            None if awaited.is_empty() => Poll::Ready(Ok(())),
            None => Poll::Pending,
        }
    }

    fn awaited(&self) -> MutexGuard<'_, Answers> {
        self.awaited.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn of_wgpu(error: wgpu::Error) -> Error {
    let message: Message = match &error {
        wgpu::Error::OutOfMemory { .. } => "the GPU is out of memory".into(),
        error => message!("the GPU device refused: {error}"),
    };
    // On the web wgpu's errors belong to one thread.
    #[cfg(not(target_family = "wasm"))]
    let message = message.caused_by(error);
    Error::Device(message)
}

#[cfg(test)]
mod tests {
    use std::sync::OnceLock;

    use super::*;
    use crate::gpu::{Renderer, Target};
    use crate::math::Transform4;
    use crate::scene::{Frame, Scene};

    #[test]
    fn an_error_that_arrives_late_fails_the_next_call_and_the_one_after_that_works() {
        let (device, queue) = crate::request_device(true).unwrap();
        let mut renderer = Renderer::new(&device, &queue).unwrap();
        let scene = Scene::single(crate::shapes::tesseract(), Transform4::IDENTITY).unwrap().0;
        let mut view = renderer.create_view(Target::new([8, 8], wgpu::TextureFormat::Rgba8Unorm));
        let mut prepare = |renderer: &mut Renderer| {
            renderer.prepare(
                &mut device.create_command_encoder(&Default::default()),
                &scene,
                &Frame::default(),
                &mut view,
            )
        };
        let late_error = |renderer: &Renderer| {
            let arrived = Arc::new(OnceLock::<Error>::new());
            let answer = arrived.clone();
            renderer.errors().expect(std::future::poll_fn(move |_| {
                answer.get().map_or(Poll::Pending, |error| Poll::Ready(Some(error.clone())))
            }));
            move || arrived.set(Error::Device("late".into())).unwrap()
        };

        let arrive = late_error(&renderer);
        prepare(&mut renderer).unwrap();
        let uploaded = renderer.uploaded_bytes();
        arrive();
        assert_eq!(prepare(&mut renderer).unwrap_err().to_string(), "late");
        prepare(&mut renderer).unwrap();
        assert!(renderer.uploaded_bytes() >= 2 * uploaded - 1024, "the scene goes up afresh");

        let arrive = late_error(&renderer);
        let (mut settled, context) =
            (std::pin::pin!(renderer.settle()), &mut Context::from_waker(Waker::noop()));
        assert!(settled.as_mut().poll(context).is_pending());
        arrive();
        assert!(matches!(settled.poll(context), Poll::Ready(Err(Error::Device(_)))));
    }
}
