//! The constants that differ between kinds of adapter. No code does.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tuning {
    /// Invocations, as powers of two, that share a group when it is culled or measured, and a cluster when it is
    /// sliced or projected.
    pub group_lane_bits: u32,
    pub slice_lane_bits: u32,
    pub project_lane_bits: u32,
    /// The steps that all the loops of one invocation may take.
    pub loop_steps: u32,
    /// The least lines in a band of depth: those that take longer to draw than the band's dispatches take to start.
    pub band_lines: u32,
    /// Bands of depth and parts are added to a frame only up to this many dispatches.
    pub frame_dispatches: u32,
}

impl Tuning {
    pub const CARD: Self = Self {
        group_lane_bits: 3,
        slice_lane_bits: 3,
        project_lane_bits: 6,
        loop_steps: u32::MAX,
        band_lines: 1 << 20,
        frame_dispatches: 240,
    };

    /// Each invocation repeats the loads of a header and a pose, which a processor pays for in full. Mesa ends
    /// an invocation's loops after 65,535 steps, and does not say so.
    pub const SOFTWARE: Self = Self {
        group_lane_bits: 0,
        slice_lane_bits: 0,
        project_lane_bits: 3,
        loop_steps: 60_000,
        band_lines: 1 << 16,
        frame_dispatches: 800,
    };

    pub fn of(device: &wgpu::Device) -> Self {
        if device.adapter_info().device_type == wgpu::DeviceType::Cpu { Self::SOFTWARE } else { Self::CARD }
    }
}
