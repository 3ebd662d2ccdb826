//! Chooses test cases by the facts of the rules that decide their answers.
//!
//! A *fact* is one narrow way in which a rule matters, such as "this crosser alone blocks a link
//! in this direction". A case has the fact if getting it wrong would change the case's answer. Each
//! new case is the candidate whose facts are worth most, and a fact's worth falls each time that
//! it is covered. Known mistakes play no part, so the cases also catch those that nobody has listed.

const KINDS: usize = 32;
const FACTS_PER_KIND: usize = 1 << 13;

/// A family of facts: its index, and what each fact is worth when it is new.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FactKind(pub usize, pub u32);

/// The facts of one case, each listed once.
pub struct Facts {
    /// Each fact's index and worth.
    list: Vec<(u32, u32)>,
    is_listed: Box<[bool; KINDS * FACTS_PER_KIND]>,
}

impl Default for Facts {
    fn default() -> Self {
        Self {
            list: Vec::new(),
            is_listed: vec![false; KINDS * FACTS_PER_KIND].try_into().expect("that is its length"),
        }
    }
}

impl Facts {
    pub fn clear(&mut self) {
        self.list.drain(..).for_each(|(index, _)| self.is_listed[index as usize] = false);
    }

    /// `details` tell the fact from the others of its kind. Each is a value and how many there are.
    #[inline(always)]
    pub fn add<const N: usize>(
        &mut self,
        FactKind(kind, worth): FactKind,
        details: [(usize, usize); N],
    ) {
        let detail = details.iter().fold(0, |index, &(value, values)| index * values + value);
        debug_assert!(
            detail < FACTS_PER_KIND && details.iter().all(|(value, values)| value < values)
        );
        let index = kind * FACTS_PER_KIND + detail;
        // Whether the fact is new cannot be predicted, so a repeat is added and then taken off.
        let is_repeat = std::mem::replace(&mut self.is_listed[index], true);
        self.list.push((index as u32, worth));
        self.list.truncate(self.list.len() - usize::from(is_repeat));
    }
}

/// How often each fact has been covered.
pub struct Coverage(Vec<u8>);

impl Default for Coverage {
    fn default() -> Self {
        Self(vec![0; KINDS * FACTS_PER_KIND])
    }
}

impl Coverage {
    /// What a case would add. The kinds in `focus` count four times.
    pub fn gain(&self, facts: &Facts, focus: &[FactKind]) -> u64 {
        let focus = focus.iter().fold(0u32, |kinds, kind| kinds | 1 << kind.0);
        let worth = |&(index, worth): &(u32, u32)| {
            let index = index as usize;
            let bonus = 2 * (focus >> (index / FACTS_PER_KIND) & 1);
            u64::from(worth) << (16 + bonus) >> (2 * self.0[index].min(12))
        };
        facts.list.iter().map(worth).sum()
    }

    pub fn add(&mut self, facts: &Facts) {
        facts.list.iter().for_each(|&(index, _)| {
            self.0[index as usize] = self.0[index as usize].saturating_add(1)
        });
    }

    /// Takes the best of some candidates. `find` lists a candidate's facts.
    pub fn choose<P>(
        &mut self,
        candidates: impl Iterator<Item = P>,
        find: impl Fn(&P, &mut Facts),
    ) -> Option<P> {
        let mut facts = Facts::default();
        let best = candidates.max_by_key(|case| {
            facts.clear();
            find(case, &mut facts);
            self.gain(&facts, &[])
        })?;
        facts.clear();
        find(&best, &mut facts);
        self.add(&facts);
        Some(best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_fact_is_preferred_to_two_that_are_covered() {
        let find = |case: &&[usize], facts: &mut Facts| {
            case.iter().for_each(|&value| facts.add(FactKind(0, 1), [(value, 9)]))
        };
        let mut coverage = Coverage::default();
        let cases: [&[usize]; 3] = [&[1, 2], &[3], &[1, 1, 1]];
        assert_eq!([(); 2].map(|()| coverage.choose(cases.into_iter(), find).unwrap()), cases[..2]);
    }
}
