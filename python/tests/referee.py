"""A naive referee, which shares nothing with the module."""


def side(a, b, c):
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def crosses(a, b, c, d):
    return side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0


class Referee:
    def __init__(self, rows, columns, own_links):
        self.size, self.own_links = (rows, columns), own_links
        self.pegs, self.links, self.mover, self.winner = {}, set(), 1, None

    def legal_moves(self):
        rows, columns = self.size
        barred = 1 if self.mover == 1 else 0
        holes = [(row, column) for row in range(rows) for column in range(columns)]
        inside = [hole for hole in holes if 0 < hole[barred] < self.size[barred] - 1]
        return [] if self.winner else [hole for hole in inside if hole not in self.pegs]

    def play(self, hole):
        self.pegs[hole] = self.mover
        blocking = [
            link
            for link in self.links
            if self.own_links == "block" or self.pegs[link[0]] != self.mover
        ]
        for other, owner in self.pegs.items():
            is_knights_move = abs((other[0] - hole[0]) * (other[1] - hole[1])) == 2
            is_near = owner == self.mover and is_knights_move
            if is_near and not any(crosses(hole, other, *link) for link in blocking):
                self.links.add((min(hole, other), max(hole, other)))
        reached, count = {hole}, 0
        while len(reached) > count:
            count = len(reached)
            reached |= {end for link in self.links if reached & set(link) for end in link}
        axis = self.mover - 1
        if {0, self.size[axis] - 1} <= {peg[axis] for peg in reached}:
            self.winner = self.mover
        self.mover = 3 - self.mover

    def swap(self):
        (row, column), _ = self.pegs.popitem()
        self.play((column, row))
