//! The arithmetic of `#if`, `#eval` and `$evalint`, after macros have been expanded.

use super::lexer::{Kind, Token};

const MAX_NESTING: usize = 64;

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
pub fn evaluate(tokens: &[Token], whole: bool) -> Result<f64, String> {
    let mut parser = Parser { tokens, whole, nesting: 0 };
    let value = parser.choice()?;
    parser.tokens.first().map_or(Ok(value), |stray| Err(format!("{:?} does not belong in this expression", stray.text)))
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

    fn expect(&mut self, punctuation: &str) -> Result<(), String> {
        if self.accept(punctuation) { Ok(()) } else { Err(format!("an expression lacks a {punctuation}")) }
    }

    fn nested(&mut self, part: fn(&mut Self) -> Result<f64, String>) -> Result<f64, String> {
        if self.nesting == MAX_NESTING {
            return Err(format!("an expression is nested more than {MAX_NESTING} deep"));
        }
        self.nesting += 1;
        let value = part(self);
        self.nesting -= 1;
        value
    }

    fn choice(&mut self) -> Result<f64, String> {
        let condition = self.binary(0)?;
        if !self.accept("?") {
            return Ok(condition);
        }
        let yes = self.nested(Self::choice)?;
        self.expect(":")?;
        let no = self.nested(Self::choice)?;
        Ok(if condition != 0.0 { yes } else { no })
    }

    fn binary(&mut self, level: usize) -> Result<f64, String> {
        let Some(operators) = LEVELS.get(level) else { return self.unary() };
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = operators.iter().find(|operator| self.accept(operator)) {
            let value = apply(operator, left, self.binary(level + 1)?)?;
            left = if self.whole { value.trunc() } else { value };
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<f64, String> {
        let (token, rest) = self.tokens.split_first().ok_or("an expression ends too soon")?;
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
            _ => return Err(format!("{:?} is no value", token.text)),
        })
    }
}

fn apply(operator: &str, a: f64, b: f64) -> Result<f64, String> {
    let (x, y) = (a as i64, b as i64);
    Ok(match operator {
        "/" | "%" if b == 0.0 => return Err("an expression divides by zero".to_owned()),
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
