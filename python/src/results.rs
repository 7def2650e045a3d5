//! What a job gives.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;

use crate::bridge::Bridge;

#[pyclass(frozen, module = "wagerlab._native")]
pub struct Summary {
    pub own: wagerlab::Summary,
    pub bridge: Bridge,
}

#[pyclass(frozen, module = "wagerlab._native")]
pub struct Report {
    pub own: wagerlab::Report,
    pub bridge: Bridge,
}

/// The two have these methods alike, and then their `own`.
macro_rules! methods {
    ($class:ident { $($own:tt)* }) => {
        #[pymethods]
        impl $class {
            fn text(&self) -> String {
                self.own.to_string()
            }

            fn warnings(&self) -> Vec<&str> {
                self.own.warnings().collect()
            }

            fn kept(&self) -> Option<&Path> {
                self.own.kept()
            }

            fn save(&self, py: Python, folder: PathBuf, force: bool) -> PyResult<()> {
                self.bridge.call(py, || self.own.save(folder, force))
            }

            $($own)*
        }
    };
}

methods!(Summary {
    fn failed(&self) -> Vec<&str> {
        self.own.failed().collect()
    }

    fn json(&self) -> String {
        self.own.to_json()
    }

    fn csv(&self) -> String {
        self.own.to_csv()
    }

    fn html(&self, py: Python) -> PyResult<String> {
        self.bridge.call(py, || self.own.to_html())
    }
});

methods!(Report {
    fn json(&self, py: Python) -> PyResult<String> {
        self.bridge.call(py, || self.own.to_json())
    }
});
