//! Calls from Python into the library, and from the library back into Python.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;

pyo3::import_exception!(wagerlab._errors, Error);

/// The library's error as a `wagerlab.Error`.
pub fn raise(error: wagerlab::Error) -> PyErr {
    let text = error.to_string();
    Error::new_err(text.strip_prefix("error: ").unwrap_or(&text).to_owned())
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Holds the first exception of a callback while the library stops, and then raises it.
#[derive(Clone, Default)]
pub struct Bridge(Arc<Mutex<Option<PyErr>>>);

impl Bridge {
    /// Does the library's `work` while other Python threads run.
    pub fn call<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce() -> wagerlab::Result<T> + Send,
    ) -> PyResult<T> {
        let done = py.detach(work);
        let raised = lock(&self.0).take();
        raised.map_or_else(|| done.map_err(raise), Err)
    }

    /// Runs Python code for the library.
    pub fn call_back<T>(&self, code: impl FnOnce(Python) -> PyResult<T>) -> wagerlab::Result<T> {
        let stop = || wagerlab::Error::other("Python has raised an exception");
        if lock(&self.0).is_some() {
            return Err(stop());
        }
        Python::try_attach(code).ok_or_else(stop)?.map_err(|raised| {
            lock(&self.0).get_or_insert(raised);
            stop()
        })
    }

    /// Looks out for Ctrl-C, and tells `progress` how far the work is.
    pub fn watcher(
        &self,
        progress: Py<PyAny>,
    ) -> impl Fn(&str, f64) -> wagerlab::Result<()> + use<> {
        let bridge = self.clone();
        move |verb, done| {
            bridge.call_back(|py| {
                py.check_signals()?;
                progress.call1(py, (verb, done)).map(drop)
            })
        }
    }
}
