//! [`AnalysisFiles`]: the folder and the printout of an analysis.

use std::path::{Path, PathBuf};

use super::printout::Printout;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::formats::spreadsheet::SheetChoice;
use crate::output::analysis::{self, DaysReport};
use crate::output::folder::{
    Destination, OutputFolder, REPORT_HTML, RESULT_FILES, RUNS_CSV, STREAKS_CSV, SUMMARY_CSV,
    SUMMARY_JSON, TOTALS_CSV, TRACE_CSV,
};
use crate::output::{page, summary, terminal};
use crate::sim::stats::Figure;
use crate::study::analysis::{Analysis, Sources};

/// All that an analysis writes. It adds only the first three to a folder that has a summary.
const FILES: [&str; 5] = [REPORT_HTML, STREAKS_CSV, TOTALS_CSV, SUMMARY_JSON, SUMMARY_CSV];

pub struct AnalysisFiles<'a> {
    /// The file or the folder that is analysed.
    path: &'a Path,
    sheet: &'a SheetChoice,
    folder: Option<OutputFolder>,
    with_summary: bool,
}

impl<'a> AnalysisFiles<'a> {
    /// Opens the folder, if there is one, for an analysis of the `sources` at `path`.
    pub fn open(destination: &Destination, path: &'a Path, sources: &'a Sources) -> Result<Self> {
        let replaced = |out: &PathBuf| replaced_by_analysis(out, path);
        let replaces = destination.path.as_ref().map_or(Ok(RESULT_FILES), replaced)?;
        let folder = destination.open(replaces, &sources.tables)?;
        Ok(Self {
            path,
            sheet: &sources.sheet,
            folder,
            with_summary: replaces.contains(&SUMMARY_JSON),
        })
    }

    /// Writes the files of `analysis`, whose ranking `is_chosen` by a flag or else by its sources.
    pub fn complete(self, analysis: Analysis, is_chosen: bool) -> Result<Printout> {
        let mut document = analysis::document(&analysis, self.folder.is_some());
        if let Some(folder) = self.folder {
            let command = command(self.path, self.sheet, analysis.rank_by.filter(|_| is_chosen));
            document.add_command(command, "the data");
            write(folder, &analysis, self.with_summary, page::render(&document))?;
        }
        let text = terminal::render(&document);
        Ok(Printout::new(text, analysis::json(&analysis), analysis.summary.warnings))
    }
}

/// As typed in the folder of the data.
fn command(path: &Path, sheet: &SheetChoice, rank_by: Option<Figure>) -> String {
    let name = path.file_name().filter(|_| !path.is_dir());
    let name = name.map_or(".".into(), |name| name.to_string_lossy());
    let flag = rank_by.map(|figure| format!(" --rank-by {}", figure.name())).unwrap_or_default();
    let sheet = sheet.name().map(|name| format!(" --sheet {}", text::shell_word(name)));
    let sheet = sheet.unwrap_or_default();
    format!("wagerlab analyze {}{sheet}{flag} --out again", text::shell_word(&name))
}

/// The results that an analysis of `path` may replace in `out`: none that it reads.
pub fn replaced_by_analysis(out: &Path, path: &Path) -> Result<&'static [&'static str]> {
    let (Ok(out), Ok(sources)) = (out.canonicalize(), Sources::find(path, [RUNS_CSV, TRACE_CSV]))
    else {
        return Ok(RESULT_FILES);
    };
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
    page: String,
) -> Result<()> {
    let summary = &analysis.summary;
    if let Some(report) = DaysReport::of(analysis) {
        folder.write(STREAKS_CSV, report.streaks_csv())?;
        folder.write(TOTALS_CSV, report.totals_csv())?;
    }
    if with_summary {
        folder.write(SUMMARY_CSV, summary::csv(summary))?;
        folder.write(SUMMARY_JSON, summary::json(summary))?;
    }
    folder.write(REPORT_HTML, page)?;
    folder.commit()
}
