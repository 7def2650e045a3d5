//! A rule file as the engine knows strategies.

use std::sync::{Arc, OnceLock};

use super::RuleFile;
use super::compile::compile;
use super::kinds::check_weights;
use crate::base::error::Result;
use crate::formats::document::{File, Node};
use crate::sim::game::Game;
use crate::sim::strategy::{
    GraphPlayer, Needs, Player, PlayerConfig, Strategy, StrategyGraph, StrategyKernel,
};

pub struct RuleStrategy {
    file: File,
    given: Vec<Node>,
    game: Arc<dyn Game>,
    day_limit: u32,
    needs: Needs,
    warning: Option<String>,
    /// A large graph is made anew whenever it is to play, so that many of them take little memory.
    small: Option<Arc<StrategyGraph>>,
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
        Ok(Self {
            file: file.clone(),
            given,
            game: game.clone(),
            day_limit,
            needs: graph.needs(),
            warning,
            small: graph.is_small().then(|| graph.into()),
            alone: OnceLock::new(),
        })
    }

    fn compiled(&self) -> Result<Arc<StrategyGraph>> {
        if let Some(graph) = &self.small {
            return Ok(graph.clone());
        }
        compile(&RuleFile::read(&self.file)?, &self.given, &*self.game, self.day_limit)
            .map(|(graph, _)| graph.into())
    }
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
