//! Finds the keyspace statements in a schema and reads their syntax. Of views and indexes it reads only the keyspace.

use std::collections::{BTreeMap, BTreeSet};

use super::lexer::{Lexer, Token};
use super::{CqlFault, CqlProblem};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verb {
    Create,
    CreateIfAbsent,
    Alter,
    Drop,
}

pub(super) struct Statement {
    pub line: usize,
    pub verb: Verb,
    pub keyspace: String,
    /// By lower-case name.
    pub properties: Options,
}

pub(super) type Options = BTreeMap<String, Term>;

pub(super) enum Term {
    /// A string, number or boolean: CQL takes `3` and `'3'` alike.
    Constant(String),
    List(Vec<String>),
    Map(Options),
}

/// The first words of statements that may hold strings.
const OPENERS: [&str; 7] = ["CREATE", "ALTER", "DROP", "INSERT", "UPDATE", "DELETE", "COMMENT"];

#[derive(Default)]
pub(super) struct Script {
    pub statements: Vec<Statement>,
    /// The keyspaces in which a view or an index is created.
    pub with_views: BTreeSet<String>,
}

pub(super) fn script(text: &str) -> Result<Script, CqlFault> {
    let mut parser = Parser(Lexer::new(text));
    let mut script = Script::default();
    let mut in_use = None;
    let mut in_other_statement = false;
    loop {
        let token = match in_other_statement {
            true => parser.0.next()?,
            false => parser.0.next_outside_statement()?,
        };
        let line = parser.0.line;
        if let Some(verb) = parser.verb(&token)? {
            script.statements.push(parser.statement(verb, line)?);
            in_other_statement = false;
            continue;
        }
        // These look ahead, and leave the statement to be passed over like any other.
        if token.is("USE") && !in_other_statement {
            in_use = Parser(parser.0.clone()).name().ok();
        } else if token.is("CREATE") {
            script.with_views.extend(Parser(parser.0.clone()).keyspace_of_a_view(in_use.as_deref()));
        }
        match token {
            Token::End => return Ok(script),
            Token::Symbol(';') => in_other_statement = false,
            _ => in_other_statement |= OPENERS.iter().any(|opener| token.is(opener)),
        }
    }
}

struct Parser<'a>(Lexer<'a>);

impl Parser<'_> {
    /// Reads up to the name, if `first` opens a keyspace statement.
    fn verb(&mut self, first: &Token) -> Result<Option<Verb>, CqlFault> {
        let verbs = [("CREATE", Verb::Create), ("ALTER", Verb::Alter), ("DROP", Verb::Drop)];
        let Some((_, verb)) = verbs.into_iter().find(|(word, _)| first.is(word)) else {
            return Ok(None);
        };
        if !self.eat(|token| token.is("KEYSPACE") || token.is("SCHEMA")) {
            return Ok(None);
        }
        if !self.eat(|token| token.is("IF")) {
            return Ok(Some(verb));
        }
        if verb == Verb::Create {
            self.keyword("NOT")?;
            self.keyword("EXISTS")?;
            return Ok(Some(Verb::CreateIfAbsent));
        }
        self.keyword("EXISTS")?;
        Ok(Some(verb))
    }

    /// What follows `CREATE`, if that is a view or an index.
    fn keyspace_of_a_view(&mut self, in_use: Option<&str>) -> Option<String> {
        self.eat(|token| token.is("CUSTOM") || token.is("MATERIALIZED"));
        let before_the_table = match self.0.next().ok()? {
            token if token.is("VIEW") => "FROM",
            token if token.is("INDEX") => "ON",
            _ => return None,
        };
        let mut previous = None;
        loop {
            // The keyspace stands before the first dot, in the view's own name or in its table's.
            match self.0.next().ok()? {
                Token::Symbol('.') => return previous,
                Token::Symbol(';') | Token::End => return None,
                token if token.is(before_the_table) => {
                    let name = self.name().ok()?;
                    return if self.eat_symbol('.') { Some(name) } else { in_use.map(str::to_owned) };
                }
                Token::Word(name) => previous = Some(name.to_ascii_lowercase()),
                Token::QuotedName(name) => previous = Some(name),
                _ => {}
            }
        }
    }

    fn statement(&mut self, verb: Verb, line: usize) -> Result<Statement, CqlFault> {
        let keyspace = self.name()?;
        let mut properties = Options::new();
        let mut joiner = "WITH";
        while self.eat(|token| token.is(joiner)) {
            let name = self.name()?;
            self.symbol('=', "`=`")?;
            let term = match self.eat_symbol('{') {
                true => Term::Map(self.map()?),
                false => Term::Constant(self.constant()?),
            };
            self.insert(&mut properties, name, term)?;
            joiner = "AND";
        }
        match self.0.next()? {
            Token::Symbol(';') | Token::End => Ok(Statement { line, verb, keyspace, properties }),
            _ if properties.is_empty() => Err(self.expected("WITH or `;`")),
            _ => Err(self.expected("AND or `;`")),
        }
    }

    fn map(&mut self) -> Result<Options, CqlFault> {
        let mut options = Options::new();
        while !self.eat_symbol('}') {
            if !options.is_empty() {
                self.symbol(',', "`,` or `}`")?;
            }
            let Token::Text(key) = self.0.next()? else {
                return Err(self.expected("an option in single quotes"));
            };
            self.symbol(':', "`:`")?;
            let term = match self.eat_symbol('[') {
                true => Term::List(self.list()?),
                false => Term::Constant(self.constant()?),
            };
            self.insert(&mut options, key, term)?;
        }
        Ok(options)
    }

    fn list(&mut self) -> Result<Vec<String>, CqlFault> {
        let mut items = Vec::new();
        while !self.eat_symbol(']') {
            if !items.is_empty() {
                self.symbol(',', "`,` or `]`")?;
            }
            items.push(self.constant()?);
        }
        Ok(items)
    }

    fn insert(&self, options: &mut Options, key: String, term: Term) -> Result<(), CqlFault> {
        match options.insert(key, term) {
            Some(_) => Err(self.0.fault(CqlProblem::RepeatedOption)),
            None => Ok(()),
        }
    }

    fn name(&mut self) -> Result<String, CqlFault> {
        match self.0.next()? {
            Token::Word(name) => Ok(name.to_ascii_lowercase()),
            Token::QuotedName(name) => Ok(name),
            _ => Err(self.expected("a name")),
        }
    }

    fn constant(&mut self) -> Result<String, CqlFault> {
        match self.0.next()? {
            Token::Word(word) => Ok(word.to_owned()),
            Token::Text(text) => Ok(text),
            _ => Err(self.expected("a string, a number or a boolean")),
        }
    }

    fn keyword(&mut self, keyword: &'static str) -> Result<(), CqlFault> {
        match self.0.next()? {
            token if token.is(keyword) => Ok(()),
            _ => Err(self.expected(keyword)),
        }
    }

    fn symbol(&mut self, symbol: char, expected: &'static str) -> Result<(), CqlFault> {
        match self.0.next()? {
            token if token == Token::Symbol(symbol) => Ok(()),
            _ => Err(self.expected(expected)),
        }
    }

    fn eat_symbol(&mut self, symbol: char) -> bool {
        self.eat(|token| *token == Token::Symbol(symbol))
    }

    fn eat(&mut self, wanted: impl Fn(&Token) -> bool) -> bool {
        let mut ahead = self.0.clone();
        let found = ahead.next().is_ok_and(|token| wanted(&token));
        if found {
            self.0 = ahead;
        }
        found
    }

    fn expected(&self, what: &'static str) -> CqlFault {
        self.0.fault(CqlProblem::Expected(what))
    }
}
