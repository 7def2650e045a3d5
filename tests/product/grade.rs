//! The grade book through a pipe.

use crate::sandbox::{Output, Sandbox, column};

fn mark(sandbox: &Sandbox, arguments: &str, typed: impl Into<Vec<u8>>) -> String {
    let output = Output::of(sandbox.command(arguments).write_stdin(typed));
    assert_eq!((output.status, output.stderr.as_str()), (Some(0), ""));
    output.stdout
}

#[test]
fn a_class_is_marked_in_two_sittings() {
    let sandbox = Sandbox::new();
    mark(&sandbox, "grade g.csv", "Okafor\n87\nNg\nB+\n\n");
    let transcript = "\
Grade book g.csv: 2 students.
An empty name ends it.
Last name: OKAFOR
Okafor already has the grade 87.
Regrade? (y/n) Yes
New grade for Okafor: 91
Last name: ng
Ng already has the grade B+.
Regrade? (y/n) n
The grade stays.
Last name: \n
Name    Grade
Okafor  91
Ng      B+
";
    assert_eq!(mark(&sandbox, "grade g.csv", " OKAFOR \r\nYes\r\n91\r\nng\r\nn"), transcript);
    assert_eq!(sandbox.read("g.csv"), "name,grade\nOkafor,91\nNg,B+\n");
}

#[test]
fn without_a_file_nothing_is_written() {
    let sandbox = Sandbox::new();
    assert!(mark(&sandbox, "grade", b"M\xfcller\nA\n").ends_with("Müller  A\n"));
    assert!(sandbox.files("").is_empty());
}

#[test]
fn a_path_that_is_no_grade_book_is_refused_before_any_question() {
    let sandbox = Sandbox::new();
    sandbox.write("folder/prices.csv", "Date,Close\n");
    assert!(
        sandbox.refused("grade folder/prices.csv").contains("line 1: this is not a grade book")
    );
    assert!(sandbox.refused("grade folder").contains("not a regular file"));
    assert!(sandbox.refused("grade missing/g.csv").contains("no folder missing"));
}

#[test]
fn two_markers_share_a_file() {
    let sandbox = &Sandbox::new();
    std::thread::scope(|scope| {
        for marker in ["a", "b"] {
            let typed: String = (0..20).map(|at| format!("{marker}{at}\n{at}\n")).collect();
            scope.spawn(move || mark(sandbox, "grade g.csv", typed));
        }
    });
    let rows = sandbox.rows("g.csv");
    let mut names = column(&rows, "name");
    names.sort_unstable();
    names.dedup();
    assert_eq!((rows.len(), names.len()), (40, 40));
}

#[cfg(unix)]
#[test]
fn a_signal_in_mid_question_loses_no_entry() {
    use std::io::{Read, Write};
    use std::process::{Command, Stdio};

    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    for (signal, status) in
        [(Signal::SIGINT, Some(130)), (Signal::SIGTERM, Some(130)), (Signal::SIGKILL, None)]
    {
        let sandbox = Sandbox::new();
        let mut command = Command::new(crate::sandbox::binary());
        command
            .arg("grade")
            .arg(sandbox.path("g.csv"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        let (mut keys, mut screen) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
        keys.write_all(b"Ng\n87\nOz\n").unwrap();
        let (mut seen, mut byte) = (Vec::new(), [0]);
        while !seen.ends_with(b"Grade for Oz: ") {
            screen.read_exact(&mut byte).unwrap();
            seen.extend(byte);
        }
        kill(Pid::from_raw(child.id() as i32), signal).unwrap();
        assert_eq!(child.wait().unwrap().code(), status);
        assert_eq!(sandbox.read("g.csv"), "name,grade\nNg,87\n");
    }
}

#[test]
fn a_name_that_is_not_on_the_class_list_is_queried() {
    let sandbox = Sandbox::new();
    sandbox.write("class.csv", "name,grade\nMüller,\n");
    let output = Output::of(sandbox.command("grade class.csv").write_stdin("Muller\n\n\n"));
    assert!(output.stdout.contains("not on the list. Did you mean Müller?"), "{}", output.stdout);
    assert!(sandbox.refused("grade class.xlsx").contains("save it as CSV"));
}
