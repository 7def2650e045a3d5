//! Playing until the win rates are known closely enough.

use num_traits::Signed;

use crate::base::error::{Error, Result};
use crate::base::money::{fraction_text, parse_number, to_f64, whole};
use crate::base::{limits, text};
use crate::sim::engine::Job;
use crate::sim::stats::{Score, widest_half_width};
use crate::study::scenario::Scenario;

/// A rate of one half is known to about this after [`limits::RUNS`].
const FINEST: f64 = 1e-6;

#[derive(Clone, Copy)]
pub struct Precision {
    /// How far an interval may reach to either side.
    half_width: f64,
    /// Whether the job's runs are a limit that the user has set.
    pub is_capped: bool,
}

impl Precision {
    /// The win rates are looked at after this many runs, and then after each doubling.
    pub(super) const FIRST_LOOK: u64 = 1000;

    /// Reads a share such as `0.5%`.
    pub fn parse(typed: &str, is_capped: bool) -> Result<Self> {
        let half_width = parse_number(typed)?;
        if !half_width.is_positive() || half_width >= whole(1) {
            let points = if half_width.is_positive() && half_width < whole(100) {
                half_width
            } else {
                whole(1)
            };
            let [points, share] = [&points, &(&points / whole(100))].map(fraction_text);
            return Err(Error::input("a precision must lie between 0 and 1")
                .help(format!("for a win rate within {points}%, write {points}% or {share}")));
        }
        let half_width = to_f64(&half_width);
        if half_width < FINEST && !is_capped {
            let limit = text::grouped(limits::RUNS);
            return Err(Error::input(format!("this may take more than the limit of {limit} runs"))
                .help("ask for 0.0001% or more, or set a limit with --runs"));
        }
        Ok(Self { half_width, is_capped })
    }

    /// Refuses a scenario whose figures get no intervals however many runs differ.
    pub fn check(scenario: &Scenario) -> Result<()> {
        if scenario.is_exact {
            return Err(Error::input("an exact answer has no intervals to narrow")
                .help("leave out --precision"));
        }
        if scenario.context().runs_overlap() {
            return Err(Error::input("rolling runs overlap, so they have no precision to reach")
                .help("leave out --precision: every run that fits is played"));
        }
        Ok(())
    }

    /// Plays `job` in stages, each by `play`, which is also given the scores so far. Gives the
    /// scores and the number of runs. Without luck, more runs would tell nothing new.
    pub fn play(
        self,
        job: &Job,
        has_luck: bool,
        play: impl Fn(&Job, &[Score]) -> Result<Vec<Score>>,
    ) -> Result<(Vec<Score>, u64)> {
        let most = match (has_luck, self.is_capped) {
            (false, _) => 1,
            (true, true) => job.runs.end,
            (true, false) => limits::RUNS,
        };
        let (mut scores, mut played) = (Vec::<Score>::new(), 0);
        while played < most && (played == 0 || self.is_missed_by(&scores)) {
            let runs = played..(2 * played).max(Self::FIRST_LOOK).min(most);
            played = runs.end;
            let more = play(&Job { runs, ..job.clone() }, &scores)?;
            if scores.is_empty() {
                scores = more;
            } else {
                scores.iter_mut().zip(more).for_each(|(score, more)| score.merge(more));
            }
        }
        Ok((scores, played))
    }

    /// This is no part of the summary, which the saved scenario must give again without a precision.
    pub fn warning(self, scenario: &Scenario, scores: &[Score]) -> Option<&'static str> {
        (scenario.has_luck() && self.is_missed_by(scores)).then_some(
            "The runs were used up before every win rate was as precise as --precision asks. \
             Raise --runs, or leave it out.",
        )
    }

    /// Whether any win rate of `scores` is still too uncertain.
    pub fn is_missed_by(self, scores: &[Score]) -> bool {
        widest_half_width(scores) > self.half_width
    }
}
