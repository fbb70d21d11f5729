//! The device that all views share.

use wasm_bindgen::prelude::*;

/// A WebGPU device and its queue.
#[wasm_bindgen]
#[derive(Debug)]
pub struct Device {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
}

#[wasm_bindgen]
impl Device {
    /// Nothing, if the browser has no adapter that will do.
    pub async fn open() -> Option<Device> {
        let (device, queue) = hyperslice::request_device_async(true).await.ok()?;
        hyperslice::Renderer::new(&device, &queue).is_ok().then_some(Self { device, queue })
    }

    /// The browser's own object.
    #[wasm_bindgen(unchecked_return_type = "GPUDevice")]
    pub fn raw(&self) -> JsValue {
        self.device.as_webgpu().cloned().into()
    }
}
