//! `wagerlab analyze`: the figures of files that a run has left.

use std::path::{Path, PathBuf};

use clap::Args;

use super::flags::OutputFlags;
use super::{progress, streams};
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::output::analysis::{self, DaysReport};
use crate::output::folder::{
    OutputFolder, REPORT_HTML, RESULT_FILES, RUNS_CSV, STREAKS_CSV, SUMMARY_CSV, SUMMARY_JSON,
    TOTALS_CSV, TRACE_CSV,
};
use crate::output::report::Page;
use crate::output::{summary, terminal};
use crate::sim::engine::Monitor;
use crate::sim::stats::Figure;
use crate::study::analysis::{Analysis, Sources};
use crate::study::meter::Meter;

/// All that an analysis writes. It adds only the first three to a folder that has a summary.
const FILES: [&str; 5] = [REPORT_HTML, STREAKS_CSV, TOTALS_CSV, SUMMARY_JSON, SUMMARY_CSV];

/// Work out the figures, streaks and totals of a trace.csv, a runs.csv or their folder
#[derive(Args)]
#[command(after_help = "Examples:
  wagerlab analyze results
  wagerlab analyze results/trace.csv --out traced")]
pub struct Analyze {
    /// A trace.csv or a runs.csv, also as a spreadsheet has saved it again, or their folder
    path: PathBuf,
    /// The figure to rank by, such as ruin_rate or mean_final
    #[arg(long, value_name = "FIGURE")]
    rank_by: Option<String>,
    #[command(flatten)]
    output: OutputFlags,
}

impl Analyze {
    pub fn execute(self) -> Result<()> {
        let sources = Sources::find(&self.path, [RUNS_CSV, TRACE_CSV])?;
        let replaces =
            self.output.out.as_ref().map_or(Ok(RESULT_FILES), |out| replaced(out, &sources))?;
        let monitor = Monitor::stopped_by(streams::catch_interrupts());
        let meter = Meter::new(&monitor, sources.bytes());
        let folder = self.output.folder(replaces)?;
        let mut analysis = progress::with_bar(
            "reading",
            || meter.progress(),
            || sources.analyze(SUMMARY_JSON, &meter),
        )?;
        let named = |name| Figure::named(name, &analysis.summary.context.figures);
        let rank_by = self.rank_by.as_deref().map(named).transpose()?;
        analysis.rank_by = rank_by.or(analysis.rank_by);
        if let Some(folder) = folder {
            write(
                folder,
                &analysis,
                replaces.contains(&SUMMARY_JSON),
                &self.replay_command(rank_by),
            )?;
        }
        if self.output.json {
            streams::print_bytes(analysis::json(&analysis).as_bytes())?;
        } else {
            let days =
                DaysReport::of(&analysis).map(|report| report.terminal()).unwrap_or_default();
            streams::print(
                &(terminal::summary(&analysis.summary, analysis.rank_by, None) + &days),
            )?;
        }
        analysis.summary.warnings.iter().for_each(|warning| streams::warn(warning));
        Ok(())
    }

    /// The command, as typed in the folder of the data.
    fn replay_command(&self, rank_by: Option<Figure>) -> String {
        let name = self.path.file_name().filter(|_| !self.path.is_dir());
        let name = name.map_or(".".into(), |name| name.to_string_lossy());
        let flag =
            rank_by.map(|figure| format!(" --rank-by {}", figure.name())).unwrap_or_default();
        format!("wagerlab analyze {}{flag} --out again", text::shell_word(&name))
    }
}

/// The results that an analysis may replace in `out`: none that it reads.
fn replaced(out: &Path, sources: &Sources) -> Result<&'static [&'static str]> {
    let Ok(out) = out.canonicalize() else { return Ok(RESULT_FILES) };
    let real: Vec<PathBuf> =
        sources.tables.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let is_read =
        |name: &str| out.join(name).canonicalize().is_ok_and(|there| real.contains(&there));
    if let Some(name) = FILES.into_iter().find(|name| is_read(name)) {
        return Err(Error::input(format!("--out would replace {name}, which is being read"))
            .help("name another folder"));
    }
    let is_home = sources.folder.canonicalize().is_ok_and(|folder| folder == out);
    Ok(match is_home || RESULT_FILES.iter().any(|name| is_read(name)) {
        true if out.join(SUMMARY_JSON).exists() => &FILES[..3],
        true => &FILES,
        false => RESULT_FILES,
    })
}

fn write(
    mut folder: OutputFolder,
    analysis: &Analysis,
    with_summary: bool,
    command: &str,
) -> Result<()> {
    let mut page = Page::of(&analysis.summary, &analysis.scores, analysis.rank_by, command);
    page.directions = Some("From the folder that holds the data:");
    if let Some(report) = DaysReport::of(analysis) {
        folder.write(STREAKS_CSV, report.streaks_csv())?;
        folder.write(TOTALS_CSV, report.totals_csv())?;
        page.sections.extend(report.sections());
    }
    if with_summary {
        folder.write(SUMMARY_CSV, summary::csv(&analysis.summary))?;
        folder.write(SUMMARY_JSON, summary::json(&analysis.summary))?;
    }
    folder.write(REPORT_HTML, page.html())?;
    folder.commit()
}
