//! Entity records, and the list of them that ends a snapshot.
//!
//! A record is numbered by the state's own `number`. One outside 0 to 1022 cannot be sent, and is left out.

use std::cmp::Ordering;

use bytemuck::{cast_mut, cast_ref};
use fragbox_abi::{EntityNum, EntityState};

use super::field::Kind::{self, Float, Unsigned};
use super::field::{Layout, fields};
use crate::bits::Coded;
use crate::{BitReader, BitWriter, Malformed};

const NUMBER_BITS: u32 = 10;
/// The number that ends a list, 1023. That is why no entity can have it.
const END: u32 = EntityNum::NONE.raw() as u32;

/// The fields in the order of the wire. Those that change most often come first, since a record ends at the last field
/// that changed.
static LAYOUT: Layout<{ size_of::<EntityState>() / 4 }> = Layout::new(fields!(EntityState {
    pos.time: Unsigned(32),
    pos.base[0]: Float,
    pos.base[1]: Float,
    pos.delta[0]: Float,
    pos.delta[1]: Float,
    pos.base[2]: Float,
    apos.base[1]: Float,
    pos.delta[2]: Float,
    apos.base[0]: Float,
    event: Unsigned(10),
    angles2[1]: Float,
    kind: Unsigned(8),
    torso_anim: Unsigned(8),
    event_parm: Unsigned(8),
    legs_anim: Unsigned(8),
    ground_entity: Unsigned(10),
    pos.kind: Unsigned(8),
    flags: Unsigned(19),
    other_entity: Unsigned(10),
    weapon: Unsigned(8),
    client_num: Unsigned(8),
    angles[1]: Float,
    pos.duration: Unsigned(32),
    apos.kind: Unsigned(8),
    origin[0]: Float,
    origin[1]: Float,
    origin[2]: Float,
    solid: Unsigned(24),
    powerups: Unsigned(16),
    model_index: Unsigned(8),
    other_entity2: Unsigned(10),
    loop_sound: Unsigned(8),
    generic1: Unsigned(8),
    origin2[2]: Float,
    origin2[0]: Float,
    origin2[1]: Float,
    model_index2: Unsigned(8),
    angles[0]: Float,
    time: Unsigned(32),
    apos.time: Unsigned(32),
    apos.duration: Unsigned(32),
    apos.base[2]: Float,
    apos.delta[0]: Float,
    apos.delta[1]: Float,
    apos.delta[2]: Float,
    time2: Unsigned(32),
    angles[2]: Float,
    angles2[0]: Float,
    angles2[2]: Float,
    constant_light: Unsigned(32),
    frame: Unsigned(16),
}));

/// Writes the record of an entity that the client already has. If nothing has changed, that is no bits at all.
#[doc(alias = "MSG_WriteDeltaEntity")]
pub fn write_change(out: &mut BitWriter, from: &EntityState, to: &EntityState) {
    let changed = LAYOUT.changed(cast_ref(from), cast_ref(to));
    if changed != 0 {
        write_record(out, changed, to);
    }
}

/// Writes the record of an entity that is new to the client.
pub fn write_arrival(out: &mut BitWriter, baseline: &EntityState, to: &EntityState) {
    write_record(out, LAYOUT.changed(cast_ref(baseline), cast_ref(to)), to);
}

/// Writes the record of an entity that the client should forget.
#[inline]
pub fn write_removal(out: &mut BitWriter, number: i32) {
    if (number as u32) < END {
        out.put(Coded::value(number as u32, NUMBER_BITS).then(Coded::raw(1, 1)));
    }
}

/// A record is the entity's number, a bit for "removed", a bit for "changed", and then the fields. Each changed field
/// starts with a bit for "not zero", since many go back to zero.
fn write_record(out: &mut BitWriter, changed: u64, to: &EntityState) {
    if to.number as u32 >= END {
        return;
    }
    let flags = Coded::raw(0, 1).then(Coded::raw((changed != 0).into(), 1));
    out.put(Coded::value(to.number as u32, NUMBER_BITS).then(flags));
    if changed != 0 {
        LAYOUT.write(out, changed, cast_ref(to), |kind, word| {
            let zero = if kind == Float { f32::from_bits(word) == 0.0 } else { word == 0 };
            if zero { Coded::raw(0, 1) } else { Coded::raw(1, 1).then(kind.encode(word)) }
        });
    }
}

/// Writes the records that turn one list of entities into another. Both are in rising order of number.
///
/// Demos are written with this. A live server makes the same records, but shares them between its clients.
pub fn write_list<'a>(
    out: &mut BitWriter,
    from: impl IntoIterator<Item = &'a EntityState>,
    to: impl IntoIterator<Item = &'a EntityState>,
    baselines: &Baselines,
) {
    for step in merge(from, to, |state| state.number) {
        match step {
            Step::Left(old) => write_removal(out, old.number),
            Step::Stayed(old, new) => write_change(out, old, new),
            Step::Arrived(new) => write_arrival(out, baselines.get(new.number), new),
        }
    }
}

pub(crate) fn write_end(out: &mut BitWriter) {
    out.write(END, NUMBER_BITS);
}

/// What became of one entity between two lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Step<T> {
    /// It is only in the old one.
    Left(T),
    /// It is in both: the old, then the new.
    Stayed(T, T),
    /// It is only in the new one.
    Arrived(T),
}

/// Walks two lists that are in rising order of `number`.
#[inline]
fn merge<T>(
    old: impl IntoIterator<Item = T>,
    new: impl IntoIterator<Item = T>,
    number: impl Fn(&T) -> i32,
) -> impl Iterator<Item = Step<T>> {
    let (mut old, mut new) = (old.into_iter().peekable(), new.into_iter().peekable());
    std::iter::from_fn(move || {
        let order = match (old.peek(), new.peek()) {
            (Some(old), Some(new)) => number(old).cmp(&number(new)),
            (Some(_), None) => Ordering::Less,
            (None, _) => Ordering::Greater,
        };
        Some(match order {
            Ordering::Less => Step::Left(old.next()?),
            Ordering::Equal => Step::Stayed(old.next()?, new.next()?),
            Ordering::Greater => Step::Arrived(new.next()?),
        })
    })
}

/// Reads a record's number. `None` ends a list.
pub(crate) fn read_number(bits: &mut BitReader) -> Result<Option<i32>, Malformed> {
    let number = bits.read(NUMBER_BITS)?;
    Ok((number != END).then_some(number as i32))
}

/// Reads the rest of a record. `None` is a removal.
#[doc(alias = "MSG_ReadDeltaEntity")]
pub(crate) fn read_record(
    bits: &mut BitReader,
    number: i32,
    from: &EntityState,
) -> Result<Option<EntityState>, Malformed> {
    if bits.flag()? {
        return Ok(None);
    }
    let mut state = EntityState { number, ..*from };
    if bits.flag()? {
        LAYOUT.read(
            bits,
            cast_mut(&mut state),
            |kind: Kind, bits| if bits.flag()? { kind.read(bits) } else { Ok(0) },
        )?;
    }
    Ok(Some(state))
}

/// Reads records up to the end of the list, and gives the list that they make of `from`.
#[doc(alias = "CL_ParsePacketEntities")]
pub(crate) fn read_list(
    bits: &mut BitReader,
    mut from: &[EntityState],
    baselines: &Baselines,
) -> Result<Vec<EntityState>, Malformed> {
    let mut list = Vec::with_capacity(from.len());
    let mut previous = -1;
    while let Some(number) = read_number(bits)? {
        if number <= previous {
            return Err(Malformed::EntityOrder(number));
        }
        previous = number;
        let (unchanged, rest) = from.split_at(from.iter().take_while(|old| old.number < number).count());
        list.extend_from_slice(unchanged);
        let (reference, remaining) = match rest {
            [old, later @ ..] if old.number == number => (old, later),
            _ => (baselines.get(number), rest),
        };
        from = remaining;
        list.extend(read_record(bits, number, reference)?);
    }
    list.extend_from_slice(from);
    Ok(list)
}

/// The states that entities are coded against when they come into view. They last until the next gamestate.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Baselines {
    /// By number, up to the highest that has one.
    states: Vec<Option<EntityState>>,
    zero: EntityState,
}

impl Baselines {
    /// Makes a state the baseline of its own number.
    pub fn insert(&mut self, state: EntityState) {
        if (state.number as u32) < END {
            let index = state.number as usize;
            self.states.resize(self.states.len().max(index + 1), None);
            self.states[index] = Some(state);
        }
    }

    /// An entity's baseline; all zeros if it has none.
    #[inline]
    pub fn get(&self, number: i32) -> &EntityState {
        self.states.get(number as usize).and_then(Option::as_ref).unwrap_or(&self.zero)
    }

    /// Those that were inserted, in rising order of number.
    pub fn iter(&self) -> impl Iterator<Item = &EntityState> {
        self.states.iter().flatten()
    }
}

impl FromIterator<EntityState> for Baselines {
    fn from_iter<I: IntoIterator<Item = EntityState>>(states: I) -> Self {
        let mut baselines = Self::default();
        for state in states {
            baselines.insert(state);
        }
        baselines
    }
}
