//! [`Luck`]: the counts of a ledger's luck, to be tested against the stated chances.

/// How often each thing that is left to chance came about.
#[derive(Default)]
pub struct Luck {
    pub counts: Vec<LuckCount>,
    /// Whether today's luck has been counted already, under another strategy.
    pub is_known: bool,
    /// Whether anything was counted today.
    pub has_counted: bool,
}

#[derive(Default)]
pub struct LuckCount {
    /// What came about, as in "`red` won".
    pub what: String,
    pub tries: u64,
    pub hits: u64,
    /// The sum of the tries' chances.
    pub expected: f64,
}

impl Luck {
    /// Counts one try at `what`, unless it was sure to go as it did.
    pub fn record(&mut self, what: &str, chance: f64, came_about: bool) {
        if self.is_known || chance <= 0.0 || chance >= 1.0 {
            return;
        }
        let index = self.counts.iter().position(|count| count.what == what).unwrap_or_else(|| {
            self.counts.push(LuckCount { what: what.to_owned(), ..LuckCount::default() });
            self.counts.len() - 1
        });
        let count = &mut self.counts[index];
        count.tries += 1;
        count.hits += u64::from(came_about);
        count.expected += chance;
        self.has_counted = true;
    }
}
