//! Run the Risk against known answers and closed forms.

use crate::desk::{Desk, column};

#[test]
fn a_martingale_plays_the_known_days() {
    let desk = Desk::new();
    desk.ok("run risk --seed 42 --runs 2 --days 8 -s martingale:base=10,level=aggressive --out o");
    let cash = ["990.00", "970.00", "994.00", "1000.00", "1006.00", "996.00", "976.00", "1000.00"];
    assert_eq!(column(&desk.rows("o/trace.csv")[10..], "cash"), cash);
}
