//! The library as the worker in `web/src/worker` calls it. Records cross as JSON, in the shapes of `protocol.ts`.

#![cfg(target_family = "wasm")]

mod device;
mod scene;
mod spelling;
mod view;

use hyperslice::settings::Settings;
use js_sys::Function;
use wasm_bindgen::prelude::*;

/// The names of the attributes that are settings.
#[wasm_bindgen]
pub fn setting_keys() -> Vec<String> {
    Settings::declarations().iter().map(|setting| setting.key.clone()).collect()
}

/// Calls `report` with the text of a panic, just before the trap.
#[wasm_bindgen]
pub fn on_panic(report: Function) {
    thread_local!(static REPORT: std::cell::OnceCell<Function> = const { std::cell::OnceCell::new() });
    REPORT.with(|kept| _ = kept.set(report));
    std::panic::set_hook(Box::new(|panic| {
        REPORT.with(|kept| kept.get().map(|report| report.call1(&JsValue::NULL, &panic.to_string().into())));
    }));
}
