//! Keeping the saved state small, since the match waits while it is written and read.

pub(crate) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Declares a struct of which there are many, and whose fields are saved only where they differ from their defaults.
macro_rules! sparse {
    ($(#[$about:meta])* pub struct $name:ident { $($(#[$doc:meta])* $visibility:vis $field:ident: $kind:ty,)* }) => {
        $(#[$about])*
        #[derive(Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        pub struct $name {
            $($(#[$doc])* #[serde(skip_serializing_if = "crate::sparse::is_default")] $visibility $field: $kind,)*
        }
    };
}
