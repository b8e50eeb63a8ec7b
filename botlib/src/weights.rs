//! Fuzzy weights: named functions from a bot's inventory to how much it wants something.

use bstr::BString;

use crate::random::Random;
use crate::script::{Mistake, Parsed, Tokens};

const MAX_WEIGHTS: usize = 128;
const MAX_NESTING: usize = 32;
/// What `default` counts as.
const DEFAULT_LIMIT: i32 = 999_999;

/// Gives the game's number at an index: whether the bot has a weapon, its health, the enemy's distance and so on.
pub type Inventory<'a> = &'a dyn Fn(i32) -> i32;

#[doc(alias = "weightconfig_t")]
pub struct Weights(Vec<(BString, Weight)>);

#[doc(alias = "fuzzyseperator_t")]
pub enum Weight {
    Value { plain: f32, low: f32, high: f32 },
    Switch { index: i32, cases: Vec<Case> },
}

pub struct Case {
    /// Unlike C's, a case is for the values under this.
    limit: i32,
    weight: Weight,
}

impl Weights {
    pub fn parse(tokens: &mut Tokens) -> Parsed<Self> {
        let mut weights = tokens.all(|tokens| {
            tokens.expect("weight")?;
            Ok((tokens.string()?.into(), Weight::parse(tokens, 0)?))
        })?;
        weights.truncate(MAX_WEIGHTS);
        Ok(Self(weights))
    }

    /// The place of the first weight of a name, for [`Weights::get`].
    pub fn position(&self, name: &[u8]) -> Option<usize> {
        self.0.iter().position(|(known, _)| known == name)
    }

    pub fn get(&self, position: usize) -> &Weight {
        &self.0[position].1
    }
}

/// Files were tuned on a reader that drops a minus sign.
fn magnitude(tokens: &mut Tokens) -> Parsed<f32> {
    tokens.accept("-");
    tokens.float()
}

impl Weight {
    const fn fixed(value: f32) -> Self {
        Self::Value { plain: value, low: value, high: value }
    }

    fn parse(tokens: &mut Tokens, depth: usize) -> Parsed<Self> {
        let is_in_braces = tokens.accept("{");
        let weight = if tokens.accept("return") {
            Self::parse_result(tokens)?
        } else if tokens.accept("switch") {
            Self::parse_switch(tokens, depth)?
        } else {
            return Err(tokens.unexpected("return or switch"));
        };
        if is_in_braces {
            tokens.expect("}")?;
        }
        Ok(weight)
    }

    fn parse_result(tokens: &mut Tokens) -> Parsed<Self> {
        let weight = if tokens.accept("balance") {
            tokens.expect("(")?;
            let [plain, low, high] = tokens.list(")", magnitude)?[..] else {
                return Err(Mistake::Invalid("balance takes three numbers"));
            };
            Self::Value { plain, low, high }
        } else {
            Self::fixed(magnitude(tokens)?)
        };
        tokens.expect(";")?;
        Ok(weight)
    }

    fn parse_switch(tokens: &mut Tokens, depth: usize) -> Parsed<Self> {
        if depth == MAX_NESTING {
            return Err(Mistake::Invalid("switches are nested more than 32 deep"));
        }
        tokens.expect("(")?;
        let index = tokens.integer()?;
        tokens.expect(")")?;
        let mut has_default = false;
        let mut cases = tokens.block(|tokens| {
            let limit = if tokens.accept("default") {
                if std::mem::replace(&mut has_default, true) {
                    return Err(Mistake::Invalid("a switch has two defaults"));
                }
                DEFAULT_LIMIT
            } else {
                tokens.expect("case")?;
                tokens.integer()?
            };
            tokens.expect(":")?;
            Ok(Case { limit, weight: Self::parse(tokens, depth + 1)? })
        })?;
        if cases.is_empty() {
            return Err(Mistake::Invalid("a switch has no case"));
        } else if !has_default {
            cases.push(Case { limit: DEFAULT_LIMIT, weight: Self::fixed(0.0) });
        }
        cases.shrink_to_fit();
        Ok(Self::Switch { index, cases })
    }

    /// With `random`, a value is drawn from its range, so that a bot does not always want the same.
    #[doc(alias("FuzzyWeight", "FuzzyWeightUndecided"))]
    pub fn evaluate(&self, inventory: Inventory, mut random: Option<&mut Random>) -> f32 {
        let (value, cases) = match *self {
            Self::Value { plain, low, high } => return random.map_or(plain, |random| random.between(low, high)),
            Self::Switch { index, ref cases } => (inventory(index), cases),
        };
        let Some(chosen) = cases.iter().position(|case| value < case.limit) else {
            return match cases.last() {
                Some(Case { weight: Self::Value { plain, .. }, .. }) => *plain,
                _ => 0.0,
            };
        };
        let case = &cases[chosen];
        if chosen == 0 {
            return case.weight.evaluate(inventory, random);
        }
        let upper = match case.weight {
            Self::Value { .. } => case.weight.evaluate(inventory, random.as_deref_mut()),
            Self::Switch { .. } => case.weight.evaluate(inventory, None),
        };
        if case.limit == DEFAULT_LIMIT {
            return upper;
        }
        let previous = &cases[chosen - 1];
        let lower = previous.weight.evaluate(inventory, random);
        let share = (value as f32 - previous.limit as f32) / (case.limit as f32 - previous.limit as f32);
        lower + (upper - lower) * share
    }
}

/// A file of weights, paired by name with the items or the weapons of a config.
pub struct PairedWeights {
    weights: std::rc::Rc<Weights>,
    positions: Vec<Option<usize>>,
}

impl PairedWeights {
    pub fn new<'a>(weights: std::rc::Rc<Weights>, names: impl Iterator<Item = &'a [u8]>) -> Self {
        Self { positions: names.map(|name| weights.position(name)).collect(), weights }
    }

    /// The weight for the name that was at an index.
    pub fn get(&self, index: usize) -> Option<&Weight> {
        self.positions.get(index)?.map(|position| self.weights.get(position))
    }
}
