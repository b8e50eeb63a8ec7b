//! Characters: numbered traits, such as aim and chattiness, at a level of skill. Only the game knows what they mean.

use bstr::BString;

use crate::handles::Handles;
use crate::host::Host;
use crate::script::{Files, Mistake, Parsed, Script, Tokens};

const DEFAULT_FILE: &[u8] = b"bots/default_c.c";
const TRAITS: usize = 80;
const MAX_CHARACTERS: usize = 1024;

#[derive(Clone)]
enum Value {
    Integer(i32),
    Float(f32),
    Text(BString),
}

#[doc(alias = "bot_character_t")]
#[derive(Clone)]
pub struct Character {
    skill: f32,
    values: Vec<Option<Value>>,
}

impl Character {
    /// Reads the first block of a skill, or the very first. What follows it is never looked at.
    fn parse(tokens: &mut Tokens, wanted: Option<f32>) -> Parsed<Option<Self>> {
        while !tokens.is_at_end() {
            tokens.expect("skill")?;
            let skill = tokens.float()?.trunc();
            if wanted.is_some_and(|wanted| wanted != skill) {
                tokens.expect("{")?;
                tokens.skip_block()?;
                continue;
            }
            let mut character = Self { skill, values: vec![None; TRAITS] };
            tokens.block(|tokens| character.parse_value(tokens))?;
            return Ok(Some(character));
        }
        Ok(None)
    }

    fn parse_value(&mut self, tokens: &mut Tokens) -> Parsed<()> {
        let slot = self.values.get_mut(tokens.integer()? as usize);
        let slot = slot.ok_or(Mistake::Invalid("a characteristic's index must be from 0 to 79"))?;
        if slot.is_some() {
            return Err(Mistake::Invalid("a characteristic is given twice"));
        }
        *slot = Some(match tokens.accept_number() {
            Some(number) if number.is_float => Value::Float(number.value as f32),
            Some(number) => Value::Integer(number.value as i32),
            None => Value::Text(tokens.string()?.into()),
        });
        Ok(())
    }

    /// The block for skill 1, 4 or 5, with its gaps filled from the default character's.
    fn block(host: &dyn Host, own: Option<&Script>, default: Option<&Script>, skill: f32) -> Option<Self> {
        let read = |script: Option<&Script>, wanted| script?.parse(host, |tokens| Self::parse(tokens, wanted))?;
        let default_block = read(default, Some(skill));
        let mut character = read(own, Some(skill))
            .or_else(|| default_block.clone())
            .or_else(|| read(own, None))
            .or_else(|| read(default, None))?;
        if let Some(default) = default_block.or_else(|| read(default, None)) {
            for (value, default) in character.values.iter_mut().zip(default.values) {
                *value = value.take().or(default);
            }
        }
        Some(character)
    }

    fn load(files: Files, name: &[u8], skill: f32) -> Option<Self> {
        let (own, default) = (files.open(name), files.open(DEFAULT_FILE));
        let block = |skill| Self::block(files.host, own.as_ref(), default.as_ref(), skill);
        match skill {
            1.0 | 4.0 | 5.0 => block(skill),
            ..4.0 => Some(block(1.0)?.blend(block(4.0)?, skill)),
            _ => Some(block(4.0)?.blend(block(5.0)?, skill)),
        }
    }

    /// Only floats are blended. The rest are the lower block's.
    fn blend(self, upper: Self, skill: f32) -> Self {
        let share = if upper.skill == self.skill { 0.0 } else { (skill - self.skill) / (upper.skill - self.skill) };
        let values = self.values.into_iter().zip(upper.values).map(|pair| match pair {
            (Some(Value::Float(low)), Some(Value::Float(high))) => Some(Value::Float(low + (high - low) * share)),
            (Some(Value::Float(low)), Some(Value::Integer(high))) => {
                Some(Value::Float(low + (high as f32 - low) * share))
            }
            (Some(Value::Float(_)), _) => None,
            (low, _) => low,
        });
        Self { skill, values: values.collect() }
    }

    fn value(&self, index: i32) -> Option<&Value> {
        self.values.get(index as usize)?.as_ref()
    }

    pub fn float(&self, index: i32) -> f32 {
        match self.value(index) {
            Some(&Value::Float(value)) => value,
            Some(&Value::Integer(value)) => value as f32,
            _ => 0.0,
        }
    }

    pub fn integer(&self, index: i32) -> i32 {
        match self.value(index) {
            Some(&Value::Float(value)) => value as i32,
            Some(&Value::Integer(value)) => value,
            _ => 0,
        }
    }

    pub fn text(&self, index: i32) -> Option<&[u8]> {
        if let Some(Value::Text(text)) = self.value(index) { Some(text) } else { None }
    }
}

struct Loaded {
    file: BString,
    skill: f32,
    character: Character,
}

#[derive(Default)]
pub struct Characters(Handles<Loaded, MAX_CHARACTERS>);

impl Characters {
    /// Gives a handle, or 0. With `share`, all who ask for the same file and skill get the same one.
    #[doc(alias = "BotLoadCharacter")]
    pub fn load(&mut self, files: Files, file: BString, skill: f32, share: bool) -> i32 {
        let skill = if skill.is_nan() { 1.0 } else { skill.clamp(1.0, 5.0) };
        let is_same = |known: &Loaded| share && known.file == file && (known.skill - skill).abs() < 0.01;
        if let Some((handle, _)) = self.0.iter().find(|(_, known)| is_same(known)) {
            return handle;
        }
        Character::load(files, &file, skill).map_or(0, |character| self.0.insert(Loaded { file, skill, character }))
    }

    pub fn get(&self, handle: i32) -> Option<&Character> {
        self.0.get(handle).map(|loaded| &loaded.character)
    }

    pub fn free(&mut self, handle: i32) {
        self.0.remove(handle);
    }
}
