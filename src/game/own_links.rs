/// Whether a player's own links stand in the way of new ones. The opponent's always do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OwnLinks {
    /// No two links cross: the contest's rule.
    #[default]
    Block,
    /// A player's links may cross each other, without joining: the "paper and pencil" rule.
    Cross,
}
