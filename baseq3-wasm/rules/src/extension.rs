//! Methods for the ABI's structures, which belong to another crate.

/// Declares a trait together with its only implementation.
macro_rules! extension {
    ($(#[$doc:meta])* $name:ident for $target:ty { $($(#[$about:meta])* fn $method:ident $params:tt $(-> $result:ty)? $body:block)* }) => {
        $(#[$doc])*
        pub trait $name {
            $($(#[$about])* fn $method $params $(-> $result)?;)*
        }

        impl $name for $target {
            $(#[inline] fn $method $params $(-> $result)? $body)*
        }
    };
}
