//! Random programs whose outcome is defined, and which always end.
//!
//! They have what a compiler would write, and also what none would: jumps into loops, tables that change, and operands
//! that outlive a branch.

use std::fmt::Write;

use proptest::prelude::Rng;

/// The size of the variables, which start at the label `variables`. All that a program leaves behind is there.
pub const VARIABLES: usize = 256;

// Each frame is the same: arguments for calls, then locals. Its own arguments follow it: two words and an array.
const ARRAY: u32 = 32;
const WORDS: u32 = 8;
const FLOATS: [u32; 2] = [64, 68];
const COUNTER: u32 = 72;
const COPY: u32 = 76;
const FRAME: u32 = 80;
const ARGUMENTS: [u32; 2] = [FRAME + 8, FRAME + 12];
const POINTER: u32 = FRAME + 16;

const AWKWARD: [i32; 12] = [0, 1, -1, 2, 3, 31, 32, 255, 0x8000, 0x7F_FFFF, i32::MAX, i32::MIN];
const REALS: [&str; 9] = ["0.0", "-0.0", "1.0", "-2.5", "0.1", "3e9", "-3e9", "1e38", "1e-40"];

/// Defines `functions` functions. `f0` may be called with any two words and the address of four more, and each of the
/// rest is called only by those before it. It calls `trap_Argc`, and none of the host's other traps.
pub fn random_program(random: &mut impl Rng, functions: u32) -> String {
    let mut writer =
        Writer { random, text: String::new(), functions, function: 0, labels: 0, habits: Habits::default() };
    let variables: Vec<_> = (0..VARIABLES / 4).map(|_| writer.constant().to_string()).collect();
    writer.put(format!(".data fuel: 0 variables: {} 0 .code", variables.join(" ")));
    for function in 0..functions {
        writer.function = function;
        writer.function();
    }
    writer.text
}

/// What one function may do. A translator has a faster way for each that is missing.
#[derive(Clone, Copy, Default)]
struct Habits {
    takes_addresses: bool,
    calls: bool,
    branches: bool,
    computes_jumps: bool,
}

struct Writer<'a, R> {
    random: &'a mut R,
    text: String,
    functions: u32,
    function: u32,
    labels: u32,
    habits: Habits,
}

impl<R: Rng> Writer<'_, R> {
    fn below(&mut self, limit: u32) -> u32 {
        self.random.next_u32() % limit
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len() as u32) as usize]
    }

    fn put(&mut self, text: impl AsRef<str>) {
        writeln!(self.text, "{}", text.as_ref()).unwrap();
    }

    fn put_one_of(&mut self, words: &str) {
        let word = self.pick(&words.split(' ').collect::<Vec<_>>());
        self.put(word);
    }

    fn label(&mut self) -> String {
        self.labels += 1;
        format!("l{}", self.labels)
    }

    fn constant(&mut self) -> i32 {
        if self.below(3) == 0 { self.random.next_u32() as i32 } else { self.pick(&AWKWARD) }
    }

    fn function(&mut self) {
        let is_small = self.function > 0 && self.below(2) == 0;
        let mut odds = |of| self.below(of) == 0;
        let (takes_addresses, branches) = (odds(if is_small { 6 } else { 2 }), !is_small || odds(2));
        let computes_jumps = !is_small && odds(3);
        let calls = !is_small && self.function + 1 < self.functions;
        self.habits = Habits { takes_addresses, calls, branches, computes_jumps };
        self.put(format!("f{}: enter {FRAME}", self.function));
        for offset in (0..WORDS).map(|word| ARRAY + 4 * word) {
            let value = self.constant();
            self.put(format!("local {offset} const {value} store4"));
        }
        for offset in FLOATS {
            self.put(format!("local {offset} local {} load4 inttofloat store4", ARGUMENTS[0]));
        }
        if is_small {
            (0..=self.below(2)).for_each(|_| self.statement(1));
        } else {
            self.sections();
        }
        self.int(1);
        self.put(format!("local {ARRAY} load4 xor leave {FRAME} push leave {FRAME}"));
    }

    /// Runs of statements, with jumps between them. Each costs fuel, and without fuel the function returns.
    fn sections(&mut self) {
        let (count, goes_back) = (1 + self.below(6) as usize, self.below(3) > 0);
        let labels: Vec<_> = (0..=count).map(|_| self.label()).collect();
        for section in 0..count {
            self.put(format!("{}: const fuel const fuel load4 const 1 sub store4", labels[section]));
            self.put(format!("const fuel load4 const 0 lti {}", labels[count]));
            (0..=self.below(4)).for_each(|_| self.statement(2));
            let reach: Vec<_> = labels[if goes_back { 0 } else { section + 1 }..].iter().map(String::as_str).collect();
            let target = self.pick(&reach);
            match self.below(8) {
                0..4 if self.habits.computes_jumps => self.switch(&reach),
                0..6 => self.branch(target),
                6 => self.put(format!("const {target} jump")),
                _ => {}
            }
        }
        self.put(format!("{}:", labels[count]));
    }

    fn switch(&mut self, reach: &[&str]) {
        let (table, after, lowest) = (self.label(), self.label(), self.below(5) as i32 - 2);
        let [a, b, c, other] = [(); 4].map(|()| self.pick(reach));
        // The constant that a compiler would fold is the label of the entry for 0.
        let mut entries = ["0", "0", a, b, c, "0", "0"].map(str::to_owned);
        entries[(2 - lowest) as usize].insert_str(0, &format!("{table}: "));
        self.put(format!(".data {} .code", entries.join(" ")));
        if self.below(4) == 0 {
            self.put(format!("const {table} const {} add const {other} store4", 4 * (lowest + 1)));
        }
        self.put(format!("local {COPY}"));
        self.int(1);
        self.put(format!("const 3 and const {lowest} add store4"));
        self.put(format!("local {COPY} load4 const {lowest} lti {after}"));
        self.put(format!("local {COPY} load4 const {} gti {after}", lowest + 2));
        let disguise = if self.below(4) == 0 { "not not" } else { "" };
        self.put(format!("local {COPY} load4 const 2 lsh const {table} add load4 {disguise} jump {after}:"));
    }

    fn branch(&mut self, target: &str) {
        if self.below(3) == 0 {
            (0..2).for_each(|_| self.float(1));
            self.put_one_of("eqf nef ltf lef gtf gef");
        } else {
            (0..2).for_each(|_| self.int(1));
            self.put_one_of("eq ne lti lei gti gei ltu leu gtu geu");
        }
        self.put(target);
    }

    fn statement(&mut self, depth: u32) {
        match self.below(14) {
            0 => {
                let offset = self.pick(&FLOATS);
                self.put(format!("local {offset}"));
                self.float(depth);
                self.put("store4");
            }
            1 | 2 if depth > 0 => self.count(depth - 1),
            3 if depth > 0 && self.habits.branches => {
                let after = self.label();
                self.branch(&after);
                self.statement(depth - 1);
                self.put(format!("{after}:"));
            }
            4 if self.habits.calls => {
                let [to, from, length] = [160, 160, 32].map(|limit| self.below(limit));
                let [to, from] = [to, from].map(|offset| format!("const variables const {offset} add"));
                match self.pick(&["memset", "memcpy", "strncpy", ""]) {
                    // The original engine leaves a longer overlap to the C library.
                    "" => self.put(format!("{to} {from} blockcopy 4")),
                    name => self.put(format!(
                        "const variables const 224 add arg 8 {from} arg 12 const {length} arg 16 const {name} call pop"
                    )),
                }
            }
            _ => {
                let width = self.address(depth);
                self.int(depth);
                self.put(format!("store{width}"));
            }
        }
    }

    /// A loop such as goes over three axes.
    fn count(&mut self, depth: u32) {
        let (head, limit) = (self.label(), 1 + self.below(4));
        let step = format!("local {COUNTER} local {COUNTER} load4 const 1 add store4");
        self.put(format!("local {COUNTER} const 0 store4 {head}:"));
        let target = self.pick(&[format!("local {POINTER} load4").as_str(), "const variables"]).to_owned();
        let target = if self.habits.takes_addresses && self.below(2) == 0 { format!("local {ARRAY}") } else { target };
        self.put(format!("local {COUNTER} load4 const 2 lsh {target} add local {COUNTER} load4"));
        self.int(depth);
        self.put(format!("add store4 {step} local {COUNTER} load4 const {limit} lti {head}"));
    }

    /// The address of an integer that may be changed. Gives its width.
    fn address(&mut self, depth: u32) -> u32 {
        let width = self.pick(&[1, 2, 4, 4, 4, 4]);
        match self.below(12) {
            0 | 1 => {
                let (offset, wild) = (self.below(VARIABLES as u32 - 3), self.pick(&[0, 0, 1 << 30, i32::MIN]));
                self.put(format!("const variables const {offset} add const {wild} add"));
            }
            2 if depth > 0 => {
                self.int(depth - 1);
                self.put("const -1073741697 and const variables add");
            }
            3 | 4 => {
                let offset = 4 * self.below(4);
                self.put(format!("local {POINTER} load4 const {offset} add"));
            }
            5 | 6 if depth > 0 && self.habits.takes_addresses => {
                // From the middle of the array, so that the address taken is no bound on what is reached.
                self.int(depth - 1);
                self.put(format!("const 3 and const 2 sub const 2 lsh local {} add", ARRAY + 8));
            }
            7 => {
                let offset = ARRAY + 24 + self.below(5);
                self.put(format!("local {offset}"));
            }
            choice => {
                let offset = if choice == 8 { self.pick(&ARGUMENTS) } else { ARRAY + 4 * self.below(6) };
                self.put(format!("local {offset}"));
                return 4;
            }
        }
        width
    }

    fn int(&mut self, depth: u32) {
        match if depth == 0 { self.below(4) } else { self.below(16) } {
            0 => {
                let value = self.constant();
                self.put(format!("const {value}"));
            }
            4..8 => {
                (0..2).for_each(|_| self.int(depth - 1));
                self.put_one_of("add add sub muli mulu and or xor lsh rshi rshu");
            }
            8 => {
                self.int(depth - 1);
                self.put_one_of("sex8 sex16 negi not");
            }
            9 => {
                (0..2).for_each(|_| self.int(depth - 1));
                let sign = self.pick(&["", "not"]);
                self.put(format!("const 1023 and const 2 add {sign}"));
                self.put_one_of("divi divu modi modu");
            }
            10 => {
                self.float(depth - 1);
                self.put("floattoint");
            }
            // A NaN's sign depends on the order of operands, which a compiler is free to choose.
            11 => {
                self.float(depth - 1);
                self.put(format!("const {} and", i32::MAX));
            }
            12 if self.habits.branches => {
                let (other, after) = (self.label(), self.label());
                self.branch(&other);
                self.int(depth - 1);
                self.put(format!("const {after} jump {other}:"));
                self.int(depth - 1);
                self.put(format!("{after}:"));
            }
            13..16 if self.habits.calls => self.call(),
            _ => {
                let width = self.address(depth);
                self.put(format!("load{width}"));
            }
        }
    }

    fn call(&mut self) {
        for offset in [8, 12] {
            self.int(0);
            self.put(format!("arg {offset}"));
        }
        let own = format!("local {ARRAY}");
        let array = self.pick(&[&own, &own, &format!("local {POINTER} load4"), "const variables"]).to_owned();
        self.put(if array == own && !self.habits.takes_addresses { "const variables" } else { &array });
        let callee = self.function + 1 + self.below(self.functions - self.function - 1);
        let callee = if self.below(8) == 0 { "trap_Argc".to_owned() } else { format!("f{callee}") };
        let disguise = if self.below(4) == 0 { "not not" } else { "" };
        self.put(format!("arg 16 const {callee} {disguise} call"));
    }

    fn float(&mut self, depth: u32) {
        match if depth == 0 { self.below(3) } else { self.below(9) } {
            0 => {
                let value = self.pick(&REALS);
                self.put(format!("const {value}"));
            }
            1 | 2 => {
                let offset = self.pick(&FLOATS);
                self.put(format!("local {offset} load4"));
            }
            3 => {
                self.int(depth - 1);
                self.put("inttofloat");
            }
            4 => {
                self.float(depth - 1);
                self.put("negf");
            }
            5 => {
                self.float(depth - 1);
                self.put("arg 8 const");
                self.put_one_of("sqrt floor ceil");
                self.put("call");
            }
            _ => {
                (0..2).for_each(|_| self.float(depth - 1));
                self.put_one_of("addf subf mulf divf");
            }
        }
    }
}
