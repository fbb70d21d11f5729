//! An array mirrored in a storage buffer, of which only the changes are uploaded.

use bytemuck::Pod;

use super::context::Gpu;
use super::layouts::range;
use crate::error::{Result, ensure};

pub(super) struct Table<T> {
    label: &'static str,
    entries: Vec<T>,
    changed: Vec<usize>,
    buffer: Option<wgpu::Buffer>,
    /// The length at the last flush. Shaders learn it from the size of the binding.
    bound: usize,
}

impl<T: Pod> Table<T> {
    pub fn new(label: &'static str) -> Self {
        Self { label, entries: Vec::new(), changed: Vec::new(), buffer: None, bound: 0 }
    }

    pub fn entries(&self) -> &[T] {
        &self.entries
    }

    /// Grows the table if need be.
    pub fn set(&mut self, index: usize, entry: T) {
        if self.entries.get(index).is_none_or(|old| bytemuck::bytes_of(old) != bytemuck::bytes_of(&entry)) {
            self.overwrite(index, entry);
        }
    }

    /// The same, but uploads the entry even if it is as it was.
    pub fn overwrite(&mut self, index: usize, entry: T) {
        self.changed.extend(self.entries.len().min(index)..=index);
        self.entries.resize(self.entries.len().max(index + 1), T::zeroed());
        self.entries[index] = entry;
    }

    pub fn swap_remove(&mut self, index: usize) {
        self.entries.swap_remove(index);
        self.changed.push(index);
    }

    pub fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    /// Uploads the changes, and says whether bind groups that hold the table must be made again.
    pub fn flush(&mut self, gpu: &Gpu) -> Result<bool> {
        let (bytes, size): (&[u8], _) = (bytemuck::cast_slice(&self.entries), size_of::<T>());
        let needed = bytes.len().max(size) as u64;
        let most = gpu.binding_limit / size as u64;
        ensure!(
            needed <= gpu.binding_limit,
            TooLarge,
            "there are {} {}; this device holds {most}",
            self.entries.len(),
            self.label
        );

        let rebind = std::mem::replace(&mut self.bound, self.entries.len()) != self.entries.len();
        let mut changed = std::mem::take(&mut self.changed);
        let Some(buffer) =
            self.buffer.as_ref().filter(|buffer| (needed..=4 * needed + 4096).contains(&buffer.size()))
        else {
            let buffer = gpu.buffer(
                self.label,
                needed.next_power_of_two().min(gpu.binding_limit),
                wgpu::BufferUsages::STORAGE,
            );
            return gpu.write(self.buffer.insert(buffer), 0, &[bytes]).map(|()| true);
        };
        changed.retain(|&index| index < self.entries.len());
        changed.sort_unstable();
        // Each write has a staging buffer of its own, so when there are many, near ones are joined.
        let gap = if changed.len() > 16 { 4096 / size } else { 1 };
        for run in changed.chunk_by(|a, b| b - a <= gap) {
            let (start, end) = (run[0] * size, (run[run.len() - 1] + 1) * size);
            gpu.write(buffer, start as u64, &[&bytes[start..end]])?;
        }
        Ok(rebind)
    }

    /// As of the last flush.
    pub fn binding(&self) -> Option<wgpu::BindingResource<'_>> {
        Some(range(self.buffer.as_ref()?, 0, (self.bound.max(1) * size_of::<T>()) as u64))
    }

    pub fn bytes(&self) -> u64 {
        self.buffer.as_ref().map_or(0, wgpu::Buffer::size)
    }
}
