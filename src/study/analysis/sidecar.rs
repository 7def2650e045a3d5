//! What `summary.json` and `scenario.toml` tell of the tables beside them. No strategy is played,
//! so no program starts and nothing is solved.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::columns::KnownGame;
use crate::base::text;
use crate::formats::document::Folder;
use crate::games::GameSource;
use crate::sim::game::{Optimum, Outcome, OwnFigure};
use crate::sim::stats::{Context, Figure, Score};
use crate::study::scenario::{Draft, SCENARIO_FILE, Scenario};

/// Far more than the summary of 1,000 strategies with astronomical amounts.
const SUMMARY_BYTES: u64 = 32 << 20;

pub struct Sidecar {
    /// The file that was believed first.
    pub name: String,
    pub context: Context,
    /// The game as its scenario sets it up, if that is there.
    pub game: Option<KnownGame>,
    pub rank_by: Option<Figure>,
    pub runs: u64,
    pub labels: Vec<String>,
    /// Those of the whole study.
    pub warnings: Option<Vec<String>>,
    rows: Vec<StoredRow>,
}

#[derive(Deserialize)]
struct StoredSummary {
    game: String,
    seed: Option<u64>,
    runs: u64,
    #[serde(default)]
    figures: Vec<OwnFigure>,
    strategies: Vec<StoredRow>,
    warnings: Vec<String>,
    optimal: Option<Optimum>,
}

#[derive(Deserialize)]
struct StoredRow {
    strategy: String,
    runs: u64,
    won: u64,
    lost: u64,
    total_days: u128,
    win_rate_low: Option<IgnoredAny>,
}

impl Sidecar {
    /// `None` if neither file in `folder` can be used.
    pub fn read(folder: &Path, summary_name: &str) -> Option<Self> {
        let file = Folder::Current.read(folder.join(summary_name), SUMMARY_BYTES).ok();
        let stored = file.and_then(|file| {
            serde_json::from_str::<StoredSummary>(&text::decode(&file.bytes)).ok()
        });
        let scenario = read_scenario(folder);
        let game =
            scenario.as_ref().map(|(scenario, _)| (scenario.kind.clone(), scenario.game.clone()));
        let Some(stored) = stored else {
            let (saved @ Scenario { rank_by, runs, .. }, labels) = scenario.as_ref()?;
            let mut context = context_of(saved, labels);
            context.game_has_luck |= *runs > 1 && saved.entrants.len() < labels.len();
            let (name, labels) = (SCENARIO_FILE.to_owned(), labels.clone());
            return Some(Self {
                name,
                context,
                game,
                rank_by: *rank_by,
                runs: *runs,
                labels,
                warnings: None,
                rows: Vec::new(),
            });
        };
        let scenario = scenario.map(|(scenario, _)| scenario);
        let scenario =
            scenario.filter(|own| own.kind.name() == stored.game && Some(own.seed) == stored.seed);
        let usual = GameSource::named(&stored.game).ok().and_then(|game| game.default_game());
        let labels = Vec::from_iter(stored.strategies.iter().map(|row| row.strategy.clone()));
        let known = match &scenario {
            Some(scenario) => context_of(scenario, &labels),
            None => Context::bare(&stored.game, usual?.schema().currency),
        };
        let has_luck = stored.strategies.iter().all(|row| row.win_rate_low.is_some());
        Some(Self {
            name: summary_name.to_owned(),
            game,
            context: Context {
                seed: stored.seed,
                game_has_luck: has_luck,
                optimum: stored.optimal,
                figures: stored.figures,
                ..known
            },
            rank_by: scenario.and_then(|scenario| scenario.rank_by),
            runs: stored.runs,
            labels,
            warnings: Some(stored.warnings),
            rows: stored.strategies,
        })
    }

    /// Whether `score` can be all or a part of one strategy of this study.
    pub fn admits(&self, Score { label, tally, .. }: &Score) -> bool {
        let stored =
            self.rows.iter().find(|row| row.strategy == *label && row.runs == tally.runs());
        let [won, lost] = [Outcome::Won, Outcome::Lost].map(|outcome| tally.with_outcome(outcome));
        let counts = (won, lost, tally.total_days());
        self.labels.contains(label)
            && tally.runs() <= self.runs
            && stored.is_none_or(|row| (row.won, row.lost, row.total_days.into()) == counts)
    }
}

/// That of `scenario`, with what it says of any of `labels` whose strategy could not be read.
fn context_of(scenario: &Scenario, labels: &[String]) -> Context {
    let mut context = scenario.context();
    for label in labels {
        context.contenders.entry(label.clone()).or_insert_with(|| scenario.unknown_contender());
    }
    context
}

/// The scenario and the labels of its strategies. It may lack some of them.
fn read_scenario(folder: &Path) -> Option<(Scenario, Vec<String>)> {
    // Opening a pipe of that name would wait for ever.
    let draft = Draft::saved_in(folder.join(SCENARIO_FILE).is_file().then_some(folder)?).ok()?;
    let labels = draft.specs().ok()?.into_iter().map(|spec| spec.label).collect();
    Some((draft.resolve_to_describe().ok()?, labels))
}
