//! `shard.json`: which shard a folder is, its exact tallies, and a checksum of everything.

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use crate::base::error::{Error, Result};
use crate::output::csv::row_filter;
use crate::output::folder::{OutputFolder, RESULT_FILES, SHARD_JSON, hex, is_plain_name, sha256};
use crate::sim::engine::Monitor;
use crate::sim::stats::{Context, Score};
use crate::study::command::Shard;
use crate::study::meter::Meter;
use crate::study::scenario::Scenario;

/// Goes up with any change to what is stored, [`Score`] and [`Context`] included. Every earlier
/// format is still read.
const FORMAT: u32 = 3;

#[derive(Serialize, Deserialize)]
struct Envelope {
    format: u32,
    /// Of the text of `contents`.
    sha256: String,
    contents: Box<RawValue>,
}

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub shard: Shard,
    /// `scenario.toml` and the files that it names.
    pub inputs: Vec<Checksum>,
    /// Of the files with rows for each run.
    pub rows: Vec<Checksum>,
    pub context: Context,
    pub scores: Vec<Score>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Checksum {
    pub name: String,
    pub bytes: u64,
    sha256: String,
}

impl Checksum {
    fn of_file(name: &str, path: &Path, meter: &Meter) -> Result<Self> {
        let (mut hasher, mut bytes) = (Sha256::new(), 0);
        meter.read(path, |chunk| {
            hasher.update(chunk);
            bytes += chunk.len() as u64;
            Ok(())
        })?;
        Ok(Self { name: name.to_owned(), bytes, sha256: hex(hasher) })
    }

    /// Checks that `folder` still holds this file.
    pub fn check(&self, folder: &Path, meter: &Meter) -> Result<()> {
        let path = folder.join(&self.name);
        let problem = match path.metadata() {
            Ok(found) if !found.is_file() || !is_plain_name(&self.name) => "is not its own file",
            Ok(found) if found.len() < self.bytes => "is cut short",
            Ok(_) if Self::of_file(&self.name, &path, meter)? != *self => "has been altered",
            Ok(_) => return Ok(()),
            Err(_) => "is missing",
        };
        Err(damaged(folder, &self.name, problem))
    }
}

fn damaged(folder: &Path, name: &str, problem: &str) -> Error {
    Error::input(format!("the shard {} is damaged: {name} {problem}", folder.display()))
        .help("copy the whole folder again, or play that shard again")
}

/// Adds the manifest to the folder of a shard, which has the scenario and the rows.
pub fn seal(
    folder: &mut OutputFolder,
    shard: Shard,
    scenario: &Scenario,
    scores: &[Score],
    monitor: &Monitor,
) -> Result<()> {
    // What a failed strategy had played by then depends on the threads.
    let blanked = |score: &Score| match &score.forfeit {
        Some(forfeit) => Score { forfeit: Some(forfeit.clone()), ..Score::new(&score.label) },
        None => score.clone(),
    };
    let failed = scores.iter().filter(|score| score.forfeit.is_some());
    row_filter::remove_rows(folder, &Vec::from_iter(failed.map(|score| score.label.clone())))?;
    let meter = Meter::new(monitor, "sealing", 0);
    let checksum = |name| Checksum::of_file(name, &folder.draft(name), &meter);
    let rows = folder.row_files().into_iter().map(checksum).collect::<Result<_>>()?;
    let inputs = scenario.saved(RESULT_FILES).into_iter().map(|(name, bytes)| Checksum {
        name,
        bytes: bytes.len() as u64,
        sha256: sha256(bytes),
    });
    let manifest = Manifest {
        shard,
        inputs: inputs.collect(),
        rows,
        context: scenario.context(),
        scores: scores.iter().map(blanked).collect(),
    };
    let contents = serde_json::value::to_raw_value(&manifest).expect("every key is text");
    let envelope = Envelope { format: FORMAT, sha256: sha256(contents.get()), contents };
    folder.write(SHARD_JSON, serde_json::to_string(&envelope).expect("every key is text") + "\n")
}

impl Manifest {
    pub fn read(folder: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct AnyFormat {
            format: u32,
        }

        let (path, name) = (folder.join(SHARD_JSON), folder.display());
        if !path.is_file() {
            let why = if folder.is_dir() { "it has no shard.json" } else { "it is no folder" };
            return Err(Error::input(format!("{name} is not a shard: {why}"))
                .help("name folders that `run --shard I/N --out DIR` has finished writing"));
        }
        let text = std::fs::read(&path).map_err(|cause| Error::cannot_read(&path, &cause))?;
        let unreadable = |cause: serde_json::Error| {
            let problem = if cause.is_eof() { "is cut short" } else { "has been altered" };
            damaged(folder, SHARD_JSON, problem)
        };
        let AnyFormat { format } = serde_json::from_slice(&text).map_err(unreadable)?;
        if !(1..=FORMAT).contains(&format) {
            return Err(Error::input(format!(
                "the shard {name} has format {format}, not {FORMAT}"
            ))
            .help("merge it with the version of wagerlab that wrote it"));
        }
        let Envelope { sha256: sum, contents, .. } =
            serde_json::from_slice(&text).map_err(unreadable)?;
        if sum != sha256(contents.get()) {
            return Err(damaged(folder, SHARD_JSON, "has been altered"));
        }
        serde_json::from_str(contents.get()).map_err(unreadable)
    }
}
