//! The bounds of a group or a cluster.

use bytemuck::{Pod, Zeroable};
use glam::Vec4;

/// An axis-aligned box.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub(crate) struct Box4 {
    pub center: Vec4,
    pub extent: Vec4,
}
