//! The library's messages, with settings spelled as attributes.

use hyperslice::{Error, Message};
use wasm_bindgen::JsValue;

pub fn spell(message: &Message) -> String {
    message.spell(|key, value| value.map_or_else(|| format!("`{key}`"), |value| format!("{key}=\"{value}\"")))
}

/// What a call throws. Only a `DeviceError` may come of a lost device.
pub struct Thrown(js_sys::Error);

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        let thrown = js_sys::Error::new(&spell(&error.message()));
        if let Error::Device(_) = error {
            thrown.set_name("DeviceError");
        }
        Self(thrown)
    }
}

impl From<Thrown> for JsValue {
    fn from(thrown: Thrown) -> Self {
        thrown.0.into()
    }
}
