//! Waiting for the device, and for bytes from it.
//!
//! In a browser the event loop delivers the device's answers, and nothing may block. Elsewhere they come only
//! while a thread polls the device, so there a future blocks the thread that polls it.

use std::ops::Deref;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker, ready};

use futures_channel::oneshot;

use crate::error::{Error, Result};

pub(super) const ON_WEB: bool = cfg!(target_family = "wasm");

/// Runs work to its end. On the web that fails if the work has to wait.
pub(crate) fn block_on<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    if !ON_WEB {
        return pollster::block_on(work);
    }
    match pin!(work).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => result,
        Poll::Pending => Err(Error::Unsupported(
            "nothing can block on the web; await the call's `_async` form instead".into(),
        )),
    }
}

/// Blocks until a submission has run and its answers are delivered. On the web it does nothing.
pub(super) fn drive(device: &wgpu::Device, submission: &wgpu::SubmissionIndex) -> Result<()> {
    let until = wgpu::PollType::Wait { submission_index: Some(submission.clone()), timeout: None };
    // wgpu's only word that the driver reset the device during the wait is a panic.
    let waited = catch_unwind(AssertUnwindSafe(|| device.poll(until))).map_err(|_| lost())?;
    waited.map(drop).map_err(|error| Error::Device(message!("{error}").caused_by(error)))
}

/// Waits until a submission has run.
pub(super) async fn finish(
    (device, queue): (&wgpu::Device, &wgpu::Queue),
    submission: &wgpu::SubmissionIndex,
) -> Result<()> {
    if ON_WEB {
        let (sender, done) = oneshot::channel();
        queue.on_submitted_work_done(move || _ = sender.send(()));
        done.await.map_err(|_| lost())?;
    }
    drive(device, submission)
}

fn lost() -> Error {
    Error::Device("the GPU device was lost".into())
}

/// Bytes on their way from the GPU.
#[derive(Debug)]
pub(super) struct Readback {
    device: wgpu::Device,
    buffer: wgpu::Buffer,
    submission: wgpu::SubmissionIndex,
    mapped: oneshot::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Readback {
    /// Submits the encoder, after `copy` has recorded into it a copy of `size` bytes to the given buffer.
    pub fn submit(
        (device, queue): (&wgpu::Device, &wgpu::Queue),
        mut encoder: wgpu::CommandEncoder,
        size: u64,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Self {
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("readback"),
            size,
            usage,
            mapped_at_creation: false,
        });
        copy(&mut encoder, &buffer);
        let (sender, mapped) = oneshot::channel();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        Self { device: device.clone(), submission: queue.submit([encoder.finish()]), buffer, mapped }
    }

    /// The same for part of a buffer.
    pub fn of_buffer(
        gpu: (&wgpu::Device, &wgpu::Queue),
        encoder: wgpu::CommandEncoder,
        (source, offset): (&wgpu::Buffer, u64),
        size: u64,
    ) -> Self {
        Self::submit(gpu, encoder, size, |encoder, buffer| {
            encoder.copy_buffer_to_buffer(source, offset, buffer, 0, size)
        })
    }
}

impl Future for Readback {
    type Output = Result<Mapped>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Self::Output> {
        drive(&self.device, &self.submission)?;
        ready!(Pin::new(&mut self.mapped).poll(context)).map_err(|_| lost())?.map_err(|_| lost())?;
        let view = self.buffer.get_mapped_range(..).map_err(|_| lost())?;
        Poll::Ready(Ok(Mapped { view, _buffer: Spent(self.buffer.clone()) }))
    }
}

/// Bytes that have come from the GPU. The view goes before its buffer.
pub(super) struct Mapped {
    view: wgpu::BufferView,
    _buffer: Spent,
}

impl Deref for Mapped {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.view
    }
}

/// On the web, a buffer that is only dropped keeps its memory until the browser collects garbage.
struct Spent(wgpu::Buffer);

impl Drop for Spent {
    fn drop(&mut self) {
        if ON_WEB {
            self.0.destroy();
        }
    }
}
