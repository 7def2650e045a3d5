//! [`SolutionFiles`]: the folder and the printout of the solver.

use super::printout::Printout;
use crate::base::error::Result;
use crate::output::folder::{
    Destination, OutputFolder, POLICY_CSV, REPORT_HTML, RESULT_FILES, SOLUTION_JSON,
};
use crate::output::solution::{self, Solved};
use crate::output::{page, rules, terminal};
use crate::sim::strategy::Solution;
use crate::study::scenario::Scenario;

const AGAIN: &str = "wagerlab solve scenario.toml --out again";
const THINNED: &str = "The policy is large, so policy.csv holds an even sample of it.";

pub struct SolutionFiles(Option<OutputFolder>);

impl SolutionFiles {
    /// Opens the folder, if there is one, and saves `scenario` in it.
    pub fn open(destination: &Destination, scenario: &Scenario) -> Result<Self> {
        let mut folder = destination.open(RESULT_FILES, &scenario.sources())?;
        if let Some(folder) = &mut folder {
            folder.copy_all(scenario.saved(RESULT_FILES))?;
        }
        Ok(Self(folder))
    }

    /// Writes the policy and the page of `solution`.
    pub fn complete(self, scenario: &Scenario, solution: &dyn Solution) -> Result<Printout> {
        let solved = Solved { scenario, solution };
        let (json, mut warnings) = (solved.json(), Vec::new());
        let mut document = solved.document(self.0.is_some());
        if let Some(mut folder) = self.0 {
            let table = solution.table();
            warnings.extend(table.thinned.then(|| THINNED.to_owned()));
            folder.write(POLICY_CSV, solution::csv(&table))?;
            folder.write(SOLUTION_JSON, &json)?;
            rules::add(&mut document, scenario, AGAIN);
            folder.write(REPORT_HTML, page::render(&document))?;
            folder.commit()?;
        }
        Ok(Printout::new(terminal::render(&document), json, warnings))
    }
}
