//! A match's randomness.

/// Unpredictable numbers from a secret seed.
pub(crate) struct Random {
    seed: [u8; 32],
    drawn: u64,
}

impl Random {
    pub fn new(seed: [u8; 32]) -> Self {
        Self { seed, drawn: 0 }
    }

    pub fn draw(&mut self) -> i32 {
        self.drawn += 1;
        self.sign(&self.drawn.to_le_bytes())
    }

    /// A number that only the holder of the seed can work out from `message`.
    pub fn sign(&self, message: &[u8]) -> i32 {
        let [a, b, c, d, ..] = *blake3::keyed_hash(&self.seed, message).as_bytes();
        i32::from_le_bytes([a, b, c, d])
    }
}
