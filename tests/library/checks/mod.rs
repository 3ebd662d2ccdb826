//! Properties that hold for any bytes. Each is a fuzz target, and a seeded property test.

#[cfg(feature = "tools")]
pub mod archives;
pub mod games;
pub mod generated;
#[cfg(feature = "tools")]
pub mod impartial;
pub mod lexer;
#[cfg(feature = "tools")]
pub mod records;
pub mod search;
#[cfg(feature = "tools")]
pub mod suites;
#[cfg(feature = "tools")]
pub mod texts;
#[cfg(feature = "tools")]
pub mod trickle;

pub type Check = fn(&[u8]);

/// Each fuzz target's name, and its property.
pub const TARGETS: &[(&str, Check)] = &[
    ("legal_games", games::legal_games),
    ("any_moves", games::any_moves),
    ("search", search::any_search),
    ("outcomes", search::any_lists),
    ("first_wins", search::first_wins),
    ("generated", generated::any_game),
    ("lexer", lexer::any_bytes),
    #[cfg(feature = "tools")]
    ("impartial", impartial::any_case),
    #[cfg(feature = "tools")]
    ("input", suites::any_input),
    #[cfg(feature = "tools")]
    ("files", suites::any_files),
    #[cfg(feature = "tools")]
    ("archives", archives::any_archive),
    #[cfg(feature = "tools")]
    ("records", records::any_record),
    #[cfg(feature = "tools")]
    ("answers", texts::any_answers),
    #[cfg(feature = "tools")]
    ("replies", texts::any_replies),
    #[cfg(feature = "tools")]
    ("validate", texts::any_contest_file),
    #[cfg(feature = "tools")]
    ("sources", texts::any_source),
];

/// Splits an input into at most eight parts, at each byte 255. Each part is one game, so a change
/// to the bytes of one, even an insertion, leaves the others as they were.
pub fn parts(data: &[u8]) -> impl Iterator<Item = Choices<'_>> {
    data.split(|&byte| byte == u8::MAX).take(8).map(Choices)
}

/// Hands out bytes as choices. After the last it gives zeros.
pub struct Choices<'a>(pub &'a [u8]);

impl Choices<'_> {
    pub fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    pub fn word(&mut self) -> u64 {
        u64::from_le_bytes([(); 8].map(|()| self.byte()))
    }
}
