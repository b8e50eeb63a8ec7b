//! Directives and macros.

use std::collections::HashMap;
use std::rc::Rc;

use bstr::{BString, ByteSlice};

use super::expression::evaluate;
use super::lexer::{Kind, Lexer, MAX_TOKEN_BYTES, Token, number};
use super::mistake::Mistake;
use super::{Preprocessed, Reader};

pub const MAX_INCLUDE_DEPTH: usize = 32;
pub const MAX_FILES: usize = 256;
const MAX_PARAMETERS: usize = 128;
/// The text that one script may read, and the tokens that it may make on the way. No budget can stop a trap midway.
pub const MAX_WORK_BYTES: usize = 32 << 20;

type Outcome<T = ()> = Result<T, Mistake>;

struct Macro {
    parameters: Option<Vec<BString>>,
    body: Vec<Token>,
}

/// A token that has been put back, to be read before the files' next.
struct Pending {
    token: Token,
    /// It came out of the macro of its own name.
    is_final: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    /// None of this `#if` has been taken yet.
    Waiting,
    Done,
}

pub struct Preprocessor<'a> {
    read: Reader<'a>,
    /// The innermost is last. The first is never closed.
    files: Vec<(Rc<BString>, Lexer)>,
    files_opened: usize,
    /// The next is last.
    pending: Vec<Pending>,
    macros: HashMap<BString, Rc<Macro>>,
    branches: Vec<Branch>,
    work: usize,
}

fn line_of(lexer: &mut Lexer) -> impl Iterator<Item = Outcome<Token>> {
    std::iter::from_fn(|| lexer.next(true).transpose())
}

/// Reads what follows `#define`.
fn definition(lexer: &mut Lexer) -> Outcome<(BString, Macro)> {
    let name = lexer.next(true)?.filter(|name| name.kind == Kind::Name);
    let name = name.ok_or_else(|| Mistake::MissingName("define".into()))?;
    let takes_arguments = lexer.rest().starts_with(b"(");
    let mut body: Vec<_> = line_of(lexer).take(MAX_WORK_BYTES / size_of::<Token>()).collect::<Outcome<_>>()?;
    let mut parameters = None;
    if takes_arguments {
        let end = body.iter().take(2 * MAX_PARAMETERS).position(|token| token.is(")"));
        let list = body.drain(..=end.ok_or(Mistake::BadParameters)?);
        parameters = Some(list.filter(|token| token.kind == Kind::Name).map(|token| token.text).collect());
    }
    Ok((name.text, Macro { parameters, body }))
}

pub fn is_definition(text: &[u8]) -> bool {
    definition(&mut Lexer::new(text.into())).is_ok()
}

fn tokens_of(text: String) -> Outcome<Vec<Token>> {
    line_of(&mut Lexer::new(text.into_bytes().into())).collect()
}

/// Joins the two sides of a `##`.
fn paste(left: &mut Token, right: &Token) -> Outcome {
    let fits = matches!(
        (left.kind, right.kind),
        (Kind::Name, Kind::Name | Kind::Number { .. }) | (Kind::String, Kind::String)
    );
    if !fits || left.text.len() + right.text.len() > MAX_TOKEN_BYTES {
        return Err(Mistake::CannotPaste(left.text.clone(), right.text.clone()));
    }
    left.text.extend(right.text.iter());
    Ok(())
}

impl<'a> Preprocessor<'a> {
    pub fn open(name: &[u8], read: Reader<'a>) -> Option<Self> {
        let text = read(name)?;
        let (pending, macros, branches) = Default::default();
        let (work, files) = (text.len(), vec![(Rc::new(name.into()), Lexer::new(text))]);
        Some(Self { read, files, files_opened: 1, pending, macros, branches, work })
    }

    /// How far it has got.
    pub fn place(&self) -> String {
        let place = |(name, lexer): &(Rc<BString>, Lexer)| format!("file {}, line {}", name.escape_bytes(), lexer.line);
        self.files.last().map(place).unwrap_or_default()
    }

    pub fn run(&mut self, defines: &[BString], output: &mut Preprocessed) -> Outcome {
        for text in defines {
            self.define(definition(&mut Lexer::new(text.as_slice().into()))?)?;
        }
        while let Some(Pending { token, is_final }) = self.next()? {
            // Looking for a macro's arguments may close the file.
            let file = Rc::clone(&self.file().0);
            if token.is("#") {
                self.directive()?;
            } else if self.is_skipping() {
                continue;
            } else if token.is("$") {
                self.evaluate_in_place()?;
            } else if is_final || !self.expand(&token)? {
                match output.tokens.last_mut().filter(|last| last.kind == Kind::String && token.kind == Kind::String) {
                    Some(last) => paste(last, &token)?,
                    None => output.push(token, file),
                }
            }
        }
        if self.branches.is_empty() { Ok(()) } else { Err(Mistake::MissingEndif) }
    }

    fn is_skipping(&self) -> bool {
        self.branches.last().is_some_and(|&branch| branch != Branch::Taken)
    }

    fn spend(&mut self, bytes: usize) -> Outcome {
        self.work += bytes;
        match self.work {
            ..=MAX_WORK_BYTES => Ok(()),
            _ => Err(Mistake::TooLarge),
        }
    }

    fn file(&mut self) -> &mut (Rc<BString>, Lexer) {
        self.files.last_mut().expect("the first file stays")
    }

    fn lexer(&mut self) -> &mut Lexer {
        &mut self.file().1
    }

    fn next(&mut self) -> Outcome<Option<Pending>> {
        if let Some(pending) = self.pending.pop() {
            return Ok(Some(pending));
        }
        loop {
            match self.lexer().next(false)? {
                Some(token) => return self.spend(token.cost()).map(|()| Some(Pending { token, is_final: false })),
                None if self.files.len() == 1 => return Ok(None),
                None => _ = self.files.pop(),
            }
        }
    }

    fn rest_of_line(&mut self) -> Outcome<Vec<Token>> {
        let mut tokens = Vec::new();
        while let Some(token) = self.lexer().next(true)? {
            self.spend(token.cost())?;
            tokens.push(token);
        }
        Ok(tokens)
    }

    /// `made_by` is the macro that gave them, if one did.
    fn put_back(&mut self, tokens: Vec<Token>, made_by: &[u8]) {
        let line = self.lexer().line;
        let pending = |token: Token| Pending { is_final: token.text == made_by, token: Token { line, ..token } };
        self.pending.extend(tokens.into_iter().rev().map(pending));
    }

    fn define(&mut self, (name, definition): (BString, Macro)) -> Outcome {
        self.spend(definition.body.iter().map(Token::cost).sum())?;
        self.macros.insert(name, Rc::new(definition));
        Ok(())
    }

    fn directive(&mut self) -> Outcome {
        let name = self.lexer().next(true)?.ok_or(Mistake::MissingDirective)?.text;
        if name == "define" && !self.is_skipping() {
            let definition = definition(self.lexer())?;
            return self.define(definition);
        }
        let line = self.rest_of_line()?;
        let subject = || line.first().map(|token| &token.text).ok_or_else(|| Mistake::MissingName(name.clone()));
        match name.as_slice() {
            b"if" | b"ifdef" | b"ifndef" if self.is_skipping() => self.branches.push(Branch::Done),
            b"if" | b"ifdef" | b"ifndef" => {
                let holds = match name.as_slice() {
                    b"if" => self.value(line, true)? != 0.0,
                    test => self.macros.contains_key(subject()?) == (test == b"ifdef"),
                };
                self.branches.push(if holds { Branch::Taken } else { Branch::Waiting });
            }
            b"elif" | b"else" | b"endif" => {
                let branch = match self.branches.pop().ok_or_else(|| Mistake::MissingIf(name.clone()))? {
                    _ if name == "endif" => return Ok(()),
                    Branch::Waiting if name == "else" || self.value(line, true)? != 0.0 => Branch::Taken,
                    Branch::Waiting => Branch::Waiting,
                    Branch::Taken | Branch::Done => Branch::Done,
                };
                self.branches.push(branch);
            }
            _ if self.is_skipping() => {}
            b"undef" => _ = self.macros.remove(subject()?),
            b"include" => self.include(&line)?,
            b"eval" | b"evalfloat" => self.put_value(line, name == "eval")?,
            b"pragma" => {}
            b"error" => {
                return Err(Mistake::ErrorDirective(bstr::join(" ", line.iter().map(|it| &it.text))));
            }
            _ => return Err(Mistake::UnknownDirective(name)),
        }
        Ok(())
    }

    fn include(&mut self, line: &[Token]) -> Outcome {
        let path: BString = match line {
            [path, ..] if path.kind == Kind::String => path.text.clone(),
            [open, path @ .., close] if open.is("<") && close.is(">") => {
                path.iter().flat_map(|part| part.text.iter().copied()).take(MAX_TOKEN_BYTES).collect()
            }
            _ => return Err(Mistake::MissingPath),
        };
        self.files_opened += 1;
        if self.files.len() == MAX_INCLUDE_DEPTH || self.files_opened > MAX_FILES {
            return Err(Mistake::TooManyIncludes);
        }
        let text = (self.read)(&path).ok_or_else(|| Mistake::MissingFile(path.clone()))?;
        self.spend(text.len())?;
        self.files.push((Rc::new(path), Lexer::new(text)));
        Ok(())
    }

    /// The tokens between parentheses, split at the outermost commas. `None`, with nothing read, if no ( is next.
    fn arguments(&mut self) -> Outcome<Option<Vec<Vec<Token>>>> {
        match self.next()? {
            Some(open) if open.token.is("(") => {}
            other => {
                self.pending.extend(other);
                return Ok(None);
            }
        }
        let (mut all, mut argument, mut depth) = (Vec::new(), Vec::new(), 0_usize);
        loop {
            let Pending { token, .. } = self.next()?.ok_or(Mistake::OpenParenthesis)?;
            if depth == 0 && (token.is(",") || token.is(")")) {
                all.push(std::mem::take(&mut argument));
                if token.is(")") {
                    return Ok(Some(all));
                }
            } else {
                depth = depth + usize::from(token.is("(")) - usize::from(token.is(")"));
                argument.push(token);
            }
        }
    }

    /// Puts a macro's body in the place of its name. False if the token is no use of a macro.
    fn expand(&mut self, name: &Token) -> Outcome<bool> {
        let Some(definition) = self.macros.get(&name.text).filter(|_| name.kind == Kind::Name).cloned() else {
            return Ok(false);
        };
        let (parameters, arguments) = match &definition.parameters {
            None => (&[][..], Vec::new()),
            Some(parameters) => match self.arguments()? {
                Some(arguments) => (&parameters[..], arguments),
                None => return Ok(false),
            },
        };
        let argument = |token: &Token| {
            let index = parameters.iter().position(|it| token.kind == Kind::Name && *it == token.text)?;
            Some(arguments.get(index).map_or(&[][..], Vec::as_slice))
        };
        let (mut result, mut joins_next) = (Vec::<Token>::new(), false);
        let mut body = definition.body.iter();
        while let Some(token) = body.next() {
            self.spend(token.cost())?;
            if token.is("##") {
                joins_next = true;
                continue;
            }
            let quoted =
                token.is("#").then(|| body.next().and_then(argument).ok_or(Mistake::MissingParameter)).transpose()?;
            let mut piece = quoted.or(argument(token)).unwrap_or(std::slice::from_ref(token)).to_vec();
            self.spend(piece.iter().map(Token::cost).sum())?;
            if quoted.is_some() {
                let text = piece.iter().flat_map(|part| part.text.iter().copied()).take(MAX_TOKEN_BYTES).collect();
                piece = vec![Token { kind: Kind::String, text, line: name.line }];
            }
            let mut piece = piece.into_iter();
            if let (true, Some(left)) = (std::mem::take(&mut joins_next), result.last_mut()) {
                piece.next().map(|right| paste(left, &right)).transpose()?;
            }
            result.extend(piece);
        }
        // A use of the macro in its own arguments is no recursion.
        let recurs = definition.body.iter().any(|token| token.text == name.text);
        self.put_back(result, if recurs { &name.text } else { b"" });
        Ok(true)
    }

    /// Expands the macros in an expression, and works it out.
    fn value(&mut self, mut tokens: Vec<Token>, whole: bool) -> Outcome<f64> {
        // The mark keeps a macro at the end from looking further for its arguments.
        tokens.extend(tokens_of(";".to_owned())?);
        let floor = self.pending.len();
        self.put_back(tokens, b"");
        let mut expanded = Vec::new();
        while self.pending.len() > floor + 1
            && let Some(Pending { token, is_final }) = self.pending.pop()
        {
            if token.kind == Kind::Name && token.text == "defined" {
                let name = match self.arguments()? {
                    Some(arguments) => arguments.into_iter().flatten().next(),
                    None => self.pending.pop().map(|name| name.token),
                };
                let is_defined = name.is_some_and(|name| self.macros.contains_key(&name.text));
                expanded.extend(tokens_of(u8::from(is_defined).to_string())?);
            } else if is_final || !self.expand(&token)? {
                expanded.push(token);
            }
        }
        self.pending.truncate(floor);
        evaluate(&expanded, whole)
    }

    /// A negative value becomes two tokens, as if it had been written out.
    fn put_value(&mut self, expression: Vec<Token>, whole: bool) -> Outcome {
        let value = self.value(expression, whole)?;
        let mut tokens = tokens_of(if whole { (value as i64).to_string() } else { format!("{value:.2}") })?;
        if let Some(Token { kind: kind @ Kind::Number { .. }, .. }) = tokens.last_mut() {
            let subtype = number::DECIMAL | number::LONG | if whole { number::INTEGER } else { number::FLOAT };
            *kind = Kind::Number { subtype, value: value.abs() };
        }
        self.put_back(tokens, b"");
        Ok(())
    }

    /// `$evalint(...)` and `$evalfloat(...)`.
    fn evaluate_in_place(&mut self) -> Outcome {
        let name = self.next()?.map(|name| name.token.text).unwrap_or_default();
        match (name.as_slice(), self.arguments()?) {
            (b"evalint" | b"evalfloat", Some(arguments)) => self.put_value(arguments.concat(), name == "evalint"),
            _ => Err(Mistake::StrayDollar),
        }
    }
}
