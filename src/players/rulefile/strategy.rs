//! A rule file as the engine knows strategies.

use std::sync::{Arc, Mutex, OnceLock, Weak};

use super::RuleFile;
use super::compile::compile;
use super::kinds::check_weights;
use crate::base::error::Result;
use crate::base::sync::lock;
use crate::formats::document::{File, Node};
use crate::sim::game::Game;
use crate::sim::strategy::{
    GraphPlayer, Needs, Player, PlayerConfig, Strategy, StrategyGraph, StrategyKernel,
};

/// The last large graph that was made. One command asks for a strategy's several times in a row.
static LAST_LARGE: Mutex<Option<Arc<StrategyGraph>>> = Mutex::new(None);

pub struct RuleStrategy {
    file: File,
    given: Vec<Node>,
    game: Arc<dyn Game>,
    day_limit: u32,
    needs: Needs,
    warning: Option<String>,
    /// A large graph is made anew once nobody holds it, so that many of them take little memory.
    graph: Mutex<Weak<StrategyGraph>>,
    _small: Option<Arc<StrategyGraph>>,
    alone: OnceLock<Result<Arc<StrategyKernel>>>,
}

impl RuleStrategy {
    /// The strategy that `file` describes, with the parameters that a spec has `given`.
    pub fn new(
        file: &File,
        given: Vec<Node>,
        game: &Arc<dyn Game>,
        day_limit: u32,
    ) -> Result<Self> {
        let rules = RuleFile::shared(file)?;
        let (graph, params) = compile(&rules, &given, &**game, day_limit)?;
        let warning = check_weights(&rules.kinds, &params, game.leverage())?;
        let graph = shared(graph);
        Ok(Self {
            file: file.clone(),
            given,
            game: game.clone(),
            day_limit,
            needs: graph.needs(),
            warning,
            graph: Arc::downgrade(&graph).into(),
            _small: graph.is_small().then_some(graph),
            alone: OnceLock::new(),
        })
    }

    fn compiled(&self) -> Result<Arc<StrategyGraph>> {
        if let Some(graph) = lock(&self.graph).upgrade() {
            return Ok(graph);
        }
        let rules = RuleFile::read(&self.file)?;
        let graph = shared(compile(&rules, &self.given, &*self.game, self.day_limit)?.0);
        *lock(&self.graph) = Arc::downgrade(&graph);
        Ok(graph)
    }
}

fn shared(graph: StrategyGraph) -> Arc<StrategyGraph> {
    let graph = Arc::new(graph);
    if !graph.is_small() {
        *lock(&LAST_LARGE) = Some(graph.clone());
    }
    graph
}

impl Strategy for RuleStrategy {
    fn needs(&self) -> Needs {
        self.needs
    }

    fn warnings(&self) -> Vec<String> {
        Vec::from_iter(self.warning.clone())
    }

    fn graph(&self) -> Result<Option<Arc<StrategyGraph>>> {
        self.compiled().map(Some)
    }

    fn player(&self, config: &PlayerConfig) -> Result<Box<dyn Player + '_>> {
        let graph = self.compiled()?;
        let compile = || StrategyKernel::new(&graph, config.path).map(Arc::new);
        let kernel =
            if graph.is_small() { self.alone.get_or_init(compile).clone() } else { compile() };
        Ok(Box::new(GraphPlayer::new(kernel?, config)))
    }
}
