use crate::engine::verdict::Verdict;

/// The room for a verdict and its line feed.
const LINE_BYTES: usize = 8;

/// The words that a problem uses.
#[derive(Clone, Copy, Debug)]
pub struct Words {
    pub no: &'static str,
    pub yes: &'static str,
    pub case: &'static str,
    /// What the work of judging is measured in.
    pub unit: &'static str,
}

impl Words {
    pub const fn of(&self, verdict: Verdict) -> &'static str {
        match verdict {
            Verdict::No => self.no,
            Verdict::Yes => self.yes,
            Verdict::Invalid => "invalid",
        }
    }

    /// A verdict a line.
    pub fn lines(&self, verdicts: &[Verdict]) -> Vec<u8> {
        // Verdicts are unpredictable, so each is one fixed-size store and no branch.
        let padded = [Verdict::No, Verdict::Yes, Verdict::Invalid].map(|verdict| {
            let word = self.of(verdict);
            let mut line = [b'\n'; LINE_BYTES];
            line[..word.len()].copy_from_slice(word.as_bytes());
            (line, word.len() + 1)
        });
        let mut text = vec![0; LINE_BYTES * verdicts.len()];
        let mut end = 0;
        for &verdict in verdicts {
            let (line, length) = &padded[verdict as usize];
            text[end..end + LINE_BYTES].copy_from_slice(line);
            end += length;
        }
        text.truncate(end);
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_problems_verdicts_fit_the_room_for_a_line() {
        for Words { yes, no, .. } in crate::problems::PROBLEMS.map(|problem| problem.tools().words)
        {
            assert!(yes.len() < LINE_BYTES && no.len() < LINE_BYTES);
        }
    }
}
