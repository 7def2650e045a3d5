//! All the shards of one run: checking that they are, and joining them.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::manifest::{Checksum, Manifest};
use crate::base::error::{Error, Result};
use crate::base::{limits, text};
use crate::formats::document::Folder;
use crate::output::folder::{OutputFolder, ROW_FILES, SHARD_JSON};
use crate::sim::stats::{Context, Score};
use crate::study::command::Shard;
use crate::study::meter::Meter;
use crate::study::scenario::{Draft, Scenario, is_from_earlier_release, read_saved};

const MOST_NAMED: usize = 10;

/// Each shard once, in the order of their runs.
pub struct ShardSet(Vec<Member>);

/// A manifest without its scores, which are read one shard at a time.
struct Member {
    folder: PathBuf,
    shard: Shard,
    inputs: Vec<Checksum>,
    rows: Vec<Checksum>,
}

impl ShardSet {
    /// Checks that `folders`, at least one, belong together and leave no gap, and that none is `out`.
    pub fn gather(folders: &[PathBuf], out: &Path) -> Result<Self> {
        let member = |folder: PathBuf| {
            let Manifest { shard, inputs, rows, .. } = Manifest::read(&folder)?;
            if out.canonicalize().is_ok_and(|out| folder.canonicalize().is_ok_and(|own| own == out))
            {
                return Err(Error::input(format!("--out {} is one of the shards", out.display()))
                    .help("name another folder"));
            }
            Ok(Member { folder, shard, inputs, rows })
        };
        let folders = folders.iter().flat_map(|folder| shards_at(folder));
        let mut set = Self(folders.map(member).collect::<Result<_>>()?);
        set.0.sort_by_key(|member| member.shard.index);
        set.refuse_strangers()?;
        set.refuse_repeats()?;
        set.refuse_gaps()?;
        Ok(set)
    }

    /// The stranger is the one that differs from most.
    fn refuse_strangers(&self) -> Result<()> {
        let mut families: BTreeMap<_, Vec<&Member>> = BTreeMap::new();
        for member in &self.0 {
            families
                .entry((&member.inputs, member.shard.count, member.rows.len()))
                .or_default()
                .push(member);
        }
        let mut families: Vec<Vec<&Member>> = families.into_values().collect();
        families.sort_by_key(|family| (Reverse(family.len()), family[0].shard.index));
        let [usual, strange, ..] = &families[..] else { return Ok(()) };
        let (usual, strange) = (usual[0], strange[0]);
        let (name, other) = (strange.folder.display(), usual.folder.display());
        let problem = if strange.inputs == usual.inputs && strange.shard.count == usual.shard.count
        {
            format!("{name} is from another release than {other}, which writes other columns")
        } else if strange.inputs == usual.inputs {
            format!("{name} is shard {}, but {other} is shard {}", strange.shard, usual.shard)
        } else {
            format!("{name} is from another scenario than {other}{}", strange.difference(usual))
        };
        Err(Error::input(problem)
            .help("play every shard with the same release, scenario, flags and N"))
    }

    fn refuse_repeats(&self) -> Result<()> {
        let repeat = self.0.windows(2).find(|pair| pair[0].shard.index == pair[1].shard.index);
        let Some([first, second]) = repeat else { return Ok(()) };
        let [one, other] = [first, second].map(|member| member.folder.display());
        Err(Error::input(format!("shard {} is repeated: {one} and {other}", first.shard))
            .help("name each shard once"))
    }

    fn refuse_gaps(&self) -> Result<()> {
        let count = self.0[0].shard.count;
        let is_missing =
            |index: &u64| self.0.binary_search_by_key(index, |member| member.shard.index).is_err();
        let missing = (1..=count).filter(is_missing).take(MOST_NAMED);
        let names: Vec<String> = missing.map(|index| Shard { index, count }.to_string()).collect();
        let unnamed = count.saturating_sub((self.0.len() + names.len()) as u64);
        let problem = match (&names[..], unnamed) {
            ([], _) => return Ok(()),
            ([name], _) => format!("shard {name} is missing"),
            (_, 0) => format!("shards {} are missing", names.join(", ")),
            _ => format!(
                "shards {} and {} more are missing",
                names.join(", "),
                text::grouped(unnamed)
            ),
        };
        Err(Error::input(problem)
            .help("name the folder of every shard, and play any that has none"))
    }

    /// The files that the whole result is made from.
    pub fn sources(&self) -> Vec<PathBuf> {
        let of_member = |member: &Member| {
            let files = member.inputs.iter().chain(&member.rows);
            Vec::from_iter(files.map(|file| member.folder.join(&file.name)))
        };
        self.0.iter().flat_map(of_member).collect()
    }

    pub fn row_bytes(&self) -> u64 {
        self.0.iter().flat_map(|member| &member.rows).map(|file| file.bytes).sum()
    }

    /// Checks every byte of every shard, and adds up their scores.
    pub fn check(&self, meter: &Meter) -> Result<(Context, Vec<Score>)> {
        let mut whole = self.0[0].check(meter)?;
        for member in &self.0[1..] {
            let more = member.check(meter)?.scores;
            whole.scores.iter_mut().zip(more).for_each(|(score, more)| score.merge(more));
        }
        let Context { optimum, warnings, .. } = whole.context;
        Ok((Context { optimum, warnings, ..self.scenario()?.context() }, whole.scores))
    }

    /// The scenario, to describe and not to play: its programs are never started.
    pub fn scenario(&self) -> Result<Scenario> {
        let mut draft = Draft::saved_in(&self.0[0].folder)?;
        draft.programs.allows_all = true;
        draft.resolve()
    }

    /// Writes the scenario and the rows of the whole run.
    pub fn copy(&self, folder: &mut OutputFolder, meter: &Meter) -> Result<()> {
        if is_from_earlier_release(&self.0[0].folder) {
            folder.mark_as_earlier();
        }
        for input in &self.0[0].inputs {
            let path = self.0[0].folder.join(&input.name);
            folder
                .copy(&input.name, &Folder::Current.read(path, limits::PRICE_FILE_BYTES)?.bytes)?;
        }
        for name in ROW_FILES.into_iter().take(self.0[0].rows.len()) {
            let mut file = folder.create(name)?;
            for member in &self.0 {
                let mut skips_heading = member.shard.index > 1;
                meter.read(&member.folder.join(name), |mut chunk| {
                    if skips_heading {
                        let end = memchr::memchr(b'\n', chunk);
                        (chunk, skips_heading) =
                            end.map_or((&[][..], true), |at| (&chunk[at + 1..], false));
                    }
                    file.write(chunk)
                })?;
            }
        }
        Ok(())
    }
}

/// The shards in `folder`, or else the folder itself. No command line holds thousands of names.
fn shards_at(folder: &Path) -> Vec<PathBuf> {
    let is_shard = |folder: &Path| folder.join(SHARD_JSON).exists();
    let inside = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let mut inside = Vec::from_iter(inside.map(|entry| entry.path()).filter(|path| is_shard(path)));
    inside.sort();
    if is_shard(folder) || inside.is_empty() { vec![folder.to_owned()] } else { inside }
}

impl Member {
    fn check(&self, meter: &Meter) -> Result<Manifest> {
        let mut files = self.inputs.iter().chain(&self.rows);
        files.try_for_each(|file| file.check(&self.folder, meter))?;
        Manifest::read(&self.folder)
    }

    /// The first line of the scenario, or else the first file, in which it differs from `usual`.
    fn difference(&self, usual: &Self) -> String {
        let [own, theirs] = [self, usual].map(|member| {
            let file = read_saved(&member.folder);
            file.map(|file| text::decode(&file.bytes).into_owned()).unwrap_or_default()
        });
        let lines = own.lines().zip(theirs.lines()).find(|(own, theirs)| own != theirs);
        let lines = lines.map(|(own, theirs)| {
            let [own, theirs] = [own, theirs].map(|line| text::shorten(line, 100));
            format!(": it has `{own}` in place of `{theirs}`")
        });
        let file = self.inputs.iter().find(|input| !usual.inputs.contains(input));
        lines.or(file.map(|file| format!(": its {} differs", file.name))).unwrap_or_default()
    }
}
