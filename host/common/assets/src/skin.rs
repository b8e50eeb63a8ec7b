//! `.skin` files, which give each surface of a model its material.

use bstr::ByteSlice;

/// The most lines of a skin that count.
pub const MAX_SKIN_SURFACES: usize = 256;

/// The pairs of surface, in lower case, and material. Tags, and lines that make no sense, are left out.
pub fn parse_skin(text: &[u8]) -> Vec<(String, String)> {
    let word = |text: &[u8]| text.trim_with(|letter| letter <= ' ' || letter == '"').to_str_lossy().into_owned();
    let pairs = text.lines().filter_map(|line| line.split_str("//").next()?.split_once_str(","));
    pairs
        .map(|(surface, material)| (word(surface).to_ascii_lowercase(), word(material)))
        .filter(|(surface, material)| !surface.contains("tag_") && !material.is_empty())
        .take(MAX_SKIN_SURFACES)
        .collect()
}
