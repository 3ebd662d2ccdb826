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
pub trait Case: Shrink + Any + Send + Sync {
    /// Appends this case as the contest lays it out.
    fn write(&self, text: &mut Vec<u8>);

    /// What this case lays out, if it is only another one in a layout of its own.
    fn contents(&self) -> Option<&dyn Any> {
        None
    }

    /// The answer, if this case is legal.
    fn answer(&self) -> Option<bool>;

    fn is_within_contest(&self) -> bool;

    /// What is wrong with this case, given that its verdict is invalid.
    fn fault(&self) -> Fault;

    /// Why this case has its answer. With a name, it is whole lines for a terminal.
    fn explanation(&self, name: Option<Label>) -> String;
}

/// What shrinking needs of a case.
pub trait Shrink {
    /// What shrinking reduces.
    fn weight(&self) -> u128;

    /// The lightest case found for which `is_wanted` holds, which may be this one. It breaks none of the
    /// contest's limits if this one does not. `None` from `is_wanted` ends the search early.
    fn lightest(&self, is_wanted: &mut dyn FnMut(AnyCase) -> Option<bool>) -> AnyCase;

    /// Light cases that are likely to trip a solver that fails on this one.
    fn probes(&self) -> Vec<AnyCase>;
}

impl dyn Case {
    /// The case as its own type, for the code of its own problem.
    pub fn get<C: Case>(&self) -> &C {
        self.contents()
            .unwrap_or(self)
            .downcast_ref()
            .expect("a problem is given only its own cases")
    }
}

/// Hides the type of some cases that have their answers.
pub fn erased<C: Case>(cases: impl IntoIterator<Item = (C, bool)>) -> Vec<Answered> {
    cases.into_iter().map(|(case, answer)| (Arc::new(case) as AnyCase, answer)).collect()
}
