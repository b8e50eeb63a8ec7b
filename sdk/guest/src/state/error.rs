//! Why a saved state does not fit, and where.

use std::fmt;

use serde::de::{Expected, Unexpected};

/// Why a saved state does not fit. It is displayed as the path of the field, then the reason.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    path: String,
    reason: String,
}

impl Error {
    /// A refusal of the module's own.
    #[cold]
    #[inline(never)]
    pub fn new(reason: impl ToString) -> Self {
        Self(Box::new(Details { path: String::new(), reason: reason.to_string() }))
    }

    /// The same error, for a state that was nested in `field` of another.
    #[cold]
    pub fn within(mut self, field: &str) -> Self {
        let path = &mut self.0.path;
        let dot = if path.is_empty() || path.starts_with('[') { "" } else { "." };
        *path = format!("{field}{dot}{path}");
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { path, reason } = &*self.0;
        if path.is_empty() { f.write_str(reason) } else { write!(f, "{path}: {reason}") }
    }
}

impl std::error::Error for Error {}

impl serde::de::Error for Error {
    fn custom<T: fmt::Display>(reason: T) -> Self {
        Self::new(reason)
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::new(format_args!("invalid type: {}, expected {expected}", describe(found)))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::new(format_args!("invalid value: {}, expected {expected}", describe(found)))
    }
}

/// Serde's own description prints floats, the code for which would add 25 KB to every module.
fn describe(found: Unexpected<'_>) -> String {
    let kind = match found {
        Unexpected::Bool(value) => return format!("boolean `{value}`"),
        Unexpected::Unsigned(value) => return format!("integer `{value}`"),
        Unexpected::Signed(value) => return format!("integer `{value}`"),
        Unexpected::Str(text) => return format!("string \"{text}\""),
        Unexpected::Float(_) => "floating point",
        Unexpected::Bytes(_) => "byte array",
        Unexpected::Seq => "sequence",
        Unexpected::Map => "map",
        Unexpected::Other(kind) => kind,
        _ => "another kind of value",
    };
    kind.to_owned()
}
