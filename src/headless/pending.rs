//! A picture on its way from either path.

use std::pin::Pin;
use std::task::{Context, Poll, ready};

use super::readback::{Readback, block_on};
use crate::error::Result;
use crate::image::{Image, ImageSpec};
use crate::mesh::Color;

/// A finished picture, where the path that drew it left it.
#[derive(Debug)]
pub enum Drawn {
    /// In `Rgba8Unorm`, sRGB-encoded and premultiplied. It can be copied or bound until the next picture or probe.
    Texture(wgpu::Texture),
    /// From the CPU path or a software adapter.
    Image(Image),
}

/// A picture that may still be on its way from the GPU. Await it, or [`wait`](Self::wait) for it.
#[derive(Debug)]
pub struct PendingImage {
    spec: ImageSpec,
    source: Source,
}

/// Of premultiplied pixels.
#[derive(Debug)]
enum Source {
    Ready(Vec<Color>),
    Rows { readback: Readback, pitch: usize },
}

impl PendingImage {
    pub(super) fn ready(spec: ImageSpec, premultiplied: Vec<Color>) -> Self {
        Self { spec, source: Source::Ready(premultiplied) }
    }

    pub(super) fn from_rows(spec: ImageSpec, readback: Readback, pitch: u32) -> Self {
        Self { spec, source: Source::Rows { readback, pitch: pitch as usize } }
    }

    /// Blocks until the picture is there.
    pub fn wait(self) -> Result<Image> {
        block_on(self)
    }
}

impl Future for PendingImage {
    type Output = Result<Image>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Result<Image>> {
        let size = self.spec.size;
        let mut pixels = match &mut self.source {
            Source::Ready(pixels) => std::mem::take(pixels),
            Source::Rows { readback, pitch } => {
                let rows = ready!(Pin::new(readback).poll(context))?;
                let mut pixels = Vec::with_capacity(size.element_product() as usize);
                for row in rows.chunks(*pitch) {
                    pixels.extend_from_slice(bytemuck::cast_slice(&row[..4 * size.x as usize]));
                }
                pixels
            }
        };
        if self.spec.background.0[3] < 255 {
            for pixel in pixels.iter_mut().filter(|pixel| (1..255).contains(&pixel.0[3])) {
                *pixel = Color::from_premultiplied(pixel.to_vec4());
            }
        }
        Poll::Ready(Ok(Image { size, pixels }))
    }
}
