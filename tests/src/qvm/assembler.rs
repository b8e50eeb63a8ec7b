//! A QVM from text.

use std::collections::HashMap;

use fragbox_abi::bots::BotTrap;
use fragbox_abi::{cgame, game};
use fragbox_qvm::Opcode;

/// The traps that only a QVM has, from 100, as a game numbers them.
const BUILT_INS: &str = "memset memcpy strncpy sin cos atan2 sqrt MatrixMultiply AngleVectors Perpendicular floor ceil";

/// An assembled program.
pub struct Assembly {
    /// Each instruction with its operand.
    pub code: Vec<(Opcode, i32)>,
    /// What its memory starts with.
    pub data: Vec<u8>,
    /// How many zeros follow that, the stack's included.
    pub zeros: usize,
    labels: HashMap<String, i32>,
    code_labels: Vec<String>,
}

impl Assembly {
    /// Instructions are the names of [`Opcode`] in lower case, each with its operand if it has one: an integer, a float,
    /// a label or a trap's name. `name:` is a label.
    ///
    /// After `.data` and until `.code`, such values are words of memory, and `"text"` is its bytes and a NUL. As an
    /// operand, `"text"` is the address of those.
    ///
    /// `NAME(a, b)` passes values or texts to a trap or a function and leaves its result. `@12` among them is the word
    /// at that offset in the frame, and `&12` is its address.
    pub fn new(text: &str) -> Self {
        let (labels, code_labels) = Default::default();
        let mut assembly = Self { code: Vec::new(), data: vec![0; 4], zeros: 1 << 16, labels, code_labels };
        let (mut in_data, mut operands, mut words) = (false, Vec::new(), Vec::new());
        let mut tokens = tokens(text).into_iter();
        while let Some(token) = tokens.next() {
            let mut emit = |name: &str, operand: Option<&str>| {
                operands.extend(operand.map(|operand| (assembly.code.len(), operand.to_owned())));
                assembly.code.push((opcode(name), 0));
            };
            if token == ".data" || token == ".code" {
                in_data = token == ".data";
            } else if let Some(label) = token.strip_suffix(':') {
                let place = if in_data { assembly.data.len() } else { assembly.code.len() };
                assert!(assembly.labels.insert(label.to_owned(), place as i32).is_none(), "{label} is defined twice");
                assembly.code_labels.extend((!in_data).then(|| label.to_owned()));
            } else if in_data && token.starts_with('"') {
                assembly.value(token);
            } else if in_data {
                words.push((assembly.data.len(), token));
                assembly.data.extend([0; 4]);
            } else if let Some(callee) = token.strip_suffix('(') {
                for (offset, argument) in (8..).step_by(4).zip(tokens.by_ref().take_while(|&token| token != ")")) {
                    match argument.split_at(1) {
                        ("@" | "&", offset) => emit("local", Some(offset)),
                        _ => emit("const", Some(argument)),
                    }
                    if argument.starts_with('@') {
                        emit("load4", None);
                    }
                    emit("arg", Some(&offset.to_string()));
                }
                emit("const", Some(callee));
                emit("call", None);
            } else {
                emit(token, (opcode(token).operand_bytes() > 0).then(|| tokens.next().expect("an operand")));
            }
        }
        for (index, operand) in operands {
            assembly.code[index].1 = assembly.value(&operand);
        }
        for (address, word) in words {
            let bytes = assembly.value(word).to_le_bytes();
            assembly.data[address..][..4].copy_from_slice(&bytes);
        }
        assembly
    }

    fn value(&mut self, token: &str) -> i32 {
        if let Some(text) = token.strip_prefix('"') {
            let address = self.data.len();
            self.data.extend(text.trim_end_matches('"').bytes().chain([0]));
            self.data.resize(self.data.len().next_multiple_of(4), 0);
            return address as i32;
        }
        let declared = game::TRAPS.iter().chain(cgame::TRAPS).find(|trap| trap.name == token).map(|trap| trap.number);
        let declared = declared.or(BotTrap::named(token).map(|trap| trap as u32));
        let trap = declared.or_else(|| BUILT_INS.split(' ').position(|name| name == token).map(|at| 100 + at as u32));
        let named = self.labels.get(token).copied().or(trap.map(|number| !number as i32));
        let number = || token.parse().ok().or_else(|| Some(token.parse::<f32>().ok()?.to_bits() as i32));
        named.or_else(number).unwrap_or_else(|| panic!("{token} means nothing"))
    }

    /// The address or the instruction that a label stands for.
    pub fn label(&self, name: &str) -> usize {
        self.labels[name] as usize
    }

    /// As a file of version 1 or 2. The latter's list of jump targets is empty, and so often wrong.
    pub fn file(&self, version: usize) -> Vec<u8> {
        let mut code = Vec::new();
        for (opcode, operand) in &self.code {
            code.push(*opcode as u8);
            code.extend(&operand.to_le_bytes()[..opcode.operand_bytes()]);
        }
        code.resize(code.len().next_multiple_of(4), 0);
        let (magic, start) = (0x1272_1443 + version, 28 + 4 * version);
        let header = [magic, self.code.len(), start, code.len(), start + code.len(), self.data.len(), 0, self.zeros, 0];
        let header = header.map(|field| (field as u32).to_le_bytes());
        [&header.as_flattened()[..start], &code, &self.data].concat()
    }

    /// Its `.map` file.
    pub fn map(&self) -> String {
        let is_function = |name: &&String| self.code[self.label(name)].0 == Opcode::Enter;
        self.code_labels.iter().filter(is_function).map(|name| format!("0 {:8x} {name}\n", self.label(name))).collect()
    }
}

fn opcode(name: &str) -> Opcode {
    static NAMES: std::sync::LazyLock<HashMap<String, Opcode>> =
        std::sync::LazyLock::new(|| Opcode::ALL.iter().map(|&it| (format!("{it:?}").to_lowercase(), it)).collect());
    *NAMES.get(name).unwrap_or_else(|| panic!("{name} is no opcode"))
}

fn tokens(text: &str) -> Vec<&str> {
    let is_gap = |c: char| c.is_whitespace() || c == ',';
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start_matches(is_gap));
    while !rest.is_empty() {
        let end = match rest.as_bytes()[0] {
            b'"' => rest[1..].find('"').expect("a closing quote") + 2,
            b')' => 1,
            _ => match rest.find(|c| is_gap(c) || c == '(' || c == ')') {
                Some(end) => end + usize::from(rest[end..].starts_with('(')),
                None => rest.len(),
            },
        };
        tokens.push(&rest[..end]);
        rest = rest[end..].trim_start_matches(is_gap);
    }
    tokens
}
