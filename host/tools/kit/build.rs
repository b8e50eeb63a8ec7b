//! Turns the structures, flag words and numbers in `sdk/abi`'s source into C, for the header.

#[path = "src/c_names.rs"]
mod c_names;

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use c_names::{c_comment, c_constant, c_name, c_type};
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, BinOp, Expr, Ident, Item, ItemMacro, ItemStruct, Lit, Token, Type, UnOp, Visibility};
use walkdir::WalkDir;

const ABI: &str = "../../../sdk/abi/src";

/// A structure, which C needs to see after those that it holds.
struct Structure {
    name: String,
    holds: Vec<String>,
    text: String,
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={ABI}");
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let mut items = Vec::new();
    for entry in WalkDir::new(ABI).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|end| end == "rs") {
            items.extend(syn::parse_file(&fs::read_to_string(&path)?)?.items);
        }
    }
    Ok(fs::write(out.join("types.h"), declarations(&items))?)
}

fn declarations(items: &[Item]) -> String {
    let mut constants = String::new();
    let mut words = String::new();
    let mut structures = Vec::new();
    for item in items {
        match item {
            Item::Const(it) if matches!(it.vis, Visibility::Public(_)) => {
                constants.extend(define(&it.attrs, &[&it.ident.to_string()], &it.expr))
            }
            Item::Macro(it) => words.extend(named_numbers(it)),
            Item::Struct(it) if it.attrs.iter().any(is_repr_c) => structures.extend(structure(it)),
            _ => {}
        }
    }
    let mut text = format!("{constants}\n{words}");
    while let Some(ready) =
        structures.iter().position(|it| structures.iter().all(|other| !it.holds.contains(&other.name)))
    {
        text += &structures.remove(ready).text;
    }
    text
}

fn is_repr_c(attribute: &Attribute) -> bool {
    attribute.path().is_ident("repr") && attribute.parse_args::<Ident>().is_ok_and(|repr| repr == "C")
}

fn comment(indent: &str, attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| match &attribute.meta.require_name_value().ok()?.value {
        Expr::Lit(syn::ExprLit { lit: Lit::Str(line), .. }) => Some(line.value()),
        _ => None,
    });
    c_comment(indent, &lines.collect::<String>())
}

/// `None` unless it is an integer that C can work out.
fn number(expression: &Expr) -> Option<String> {
    Some(match expression {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(it), .. }) => it.to_string().strip_suffix(it.suffix())?.replace('_', ""),
        Expr::Path(it) => c_constant(&[&it.path.get_ident()?.to_string()]),
        Expr::Unary(it) if matches!(it.op, UnOp::Neg(_)) => format!("(-{})", number(&it.expr)?),
        Expr::Binary(it) if matches!(it.op, BinOp::Shl(_)) => {
            format!("({} << {})", number(&it.left)?, number(&it.right)?)
        }
        _ => return None,
    })
}

fn define(attributes: &[Attribute], name: &[&str], value: &Expr) -> Option<String> {
    Some(format!("{}#define {} {}\n", comment("", attributes), c_constant(name), number(value)?))
}

/// A use of `flag_word!` or `numbered!`.
fn named_numbers(item: &ItemMacro) -> Option<String> {
    let word = match item.mac.path.get_ident()?.to_string().as_str() {
        "flag_word" => "uint32_t",
        "numbered" => "int32_t",
        _ => return None,
    };
    let parser = |input: ParseStream| {
        let attributes = Attribute::parse_outer(input)?;
        let name = input.parse::<Ident>()?.to_string();
        let mut text = format!("{}typedef {word} {};\n", comment("", &attributes), c_type(&name));
        let body;
        syn::braced!(body in input);
        while !body.is_empty() {
            let attributes = Attribute::parse_outer(&body)?;
            let member = body.parse::<Ident>()?.to_string();
            body.parse::<Token![=]>()?;
            text.extend(define(&attributes, &[&name, &member], &body.parse()?));
            body.parse::<Option<Token![;]>>()?;
            body.parse::<Option<Token![,]>>()?;
        }
        Ok(text + "\n")
    };
    parser.parse2(item.mac.tokens.clone()).ok()
}

/// Each is `Pod`, so it has no padding, and the order of its fields is the whole of its layout.
fn structure(item: &ItemStruct) -> Option<Structure> {
    let (mut holds, mut fields) = (Vec::new(), String::new());
    for field in &item.fields {
        let mut element = &field.ty;
        let mut lengths = String::new();
        while let Type::Array(array) = element {
            lengths += &format!("[{}]", number(&array.len)?);
            element = &array.elem;
        }
        let Type::Path(path) = element else { return None };
        let kind = c_type(&path.path.segments.last()?.ident.to_string());
        let name = field.ident.as_ref()?.to_string();
        fields += &format!("{}    {kind} {}{lengths};\n", comment("    ", &field.attrs), c_name(&name));
        holds.push(kind);
    }
    let name = c_type(&item.ident.to_string());
    let text = format!("{}typedef struct {name} {{\n{fields}}} {name};\n\n", comment("", &item.attrs));
    Some(Structure { name, holds, text })
}
