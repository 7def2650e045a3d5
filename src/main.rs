//! The `wagerlab` command.

fn main() -> std::process::ExitCode {
    wagerlab::command_line()
}
