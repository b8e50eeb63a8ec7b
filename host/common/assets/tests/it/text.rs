use fragbox_assets::{BadPath, GamePath, next_entity_token};

use crate::path;

#[test]
fn paths_are_tidied_and_compare_without_case() {
    let tidied = path("Maps\\.//My..Map.BSP");
    assert_eq!((tidied.as_str(), tidied.extension()), ("Maps/My..Map.BSP", Some("bsp")));
    assert_eq!(tidied, path("maps/my..map.bsp"));
    assert_eq!(path("a.cfg/.").extension(), Some("cfg"));
    assert_eq!(path("a.pk3dir/file").extension(), None);
}

#[test]
fn paths_that_could_leave_their_folder_are_refused() {
    for (text, why) in [
        ("./", BadPath::Empty),
        ("/etc/passwd", BadPath::Absolute),
        ("\\\\host\\share", BadPath::Absolute),
        ("a/../../b", BadPath::Climbs),
        ("a\\..", BadPath::Climbs),
        ("c:autoexec.cfg", BadPath::Forbidden(':')),
        ("a.qvm\0.txt", BadPath::Forbidden('\0')),
        ("a\nb", BadPath::Forbidden('\n')),
        (&"a".repeat(256), BadPath::TooLong),
    ] {
        assert_eq!(GamePath::new(text), Err(why), "{text:?}");
    }
}

fn tokens(text: &str) -> Vec<&str> {
    let next = |&(_, offset): &_| next_entity_token(text.as_bytes(), offset);
    let tokens = std::iter::successors(next_entity_token(text.as_bytes(), 0), next);
    tokens.map(|(token, _)| str::from_utf8(token).unwrap()).collect()
}

#[test]
fn entity_text_splits_at_blanks_and_quotes() {
    assert_eq!(tokens("{\r\n\"a b\"\"\" \"c\\\" é//d\n}"), ["{", "a b", "", "c\\", "é//d", "}"]);
    assert_eq!(tokens("// one\na /* two\n */ \"// three\" /* open"), ["a", "// three"]);
    assert_eq!(tokens("\"never closed"), ["never closed"]);
    assert_eq!(tokens(&("x".repeat(2000) + " y")), [&"x".repeat(1023), "y"]);
    assert_eq!(next_entity_token(b"a", 5), None);
}
