//! The library's lists as read-only NumPy arrays, with no copy.

use std::sync::Arc;

use hyperslice::Field;
use numpy::{Element, PyArrayDescrMethods};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

/// Its name, its values and the names of its classes.
type NamedField<'py> = (String, Bound<'py, PyAny>, Vec<String>);

/// The base of such an array, which keeps the list's owner alive and unchanged.
#[pyclass(frozen, module = "hyperslice._native")]
struct Memory {
    _owner: Arc<dyn Send + Sync>,
    #[pyo3(get, name = "__array_interface__")]
    interface: Py<PyDict>,
}

/// Makes arrays of what an owner holds.
pub struct Lender<'a, 'py, Owner> {
    pub py: Python<'py>,
    pub owner: &'a Arc<Owner>,
}

impl<'py, Owner: Send + Sync + 'static> Lender<'_, 'py, Owner> {
    /// `list` finds the entries in the owner. A `width` of 1 gives one axis.
    pub fn array<T: Element>(
        &self,
        width: usize,
        list: impl FnOnce(&Owner) -> &[T],
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, entries) = (self.py, list(self.owner));
        let (interface, dtype) = (PyDict::new(py), T::get_dtype(py));
        let shape = [entries.len() / width, width];
        interface.set_item("shape", PyTuple::new(py, &shape[..width.min(2)])?)?;
        interface.set_item("typestr", format!("={}{}", dtype.kind() as char, dtype.itemsize()))?;
        interface.set_item("data", (entries.as_ptr() as usize, true))?;
        interface.set_item("version", 3)?;
        let memory = Memory { _owner: self.owner.clone(), interface: interface.unbind() };
        py.import("numpy")?.call_method1("asarray", (memory,))
    }

    /// For each field its name, its values and the names of its classes.
    pub fn fields(&self, list: impl Fn(&Owner) -> &[Field]) -> PyResult<Vec<NamedField<'py>>> {
        let parts = |(place, field): (usize, &Field)| {
            Ok((
                field.name.clone(),
                self.array(1, |owner| &list(owner)[place].values)?,
                field.classes.clone(),
            ))
        };
        list(self.owner).iter().enumerate().map(parts).collect()
    }
}
