//! A scenario as a folder of results keeps it: resolved, with its files beside it.

use std::path::Path;
use std::sync::Arc;

use super::Scenario;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::money::whole;
use crate::formats::document::{AS_WRITTEN, File, Folder, Node, Value};
use crate::players::program::{CommandLine, EXEC};
use crate::sim::strategy::Spec;

pub const SCENARIO_FILE: &str = "scenario.toml";

/// The value of `days` for play to the end.
pub(super) const NO_LIMIT: &str = "none";

/// The scenario file in a `folder` of results.
pub fn read_saved(folder: &Path) -> Result<File> {
    Folder::Current.read(folder.join(SCENARIO_FILE), limits::SAVED_SCENARIO_BYTES)
}

/// Whether an earlier release wrote the results in `folder`.
pub fn is_from_earlier_release(folder: &Path) -> bool {
    read_saved(folder).is_ok_and(|file| matches!(with_its_release(file).folder, Folder::Earlier(_)))
}

/// The key that passes on, to the results of an earlier release's folder, that it plays as written.
pub(super) const AS_WRITTEN_KEY: &str = "as_written";

/// `scenario`, marked as [`Folder::Earlier`] if an earlier release saved it with its results. Those
/// releases kept no checksum of the scenario.
pub(super) fn with_its_release(scenario: File) -> File {
    if scenario.name() != SCENARIO_FILE {
        return scenario;
    }
    let folder = scenario.path.parent().unwrap_or(Path::new(""));
    let checksums = Folder::Current.read(folder.join(".wagerlab-copies"), limits::TOML_BYTES);
    let is_listed = |list: File| {
        let mut lines = list.bytes.split(|&byte| byte == b'\n');
        lines.any(|line| line.trim_ascii_end().ends_with(format!("  {SCENARIO_FILE}").as_bytes()))
    };
    let is_varied = ["sweep.csv", "tune.csv"].iter().any(|name| folder.join(name).is_file());
    let is_passed_on = Node::from_file(&scenario).is_ok_and(|root| {
        root.get(AS_WRITTEN_KEY).is_some_and(|key| matches!(key.flag(), Ok(true)))
    });
    let is_earlier = is_passed_on
        || !checksums.is_ok_and(is_listed) && files_of_saved(folder, is_varied).is_some();
    if is_earlier { File { folder: Folder::Earlier(folder.into()), ..scenario } } else { scenario }
}

/// The files that the scenario in `folder` names, if it is laid out exactly as [`Scenario::saved`]
/// would. That of a sweep `is_varied`, and leaves out its defaults.
pub fn files_of_saved(folder: &Path, is_varied: bool) -> Option<Vec<String>> {
    let file = read_saved(folder.join(SCENARIO_FILE).is_file().then_some(folder)?).ok()?;
    let mut root = Node::from_file(&file).ok()?;
    let is_resolved = ["runs", "seed", "trace", "rules"].iter().all(|key| root.get(key).is_some());
    if root.to_toml().as_bytes() != &*file.bytes || !is_resolved && !is_varied {
        return None;
    }
    let file_of = |spec: Spec| match spec.name == EXEC {
        true => Some(CommandLine::of(&spec).ok()?.script()?.name()),
        false => Some(spec.name).filter(|name| name.contains('.')),
    };
    let specs = root.get("strategies")?.items().ok()?.iter().flat_map(Spec::read);
    let mut names: Vec<String> = specs.filter_map(file_of).collect();
    let game = root.get("game").and_then(|game| game.text().ok());
    names.extend(game.filter(|name| name.contains('.')).map(str::to_owned));
    each_file(&mut root, &mut |name| names.push(name.clone()));
    Some(names)
}

/// Names and contents.
type Files = Vec<(String, Arc<[u8]>)>;

impl Scenario {
    /// `scenario.toml`, then the files that it names, none of them under a name in `taken`.
    pub fn saved(&self, taken: &[&str]) -> Files {
        let mut names = FileNames { taken, files: Vec::new() };
        let mut rules = self.game.saved();
        for file in self.game.files() {
            let (old, new) = (file.name(), names.add(&file));
            each_file(&mut rules, &mut |name| {
                if *name == old {
                    name.clone_from(&new)
                }
            });
        }
        if let Value::Table(entries) = &mut rules.value {
            entries.extend(self.endings.iter().flat_map(|endings| endings.entries()).cloned());
        }
        let game = self.kind.file().map_or_else(
            || self.game.schema().game.clone(),
            |file| {
                file.mark_absent(&mut rules);
                names.add(&file.source)
            },
        );
        let specs = self.entries.iter().map(|entry| match &entry.file {
            Some(file) => with_file(&entry.spec, names.add(file)).to_node(),
            None => entry.spec.to_node(),
        });
        let count = |key, count: u64| Node::of_number(key, &whole(count));
        let trace = if self.traced_runs == limits::RUNS {
            Node::of_text("trace", "all")
        } else {
            count("trace", self.traced_runs)
        };
        let is_as_written = self.warnings().iter().any(|warning| warning.contains(AS_WRITTEN));
        let entries = [
            Some(Node::of_text("game", &game)),
            self.about.as_deref().map(|about| Node::of_text("about", about)),
            is_as_written.then(|| Node::new(AS_WRITTEN_KEY, Value::Flag(true))),
            self.is_exact.then(|| Node::new("exact", Value::Flag(true))),
            Some(count("runs", self.runs)),
            Some(count("seed", self.seed)),
            match self.has_day_limit {
                true => self.common_day_limit().map(|days| count("days", days.into())),
                false => Some(Node::of_text("days", NO_LIMIT)),
            },
            Some(trace),
            self.rank_by.map(|figure| Node::of_text("rank_by", figure.name())),
            self.shuffles.map(|shuffles| count("shuffles", shuffles.into())),
            Some(Node::of_list("strategies", specs)),
            Some(rules),
        ];
        let toml = Node::of_table("", entries).to_toml();
        names.files.insert(0, (SCENARIO_FILE.into(), toml.into_bytes().into()));
        names.files
    }

    /// The day limit, unless a person plays without one.
    fn common_day_limit(&self) -> Option<u32> {
        let limit = self.game.day_limit(self.days);
        self.entrants.iter().all(|entrant| entrant.day_limit == limit).then_some(limit)
    }
}

/// `spec` for a folder that holds its file as `name`.
fn with_file(spec: &Spec, name: String) -> Spec {
    if spec.name != EXEC {
        return Spec { name, ..spec.clone() };
    }
    let command = CommandLine::of(spec).ok().and_then(|command| command.with_script(&name));
    Spec { arguments: command.unwrap_or_else(|| spec.arguments.clone()), ..spec.clone() }
}

/// A file's `name` as a spec can hold it.
pub(super) fn kept_name(name: &str) -> String {
    let name = name.trim().replace([':', '=', '\n', '\r'], "-");
    if name.contains('.') { name } else { name + ".txt" }
}

struct FileNames<'a> {
    taken: &'a [&'a str],
    files: Files,
}

impl FileNames<'_> {
    /// The name under which `file` is kept: its own, if a spec can hold it and no other file has it.
    fn add(&mut self, file: &File) -> String {
        let name = kept_name(&file.name());
        let mut candidate = name.clone();
        for number in 2.. {
            let is_candidate = |other: &str| other.eq_ignore_ascii_case(&candidate);
            let is_taken =
                self.taken.iter().chain([&SCENARIO_FILE]).any(|other| is_candidate(other));
            match self.files.iter().find(|(other, _)| is_candidate(other)) {
                Some((other, bytes)) if *bytes == file.bytes => return other.clone(),
                None if !is_taken => break,
                _ => candidate = format!("{number}-{name}"),
            }
        }
        self.files.push((candidate.clone(), file.bytes.clone()));
        candidate
    }
}

/// Gives `visit` the value of every key `file` in `node`.
fn each_file(node: &mut Node, visit: &mut dyn FnMut(&mut String)) {
    match &mut node.value {
        Value::Text(name) if node.key == "file" => visit(name),
        Value::Table(children) | Value::List(children) => {
            children.iter_mut().for_each(|child| each_file(child, visit))
        }
        _ => {}
    }
}
