//! `--vary`, which `sweep` and `tune` share.

use clap::Args;

use super::flags::{ExactFlag, ScenarioFlags};
use crate::base::error::{Error, Result};
use crate::study::experiment::{Grid, Varied};

#[derive(Args)]
#[command(mut_arg("trace", |flag| flag.hide(true)))]
pub struct VaryFlags {
    #[command(flatten)]
    pub scenario: ScenarioFlags,

    /// A parameter or a dotted key, with values a,b,c or LOW..HIGH:STEP (tune: also LOW..HIGH); repeat it for a grid
    #[arg(long, value_name = "KEY=VALUES", required = true, allow_hyphen_values = true)]
    vary: Vec<String>,

    #[command(flatten)]
    exact: ExactFlag,
}

impl VaryFlags {
    pub fn grid(&self) -> Result<Grid> {
        if self.scenario.trace.is_some() {
            return Err(Error::input("--trace has no use here, for no trace is written")
                .help("play the point that interests you with `wagerlab run`"));
        }
        let keys = self.vary.iter().map(|typed| Varied::parse(typed)).collect::<Result<_>>()?;
        let mut draft = self.scenario.draft()?;
        self.exact.apply(&mut draft)?;
        Grid::new(draft, keys)
    }
}
