//! CQL text to tokens.

use super::{CqlFault, CqlProblem};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Token<'a> {
    /// A keyword, an unquoted name or a number.
    Word(&'a str),
    /// `'text'` or `$$text$$`.
    Text(String),
    /// `"Name"`.
    QuotedName(String),
    Symbol(char),
    End,
}

impl Token<'_> {
    pub fn is(&self, keyword: &str) -> bool {
        matches!(self, Self::Word(word) if word.eq_ignore_ascii_case(keyword))
    }
}

#[derive(Clone)]
pub(super) struct Lexer<'a> {
    rest: &'a str,
    /// The line where the last token ends.
    pub line: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text, line: 1 }
    }

    pub fn next(&mut self) -> Result<Token<'a>, CqlFault> {
        self.skip_blanks()?;
        if self.rest.starts_with('\'') {
            self.quoted("'").map(Token::Text)
        } else if self.rest.starts_with('"') {
            self.quoted("\"").map(Token::QuotedName)
        } else if self.rest.starts_with("$$") {
            self.enclosed("$$", "$$").map(|text| Token::Text(text.into()))
        } else {
            self.next_outside_statement()
        }
    }

    /// Between statements cqlsh prints prose, in which an apostrophe opens no string.
    pub fn next_outside_statement(&mut self) -> Result<Token<'a>, CqlFault> {
        self.skip_blanks()?;
        let in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
        Ok(match self.rest.chars().next() {
            None => Token::End,
            Some(first) if in_word(first) => Token::Word(self.take_while(in_word)),
            Some(symbol) => {
                self.take(symbol.len_utf8());
                Token::Symbol(symbol)
            }
        })
    }

    pub fn fault(&self, problem: CqlProblem) -> CqlFault {
        CqlFault { line: self.line, problem }
    }

    /// Skips white space, comments, and the colours that cqlsh uses on a terminal.
    fn skip_blanks(&mut self) -> Result<(), CqlFault> {
        loop {
            self.take_while(char::is_whitespace);
            match self.rest.as_bytes() {
                [b'-', b'-', ..] | [b'/', b'/', ..] => self.take_while(|c| c != '\n'),
                [b'/', b'*', ..] => self.enclosed("/*", "*/")?,
                [0x1b, b'[', ..] => {
                    self.take_while(|c| matches!(c, '\x1b' | '[' | ';' | '?' | '0'..='9'));
                    self.take(self.rest.chars().next().map_or(0, char::len_utf8))
                }
                _ => return Ok(()),
            };
        }
    }

    /// A quote within is written twice.
    fn quoted(&mut self, quote: &'static str) -> Result<String, CqlFault> {
        let mut text = self.enclosed(quote, quote)?.to_owned();
        while self.rest.starts_with(quote) {
            text += quote;
            text += self.enclosed(quote, quote)?;
        }
        Ok(text)
    }

    fn enclosed(&mut self, open: &'static str, close: &str) -> Result<&'a str, CqlFault> {
        self.take(open.len());
        let length = self.rest.find(close);
        let inside = self.take(length.ok_or(self.fault(CqlProblem::Unclosed(open)))?);
        self.take(close.len());
        Ok(inside)
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(|c| !wanted(c)).unwrap_or(self.rest.len()))
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        self.line += taken.matches('\n').count();
        taken
    }
}
