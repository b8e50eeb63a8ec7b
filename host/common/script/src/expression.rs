//! The arithmetic of `#if`, `#eval` and `$evalint`, after macros have been expanded.

use super::lexer::{Kind, Token};
use super::mistake::Mistake;

pub const MAX_NESTING: usize = 64;

/// From the loosest to the tightest.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// With `whole`, each step is cut to an integer.
pub fn evaluate(tokens: &[Token], whole: bool) -> Result<f64, Mistake> {
    let mut parser = Parser { tokens, whole, nesting: 0 };
    let value = parser.choice()?;
    match parser.tokens.first() {
        Some(stray) => Err(Mistake::StrayToken(stray.text.clone())),
        None => Ok(value),
    }
}

struct Parser<'a> {
    tokens: &'a [Token],
    whole: bool,
    nesting: usize,
}

impl Parser<'_> {
    fn accept(&mut self, punctuation: &str) -> bool {
        let is_next = self.tokens.first().is_some_and(|token| token.is(punctuation));
        self.tokens = &self.tokens[usize::from(is_next)..];
        is_next
    }

    fn expect(&mut self, punctuation: &'static str) -> Result<(), Mistake> {
        if self.accept(punctuation) { Ok(()) } else { Err(Mistake::MissingPunctuation(punctuation)) }
    }

    fn nested(&mut self, part: fn(&mut Self) -> Result<f64, Mistake>) -> Result<f64, Mistake> {
        if self.nesting == MAX_NESTING {
            return Err(Mistake::DeepExpression);
        }
        self.nesting += 1;
        let value = part(self);
        self.nesting -= 1;
        value
    }

    fn choice(&mut self) -> Result<f64, Mistake> {
        let condition = self.binary(0)?;
        if !self.accept("?") {
            return Ok(condition);
        }
        let yes = self.nested(Self::choice)?;
        self.expect(":")?;
        let no = self.nested(Self::choice)?;
        Ok(if condition != 0.0 { yes } else { no })
    }

    fn binary(&mut self, level: usize) -> Result<f64, Mistake> {
        let Some(operators) = LEVELS.get(level) else { return self.unary() };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.accept(operator)) {
            let value = apply(operator, left, self.binary(level + 1)?)?;
            left = if self.whole { value.trunc() } else { value };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<f64, Mistake> {
        let (token, rest) = self.tokens.split_first().ok_or(Mistake::ShortExpression)?;
        self.tokens = rest;
        Ok(match (token.kind, token.text.as_slice()) {
            (Kind::Number { value, .. }, _) if self.whole => value.trunc(),
            (Kind::Number { value, .. }, _) => value,
            (Kind::Name, _) => 0.0,
            (Kind::Punctuation(_), b"+") => self.nested(Self::unary)?,
            (Kind::Punctuation(_), b"-") => -self.nested(Self::unary)?,
            (Kind::Punctuation(_), b"!") => (self.nested(Self::unary)? == 0.0).into(),
            (Kind::Punctuation(_), b"~") => !(self.nested(Self::unary)? as i64) as f64,
            (Kind::Punctuation(_), b"(") => {
                let value = self.nested(Self::choice)?;
                self.expect(")").map(|()| value)?
            }
            _ => return Err(Mistake::NoValue(token.text.clone())),
        })
    }
}

fn apply(operator: &str, a: f64, b: f64) -> Result<f64, Mistake> {
    let (x, y) = (a as i64, b as i64);
    Ok(match operator {
        "/" | "%" if b == 0.0 => return Err(Mistake::DivisionByZero),
        "||" => (a != 0.0 || b != 0.0).into(),
        "&&" => (a != 0.0 && b != 0.0).into(),
        "|" => (x | y) as f64,
        "^" => (x ^ y) as f64,
        "&" => (x & y) as f64,
        "==" => (a == b).into(),
        "!=" => (a != b).into(),
        "<" => (a < b).into(),
        "<=" => (a <= b).into(),
        ">" => (a > b).into(),
        ">=" => (a >= b).into(),
        "<<" => x.wrapping_shl(y as u32) as f64,
        ">>" => x.wrapping_shr(y as u32) as f64,
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        _ => a % b,
    })
}
