//! What a trace tells besides the summary: streaks and totals, in every form.

use serde::Serialize;

use super::document::{Block, Document, InTerminal, Section};
use super::summary::{self, SummaryJson};
use super::tabular::{self, Cell, NamedCells};
use super::text_table::TextTable;
use super::{numbers, results};
use crate::base::money::{Amount, Currency};
use crate::base::text;
use crate::sim::game::Clock;
use crate::study::analysis::{Analysis, Group, Streak, Total, TraceStats, TracedDays};
use crate::study::command::Charts;

const STREAK_COLUMNS: [&str; 6] = ["strategy", "streak", "days", "run", "first_day", "last_day"];
const TOTAL_COLUMNS: [&str; 10] = [
    "strategy",
    "by",
    "group",
    "days",
    "column",
    "days_plus",
    "days_minus",
    "plus",
    "minus",
    "total",
];

const MOST_ROWS_IN_TERMINAL: usize = 60;
const MOST_ROWS_ON_PAGE: usize = 500;

pub fn document(analysis: &Analysis, has_charts: bool) -> Document {
    let charts = Charts::default();
    let drawing = has_charts.then_some((&analysis.scores[..], &charts));
    let mut document = results::document(&analysis.summary, analysis.rank_by, drawing, None);
    document.sections.extend(DaysReport::of(analysis).into_iter().flat_map(|days| days.sections()));
    document
}

pub fn json(analysis: &Analysis) -> String {
    #[derive(Serialize)]
    struct WithDays<'a> {
        #[serde(flatten)]
        summary: SummaryJson<'a>,
        traced_runs: u64,
        streaks: Vec<NamedCells<'a>>,
        totals: Vec<NamedCells<'a>>,
    }
    let Some(report) = DaysReport::of(analysis) else { return summary::json(&analysis.summary) };
    let records = |names: &[&'static str], lines: Vec<Vec<Cell>>| {
        lines.into_iter().map(|cells| NamedCells::of(names, cells)).collect()
    };
    tabular::json(&WithDays {
        summary: SummaryJson::new(&analysis.summary),
        traced_runs: report.days.runs,
        streaks: records(&STREAK_COLUMNS, report.streaks()),
        totals: records(&TOTAL_COLUMNS, report.totals()),
    })
}

/// The streaks and the totals of the days that a trace holds.
pub struct DaysReport<'a> {
    days: &'a TracedDays,
    currency: Currency,
    clock: Clock,
    /// The runs that the summary rests on.
    runs: u64,
}

/// A flow of one group of days. `kind` is empty for all days.
struct FlowTotal<'a> {
    trace_stats: &'a TraceStats,
    kind: &'a str,
    group: &'a Group,
    flow: &'a (String, bool),
    total: &'a Total,
}

impl<'a> DaysReport<'a> {
    /// `None` if no trace was read.
    pub fn of(Analysis { summary, days, .. }: &'a Analysis) -> Option<Self> {
        Some(Self {
            days: days.as_ref()?,
            currency: summary.context.currency,
            clock: summary.context.clock,
            runs: summary.runs,
        })
    }

    pub fn streaks_csv(&self) -> Vec<u8> {
        tabular::csv(&STREAK_COLUMNS, self.streaks())
    }

    pub fn totals_csv(&self) -> Vec<u8> {
        tabular::csv(&TOTAL_COLUMNS, self.totals())
    }

    fn streaks(&self) -> Vec<Vec<Cell>> {
        let mut rows = Vec::new();
        for TraceStats { label, longest, .. } in &self.days.diaries {
            for (name, streak) in Streak::NAMES.into_iter().zip(longest) {
                let mut cells =
                    vec![Cell::Text(label.clone()), Cell::words(name), Cell::literal(streak.days)];
                let cell =
                    |number| if streak.days > 0 { Cell::literal(number) } else { Cell::Empty };
                cells.extend(
                    [streak.run, streak.first_day.into(), streak.last_day.into()].map(cell),
                );
                rows.push(cells);
            }
        }
        rows
    }

    fn lines(&self) -> Vec<FlowTotal<'a>> {
        let mut lines = Vec::new();
        for trace_stats in &self.days.diaries {
            let mut groups = vec![("", &trace_stats.all)];
            for (kind, own) in self.days.kinds.iter().zip(&trace_stats.groups) {
                groups.extend(own.iter().flatten().map(|group| (kind.as_str(), group)));
            }
            for (kind, group) in groups {
                let flows = self.days.flows.iter().zip(&group.totals);
                lines.extend(flows.map(|(flow, total)| FlowTotal {
                    trace_stats,
                    kind,
                    group,
                    flow,
                    total,
                }));
            }
        }
        lines
    }

    fn totals(&self) -> Vec<Vec<Cell>> {
        let cells = |line: FlowTotal| {
            let FlowTotal { trace_stats, kind, group, flow: (column, is_money), total } = line;
            let sum = |sum: &Amount| match is_money {
                true => Cell::Literal(self.currency.plain(sum)),
                false => Cell::Literal(numbers::decimal(&self.currency.dollars(sum), 0, 2)),
            };
            let mut cells = vec![
                Cell::words(&trace_stats.label),
                Cell::words(kind),
                Cell::words(&group.name),
                Cell::literal(group.days),
                Cell::words(column),
            ];
            cells.extend(total.days.map(Cell::literal));
            cells.extend([&total.sums[0], &total.sums[1], &total.net()].map(sum));
            cells
        };
        self.lines().into_iter().map(cells).collect()
    }

    /// Those whose tables have any rows. What a terminal has no room for follows on the page.
    fn sections(&self) -> Vec<Section> {
        let (traced, unit) = (text::counted(self.days.runs, "traced run"), self.clock.unit());
        let scope = match self.days.runs < self.runs {
            true => format!("Of the {traced} only."),
            false => format!("Of the {traced}."),
        };
        let units = text::capital(&text::plural(unit));
        let flows =
            if self.days.has_deposits { " Money paid in or taken out is left out." } else { "" };
        let streaks = format!(
            "{scope} {units} in a row on which worth rose, fell or stood below its peak; an unchanged {unit} breaks no streak.{flows}"
        );
        let totals = format!("{scope} {units} are those on which the column is not 0.");
        let mut sections = Vec::new();
        let tables = [
            ("Longest streaks", streaks, self.streak_table()),
            ("Totals", totals, self.total_table()),
        ];
        for (title, mut note, mut table) in
            tables.into_iter().filter(|(.., table)| !table.rows.is_empty())
        {
            let all = table.rows.len();
            let rest = table.rows.split_off(all.min(MOST_ROWS_IN_TERMINAL));
            let rest = rest.into_iter().take(MOST_ROWS_ON_PAGE - MOST_ROWS_IN_TERMINAL);
            let rest = TextTable { names: table.names, ..TextTable::new(&table.titles, rest) };
            if !rest.rows.is_empty() {
                let all = text::grouped(all);
                note += &format!(
                    " The first {MOST_ROWS_IN_TERMINAL} of {all} rows; --out and --json give them all."
                );
            }
            sections.push(Section::new(
                title,
                InTerminal::Titled,
                [Block::Table(table), Block::Note(note)],
            ));
            if !rest.rows.is_empty() {
                sections.push(Section::of_page(
                    &format!("{title}, continued"),
                    "",
                    Block::Table(rest),
                ));
            }
        }
        sections
    }

    fn streak_table(&self) -> TextTable {
        let shown = |spell: Streak| match spell.days {
            0 => "-".to_owned(),
            days => format!("{} (run {})", text::grouped(days), spell.run),
        };
        let row = |trace_stats: &TraceStats| {
            [trace_stats.label.clone()].into_iter().chain(trace_stats.longest.map(shown)).collect()
        };
        TextTable::new(
            ["strategy", "gains", "losses", "below peak"],
            self.days.diaries.iter().map(row),
        )
    }

    /// Without the flows that never happened, and without a whole that its one group repeats.
    fn total_table(&self) -> TextTable {
        let is_shown = |line: &FlowTotal| {
            let is_repeated =
                || line.trace_stats.groups.iter().flatten().any(|groups| groups.len() == 1);
            line.total.days != [0, 0] && !(line.kind.is_empty() && is_repeated())
        };
        let row = |line: FlowTotal| {
            let FlowTotal { trace_stats, kind, group, flow: (column, is_money), total } = line;
            let sum = |sum: &Amount| match (sum.is_zero(), is_money) {
                (true, _) => "-".to_owned(),
                (_, true) => numbers::money(&self.currency.dollars(sum), self.currency),
                (_, false) => {
                    numbers::money(&self.currency.dollars(sum), Currency::Units).replace('$', "")
                }
            };
            let what =
                if kind.is_empty() { column.clone() } else { format!("{column}, {}", group.name) };
            let sums = [&total.net(), &total.sums[0], &total.sums[1]].map(sum);
            [[trace_stats.label.clone(), what, text::grouped(total.days[0] + total.days[1])], sums]
                .concat()
        };
        let titles =
            ["strategy", "column", &text::plural(self.clock.unit()), "total", "plus", "minus"];
        TextTable {
            names: 2,
            ..TextTable::new(titles, self.lines().into_iter().filter(is_shown).map(row))
        }
    }
}
