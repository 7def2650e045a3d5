//! Files in the layouts of bookmakers, exchanges, trackers, journals and spreadsheets.

use proptest::prelude::*;

use super::{money, played, summary};
use crate::sandbox::seeded;

pub const EXCHANGE: &str = "\
Settled,Market,Side,Odds,Stake,Liability,Result,Profit
2024-05-11 17:02,North v South,Lay,5.0,20,80,Lost,-80.00
2024-05-10 21:40,East v West,Lay,6.0,10,50,Won,9.50
2024-05-04 16:55,Hill v Dale,Back,2.5,20,,Won,28.50
2024-05-03 20:10,Port v Moor,Lay,3.0,30,60,Lost,-60.00
";

pub const LAYS_NO_PROFIT: &str = "\
Date,Back/Lay,Odds,Stake,Result,Commission
2024-05-03,lay,3.0,30,lost,5%
2024-05-04,back,2.5,20,won,5%
2024-05-10,lay,6.0,10,won,5%
2024-05-11,lay,5.0,20,lost,5%
";

pub const TRACKER: &str = "\
placed_at,book,odds,amount,status,profit
2024-09-15T17:00:00Z,A,1.91,55,PLACED,
2024-09-14T19:30:00Z,B,3.40,25,SETTLED_CASH_OUT,12.75
2024-09-14T16:00:00Z,A,2.10,40,SETTLED_WIN,44
2024-09-08T17:00:00Z,B,1.87,50,SETTLED_LOSS,-50
2024-09-07T20:00:00Z,A,1.95,30,SETTLED_VOID,0
";

pub const ASIAN: &str = "\
Date;Odds;Wager;Result
13.01.2024;1,90;40;Half won
14.01.2024;2,05;40;Half lost
20.01.2024;1,80;25;Won
21.01.2024;2,00;30;Pending
";

pub const RISK_TO_WIN: &str = "\
Date,Pick,Line,Risk,To Win,W/L
10/13/2024,Home -3,-110,$110.00,$100.00,W
10/14/2024,Away ML,+150,$20.00,$30.00,L
10/20/2024,Over 44,-105,$52.50,$50.00,L
";

pub const HIGH_ROLLER: &str = "\
Odds,Result,Stake
2.0,lost,6000
2.0,lost,6000
2.0,won,15000
";

pub const TRADES: &str = "\
Closed,Symbol,Side,Risk,Net P&L
2024-02-01,AAA,Long,200,-204.10
2024-02-06,BBB,Short,150,388.40
2024-02-13,AAA,Long,200,-311.00
2024-02-20,CCC,Long,100,95.25
";

/// Each with the cents that it gained and staked.
pub const LOGS: [(&str, [i64; 2]); 7] = [
    (EXCHANGE, [-10_200, 21_000]),
    (LAYS_NO_PROFIT, [-10_200, 21_000]),
    (TRACKER, [675, 14_500]),
    (ASIAN, [1_800, 10_500]),
    (RISK_TO_WIN, [2_750, 18_250]),
    (HIGH_ROLLER, [300_000, 2_700_000]),
    (TRADES, [-3_145, 65_000]),
];

#[test]
fn each_log_gives_its_figure_however_it_is_saved() {
    for (log, figures) in LOGS {
        let separator = if log.contains(';') { ";" } else { "," };
        let tabs = log.replace(separator, "\t");
        let utf16 = [0xfeff].into_iter().chain(tabs.encode_utf16()).flat_map(u16::to_le_bytes);
        let (headings, rows) = log.split_once('\n').unwrap();
        let reversed = Vec::from_iter(rows.lines().rev()).join("\n");
        for saved in [
            log.to_owned(),
            log.to_uppercase(),
            log.to_lowercase().replace('\n', "\r\n\r\n"),
            format!("\u{feff}My bets\n\n{}", log.replace(separator, ";")),
            format!("{headings}\n{reversed}"),
        ] {
            assert_eq!(played(&saved, ""), figures, "{saved}");
        }
        assert_eq!(played(Vec::from_iter(utf16), ""), figures, "{log}");
    }
}

#[test]
fn the_exports_of_exchanges_trackers_and_journals_are_read() {
    for (layout, log, figures) in [
        (
            "Betfair's settled bets",
            "Placed,Settled,Description,Type,Odds,Stake (£),Liability (£),Profit/Loss,Status\n\
             14-Jun-24 20:42:56,14-Jun-24 23:54:26,A v B | Bet ID 1:2,Back,1.80,200.00, -- , 160.00 ,Won\n\
             13-Jun-24 23:19:25,13-Jun-24 23:54:26,C v D | Bet ID 1:1,Lay,1.20,100.00, 20.00 , -20.00 ,Lost",
            [14_000, 22_000],
        ),
        (
            "Betfair's history",
            "Market, Selection, Bid type, Bet ID, Odds req., Stake (£), Avg. odds matched, Profit/Loss (£)\n\
             Football / A v B / Match Odds,A,Lay,71,3.0,10,2.9,(19.00)\n\
             Football / A v B / Over 2.5,Over,Back,72,2.0,10,2.1,11.00",
            [-800, 2900],
        ),
        (
            "Pikkit",
            "bet_id,type,status,odds,closing_line,ev,amount,profit,time_placed_iso,time_settled_iso\n\
             a,straight,SETTLED_WIN,1.909,1.87,0.01,10,9.0909,2024-09-01T17:00:00Z,2024-09-01T20:00:00Z\n\
             b,straight,SETTLED_WIN,1.909,,,50,45.4545,2024-09-02T17:00:00Z,2024-09-02T20:00:00Z\n\
             c,parlay,SETTLED_LOSS,,,,5,-5,2024-09-03T17:00:00Z,2024-09-03T20:00:00Z\n\
             d,straight,PLACED,2.5,,,5,0,2024-09-04T17:00:00Z,",
            [4955, 6500],
        ),
        (
            "Action Network",
            "data:text/csv;charset=utf-8,\n\
             League,Start Time,Game,Type,Odds,Odds/Spread/Total,Result,Units Wagered,Units Net,Money Wagered,Money Net\n\
             nfl,2024-09-08T17:00:00.000Z,A @ B,under,-110,44.5,win,1.1,1,55,50\n\
             nfl,2024-09-08T20:00:00.000Z,C @ D,ml_home,120,120,loss,0.4,-0.4,20,-20\n\
             nfl,2024-09-09T17:00:00.000Z,Playoffs,future,N/A,,pending,1,0,50,0",
            [3000, 7500],
        ),
        (
            "Bet-Analytix",
            "Date;Type;Label;Odds;Stake;State;Closing;Commission;Bonus;Live;Freebet;Cashout;Eachway\n\
             2024-10-04 11:18;Simple;E;2.000;50;P;;;;;;;\n\
             2024-10-03 11:18;Combined;Double;3.000;10;W;;;;;;;\n\
             ;;A;1.500;;W;;;;;;;\n;;B;2.000;;W;;;;;;;\n\
             2024-10-02 14:32;Simple;C;2.250;8;CASH;;;;Yes;;5.50;\n\
             2024-10-01 14:32;Simple;D;4.000;5;L;;;;;Yes;;",
            [1750, 2300],
        ),
        (
            "Pinnacle",
            "Settled,Odds,Status,Stake,Win,Payout\n\
             \"Sep 29, 2024 9:18 PM\",-111,Settled – Win,250.00,225.23,475.23\n\
             \"Sep 30, 2024 9:18 PM\",+100,HALF_LOST_HALF_PUSHED,100.00,100.00,50.00",
            [17_523, 35_000],
        ),
        (
            "Tradervue",
            "Open Datetime,Close Datetime,Symbol,Side,Entry Price,Gross P&L,Gross P&L (%),Net P&L,Commissions,Initial Risk,P&L (R)\n\
             2024-10-10 09:42:38,2024-10-10 09:43:15,AAA,L,1.50,50.00,3.33,48.00,2.00,25,1.92\n\
             2024-10-11 09:42:38,2024-10-11 09:43:15,BBB,S,9.50,-80.00,-3.1,-82.00,2.00,40,-2.05",
            [-3400, 6500],
        ),
        (
            "TradingView, which repeats each profit",
            "Trade #,Type,Date/Time,Price USD,Contracts,Profit USD,Profit %,Cum. Profit USD\n\
             1,Exit Long,2024-01-02 10:00,11,1,1,10,1\n1,Entry Long,2024-01-01 10:00,10,1,1,10,1\n\
             2,Exit Short,2024-01-04 10:00,7,1,3,30,4\n2,Entry Short,2024-01-03 10:00,10,1,3,30,4",
            [400, 400],
        ),
        (
            "a broker, with a deposit and an open trade",
            "Close Time,Type,Symbol,Price,Gross Profit,Commission,Swap\n\
             2024.03.01 10:00,balance,,,5000.00,,\n\
             2024.03.04 10:00,buy,EURUSD,1.0851,120.00,-7.00,1.50\n\
             2024.03.05 10:00,sell,EURUSD,1.0860,-60.00,-7.00,-0.50\n\
             ,sell,EURUSD,1.0870,33.00,-7.00,0",
            [4700, 18_000],
        ),
        (
            "MetaTrader, whose prices are no odds and whose profit is before its costs",
            "Ticket,Open Time,Type,Size,Item,Price,S / L,T / P,Close Time,Price,Commission,Swap,Profit\n\
             1,2024.03.04 10:00,buy,0.50,gbpusd,1.2700,0,0,2024.03.04 11:00,1.2706,-3.00,0,30.00\n\
             2,2024.03.05 10:00,sell,0.50,gbpusd,1.2700,0,0,2024.03.06 11:00,1.2702,-3.00,-1.00,-10.00",
            [1300, 4000],
        ),
        (
            "TradingView, with the value of each position and a last trade that is open",
            "Trade #,Type,Date and time,Signal,Price USD,Position size (qty),Position size (value),Net P&L USD\n\
             1,Exit long,2024-01-02 10:00,Stop,48,2,100,-4\n1,Entry long,2024-01-01 10:00,Open,50,2,100,-4\n\
             2,Exit long,2024-01-04 10:00,Open,47,2,90,4\n2,Entry long,2024-01-03 10:00,Open,45,2,90,4",
            [-400, 10_000],
        ),
        (
            "Betfair Italy, with a decimal point in its odds and a comma in its money",
            "Piazzata,Chiuse,Tipo,Quota,Puntata (€),Responsabilità (€),Profitto/Perdita,Stato\n\
             14-gen-25 10:00:00,14-gen-25 12:00:00,Punta,1.55,\"2,50\", -- ,\" 1,38 \",Vinta\n\
             15-gen-25 10:00:00,15-gen-25 12:00:00,Banca,3.00,\"2,00\",\"4,00\",\" -4,00 \",Persa",
            [-262, 650],
        ),
        (
            "Betfair Brazil",
            "Realizada,Resolvida,Descrição,Tipo,Cotações,Valor Apostado (R$),Risco (R$),Lucro/Perda,Status\n\
             14-fev-25 10:00:00,14-fev-25 12:00:00,A x B | ID 1 | App,Contra,5.00,10.00, 40.00 , 10.00 ,Ganhas\n\
             15-fev-25 10:00:00,15-fev-25 12:00:00,C x D | ID 2 | App,A favor,3.00,6.00, -- , -6.00 ,Perdidas",
            [400, 4600],
        ),
        (
            "a French spreadsheet",
            "Date;Mise;Cote;Statut\n24/08/2024;10,50 €;2,00;Gagné\n;4 €;1,50;Perdu\n25/08/2024;3 €;2;En cours",
            [650, 1450],
        ),
    ] {
        assert_eq!(played(log, ""), figures, "{layout}");
    }
}

#[test]
fn every_kind_of_bet_gains_what_its_terms_say() {
    for (log, flags, figures) in [
        // Returns, whatever is meant by them.
        ("Stake,Returns\n10,25\n20,0\n5,5", "", [-500, 3500]),
        ("Odds,Stake,Result,Return\n2.5,10,won,25\n2,20,lost,\n3,5,void,0", "", [-500, 3500]),
        ("Odds,Stake,Result,Payout\n2.5,10,won,25\n2,20,lost,40\n3,5,void,15", "", [-500, 3500]),
        ("Odds,Stake,Result,Winnings\n2.5,10,won,15\n2,20,lost,0\n3,5,void,0", "", [-500, 3500]),
        ("Odds,Stake,Return\n2.5,10,15\n2,20,-20\n3,5,0", "", [-500, 3500]),
        // A loss whose profit lacks its minus.
        (
            "Odds,Stake,Result,Profit\n11,100,lost,100\n3,10,lost,-10\n2,5,won,5",
            "",
            [-10_500, 11_500],
        ),
        ("Odds,Stake,Result,Profit\n3,10,lost,10\n2,5,won,5", "", [-500, 1500]),
        ("Stake,Result,Return,Profit\n10,lost,0,25\n5,lost,0,-5", "", [-1500, 1500]),
        // Open bets, whose results only fail to say won.
        ("Odds,Stake,Status,Won\n3,10,settled,1\n2,5,settled,0\n2,99,pending,0", "", [1500, 1500]),
        ("Odds,Stake,Status,Won\n3,10,closed,Y\n2,5,closed,N\n2,99,open,N", "", [1500, 1500]),
        ("Odds,Stake,Status,Won\n3,10,settled,TRUE\n2,99,pending,FALSE", "", [2000, 1000]),
        ("Odds,Stake,Result\n3,10,win\n2,5,loss\n2,99,\\N", "", [1500, 1500]),
        ("Symbol,Risk,Profit,Trade\nA,10,5,closed\nB,99,7,open", "", [500, 1000]),
        // Each column has its own decimal mark.
        ("Odds;Stake;Result\n1.625;8,00;won\n2.000;1.000;lost", "", [-99_500, 100_800]),
        ("Odds;Stake;Result\n1,5;8.50;won", "", [425, 850]),
        // Stakes that other columns give.
        ("Odds,Result,To Win\n-110,W,100\n+150,L,30", "", [8000, 13_000]),
        ("Odds,Result,P/L\n3,W,2\n5,L,-1.5", "", [50, 250]),
        ("Risk,To Win,Result\n110,100,W\n20,30,L", "", [8000, 13_000]),
        ("Bet,Odds,Result\n1,2,W\n2,2,W\n3,2,L", "", [10_000, 30_000]),
        ("Bet,Odds,Result\n5,2,W\n20,2,W\n10,2,L", "", [1500, 3500]),
        ("Type,Odds,Units,Result,+/-\nTotal,2,3,W,2.5\nSpread,2,1,L,-1", "", [150, 400]),
        // Lays.
        ("Odds,Liability,Result\n3,60,lost\n6,50,won", "", [-5000, 11_000]),
        ("Lay odds,Lay stake,Result\n3,30,lost\n6,10,won", "", [-5000, 11_000]),
        ("Type,Odds,Risk,Result\nLay,3,60,lost\nLay,6,50,won", "", [-5000, 11_000]),
        ("What,Odds,Stake,Result\nLAY,3,30,half lost\nBack,2,10,won", "", [-2000, 7000]),
        // Commission.
        ("Odds,Stake,Result,Commission %\n3,10,won,2\n2,5,lost,2", "", [1460, 1500]),
        ("Odds,Stake,Result,Commission\n3,10,won,0.02\n2,5,lost,0.02", "", [1460, 1500]),
        ("Odds,Stake,Result,Commission,Tax\n3,10,won,$0.40,0.5\n2,5,lost,,0.25", "", [1385, 1500]),
        // Free bets and cash-outs.
        ("Odds,Stake,Result,Free bet\n4,10,won,Y\n4,10,lost,yes\n2,5,lost,no", "", [2500, 2500]),
        ("Odds,Stake,Result,Free bet\n4,25,lost,10\n4,0,won,5", "", [0, 3000]),
        (
            "Odds,Stake,Result,Return,Type\n4,10,won,30,Free bet\n4,10,lost,0,Free bet",
            "",
            [3000, 2000],
        ),
        ("Odds,Stake,Result,Profit\n4,0,won,30\n2,5,lost,-5", "", [2500, 1500]),
        ("Odds,Stake,Result,Cash out\n4,10,lost,17.5\n2,5,won,", "", [1250, 1500]),
        // Each-way: $5 to win at 8/1, and $5 for a place at 2/1.
        (
            "Odds,Total stake,Result,EW\n8/1,10,won,1/4\n8/1,10,placed,1/4\n8/1,10,lost,1/4",
            "",
            [4500, 3000],
        ),
        (
            "Odds,Stake,Result,E/W,P/L\n8/1,5,placed,Y,5\n8/1,5,lost,Y,-10\n2/1,5,won,N,10",
            "",
            [500, 2500],
        ),
        // Units. Eleven wins at -110 gain ten of them.
        (&format!("Odds,Units,Result\n{}", "-110,1,W\n".repeat(11)), "", [1000, 1100]),
        ("Odds,Stake,Result\n2.5,2u,W\n2,0.5 units,L", "--set rules.data.unit=25", [6250, 6250]),
        ("Odds,Units,Result,Profit ($)\n2.5,2,W,150\n2,1,L,-50", "", [10_000, 15_000]),
        // Trades.
        ("Ticker,Risk %,P/L\nA,1%,30\nB,2%,-10", "", [2000, 4000]),
        ("Symbol,Risk,R multiple\nA,200,-1.5\nB,100,2.25", "", [-7500, 30_000]),
        ("Setup,Result\nbreakout,+2R\ndip,-1.4R", "", [6000, 20_000]),
        ("Symbol,Units,Gain\nA,500,30\nB,5,-10", "", [2000, 4000]),
        ("Type,Price,Price,P&L\nbuy,1.1,1.2,30\nsell,1.3,1.4,-10", "", [2000, 4000]),
        ("Symbol,Qty,P&L\nA,10,30\nB,5,-10", "", [2000, 4000]),
    ] {
        assert_eq!(played(log, flags), figures, "{log}");
    }
}

#[test]
fn totals_and_open_bets_are_left_out_and_counted() {
    for total in ["Total,,30,,5", ",,30,,5", ",Total,30,,5", "Yield,17%"] {
        let log = format!(
            "Date,Odds,Stake,Result,Profit\n2024-01-01,2.5,10,won,15\n2024-01-02,2,10,lost,-10\n\
             2024-01-03,2,10,,0\n2024-01-04,2,10,pending,\n{total}"
        );
        let summary = summary(&log, "");
        assert_eq!(money(&summary), [500, 2000], "{total}");
        assert_eq!(summary["data"]["open_bets"], 2);
        assert!(summary["notes"].to_string().contains("left out 2 open bets"));
        assert!(summary["notes"].to_string().contains("notes or totals (line 6)"), "{total}");
    }
}

#[test]
fn a_closed_trade_without_its_profit_is_not_called_open() {
    let summary = summary(TRADES.replace("-204.10", "#N/A"), "");
    assert_eq!(summary["data"]["open_bets"], 0);
    assert!(summary["warnings"].to_string().contains("a value missing (line 2)"));
}

proptest! {
    #![proptest_config(seeded(12))]
    #[test]
    fn any_profits_are_played_to_the_cent(
        bets in prop::collection::vec((1..100_000i64, -150_000..5_000_000i64), 1..200),
    ) {
        let row = |(stake, profit): &(i64, i64)| {
            format!("{:.2},{:.2}\n", *stake as f64 / 100.0, *profit as f64 / 100.0)
        };
        let log = format!("Risk,Profit\n{}", String::from_iter(bets.iter().map(row)));
        let totals = bets.iter().fold([0, 0], |[gained, staked], bet| [gained + bet.1, staked + bet.0]);
        prop_assert_eq!(played(log, ""), totals);
    }
}
