//! A scenario as a folder of results keeps it: resolved, with its files beside it.

use std::path::Path;
use std::sync::Arc;

use super::Scenario;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::money::whole;
use crate::formats::document::{File, Folder, Node, Value};
use crate::players::program::{CommandLine, EXEC};
use crate::sim::strategy::Spec;

pub const SCENARIO_FILE: &str = "scenario.toml";

pub fn read_saved(folder: &Path) -> Result<File> {
    Folder::Current.read(folder.join(SCENARIO_FILE), limits::SAVED_SCENARIO_BYTES)
}

/// Names and contents.
type Files = Vec<(String, Arc<[u8]>)>;

impl Scenario {
    /// `scenario.toml`, then the files that it names, none of them under a name in `taken`.
    pub fn saved(&self, taken: &[&str]) -> Files {
        let mut shelf = FileNames { taken, files: Vec::new() };
        let mut rules = self.game.resolved();
        for file in self.game.files() {
            rename(&mut rules, &file.name(), &shelf.add(&file));
        }
        let specs = self.entries.iter().map(|entry| match &entry.file {
            Some(file) => with_file(&entry.spec, shelf.add(file)).to_node(),
            None => entry.spec.to_node(),
        });
        let count = |key, count: u64| Node::of_number(key, &whole(count));
        let trace = if self.traced_runs == limits::RUNS {
            Node::of_text("trace", "all")
        } else {
            count("trace", self.traced_runs)
        };
        let entries = [
            Some(Node::of_text("game", &self.game.schema().game)),
            self.about.as_deref().map(|about| Node::of_text("about", about)),
            Some(count("runs", self.runs)),
            Some(count("seed", self.seed)),
            self.common_day_limit().map(|days| count("days", days.into())),
            Some(trace),
            self.rank_by.map(|figure| Node::of_text("rank_by", figure.name())),
            Some(Node::of_list("strategies", specs)),
            Some(rules),
        ];
        shelf.files.insert(
            0,
            (SCENARIO_FILE.into(), Node::of_table("", entries).to_toml().into_bytes().into()),
        );
        shelf.files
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

struct FileNames<'a> {
    taken: &'a [&'a str],
    files: Files,
}

impl FileNames<'_> {
    /// The name under which `file` is kept: its own, if a spec can hold it and no other file has it.
    fn add(&mut self, file: &File) -> String {
        let mut name = file.name().replace([':', '='], "-");
        if !name.contains('.') {
            name.push_str(".txt");
        }
        let mut candidate = name.clone();
        for number in 2.. {
            let is_candidate = |other: &str| other.eq_ignore_ascii_case(&candidate);
            match self.files.iter().find(|(other, _)| is_candidate(other)) {
                Some((other, bytes)) if *bytes == file.bytes => return other.clone(),
                None if !self
                    .taken
                    .iter()
                    .chain([&SCENARIO_FILE])
                    .any(|other| is_candidate(other)) =>
                {
                    break;
                }
                _ => candidate = format!("{number}-{name}"),
            }
        }
        self.files.push((candidate.clone(), file.bytes.clone()));
        candidate
    }
}

/// Points every `file = old` in `node` to `new`.
fn rename(node: &mut Node, old: &str, new: &str) {
    match &mut node.value {
        Value::Text(name) if node.key == "file" && name == old => new.clone_into(name),
        Value::Table(children) | Value::List(children) => {
            children.iter_mut().for_each(|child| rename(child, old, new))
        }
        _ => {}
    }
}
