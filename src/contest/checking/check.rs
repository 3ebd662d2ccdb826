//! Marks a contestant's output, and the jury's answer too, against an input.

use std::ops::ControlFlow;

use super::answers::{AnswerChecker, Flaw};
use crate::diagnostic::counted;
use crate::files::source::Source;
use crate::pipeline::{Judged, Pipeline};
use crate::problems::kit::ProblemTools;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CheckResult {
    Right,
    Wrong,
    Malformed,
    JuryFault,
}

/// The mark, and the reason for it.
pub fn check(
    problem: &ProblemTools,
    input: &Source,
    mut output: AnswerChecker<'_>,
    answer: Option<&Source>,
    pipeline: &Pipeline<'_>,
) -> (CheckResult, String) {
    let mut jury = answer.map(|source| AnswerChecker::new(problem.words, source.text()));
    let mut cases = 0;
    let mut diagnostics = Vec::new();
    pipeline.run(
        std::slice::from_ref(input),
        |judged: Judged<'_>| judged.verdicts.to_vec(),
        |report| {
            cases += report.totals.cases;
            jury.iter_mut()
                .chain([&mut output])
                .for_each(|checker| checker.mark(report.output.iter().copied()));
            diagnostics.extend(report.diagnostics);
            ControlFlow::Continue(())
        },
    );

    let describe = |flaws: &[Flaw]| {
        flaws.iter().map(|flaw| flaw.describe(problem.words, cases)).collect::<Vec<_>>().join("; ")
    };
    if let Some(fault) = diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        return (CheckResult::JuryFault, format!("the input is at fault\n{fault}"));
    } else if cases == 0 {
        return (CheckResult::JuryFault, format!("the input {input} is empty"));
    } else if let (Some(source), Some(flaws @ [_, ..])) =
        (answer, jury.map(AnswerChecker::finish).as_deref())
    {
        let details = format!("the jury's answer {source} is at fault: {}", describe(flaws));
        return (CheckResult::JuryFault, details);
    }
    let flaws = output.finish();
    let (mark, details) = match flaws.first() {
        None => (CheckResult::Right, counted(cases, problem.words.case)),
        Some(Flaw::Wrong { .. }) => (CheckResult::Wrong, describe(&flaws)),
        Some(_) => (CheckResult::Malformed, describe(&flaws)),
    };
    (mark, diagnostics.iter().fold(details, |details, warning| format!("{details}\n{warning}")))
}
