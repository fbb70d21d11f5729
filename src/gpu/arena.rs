//! Pages of storage that all meshes share. A page is one binding; a mesh may span many.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;
use std::sync::{Arc, Weak};

use range_alloc::RangeAllocator;

use super::context::Gpu;
use crate::accel::clusters::Group;
use crate::error::Result;

const ROW_BYTES: u64 = 16;
/// Pages for small meshes grow with the arena, between these sizes.
const SHARED_PAGE_BYTES: Range<u64> = 1 << 18..1 << 24;
/// The most bytes in one staging buffer.
const WRITE_BYTES: u64 = 1 << 22;

/// Where one group of clusters lies.
#[derive(Clone, Debug)]
pub(super) struct Allocation {
    pub page: u64,
    pub rows: Range<u32>,
    pub clusters: u8,
}

struct Page {
    buffer: wgpu::Buffer,
    rows: RangeAllocator<u32>,
    /// Allocations that are in use.
    allocations: usize,
}

/// A group that has its allocation and is yet to be uploaded.
struct Upload {
    group: Group,
    allocation: Allocation,
}

#[derive(Default)]
pub(super) struct Arena {
    pages: BTreeMap<u64, Page>,
    pages_made: u64,
    uploads: VecDeque<Upload>,
    /// Shared with each encoder that has been recorded since allocations were last freed.
    readers: Arc<()>,
    /// Freed allocations that such encoders may still read or refit, oldest first.
    held: VecDeque<(Weak<()>, Vec<Allocation>)>,
}

impl Arena {
    /// Allocates room for each group. Its bytes are uploaded in [`flush`](Self::flush), which frees each group as
    /// it goes. The last goes first, because that is the order in which an allocator can give memory back.
    pub fn place(&mut self, gpu: &Gpu, groups: Vec<Group>) -> Vec<Allocation> {
        while let Some((_, allocations)) = self.held.pop_front_if(|(readers, _)| readers.strong_count() == 0)
        {
            for allocation in allocations {
                self.pages.entry(allocation.page).and_modify(|page| page.rows.free_range(allocation.rows));
            }
        }
        let mut left: u64 = groups.iter().map(|group| group.bytes().len() as u64).sum();
        let place_group = |group: Group| {
            let allocation = self.allocate(gpu, &group, left);
            self.pages.entry(allocation.page).and_modify(|page| page.allocations += 1);
            left -= group.bytes().len() as u64;
            self.uploads.push_back(Upload { group, allocation: allocation.clone() });
            allocation
        };
        groups.into_iter().rev().map(place_group).collect()
    }

    fn allocate(&mut self, gpu: &Gpu, group: &Group, bytes_to_come: u64) -> Allocation {
        let (rows, clusters) = ((group.bytes().len() as u64 / ROW_BYTES) as u32, group.cluster_count() as u8);
        loop {
            let in_page = |(&page, room): (&u64, &mut Page)| {
                Some(Allocation { page, rows: room.rows.allocate_range(rows).ok()?, clusters })
            };
            if let Some(allocation) = self.pages.iter_mut().rev().find_map(in_page) {
                return allocation;
            }
            // The largest possible group is half of the least binding that the renderer accepts.
            let size = self
                .bytes()
                .clamp(SHARED_PAGE_BYTES.start, SHARED_PAGE_BYTES.end)
                .max(bytes_to_come)
                .min(gpu.binding_limit);
            let buffer = gpu.buffer("clusters", size, wgpu::BufferUsages::STORAGE);
            self.pages_made += 1;
            self.pages.insert(
                self.pages_made,
                Page { buffer, allocations: 0, rows: RangeAllocator::new(0..(size / ROW_BYTES) as u32) },
            );
        }
    }

    /// Keeps freed allocations from being used again until the encoder has run or been dropped. Uploads go
    /// through the queue, so they would run before its commands.
    pub fn lend_to(&self, encoder: &mut wgpu::CommandEncoder) {
        let lease = self.readers.clone();
        encoder.on_submitted_work_done(move || drop(lease));
    }

    /// Gives up pages that fall empty.
    pub fn free(&mut self, allocations: Vec<Allocation>) {
        allocations.iter().for_each(|allocation| {
            _ = self.pages.entry(allocation.page).and_modify(|page| page.allocations -= 1)
        });
        self.held.push_back((Arc::downgrade(&std::mem::take(&mut self.readers)), allocations));
        self.pages.retain(|_, page| page.allocations > 0);
        self.uploads.retain(|upload| self.pages.contains_key(&upload.allocation.page));
    }

    /// Uploads waiting groups until about `budget` bytes are sent, and says whether that was all of them.
    pub fn flush(&mut self, gpu: &Gpu, budget: u64) -> Result<bool> {
        let mut sent = 0;
        while let Some(first) = self.uploads.front().filter(|_| sent < budget) {
            let (page, start) = (first.allocation.page, first.allocation.rows.start);
            let mut end = start;
            let adjoining = self.uploads.iter().take_while(|upload| {
                let adjoins = (upload.allocation.page, upload.allocation.rows.start) == (page, end)
                    && u64::from(end - start) * ROW_BYTES < WRITE_BYTES;
                end = if adjoins { upload.allocation.rows.end } else { end };
                adjoins
            });
            let parts: Vec<&[u8]> = adjoining.map(|upload| upload.group.bytes()).collect();
            gpu.write(self.buffer(page), u64::from(start) * ROW_BYTES, &parts)?;
            sent += u64::from(end - start) * ROW_BYTES;
            let written = parts.len();
            self.uploads.drain(..written);
        }
        Ok(self.uploads.is_empty())
    }

    pub fn buffer(&self, page: u64) -> &wgpu::Buffer {
        &self.pages[&page].buffer
    }

    pub fn buffers(&self) -> impl Iterator<Item = &wgpu::Buffer> {
        self.pages.values().map(|page| &page.buffer)
    }

    pub fn bytes(&self) -> u64 {
        self.buffers().map(wgpu::Buffer::size).sum()
    }
}
