//! Working out the best possible play.

use super::answer::{Answer, Json};
use crate::base::error::Result;
use crate::output::folder::{Destination, POLICY_CSV, REPORT_HTML, RESULT_FILES, SOLUTION_JSON};
use crate::output::report::Page;
use crate::output::solution::{self, Solved};
use crate::study::experiment::RunContext;
use crate::study::scenario::Draft;

const AGAIN: &str = "wagerlab solve scenario.toml --out again";
const THINNED: &str = "The policy is large, so policy.csv holds an even sample of it.";

pub fn solve(draft: Draft, destination: &Destination, context: RunContext) -> Result<Answer> {
    let scenario = draft.resolve_for_solver()?;
    let mut folder = destination.open(RESULT_FILES, &scenario.sources())?;
    if let Some(folder) = &mut folder {
        folder.copy_all(scenario.saved(RESULT_FILES))?;
    }
    scenario.job(context.path, context.monitor).prepare()?;
    let solved = Solved {
        about: scenario.about.as_deref(),
        schema: scenario.game.schema(),
        day_limit: scenario.entrants[0].day_limit,
        solution: scenario.solution().expect("`optimal` was entered and prepared"),
    };
    let (json, mut warnings) = (solved.json(), Vec::new());
    if let Some(mut folder) = folder {
        let table = solved.solution.table();
        warnings.extend(table.thinned.then(|| THINNED.to_owned()));
        folder.write(POLICY_CSV, solution::csv(&table))?;
        folder.write(SOLUTION_JSON, &json)?;
        let mut page = Page::of_solution(&solved, AGAIN);
        page.add_rules(&scenario, &[]);
        folder.write(REPORT_HTML, page.html())?;
        folder.commit()?;
    }
    Ok(Answer { terminal: solved.terminal(), json: Json::of(json), warnings })
}
