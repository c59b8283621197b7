//! Git and what it starts, such as `ssh`: keeping them all from the terminal, and ending them all.

use std::process::{Child, Command};

pub(super) fn prepare(command: &mut Command, may_prompt: bool) {
    if !may_prompt {
        return platform::leave_terminal(command);
    }
    // Whether Git asks is then the user's own choice.
    match std::env::var_os("GIT_TERMINAL_PROMPT") {
        Some(choice) => command.env("GIT_TERMINAL_PROMPT", choice),
        None => command.env_remove("GIT_TERMINAL_PROMPT"),
    };
    #[cfg(windows)]
    std::os::windows::process::CommandExt::creation_flags(command, 0);
}

pub(super) fn end(process: &mut Child, may_prompt: bool) {
    platform::end_all(process, may_prompt);
    process.kill().ok();
    process.wait().ok();
}

#[cfg(unix)]
mod platform {
    use std::os::unix::process::CommandExt;
    use std::process::{Child, Command};
    use std::thread;
    use std::time::Duration;

    use rustix::process::{Pid, Signal, kill_process, kill_process_group, setsid};

    /// Time for Git to remove its lock files, those in a remote on this machine among them.
    const GRACE: Duration = Duration::from_millis(100);

    /// `ssh` and credential helpers open the terminal by name, which only a new session prevents.
    #[allow(unsafe_code)]
    pub(super) fn leave_terminal(command: &mut Command) {
        // SAFETY: `setsid` is one system call, which neither allocates nor locks.
        unsafe { command.pre_exec(|| Ok(setsid().map(drop)?)) };
    }

    pub(super) fn end_all(process: &mut Child, shares_our_group: bool) {
        let git = Pid::from_child(process);
        let members = if shares_our_group { with_descendants(git) } else { Vec::new() };
        let send = |signal| {
            if !shares_our_group {
                kill_process_group(git, signal).ok();
            }
            for &member in &members {
                kill_process(member, signal).ok();
            }
        };
        send(Signal::TERM);
        thread::sleep(GRACE);
        send(Signal::KILL);
    }

    fn with_descendants(root: Pid) -> Vec<Pid> {
        let listed = Command::new("ps").args(["-A", "-o", "pid=", "-o", "ppid="]).output();
        let listed = String::from_utf8(listed.map(|output| output.stdout).unwrap_or_default()).unwrap_or_default();
        let pair = |line: &str| {
            let mut ids = line.split_whitespace().map(|id| Pid::from_raw(id.parse().ok()?));
            ids.next()?.zip(ids.next()?)
        };
        let mut others: Vec<_> = listed.lines().filter_map(pair).collect();
        let mut family = vec![root];
        while let Some(place) = others.iter().position(|(_, parent)| family.contains(parent)) {
            family.push(others.swap_remove(place).0);
        }
        family
    }
}

#[cfg(not(unix))]
mod platform {
    use std::process::{Child, Command};

    /// Git has a console that nobody sees, so `ssh` must ask in a window or not at all.
    pub(super) fn leave_terminal(command: &mut Command) {
        command.env("SSH_ASKPASS_REQUIRE", "force");
    }

    pub(super) fn end_all(process: &mut Child, _: bool) {
        Command::new("taskkill").args(["/T", "/F", "/PID", &process.id().to_string()]).output().ok();
    }
}
