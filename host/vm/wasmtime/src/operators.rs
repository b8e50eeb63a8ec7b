//! Finding the operators that change what a checkpoint does not hold.
//!
//! A visitor is several times quicker than decoding each operator, and every save under `fragbox dev` waits for this.

use wasmparser::{
    FunctionBody, VisitOperator, VisitSimdOperator, for_each_visit_operator, for_each_visit_simd_operator,
};

/// The name of the first in a function.
pub(crate) fn first_forbidden(body: &FunctionBody<'_>) -> wasmparser::Result<Option<&'static str>> {
    let mut operators = body.get_operators_reader()?;
    while !operators.eof() {
        if let Some(name) = operators.visit_operator(&mut Forbidden)? {
            return Ok(Some(name));
        }
    }
    Ok(None)
}

struct Forbidden;

#[rustfmt::skip]
macro_rules! name_if_forbidden {
    (TableSet) => { Some("table.set") };
    (TableGrow) => { Some("table.grow") };
    (TableFill) => { Some("table.fill") };
    (TableCopy) => { Some("table.copy") };
    (TableInit) => { Some("table.init") };
    (ElemDrop) => { Some("elem.drop") };
    (DataDrop) => { Some("data.drop") };
    ($other:ident) => { None };
}

macro_rules! visit_each {
    ($(@$proposal:ident $operator:ident $({ $($field:ident: $kind:ty),* })? => $visit:ident ($($arity:tt)*))*) => {
        $(fn $visit(&mut self $($(, _: $kind)*)?) -> Self::Output {
            name_if_forbidden!($operator)
        })*
    };
}

impl<'a> VisitOperator<'a> for Forbidden {
    type Output = Option<&'static str>;

    fn simd_visitor(&mut self) -> Option<&mut dyn VisitSimdOperator<'a, Output = Self::Output>> {
        Some(self)
    }

    for_each_visit_operator!(visit_each);
}

impl VisitSimdOperator<'_> for Forbidden {
    for_each_visit_simd_operator!(visit_each);
}
