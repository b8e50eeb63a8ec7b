//! What the map says, apart from collision, which is in [`world`](crate::world).

use fragbox_abi::{StaticEntity, Vec3};

use crate::{Info, sys, text};

/// The map's entities, `worldspawn` first. The host gives them once, while the level starts.
///
/// The error says where the text is malformed.
pub fn entities() -> Result<Vec<Info>, String> {
    parse_entities(std::iter::from_fn(|| {
        let mut found = 0;
        // SAFETY: the buffer and its size belong together.
        let token = text::receive::<{ text::LINE }>(|out, size| found = unsafe { sys::get_entity_token(out, size) });
        (found != 0).then_some(token)
    }))
}

fn parse_entities(mut tokens: impl Iterator<Item = String>) -> Result<Vec<Info>, String> {
    let mut entities = Vec::new();
    while let Some(opening) = tokens.next() {
        let malformed = |what: String| format!("entity {} of the map {what}", entities.len());
        if opening != "{" {
            return Err(malformed(format!("starts with {opening:?}, not with a brace")));
        }
        let mut pairs = Vec::new();
        loop {
            let key = tokens.next().ok_or_else(|| malformed("has no closing brace".to_owned()))?;
            if key == "}" {
                break;
            }
            let value = tokens.next().filter(|value| value != "}");
            let value = value.ok_or_else(|| malformed(format!("has no value for {key:?}")))?;
            pairs.push((key, value));
        }
        entities.push(pairs.into_iter().collect());
    }
    Ok(entities)
}

/// Adds scenery until the level ends or restarts. It takes no entity slot and no room in a snapshot, and memory is its
/// only limit. Stock clients do not show it.
pub fn spawn_static(entity: &StaticEntity) {
    // SAFETY: the pointer is to a live value.
    unsafe { sys::spawn_static(entity) }
}

/// Whether `to` may be seen from `from`, with no closed door between them. It errs towards yes.
pub fn in_pvs(from: Vec3, to: Vec3) -> bool {
    // SAFETY: the pointers are to live values.
    unsafe { sys::in_pvs(&from, &to) != 0 }
}

/// As [`in_pvs`], as if every door were open.
pub fn in_pvs_ignoring_portals(from: Vec3, to: Vec3) -> bool {
    // SAFETY: the pointers are to live values.
    unsafe { sys::in_pvs_ignore_portals(&from, &to) != 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Vec<Info>, String> {
        parse_entities(text.split(' ').map(str::to_owned))
    }

    #[test]
    fn entities_keep_their_keys_in_order() {
        assert_eq!(parse("{ a 1 b 2 } { }").unwrap(), [Info::parse(r"a\1\b\2"), Info::default()]);
    }

    #[test]
    fn malformed_text_names_the_entity() {
        assert_eq!(parse("{ } { a }").unwrap_err(), "entity 1 of the map has no value for \"a\"");
        assert_eq!(parse("{ a 1").unwrap_err(), "entity 0 of the map has no closing brace");
        assert!(parse("a").unwrap_err().contains("not with a brace"));
    }
}
