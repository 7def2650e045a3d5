//! What a tune says: its document, of `sentences` and `charts`, and its `json`. The re-test comes first.

mod charts;
mod json;
mod sentences;

use super::document::{Answer, Block, Document, InTerminal, Section};
use super::report::record;
use super::walk_forward::WalkReport;
use super::{points, ranking, results};
use crate::base::text;
use crate::study::command::Charts;
use crate::study::experiment::{Grid, Tuned};

pub struct TuneReport<'a> {
    pub grid: &'a Grid,
    pub tuned: &'a Tuned,
}

impl TuneReport<'_> {
    /// Without `charts` it has none.
    pub fn document(&self, charts: Option<&Charts>) -> Document {
        let Tuned { retest, objective, .. } = self.tuned;
        let (table, note) = ranking::table(&retest.summary, *objective);
        let mut of_retest = Vec::new();
        if let Some(charts) = charts {
            of_retest =
                results::findings(&retest.summary, *objective, Some((&retest.scores, charts)));
        }
        // No figure of one period stands beside one of another without saying so.
        let test = if self.grid.base.is_exact { "the winner" } else { "the re-test" };
        let whose = if self.walk().is_some() { "the last span" } else { test };
        for section in &mut of_retest {
            section.title = format!("{}: {}", text::capital(whose), section.title);
            section.in_terminal = InTerminal::LeftOut;
        }
        let of_search = if charts.is_some() { self.charts() } else { Vec::new() };
        let (answer, mut sections) = match self.walk() {
            Some(walk) => {
                self.of_walk(walk, [Block::Table(table), Block::Note(note)], charts.is_some())
            }
            None => {
                let points =
                    [self.against_the_start()].into_iter().chain(self.edge().or(self.on_record()));
                let points = points.chain(self.of_last_search()).chain(self.cautions()).collect();
                let blocks = [
                    Block::Table(table),
                    Block::Note(if self.grid.base.is_exact {
                        note
                    } else {
                        format!("The re-test. {note}")
                    }),
                ];
                let answer = Answer { lead: self.retested(), points, ..Answer::default() };
                (answer, vec![Section::new(&text::capital(test), InTerminal::Untitled, blocks)])
            }
        };
        sections.extend(of_search.into_iter().chain(of_retest));
        Document {
            answers: vec![answer],
            warnings: self.warnings(),
            sections,
            ..points::document(self.grid, self.setting())
        }
    }

    /// The answer is of the joined spans. All that is of the last one alone, such as its `ranking`,
    /// stands apart.
    fn of_walk(
        &self,
        walk: WalkReport,
        ranking: [Block; 2],
        has_charts: bool,
    ) -> (Answer, Vec<Section>) {
        let points = walk.luck().into_iter().chain(self.cautions()).collect();
        let chart = has_charts.then(|| record::walk_forward(walk)).flatten();
        let spans = [Block::Table(walk.table())].into_iter().chain(chart);
        let folds = &walk.walk.folds;
        let title = format!("The last span alone, {}", walk.period(&folds[folds.len() - 1..]));
        let anew = "Its figures begin again with the scenario's start.".to_owned();
        let last = [format!("{} {anew}", self.retested()), self.against_the_start()];
        let last = Block::Points(last.into_iter().chain(self.of_last_search()).collect());
        let sections = vec![
            Section::new("Walking forward", InTerminal::Untitled, spans),
            Section::new(&title, InTerminal::Titled, [last].into_iter().chain(ranking)),
        ];
        (Answer { lead: walk.lead(), points, ..Answer::default() }, sections)
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = self.tuned.retest.summary.warnings.clone();
        warnings.extend(
            self.tuned.search_warning.clone().filter(|warning| !warnings.contains(warning)),
        );
        warnings
    }

    fn setting(&self) -> String {
        let mut summary = self.tuned.retest.summary.clone();
        summary.context.seed = summary.context.seed.map(|_| self.grid.base.seed);
        points::setting(&summary, self.tuned.marks.len(), "trial")
    }

    fn walk(&self) -> Option<WalkReport<'_>> {
        let claims = self.tuned.luck_claims();
        self.tuned.walk.as_ref().map(|walk| WalkReport { grid: self.grid, walk, claims })
    }
}
