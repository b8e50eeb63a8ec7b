//! Words, info strings, configstring updates and pure claims.

use fragbox_protocol::configstring::{self, Assembler, Update};
use fragbox_protocol::info::InfoError;
use fragbox_protocol::pure::{Claim, Unpure};
use fragbox_protocol::*;
use proptest::prelude::*;

#[test]
fn words_follow_quotes_and_comments() {
    let cases: [(&str, &[&str]); 9] = [
        ("  a\tb\n\"c d\" \"\"", &["a", "b", "c d", ""]),
        (r#""say \"hi\"""#, &["say \\", "hi\\", ""]),
        ("a\"b\"c", &["a", "b", "c"]),
        ("set url http://example/x", &["set", "url", "http:"]),
        ("\"http://x /* y */\"", &["http://x /* y */"]),
        ("a/* b\n*/c /* open", &["a", "c"]),
        ("a/b \"open", &["a/b", "open"]),
        ("a\0b", &["a"]),
        ("// nothing", &[]),
    ];
    for (line, words) in cases {
        assert_eq!(Words::new(line).iter().collect::<Vec<_>>(), words, "{line}");
    }
}

#[test]
fn the_rest_of_a_line_is_raw() {
    let words = Words::new("rcon \"pass word\"  \"say\"  a; b // c");
    assert_eq!(words.rest(2), "\"say\"  a; b // c");
    assert_eq!(words.join(2), "say a; b");
    assert_eq!((words.rest(9), words.word(9)), ("".into(), "".into()));
}

#[test]
fn numbers_are_read_leniently() {
    let numbers = [" 12x", "-2147483648", "+7", "banana", "", "4294967297"].map(|text| text::number(text.as_bytes()));
    assert_eq!(numbers, [12, i32::MIN, 7, 0, 0, 1]);
}

#[test]
fn a_request_is_its_first_line_cleaned() {
    assert_eq!(oob::words(&oob::datagram(b"getinfo 5%\xE9\nmore")).unwrap().line(), "getinfo 5..");
    assert_eq!(oob::words(&oob::datagram([b'a'; 2000])).unwrap().line().len(), MAX_STRING);
    assert_eq!(oob::words(b"\xFF\xFF\xFFgetinfo"), None);
}

#[test]
fn an_info_string_stays_well_formed() {
    let mut info = Info::parse(br"name\a\IP\fake\ip\second\bad\x;y\empty\\odd");
    assert_eq!(info.as_bstr(), r"\name\a\IP\fake");
    info.set("ip", "real").unwrap();
    info.set("NAME", "").unwrap();
    for forbidden in ['\\', ';', '"'] {
        assert_eq!(info.set("ip", format!("a{forbidden}b")), Err(InfoError::Forbidden(forbidden)));
    }
    assert_eq!(info.set("ip", [b'a'; MAX_STRING - 3]), Err(InfoError::TooLong(MAX_STRING)));
    assert_eq!(info.as_bstr(), r"\ip\real");
    assert_eq!(info.set("ip", [b'a'; MAX_STRING - 4]), Ok(()));

    let mut big = Info::big();
    big.set("fs_game", "").unwrap();
    big.set("sv_paks", [b'1'; 2000]).unwrap();
    assert!(big.as_bstr().starts_with(br"\fs_game\\sv_paks\111"));
}

#[test]
fn a_configstring_is_split_at_a_thousand_bytes() {
    for (length, verbs) in [(0, "cs"), (999, "cs"), (1000, "bcs0 bcs2"), (1998, "bcs0 bcs2"), (1999, "bcs0 bcs1 bcs2")]
    {
        let text = "a b".repeat(700)[..length].to_string();
        let commands: Vec<Words> = configstring::update_commands(1023, text.as_bytes()).map(Words::new).collect();
        assert_eq!(bstr::join(" ", commands.iter().map(|command| command.word(0))), verbs.as_bytes());
        assert!(commands.iter().all(|command| command.line().len() <= MAX_COMMAND));
        let mut assembler = Assembler::default();
        let updates: Vec<Update> = commands.iter().map(|command| assembler.feed(command).unwrap()).collect();
        assert_eq!(updates.last(), Some(&Update::Complete(1023, text.into())));
    }
    assert_eq!(configstring::update_commands(5, b"a\"b").next().unwrap(), "cs 5 \"a'b\"\n");
}

#[test]
fn a_pure_claim_is_judged() {
    let judge = |command: &[u8]| Claim::parse(&Words::new(command), 8)?.check(1, 2, &[1, 2, -4]);
    let claim = |cgame, paks: &[i32]| Claim { server_id: 5, cgame, ui: 2, paks: paks.to_vec() }.command(8);
    assert_eq!(claim(1, &[1, -4]), "cp 5 1 2 @ 1 -4 -9");
    assert_eq!(judge(&claim(1, &[1, -4])), Ok(()));
    assert_eq!(judge(&claim(2, &[1])), Err(Unpure::Modules));
    assert_eq!(judge(&claim(1, &[1, 1])), Err(Unpure::Repeated));
    assert_eq!(judge(&claim(1, &[3])), Err(Unpure::Foreign));
    assert_eq!(judge(b"cp 5 1 2 @ 1 -4 0"), Err(Unpure::Proof));
    assert_eq!(judge(b"cp 5 1 2 @"), Err(Unpure::Malformed));
}

proptest! {
    #[test]
    fn any_text_can_be_split_and_parsed(text in r#"[ab "/*\\;\n\x00é]{0,40}"#) {
        let words = Words::new(&text);
        for index in 0..words.len() {
            prop_assert_eq!(Words::new(words.rest(index)).join(0), words.join(index));
        }
        let info = Info::parse(text.as_bytes());
        prop_assert_eq!(Info::parse(info.as_ref()), info);
    }
}
