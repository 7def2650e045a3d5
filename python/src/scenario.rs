//! Setting up a job, and starting it.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::prelude::*;
use wagerlab::{BatchBot, Search};

use crate::bridge::{Bridge, raise};
use crate::results::{Report, Summary};
use crate::runs::{Batch, Moves, Observations};

/// As in the library, each setting gives a new scenario.
#[pyclass(frozen, module = "wagerlab._native")]
pub struct Scenario {
    own: wagerlab::Scenario,
    bridge: Bridge,
}

impl Scenario {
    fn new(opened: wagerlab::Result<wagerlab::Scenario>) -> PyResult<Self> {
        Ok(Self { own: opened.map_err(raise)?.keep(true), bridge: Bridge::default() })
    }

    fn with(&self, change: impl FnOnce(wagerlab::Scenario) -> wagerlab::Scenario) -> Self {
        Self { own: change(self.own.clone()), bridge: self.bridge.clone() }
    }

    fn report(
        &self,
        py: Python,
        work: impl FnOnce() -> wagerlab::Result<wagerlab::Report> + Send,
    ) -> PyResult<Report> {
        Ok(Report { own: self.bridge.call(py, work)?, bridge: self.bridge.clone() })
    }
}

#[pymethods]
impl Scenario {
    #[staticmethod]
    fn open(name: PathBuf) -> PyResult<Self> {
        Self::new(wagerlab::Scenario::open(name))
    }

    #[staticmethod]
    fn parse(toml: &str) -> PyResult<Self> {
        Self::new(wagerlab::Scenario::parse(toml))
    }

    fn data(&self, path: PathBuf) -> Self {
        self.with(|scenario| scenario.data(path))
    }

    fn assets(&self, assets: &str) -> Self {
        self.with(|scenario| scenario.assets(assets))
    }

    fn set(&self, key: &str, value: &str) -> Self {
        self.with(|scenario| scenario.set(key, value))
    }

    fn strategy(&self, spec: &str, label: Option<&str>) -> Self {
        self.with(|scenario| match label {
            Some(label) => scenario.labelled(label, spec),
            None => scenario.strategy(spec),
        })
    }

    /// `make` is given the first run of a batch, its end and the parameters. It gives a function
    /// from `Observations` to `Moves`.
    fn bot(&self, label: &str, parameters: Vec<String>, make: Py<PyAny>) -> Self {
        let (bridge, names) =
            (self.bridge.clone(), Vec::from_iter(parameters.iter().map(|name| &**name)));
        self.with(|scenario| {
            scenario.batch_bot(label, &names, move |start| {
                let given = (start.runs.start, start.runs.end, start.parameters.to_vec());
                let decide = bridge.call_back(|py| make.call1(py, given))?;
                Ok(Box::new(PythonBot { decide, bridge: bridge.clone() }))
            })
        })
    }

    fn days(&self, days: &str) -> Self {
        self.with(|scenario| scenario.days(days))
    }

    fn precision(&self, precision: &str) -> Self {
        self.with(|scenario| scenario.precision(precision))
    }

    fn programs(&self, allow_exec: bool, timeout: Duration) -> Self {
        self.with(|scenario| scenario.allow_exec(allow_exec).bot_timeout(timeout))
    }

    fn machine(&self, threads: usize, progress: Py<PyAny>) -> Self {
        self.with(|scenario| scenario.threads(threads).watch(self.bridge.watcher(progress)))
    }

    fn out(&self, folder: PathBuf, force: bool) -> Self {
        self.with(|scenario| scenario.out(folder).force(force))
    }

    fn run(&self, py: Python) -> PyResult<Summary> {
        Ok(Summary { own: self.bridge.call(py, || self.own.run())?, bridge: self.bridge.clone() })
    }

    fn sweep(&self, py: Python, vary: Vec<String>) -> PyResult<Report> {
        self.report(py, || self.own.sweep(&vary))
    }

    /// `options` are the objective, the goal, the folds and the shuffles.
    fn tune(
        &self,
        py: Python,
        vary: Vec<String>,
        options: [Option<String>; 4],
    ) -> PyResult<Report> {
        let [objective, goal, folds, shuffles] = options;
        let search =
            objective.iter().fold(Search::default(), |search, figure| search.objective(figure));
        let search = goal.iter().fold(search, |search, goal| search.goal(goal));
        let search =
            shuffles.iter().fold(folds.iter().fold(search, Search::folds), Search::shuffles);
        self.report(py, || self.own.tune(&vary, &search))
    }

    fn solve(&self, py: Python) -> PyResult<Report> {
        self.report(py, || self.own.solve())
    }

    fn batch(&self, py: Python, slots: usize) -> PyResult<Batch> {
        Ok(Batch(self.bridge.call(py, || self.own.batch(slots))?.into()))
    }
}

#[pyfunction]
pub fn analyze(
    py: Python,
    path: PathBuf,
    sheet: Option<&str>,
    rank_by: Option<&str>,
    progress: Py<PyAny>,
) -> PyResult<Report> {
    let bridge = Bridge::default();
    let analysis = wagerlab::Analysis::of(path).watch(bridge.watcher(progress));
    let analysis = sheet.into_iter().fold(analysis, wagerlab::Analysis::sheet);
    let analysis = rank_by.into_iter().fold(analysis, wagerlab::Analysis::rank_by);
    Ok(Report { own: bridge.call(py, || analysis.run())?, bridge })
}

struct PythonBot {
    decide: Py<PyAny>,
    bridge: Bridge,
}

impl BatchBot for PythonBot {
    fn decide(&mut self, today: &wagerlab::Observations) -> wagerlab::Result<wagerlab::Moves> {
        self.bridge.call_back(|py| {
            let moves = self.decide.call1(py, (Observations(today.clone()),))?;
            moves.bind(py).cast::<Moves>()?.borrow_mut().take()
        })
    }
}
