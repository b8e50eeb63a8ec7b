//! A small Rust game that misbehaves when it is told to, by the console or by a client.

use std::hint::black_box;

use fragbox_guest::{ClientNum, GameModule, LevelStart, Tables, Words, client, log, state};
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
pub struct Wayward {
    tables: Tables,
    count: u32,
}

impl Wayward {
    /// Every command raises the count first, which shows whether a call was undone.
    fn obey(&mut self, words: &Words) -> bool {
        self.count += 1;
        match words.word(0) {
            "count" => log!("count {}", self.count),
            "accents" => log!("naïve ★"),
            "println" => println!("standard {}", dbg!(self.count)),
            "misuse" => fragbox_guest::Topic::new("long").broadcast(&"x".repeat(2000)),
            "panic" => log!("{}", ammo_of(words.len() + 5)),
            "recurse" => log!("{}", recurse(&[0; 4096])),
            "hoard" => loop {
                black_box(vec![1_u8; 1 << 20]).leak();
            },
            "overreach" => _ = black_box([(); 3].map(|()| Vec::<u8>::with_capacity(0x7fff_0000))),
            _ => return false,
        }
        true
    }
}

#[inline(never)]
fn ammo_of(weapon: usize) -> i32 {
    look_up(black_box(&[10, 20, 30]), weapon) + 1
}

#[inline(always)]
fn look_up(table: &[i32], index: usize) -> i32 {
    table[index]
}

fn recurse(outer: &[u8; 4096]) -> u8 {
    let inner = black_box(*outer);
    if inner[0] == 0 { recurse(&inner) ^ inner[1] } else { 0 }
}

impl GameModule for Wayward {
    fn init(_start: LevelStart) -> Self {
        Self::default()
    }

    fn tables(&mut self) -> &mut Tables {
        &mut self.tables
    }

    fn save(&self) -> Vec<u8> {
        state::save(self)
    }

    fn restore(saved: &[u8]) -> Result<Self, state::Error> {
        state::restore(saved)
    }

    fn client_command(&mut self, sender: ClientNum, words: &Words) {
        client::send(sender, &format!("print \"heard {}\"", words.word(0)));
        self.obey(words);
    }

    fn console_command(&mut self, words: &Words) -> bool {
        self.obey(words)
    }
}

fragbox_guest::export!(Wayward, rights = ["command:exec", "cvar:sv_fps"]);
