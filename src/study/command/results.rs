//! [`Results`]: the summary and scores of a scenario, from a run or from a merge.

use std::sync::OnceLock;

use super::charts::Charts;
use super::exact_offer::ExactOffer;
use super::first_run::TraceFiles;
use super::leaders::{Leader, Replayable};
use super::returns::Returns;
use super::review::review;
use crate::base::error::{Error, Result};
use crate::base::lanes::VectorPath;
use crate::base::limits;
use crate::sim::engine::{Entrant, Monitor};
use crate::sim::stats::{self, Context, Score, Summary};
use crate::study::experiment::{LuckTests, RunContext};
use crate::study::scenario::Scenario;

pub struct Results {
    /// Its warnings tell of the strategies that failed.
    pub summary: Summary,
    /// Of the strategies that did not fail.
    pub scores: Vec<Score>,
    /// The labels of those that did, with the reasons.
    pub failed: Vec<(String, String)>,
    exact_offer: OnceLock<ExactOffer>,
}

impl Results {
    /// Sets the strategies that failed apart, each with a warning, and sums up the others.
    pub fn new(mut context: Context, scores: Vec<Score>) -> Self {
        let baseline = scores.iter().position(|score| score.forfeit.is_none());
        let (scores, forfeits) = stats::settle(scores);
        if let Some(failed) =
            baseline.filter(|&at| at > limits::FAILED_BASELINES && scores.len() > 1)
        {
            context.warnings.push(format!(
                "The first {failed} strategies failed, so the others are not compared run by run. \
                 Name one that works first, with -s."
            ));
        }
        let notices = forfeits.iter().map(|(label, forfeit)| {
            format!("{} failed and has no figures: {}", stats::quoted(label), forfeit.reason)
        });
        context.warnings.splice(..0, notices);
        let failed = forfeits.into_iter().map(|(label, forfeit)| (label, forfeit.reason)).collect();
        Self {
            summary: Summary::new(context, &scores),
            scores,
            failed,
            exact_offer: OnceLock::new(),
        }
    }

    /// Adds the tests of luck, on a record of the past. A program is tested only if it `may_start`.
    pub fn test_luck(
        &mut self,
        scenario: &Scenario,
        context: RunContext,
        may_start: bool,
    ) -> Result<()> {
        let stands = |&at: &usize| {
            let entrant = &scenario.entrants[at];
            self.scores.iter().any(|score| score.label == entrant.label)
                && (may_start || !entrant.strategy.needs().external)
        };
        let standing = Vec::from_iter((0..scenario.entrants.len()).filter(stands));
        LuckTests::play(scenario, &standing, context)?.add_to(&mut self.summary);
        Ok(())
    }

    /// Plays again what the answer needs. The days of a program are read from `files`.
    pub fn review(
        &mut self,
        scenario: &Scenario,
        files: &TraceFiles,
        monitor: &Monitor,
    ) -> Result<()> {
        self.summary.review =
            review(&self.leaders(scenario, monitor), &self.summary.context, files)?;
        Ok(())
    }

    /// The same for what the page draws.
    pub fn charts(
        &self,
        scenario: &Scenario,
        files: &TraceFiles,
        monitor: &Monitor,
    ) -> Result<Charts> {
        if scenario.is_exact {
            return Ok(Charts::default());
        }
        let (leaders, context) = (self.leaders(scenario, monitor), &self.summary.context);
        let stands =
            |entrant: &Entrant| self.scores.iter().any(|score| score.label == entrant.label);
        let returns = || Returns::of(&scenario.job(VectorPath::fastest(), monitor), stands, files);
        Ok(Charts {
            returns: context.has_assets.then(returns).transpose()?,
            ..Charts::play(&leaders, context, files)?
        })
    }

    /// What an exact answer would add. It is worked out when it is first asked for.
    pub fn exact_offer(&self, scenario: &Scenario) -> &ExactOffer {
        // Outside the lock, since a thread of rayon's that waits takes on other work.
        let found = self
            .exact_offer
            .get()
            .is_none()
            .then(|| ExactOffer::new(scenario, &self.summary, &self.scores));
        self.exact_offer.get_or_init(|| found.unwrap_or_default())
    }

    fn leaders<'a>(&'a self, scenario: &'a Scenario, monitor: &'a Monitor) -> Vec<Leader<'a>> {
        let figure = scenario.rank_by.unwrap_or(self.summary.usual_figure());
        Leader::best(&Replayable::all(scenario), (&self.summary, &self.scores), figure, monitor)
    }

    /// The warnings that tell of the strategies that failed.
    pub fn failure_notices(&self) -> &[String] {
        &self.summary.warnings[..self.failed.len()]
    }

    /// An error if any strategy failed.
    pub fn check(&self) -> Result<()> {
        if self.failed.is_empty() {
            return Ok(());
        }
        let labels: Vec<&str> = self.failed.iter().map(|(label, _)| label.as_str()).collect();
        let error = Error::failure(format!("{} failed", stats::listed(&labels)));
        Err(error.help(match self.scores[..] {
            [] => "the warnings above say why",
            _ => "the warnings above say why; the results of the other strategies are whole",
        }))
    }
}
