//! JSON text to the writer, in one pass and without building values.
//!
//! Most of any input is canonical already, so the parser only checks it, and copies it in long runs. A run ends at
//! whitespace, at an escape or number that must be written another way, and where an object closes.

use hephkit_core::json::{self, SyntaxError, SyntaxKind};

use super::{CanonicalError, ErrorKind, Writer, number};

/// The offset after what was read.
type End = Result<usize, CanonicalError>;

pub(super) fn document(writer: &mut Writer, input: &[u8]) -> Result<(), CanonicalError> {
    let source = json::utf8(input).map_err(|error| CanonicalError::syntax(input, error))?;
    let mut parser = Parser { writer, source, run_start: 0 };
    let end = parser.value(0)?;
    let (end, _) = parser.token(end);
    if end < input.len() {
        return Err(parser.expected(end, SyntaxKind::TrailingText));
    }
    parser.end_run(end, end);
    Ok(())
}

struct Parser<'a> {
    writer: &'a mut Writer,
    source: &'a str,
    /// The input from here on has not been written yet.
    run_start: usize,
}

impl<'a> Parser<'a> {
    #[inline(always)]
    fn value(&mut self, at: usize) -> End {
        let (at, first) = self.token(at);
        match first {
            b'"' => self.string(at),
            b'-' | b'0'..=b'9' => self.number(at),
            b'{' => self.object(at),
            b'[' => self.array(at),
            b't' => self.lexed(json::literal(self.input(), at, "true")),
            b'f' => self.lexed(json::literal(self.input(), at, "false")),
            _ => self.lexed(json::literal(self.input(), at, "null")),
        }
    }

    fn array(&mut self, open: usize) -> End {
        self.writer.enter().map_err(|kind| self.refuse(open, kind))?;
        let (mut at, mut next) = self.token(open + 1);
        while next != b']' {
            let end = self.value(at)?;
            (at, next) = self.token(end);
            match next {
                b',' => at += 1,
                b']' => {}
                _ => return Err(self.expected(at, SyntaxKind::ExpectedCommaOrBracket)),
            }
        }
        self.writer.leave();
        Ok(at + 1)
    }

    fn object(&mut self, open: usize) -> End {
        let object = self.writer.open_object().map_err(|kind| self.refuse(open, kind))?;
        let (mut at, mut next) = self.token(open + 1);
        while next != b'}' {
            let end = self.member(at)?;
            (at, next) = self.token(end);
            match next {
                b',' => at += 1,
                b'}' => {}
                _ => return Err(self.expected(at, SyntaxKind::ExpectedCommaOrBrace)),
            }
        }
        self.end_run(at + 1, at + 1);
        match self.writer.close_object(object) {
            Ok(()) => Ok(at + 1),
            Err(repeated) => Err(self.refuse(self.find_member(open, repeated.index)?, ErrorKind::RepeatedName)),
        }
    }

    #[inline(always)]
    fn member(&mut self, at: usize) -> End {
        let (name, first) = self.token(at);
        if first != b'"' {
            return Err(self.expected(name, SyntaxKind::ExpectedName));
        }
        let start = self.written_offset(name);
        let name_end = self.string(name)?;
        let (colon, separator) = self.token(name_end);
        if separator != b':' {
            return Err(self.expected(colon, SyntaxKind::ExpectedColon));
        }
        let end = self.value(colon + 1)?;
        self.writer.member(start..self.written_offset(end)).map_err(|kind| self.refuse(name, kind))?;
        Ok(end)
    }

    /// Finds a member of a well-formed object by reading it again, which spares valid input a list of offsets.
    #[cold]
    fn find_member(&self, open: usize, index: usize) -> End {
        let mut parser = Parser { writer: &mut Writer::for_input(0), source: self.source, run_start: open };
        let mut separator = open;
        for _ in 0..index {
            let end = parser.member(separator + 1)?;
            separator = parser.token(end).0;
        }
        Ok(parser.token(separator + 1).0)
    }

    #[inline(always)]
    fn string(&mut self, open: usize) -> End {
        let stop = json::plain_end(self.input(), open + 1);
        if self.byte(stop) == b'"' { Ok(stop + 1) } else { self.escaped_string(stop) }
    }

    fn escaped_string(&mut self, mut stop: usize) -> End {
        let mut specials = json::Specials::new(self.input(), stop);
        while self.byte(stop) == b'\\' {
            let (character, end) = self.lexed(json::escape(self.input(), stop))?;
            // The other short escapes are the canonical ones.
            if end - stop > 2 {
                self.end_short_run(stop, end);
                self.writer.character(character);
            } else if character == '/' {
                self.end_short_run(stop, stop + 1);
            }
            stop = specials.next_from(end);
        }
        if self.byte(stop) == b'"' { Ok(stop + 1) } else { Err(self.expected(stop, SyntaxKind::ControlCharacter)) }
    }

    #[inline]
    fn number(&mut self, start: usize) -> End {
        let token = self.lexed(json::number(self.input(), start))?;
        match number::keep(self.input(), start, token) {
            Some(kept) if kept.end == token.end => {}
            Some(kept) => {
                self.end_run(kept.end, token.end);
                kept.write_rest(&mut self.writer.text);
            }
            None => {
                self.end_run(start, token.end);
                number::write_literal(&mut self.writer.text, &self.source[start..token.end], token)
                    .map_err(|kind| self.refuse(start, kind))?;
            }
        }
        Ok(token.end)
    }

    /// Drops whitespace, and gives the offset and first byte of the next token.
    #[inline(always)]
    fn token(&mut self, at: usize) -> (usize, u8) {
        match self.byte(at) {
            first @ b'!'.. => (at, first),
            _ => self.token_after_whitespace(at),
        }
    }

    fn token_after_whitespace(&mut self, at: usize) -> (usize, u8) {
        let start = json::skip_whitespace(self.input(), at);
        if start > at {
            self.end_run(at, start);
        }
        (start, self.byte(start))
    }

    /// Writes the input up to `end`, and leaves out what lies between there and `next`.
    #[inline]
    fn end_run(&mut self, end: usize, next: usize) {
        self.writer.raw(&self.input()[self.run_start..end]);
        self.run_start = next;
    }

    /// [`end_run`](Self::end_run), for a run that is likely to be a few bytes long.
    #[inline(always)]
    fn end_short_run(&mut self, end: usize, next: usize) {
        let length = end - self.run_start;
        match self.input()[self.run_start..].first_chunk::<32>() {
            Some(block) if length <= block.len() => {
                self.writer.raw_start(block, length);
                self.run_start = next;
            }
            _ => self.end_run(end, next),
        }
    }

    /// Where the input at `at` will be in the written text.
    #[inline]
    fn written_offset(&self, at: usize) -> usize {
        self.writer.text.len() + (at - self.run_start)
    }

    /// Past the end this is NUL, which is as wrong as the end wherever a byte is expected.
    #[inline]
    fn byte(&self, at: usize) -> u8 {
        self.input().get(at).copied().unwrap_or(0)
    }

    #[inline]
    fn input(&self) -> &'a [u8] {
        self.source.as_bytes()
    }

    #[inline]
    fn lexed<T>(&self, token: Result<T, SyntaxError>) -> Result<T, CanonicalError> {
        token.map_err(|error| CanonicalError::syntax(self.input(), error))
    }

    #[cold]
    fn expected(&self, at: usize, kind: SyntaxKind) -> CanonicalError {
        CanonicalError::syntax(self.input(), SyntaxError::new(self.input(), at, kind))
    }

    #[cold]
    fn refuse(&self, at: usize, kind: ErrorKind) -> CanonicalError {
        CanonicalError::at(self.input(), at, kind)
    }
}
