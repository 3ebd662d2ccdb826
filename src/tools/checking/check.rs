//! Marks a contestant's output, and the jury's answer too, against an input.

use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::sync::Mutex;

use super::answers::{AnswerChecker, Flaw};
use crate::common::diagnostic::{Diagnostic, counted};
use crate::common::lock::lock;
use crate::engine::verdict::Verdict;
use crate::suite::pipeline::{Judged, Pipeline};
use crate::tools::files::judging::judge_sources;
use crate::tools::files::source::Source;
use crate::tools::problems::{AnyCase, ProblemTools};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CheckResult {
    Right,
    Wrong,
    Malformed,
    JuryFault,
}

/// A case whose answer is wrong, or the first one that has none.
pub struct Disagreement {
    /// From 1.
    pub number: u64,
    pub expected: Verdict,
    pub found: Option<Verdict>,
    /// It is there if the cases were asked for.
    pub case: Option<AnyCase>,
}

pub struct Check<'a> {
    pub problem: &'a ProblemTools,
    pub pipeline: &'a Pipeline<'a>,
    pub wants_cases: bool,
    /// Takes the warnings about an input. Without it, they end the reason for the mark.
    pub warn: Option<fn(&Diagnostic)>,
}

/// The output's answers, read as far as any thread has asked. A thread can then pick out its own
/// block's wrong cases while it still has them, and the input is read only once.
struct ReadAhead<'a> {
    output: AnswerChecker<'a>,
    /// How many answers came before those that are kept.
    dropped: u64,
    kept: VecDeque<bool>,
}

impl ReadAhead<'_> {
    /// Up to `count` answers after the first `earlier`. There are none to give past the first gap.
    fn answers(&mut self, earlier: u64, count: usize) -> Option<Vec<bool>> {
        let start = earlier.checked_sub(self.dropped)? as usize;
        let unread = (start + count).saturating_sub(self.kept.len());
        self.kept.extend((0..unread).map_while(|_| self.output.next_answer()));
        let end = self.kept.len().min(start + count);
        (start <= end).then(|| self.kept.range(start..end).copied().collect())
    }

    fn drop_before(&mut self, case: u64) {
        let count = self.kept.len().min((case - self.dropped) as usize);
        self.kept.drain(..count);
        self.dropped += count as u64;
    }
}

impl Check<'_> {
    /// The mark, and the reason for it. `on_disagreement` gets each one in order.
    pub fn run(
        &self,
        input: &Source,
        output: AnswerChecker<'_>,
        answer: Option<&Source>,
        on_disagreement: &mut (dyn FnMut(Disagreement) + Send),
    ) -> (CheckResult, String) {
        let words = self.problem.words;
        let mut jury = answer.map(|source| AnswerChecker::new(words, source.text()));
        let ahead = Mutex::new(ReadAhead { output, dropped: 0, kept: VecDeque::new() });
        let mut cases = 0;
        let mut diagnostics = Vec::new();
        let render = |judged: Judged<'_>| {
            let given = lock(&ahead).answers(judged.earlier, judged.verdicts.len());
            let disagreements = given.map(|given| self.disagreements(&judged, &given));
            (judged.verdicts.to_vec(), disagreements.unwrap_or_default())
        };
        judge_sources(self.pipeline, std::slice::from_ref(input), render, |report| {
            let (verdicts, disagreements) = report.output;
            cases += report.totals.cases;
            if let Some(jury) = &mut jury {
                jury.mark(verdicts);
            }
            let mut ahead = lock(&ahead);
            ahead.drop_before(cases);
            for wrong in disagreements.iter().filter(|wrong| wrong.found.is_some()) {
                ahead.output.note_wrong(wrong.number, wrong.expected);
            }
            drop(ahead);
            disagreements.into_iter().for_each(&mut *on_disagreement);
            diagnostics.extend(report.diagnostics);
            ControlFlow::Continue(())
        });

        let describe = |flaws: &[Flaw]| {
            flaws.iter().map(|flaw| flaw.describe(words, cases)).collect::<Vec<_>>().join("; ")
        };
        if let Some(fault) = diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
            return (CheckResult::JuryFault, format!("the input is at fault\n{fault}"));
        } else if let (Some(source), Some(flaws @ [_, ..])) =
            (answer, jury.map(AnswerChecker::finish).as_deref())
        {
            let details = format!("the jury's answer {source} is at fault: {}", describe(flaws));
            return (CheckResult::JuryFault, details);
        }
        let flaws = ahead.into_inner().expect("a panic would have come here").output.finish();
        let (mark, details) = match &flaws[..] {
            [] => (CheckResult::Right, counted(cases, words.case)),
            [.., Flaw::Unreadable { cause, is_systems_fault: true }] => {
                (CheckResult::JuryFault, format!("the output cannot be read: {cause}"))
            }
            [Flaw::Wrong { .. }, ..] => (CheckResult::Wrong, describe(&flaws)),
            _ => (CheckResult::Malformed, describe(&flaws)),
        };
        if let Some(warn) = self.warn {
            diagnostics.drain(..).for_each(|warning| warn(&warning));
        }
        (mark, diagnostics.iter().fold(details, |details, warning| format!("{details}\n{warning}")))
    }

    fn disagreements(&self, judged: &Judged<'_>, given: &[bool]) -> Vec<Disagreement> {
        let found = given.iter().map(|&answer| Some(Verdict::from(answer))).chain([None]);
        let pairs = judged.verdicts.iter().copied().zip(found).enumerate();
        pairs
            .filter(|&(_, (expected, found))| {
                Some(expected) != found && expected != Verdict::Invalid
            })
            .map(|(index, (expected, found))| Disagreement {
                number: judged.earlier + index as u64 + 1,
                expected,
                found,
                case: self.wants_cases.then(|| (self.problem.file.case)(judged, index)),
            })
            .collect()
    }
}
