//! What a sweep says: its document, and what stands around its JSON rows.

use serde::Serialize;

use super::document::{Answer, Block, Document, InTerminal, Section};
use super::points::{self, AxisValues, currency};
use super::ranking::Ranking;
use super::sentences::horizon;
use super::summary;
use super::tabular::{self, FORMAT, NamedCells};
use super::text_table::TextTable;
use crate::base::text;
use crate::sim::stats::{Figure, NO_BET_GAINS, Summary, joined, quoted};
use crate::study::experiment::{Grid, Swept, Trial, spaced};

/// The best trials that are listed, where not all can be.
const LISTED: usize = 15;
/// The points that are named, of those that share the best figure.
const MOST_NAMED: usize = 3;
/// The values of a key that are handed to a line, which may draw fewer.
const MOST_FOR_A_LINE: usize = 400;
/// The same for a heat map.
const MOST_FOR_A_MAP: usize = 100;

pub struct SweepReport<'a> {
    pub grid: &'a Grid,
    pub swept: &'a Swept,
}

impl SweepReport<'_> {
    pub fn document(&self, has_charts: bool) -> Document {
        let Self { grid, swept } = *self;
        let lead = [self.lead()].into_iter().chain(self.retest()).collect::<Vec<_>>().join(" ");
        let (table, note) = self.table();
        let is_cut = table.rows.len() < swept.trials;
        let mut sections = if has_charts { self.charts() } else { Vec::new() };
        let title = if is_cut { "The best points" } else { "The points" };
        sections.push(Section::new(
            title,
            InTerminal::Untitled,
            [Block::Table(table), Block::Note(note)],
        ));
        if has_charts && is_cut && swept.trials <= points::MOST_LISTED {
            sections.extend(points::every_point(
                grid,
                swept.figure,
                &Vec::from_iter(swept.each_mark(grid)),
            ));
        }
        Document {
            answers: vec![Answer::of([lead].into_iter().chain(self.cautions()))],
            warnings: self.warnings(),
            sections,
            ..points::document(grid, self.setting())
        }
    }

    /// The JSON object that [`json_points`] go into: the text before them and after them.
    pub fn json_frame(&self) -> [String; 2] {
        #[derive(Serialize)]
        struct Frame<'a> {
            format: u32,
            game: &'a str,
            #[serde(skip_serializing_if = "std::ops::Not::not")]
            exact: bool,
            seed: u64,
            keys: Vec<&'a str>,
            figure: &'a str,
            best: Option<NamedCells<'a>>,
            equals: usize,
            close_rivals: usize,
            holdout: Option<NamedCells<'a>>,
            warnings: Vec<String>,
        }
        let Self { grid, swept } = *self;
        let frame = Frame {
            format: FORMAT,
            game: grid.base.kind.name(),
            exact: grid.base.is_exact,
            seed: grid.base.seed,
            keys: grid.keys.iter().map(|varied| varied.key.as_str()).collect(),
            figure: swept.figure.name(),
            best: self.best().map(|best| points::settings(grid, best)),
            equals: swept.equals(),
            close_rivals: swept.close,
            holdout: swept.retest.as_ref().map(|row| summary::record(row, currency(grid))),
            warnings: self.warnings(),
        };
        let head = tabular::json(&frame);
        [
            format!("{},\n  \"points\": [", head.trim_end_matches(['\n', '}'])),
            "\n  ]\n}\n".to_owned(),
        ]
    }

    pub fn warnings(&self) -> Vec<String> {
        let Swept { at_ceiling, ignored, imprecise, warnings, .. } = self.swept;
        let counted = [
            (
                at_ceiling,
                "row",
                "runs ended at the ceiling of $10,000,000,000,000, so the mean and the highest figures leave out any growth beyond.",
            ),
            (
                ignored,
                "row",
                "the rules ignored orders, so the figures are not those of the strategy as written. The column `corrected` counts the days.",
            ),
            (
                imprecise,
                "point",
                "the runs were used up before the win rates were as precise as --precision asks. Raise --runs, or leave it out.",
            ),
        ];
        let counted = counted.into_iter().filter(|(count, ..)| **count > 0);
        let counted = counted
            .map(|(&count, noun, what)| format!("In {} {what}", text::counted(count as u64, noun)));
        warnings.iter().take(LISTED).cloned().chain(counted).collect()
    }

    fn best(&self) -> Option<&Trial> {
        self.swept.leaders.first().filter(|best| self.swept.figure.of(&best.row).is_some())
    }

    /// The shown trials, as though they were strategies.
    fn summary(&self, trials: &[&Trial]) -> Summary {
        Summary::of_rows(
            points::context(self.grid),
            trials.iter().map(|trial| trial.row.clone()).collect(),
        )
    }

    fn setting(&self) -> String {
        let summary = self.summary(&Vec::from_iter(&self.swept.leaders));
        points::setting(&summary, self.swept.points, "point")
    }

    /// All trials in the order of the grid if they are few, and else the best; with the note.
    fn table(&self) -> (TextTable, String) {
        let Self { grid, swept } = *self;
        let mut trials: Vec<&Trial> = swept.leaders.iter().collect();
        let mut note = if swept.trials > trials.len() {
            trials.truncate(LISTED);
            let (all, title) =
                (text::grouped(swept.trials), points::notation(grid).title(swept.figure));
            format!("The best {LISTED} of {all} by {title}; --out and --json give them all.")
        } else {
            trials.sort_by_key(|trial| (trial.strategy, &trial.point));
            String::new()
        };
        let summary = self.summary(&trials);
        let mut ranking = Ranking::of(&summary, summary.rows.iter().collect(), swept.figure);
        ranking.lead_with(swept.figure);
        note += &ranking.note;
        let labels = grid.labels();
        let row = |(index, trial): (usize, &&Trial)| {
            let figures = ranking.columns.iter().map(|column| column.cells[index].clone());
            let names = [labels[trial.strategy].to_owned()].into_iter();
            names
                .chain(points::key_cells(grid, trial.strategy, &trial.point))
                .chain(figures)
                .collect()
        };
        let keys = headings(&Vec::from_iter(grid.keys.iter().map(|varied| varied.key.as_str())));
        let figures = ranking.columns.iter().map(|column| match column.figure {
            Some(figure) if keys.contains(&&*column.title) => figure.name(),
            _ => &column.title,
        });
        let titles = ["strategy"].into_iter().chain(keys.clone()).chain(figures);
        let table = TextTable::new(titles, trials.iter().enumerate().map(row));
        (TextTable { names: 1 + grid.keys.len(), ..table }, note.trim().to_owned())
    }

    fn lead(&self) -> String {
        let Self { grid, swept: swept @ &Swept { figure, close, has_luck, trials, .. } } = *self;
        let (notation, equals) = (points::notation(grid), swept.equals());
        let Some((best, measure)) =
            self.best().and_then(|best| Some((best, best.row.get(figure)?)))
        else {
            return format!("No point has a {}.", notation.title(figure));
        };
        let title = notation.title_for(figure, best.row.runs);
        let value = notation.value(figure, &measure.value)
            + &horizon::within(figure, &best.row, notation.clock);
        let names = swept.leaders.iter().take(equals.min(MOST_NAMED));
        let mut names =
            Vec::from_iter(names.map(|trial| quoted(&grid.name(&trial.point, trial.strategy))));
        names.extend(
            (equals > MOST_NAMED).then(|| text::counted((equals - MOST_NAMED) as u64, "other")),
        );
        let (who, count) = (joined(&names), text::grouped(equals));
        let rivals = (close + 1).saturating_sub(equals);
        let others = text::counted(rivals as u64, "other");
        let lead = match (has_luck, rivals) {
            _ if trials == 1 => format!("{who} has a {title} of {value}."),
            _ if equals == trials => {
                format!("All {count} points have the same {title}, {value}, so none is best.")
            }
            (true, 1..) if equals > 1 => format!(
                "{count} points share the best {title} in these runs, {value}: {who}. Their lead over {others} may be luck."
            ),
            _ if equals > 1 => format!("{count} points share the best {title}, {value}: {who}."),
            (false, _) => format!("{who} has the best {title}, {value}."),
            (true, 0) => {
                format!(
                    "{who} has the best {title}, {value}, and its interval is clear of all the others."
                )
            }
            (true, _) => format!(
                "{who} has the best {title} in these runs, {value}, but its lead over {others} may be luck."
            ),
        };
        let hindsight = "That is hindsight: `wagerlab tune` re-tests on rows that it has not seen.";
        let hindsight = (grid.base.game.rows().is_some() && equals < trials).then_some(hindsight);
        let no_edge = (figure == Figure::MeanFinal && swept.no_bet_gains).then_some(NO_BET_GAINS);
        Vec::from_iter([&*lead].into_iter().chain(hindsight).chain(no_edge)).join(" ")
    }

    /// What the best point's figure hides, and what a record cannot say.
    fn cautions(&self) -> Vec<String> {
        let Self { grid, swept } = *self;
        let best = self
            .best()
            .map(|best| best.row.clone().labelled(grid.name(&best.point, best.strategy)));
        let stopped = best.and_then(|best| {
            horizon::stopped(&[&best], swept.figure, points::notation(grid).clock)
        });
        let of_record =
            points::context(grid).record.and_then(|record| record.caution(swept.has_luck));
        stopped.into_iter().chain(of_record).collect()
    }

    fn retest(&self) -> Option<String> {
        let figure = points::notation(self.grid)
            .with_interval(self.swept.figure, self.swept.retest.as_ref()?);
        let who = if self.swept.equals() > 1 { "the first" } else { "it" };
        Some(format!("Played again on fresh luck, which cannot flatter it, {who} gets {figure}."))
    }

    /// A map of the first two keys that vary, and a line along each, through the best point.
    fn charts(&self) -> Vec<Section> {
        let Self { grid, swept } = *self;
        let counts: Vec<usize> = grid.keys.iter().map(|varied| varied.count()).collect();
        let is_varied = |trial: &&Trial| swept.marks[trial.strategy].len() == swept.points;
        let centre = swept
            .leaders
            .iter()
            .find(is_varied)
            .map_or(vec![0; counts.len()], |best| best.point.clone());
        let mark = |strategy: usize, point: &[usize]| {
            let index = point.iter().zip(&counts).fold(0, |index, (at, count)| index * count + at);
            *swept.marks[strategy].get(index).or(swept.marks[strategy].first())?
        };
        let chart = |keys: &[usize]| {
            let most = if keys.len() == 1 { MOST_FOR_A_LINE } else { MOST_FOR_A_MAP };
            let stretch = |&key: &usize| {
                let mut values = spaced(counts[key], most);
                if let Err(place) = values.binary_search(&centre[key]) {
                    values.insert(place, centre[key]);
                }
                AxisValues { key, values }
            };
            let is_drawn = |&strategy: &usize| {
                keys.len() == 1 || keys.iter().any(|&key| grid.affects(key, strategy))
            };
            let labels = grid.labels().into_iter().map(str::to_owned).enumerate();
            let strategies = labels.filter(|(strategy, _)| is_drawn(strategy));
            let stretches = Vec::from_iter(keys.iter().map(stretch));
            points::chart(grid, (swept.figure, None), &stretches, &centre, strategies, mark)
        };
        let mut keys: Vec<usize> = (0..counts.len()).filter(|&key| counts[key] > 1).collect();
        keys.extend(keys.is_empty().then_some(0));
        keys.get(..2).into_iter().chain(keys.chunks(1).take(4)).map(chart).collect()
    }
}

/// The shortest end of each dotted key that no other key has too.
fn headings<'a>(keys: &[&'a str]) -> Vec<&'a str> {
    let ends =
        |key: &'a str| key.rmatch_indices('.').map(move |(at, _)| &key[at + 1..]).chain([key]);
    let is_unique =
        |end: &&str| keys.iter().filter(|key| ends(key).any(|own| own == *end)).count() == 1;
    keys.iter().map(|key| ends(key).find(is_unique).unwrap_or(key)).collect()
}

/// Items of the list `points`, a line each. `is_first` says that none came before them.
pub fn json_points(records: &[NamedCells], is_first: bool) -> String {
    let item = |(index, record)| {
        let comma = if is_first && index == 0 { "" } else { "," };
        format!("{comma}\n    {}", serde_json::to_string(record).expect("literals are valid JSON"))
    };
    records.iter().enumerate().map(item).collect()
}
