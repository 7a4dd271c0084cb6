//! Lines of input from a pipe.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::mem;

use encoding_rs::{Decoder, DecoderResult, UTF_8};
use houserules::{Error, limits};

use super::lines::Line;
use crate::cli::output::Failure;

/// Of a line that is too long, only this many bytes are kept, which is enough to tell that it is.
const MOST_BYTES_KEPT: usize = char::MAX_LEN_UTF8 * (limits::LINE_CHARACTERS + 2);

/// Standard input as lines of text.
///
/// A reader that peeks for a BOM would wait for three bytes, and so would hang a program whose
/// first line is `4`. The decoder itself follows a BOM without waiting.
pub struct Pipe {
    decoder: Decoder,
    has_ended: bool,
    /// The whole lines that have not yet been given out, or why they are refused.
    ahead: VecDeque<Result<String, Error>>,
    /// The start of the line after those.
    partial: String,
    is_partial_malformed: bool,
    line_count: usize,
}

impl Pipe {
    pub fn new() -> Pipe {
        Pipe {
            decoder: UTF_8.new_decoder(),
            has_ended: false,
            ahead: VecDeque::new(),
            partial: String::new(),
            is_partial_malformed: false,
            line_count: 0,
        }
    }

    /// Puts a line back, to be read again.
    pub fn unread(&mut self, line: String) {
        self.ahead.push_front(Ok(line));
    }

    /// A line that is not text is a `Failure::Game`, after which the next can still be read.
    pub fn line(&mut self) -> Result<Line, Failure> {
        while !self.has_ended && self.ahead.is_empty() {
            self.decode_more()?;
        }
        match self.ahead.pop_front() {
            Some(line) => Ok(Line::Text(line?)),
            None => Ok(Line::End),
        }
    }

    /// Decodes what has come, up to the first bytes that are malformed.
    fn decode_more(&mut self) -> io::Result<()> {
        let mut stdin = io::stdin().lock();
        let bytes = stdin.fill_buf()?;
        let is_last = bytes.is_empty();
        let room = self.decoder.max_utf8_buffer_length(bytes.len());
        let mut text = String::with_capacity(room.ok_or(io::ErrorKind::OutOfMemory)?);
        let (result, read) = self
            .decoder
            .decode_to_string_without_replacement(bytes, &mut text, is_last);
        stdin.consume(read);

        self.add(&text);
        if let DecoderResult::Malformed(..) = result {
            self.is_partial_malformed = true;
        }
        if is_last {
            self.has_ended = true;
            if self.is_partial_malformed || !self.partial.is_empty() {
                self.end_line();
            }
        }
        Ok(())
    }

    fn add(&mut self, text: &str) {
        for piece in text.split_inclusive('\n') {
            if self.partial.len() < MOST_BYTES_KEPT {
                self.partial += piece;
            }
            if piece.ends_with('\n') {
                self.end_line();
            }
        }
    }

    fn end_line(&mut self) {
        self.line_count += 1;
        let text = mem::take(&mut self.partial);
        let line = if mem::take(&mut self.is_partial_malformed) {
            Err(self.refusal())
        } else {
            Ok(text.trim_end_matches(['\r', '\n']).into())
        };
        self.ahead.push_back(line);
    }

    fn refusal(&self) -> Error {
        let number = self.line_count;
        let encoding = self.decoder.encoding().name();
        let error = Error::of_input(format!("line {number} of the input is not {encoding} text"));
        error.with_hint("save the script as UTF-8")
    }
}
