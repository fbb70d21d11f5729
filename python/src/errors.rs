//! The library's errors and warnings, in Python's terms.

use hyperslice::settings::Settings;
use hyperslice::{Error, Message, Warning};
use pyo3::PyErr;
use pyo3::exceptions::{PyRuntimeError, PySystemExit, PyValueError};

pub fn exception(error: Error) -> PyErr {
    let (text, mut cause) = (spell(&error.message()), &error);
    while let Error::File { cause: inner, .. } = cause {
        cause = inner;
    }
    match cause {
        Error::Io(error) => std::io::Error::new(error.kind(), text).into(),
        Error::Unsupported(_) | Error::Device(_) => PyRuntimeError::new_err(text),
        // With no signal behind it, the interpreter is closing. This ends a thread quietly.
        Error::Cancelled => PySystemExit::new_err(text),
        _ => PyValueError::new_err(text),
    }
}

pub fn texts(warnings: &[Warning]) -> Vec<String> {
    warnings.iter().map(|warning| spell(&warning.message)).collect()
}

/// With settings as keywords.
fn spell(message: &Message) -> String {
    message.spell(|key, value| {
        let keyword = key.replace('-', "_");
        let is_switch =
            Settings::declarations().iter().any(|setting| setting.key == key && setting.is_switch);
        match value {
            None | Some("true") if is_switch => format!("`{keyword}=True`"),
            Some("false") if is_switch => format!("`{keyword}=False`"),
            None => format!("`{keyword}`"),
            // Numbers, and words that stand for a value, such as DEPTH or "-1 to 1".
            Some(value) if value.contains(' ') || value.parse::<f64>().is_ok() || is_placeholder(value) => {
                format!("`{keyword}={value}`")
            }
            Some(value) => format!("`{keyword}={value:?}`"),
        }
    })
}

fn is_placeholder(value: &str) -> bool {
    value.chars().all(|letter| letter.is_ascii_uppercase())
}
