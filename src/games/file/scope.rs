//! What the expressions of a game file can read. A [`Scope`] is the names at one time of the day.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;

use super::syntax::GameFile;
use crate::base::error::{Error, Place, Result};
use crate::base::money::Fraction;
use crate::formats::expr::Expr;
use crate::sim::formula::{Expansion, List, Lowering, Names, Number, Outside};
use crate::sim::kernel::{Builder, Id, Mask, Term};

/// What all the scopes of one graph share.
pub struct ScopeBase<'a> {
    g: &'a Builder,
    file: &'a GameFile,
    lowering: Lowering<'a>,
    lets: Expansion<'a>,
    /// Whether any expression so far has read `days_left`.
    reads_days_left: Cell<bool>,
}

impl<'a> ScopeBase<'a> {
    pub fn new(g: &'a Builder, file: &'a GameFile) -> Self {
        let (lowering, lets) = (Lowering::new(g), Expansion::new(&file.lets));
        Self { g, file, lowering, lets, reads_days_left: false.into() }
    }
}

#[derive(Clone)]
pub struct Scope<'a> {
    pub g: &'a Builder,
    base: &'a ScopeBase<'a>,
    values: FxHashMap<String, Number>,
    /// All but those of `[let]`, and those whose entries are states.
    lists: FxHashMap<String, List>,
    /// The names of `[let]` that have been written out since any other was set, each with the
    /// positions that it may meet outside a list.
    written: RefCell<FxHashMap<String, (Number, Vec<Outside>)>>,
    /// What to do about a name of the file that is not among them.
    remedy: &'static str,
}

impl Names for Scope<'_> {
    fn number(&self, name: &str) -> Result<Option<Number>> {
        let ScopeBase { file, reads_days_left, .. } = self.base;
        reads_days_left.set(reads_days_left.get() || name == "days_left");
        match self.of_let(name)?.or_else(|| self.values.get(name).copied()) {
            None if file.readable.iter().any(|known| known == name) => {
                Err(Error::input(format!("`{name}` cannot be read here")).help(self.remedy))
            }
            found => Ok(found),
        }
    }

    fn list(&self, name: &str) -> Result<Option<List>> {
        let ScopeBase { file, lowering, lets, .. } = self.base;
        let of_states = || {
            let states = file.states.all[file.states.list(name)?].iter();
            states.map(|state| self.values.get(&state.name.text).copied()).collect::<Option<_>>()
        };
        let own = lets.list(name, lowering, self)?.or_else(|| self.lists.get(name).cloned());
        Ok(own.or_else(|| of_states().map(List::Of)))
    }

    fn known(&self) -> Vec<String> {
        self.base.file.readable.clone()
    }
}

impl<'a> Scope<'a> {
    pub fn new(base: &'a ScopeBase<'a>, remedy: &'static str) -> Self {
        let (values, lists, written) = Default::default();
        Self { g: base.g, base, values, lists, written, remedy }
    }

    /// The value of `name`, if it is one of `[let]`.
    fn of_let(&self, name: &str) -> Result<Option<Number>> {
        let ScopeBase { lowering, lets, .. } = self.base;
        if let Some((number, outside)) = self.written.borrow().get(name) {
            return lowering.note_again(outside).map(|()| Some(*number));
        }
        let (number, outside) = lowering.with_outside(|| lets.number(name, lowering, self));
        let Some(number) = number? else { return Ok(None) };
        self.written.borrow_mut().insert(name.to_owned(), (number, outside));
        Ok(Some(number))
    }

    /// One that starts with the same names.
    pub fn later(&self, remedy: &'static str) -> Self {
        Self { remedy, ..self.clone() }
    }

    /// Whether any expression so far has read `days_left`, in any scope of the graph.
    pub fn has_read_days_left(&self) -> bool {
        self.base.reads_days_left.get()
    }

    pub fn set(&mut self, name: &str, value: Number) {
        self.written.get_mut().clear();
        self.values.insert(name.to_owned(), value);
    }

    pub fn set_list(&mut self, name: &str, list: List) {
        self.written.get_mut().clear();
        self.lists.insert(name.to_owned(), list);
    }

    pub fn lowering(&self) -> &'a Lowering<'a> {
        &self.base.lowering
    }

    pub fn set_cents(&mut self, name: &str, cents: Id) {
        self.set(name, Number::in_units(self.g, cents, 100));
    }

    /// A value that has been set.
    pub fn get(&self, name: &str) -> Number {
        self.values[name]
    }

    /// Works out `expr`, which may not call `random()`.
    pub fn value(&self, expr: &Expr) -> Result<Number> {
        let number = self.base.lowering.expr(expr, self)?;
        self.refuse_random(&expr.place).map(|()| number)
    }

    /// The same where a position outside a list is a mistake only if the value `counts`.
    pub fn value_where(&self, counts: Mask, expr: &Expr) -> Result<Number> {
        self.base.lowering.only_where(|| counts, || self.value(expr))
    }

    /// Refuses what has just been worked out at `place`, if it has called `random()`.
    pub fn refuse_random(&self, place: &Place) -> Result<()> {
        if self.g.graph().randoms == 0 {
            return Ok(());
        }
        let error = Error::input("random() is a strategy's luck, not a game's").at(place);
        Err(error.help("add `roll = \"uniform()\"` under [luck], and read `roll`"))
    }

    /// Whether `expr` holds where it `counts`, or `otherwise` if there is none.
    pub fn condition(&self, counts: Mask, expr: Option<&Expr>, otherwise: bool) -> Result<Mask> {
        let holds = |expr| Ok(self.value_where(counts, expr)?.truth(self.g));
        expr.map_or(Ok(self.g.mask(otherwise)), holds)
    }

    /// The value of an `expr` that must be one finite number.
    pub fn constant(&self, expr: &Expr) -> Result<Fraction> {
        self.base.lowering.beforehand(|| self.value(expr))?.constant(self.g).ok_or_else(|| {
            Error::input("this must be a fixed, finite number").at(&expr.place).help(self.remedy)
        })
    }

    /// A value that is worked out between the days, where no window moves on.
    pub fn between_days(&self, expr: &Expr) -> Result<Number> {
        let number = self.value(expr)?;
        self.refuse_windows(&[number], &expr.place).map(|()| number)
    }

    /// Refuses `numbers`, which were worked out at `place`, if a window is a part of them.
    pub fn refuse_windows(&self, numbers: &[Number], place: &Place) -> Result<()> {
        let graph = self.g.graph();
        let needed =
            graph.needed(numbers.iter().flat_map(|number| [number.float, number.nearest]), false);
        if graph.ids().any(|id| needed[id.index()] && matches!(graph.term(id), Term::Window(..))) {
            let error = Error::input("a window cannot be used here").at(place);
            return Err(error.help("let a step set a state to it, and read that state"));
        }
        Ok(())
    }
}
