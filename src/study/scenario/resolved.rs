//! [`Scenario`]: a game with its strategies, once everything is checked and settled.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::entry::StrategyEntry;
use crate::base::lanes::VectorPath;
use crate::games::GameSource;
use crate::sim::engine::{Entrant, Job, Monitor};
use crate::sim::exact::Question;
use crate::sim::game::{Endings, Game, OrderRanges, TraceColumn};
use crate::sim::stats::{Contender, Context, Dates, Figure, Record};
use crate::sim::strategy::Solution;

/// A scenario with everything checked and settled.
#[derive(Clone)]
pub struct Scenario {
    pub kind: GameSource,
    /// The scenario's file, if it is one on the disk.
    pub source: Option<PathBuf>,
    pub about: Option<String>,
    pub game: Arc<dyn Game>,
    /// `lose_when` and `win_when`.
    pub endings: Option<Arc<Endings>>,
    /// Whether every possible run is worked out, so that `runs` and `seed` count for nothing.
    pub is_exact: bool,
    pub runs: u64,
    pub seed: u64,
    /// The day limit, if one was asked for.
    pub days: Option<u32>,
    /// False for play to the end, whose `days` are the most that there can be.
    pub has_day_limit: bool,
    /// The runs below this number are traced.
    pub traced_runs: u64,
    pub rank_by: Option<Figure>,
    /// The shuffles that timing is tested on, if a number was asked for.
    pub shuffles: Option<u32>,
    /// How each entrant was named, in the same order.
    pub entries: Vec<StrategyEntry>,
    pub entrants: Vec<Entrant>,
}

impl Scenario {
    /// All the runs, with nothing recorded.
    pub fn job<'a>(&'a self, path: VectorPath, monitor: &'a Monitor) -> Job<'a> {
        let Self { game, entrants, seed, runs, .. } = self;
        Job {
            game: &**game,
            endings: self.endings.as_deref(),
            entrants,
            seed: *seed,
            runs: 0..*runs,
            path,
            samples_paths: false,
            recorder: None,
            monitor,
        }
    }

    /// Every file on the disk that it was read from.
    pub fn sources(&self) -> Vec<PathBuf> {
        let data = self.game.files();
        let strategies = self.entries.iter().filter_map(|entry| entry.file.as_ref());
        let files = data.iter().chain(self.kind.file().map(|game| &game.source)).chain(strategies);
        files
            .filter_map(|file| file.on_disk())
            .chain(self.source.as_deref())
            .map(PathBuf::from)
            .collect()
    }

    /// What an exact answer for `entrant` is of.
    pub fn question(&self, entrant: &Entrant) -> Question<'_> {
        let (game, endings) = (&*self.game, self.endings.as_deref());
        Question { game, endings, day_limit: entrant.day_limit, has_day_limit: self.has_day_limit }
    }

    /// Whether its figures depend on the luck of its runs.
    pub fn has_luck(&self) -> bool {
        !self.is_exact && (self.game.has_luck() || have_luck(&self.entrants))
    }

    /// What `optimal` plays, if it takes part and has been prepared.
    pub fn solution(&self) -> Option<&dyn Solution> {
        self.entrants.iter().find_map(|entrant| entrant.strategy.solution())
    }

    /// Whether it is a single game that somebody has just played at the keyboard.
    pub fn is_one_game_in_person(&self) -> bool {
        self.runs == 1 && self.entries.iter().any(|entry| entry.spec.is_person())
    }

    /// What the user should know about the rules and the strategies.
    pub fn warnings(&self) -> Vec<String> {
        let of_strategies = self.entrants.iter().flat_map(|entrant| entrant.strategy.warnings());
        self.game.warnings().into_iter().chain(of_strategies).collect()
    }

    /// What the statistics need to know.
    pub fn context(&self) -> Context {
        Context {
            about: self.about.clone(),
            warnings: self.warnings(),
            notes: self.game.notes(),
            dates: Dates::of(&self.game),
            ..self.context_of_rows()
        }
    }

    /// The same without its sentences, which no row reads, and which take longer to make than one.
    pub fn context_of_rows(&self) -> Context {
        let (schema, contenders) = (self.game.schema(), self.contenders());
        Context {
            has_flows: self.game.has_flows() || contenders.values().any(|own| own.withdraws),
            has_assets: !schema.assets.is_empty(),
            has_inflation: !schema.assets.is_empty()
                && schema.column(TraceColumn::PRICE_LEVEL).is_some(),
            game: schema.game.clone(),
            about: None,
            is_exact: self.is_exact,
            seed: (!self.is_exact).then_some(self.seed),
            currency: schema.currency,
            start: Some(schema.start.clone()),
            target: schema.target.clone(),
            game_has_luck: self.game.has_luck(),
            contenders,
            rank_by: self.rank_by,
            has_goal: schema.target.is_some()
                || self.endings.as_ref().is_some_and(|ends| ends.has_target()),
            has_bets: self.game.has_bets(),
            can_stake: schema.columns.iter().any(|column| column.role.can_stake()),
            optimum: self.solution().map(|solution| solution.optimum()),
            warnings: Vec::new(),
            figures: schema.figures.clone(),
            no_bet_gains: self.game.no_bet_gains(),
            ignores_orders: self.game.ignores_orders(),
            lacks_money: !self.game.has_money(),
            clock: self.game.clock().for_runs_of(self.game.day_limit(self.days)),
            dates: None,
            record: Record::of(&*self.game, self.game.day_limit(self.days)),
            notes: Vec::new(),
        }
    }

    /// What is known of a strategy that cannot be looked into.
    pub fn unknown_contender(&self) -> Contender {
        let day_limit = self.game.day_limit(self.days);
        let prospects = self.game.prospects(&OrderRanges::any(self.game.schema()), day_limit);
        Contender { day_limit: Some(day_limit), prospects, ..Contender::default() }
    }

    fn contenders(&self) -> HashMap<String, Contender> {
        // Programs all have the same prospects, which can take long to work out.
        let mut of_programs = HashMap::new();
        let contender = |Entrant { label, strategy, day_limit, .. }: &Entrant| {
            let known = strategy.order_ranges();
            let orders = known.clone().unwrap_or_else(|| OrderRanges::any(self.game.schema()));
            let work_out = || self.game.prospects(&orders, *day_limit);
            let contender = Contender {
                has_luck: strategy.needs().has_luck,
                day_limit: self.has_day_limit.then_some(*day_limit),
                prospects: match known {
                    Some(_) => work_out(),
                    None => *of_programs.entry(*day_limit).or_insert_with(work_out),
                },
                may_exceed_leverage: self.game.may_exceed_leverage(&orders),
                withdraws: self.game.withdraws(known.as_ref()),
            };
            (label.clone(), contender)
        };
        self.entrants.iter().map(contender).collect()
    }
}

pub(super) fn have_luck(entrants: &[Entrant]) -> bool {
    entrants.iter().any(|entrant| entrant.strategy.needs().has_luck)
}
