//! [`FileGame`]: a game file with a scenario's rules, and what it is to the rest of Wagerlab.

use std::sync::{Arc, Mutex};

use super::counsel::FileCounsel;
use super::draws::Dealing;
use super::rules::Rules;
use super::syntax::GameFile;
use super::{day, prospects};
use crate::base::error::{Error, Result};
use crate::base::limits;
use crate::base::sync::lock;
use crate::formats::bet_log::BetLog;
use crate::formats::document::{File, Node};
use crate::games::referee::GraphReferee;
use crate::games::risk;
use crate::sim::game::{
    Bets, Clock, Dynamics, Game, LuckCheck, Order, OrderRanges, Prospects, Rows, Schema, Turns,
};

#[derive(Clone)]
pub struct FileGame {
    pub(super) file: Arc<GameFile>,
    pub(super) rules: Rules,
    pub(super) schema: Schema,
    /// Whether a draw is left to chance.
    has_draws: bool,
    /// The least and the most that a dollar can gain on a bet.
    payouts: [f64; 2],
    /// The day that [`Game::prospects`] last read, since each strategy asks for it.
    last_day: Arc<Mutex<Option<Arc<day::Compiled>>>>,
    turns: Option<Turns>,
    reads_days_left: bool,
}

impl FileGame {
    /// Reads a scenario's `rules`, once filled in.
    pub fn load(file: &Arc<GameFile>, rules: &Node) -> Result<Self> {
        let mut rules = Rules::read(file, rules)?;
        if let Some(mut data) = rules.data.take() {
            data.check(file, &day::distributions(file, &rules)?)?;
            rules.data = Some(data);
        }
        // The longest game leaves nothing out, so what compiles for it compiles for any.
        let mut in_order = rules.clone();
        in_order.data.iter_mut().for_each(|data| data.rows.order = Order::History);
        let day::Compiled { schema, graph, flows, turns, reads_days_left } =
            day::compile(file, &in_order, limits::DAYS, Dealing::ByWord)?;
        // The stake may always be lost. Where a range has no end, the gains that were seen stand in.
        let ranges = flows.wagers.iter().map(|wager| graph.graph.range(wager.pays));
        let ends = ranges.flat_map(|range| [range.low, range.high]).filter(|end| end.abs() < 1e9);
        let payouts = ends.fold([-1.0, 0.0], |[low, high], end| [end.min(low), end.max(high)]);
        let has_draws = !graph.draws.is_empty();
        Ok(Self {
            file: file.clone(),
            rules,
            schema,
            has_draws,
            payouts,
            turns,
            reads_days_left,
            last_day: Arc::default(),
        })
    }

    /// The judge of its ledgers.
    pub fn referee(&self, day_limit: u32) -> Result<GraphReferee<'_>> {
        if let Some(rows) = self.rows().filter(|rows| rows.has_luck()) {
            let (game, order) = (&self.schema.game, rows.order.name());
            let problem = format!(
                "ledgers of `{game}` cannot be checked with data in the order `{order}`, since \
                 they do not say which row a day has met"
            );
            return Err(Error::input(problem).help("play and check it in the order `history`"));
        }
        if self.file.turns.is_some() {
            let problem = format!(
                "ledgers of `{}` cannot be checked, since they do not show its turns",
                self.schema.game
            );
            return Err(Error::input(problem)
                .help("enter the program as a strategy, or see each turn with `wagerlab replay`"));
        }
        let counsel = FileCounsel::new(&self.file, &self.rules, &self.schema);
        Ok(GraphReferee::new(self.compiled(day_limit, Dealing::ByKind).graph, counsel))
    }

    fn compiled(&self, day_limit: u32, dealing: Dealing) -> day::Compiled {
        day::compile(&self.file, &self.rules, day_limit, dealing)
            .expect("it compiled when it was loaded")
    }
}

impl Game for FileGame {
    fn schema(&self) -> &Schema {
        &self.schema
    }

    fn has_luck(&self) -> bool {
        self.has_draws || self.rows().is_some_and(Rows::has_luck)
    }

    fn has_bets(&self) -> bool {
        self.file.has_bets()
    }

    fn has_money(&self) -> bool {
        self.file.has_money()
    }

    fn clock(&self) -> Clock {
        self.file.clock
    }

    fn prospects(&self, orders: &OrderRanges, day_limit: u32) -> Prospects {
        // A record keeps to no distribution.
        if self.rules.data.is_some() {
            return Prospects::default();
        }
        let day = {
            let mut last = lock(&self.last_day);
            last.take_if(|day| day.graph.graph.day_limit != day_limit);
            last.get_or_insert_with(|| self.compiled(day_limit, Dealing::ByWord).into()).clone()
        };
        let (file, rules, start) = (&*self.file, &self.rules, self.schema.start.to_f64());
        let (graph, draws, flows) = (&day.graph.graph, &day.graph.draws[..], &day.flows);
        prospects::Play { file, rules, graph, draws, flows, orders, start }.prospects()
    }

    fn also_plays(&self) -> Option<&str> {
        self.file.has_bets().then_some(risk::KIND.name)
    }

    fn turns(&self) -> Option<&Turns> {
        self.turns.as_ref()
    }

    fn reads_days_left(&self) -> bool {
        self.reads_days_left
    }

    fn day_limit(&self, asked: Option<u32>) -> u32 {
        let usual = self.file.days;
        self.rows().map_or(asked.unwrap_or(usual), |rows| rows.day_limit(asked, usual))
    }

    fn rows(&self) -> Option<Rows> {
        Some(self.rules.data.as_ref()?.rows)
    }

    fn with_rows(&self, rows: Rows) -> Option<Arc<dyn Game>> {
        let mut game = self.clone();
        game.rules.data.as_mut()?.rows = rows;
        Some(Arc::new(game))
    }

    fn date_of(&self, row: u32) -> Option<String> {
        let bets = &self.bet_log()?.bets;
        Some(bets.get(row as usize).or(bets.last())?.date?.to_string())
    }

    fn bet_log(&self) -> Option<&BetLog> {
        self.rules.data.as_ref()?.log.as_deref()
    }

    fn luck_check(&self) -> LuckCheck {
        // A stake that rides gains on some rows and loses on others, so no row can be judged alone.
        if !self.file.has_bets() || self.file.has_staying_bets() {
            return LuckCheck::None;
        }
        let place = |name: &str| self.schema.column(name);
        let bets = self.file.bets.iter();
        let columns =
            bets.filter_map(|bet| Some([place(&bet.name.text)?, place(&bet.result_name())?]));
        LuckCheck::Edge(Bets { columns: columns.collect(), payouts: self.payouts })
    }

    fn dynamics(&self, day_limit: u32) -> Dynamics<'_> {
        Dynamics::Graph(self.compiled(day_limit, Dealing::ByWord).graph.into())
    }

    fn dynamics_by_outcome(&self, day_limit: u32) -> Dynamics<'_> {
        Dynamics::Graph(self.compiled(day_limit, Dealing::ByKind).graph.into())
    }

    fn resolved(&self) -> Node {
        self.rules.resolved(&self.file)
    }

    fn files(&self) -> Vec<File> {
        self.rules.data.iter().map(|data| data.records.file.clone()).collect()
    }

    fn notes(&self) -> Vec<String> {
        self.rules.data.iter().map(|data| data.records.note.clone()).collect()
    }

    fn warnings(&self) -> Vec<String> {
        self.rules.data.iter().flat_map(|data| data.records.warnings.clone()).collect()
    }
}
