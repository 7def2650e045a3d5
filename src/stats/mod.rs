//! Exact, mergeable tallies of runs, and the figures that follow from them.
