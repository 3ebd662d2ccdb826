//! The last step for a block: its verdicts, errors and warnings become reports.

use std::ops::ControlFlow;

use super::input_state::FramedBlock;
use super::ordered::JobOutput;
use super::reader::{Judged, Reader};
use super::report::{Report, Status, Totals};
use super::settings::Pipeline;
use crate::common::diagnostic::place::Position;
use crate::engine::verdict::Verdict;
use crate::suite::input::locator::Locator;

/// Bounds what one report can hold, whatever is rendered and however many cases are invalid.
const CASES_PER_REPORT: usize = 4096;

/// What the caller made of some cases, as the call that hands it over with the rest of their report.
/// The call hides its type, so that the pipeline is compiled once for all callers.
pub type Rendered<'a> = Box<dyn FnOnce(Report<()>) -> ControlFlow<()> + Send + 'a>;

/// Turns some judged cases into what the caller wants of them. It runs on any thread.
pub type Render<'a> = dyn Fn(Judged<'_>) -> Rendered<'a> + Sync + 'a;

/// A block and what came of it, which is all that its reports are made from.
pub struct JudgedBlock<'a> {
    pub framed: FramedBlock,
    pub text: &'a [u8],
    pub reader: &'a mut dyn Reader,
    pub verdicts: &'a [Verdict],
}

/// Sends the reports for one block. Breaks at a fault that ends the whole run.
pub fn report<'a>(
    JudgedBlock { mut framed, text, reader, verdicts }: JudgedBlock<'_>,
    &Pipeline { keep_going, ref hint, .. }: &Pipeline<'_>,
    render: &Render<'a>,
    output: &mut JobOutput<'_, '_, Report<Rendered<'a>>>,
) -> ControlFlow<()> {
    let text = &text[framed.text.clone()];
    let locator = Locator::new(text, framed.origin, framed.previous_number.as_ref());
    let mut start = framed.cases.start;
    loop {
        let mut cases = start..framed.cases.end.min(start + CASES_PER_REPORT);
        let mut diagnostics = Vec::from_iter(framed.title.take());
        let mut status = Status::More;
        let mut totals = Totals::default();
        if count(&verdicts[cases.clone()], Verdict::Invalid) > 0 {
            for index in cases.clone() {
                if verdicts[index] == Verdict::Invalid {
                    diagnostics.extend(reader.explain_case(framed.block, index, &locator));
                    if !keep_going {
                        cases.end = index;
                        status = Status::Failed;
                        break;
                    }
                    totals.invalid += 1;
                }
            }
        }
        let is_last = status == Status::Failed || cases.end == framed.cases.end;
        if is_last && status != Status::Failed {
            let illegal = reader.explain_case(framed.block, cases.end, &locator);
            let refused = reader.explain_refusal(framed.block, &locator);
            let stops_here = illegal.is_some() && !keep_going;
            status = if stops_here { Status::Failed } else { framed.status };
            diagnostics.extend(illegal);
            diagnostics.extend(refused.or(framed.final_message.take()).filter(|_| !stops_here));
            totals.bytes = text.len() as u64;
        }

        if start == framed.cases.start
            && framed.origin == Position::default()
            && let Some(error) = diagnostics.iter_mut().find(|diagnostic| diagnostic.is_error())
        {
            error.help = hint(text).or(error.help.take());
        }

        let verdicts = &verdicts[cases.clone()];
        totals.cases = verdicts.len() as u64;
        totals.yes = count(verdicts, Verdict::Yes);
        totals.units = reader.units(cases.clone());
        let earlier = framed.earlier_cases + (start - framed.cases.start) as u64;
        let rendered = render(Judged {
            source: framed.source,
            earlier,
            verdicts,
            reader,
            first: start,
            block: framed.block,
            locator: &locator,
        });
        let rough_bytes = 32 * verdicts.len() + 512 * diagnostics.len();
        output.send(
            Report { source: framed.source, output: rendered, totals, diagnostics, status },
            rough_bytes,
        )?;

        if status == Status::Failed && !keep_going {
            return ControlFlow::Break(());
        } else if is_last {
            return ControlFlow::Continue(());
        }
        start = cases.end;
    }
}

/// For at most [`CASES_PER_REPORT`] verdicts. A narrow sum vectorises well.
fn count(verdicts: &[Verdict], wanted: Verdict) -> u64 {
    verdicts.iter().map(|&verdict| u16::from(verdict == wanted)).sum::<u16>().into()
}
