//! Arrays of 16-byte rows, folded into textures as `trace/rows.wgsl` reads them.

use wgpu::{TextureFormat, TextureUsages};

use crate::error::{Result, ensure};
use crate::gpu::context::{Gpu, texture};

const ROW_BYTES: usize = 16;
const WIDTH: usize = 1 << 13;

pub(super) struct Rows {
    view: wgpu::TextureView,
}

impl Rows {
    /// Room for this many bytes.
    pub fn new(gpu: &Gpu, label: &str, bytes: usize) -> Result<Self> {
        let (count, side) = ((bytes / ROW_BYTES).max(1), gpu.canvas_limits.side as usize);
        let most = if side < WIDTH { side } else { side * WIDTH };
        check_room(label, bytes as u64, (most * ROW_BYTES) as u64)?;
        let size = [count.min(WIDTH), count.div_ceil(WIDTH)].map(|side| side as u32);
        Ok(Self {
            view: texture(&gpu.device, label, size, TextureFormat::Rgba32Uint, TextureUsages::COPY_DST),
        })
    }

    /// The parts, end to end.
    pub fn with(gpu: &Gpu, label: &str, parts: &[&[u8]]) -> Result<Self> {
        let rows = Self::new(gpu, label, parts.iter().map(|part| part.len()).sum())?;
        let mut bytes = Vec::with_capacity(rows.bytes());
        parts.iter().for_each(|part| bytes.extend_from_slice(part));
        bytes.resize(rows.bytes(), 0);
        let texture = rows.view.texture();
        gpu.queue.write_texture(texture.as_image_copy(), &bytes, LAYOUT, texture.size());
        Ok(rows)
    }

    /// Records a copy from a buffer of at least [`bytes`](Self::bytes).
    pub fn copy_from(&self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer) {
        let (source, texture) = (wgpu::TexelCopyBufferInfo { buffer, layout: LAYOUT }, self.view.texture());
        encoder.copy_buffer_to_texture(source, texture.as_image_copy(), texture.size());
    }

    /// With the padding of its last line.
    pub fn bytes(&self) -> usize {
        self.view.texture().width() as usize * self.view.texture().height() as usize * ROW_BYTES
    }

    pub fn binding(&self) -> wgpu::BindingResource<'_> {
        wgpu::BindingResource::TextureView(&self.view)
    }
}

const LAYOUT: wgpu::TexelCopyBufferLayout = wgpu::TexelCopyBufferLayout {
    offset: 0,
    bytes_per_row: Some((WIDTH * ROW_BYTES) as u32),
    rows_per_image: None,
};

pub(super) fn check_room(what: &str, bytes: u64, most: u64) -> Result<()> {
    let mib = |bytes: u64| bytes as f64 / f64::from(1 << 20);
    ensure!(
        bytes <= most,
        TooLarge,
        "tracing this scene needs {:.1} MiB for its {what}; this device holds {:.1} MiB",
        mib(bytes),
        mib(most)
    );
    Ok(())
}
