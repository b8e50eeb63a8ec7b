//! A module's state as bytes that another version of it can read.
//!
//! The format is a version byte, then MessagePack with field names. So a field that has gone is skipped, a new one
//! needs `#[serde(default)]`, and a renamed one `#[serde(alias = "old")]`.

mod decode;
mod error;
mod old;
mod tokens;

pub use error::Error;
pub use old::{OldState, short_name};
use serde::{Deserialize, Serialize};

use crate::sys;

const FORMAT: u8 = 1;

/// The bytes of a state. Equal states give equal bytes, provided that they hold no `HashMap` or `HashSet`.
///
/// # Panics
///
/// If the value's own `Serialize` fails.
pub fn save<T: Serialize + ?Sized>(state: &T) -> Vec<u8> {
    let mut bytes = vec![FORMAT];
    if let Err(error) = rmp_serde::encode::write_named(&mut bytes, state) {
        panic!("the state cannot be saved: {error}");
    }
    bytes
}

/// The reverse of [`save`]. The error has the path of the field that does not fit.
pub fn restore<'a, T: Deserialize<'a>>(saved: &'a [u8]) -> Result<T, Error> {
    let Some((&FORMAT, body)) = saved.split_first() else {
        return Err(Error::new("the state is in a format that this module does not know"));
    };
    T::deserialize(&mut tokens::Tokens::new(body))
}

pub(crate) fn hand_over(saved: &[u8]) {
    // SAFETY: the pointer and the length are one slice's.
    unsafe { sys::save_state(saved.as_ptr(), saved.len() as i32) }
}

pub(crate) fn fetch() -> Vec<u8> {
    // SAFETY: the pointer and the length are one slice's.
    let load = |buffer: &mut [u8]| unsafe { sys::load_state(buffer.as_mut_ptr(), buffer.len() as i32) };
    let mut saved = vec![0; load(&mut []).max(0) as usize];
    load(&mut saved);
    saved
}

#[cfg(test)]
mod tests {
    use std::fmt;

    use super::*;

    #[derive(Serialize)]
    struct Old {
        gone: bool,
        score: i32,
        players: Vec<Named<&'static str>>,
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Named<T> {
        name: T,
    }

    #[derive(Debug, PartialEq, Deserialize)]
    struct New<T> {
        #[serde(alias = "score")]
        frags: i32,
        #[serde(default)]
        added: u8,
        players: Vec<Named<T>>,
    }

    fn old() -> Vec<u8> {
        save(&Old { gone: true, score: 7, players: vec![Named { name: "Ann" }] })
    }

    #[test]
    fn fields_may_be_added_removed_and_renamed() {
        let players = vec![Named { name: "Ann".to_owned() }];
        assert_eq!(restore(&old()), Ok(New { frags: 7, added: 0, players }));
    }

    #[test]
    fn a_misfit_is_named_by_its_path() {
        let error = restore::<New<i32>>(&old()).unwrap_err().within("mods.race").to_string();
        assert!(error.starts_with("mods.race.players[0].name: "), "{error}");
    }

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Unit;

    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    enum Shape {
        Plain,
        Wrapping(Option<Box<Shape>>),
        Pair(i8, u64),
        Record { inner: Named<f32> },
    }

    fn round_trip<T: fmt::Debug + PartialEq + Serialize + for<'a> Deserialize<'a>>(value: T) {
        let saved = save(&value);
        assert_eq!(restore::<T>(&saved).as_ref(), Ok(&value));
        assert_eq!(restore(&save(&(&value, 7))), Ok((serde::de::IgnoredAny, 7)));
        assert!((0..saved.len().min(99)).all(|length| restore::<T>(&saved[..length]).is_err()), "{value:?}");
    }

    #[test]
    fn every_shape_comes_back_can_be_skipped_and_is_refused_when_cut_short() {
        let record = Shape::Record { inner: Named { name: 0.1 } };
        round_trip([Shape::Plain, Shape::Wrapping(None), Shape::Wrapping(Some(record.into())), Shape::Pair(-3, !0)]);
        round_trip((Unit, (), true, 'é', 0.1_f64, i128::MIN, u128::MAX, 1..5, crate::Vec3::X, crate::Contents::BODY));
        round_trip((0..64).flat_map(|bit| [1_i64 << bit, !(1 << bit)]).collect::<Vec<_>>());
        for length in [0, 15, 16, 31, 32, 255, 256, 65_535, 65_536] {
            round_trip(("x".repeat(length), serde_bytes::ByteBuf::from(vec![1; length]), vec![false; length]));
            round_trip((0..length).map(|key| (key, ())).collect::<std::collections::BTreeMap<_, _>>());
        }
    }

    #[test]
    fn a_type_may_widen_and_a_unit_struct_may_gain_or_lose_fields() {
        assert_eq!(restore(&save(&(1_u8, 2_i32, 3.0_f32, 4))), Ok((1_i64, 2.0_f32, 3.0_f64, Some(4))));
        assert_eq!(restore(&save(&Unit)), Ok(Named::<Option<u8>> { name: None }));
        assert_eq!(restore(&old()), Ok(Unit));
    }

    #[test]
    fn nothing_is_lost_in_silence() {
        let error = |result: Result<(), Error>| result.unwrap_err().to_string();
        assert!(error(restore::<Named<u8>>(&save(&Named { name: 300 })).map(drop)).starts_with("name: invalid value"));
        assert!(error(restore::<[u8; 2]>(&save(&[1, 2, 3])).map(drop)).contains("more elements"));
        assert!(error(restore::<[Shape; 1]>(&save(&["Gone"])).map(drop)).starts_with("[0]: unknown variant `Gone`"));
        let misfit = std::collections::BTreeMap::from([("Pair", (1, -1))]);
        assert!(error(restore::<Shape>(&save(&misfit)).map(drop)).starts_with("Pair[1]: "));
    }

    #[test]
    fn another_format_is_refused() {
        assert!(restore::<i32>(&[]).is_err() && restore::<i32>(&[FORMAT + 1, 0]).is_err());
    }
}
