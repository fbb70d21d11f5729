// The uniforms of a view, as draws read them.

@group(0) @binding(0) var<uniform> lens: Lens;
@group(0) @binding(1) var<uniform> measured: Measured;
@group(0) @binding(2) var<uniform> stage: Stage;
