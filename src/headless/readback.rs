//! Waiting for the device, and for bytes from it.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError, mpsc};

use crate::error::{Error, Result, ensure};

/// For one submission, or else for all.
pub(super) fn wait(device: &wgpu::Device, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
    ensure!(cfg!(not(target_family = "wasm")), Unsupported, "nothing can wait for the GPU on the web");
    // wgpu's only word that the driver reset the device during the wait is a panic.
    let poll = AssertUnwindSafe(|| device.poll(wgpu::PollType::Wait { submission_index, timeout: None }));
    let waited = catch_unwind(poll).map_err(|_| Error::Device("the GPU device was lost".into()))?;
    waited.map(drop).map_err(|error| Error::Device(message!("{error}").caused_by(error)))
}

/// Bytes on their way from the GPU.
#[derive(Debug)]
pub(super) struct Readback {
    device: wgpu::Device,
    buffer: wgpu::Buffer,
    submission: wgpu::SubmissionIndex,
    mapped: Mutex<mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>>,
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
        let (sender, mapped) = mpsc::channel();
        encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., move |result| _ = sender.send(result));
        Self {
            device: device.clone(),
            submission: queue.submit([encoder.finish()]),
            buffer,
            mapped: mapped.into(),
        }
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

    pub fn wait(self) -> Result<wgpu::BufferView> {
        wait(&self.device, Some(self.submission))?;
        let lost = || Error::Device("the GPU device was lost before its results could be read".into());
        self.mapped
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .recv()
            .map_err(|_| lost())?
            .map_err(|_| lost())?;
        self.buffer.get_mapped_range(..).map_err(|_| lost())
    }

    pub fn wait_for_u32(self) -> Result<u32> {
        Ok(bytemuck::pod_read_unaligned(&self.wait()?))
    }
}
