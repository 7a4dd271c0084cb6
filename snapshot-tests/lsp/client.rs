//! Stands in for an editor, and talks to the real binary.

use std::collections::{HashMap, VecDeque};
use std::io::BufReader;
use std::process::{Child, ChildStdout, Command, Stdio};

use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};

use crate::binary::{BINARY, TestDir};

pub const CURSOR: char = '‸';

pub struct Editor {
    pub dir: TestDir,
    server: Child,
    from_server: BufReader<ChildStdout>,
    /// Those that came while an answer was awaited.
    unread: VecDeque<Notification>,
    texts: HashMap<String, String>,
    /// Numbers both requests and versions.
    count: i32,
}

impl Editor {
    pub fn new() -> Editor {
        let dir = TestDir::new();
        let mut server = Command::new(BINARY)
            .arg("lsp")
            .env("HOME", dir.path().join(".home"))
            .env_remove("XDG_CACHE_HOME")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut editor = Editor {
            dir,
            from_server: BufReader::new(server.stdout.take().unwrap()),
            server,
            unread: VecDeque::new(),
            texts: HashMap::new(),
            count: 0,
        };
        let root = editor.uri("");
        editor.request("initialize", json!({"capabilities": {}, "rootUri": root}));
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        let folder = self.dir.path().canonicalize().unwrap();
        format!("file://{}/{name}", folder.display())
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn receive(&mut self) -> Message {
        let message = Message::read(&mut self.from_server).unwrap();
        message.expect("the server has ended")
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        self.send(Notification::new(method.into(), parameters).into());
    }

    pub fn try_request(&mut self, method: &str, parameters: Value) -> Result<Value, ResponseError> {
        self.count += 1;
        self.send(Request::new(self.count.into(), method.into(), parameters).into());
        loop {
            match self.receive() {
                Message::Response(response) => return response.response_result,
                Message::Notification(notification) => self.unread.push_back(notification),
                Message::Request(request) => panic!("the server asks {request:?}"),
            }
        }
    }

    pub fn request(&mut self, method: &str, parameters: Value) -> Value {
        self.try_request(method, parameters).unwrap()
    }

    /// Opens a document, or gives it another text, and returns the cursor's place as requests name it.
    pub fn type_in(&mut self, name: &str, marked: &str) -> Value {
        let text = marked.replace(CURSOR, "");
        let uri = self.uri(name);
        self.count += 1;
        if self.texts.insert(name.into(), text.clone()).is_some() {
            let document = json!({"uri": uri, "version": self.count});
            let change = json!({"textDocument": document, "contentChanges": [{"text": text}]});
            self.notify("textDocument/didChange", change);
        } else {
            let document = json!({"uri": uri, "languageId": "houserules", "version": self.count, "text": text});
            self.notify("textDocument/didOpen", json!({"textDocument": document}));
        }
        let before_cursor = marked.split(CURSOR).next().unwrap();
        json!({"textDocument": {"uri": uri}, "position": position_after(before_cursor)})
    }

    /// Types a text, and asks about the place of its cursor.
    pub fn ask(&mut self, method: &str, marked: &str) -> Value {
        let place = self.type_in("mine.rules", marked);
        self.request(&format!("textDocument/{method}"), place)
    }

    pub fn save(&mut self, name: &str) {
        self.dir.write(name, &self.texts[name]);
        let document = json!({"textDocument": {"uri": self.uri(name)}});
        self.notify("textDocument/didSave", document);
    }

    /// Waits until a document has diagnostics that are as wanted.
    pub fn diagnostics_when(&mut self, name: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let notification = match self.unread.pop_front() {
                Some(notification) => notification,
                None => match self.receive() {
                    Message::Notification(notification) => notification,
                    other => panic!("nothing was asked: {other:?}"),
                },
            };
            if notification.params["uri"] == self.uri(name) && is_wanted(&notification.params) {
                return notification.params["diagnostics"].clone();
            }
        }
    }

    /// Types a text, and waits for what is wrong with it.
    pub fn diagnostics(&mut self, name: &str, text: &str) -> Value {
        self.type_in(name, text);
        let version = self.count;
        self.diagnostics_when(name, |published| published["version"] == version)
    }

    pub fn exit_status(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        self.server.kill().ok();
        self.server.wait().ok();
    }
}

/// The protocol also counts a lone CR as the end of a line.
fn position_after(text: &str) -> Value {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let last_line = text.rsplit('\n').next().unwrap();
    json!({"line": text.matches('\n').count(), "character": last_line.encode_utf16().count()})
}

fn offset_of(position: &Value, text: &str) -> usize {
    let mut offsets = (0..=text.len()).filter(|&offset| text.is_char_boundary(offset));
    let found = offsets.find(|&offset| position_after(&text[..offset]) == *position);
    found.unwrap_or_else(|| panic!("{position} is not in the text"))
}

/// The stretch of a text that a range names.
pub fn stretch<'t>(range: &Value, text: &'t str) -> &'t str {
    &text[offset_of(&range["start"], text)..offset_of(&range["end"], text)]
}

/// A text after some edits, which are in order.
pub fn edited(text: &str, edits: &Value) -> String {
    let mut result = text.to_string();
    for edit in edits.as_array().unwrap().iter().rev() {
        let start = offset_of(&edit["range"]["start"], text);
        let end = offset_of(&edit["range"]["end"], text);
        result.replace_range(start..end, edit["newText"].as_str().unwrap());
    }
    result
}

/// One field of each item of a list.
pub fn each<'v>(field: &str, list: &'v Value) -> Vec<&'v str> {
    let items = list.as_array().unwrap_or_else(|| panic!("{list}"));
    items
        .iter()
        .map(|item| item[field].as_str().unwrap())
        .collect()
}
