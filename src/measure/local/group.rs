//! A command with all that it has started, as each system knows it.

use std::process::{Child, Command, ExitStatus};

/// A process group, by the id of its first process.
#[derive(Clone, Copy)]
pub struct Group(u32);

impl Group {
    /// The child must come from a command that [`Group::arrange`] has seen.
    pub fn of(child: &Child) -> Self {
        Self(child.id())
    }
}

#[cfg(unix)]
mod unix {
    use std::os::unix::process::{CommandExt, ExitStatusExt};

    use rustix::process::{self, Pid, Signal};

    use crate::measure::local::group::{Command, ExitStatus, Group};

    impl Group {
        /// Makes the command start a group of its own.
        pub fn arrange(command: &mut Command) {
            command.process_group(0);

            // Linux counts the memory that a process had before `exec` toward its peak. After
            // `vfork` that is all that we have ever held, and after `fork` only our present heap.
            // Naming a group id, even our own, is the safe way to make std use `fork`.
            if cfg!(target_os = "linux") {
                command.gid(process::getegid().as_raw());
            }
        }

        pub fn ask_to_end(self) {
            self.send(Signal::TERM);
            // A process that was stopped, as for reading the terminal, can't act until it goes on.
            self.send(Signal::CONT);
        }

        pub fn kill(self) {
            self.send(Signal::KILL);
        }

        pub fn is_empty(self) -> bool {
            self.pid()
                .is_none_or(|pid| process::test_kill_process_group(pid).is_err())
        }

        fn send(self, signal: Signal) {
            // It fails if nobody is left, which is what was wanted.
            if let Some(pid) = self.pid() {
                let _ = process::kill_process_group(pid, signal);
            }
        }

        fn pid(self) -> Option<Pid> {
            Pid::from_raw(self.0.try_into().ok()?)
        }
    }

    /// Ends one process that is in our own group.
    pub fn end_process(id: u32) {
        if let Some(pid) = Group(id).pid() {
            let _ = process::kill_process(pid, Signal::TERM);
        }
    }

    pub fn fatal_signal(status: ExitStatus) -> Option<String> {
        let number = status.signal()?;
        let name = signal_hook::low_level::signal_name(number);

        Some(name.map_or_else(|| format!("signal {number}"), Into::into))
    }
}
#[cfg(unix)]
pub use unix::{end_process, fatal_signal};

#[cfg(windows)]
mod windows {
    use std::os::windows::process::CommandExt;

    use crate::measure::local::group::{Command, ExitStatus, Group};

    /// From `winbase.h`. Such a group doesn't get the console's Ctrl-C.
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;

    impl Group {
        pub fn arrange(command: &mut Command) {
            command.creation_flags(CREATE_NEW_PROCESS_GROUP);
        }

        /// Windows has no polite way to end a console program.
        pub fn ask_to_end(self) {
            self.kill();
        }

        pub fn kill(self) {
            end_process(self.0);
        }

        /// Once the first process has ended, its children can't be found.
        pub fn is_empty(self) -> bool {
            true
        }
    }

    pub fn end_process(id: u32) {
        let mut taskkill = Command::new("taskkill");
        let _ = taskkill
            .args(["/T", "/F", "/PID", &id.to_string()])
            .output();
    }

    pub fn fatal_signal(_: ExitStatus) -> Option<String> {
        None
    }
}
#[cfg(windows)]
pub use windows::{end_process, fatal_signal};
