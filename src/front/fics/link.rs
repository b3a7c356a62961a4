//! One connection to the server: a socket, or the pipes of a program such as timeseal.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream, ToSocketAddrs};
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Context;
use crossbeam::channel::{self, Receiver, Sender};

use super::config::Config;
use super::password;
use crate::process::Child;

const SOCKET_TIMEOUT: Duration = Duration::from_secs(15);
const LOGOUT_TIMEOUT: Duration = Duration::from_secs(2);
/// How many reads may wait for the bot. A flood beyond that is left with the sender.
const BACKLOG: usize = 16;

/// The bytes of each read, and at last the reason why there are no more.
type Reads = Sender<io::Result<Vec<u8>>>;

/// Dropping it hangs up.
pub struct Link {
    pub reads: Receiver<io::Result<Vec<u8>>>,
    transport: Transport,
}

enum Transport {
    /// Empty while the reading thread connects.
    Socket(Arc<OnceLock<TcpStream>>),
    Helper(Child),
}

impl Link {
    /// Returns at once; a server that cannot be reached shows as a failed read.
    pub fn open(config: &Config) -> anyhow::Result<Self> {
        let (sender, reads) = channel::bounded(BACKLOG);
        let transport = match &config.via {
            Some(program) => start_helper(program, config, sender)?,
            None => start_socket((config.host.clone(), config.port), sender),
        };
        Ok(Self { reads, transport })
    }

    pub fn send(&mut self, line: &str) -> io::Result<()> {
        let line = format!("{line}\n");
        let sent = match &mut self.transport {
            Transport::Socket(socket) => socket.get().map(|mut socket| socket.write_all(line.as_bytes())),
            Transport::Helper(child) => Some(child.input.write_all(line.as_bytes())),
        };
        sent.unwrap_or_else(|| Err(io::ErrorKind::NotConnected.into()))
    }

    /// Gives the server a moment to read our last words and hang up.
    pub fn linger(self) {
        let deadline = Instant::now() + LOGOUT_TIMEOUT;
        while Instant::now() < deadline && matches!(self.reads.recv_deadline(deadline), Ok(Ok(_))) {}
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        if let Transport::Socket(socket) = &self.transport {
            // An error means that the other end is gone already.
            drop(socket.get().map(|socket| socket.shutdown(Shutdown::Both)));
        }
    }
}

fn start_socket(address: (String, u16), reads: Reads) -> Transport {
    let socket = Arc::new(OnceLock::new());
    let shared = Arc::clone(&socket);
    thread::spawn(move || match connect(&address) {
        Ok(stream) => forward(shared.get_or_init(|| stream), &reads),
        Err(error) => drop(reads.send(Err(error))),
    });
    Transport::Socket(socket)
}

fn connect(address: &(String, u16)) -> io::Result<TcpStream> {
    let mut attempt = Err(io::Error::other("the host has no address"));
    for address in address.to_socket_addrs()? {
        attempt = attempt.or_else(|_| TcpStream::connect_timeout(&address, SOCKET_TIMEOUT));
    }
    let stream = attempt?;
    stream.set_nodelay(true)?;
    stream.set_write_timeout(Some(SOCKET_TIMEOUT))?;
    Ok(stream)
}

fn start_helper(program: &Path, config: &Config, reads: Reads) -> anyhow::Result<Transport> {
    let mut command = Command::new(program);
    command.arg(&config.host).arg(config.port.to_string()).env_remove(password::VARIABLE);
    let (child, output) =
        Child::spawn(command).with_context(|| format!("cannot start {}", program.display()))?;
    thread::spawn(move || forward(output, &reads));
    Ok(Transport::Helper(child))
}

fn forward(mut source: impl Read, reads: &Reads) {
    let mut buffer = [0; 8192];
    loop {
        let read = match source.read(&mut buffer) {
            Ok(0) => Err(io::Error::other("the server hung up")),
            Ok(count) => Ok(buffer[..count].to_vec()),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => Err(error),
        };
        let is_last = read.is_err();
        if reads.send(read).is_err() || is_last {
            return;
        }
    }
}
