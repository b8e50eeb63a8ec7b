use bstr::ByteSlice;

use super::*;

fn load(text: &str) -> (Script, Option<String>) {
    let mut read = |path: &[u8]| match path {
        b"main.txt" => Some(text.as_bytes().into()),
        b"ui/names.h" => Some(b"#define WIDTH 640\nincluded".as_slice().into()),
        _ => None,
    };
    Script::load(b"main.txt", &["GLOBAL 7".into()], &mut read).unwrap()
}

/// The tokens with a bar between them, then the complaint if there is one.
fn check(text: &str, expected: &str) {
    let (script, complaint) = load(text);
    let parts = script.tokens.iter().map(|token| token.text.to_string()).chain(complaint);
    assert_eq!(parts.collect::<Vec<_>>().join("|").trim_end(), expected, "{text}");
}

#[test]
fn text_is_split_as_in_c() {
    check("a_1 /* x\n y */ >>= -5 // z\n{ .5f }", "a_1|>>=|-|5|{|.5|f|}");
    check(r#""one " "two\t\x41\66" 'c' "" x"#, "one two\tAB|c||x");
}

#[test]
fn a_module_gets_kinds_and_values() {
    let (script, _) = load("0x1F 017 0b101 19 2.75 4ul name \"text\" 'c' { $evalint(6) $evalfloat(1 / 8)");
    let tokens: Vec<_> = script.tokens.iter().map(Token::for_module).collect();
    let numbers: Vec<_> = tokens.iter().map(|it| (it.kind, it.subtype, it.integer, it.value)).collect();
    let expected = [
        (3, 0x1100, 31, 31.0),
        (3, 0x1200, 15, 15.0),
        (3, 0x1400, 5, 5.0),
        (3, 0x1008, 19, 19.0),
        (3, 0x808, 2, 2.75),
        (3, 0x7008, 4, 4.0),
        (4, 4, 0, 0.0),
        (1, 6, 0, 0.0),
        (2, 3, 0, 0.0),
        (5, 46, 0, 0.0),
        (3, 0x3008, 6, 6.0),
        (3, 0x2808, 0, 0.125),
    ];
    assert_eq!(numbers, expected);
    assert!(tokens[7].text.starts_with_str("text\0") && tokens[8].text.starts_with_str("'c'\0"));
}

#[test]
fn macros_expand() {
    check("#include \"ui/names.h\"\nWIDTH GLOBAL", "included|640|7");
    check("#include <ui/names.h>\n#undef WIDTH\nWIDTH", "included|WIDTH");
    check("#define PAIR(a, b) b \\\n a\nPAIR((1, 2), PAIR(x, y)) PAIR", "y|x|(|1|,|2|)|PAIR");
    check("#define NOT_A_CALL (a) a\nNOT_A_CALL", "(|a|)|a");
    check("#define ITEM(n) item##n #n \"s\"\nITEM(3)", "item3|3s");
    check("#define SELF SELF 1\nSELF", "SELF|1");
}

#[test]
fn conditions_choose() {
    check("#ifdef GLOBAL\na\n#else\nb\n#endif\n#ifndef GLOBAL\nc\n#endif", "a");
    check("#if GLOBAL > 7\na\n#elif defined(GLOBAL) && !defined OTHER\nb\n#elif 1\nc\n#else\nd\n#endif", "b");
    check("#if 0\n#if 1\na\n#else\nb\n#endif\n#define X 1\n#error no\n#endif\nX", "X");
}

#[test]
fn expressions_are_worked_out() {
    check("$evalint(1 + 2 * (GLOBAL - 3) / 3) $evalint(2 - 5) $evalfloat(1 / 4)", "3|-|3|0.25");
    check("#eval 1 << 4 | 1\n#evalfloat GLOBAL > 1 ? 1.5 : 2", "17|1.50");
}

#[test]
fn a_mistake_ends_the_script_and_is_placed() {
    check("a\n\"open\nb", "a|file main.txt, line 2: a quote is not closed on its line");
    check("a\n#include \"none.h\"", "a|file main.txt, line 2: file none.h not found");
    check("#if 1 / 0\n#endif", "file main.txt, line 1: an expression divides by zero");
    check("#if 1\na", "a|file main.txt, line 2: an #if has no #endif");
}

#[test]
fn no_script_runs_away() {
    let doubling: String = (1..40).map(|n| format!("#define M{n} M{0} M{0}\n", n - 1)).collect();
    for (text, limit) in [
        ("#include \"main.txt\"", "32 deep"),
        ("#define A B\n#define B A\nA", "32 MiB"),
        (&format!("{doubling}M39"), "32 MiB"),
        (&format!("#if {}1", "(".repeat(10_000)), "64 deep"),
        (&"x".repeat(2000), "1021 bytes"),
    ] {
        assert!(load(text).1.is_some_and(|complaint| complaint.contains(limit)), "{limit}");
    }
}

#[test]
fn no_mixture_of_directives_panics() {
    const PARTS: [&str; 24] = [
        "#", "define ", "if ", "else", "endif", "eval ", "include ", "$", "evalint", "defined", "A", "A", "(", "(",
        ")", ",", "##", "\n", "\n#", " ", "\"", "\\", "0x", "1.",
    ];
    let mut seed = 1_u32;
    for _ in 0..5000 {
        let text = (0..16).map(|_| {
            seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            PARTS[(seed >> 16) as usize % PARTS.len()]
        });
        let (script, _) = load(&text.collect::<String>());
        assert!(script.tokens.iter().all(|token| token.text.len() <= lexer::MAX_TOKEN_BYTES));
    }
}
