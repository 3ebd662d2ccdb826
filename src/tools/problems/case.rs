//! One case of any problem.

use std::any::Any;
use std::sync::Arc;

use crate::common::diagnostic::Label;

/// A case of whichever problem is in hand.
pub type AnyCase = Arc<dyn Case>;

/// A case and its answer.
pub type Answered = (AnyCase, bool);

/// Why a case is invalid, with the keys that it has in JSON.
#[derive(serde::Serialize)]
pub struct Fault {
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub number: Option<usize>,
    pub error: String,
}

/// What files and reports need of a case.
pub trait Case: Any + Send + Sync {
    /// Appends this case as the contest lays it out.
    fn write(&self, text: &mut Vec<u8>);

    /// The answer, if this case is legal.
    fn answer(&self) -> Option<bool>;

    fn is_within_contest(&self) -> bool;

    /// What is wrong with this case, given that its verdict is invalid.
    fn fault(&self) -> Fault;

    /// Why this case has its answer. With a name, it is whole lines for a terminal.
    fn explanation(&self, name: Option<Label>) -> String;

    /// Offers `pick` smaller variations, and goes on from each one that it takes. They break none of
    /// the contest's limits if this case does not.
    fn shrink(&self, pick: &mut dyn FnMut(&[AnyCase]) -> Option<usize>);
}

impl dyn Case {
    /// The case as its own type, for the mistakes of its own problem. A type parameter in its place
    /// would run through every tool, and compile each once for each problem.
    pub fn get<C: Case>(&self) -> &C {
        (self as &dyn Any).downcast_ref().expect("a problem is given only its own cases")
    }
}
