//! A running `bratec study`, asked as its page asks it. The benchmark uses this too.

#![allow(dead_code, reason = "each program uses its own part")]

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use ureq::Agent;

pub const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1";
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Study {
    pub process: Child,
    pub address: String,
    /// It stands in for both chess sites, so that no test can reach the real ones.
    pub sites: TcpListener,
    agent: Agent,
}

pub fn command(folder: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_bratec"));
    command.arg("study").arg("--data").arg(folder);
    command
}

impl Study {
    /// With searches that are quick, and repeat exactly.
    pub fn quick(folder: &Path) -> Self {
        Self::start(command(folder).args(["--nodes", "2000", "--option", "Hash=1", "--jobs", "1"]))
    }

    pub fn start(command: &mut Command) -> Self {
        let sites = TcpListener::bind("127.0.0.1:0").unwrap();
        let mock = format!("http://{}", sites.local_addr().unwrap());
        command.args(["--no-open", "--lichess-url", &mock, "--chess-com-url", &mock]).env("NO_PROXY", "*");
        let mut process = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address = BufReader::new(process.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let config =
            Agent::config_builder().proxy(None).http_status_as_error(false).timeout_global(Some(PATIENCE));
        Self { process, address, sites, agent: config.build().new_agent() }
    }

    pub fn get(&self, path: &str) -> String {
        self.agent.get(format!("{}{path}", self.address)).call().unwrap().body_mut().read_to_string().unwrap()
    }

    /// The answer, or the words of the refusal.
    pub fn send(&self, name: &str, body: impl AsRef<[u8]>) -> Result<Value, String> {
        let request = self.agent.post(format!("{}api/{name}", self.address)).content_type("application/json");
        let mut response = request.send(body.as_ref()).unwrap();
        let text = response.body_mut().read_to_string().unwrap();
        if response.status().is_success() { Ok(serde_json::from_str(&text).unwrap()) } else { Err(text) }
    }

    pub fn ask(&self, name: &str, question: Value) -> Value {
        self.send(name, question.to_string()).unwrap()
    }

    pub fn refusal(&self, name: &str, question: Value) -> String {
        self.send(name, question.to_string()).unwrap_err()
    }

    /// The events on a position, as they come. To drop them calls the searches off.
    pub fn look(&self, fen: &str, moves: &[&str]) -> impl Iterator<Item = Value> + use<> {
        let path = json!({ "fen": fen, "moves": moves });
        let question = json!({ "path": path, "side": "white", "wants_lines": true, "wants_verdict": true });
        let request = self.agent.post(format!("{}api/look", self.address)).content_type("application/json");
        let lines =
            BufReader::new(request.send(question.to_string()).unwrap().into_body().into_reader()).lines();
        lines.filter_map(|line| serde_json::from_str(line.unwrap().strip_prefix("data:")?).ok())
    }

    pub fn games(&self, filter: Value) -> Vec<Value> {
        self.ask("games", json!({ "filter": filter, "most": 1000 }))["games"].as_array().unwrap().clone()
    }

    pub fn await_reviews(&self) {
        let start = Instant::now();
        while self.games(json!({})).iter().any(|game| game["is_reviewed"] == false) {
            assert!(start.elapsed() < PATIENCE, "the reviews do not end");
            thread::sleep(Duration::from_millis(20));
        }
    }

    /// Such as `status`.
    #[cfg(target_os = "linux")]
    pub fn proc_file(&self, name: &str) -> String {
        std::fs::read_to_string(format!("/proc/{}/{name}", self.process.id())).unwrap()
    }
}

impl Drop for Study {
    /// Without warning, as a crash would.
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
