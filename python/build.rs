//! On macOS, leaves Python's symbols to the interpreter that loads the module. maturin does the same for a wheel.

fn main() {
    pyo3_build_config::add_extension_module_link_args();
}
