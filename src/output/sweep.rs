//! What a sweep says: in the terminal, around its JSON rows, and as a page.

use maud::Markup;
use serde::Serialize;

use super::points::{self, AxisValues, currency, with_interval};
use super::ranking::{Ranking, RankingColumn};
use super::report::{Page, section};
use super::sentences::horizon;
use super::tabular::{self, FORMAT, NamedCells};
use super::text_table::TextTable;
use super::{numbers, summary, terminal};
use crate::base::text;
use crate::sim::stats::{Figure, NO_BET_GAINS, Summary, quoted};
use crate::study::experiment::{Grid, Swept, Trial, spaced};

/// The best trials that are listed, where not all can be.
const LISTED: usize = 15;
/// The values of a key that are handed to a line, which may draw fewer.
const MOST_FOR_A_LINE: usize = 400;
/// The same for a heat map.
const MOST_FOR_A_MAP: usize = 100;

pub struct SweepReport<'a> {
    pub grid: &'a Grid,
    pub swept: &'a Swept,
}

impl SweepReport<'_> {
    pub fn terminal(&self) -> String {
        let (table, note) = self.table();
        let about = self.grid.about();
        let lead = [self.lead()].into_iter().chain(self.retest()).collect::<Vec<_>>().join(" ");
        let cautions = self.cautions();
        let cautions =
            cautions.iter().map(|caution| terminal::paragraph(caution, anstyle::Style::new()));
        let table = table.text() + &terminal::paragraph(&note, terminal::DIM);
        [
            terminal::heading(about.as_deref(), &self.setting())
                + &terminal::notes(&self.grid.base.game.notes()),
            table,
            terminal::paragraph(&lead, terminal::BOLD) + &String::from_iter(cautions),
        ]
        .join("\n")
    }

    pub fn page(&self, command: String) -> String {
        let (table, note) = self.table();
        let mut sections = self.charts();
        sections.push(section("The points", &note, table.html()));
        let (base, mut points) =
            (&self.grid.base, self.retest().into_iter().chain(self.cautions()));
        let mut page = Page {
            title: self.grid.about().unwrap_or_else(|| base.kind.name().to_owned()),
            setting: self.setting(),
            lead: self.lead(),
            verdicts: points.next().map(|first| (first, points.collect())),
            warnings: self.warnings(),
            sections,
            command,
            directions: None,
        };
        page.add_rules(&self.grid.base, &self.grid.keys);
        page.html()
    }

    /// The JSON object that [`json_points`] go into: the text before them and after them.
    pub fn json_frame(&self) -> [String; 2] {
        #[derive(Serialize)]
        struct Frame<'a> {
            format: u32,
            game: &'a str,
            seed: u64,
            keys: Vec<&'a str>,
            figure: &'a str,
            best: Option<NamedCells<'a>>,
            close_rivals: usize,
            holdout: Option<NamedCells<'a>>,
            warnings: Vec<String>,
        }
        let Self { grid, swept } = *self;
        let frame = Frame {
            format: FORMAT,
            game: grid.base.kind.name(),
            seed: grid.base.seed,
            keys: grid.keys.iter().map(|varied| varied.key.as_str()).collect(),
            figure: swept.figure.name(),
            best: self.best().map(|best| points::settings(grid, best)),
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
            let (all, title) = (text::grouped(swept.trials), swept.figure.title());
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
            let value = |key: usize| match grid.affects(key, trial.strategy) {
                true => grid.keys[key].value(trial.point[key]),
                false => "-".to_owned(),
            };
            let figures = ranking.columns.iter().map(|column| column.cells[index].clone());
            let names = [labels[trial.strategy].to_owned()].into_iter();
            names.chain((0..grid.keys.len()).map(value)).chain(figures).collect()
        };
        let keys = headings(&Vec::from_iter(grid.keys.iter().map(|varied| varied.key.as_str())));
        let title = |column: &RankingColumn| match column.figure {
            Some(figure) if keys.contains(&column.title) => figure.name(),
            _ => column.title,
        };
        let titles =
            ["strategy"].into_iter().chain(keys.clone()).chain(ranking.columns.iter().map(title));
        let titles = titles.map(String::from).collect();
        let rows = trials.iter().enumerate().map(row).collect();
        (TextTable { titles, rows, names: 1 + grid.keys.len() }, note.trim().to_owned())
    }

    fn lead(&self) -> String {
        let Swept { figure, close, has_luck, trials, .. } = *self.swept;
        let Some((best, estimate)) =
            self.best().and_then(|best| Some((best, figure.of(&best.row)?)))
        else {
            return format!("No point has a {}.", figure.title());
        };
        let value = numbers::figure(&estimate.value, figure.unit(), currency(self.grid))
            + &horizon::within(figure, &best.row);
        let (name, title) = (quoted(&self.grid.name(&best.point, best.strategy)), figure.title());
        let others = text::counted(close as u64, "other");
        let hindsight = match self.grid.base.game.rows().is_some() {
            true => " That is hindsight: `wagerlab tune` re-tests on days that it has not seen.",
            false => "",
        };
        let lead = match (has_luck, close) {
            _ if trials == 1 => format!("{name} has a {title} of {value}."),
            (false, 0) => format!("{name} has the best {title}, {value}.{hindsight}"),
            (false, _) => {
                format!("{name} shares the best {title}, {value}, with {others}.{hindsight}")
            }
            (true, 0) => format!(
                "{name} has the best {title}, {value}, and its interval is clear of all the others.{hindsight}"
            ),
            (true, _) => format!(
                "{name} has the best {title} in these runs, {value}, but its lead over {others} may be luck.{hindsight}"
            ),
        };
        match figure == Figure::MeanFinal && self.swept.no_bet_gains {
            true => format!("{lead} {NO_BET_GAINS}"),
            false => lead,
        }
    }

    /// What the best point's figure hides, and what a record cannot say.
    fn cautions(&self) -> Vec<String> {
        let Self { grid, swept } = *self;
        let best = self
            .best()
            .map(|best| best.row.clone().labelled(grid.name(&best.point, best.strategy)));
        let stopped = best.and_then(|best| horizon::stopped(&[&best], swept.figure));
        let of_record =
            points::context(grid).record.and_then(|record| record.caution(swept.has_luck));
        stopped.into_iter().chain(of_record).collect()
    }

    fn retest(&self) -> Option<String> {
        let figure =
            with_interval(self.swept.figure, self.swept.retest.as_ref()?, currency(self.grid));
        Some(format!("Played again on fresh luck, which cannot flatter it, it gets {figure}."))
    }

    /// A map of the first two keys that vary, and a line along each, through the best point.
    fn charts(&self) -> Vec<Markup> {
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
            points::chart(grid, swept.figure, &stretches, &centre, strategies, mark)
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
