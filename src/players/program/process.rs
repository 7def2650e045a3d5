//! A child process that cannot outlive its owner, and neither can the children that it starts.

use std::io;
use std::process::{Child, Command, ExitStatus, Stdio};

use super::pipes::Pipes;

pub struct Process {
    child: Child,
    group: group::ProcessGroup,
}

impl Process {
    /// Starts `command` in a process group of its own, with all three streams piped.
    pub fn start(mut command: Command) -> io::Result<(Self, Pipes)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = group::ProcessGroup::new();
        let mut process = Self { child: group.spawn(&mut command)?, group };
        let pipes = Pipes::take_from(&mut process.child)?;
        Ok((process, pipes))
    }

    /// How it ended, if it has.
    pub fn status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().ok().flatten()
    }

    pub fn kill(&mut self) {
        self.group.kill();
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

#[cfg(unix)]
mod group {
    use std::os::unix::process::CommandExt;
    use std::sync::Once;

    use nix::sys::resource::{Resource, getrlimit, setrlimit};
    use nix::sys::signal::{Signal, killpg};
    use nix::unistd::Pid;

    use super::{Child, Command, Stdio, io};

    /// Waits for the end of its input, and then kills its own process group. Only we hold that
    /// pipe, and the system closes it however we end, so this works even after a SIGKILL.
    const WARDEN: &str = "trap '' HUP INT QUIT TERM; read line; kill -s KILL 0";

    /// A process group, led by a warden or, on a system with no shell, by the program.
    pub struct ProcessGroup {
        warden: Option<Child>,
        leader: Option<i32>,
    }

    impl ProcessGroup {
        pub fn new() -> Self {
            allow_many_pipes();
            let mut command = Command::new("/bin/sh");
            command.args(["-c", WARDEN]).env_clear().current_dir("/").process_group(0);
            command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
            let warden = command.spawn().ok();
            Self { leader: warden.as_ref().map(|warden| warden.id() as i32), warden }
        }

        pub fn spawn(&mut self, command: &mut Command) -> io::Result<Child> {
            let child = command.process_group(self.leader.unwrap_or(0)).spawn()?;
            self.leader.get_or_insert(child.id() as i32);
            Ok(child)
        }

        pub fn kill(&mut self) {
            if let Some(leader) = self.leader.take() {
                let _ = killpg(Pid::from_raw(leader), Signal::SIGKILL);
            }
            let _ = self.warden.take().map(|mut warden| warden.wait());
        }
    }

    impl Drop for ProcessGroup {
        fn drop(&mut self) {
            self.kill();
        }
    }

    /// A class's programs on many cores need more open files than the usual 256 or 1,024.
    fn allow_many_pipes() {
        static RAISE: Once = Once::new();
        RAISE.call_once(|| {
            let Ok((soft, hard)) = getrlimit(Resource::RLIMIT_NOFILE) else { return };
            // macOS refuses more than the second.
            let _ = [65_536, 10_240].into_iter().find(|&wanted| {
                setrlimit(Resource::RLIMIT_NOFILE, hard.min(wanted).max(soft), hard).is_ok()
            });
        });
    }
}

/// Without process groups, only the program itself is killed.
#[cfg(not(unix))]
mod group {
    use super::{Child, Command, io};

    pub struct ProcessGroup;

    impl ProcessGroup {
        pub fn new() -> Self {
            Self
        }

        pub fn spawn(&mut self, command: &mut Command) -> io::Result<Child> {
            command.spawn()
        }

        pub fn kill(&mut self) {}
    }
}
