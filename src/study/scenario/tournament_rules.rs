//! What is different in a scenario that names a folder of strategies.

use std::path::PathBuf;

use super::tournament::{entry, folder_of, names_in};
use super::{Draft, Scenario};
use crate::base::error::{Place, Result};
use crate::players::program;
use crate::sim::strategy::Spec;

impl Draft {
    /// Takes the strategies that the user has `typed` as consent to the programs that they name.
    /// The name of a folder is no consent to whatever it may hold.
    pub fn trust(&mut self, typed: &[String]) {
        for spec in typed.iter().flat_map(|typed| Spec::typed(typed)) {
            self.programs.typed.extend(program::as_command(spec));
        }
    }

    fn folders(&self) -> Vec<PathBuf> {
        let list = self.root.get("strategies").and_then(|list| list.items().ok());
        let specs = list.into_iter().flatten().flat_map(Spec::read);
        specs.filter_map(|spec| folder_of(&self.kind, &spec)).collect()
    }

    /// Gives a folder's entries luck that they cannot have learnt by heart. A scenario's own seed
    /// counts only if the folder is the scenario's own too, and not `typed`.
    pub fn draw_seed_for_folders(&mut self, typed: bool) -> Result<()> {
        if self.folders().is_empty() || !typed && self.root.get("seed").is_some() {
            return Ok(());
        }
        self.set("seed", "random", &Place::named("a folder of strategies"))
    }

    /// A warning for each folder that holds something besides strategies.
    pub fn folder_warnings(&self) -> Vec<String> {
        let warning = |folder: PathBuf| {
            let mut names = names_in(&folder).ok()?;
            names.retain(|name| entry(&folder, name).is_none());
            let (folder, listed) = (folder.display(), names.join(", "));
            (!names.is_empty()).then(|| {
                format!("Left out of {folder}, as neither rule files nor programs: {listed}")
            })
        };
        self.folders().into_iter().filter_map(warning).collect()
    }
}

impl Scenario {
    /// Whether any strategy is an entry of a folder.
    pub fn is_tournament(&self) -> bool {
        self.entries.iter().any(|entry| entry.spec.may_fail)
    }
}
