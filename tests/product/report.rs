//! `report.html` as a browser sees it.

use std::process::Command;

use crate::desk::Desk;

const HEADLESS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync \
    --disable-background-networking --disable-component-update --enable-logging=stderr --dump-dom";

/// The page's policy forbids every request, and Chromium logs a breach of it as it does an error.
#[test]
fn a_browser_finds_the_charts_with_no_error_and_no_request() {
    let desk = Desk::new();
    let label = "<script>alert(1)</script>";
    desk.ok(&format!("run roulette --runs 200 -s flat -s '{label}=bold' --out out"));
    assert!(desk.read("out/report.html").contains("default-src 'none'"));

    let mut browser = Command::new(std::env::var_os("CHROMIUM").unwrap_or("chromium".into()));
    browser.args(HEADLESS.split_whitespace()).arg(desk.path("out/report.html"));
    browser.arg(format!("--user-data-dir={}", desk.path("profile").display()));
    // Chromium does not start as root with its sandbox.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&desk.path("out").metadata().unwrap()) == 0 {
        browser.arg("--no-sandbox");
    }
    let Ok(seen) = browser.output() else {
        assert!(std::env::var_os("CI").is_none(), "install chromium, or name it in CHROMIUM");
        return eprintln!("skipped: there is no chromium to open the report");
    };
    let [page, log] = [&seen.stdout, &seen.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    assert!(!log.contains(":CONSOLE"), "{log}");
    assert_eq!(page.matches(r#"<svg role="img""#).count(), 8, "{log}");
    assert!(page.contains("&lt;script&gt;alert(1)") && !page.contains("<script"));
}
