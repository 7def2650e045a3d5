//! The sizes past which Wagerlab refuses at once instead of running out of time or memory.

pub const RUNS: u64 = 1_000_000_000_000;
pub const DAYS: u32 = 10_000_000;
pub const STRATEGIES: usize = 1000;
/// How many of the first strategies may fail, with the next one still becoming the baseline. Each
/// costs a comparison with every later strategy.
pub const FAILED_BASELINES: usize = 32;
pub const TOML_BYTES: u64 = 1 << 20;
/// A folder's scenario has every default written out, so it outgrows the one that was typed.
pub const SAVED_SCENARIO_BYTES: u64 = 16 << 20;
pub const NESTING: usize = 64;
/// Of a name of `[let]` when it is written out, counting every operator and call.
pub const LET_DEPTH: usize = 200;
/// The numbers, names and operations that all the uses of one file's `[let]` come to.
pub const LET_PARTS: usize = 500_000;
/// Of a list whose entries are expressions or can change, and of the kinds of card in a deck.
pub const LIST_EXPRESSIONS: usize = 200;
/// The entries of such lists that one file reads or sets, counting each whole list at each use.
pub const LIST_USES: usize = 1_000_000;
pub const DECK_CARDS: u32 = 1_000_000;
/// Of one day.
pub const TURNS: u32 = 1000;
pub const WINDOW_DAYS: u32 = 10_000;
/// Of all the windows of one file.
pub const ALL_WINDOW_DAYS: usize = 100_000;
/// The same for each asset, where that comes to more.
pub const ASSET_WINDOW_DAYS: usize = 2000;
pub const ASSETS: usize = 2000;
/// Rules times memory keys: each rule says what becomes of each key.
pub const MEMORY_CELLS: usize = 250_000;
/// Of each table of a game file.
pub const GAME_NAMES: usize = 500;
/// The values of `[state]` and `[hidden]`, with each entry of a list.
pub const GAME_STATES: usize = 2000;
pub const GAME_STEPS: usize = 200;
pub const GAME_FIGURES: usize = 50;
pub const NAME_LETTERS: usize = 64;
pub const PICK_WEIGHTS: usize = 1000;
pub const RATES: usize = 1000;
/// Of the common denominator of a level's chances and rewards.
pub const DENOMINATOR_DIGITS: u32 = 1200;
pub const SWEEP_POINTS: usize = 100_000;
pub const SHUFFLES: u64 = 1_000_000;
pub const FOLDS: u64 = 1000;
pub const PRICE_FILE_BYTES: u64 = 256 << 20;
/// Of a workbook once it is unpacked.
pub const WORKBOOK_BYTES: u64 = 256 << 20;
/// From A1 to the last row and column that hold something, the empty cells included.
pub const WORKBOOK_CELLS: u64 = 5_000_000;
pub const PROGRAM_LINE_BYTES: usize = 1 << 20;
/// Of an exact answer: the states, and the numbers in all of them together.
pub const EXACT_STATES: usize = 25_000_000;
pub const EXACT_STATE_VALUES: usize = 250_000_000;
/// The states, times their decisions, times the outcomes of a day.
pub const EXACT_TRANSITIONS: u64 = 250_000_000;
/// The multiplications that carry chances along those.
pub const EXACT_STEPS: u64 = 200_000_000_000;
/// Of one day: the outcomes that it can tell apart, and the decisions that a solver tries.
pub const EXACT_OUTCOMES: usize = 2_000_000;
pub const EXACT_DECISIONS: usize = 20_000;
/// The days that all windows together remember.
pub const EXACT_WINDOW_DAYS: usize = 64;
/// The changes of a solved policy with the days left, over all its states.
pub const EXACT_STAGES: usize = 100_000_000;
