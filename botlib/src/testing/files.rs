//! One small file of each kind.

/// Each path, and its text.
pub const BOT_FILES: &[(&str, &str)] = &[
    ("botfiles/inv.h", "#define HAS_ROCKETS 5\n#define HEALTH 29\n#define DISTANCE 200\n"),
    (
        "botfiles/weapons.c",
        r#"weaponinfo { number 2 name "Gun" projectile "bullet" hspread 1 }
        projectileinfo { name "bullet" damage 7 }
        projectileinfo { name "rocket" damage 100 radius 120 damagetype 3 }
        weaponinfo { name "Launcher" number 5 projectile "rocket" speed 900 offset { 1, -2.5 } }"#,
    ),
    (
        "botfiles/items.c",
        r#"iteminfo "item_health" { name "Health" modelindex 5 respawntime 35 mins {-15,-15,-15} maxs {15,15,15} }
        iteminfo "weapon_launcher" { name "Launcher" model "a.md3" modelindex 12 type 2 mins {-15,-15,-15} maxs {15,15,15} }
        iteminfo "item_botroam" { name "Roam" }"#,
    ),
    (
        "botfiles/syn.c",
        r#"1 { [("do not", 0), ("don't", 1)] [("rocket launcher", 0), ("rocket", 0), ("rl", 0)]
            4 { [("red flag", 1), ("our flag", 0)] } }"#,
    ),
    ("botfiles/rnd.c", r#"GREETING = { "hi ", WHO; } WHO = { 0; } LOOP = { "a", LOOP; }"#),
    (
        "botfiles/match.c",
        r#"#define MARK "\x19"
        2 { MARK "(", 0, MARK ")" MARK ": ", 2, " defend " | " guard ", "the " | "", 5 = (5, 2); }
        128 { 0, MARK ": ", 2 = (200, 0); }"#,
    ),
    (
        "botfiles/rchat.c",
        r#"["hello", "hi", !"bye"] = 1 { "hello ", 7; }
        [("i like ", 0) &name] = 5 { "so do I like ", 0; }
        ["hello", &female, &<"Ann", "Major">] = 3 { "good day"; }"#,
    ),
    (
        "botfiles/bots/default_c.c",
        r#"skill 1 { 0 "Default" 6 3.0 9 0.125 } skill 4 { 0 "Default" 6 2.0 9 0.5 } skill 5 { 0 "Default" 9 1.0 }"#,
    ),
    (
        "botfiles/bots/ann_c.c",
        r#"skill 1 { 0 "Ann" 5 90 6 2.0 } skill 4 { 0 "Ann" 5 240 6 1.25 } skill 5 { 0 "Ann" 5 360 6 0.0 }"#,
    ),
    (
        "botfiles/bots/ann_w.c",
        r#"#include "inv.h"
        weight "Gun" { return 25; }
        weight "Launcher" { switch (HAS_ROCKETS) { case 1: return 0;
            default: { switch (DISTANCE) { case 10: return 0; case 20: return 100; default: return 1; } } } }"#,
    ),
    (
        "botfiles/bots/ann_i.c",
        r#"#include "inv.h"
        weight "item_health" switch (HEALTH) { case 50: return balance(0, 100, 101); }
        weight "weapon_launcher" return $evalfloat(100 * 0.1);
        weight "item_botroam" return 1;"#,
    ),
    (
        "botfiles/bots/ann_t.c",
        r#"chat "other" { skipped { 1 } }
        chat "Ann" { type "enter" { GREETING, ", do not mo~ve"; } type "taunt" { "a"; "b"; "c"; }
            type "empty" { } type "loop" { LOOP; } type "spoilt" { "x", MISSING; } }"#,
    ),
];
