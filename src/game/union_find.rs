use super::Hole;
use super::hole::CELLS;

/// The endzones that a group of linked pegs touches: bit 0 the low one, bit 1 the high one.
pub type Endzones = u8;
pub const BOTH_ENDZONES: Endzones = 0b11;

#[derive(Clone, Copy)]
struct Node {
    parent: u16,
    /// Up to date in a root only.
    endzones: Endzones,
    rank: u8,
}

/// Groups of linked pegs. A hole's entry means nothing until `add` sets it, so nothing needs clearing.
#[derive(Clone)]
pub struct UnionFind(Box<[Node; CELLS]>);

impl UnionFind {
    pub fn new() -> Self {
        Self(Box::new([Node { parent: 0, endzones: 0, rank: 0 }; CELLS]))
    }

    #[inline]
    fn root(&self, hole: Hole) -> usize {
        let parent = |cell: usize| usize::from(self.0[cell].parent) % CELLS;
        // Trees are shallow: two steps taken blindly cost less than a mispredicted loop.
        let mut cell = parent(parent(hole.cell()));
        while parent(cell) != cell {
            cell = parent(cell);
        }
        cell
    }

    #[inline]
    pub fn endzones(&self, hole: Hole) -> Endzones {
        self.0[self.root(hole)].endzones
    }

    /// Adds a peg, linked to `neighbours`, whose group then touches `endzones`.
    #[inline]
    pub fn add(&mut self, hole: Hole, neighbours: impl Iterator<Item = Hole>, endzones: Endzones) {
        let mut root = hole.cell();
        self.0[root] = Node { parent: root as u16, endzones, rank: 0 };
        for neighbour in neighbours {
            let other = self.root(neighbour);
            let (rank, other_rank) = (self.0[root].rank, self.0[other].rank);
            let (low, high) = if rank <= other_rank { (root, other) } else { (other, root) };
            self.0[low].parent = high as u16;
            self.0[high].rank += u8::from(rank == other_rank && low != high);
            root = high;
        }
        self.0[root].endzones = endzones;
    }
}
