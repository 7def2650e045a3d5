//! The figures of every game, as one table.
//!
//! An entry gives a `Figure` with its title, its unit and the end that is best; then the field of
//! `Figures`, which is also the summary's column, and how the `Runs` of a tally measure it; and last,
//! if a search may make it best, what one run gives for it. A new entry goes at the end.

/// Hands the table to the macro `$reader`.
macro_rules! figure_table {
    ($reader:ident) => {
        $reader! { runs;
            WinRate, "win rate", Rate, High,
                win_rate: Measure = runs.rate(runs.won),
                tuned by |run| Some((run.outcome == Outcome::Won).into());
            LossRate, "loss rate", Rate, Low,
                loss_rate: Measure = runs.rate(runs.lost);
            RuinRate, "ruin rate", Rate, Low,
                ruin_rate: Measure = runs.rate(runs.ruined),
                tuned by |run| Some((run.end == End::Ruin).into());
            MeanFinal, "mean final worth", Money, High,
                mean_final: Measure = runs.mean_final()?,
                tuned by |run| Some(run.final_worth.to_f64());
            SdFinal, "standard deviation of final worth", Money, Low,
                sd_final: Option<Measure> =
                    runs.tally.finals.sample.moments.deviation().map(|sd| runs.money(sd));
            MinFinal, "lowest final worth", Money, High,
                min_final: Measure = runs.worth(runs.tally.finals.sample.lowest()?);
            P05Final, "5th percentile of final worth", Money, High,
                p05_final: Measure = runs.quantile(5)?;
            P25Final, "25th percentile of final worth", Money, High,
                p25_final: Measure = runs.quantile(25)?;
            MedianFinal, "median final worth", Money, High,
                median_final: Measure = runs.quantile(50)?,
                tuned by |run| Some(run.final_worth.to_f64());
            P75Final, "75th percentile of final worth", Money, High,
                p75_final: Measure = runs.quantile(75)?;
            P95Final, "95th percentile of final worth", Money, High,
                p95_final: Measure = runs.quantile(95)?;
            MaxFinal, "highest final worth", Money, High,
                max_final: Measure = runs.worth(runs.tally.finals.sample.highest()?);
            MeanDrawdown, "mean drawdown", Money, Low,
                mean_drawdown: Option<Measure> = Some(runs.mean_drawdown());
            MeanStaked, "mean amount staked", Money, Low,
                mean_staked: Option<Measure> = Some(runs.money(runs.mean(&runs.tally.staked)));
            MeanDays, "mean days played", Days, High,
                mean_days: Option<Measure> = Some(runs.bare(runs.mean(&runs.tally.days)));
            MeanDaysToWin, "mean days to win", Days, Low,
                mean_days_to_win: Option<Measure> = runs.mean_days_to_win(),
                tuned by |run| (run.outcome == Outcome::Won).then_some(run.days.into());
            SuccessRate, "success rate", Rate, High,
                success_rate: Option<Measure> = runs.success_rate(),
                tuned by |run| Some((run.end != End::Ruin).into());
        }
    };
}

pub(super) use figure_table;
