//! Commands to paste into a shell, which play a scenario again on the same luck.

use std::path::Path;

use super::flags::ScenarioFlags;
use crate::base::text::shell_word;
use crate::formats::document::File;
use crate::players::program::{CommandLine, EXEC};
use crate::sim::strategy::Spec;
use crate::study::scenario::{Scenario, catalog};

/// The command that replays the strategy called `label`, short of the run. `saved` is the folder
/// that holds the results, if one does.
pub fn replay(
    flags: &ScenarioFlags,
    saved: Option<&Path>,
    scenario: &Scenario,
    label: &str,
) -> String {
    if let Some(folder) = saved {
        return replay_saved(folder, scenario, label);
    }
    // A strategy that the scenario does not list is known only by what was typed for it.
    let is_meant = |typed: &&String| Spec::typed(typed).is_ok_and(|spec| spec.label == label);
    let typed = flags.strategies.iter().find(is_meant).cloned().or_else(|| entry(scenario, label));
    let consent = if typed.is_some() { "" } else { consent(scenario, label) };
    let (source, strategy) =
        (setting(flags, scenario.seed), flag("-s", typed.as_deref().unwrap_or(label)));
    format!("wagerlab replay {source} {strategy}{consent}")
}

/// What to type for one entry of a folder of strategies.
fn entry(scenario: &Scenario, label: &str) -> Option<String> {
    let mut specs = scenario.entries.iter().map(|entry| &entry.spec);
    let spec = specs.find(|spec| spec.may_fail && spec.label == label)?;
    Some(match spec.name == EXEC {
        true => format!("{label}={EXEC}:{}", CommandLine::of(spec).ok()?.in_current_folder()),
        false => format!("{label}={}", spec.folder.join(&spec.name).display()),
    })
}

/// Like [`replay`], from a folder of results.
pub fn replay_saved(folder: &Path, scenario: &Scenario, label: &str) -> String {
    let (source, strategy) = (folder_word(folder), flag("-s", label));
    format!("wagerlab replay {source} {strategy}{}", consent(scenario, label))
}

/// The flag that lets a scenario start the strategy called `label`, if it is a program.
fn consent(scenario: &Scenario, label: &str) -> &'static str {
    let mut specs = scenario.entries.iter().map(|entry| &entry.spec);
    if specs.any(|spec| spec.label == label && spec.name == EXEC) { " --allow-exec" } else { "" }
}

/// The command that plays everything again.
pub fn run(flags: &ScenarioFlags, scenario: &Scenario) -> String {
    let strategies = flags.strategies.iter().map(|spec| flag("-s", spec));
    let runs = flags.runs.iter().map(|runs| flag("--runs", runs));
    let more: String = strategies.chain(runs).map(|flag| format!(" {flag}")).collect();
    let mut listed = scenario.entries.iter().filter(|_| flags.strategies.is_empty());
    let consent = if listed.any(|entry| entry.spec.name == EXEC) { " --allow-exec" } else { "" };
    format!("wagerlab run {}{more}{consent}", setting(flags, scenario.seed))
}

/// The scenario, and the flags that change a run's course.
fn setting(flags: &ScenarioFlags, seed: u64) -> String {
    let name = flags.scenario.to_string_lossy();
    let mut words =
        vec![shell_word(&if name.starts_with('-') { format!("./{name}") } else { name.into() })];
    words.extend(flags.data.iter().map(|file| flag("--data", file)));
    words.extend(flags.assets.iter().map(|assets| flag("--assets", assets)));
    words.extend(flags.set.iter().map(|setting| flag("--set", setting)));
    words.extend(flags.days.iter().map(|days| flag("--days", days)));
    words.push(format!("--seed {seed}"));
    words.join(" ")
}

/// A folder as a word that is taken neither for a flag nor for a built-in scenario.
fn folder_word(folder: &Path) -> String {
    let (name, stem) = (folder.to_string_lossy(), folder.file_stem().unwrap_or_default());
    let is_built_in = catalog::scenarios()
        .iter()
        .map(File::stem)
        .any(|built_in| stem.eq_ignore_ascii_case(built_in));
    match is_built_in || name.starts_with('-') {
        true => shell_word(&Path::new(".").join(folder).to_string_lossy()),
        false => shell_word(&name),
    }
}

fn flag(name: &str, value: &str) -> String {
    let long = if name == "-s" { "--strategy" } else { name };
    match value.starts_with('-') {
        true => format!("{long}={}", shell_word(value)),
        false => format!("{name} {}", shell_word(value)),
    }
}
