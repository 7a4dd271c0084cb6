//! Lines of input from a pipe.

use std::io::{self, BufRead};

use encoding_rs::{Decoder, UTF_8};
use houserules::limits;

use super::lines::Line;

/// Standard input as lines of text.
///
/// A reader that peeks for a BOM would wait for three bytes, and so would hang a program whose
/// first line is `4`. The decoder itself follows a BOM without waiting.
pub struct Pipe {
    decoder: Decoder,
    has_ended: bool,
    /// What has been decoded, but not yet given out.
    ahead: String,
}

impl Pipe {
    pub fn new() -> Pipe {
        Pipe {
            decoder: UTF_8.new_decoder(),
            has_ended: false,
            ahead: String::new(),
        }
    }

    /// Puts a line back, to be read again.
    pub fn unread(&mut self, line: String) {
        self.ahead.insert_str(0, &(line + "\n"));
    }

    pub fn line(&mut self) -> io::Result<Line> {
        while !self.has_ended && !self.ahead.contains('\n') {
            self.decode_more()?;
        }
        let Some(line) = self.ahead.split_inclusive('\n').next() else {
            return Ok(Line::End);
        };
        let text = line.trim_end_matches(['\r', '\n']).to_owned();
        self.ahead.drain(..line.len());
        Ok(Line::Text(text))
    }

    fn decode_more(&mut self) -> io::Result<()> {
        // Of a line that is too long, only enough is kept to tell that it is.
        let enough = char::MAX_LEN_UTF8 * (limits::LINE_CHARACTERS + 2);
        self.ahead.truncate(self.ahead.floor_char_boundary(enough));

        let mut stdin = io::stdin().lock();
        let bytes = stdin.fill_buf()?;
        self.has_ended = bytes.is_empty();
        let room = self.decoder.max_utf8_buffer_length(bytes.len());
        self.ahead.reserve(room.ok_or(io::ErrorKind::OutOfMemory)?);
        let (_, read, _) = self
            .decoder
            .decode_to_string(bytes, &mut self.ahead, self.has_ended);
        stdin.consume(read);
        Ok(())
    }
}
