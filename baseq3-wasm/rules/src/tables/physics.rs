//! Sending and checking the [`Physics`].

use super::fields::Table;
use super::{OutOfRange, Physics};

impl Physics {
    /// What differs from Quake III's, as in `jump_speed=300 ground_friction=8`. This is [`cs::PHYSICS`](crate::cs).
    pub fn to_text(&self) -> String {
        self.settings_over(&Self::STOCK).collect::<Vec<_>>().join(" ")
    }

    /// Reads what [`to_text`](Self::to_text) wrote. Whatever the text is, the numbers are within their limits.
    pub fn from_text(text: &str) -> Self {
        let mut physics = Self::STOCK;
        text.split(' ').for_each(|setting| physics.apply(setting));
        physics
    }

    /// Brings every number within its limits, and tells of those that were not.
    pub fn limit(&mut self) -> Vec<OutOfRange> {
        let mut faults = Vec::new();
        self.limit_fields(&mut faults);
        faults
    }

    /// The names of the numbers that a stock client would get wrong, which is all that are not Quake III's.
    pub fn unknown_to_stock_clients(&self) -> Vec<&'static str> {
        self.differing_from(&Self::STOCK).map(|field| field.name).collect()
    }
}

impl serde::Serialize for Physics {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_text().serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for Physics {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self::from_text(&text))
    }
}
