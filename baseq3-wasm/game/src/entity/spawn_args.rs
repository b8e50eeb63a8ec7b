//! The keys of one entity in the map.

use crate::prelude::*;
use crate::text;

/// Where a map repeats one of these keys the last counts, and for any other the first.
const LAST_COUNTS: &str = "classname origin model model2 spawnflags speed target targetname message team wait random \
                           count health dmg angles angle targetShaderName targetShaderNewName";

/// What the `gametype` keys call each game type.
const GAME_TYPE_WORDS: [&str; GameType::ALL.len()] = [
    "ffa",
    "tournament",
    "single",
    "team",
    "ctf",
    "oneflag",
    "obelisk",
    "harvester",
    "elimination",
    "ctf",
    "lms",
    "dd",
    "dom",
];

/// What the map says of an entity. Keys match in any case, and a value that makes no sense reads as zero.
pub struct SpawnArgs(pub(crate) Info);

impl SpawnArgs {
    /// A key's value.
    pub fn get(&self, key: &str) -> Option<&str> {
        let mut values = self.0.iter().filter(|(name, _)| name.eq_ignore_ascii_case(key)).map(|(_, value)| value);
        let first = values.next()?;
        match values.next_back() {
            Some(last) if LAST_COUNTS.split(' ').any(|common| common == key) => Some(last),
            _ => Some(first),
        }
    }

    /// A key's value, with `\n` as a line end; empty if there is none.
    pub fn text(&self, key: &str) -> String {
        self.get(key).unwrap_or_default().replace("\\n", "\n")
    }

    /// A key's value as a whole number.
    pub fn integer(&self, key: &str) -> Option<i32> {
        self.get(key).map(text::integer)
    }

    /// A key's value as a number, of at most ten million.
    pub fn number(&self, key: &str) -> Option<f32> {
        self.get(key).map(text::number)
    }

    /// A key's value as a number, where 0 stands for the default as well.
    pub fn number_or(&self, key: &str, default: f32) -> f32 {
        self.number(key).filter(|&number| number != 0.0).unwrap_or(default)
    }

    /// A key's value as three numbers.
    pub fn vector(&self, key: &str) -> Option<Vec3> {
        let mut numbers = self.get(key)?.split_ascii_whitespace().map(text::number);
        Some(Vec3::from([(); 3].map(|()| numbers.next().unwrap_or_default())))
    }

    /// Whether a key is there and other than 0.
    pub fn is_set(&self, key: &str) -> bool {
        self.integer(key).unwrap_or_default() != 0
    }

    /// Whether `spawnflags` has this bit.
    pub fn has_flag(&self, bit: i32) -> bool {
        self.integer("spawnflags").unwrap_or_default() & bit != 0
    }

    /// Its class.
    pub fn classname(&self) -> &str {
        self.get("classname").unwrap_or_default()
    }

    /// Its brushes, as `*N`, if it has some.
    pub fn inline_model(&self) -> Option<&str> {
        self.get("model").filter(|model| model.strip_prefix('*').is_some_and(|index| index.parse::<u8>().is_ok()))
    }

    /// Where it is.
    pub fn origin(&self) -> Vec3 {
        self.vector("origin").unwrap_or_default()
    }

    /// How it is turned, from `angles` or the yaw in `angle`, whichever comes last.
    pub fn angles(&self) -> Vec3 {
        let read = |(key, value): (&str, &str)| match key.to_ascii_lowercase().as_str() {
            "angles" => self.vector("angles"),
            "angle" => Some(Vec3::Y * text::number(value)),
            _ => None,
        };
        self.0.iter().rev().find_map(read).unwrap_or_default()
    }

    /// Whether the map wants it in this game.
    pub(super) fn applies_to(&self, dialect: Dialect, game_type: GameType) -> bool {
        let word = GAME_TYPE_WORDS[game_type.index()];
        let is_openarena = dialect == Dialect::Baseoa;
        let excluded = self.is_set(if game_type.has_teams() { "notteam" } else { "notfree" })
            || self.is_set("notq3a")
            || (game_type == GameType::SinglePlayer && self.is_set("notsingle"))
            || (is_openarena && self.get("!gametype").is_some_and(|words| words.contains(word)));
        !excluded && self.get("gametype").is_none_or(|words| words.contains(word))
    }
}
