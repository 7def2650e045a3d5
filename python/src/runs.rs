//! What many runs see and do on a day, as NumPy arrays. No array shares memory with the library.

use std::sync::Mutex;

use numpy::{Element, IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::bridge::{lock, raise};

type Array<'py, T = f64> = Bound<'py, PyArray1<T>>;

/// The name, whether it is money, the least and the most, and whether it depends on the option.
type Quantity = (String, bool, f64, f64, bool);

fn describe(all: Vec<wagerlab::Quantity>) -> Vec<Quantity> {
    let parts = |quantity: wagerlab::Quantity| {
        (
            quantity.name,
            quantity.is_money,
            *quantity.range.start(),
            *quantity.range.end(),
            quantity.depends_on_option,
        )
    };
    all.into_iter().map(parts).collect()
}

#[pyclass(frozen, module = "wagerlab._native")]
pub struct Observations(pub wagerlab::Observations);

#[pymethods]
impl Observations {
    fn count(&self) -> usize {
        self.0.count()
    }

    fn runs<'py>(&self, py: Python<'py>) -> Array<'py, i64> {
        Vec::from_iter(self.0.runs().into_iter().map(|run| run as i64)).into_pyarray(py)
    }

    fn read<'py>(
        &self,
        py: Python<'py>,
        field: &str,
        option: Option<&str>,
    ) -> PyResult<Array<'py>> {
        Ok(self.0.read(field, option).map_err(raise)?.into_pyarray(py))
    }

    /// All of `fields`, one after the other, with 0 for NaN.
    fn read_all<'py>(&self, py: Python<'py>, fields: &Fields) -> PyResult<Array<'py>> {
        let mut all = Vec::with_capacity(fields.0.len() * self.0.count());
        for (field, option) in &fields.0 {
            let values = self.0.read(field, option.as_deref()).map_err(raise)?;
            all.extend(values.into_iter().map(|value| if value.is_nan() { 0.0 } else { value }));
        }
        Ok(all.into_pyarray(py))
    }

    fn random<'py>(&self, py: Python<'py>, draw: u32) -> Array<'py> {
        self.0.random(draw).into_pyarray(py)
    }

    fn fields(&self) -> Vec<Quantity> {
        describe(self.0.fields())
    }

    fn actions(&self) -> Vec<Quantity> {
        describe(self.0.actions())
    }

    /// What an option is called, such as `level`.
    fn choice(&self) -> Option<&str> {
        self.0.options().map(|(name, _)| name)
    }

    fn options(&self) -> Vec<String> {
        self.0.options().map(|(_, options)| options.to_vec()).unwrap_or_default()
    }

    fn option(&self, name: &str) -> PyResult<usize> {
        self.0.option(name).map_err(raise)
    }

    fn moves(&self) -> Moves {
        Moves(Some(self.0.moves()))
    }
}

/// Names of fields with their options, converted once for every step.
#[pyclass(frozen, module = "wagerlab._native")]
pub struct Fields(Vec<(String, Option<String>)>);

#[pymethods]
impl Fields {
    #[new]
    fn new(fields: Vec<(String, Option<String>)>) -> Self {
        Self(fields)
    }
}

/// They are used up by being played.
#[pyclass(module = "wagerlab._native")]
pub struct Moves(Option<wagerlab::Moves>);

impl Moves {
    pub fn take(&mut self) -> PyResult<wagerlab::Moves> {
        self.0.take().ok_or_else(played)
    }

    fn own(&mut self) -> PyResult<&mut wagerlab::Moves> {
        self.0.as_mut().ok_or_else(played)
    }
}

fn played() -> PyErr {
    PyValueError::new_err("these moves have been played")
}

/// `from` has one value for all runs, or one for each.
fn fill<T: Element + Copy>(to: &mut [T], from: PyReadonlyArray1<T>) -> PyResult<()> {
    match from.as_slice()? {
        &[same] => to.fill(same),
        each if each.len() == to.len() => to.copy_from_slice(each),
        _ => return Err(PyValueError::new_err("there is not one value for each run")),
    }
    Ok(())
}

#[pymethods]
impl Moves {
    fn amounts<'py>(&mut self, py: Python<'py>, action: &str) -> PyResult<Array<'py>> {
        Ok(PyArray1::from_slice(py, self.own()?.amounts(action).map_err(raise)?))
    }

    fn act(&mut self, action: &str, amounts: PyReadonlyArray1<f64>) -> PyResult<()> {
        fill(self.own()?.amounts(action).map_err(raise)?, amounts)
    }

    fn choose(&mut self, options: PyReadonlyArray1<usize>) -> PyResult<()> {
        fill(self.own()?.options(), options)
    }

    fn quit(&mut self, quits: PyReadonlyArray1<u8>) -> PyResult<()> {
        let own = self.own()?.quits();
        let mut bytes = vec![0; own.len()];
        fill(&mut bytes, quits)?;
        own.iter_mut().zip(bytes).for_each(|(own, byte)| *own = byte != 0);
        Ok(())
    }
}

#[pyclass(frozen, module = "wagerlab._native")]
pub struct Batch(pub Mutex<wagerlab::Batch>);

/// The slot, the outcome and the end of a run.
type Ended = (usize, &'static str, &'static str);

#[pymethods]
impl Batch {
    fn observations(&self) -> Observations {
        Observations(lock(&self.0).observations())
    }

    fn warnings(&self) -> Vec<String> {
        lock(&self.0).warnings()
    }

    fn reset(&self, seed: Option<u64>) -> PyResult<()> {
        lock(&self.0).reset(seed).map_err(raise)
    }

    /// Gives the gains, and the runs that have ended.
    fn step<'py>(&self, py: Python<'py>, moves: &mut Moves) -> PyResult<(Array<'py>, Vec<Ended>)> {
        let moves = moves.take()?;
        let stepped = py.detach(|| {
            let mut batch = lock(&self.0);
            batch.step(moves)?;
            let ended = batch.ended().map(|(slot, run)| (slot, run.outcome(), run.end()));
            Ok((batch.gains(), ended.collect()))
        });
        let (gains, ended) = stepped.map_err(raise)?;
        Ok((gains.into_pyarray(py), ended))
    }
}
