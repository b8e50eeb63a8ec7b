//! What Rust's names are in the C header. The build script includes this file too.

use heck::ToShoutySnakeCase;

const KEYWORDS: &str = "auto bool case char class default delete double float goto inline int long new register \
    restrict short signed sizeof switch template this typedef union unsigned void volatile";

pub fn c_type(rust: &str) -> String {
    match rust.split_at(1) {
        _ if rust == "f32" => "float".to_owned(),
        ("i", bits @ ("8" | "16" | "32" | "64")) => format!("int{bits}_t"),
        ("u", bits @ ("8" | "16" | "32" | "64")) => format!("uint{bits}_t"),
        _ => format!("Fb{rust}"),
    }
}

/// Of a field or a parameter.
pub fn c_name(rust: &str) -> String {
    let name = rust.trim_start_matches("r#");
    if KEYWORDS.split(' ').any(|word| word == name) { format!("{name}_") } else { name.to_owned() }
}

pub fn c_constant(parts: &[&str]) -> String {
    parts.iter().fold("FB".to_owned(), |name, part| format!("{name}_{}", part.to_shouty_snake_case()))
}

/// A whole line, or nothing for no text.
pub fn c_comment(indent: &str, text: &str) -> String {
    let text = text.trim().replace("*/", "* /").replace("/*", "/ *").replace("[`", "`").replace("`]", "`");
    if text.is_empty() { text } else { format!("{indent}/* {text} */\n") }
}
