//! NumPy's arrays as the library's, which reads them where they are.

use std::sync::Arc;

use hyperslice::io::{Array, Buffer};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;

use crate::errors::exception;

#[pyclass(frozen, module = "hyperslice._native")]
pub struct Table(pub Array);

/// The bytes that an array spans.
struct Span(Py<PyArray1<u8>>);

impl Buffer for Span {
    fn lend(&self, reader: &mut (dyn FnMut(&[u8]) + Send)) {
        Python::attach(|py| {
            let borrowed = self.0.bind(py).try_readonly();
            let bytes = borrowed.as_ref().ok().and_then(|array| array.as_slice().ok()).unwrap_or_default();
            py.detach(|| reader(bytes));
        });
    }
}

#[pymethods]
impl Table {
    #[new]
    fn new(
        name: &str,
        kind: &str,
        axes: Vec<(usize, isize)>,
        span: Py<PyArray1<u8>>,
        labels: Option<(Vec<String>, bool)>,
    ) -> PyResult<Self> {
        let array = Array::strided(name, kind, &axes, Arc::new(Span(span))).map_err(exception)?;
        Ok(Self(
            labels.into_iter().fold(array, |array, (names, is_ordered)| array.labelled(names, is_ordered)),
        ))
    }

    #[staticmethod]
    fn frame(name: &str, columns: Vec<PyRef<Self>>) -> PyResult<Self> {
        let columns: Vec<_> = columns.iter().map(|column| column.0.clone()).collect();
        Array::frame(name, &columns).map(Self).map_err(exception)
    }
}
