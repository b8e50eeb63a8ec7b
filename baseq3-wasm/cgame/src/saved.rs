//! What a swap carries over: the cgame, and an entry for each mod that has run on this level.

use fragbox_guest::state;
use rmpv::Value;
use serde_bytes::ByteBuf;

use crate::prelude::*;

/// Each mod's state under its name. Mods that share a name take their states in order.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ModStates {
    states: Vec<(String, OldState)>,
    /// The mods whose states did not fit, each with the reason.
    #[serde(skip)]
    misfits: Vec<(String, state::Error)>,
}

impl ModStates {
    pub(crate) fn add(&mut self, name: String, state: OldState) {
        self.states.push((name, state));
    }

    /// Makes a mod from its state, or from `Default` if there is none that fits.
    pub(crate) fn take<M: Default>(&mut self, name: &str, migrate: fn(&OldState) -> Result<M, state::Error>) -> M {
        let Some(index) = self.states.iter().position(|(saved_by, _)| saved_by == name) else { return M::default() };
        let (name, old) = self.states.remove(index);
        migrate(&old).unwrap_or_else(|error| {
            self.misfits.push((name, error));
            M::default()
        })
    }

    pub(crate) fn report_misfits(&mut self) {
        for (name, error) in self.misfits.drain(..) {
            log!("The mod {name} starts from its defaults, since its state does not fit: {error}");
        }
    }

    /// Adds the state of a whole lineup, by the name of its type: a tuple's is an array of its members' states.
    fn add_lineup(&mut self, type_name: &str, state: Value) {
        match (type_name.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')), state) {
            (Some(members), Value::Array(states)) => {
                for (member, state) in split_types(members).zip(states) {
                    self.add_lineup(member, state);
                }
            }
            (_, state) => self.add(state::short_name(type_name), OldState::new(0, &state)),
        }
    }
}

/// The types in a list, which may have commas within their own brackets.
fn split_types(list: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    let ends_a_type = move |character| {
        match character {
            '(' | '<' | '[' => depth += 1,
            ')' | '>' | ']' => depth -= 1,
            _ => {}
        }
        character == ',' && depth == 0
    };
    list.split(ends_a_type).map(str::trim)
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Saved {
    cgame: ByteBuf,
    mods: ModStates,
    /// Version 0.1.0 has no `mods`. It saves the type's name and the state of its whole lineup in these two, and
    /// cannot read a state that lacks them.
    saved_by: String,
    mod_state: ByteBuf,
}

// These are not generic, so that the cgame's large encoder and decoder are compiled with the cgame.

/// The states of the running mods go first, and then those of the departed.
pub(crate) fn save(cgame: &Cgame, mut mods: ModStates, departed: &ModStates) -> Vec<u8> {
    mods.states.extend_from_slice(&departed.states);
    state::save(&Saved { cgame: state::save(cgame).into(), mods, ..Saved::default() })
}

pub(crate) fn restore(bytes: &[u8]) -> Result<(Cgame, ModStates), state::Error> {
    let Saved { cgame, mut mods, saved_by, mod_state } = state::restore(bytes)?;
    if !saved_by.is_empty() {
        mods.add_lineup(&saved_by, state::restore(&mod_state)?);
    }
    Ok((state::restore(&cgame)?, mods))
}

#[cfg(test)]
mod tests {
    use std::any::type_name;

    use super::*;
    use crate::Lineup;

    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Laps {
        count: i32,
    }

    #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Radar<A = u8, B = u8>(A, B);

    impl Mod for Laps {}
    impl Mod for Radar {}

    /// What one module leaves, as the next takes it.
    struct Running<M>(M, ModStates);

    impl<M: Lineup> Running<M> {
        fn of(mods: M) -> Self {
            Self(mods, ModStates::default())
        }

        fn from(bytes: &[u8]) -> Self {
            let (_, mut states) = restore(bytes).unwrap();
            Self(M::restore_from(&mut states), states)
        }

        fn swap<Next: Lineup>(self) -> Running<Next> {
            let mut states = ModStates::default();
            self.0.save_into(&mut states);
            Running::from(&save(&Cgame::default(), states, &self.1))
        }
    }

    #[test]
    fn a_mod_keeps_its_state_as_others_come_and_go_and_while_it_is_away() {
        let mut both = Running::of(Laps { count: 3 }).swap::<(Radar, Laps)>();
        assert_eq!(both.0, (Radar(0, 0), Laps { count: 3 }));
        both.0.0 = Radar(1, 2);
        assert_eq!(both.swap::<Radar>().swap::<(Laps, Radar)>().0, (Laps { count: 3 }, Radar(1, 2)));
    }

    #[test]
    fn mods_of_one_name_keep_their_states_apart() {
        let twins = || (Laps { count: 1 }, Laps { count: 2 });
        assert_eq!(Running::of(twins()).swap::<Laps>().swap::<(Laps, Laps)>().0, twins());
    }

    #[test]
    fn a_field_may_be_added_and_a_misfit_costs_only_that_mod_its_state() {
        #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
        struct Laps {
            count: i32,
            best: i32,
        }
        #[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
        struct Radar(String);
        impl Mod for Laps {}
        impl Mod for Radar {}

        let next = Running::of((self::Laps { count: 3 }, self::Radar(1, 2))).swap::<(Laps, Radar)>();
        assert_eq!(next.0, (Laps { count: 3, best: 0 }, Radar::default()));
        assert!(matches!(&next.1.misfits[..], [(name, _)] if name == "radar"));
    }

    #[test]
    fn a_renamed_mod_migrates_its_state() {
        #[derive(Default, Serialize, Deserialize)]
        struct Circuits(Vec<i32>);

        impl Mod for Circuits {
            fn name() -> String {
                "laps".to_owned()
            }

            fn version() -> u32 {
                1
            }

            fn migrate(old: &OldState) -> Result<Self, state::Error> {
                if old.version() == 0 { Ok(Self(vec![old.read::<Laps>()?.count])) } else { old.read() }
            }
        }

        assert_eq!(Running::of(Laps { count: 3 }).swap::<Circuits>().swap::<Circuits>().0.0, [3]);
    }

    fn as_first_released<M: Serialize>(mods: &M) -> Vec<u8> {
        #[derive(Serialize)]
        struct Saved {
            cgame: ByteBuf,
            saved_by: &'static str,
            mod_state: ByteBuf,
        }
        let cgame = state::save(&Cgame::default()).into();
        state::save(&Saved { cgame, saved_by: type_name::<M>(), mod_state: state::save(mods).into() })
    }

    #[test]
    fn what_the_first_release_saved_is_taken_over_mod_by_mod() {
        let alone = as_first_released(&Laps { count: 3 });
        assert_eq!(Running::<(Radar, Laps)>::from(&alone).0, (Radar(0, 0), Laps { count: 3 }));
        let nested = as_first_released(&(Laps { count: 3 }, (Radar(1_u8, 2_u8), Laps { count: 4 })));
        assert_eq!(
            Running::<(Radar, Laps, Laps)>::from(&nested).0,
            (Radar(1, 2), Laps { count: 3 }, Laps { count: 4 })
        );
    }
}
