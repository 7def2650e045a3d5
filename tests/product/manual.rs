//! The manual is true: its commands print what it shows, and its links lead somewhere.
//!
//! Each page gets an empty folder. A block marked `file=NAME` is saved there, and each `$ ` line of
//! a `console` block is run there. In the output shown, a line of `...` stands for any lines.

use std::path::{Path, PathBuf};

use assert_cmd::Command;

use crate::sandbox::{Output, Sandbox};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn pages() -> Vec<(PathBuf, String)> {
    let docs = std::fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
    let paths = docs
        .map(|entry| entry.unwrap().path())
        .chain(["README.md", "CONTRIBUTING.md"].map(|name| Path::new(ROOT).join(name)));
    paths
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
        .collect()
}

/// The opening line and the body of each fenced block.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
}

fn fits(shown: &[&str], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((&"...", rest)) => (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..])),
        Some((line, rest)) => printed.first() == Some(line) && fits(rest, &printed[1..]),
    }
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

/// What is wrong with a command and the output shown below it, if anything.
fn fault(sandbox: &Sandbox, example: &str) -> Option<String> {
    let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
    let binary = crate::sandbox::binary();
    let binaries = Path::new(&binary).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.current_dir(sandbox.path("")).env("PATH", path).env("WAGERLAB_SOURCE", ROOT);
    let Output { status, stdout, .. } =
        Output::of(shell.args(["-c", &format!("exec 2>&1; {command}")]));
    let is_right =
        (status == Some(0) || shown.contains("error")) && fits(&lines(shown), &lines(&stdout));
    (!is_right).then(|| format!("$ {command}\nends with {status:?} and prints:\n{stdout}"))
}

#[test]
fn every_command_prints_what_the_manual_shows() {
    let (mut commands, mut faults) = (0, Vec::new());
    for (path, page) in pages() {
        let sandbox = Sandbox::new();
        for (opening, body) in blocks(&page) {
            if let Some((_, name)) = opening.split_once("file=") {
                sandbox.write(name, body);
            } else if opening == "console" {
                for example in format!("\n{body}").split("\n$ ").skip(1) {
                    commands += 1;
                    faults.extend(fault(&sandbox, example).map(|it| format!("{path:?}: {it}")));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(commands > 30, "only {commands} commands were found");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor = |heading: &str| {
        let kept = heading.chars().filter(|c| c.is_alphanumeric() || " -_".contains(*c));
        kept.collect::<String>().trim().to_lowercase().replace(' ', "-")
    };
    for (path, page) in pages() {
        let links = page.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            assert!(target.exists(), "{path:?} links to {link}");
            if !heading.is_empty() {
                let text = std::fs::read_to_string(target).unwrap();
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                assert!(headings.any(|it| anchor(it) == heading), "{path:?} links to {link}");
            }
        }
    }
}

#[test]
fn every_help_has_an_example() {
    let sandbox = Sandbox::new();
    let help = sandbox.ok("--help");
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let names = listed.lines().filter(|line| !line.starts_with("   "));
    let commands: Vec<&str> = names.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.len() >= 11 && help.contains("Example"), "{help}");
    for command in commands.into_iter().filter(|&command| command != "help") {
        let help = sandbox.ok(&format!("{command} --help"));
        let examples = help.split_once("Example").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("wagerlab {command}")), "{help}");
    }
}
