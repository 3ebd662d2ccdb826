//! The problems, a folder each. A new one is declared here, and named in `each_problem!`.

pub mod connect;
#[cfg(feature = "cli")]
pub mod kit;
#[cfg(feature = "cli")]
pub mod rows;
#[cfg(feature = "cli")]
pub mod search;
#[cfg(feature = "cli")]
pub mod shooting_range;
#[cfg(feature = "cli")]
pub mod subtraction;
#[cfg(feature = "cli")]
pub mod three_battles;

/// An array with the value of an expression for each problem, given its name and its type.
/// The first problem is the default.
#[cfg(feature = "cli")]
macro_rules! each_problem {
    (|$name:ident, $P:ident| $value:expr) => {
        $crate::problems::each_problem!(|$name, $P| $value;
            "connect": $crate::game::Game,
            "three-battles": $crate::problems::three_battles::ThreeBattles,
            "shooting-range": $crate::problems::shooting_range::ShootingRange,
        )
    };
    (|$name:ident, $P:ident| $value:expr; $($literal:literal: $problem:ty,)*) => {
        [$({ type $P = $problem; let $name = $literal; $value }),*]
    };
}
#[cfg(feature = "cli")]
pub(crate) use each_problem;
