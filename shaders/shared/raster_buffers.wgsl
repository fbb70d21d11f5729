// The buffers that thin strokes are rasterised into, a `u32` for each sample of the canvas.

// 24 bits of depth above 8 of W depth, so the greatest is the nearest. Zero is empty.
@group(0) @binding(4) var<storage, read_write> depth_buffer: array<atomic<u32>>;
// Density counts and then the sums of `hues.wgsl`, or else the colours of the nearest strokes.
@group(0) @binding(5) var<storage, read_write> accumulation: array<atomic<u32>>;
