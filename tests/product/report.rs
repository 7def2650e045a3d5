//! What holds for the output of every command that reports figures.

use crate::sandbox::Sandbox;

/// The terminal's text, the JSON and the files of `run`, `analyze`, `sweep` and `tune`, by name.
fn outputs(scenario: &str, vary: &str) -> Vec<(String, String)> {
    let sandbox = Sandbox::new();
    let mut all = Vec::new();
    for (name, rest) in [
        ("run", scenario.to_owned()),
        ("analyze", "run".to_owned()),
        ("sweep", format!("{scenario} --vary {vary}")),
        ("tune", format!("{scenario} --vary {vary}")),
    ] {
        all.push((format!("{name}.txt"), sandbox.ok(&format!("{name} {rest} --out {name}"))));
        all.push((format!("{name}.json"), sandbox.ok(&format!("{name} {rest} --json"))));
        all.extend(
            sandbox.files(name).into_iter().map(|(file, text)| (format!("{name}/{file}"), text)),
        );
    }
    all
}

fn assert_finite(scenario: &str, vary: &str) {
    for (name, text) in outputs(scenario, vary) {
        let mut words = text.split(|c: char| !c.is_alphabetic() || c == 'M' || c == 'L');
        let bad = words.find(|word| ["nan", "inf", "infinity"].contains(&&*word.to_lowercase()));
        assert_eq!(bad, None, "{name} of {scenario}");
        if name.ends_with(".json") {
            assert!(serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok(), "{name}");
        }
    }
}

#[test]
fn one_run_gives_no_nan() {
    assert_finite("risk --runs 1 -s flat -s bold", "stake=1,2");
}

#[test]
fn no_wins_and_runs_all_alike_give_no_nan() {
    assert_finite(
        "roulette --runs 30 --days 3 -s flat -s bold --set rules.levels.red.chance=0",
        "stake=0,1",
    );
    assert_finite("risk --runs 30 --days 3 -s flat:stake=0 --set rules.start=0", "stake=0");
}

#[test]
fn astronomical_amounts_give_no_nan() {
    let boom = r#"--set 'rules.events=[{name="Boom",phase="morning",chance="50%",cash="1e400"}]'"#;
    assert_finite("investment -s idle --set rules.target=1e100", "rules.start=5e6,1e7");
    assert_finite(
        &format!("investment -s idle --runs 30 --days 1 --rank-by mean_final {boom}"),
        "rules.start=5e6,1e7",
    );
}

#[test]
fn labels_stay_text_in_pages_and_in_spreadsheets() {
    let script = "<script>alert(1)</script>";
    let levels =
        format!(r#"[{{name="=2+2",chance=0.5,reward=1}},{{name="{script}",chance=0.9,reward=1}}]"#);
    let scenario = format!(
        "risk --runs 30 --days 5 -s '{script}=flat' -s =1+1=fraction --set 'rules.levels={levels}'"
    );
    for (name, text) in outputs(&scenario, &format!("'level==2+2,{script}'")) {
        if name.ends_with(".html") {
            assert!(
                text.contains("&lt;script&gt;alert(1)") && !text.contains("<script>"),
                "{name}"
            );
        } else if name.ends_with(".csv") {
            let rows = csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap);
            let cells: Vec<String> =
                rows.flat_map(|row| Vec::from_iter(row.iter().map(String::from))).collect();
            assert!(!cells.iter().any(|cell| cell.starts_with('=')), "{name}");
            assert!(
                cells.iter().any(|cell| cell.starts_with("'=1+1") || cell.starts_with(script)),
                "{name}"
            );
        }
    }
}

#[test]
fn a_page_leads_with_its_verdict_and_ends_with_its_command() {
    let pages = outputs("roulette --runs 50 --days 20 -s flat --threads 2", "stake=1,50");
    let pages: Vec<_> = pages.iter().filter(|(name, _)| name.ends_with(".html")).collect();
    assert_eq!(pages.len(), 4);
    for (name, page) in pages {
        let (before, command) = page.rsplit_once("<pre>wagerlab ").unwrap();
        let (command, after) = command.split_once("</pre>").unwrap();
        assert!(before.find("class=\"lead\"").unwrap() < before.find("<svg").unwrap(), "{name}");
        assert!(name.starts_with(command.split(' ').next().unwrap()), "{name}: {command}");
        assert!(!command.contains('/') && !command.contains("threads"), "{command}");
        assert_eq!(after, "</section></body></html>\n");
    }
}

#[test]
fn a_heading_says_what_was_changed_and_no_longer_quotes_the_old_rules() {
    let sandbox = Sandbox::new();
    let heading = |command: &str| {
        let printed = sandbox.ok(&format!("{command} --runs 20 -s flat"));
        let lines = printed.lines().take_while(|line| !line.contains(": 20 runs"));
        Vec::from_iter(lines).join(" ")
    };
    let (title, chance) = ("Haghani and Dewey's experiment", "rules.levels.heads.chance");
    let changed = format!("{title}, changed: days=9; {chance}=45%");
    assert_eq!(heading("run coin-flip --set rules.levels.1.chance=45% --days 9 --out a"), changed);
    assert!(sandbox.read("a/report.html").contains(&format!("<title>{changed}")));
    assert!(sandbox.files("a").values().all(|text| !text.contains("60% coin")));

    assert_eq!(heading("run a --out b"), changed);
    sandbox.assert_same("a", "b");
    let again = heading(&format!("run a --set {chance}=0.5 --set rules.cap=none"));
    assert_eq!(again, format!("{title}, changed: days=9; rules.cap=none; {chance}=0.5"));
    let swept = heading(&format!("sweep coin-flip --vary {chance}=40%,45%"));
    assert_eq!(swept, format!("{title}, changed: {chance}=varied"));

    assert!(heading(&format!("run coin-flip --set {chance}=0.6 --days 300")).contains("60% coin"));
    assert_eq!(heading("run coin-flip --days 9 --set about=Mine"), "Mine");
}

#[test]
fn a_heading_names_a_file_without_its_folder() {
    let sandbox = Sandbox::new();
    sandbox.write("private/mine.csv", "date,close\n2020-01-01,10\n2020-01-02,11\n");
    sandbox.ok("run stock-history --set rules.market.file=private/mine.csv --out a");
    assert!(sandbox.read("a/scenario.toml").contains("changed: rules.market.file=mine.csv"));
    assert!(sandbox.files("a").values().all(|text| !text.contains("private")));
}

#[test]
fn a_heading_tells_of_another_record_in_words_and_keeps_up_with_changes() {
    let sandbox = Sandbox::new();
    let prices = "date,close\n2020-01-01,10\n2020-01-02,11\n2020-01-03,12\n";
    for name in ["private/GOOG.csv", "2024.csv", "runs.csv", "bare"] {
        sandbox.write(name, prices);
    }
    sandbox.write("log.csv", "odds,result\n2,won\n3,lost\n");
    let heading = |command: &str| {
        let printed = sandbox.ok(command);
        let is_setting = |line: &str| line.starts_with("portfolio: ") || line.starts_with("bets: ");
        Vec::from_iter(printed.lines().take_while(|line| !is_setting(line))).join(" ")
    };
    let asset = "game = 'portfolio'\nabout = 'My plan: all in, on made-up prices'\n\
                 rules.assets = [{ model = 'lognormal', annual_return = '5%' }]";
    sandbox.write("plan.toml", asset);
    let two = "--set rules.assets=[{file='2024.csv',name='a'},{model='lognormal',name='b'}]";
    let two = two.replace('\'', "\\'");
    let log = "A log of your own bets, played again, on log.csv";
    for (command, expected) in [
        ("run portfolio --data private/GOOG.csv --out a", "portfolio, on GOOG.csv"),
        ("run a --out b", "portfolio, on GOOG.csv"),
        ("run a --days 1 --out c", "portfolio, on GOOG.csv, changed: days=1"),
        ("run c --data 2024.csv --out d", "portfolio, on 2024.csv, changed: days=1"),
        ("run d --set rules.fee=1", "portfolio, on 2024.csv, changed: days=1; rules.fee=1"),
        ("sweep a --vary rules.fee=0,1", "portfolio, on GOOG.csv, changed: rules.fee=varied"),
        (
            "sweep portfolio --data 2024.csv --vary rules.fee=0,1",
            "portfolio, on 2024.csv, changed: rules.fee=varied",
        ),
        (
            &format!("run a --runs 2 {two}"),
            "portfolio, changed: rules.assets=[{file=2024.csv, name=a}, {model=lognormal, name=b}]",
        ),
        // The folder keeps these two under other names.
        ("run portfolio --data runs.csv --out e", "portfolio, on runs.csv"),
        ("run e --days 1", "portfolio, on runs.csv, changed: days=1"),
        ("run portfolio --data bare --days 1 --out f", "portfolio, on bare, changed: days=1"),
        ("run f --data 2024.csv", "portfolio, on 2024.csv, changed: days=1"),
        ("run plan.toml --data 2024.csv", "My plan, on 2024.csv"),
        ("run bets --data log.csv --out g", log),
        ("run g --set rules.start=500", &format!("{log}, changed: rules.start=500")),
    ] {
        assert_eq!(heading(command), expected, "{command}");
    }
    sandbox.assert_same("a", "b");
    assert!(sandbox.read("a/report.html").contains("<title>portfolio, on GOOG.csv ·"));
}

#[test]
fn one_history_of_bets_is_ranked_without_rates_or_averages() {
    let sandbox = Sandbox::new();
    sandbox.write("log.csv", "odds,result,stake\n3,won,100\n2,lost,50\n");
    let [printed, page] = told(&sandbox, "run bets --data log.csv -s as-played");
    let table = "strategy final drawdown staked bets 1 as-played $10,150.00 $50.00 $150.00 2";
    assert!(printed.contains(table), "{printed}");
    assert!(page.contains("strategyfinaldrawdownstakedbets"), "{page}");
    assert!(told(&sandbox, "run stock-history -s hold")[0].contains("strategy final drawdown"));
}

#[test]
fn a_retirement_on_synthetic_prices_says_so_and_speaks_of_no_deposit() {
    for text in told(&Sandbox::new(), "run retirement --runs 20 --days 12") {
        assert!(text.contains("the money lasts in 100% of the runs"), "{text}");
        assert!(!text.contains("deposit"), "{text}");
        assert!(text.contains("The prices of `stocks`, `bonds` are synthetic"), "{text}");
    }
}

#[test]
fn the_page_says_why_hold_and_the_benchmark_differ() {
    let sandbox = Sandbox::new();
    sandbox.write("p.csv", "date,close\n2020-01-01,3000\n2020-01-02,6000\n");
    let [_, page] = told(&sandbox, "run portfolio --data p.csv -s hold --set rules.assets.1.lot=1");
    assert!(page.contains("hold$19,000.00") && page.contains("buy and hold$20,000.00"), "{page}");
    assert!(page.contains("`hold` can end elsewhere: it is paid any dividends"), "{page}");
    let [_, page] = told(&sandbox, "run stock-history -s hold");
    assert!(page.contains("on the first day and pays no fee. One history is"), "{page}");
}

/// The terminal's text on one line, and the page's without its tags.
fn told(sandbox: &Sandbox, command: &str) -> [String; 2] {
    let printed = sandbox.ok(&format!("{command} --out told --force"));
    let page = sandbox.read("told/report.html").replace("<code>", "`").replace("</code>", "`");
    let body = page.split_once("<body>").unwrap().1.split('<');
    let page = body.filter_map(|piece| Some(piece.split_once('>')?.1)).collect();
    [Vec::from_iter(printed.split_whitespace()).join(" "), page]
}

#[test]
fn whether_it_works_comes_before_which_is_best() {
    let sandbox = Sandbox::new();
    let coin = "run coin-flip --runs 2000 --days 20 -s flat:stake=1 -s flat:stake=0";
    for (command, answer) in [
        (
            "run roulette --runs 4000 --days 200 -s flat:stake=50 -s bold",
            "Every strategy loses money",
        ),
        (coin, "`flat:stake=1` makes money on average: $25.00 becomes $2"),
        (&format!("{coin} --set rules.levels.heads.chance=50%"), "no strategy can make money"),
    ] {
        for text in told(&sandbox, command) {
            let places =
                [answer, "has the best", "The runner-up", "Ranked by"].map(|it| text.find(it));
            assert!(places[0].is_some() && places.iter().flatten().is_sorted(), "{text}");
        }
    }
}

#[test]
fn a_slow_loss_of_nearly_everything_is_told() {
    // Staking half on a fair coin leaves 0.75^20, a three-hundredth, in the median run.
    let command = "run coin-flip --runs 500 --days 40 --set rules.levels.heads.chance=50% \
                   --set rules.start=1e6 --set rules.cap=none -s fraction:fraction=0.5";
    for text in told(&Sandbox::new(), command) {
        assert!(
            text.contains("ruined in 0% of its runs, yet at least 75% end with a tenth"),
            "{text}"
        );
    }
}

#[test]
fn a_page_shows_its_rules_and_no_chart_that_says_nothing() {
    let sandbox = Sandbox::new();
    let [_, page] = told(&sandbox, "run roulette --runs 200 --days 5 -s flat:stake=0 -s flat");
    assert!(page.contains("rules.levels.red chance=18/37, reward=1"), "{page}");
    assert!(page.contains("All runs of `flat:stake=0` end alike"), "{page}");
    assert!(!page.contains("Not ruined") && !page.contains("Wins and ruin"), "{page}");
}

#[test]
fn a_merge_draws_what_one_machine_does() {
    let crowd: String = (1..14).map(|stake| format!(" -s flat:stake={stake}")).collect();
    for study in
        ["stock-history --trace 0", &format!("roulette --runs 40 --days 40{crowd} -s bold")]
    {
        let sandbox = Sandbox::new();
        for rest in ["--out whole", "--shard 1/2 --out 1", "--shard 2/2 --out 2"] {
            sandbox.ok(&format!("run {study} {rest}"));
        }
        sandbox.ok("merge 2 1 --out merged");
        sandbox.assert_same("whole", "merged");
        assert!(!sandbox.read("merged/report.html").contains("were not kept"));
    }
}

#[cfg(unix)]
#[test]
fn a_program_is_drawn_from_its_trace_and_its_command_gives_consent() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.py", include_str!("../../strategies/stock/crossover.py"));
    let pages = ["crossover", "'crossover=exec:python3 bot.py'"].map(|strategy| {
        let [_, page] = told(&sandbox, &format!("run stock-history -s {strategy}"));
        page.trim_end().to_owned()
    });
    assert!(pages[0].contains("▲") && pages[0].contains("synthetic-prices.csv"));
    assert!(pages[1].ends_with(" --allow-exec"));
    assert_eq!(pages[0], pages[1].replace(" --allow-exec", ""));
}

#[test]
fn a_cell_of_a_sweep_is_rounded_as_its_headline_is() {
    let sandbox = Sandbox::new();
    let grid = "--vary base=10,20 --vary rules.max_stake=100,500 --runs 2000";
    sandbox.ok(&format!("sweep roulette -s martingale {grid} --out o"));
    assert_eq!(sandbox.rows("o/sweep.csv")[3]["win_rate"], "0.4115");
    assert!(sandbox.read("o/report.html").contains("○ 41.2%"));
}
