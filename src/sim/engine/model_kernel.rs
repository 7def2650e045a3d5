//! [`ModelKernel`]: a model with the figures of a run attached, compiled to play whole days.

use std::cell::RefCell;
use std::sync::Arc;

use super::run_figures::RunFigures;
use super::whole_model::WholeModel;
use crate::base::error::Result;
use crate::base::lanes::VectorPath;
use crate::sim::game::{FaultCheck, FieldSet, Saying, Trade};
use crate::sim::kernel::{Evaluator, Id, Kernel, Mask, Range, Task, WholeKernel};
use crate::sim::model::{Model, Parts, PlayerInputs, TurnControls};

/// What is read from outside the kernel, besides the result of each run.
#[derive(Clone, Copy, Default)]
pub struct Shown {
    /// The columns that a player reads.
    pub columns: FieldSet,
    pub trace: bool,
    pub sayings: bool,
    /// Whether nothing at all is read of a run until it is over, so that whole numbers may play it.
    pub only_results: bool,
}

impl Shown {
    pub fn results() -> Self {
        Self { only_results: true, ..Self::default() }
    }
}

/// Each number is that of an output of the kernel.
pub struct ModelKernel {
    pub kernel: Arc<Kernel>,
    /// The model in whole numbers. If it is there, the other kernel cannot play: it only works out the
    /// results from the last states.
    pub whole: Option<WholeModel>,
    pub live: usize,
    /// The bits of an integer, as `corrected` is.
    pub days: usize,
    pub worth: usize,
    pub peak: usize,
    pub drawdown: usize,
    pub staked: usize,
    pub staked_carry: Option<usize>,
    pub corrected: usize,
    /// The number of the end that the checks give.
    pub end: usize,
    pub break_even: Option<usize>,
    pub figures: Vec<usize>,
    /// One for each of the schema's columns, if the trace is shown.
    pub trace: Vec<usize>,
    pub trades: Vec<Trade<usize>>,
    /// One for each column that a strategy can read, if any is shown.
    pub fields: Vec<usize>,
    pub point: Option<usize>,
    pub player: Option<PlayerInputs<usize>>,
    pub faults: Option<FaultCheck>,
    pub turns: Option<TurnControls<usize>>,
    /// Those of the last step, if they are shown.
    pub sayings: Vec<Saying<usize>>,
    /// As in [`RunFigures`].
    pub carry_mask: u32,
    /// Whether a run is won only by reaching a target.
    pub has_target: bool,
}

impl ModelKernel {
    pub fn new(
        parts: &Parts,
        shown: Shown,
        path: VectorPath,
        evaluator: Evaluator,
    ) -> Result<Self> {
        let model: Model = parts.join();
        let (g, game, flows) = (&model.g, model.game, &model.flows);
        let (figures, mut morning) = (RunFigures::attach(g, flows), model.morning());
        let outputs = RefCell::new(Vec::new());
        let output = |id: Id| {
            outputs.borrow_mut().push(id);
            outputs.borrow().len() - 1
        };
        let (mut trace, mut trades, mut fields) = (Vec::new(), Vec::new(), Vec::new());
        if shown.trace {
            let cells = [game.cash, game.worth].into_iter().chain(game.trace.iter().copied());
            trace.extend(cells.map(|cell| output(morning.value(cell))));
            // A run that has ended its day keeps this while others take their turns.
            let (corrected, today) = (g.state(0.0, Range::ANY), g.flag(flows.corrected));
            g.set(
                corrected,
                model.turns.map_or(today, |_| g.select(flows.acts, today, corrected.value)),
            );
            trace.push(output(corrected.value));
            trades
                .extend(game.trades.iter().map(|trade| trade.map(|id| output(morning.value(id)))));
        }
        for column in (0..game.columns()).filter(|_| !shown.columns.is_empty()) {
            let is_read = shown.columns.contains(column);
            fields.push(output(if is_read {
                morning.column(column)
            } else {
                g.constant(f64::NAN)
            }));
        }
        let player = model.inputs.player.as_ref().map(|player| PlayerInputs {
            choice: output(player.choice),
            quit: output(player.quit),
            orders: player.orders.iter().map(|&order| output(order)).collect(),
        });
        let kept = |value| output(g.kept(0.0, value));
        let faults = FaultCheck::new(g, flows.faults.clone(), flows.acts, kept);
        let said = |saying: &Saying| {
            Saying { when: g.and(flows.acts, Mask(saying.when)).0, ..saying.clone() }.map(kept)
        };
        let sayings = flows.sayings.iter().filter(|_| shown.sayings).map(said).collect();
        let turns = model.turns.map(|controls| controls.map(output));
        // The outputs from here on are the results of a run.
        let first_result = outputs.borrow().len();
        let whole = || -> Result<_> {
            let fails = flows.faults.iter().fold(g.mask(false), |any, fault| g.or(any, fault.when));
            let live = model.turns.map_or(model.live, |_| model.has_days_left());
            let plays = model.turns.map_or(flows.acts, |_| Mask(live));
            let (stops, results) =
                (g.and(g.and(plays, flows.acts), fails), outputs.borrow()[first_result..].to_vec());
            let days_of_turns = model.turns.map(|_| model.days);
            let task = Task { graph: &g.graph(), results: &results, live, stops, days_of_turns };
            Ok(WholeKernel::compile(&task, path)?.map(|kernel| {
                let outputs = kernel.finals.iter().map(|last| output(last.state)).collect();
                WholeModel::new(kernel, outputs)
            }))
        };
        let tries_whole = evaluator == Evaluator::Whole && shown.only_results;
        let is_whole;
        Ok(Self {
            faults,
            turns,
            sayings,
            live: output(model.live),
            days: output(model.days),
            worth: output(morning.value(game.worth)),
            peak: output(model.peak),
            drawdown: output(figures.drawdown),
            staked: output(figures.staked),
            staked_carry: figures.staked_carry.map(output),
            corrected: output(figures.corrected),
            end: output(morning.end()),
            break_even: game.break_even.map(|id| output(morning.value(id))),
            figures: game.figures.iter().map(|&id| output(morning.value(id))).collect(),
            point: model.inputs.point.map(output),
            trace,
            trades,
            fields,
            player,
            carry_mask: figures.carry_mask,
            has_target: parts.schema.target.is_some()
                || parts.endings.is_some_and(|endings| endings.has_target),
            whole: {
                let whole = if tries_whole { whole()? } else { None };
                is_whole = whole.is_some();
                whole
            },
            kernel: {
                if is_whole {
                    let states = g.graph().states.clone();
                    states.into_iter().for_each(|state| g.set(state, state.value));
                } else {
                    g.add_quiet_day(&outputs.borrow());
                }
                Kernel::compile(&g.graph(), &outputs.take(), path, evaluator)?.into()
            },
        })
    }
}
