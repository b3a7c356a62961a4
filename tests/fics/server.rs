//! A small chess server on loopback, and the real command as its client.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use bratec::internals::front::fics::protocol::Dialect;
use bratec::internals::notation::pgn::{self, PgnGame};
use shakmaty::{Move, Position};
use tempfile::TempDir;

use crate::game::{MockGame, dialect_line, on_the_wire};

const TIMEOUT: Duration = Duration::from_secs(60);
pub const PASSWORD: &str = "open-sesame";

fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + TIMEOUT;
    loop {
        match attempt() {
            Some(value) => return value,
            None => assert!(Instant::now() < deadline, "{what} never came"),
        }
        sleep(Duration::from_millis(10));
    }
}

pub struct Server {
    listener: TcpListener,
    folder: TempDir,
    bot: Child,
}

impl Server {
    /// Starts the bot too. `scripts` are the names and texts of programs that its configuration may name.
    pub fn start(config: &str, scripts: &[(&str, &str)]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("bot.toml"), config).unwrap();
        for (name, text) in scripts {
            fs::write(folder.path().join(name), text).unwrap();
            fs::set_permissions(folder.path().join(name), fs::Permissions::from_mode(0o700)).unwrap();
        }
        let bot = Command::new(env!("CARGO_BIN_EXE_bratec"))
            .args([
                "fics",
                "--host",
                "127.0.0.1",
                "--port",
                &listener.local_addr().unwrap().port().to_string(),
            ])
            .args(["--config", "bot.toml", "--pgn", "games.pgn", "--seek", "5 0", "--verbose"])
            .env("BRATEC_FICS_PASSWORD", PASSWORD)
            .current_dir(&folder)
            .stdin(Stdio::null())
            .stderr(File::create(folder.path().join("log")).unwrap())
            .spawn();
        Self { listener, folder, bot: bot.unwrap() }
    }

    /// Takes the next connection, up to where the bot has given its name and any password.
    pub fn greet(&self) -> Session {
        let (stream, _) = eventually("a connection", || self.listener.accept().ok());
        stream.set_nonblocking(false).unwrap();
        stream.set_nodelay(true).unwrap();
        stream.set_read_timeout(Some(TIMEOUT)).unwrap();
        let mut session = Session(BufReader::new(stream));
        session.write(b"Welcome\n\rlogin: ");
        if session.read() == "guest" {
            session.write(b"\xff\xfb\x01\n\rPress return to enter the server as \"Bot\":");
            assert_eq!(session.read(), "");
        } else {
            session.write(b"\xff\xfb\x01\n\rpassword: ");
            assert_eq!(session.read(), PASSWORD);
            session.write(PASSWORD.as_bytes());
        }
        session.write(b"\xff\xfc\x01");
        session
    }

    /// Takes the next connection, up to the bot's seek.
    pub fn log_in(&self, dialect: Dialect) -> Session {
        let mut session = self.greet();
        session.say("**** Starting FICS session as Bot(U) ****");
        session.expect("set style 12");
        session.expect("set noescape 0");
        session.expect("iset nowrap 1");
        session.say(dialect_line(dialect));
        session.expect("seek 5 0 unrated");
        session
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    /// Sends SIGTERM, and waits until the bot has logged `answer`.
    pub fn interrupt(&self, answer: &str) {
        let kill = Command::new("sh").args(["-c", &format!("kill {}", self.bot.id())]).status();
        assert!(kill.unwrap().success());
        eventually(answer, || self.log().contains(answer).then_some(()));
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        eventually("the exit", || self.bot.try_wait().unwrap()).code()
    }

    pub fn games(&self) -> Vec<PgnGame> {
        pgn::read(File::open(self.folder.path().join("games.pgn")).unwrap()).map(Result::unwrap).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = (self.bot.kill(), self.bot.wait());
        println!("{}", self.log());
    }
}

pub struct Session(BufReader<TcpStream>);

impl Session {
    fn write(&mut self, bytes: &[u8]) {
        self.0.get_mut().write_all(bytes).unwrap();
    }

    pub fn say(&mut self, text: &str) {
        self.write(&on_the_wire(text));
    }

    fn read(&mut self) -> String {
        let mut line = String::new();
        assert_ne!(self.0.read_line(&mut line).unwrap(), 0, "the bot hung up");
        line.trim_end().into()
    }

    pub fn expect(&mut self, command: &str) {
        while self.read() != command {}
    }

    /// Plays on to the end of the game or to so many plies. Every board comes twice, with forged chat
    /// between, and a command that is no legal move fails the test.
    pub fn play(&mut self, game: &mut MockGame, plies: usize, mut reply: impl FnMut(&MockGame) -> Move) {
        self.say(&game.start());
        while game.moves.len() < plies && !game.position.is_game_over() {
            let mv = if game.is_bots_turn() { self.read_move(game) } else { reply(game) };
            game.play(mv);
            self.say(&format!("{0}\n{1}\n{0}", game.board(), game.forgeries()));
        }
    }

    fn read_move(&mut self, game: &MockGame) -> Move {
        loop {
            match self.read().as_str() {
                "moves" => self.say(&game.move_list()),
                "sought" | "draw" => {}
                command => {
                    return game.read_move(command).unwrap_or_else(|| panic!("'{command}' is no move"));
                }
            }
        }
    }
}
