//! Rewriting a graph in the operations that a processor has.

use super::graph::{Builder, Copier, Graph, Id, QuietDay, Table, Term};
use super::lags::Lags;
use super::op::{Op, TRUE};
use crate::base::lanes::VectorPath;

/// What `outputs` need of `graph`, in operations that are each one instruction or one call.
pub fn legalized(graph: &Graph, outputs: &[Id], path: VectorPath) -> (Graph, Vec<Id>) {
    let builder = Builder::like(graph).verbatim();
    let apply = |g: &Builder, op, inputs| instructions(g, op, inputs, path);
    let new_copier = || {
        let mut copier = Copier::new(graph, &builder);
        (copier.apply, copier.keeps_assumptions) = (&apply, false);
        copier
    };
    let (mut copier, mut lags) = (new_copier(), Lags::new(graph, &builder));
    let needed = graph.needed(outputs.iter().copied(), true);
    let mut states = Vec::new();
    for old in graph.needed_states(&needed) {
        let new = builder.state(old.initial, old.bounds);
        copier.bind_state(old.index, new.value);
        states.push((old, new));
    }
    for id in graph.ids().filter(|id| needed[id.index()]) {
        if let Term::Apply(Op::Pow, [base, exponent, _]) = graph.term(id)
            && let Some(powers) = Powers::of(graph, base, exponent)
        {
            let power = powers.look_up(&builder, copier.copy(exponent));
            copier.bind(id, power);
        }
        if let Some(past) = lags.as_mut().and_then(|lags| lags.look_back(id, new_copier)) {
            copier.bind(id, past);
        }
        if let Some((mask, number, taken)) = as_subtraction(graph, id).filter(|_| path.is_avx512())
        {
            let inputs = [copier.copy(mask), copier.copy(number), builder.constant(taken)];
            copier.bind(id, builder.apply(Op::SubtractIf, &inputs));
        }
    }
    states.iter().for_each(|&(old, new)| builder.set(new, copier.copy(old.next)));
    if let Some(quiet) = &graph.quiet {
        let next = states.iter().map(|(old, _)| copier.copy(quiet.next[old.index])).collect();
        builder.set_quiet_day(QuietDay { is_busy: copier.copy_mask(quiet.is_busy), next });
    }
    let outputs = outputs.iter().map(|&output| copier.copy(output)).collect();
    (builder.take(), outputs)
}

/// If `id` is a number that changes by a constant where a mask holds, as a count does: that mask, the
/// number, and what is taken from it.
fn as_subtraction(graph: &Graph, id: Id) -> Option<(Id, Id, f64)> {
    let change = |number: Id, change: Id, sign: f64| match graph.term(change) {
        Term::Apply(Op::Select, [mask, then, zero]) if graph.term(zero) == Term::Constant(0) => {
            Some((mask, number, sign * graph.value(then)?)).filter(|_| !graph.is_daily(mask))
        }
        _ => None,
    };
    // Adding 0 turns -0 into 0.
    let sum = |number, term| {
        change(number, term, -1.0).filter(|_| !graph.range(number).has_negative_zero)
    };
    match graph.term(id) {
        Term::Apply(Op::Subtract, [a, b, _]) => change(a, b, 1.0),
        Term::Apply(Op::Add, [a, b, _]) => sum(a, b).or_else(|| sum(b, a)),
        _ => None,
    }
}

/// Every power of a constant to a whole exponent, as a martingale's `pow(2, losses)` is. Looking one
/// up, in place of working it out, makes such a day eight times as fast.
struct Powers {
    table: Table,
    /// Past these exponents, the power is 0 or infinite, or the exponent never goes.
    lowest: f64,
    highest: f64,
}

impl Powers {
    fn of(graph: &Graph, base: Id, exponent: Id) -> Option<Self> {
        /// No `f64` is 2 to a larger power than this, up or down.
        const MOST_DOUBLINGS: f64 = 1100.0;
        const MOST_ENTRIES: f64 = 5000.0;
        let (base, range) = (graph.value(base).filter(|&base| base > 0.0)?, graph.range(exponent));
        let farthest = (MOST_DOUBLINGS / libm::log2(base).abs()).ceil().max(1.0);
        let [lowest, highest] = [range.low, range.high].map(|end| end.clamp(-farthest, farthest));
        let is_short = highest - lowest < MOST_ENTRIES && farthest.is_finite();
        (range.is_whole && is_short && !graph.is_daily(exponent)).then(|| {
            let (lowest, highest) = (lowest.floor(), highest.ceil());
            let power = |exponent: i64| libm::pow(base, exponent as f64);
            let table = Table::new(Vec::from_iter((lowest as i64..=highest as i64).map(power)));
            Self { table, lowest, highest }
        })
    }

    /// NaN stays NaN through both limits, and is in no table.
    fn look_up(&self, g: &Builder, exponent: Id) -> Id {
        let within = g.min(self.highest, g.max(self.lowest, exponent));
        g.lookup(&self.table, g.subtract(within, self.lowest))
    }
}

fn instructions(g: &Builder, op: Op, [a, b, c]: [Id; 3], path: VectorPath) -> Id {
    let has_fused_multiply = path.has_fused_multiply();
    let with = |op, x: Id, constant: f64| g.apply(op, &[x, g.constant(constant)]);
    let size = |x| with(Op::And, x, f64::from_bits(u64::MAX >> 1));
    let is_zero = |id| g.term(id) == Term::Constant(0);
    match op {
        Op::Negate => with(Op::Xor, a, -0.0),
        Op::Not => with(Op::Xor, a, TRUE),
        Op::Abs => size(a),
        Op::CopySign => g.apply(Op::Or, &[size(a), with(Op::And, b, -0.0)]),
        Op::Over(divisor) if has_fused_multiply => {
            let [high, low] = divisor.reciprocal();
            g.apply(Op::MulAdd, &[a, g.constant(high), with(Op::Multiply, a, low)])
        }
        Op::Over(divisor) => with(Op::Divide, a, divisor.value()),
        Op::InSet(set) => {
            // Adding 2^52 leaves a small whole number in the low bits.
            const SHIFT: f64 = (1u64 << 52) as f64;
            let count = with(Op::Xor, with(Op::Add, a, SHIFT), SHIFT);
            let bit = g.apply(Op::ShiftLeft, &[g.constant(f64::from_bits(1)), count]);
            match path.is_avx512() {
                true => with(Op::SharesBit, bit, f64::from_bits(set)),
                false => with(Op::Unequal, with(Op::And, bit, f64::from_bits(set)), 0.0),
            }
        }
        Op::Select if is_zero(c) => g.apply(Op::And, &[a, b]),
        Op::Select if is_zero(b) => g.apply(Op::AndNot, &[a, c]),
        // In AVX2 any port can do these two, while a blend waits for those that compare and multiply.
        Op::Select
            if has_fused_multiply && !path.is_avx512() && g.value(b).and(g.value(c)).is_some() =>
        {
            g.apply(Op::Xor, &[g.apply(Op::And, &[a, g.apply(Op::Xor, &[b, c])]), c])
        }
        _ => g.apply(op, &[a, b, c]),
    }
}
