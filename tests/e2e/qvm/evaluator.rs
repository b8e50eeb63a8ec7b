//! The plainest way to run a QVM, against which translations are checked.

use fragbox_qvm::Opcode::*;

use super::*;

pub struct Evaluator<'a> {
    program: &'a Assembly,
    pub memory: Vec<u8>,
    mask: usize,
}

fn float(bits: i32) -> f32 {
    f32::from_bits(bits as u32)
}

fn bits(float: f32) -> i32 {
    float.to_bits() as i32
}

impl<'a> Evaluator<'a> {
    pub fn new(program: &'a Assembly) -> Self {
        let size = (program.data.len() + program.zeros).next_power_of_two();
        let mut memory = program.data.clone();
        memory.resize(size + 3, 0);
        Self { program, memory, mask: size - 1 }
    }

    pub fn call(&mut self, arguments: &[i32]) -> i32 {
        let frame = self.mask as i32 + 1 - 60;
        (0..).zip(arguments).for_each(|(index, &word)| self.store(frame + 8 + 4 * index, 4, word));
        self.function(0, frame)
    }

    fn at(&self, address: i32) -> usize {
        address as usize & self.mask
    }

    fn load(&self, address: i32, width: usize) -> i32 {
        let mut word = [0; 4];
        word[..width].copy_from_slice(&self.memory[self.at(address)..][..width]);
        i32::from_le_bytes(word)
    }

    fn store(&mut self, address: i32, width: usize, word: i32) {
        let at = self.at(address);
        self.memory[at..][..width].copy_from_slice(&word.to_le_bytes()[..width]);
    }

    fn syscall(&mut self, number: i32, frame: i32) -> i32 {
        let [a, b, c] = [8, 12, 16].map(|offset| self.load(frame + offset, 4));
        let (to, from, count) = (self.at(a), self.at(b), c as usize);
        match number {
            8 => return WORD_COUNT,
            100 => self.memory[to..][..count].fill(b as u8),
            101 => self.memory.copy_within(from..from + count, to),
            102 => {
                let length = self.memory[from..][..count].iter().take_while(|&&byte| byte != 0).count();
                self.memory.copy_within(from..from + length, to);
                self.memory[to + length..to + count].fill(0);
            }
            106 => return bits(float(a).sqrt()),
            110 => return bits(float(a).floor()),
            111 => return bits(float(a).ceil()),
            _ => panic!("no test program calls trap {number}"),
        }
        a
    }

    fn function(&mut self, mut next: i32, mut frame: i32) -> i32 {
        let mut stack = Vec::new();
        loop {
            let (opcode, operand) = self.program.code[next as usize];
            next += 1;
            let mut pop = |is_needed: bool| if is_needed { stack.pop().unwrap() } else { 0 };
            let (b, a): (i32, i32) = (pop(opcode.stack_effect().0 > 0), pop(opcode.stack_effect().0 > 1));
            let (x, y, m, n) = (float(a), float(b), a as u32, b as u32);
            let is_unordered = x.is_nan() || y.is_nan();
            let width = match opcode {
                Load1 | Store1 => 1,
                Load2 | Store2 => 2,
                _ => 4,
            };
            let mut branch = |is_taken: bool| next = if is_taken { operand } else { next };
            match opcode {
                Undefined | Ignore | Break | Pop => {}
                Enter => frame -= operand,
                Leave => return b,
                Call if b < 0 => stack.push(self.syscall(!b, frame)),
                Call => stack.push(self.function(b, frame)),
                Jump => next = b,
                Eq => branch(a == b),
                Ne => branch(a != b),
                LtI => branch(a < b),
                LeI => branch(a <= b),
                GtI => branch(a > b),
                GeI => branch(a >= b),
                LtU => branch(m < n),
                LeU => branch(m <= n),
                GtU => branch(m > n),
                GeU => branch(m >= n),
                EqF => branch(x == y || is_unordered),
                NeF => branch(x != y && !is_unordered),
                LtF => branch(x < y || is_unordered),
                LeF => branch(x <= y || is_unordered),
                GtF => branch(x > y),
                GeF => branch(x >= y),
                Store1 | Store2 | Store4 => self.store(a, width, b),
                Arg => self.store(frame + operand, 4, b),
                BlockCopy => {
                    let (to, from) = (self.at(a), self.at(b));
                    self.memory.copy_within(from..from + operand as usize, to);
                }
                Push => stack.push(0),
                Const => stack.push(operand),
                Local => stack.push(frame + operand),
                Load1 | Load2 | Load4 => stack.push(self.load(b, width)),
                Sex8 => stack.push((b as i8).into()),
                Sex16 => stack.push((b as i16).into()),
                NegI => stack.push(b.wrapping_neg()),
                Add => stack.push(a.wrapping_add(b)),
                Sub => stack.push(a.wrapping_sub(b)),
                DivI => stack.push(a / b),
                DivU => stack.push((m / n) as i32),
                ModI => stack.push(a % b),
                ModU => stack.push((m % n) as i32),
                MulI | MulU => stack.push(a.wrapping_mul(b)),
                And => stack.push(a & b),
                Or => stack.push(a | b),
                Xor => stack.push(a ^ b),
                Not => stack.push(!b),
                Lsh => stack.push(a.wrapping_shl(n)),
                RshI => stack.push(a.wrapping_shr(n)),
                RshU => stack.push(m.wrapping_shr(n) as i32),
                NegF => stack.push(bits(-y)),
                AddF => stack.push(bits(x + y)),
                SubF => stack.push(bits(x - y)),
                DivF => stack.push(bits(x / y)),
                MulF => stack.push(bits(x * y)),
                IntToFloat => stack.push(bits(b as f32)),
                FloatToInt => stack.push(if y.abs() < 2_147_483_648.0 { y as i32 } else { i32::MIN }),
            }
        }
    }
}
