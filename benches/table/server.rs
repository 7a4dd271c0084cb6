//! The real server, on loopback, with its database on the disk that holds the build.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const OURS: &str = env!("CARGO_BIN_EXE_houserules");

/// A game whose first player has won the first deal, and must add a rule.
const QUICK_DEAL: &str =
    "use bartok\nreplace def hand_size(player) = if round == 1 { 1 } else { 5 }\n";
const TO_THE_RULE: [&str; 9] = [
    "quick.rules",
    "--humans",
    "all",
    "--set",
    "dealer=p4",
    "--stack",
    "Qd 2c 3c 4c Qc",
    "--moves",
    "Qd",
];

pub struct Server {
    folder: TempDir,
    process: Child,
    host: String,
    /// The link of the player who must add a rule.
    winner: String,
}

impl Server {
    pub fn start() -> Server {
        let folder = TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).expect("a folder");
        fs::write(folder.path().join("quick.rules"), QUICK_DEAL).expect("a file");
        let (process, links) = spawn(&folder, "0", &TO_THE_RULE);
        let link = |value: &Value| value.as_str().expect("a link").to_string();
        Server {
            host: link(&links["host"]),
            winner: link(&links["seats"]["p1"]),
            folder,
            process,
        }
    }

    pub fn restart(&mut self) {
        self.kill();
        let (address, _) = split_link(&self.host);
        let port = address.trim_start_matches("127.0.0.1:");
        (self.process, _) = spawn(&self.folder, port, &[]);
    }

    fn kill(&mut self) {
        self.process.kill().expect("the server should be running");
        self.process.wait().expect("the server should end");
    }

    /// Sends the host's form, and gives the links of the new table's seats.
    pub fn open_table(&self, form: &str) -> Vec<String> {
        let answer = request("POST", &format!("{}/tables", self.host), form);
        let answer: Value = serde_json::from_str(&answer).expect("JSON");
        let (address, _) = split_link(&self.host);
        let path = answer["go"].as_str().expect("the table's page");
        let page = request("GET", &format!("http://{address}{path}"), "");
        let values = page.split('"').filter(|value| value.contains("/seat/"));
        values.map(String::from).collect()
    }

    /// Has a rule judged that must not be taken.
    pub fn have_refused(&self, rule: &str) {
        let answer = request("POST", &format!("{}/line", self.winner), rule);
        assert!(answer.contains("\"diagnostics\""), "{answer}");
    }

    pub fn peak_megabytes(&self) -> Option<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        let line = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:"))?;
        let kibibytes: u64 = line.trim().trim_end_matches(" kB").parse().ok()?;
        Some(kibibytes * 1024 / 1_000_000)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

fn spawn(folder: &TempDir, port: &str, game: &[&str]) -> (Child, Value) {
    let mut command = Command::new(OURS);
    command
        .args(["serve", "--json", "--data", "data", "--port", port])
        .args(game);
    command.current_dir(folder.path()).stdout(Stdio::piped());
    let mut process = command.spawn().expect("the server should start");
    let mut line = String::new();
    let output = process.stdout.take().expect("its output");
    BufReader::new(output)
        .read_line(&mut line)
        .expect("its links");
    (process, serde_json::from_str(&line).expect("JSON"))
}

/// The address and the path of a link.
pub fn split_link(link: &str) -> (&str, &str) {
    let rest = link.trim_start_matches("http://");
    rest.split_at(rest.find('/').expect("a path"))
}

fn request(method: &str, link: &str, body: &str) -> String {
    let (address, path) = split_link(link);
    let mut stream = TcpStream::connect(address).expect("a connection");
    let length = body.len();
    let head = format!("Host: {address}\r\nConnection: close\r\nContent-Length: {length}");
    let request = format!("{method} {path} HTTP/1.1\r\n{head}\r\n\r\n{body}");
    stream.write_all(request.as_bytes()).expect("a request");
    let mut response = String::new();
    stream.read_to_string(&mut response).expect("a response");
    let (_, body) = response.split_once("\r\n\r\n").expect("a body");
    body.into()
}
