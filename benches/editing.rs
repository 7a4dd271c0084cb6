//! Types into the largest bundled game through the language server: `cargo bench --bench editing`.
//!
//! It prints how long diagnostics take to follow an edit, and the server's memory, which is known
//! only on Linux. Each edit waits for its diagnostics. By turns, an edit leaves the last rule half typed,
//! or leaves the file whole and so has all of it compiled.

use std::fs;
use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

const OURS: &str = env!("CARGO_BIN_EXE_houserules");
const GAME: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/rules/bastardo/objective.rules"
);
const EDITS: usize = 10_000;
const EDITS_IN_A_ROW: usize = 2_000;
const TYPED: &str =
    r#"rule greed "Take a Rook and you win." { after take if piece is Rook { win taker } }"#;

struct Editor {
    server: Child,
    from_server: BufReader<ChildStdout>,
    uri: String,
    version: usize,
}

impl Editor {
    fn opening(text: &str) -> Editor {
        let mut command = Command::new(OURS);
        command
            .arg("lsp")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let mut editor = Editor {
            from_server: BufReader::new(server.stdout.take().unwrap()),
            server,
            uri: format!("file://{GAME}"),
            version: 0,
        };
        editor
            .send(Request::new(0.into(), "initialize".into(), json!({"capabilities": {}})).into());
        editor.notify("initialized", json!({}));
        let document = json!({"uri": editor.uri, "languageId": "", "version": 0, "text": text});
        editor.notify("textDocument/didOpen", json!({"textDocument": document}));
        assert_eq!(editor.diagnostics(), json!([]));
        editor
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn notify(&mut self, method: &str, parameters: Value) {
        self.send(Notification::new(method.into(), parameters).into());
    }

    fn diagnostics(&mut self) -> Value {
        loop {
            let message = Message::read(&mut self.from_server).unwrap().unwrap();
            if let Message::Notification(published) = message
                && published.params["version"] == self.version
            {
                return published.params["diagnostics"].clone();
            }
        }
    }

    fn time_edit(&mut self, text: &str) -> Duration {
        self.version += 1;
        let document = json!({"uri": self.uri, "version": self.version});
        let change = json!({"textDocument": document, "contentChanges": [{"text": text}]});
        let started = Instant::now();
        self.notify("textDocument/didChange", change);
        self.diagnostics();
        started.elapsed()
    }

    fn memory(&self) -> String {
        let status = fs::read_to_string(format!("/proc/{}/status", self.server.id()));
        let status = status.unwrap_or_default();
        let size = status.lines().find_map(|line| line.strip_prefix("VmRSS:"));
        size.unwrap_or("unknown").trim().into()
    }
}

fn summary(times: &mut [Duration]) -> String {
    times.sort();
    let percentile = |percent: usize| times[times.len() * percent / 100];
    format!("median {:.1?}, 99% {:.1?}", percentile(50), percentile(99))
}

fn main() {
    let game = fs::read_to_string(GAME).unwrap();
    let mut editor = Editor::opening(&game);
    let mut whole = Vec::new();
    let mut half_typed = Vec::new();
    for number in 1..=EDITS / 2 {
        let typed = &TYPED[..1 + number % (TYPED.len() - 1)];
        half_typed.push(editor.time_edit(&format!("{game}{typed}")));
        whole.push(editor.time_edit(&format!("{game}{TYPED}\ndef typed = {number}\n")));
        if editor.version.is_multiple_of(EDITS_IN_A_ROW) {
            println!("after {} edits: {}", editor.version, editor.memory());
        }
    }
    println!("whole: {}", summary(&mut whole));
    println!("half typed: {}", summary(&mut half_typed));
    editor.server.kill().unwrap();
    editor.server.wait().unwrap();
}
