//! A folder as a strategy: each rule file and program in it becomes a [`Spec`] that `may_fail`.
//! Such a strategy forfeits where another would stop the job, so that the others play on.

use std::io::Read;
use std::path::{Path, PathBuf};

use rustc_hash::{FxHashMap, FxHashSet};

use super::catalog;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::formats::document::Folder;
use crate::games::{GameSource, Optimal};
use crate::players::program::{self, CommandLine, EXEC};
use crate::sim::strategy::Spec;

/// How a script with an interpreter line starts, and a binary of Linux, macOS or Windows.
const PROGRAM_STARTS: [&[u8]; 5] =
    [b"#!", b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90"];

/// The folder that `spec` names. A built-in name comes first.
pub(super) fn folder_of(kind: &GameSource, spec: &Spec) -> Option<PathBuf> {
    let path = Some(spec.folder.join(&spec.name)).filter(|path| path.is_dir())?;
    let built_in = catalog::strategies(kind).into_iter().map(|source| source.name());
    let mut built_in = built_in.chain([EXEC, Optimal::NAME, Spec::PERSON].map(String::from));
    (!built_in.any(|name| name.eq_ignore_ascii_case(&spec.name))).then_some(path)
}

/// What `folder` holds, by name, but for what is hidden or left by an editor or by Python.
pub(super) fn names_in(folder: &Path) -> Result<Vec<String>> {
    let entries = std::fs::read_dir(folder).and_then(Iterator::collect::<std::io::Result<Vec<_>>>);
    let entries = entries.map_err(|cause| Error::cannot_read(folder, &cause))?;
    let names = entries.iter().map(|entry| entry.file_name().to_string_lossy().into_owned());
    let is_litter =
        |name: &str| name.starts_with('.') || name.ends_with('~') || name == "__pycache__";
    let mut names: Vec<String> = names.filter(|name| !is_litter(name)).collect();
    names.sort();
    Ok(names)
}

/// The name and the arguments of a spec for the file `name`, if it is a strategy.
pub(super) fn entry(folder: &Path, name: &str) -> Option<(String, String)> {
    let path = Some(folder.join(name)).filter(|path| path.is_file())?;
    if name.to_lowercase().ends_with(".toml") {
        return Some((name.to_owned(), String::new()));
    }
    let command = program::interpreted(name).or_else(|| {
        let mut start = Vec::new();
        std::fs::File::open(path).ok()?.take(4).read_to_end(&mut start).ok()?;
        let is_program = PROGRAM_STARTS.iter().any(|known| start.starts_with(known));
        is_program.then(|| program::joined(&[&format!("./{name}")]))
    });
    Some((EXEC.to_owned(), command?))
}

/// Whether `spec` is an entry whose file is a link, or lies outside its folder. It is neither played
/// nor copied to the results, since whoever hands one in could have it lead to a file of the teacher's.
pub(super) fn leads_elsewhere(spec: &Spec) -> bool {
    let file = || match spec.name == EXEC {
        true => CommandLine::of(spec).ok().map(|command| command.entry_file()),
        false => Some(spec.folder.join(&spec.name)),
    };
    let is_outside = |file: &Path| match (file.canonicalize(), spec.folder.join(".").canonicalize())
    {
        (Ok(file), Ok(folder)) => !file.starts_with(folder),
        _ => false,
    };
    spec.may_fail && file().is_some_and(|file| file.is_symlink() || is_outside(&file))
}

/// `specs` with the entries of each folder in its place, and a script's command in the script's.
pub(super) fn expand(kind: &GameSource, specs: Vec<Spec>) -> Result<Vec<Spec>> {
    let mut taken = FxHashSet::from_iter(specs.iter().map(|spec| spec.label.clone()));
    let mut expanded = Vec::new();
    for spec in specs {
        let Some(folder) = folder_of(kind, &spec) else {
            expanded.push(program::as_command(spec)?);
            continue;
        };
        let refusal = |problem: &str, remedy: &str| {
            let error = Error::input(format!("the folder {} {problem}", folder.display()));
            Err(error.at(&spec.place).help(remedy))
        };
        if spec.label != spec.name {
            return refusal("takes no label and no parameters", "write just its path");
        }
        let names = names_in(&folder).map_err(|error| error.at(&spec.place))?;
        let entries: Vec<_> =
            names.iter().filter_map(|file| Some((file, entry(&folder, file)?))).collect();
        if entries.is_empty() {
            return refusal("holds no strategy", "put .toml rule files or .py programs into it");
        }
        let stem = |name: &str| {
            text::printable(name.rsplit_once('.').map_or(name, |(stem, _)| stem).trim())
        };
        let mut namesakes = FxHashMap::<String, usize>::default();
        entries.iter().for_each(|(file, _)| *namesakes.entry(stem(file)).or_default() += 1);
        for (file, (name, arguments)) in &entries {
            let (is_alone, file) = (namesakes[&stem(file)] == 1, &text::printable(file));
            let short = [is_alone.then(|| stem(file)), Some(file.trim().to_owned())];
            let is_free = |label: &String| !label.is_empty() && !taken.contains(label);
            let label = short.into_iter().flatten().find(is_free);
            let label = label.unwrap_or(format!("{}/{file}", spec.name.trim_end_matches('/')));
            taken.insert(label.clone());
            expanded.push(Spec {
                label,
                name: name.clone(),
                arguments: arguments.clone(),
                place: spec.place.clone(),
                folder: Folder::Disk(folder.as_path().into()),
                may_fail: true,
            });
        }
    }
    Ok(expanded)
}
