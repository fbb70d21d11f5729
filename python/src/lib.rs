//! The native module of the Python package. It moves arrays and settings' texts in and out, and runs the
//! library's calls without the GIL; the classes that users see are in `hyperslice/`.

mod errors;
mod explorer;
mod memory;
mod process;
mod results;
mod settings;
mod shot;
mod stage;
mod table;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::explorer::Explorer;
    #[pymodule_export]
    use crate::process::close;
    #[pymodule_export]
    use crate::results::{Mesh3, Volume3, encode_png, save_png, save_text};
    #[pymodule_export]
    use crate::settings::{check_settings, declarations};
    #[pymodule_export]
    use crate::shot::Shot;
    #[pymodule_export]
    use crate::stage::{Stage, check_tables};
    #[pymodule_export]
    use crate::table::Table;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
