//! A child process together with all that it starts, as a wrapper script starts an engine.

use std::io;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use process_wrap::std::{ChildWrapper, CommandWrap};

use super::signals;

type Group = Mutex<Box<dyn ChildWrapper>>;

static RUNNING: Mutex<Vec<Weak<Group>>> = Mutex::new(Vec::new());

/// Dropping it kills the whole process group. Ctrl-C does not reach the group, so that we decide whether a
/// search or a game may finish.
pub struct Child {
    pub input: ChildStdin,
    group: Arc<Group>,
}

impl Child {
    /// Starts the command with pipes for its input and output.
    pub fn spawn(mut command: Command) -> io::Result<(Self, ChildStdout)> {
        signals::watch()?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut running = RUNNING.lock();
        let mut child = in_own_group(command).spawn()?;
        let (input, output) = child.stdin().take().zip(child.stdout().take()).expect("both were piped");
        let group = Arc::new(Mutex::new(child));
        running.retain(|group| group.strong_count() > 0);
        running.push(Arc::downgrade(&group));
        Ok((Self { input, group }, output))
    }

    pub fn id(&self) -> u32 {
        self.group.lock().id()
    }

    /// Its standard error, if the command has asked for a pipe.
    pub fn take_errors(&mut self) -> Option<ChildStderr> {
        self.group.lock().stderr().take()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // An error means that the group is gone already, and then only its leader is left to reap.
        let mut group = self.group.lock();
        let _ = (group.start_kill(), group.wait());
    }
}

/// Kills every child and lets no other start, since this process is about to end.
pub(super) fn kill_all() {
    let running = RUNNING.lock();
    for group in running.iter().filter_map(Weak::upgrade) {
        let _ = group.lock().start_kill();
    }
    std::mem::forget(running);
}

fn in_own_group(command: Command) -> CommandWrap {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    {
        use process_wrap::std::{CreationFlags, JobObject, KillOnDrop};
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        command.wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(KillOnDrop).wrap(JobObject);
    }
    command
}
