"""Checks the layout, the limits, and that every game is legal and not won before its last move."""

from strict_input import StrictInput

Hole = tuple[int, int]
Link = tuple[Hole, Hole]


def separates(link: Link, other: Link) -> bool:
    """Whether the ends of `other` lie on opposite sides of the line through `link`."""
    (ax, ay), (bx, by) = link
    one, two = ((bx - ax) * (y - ay) - (by - ay) * (x - ax) for x, y in other)
    return one * two < 0


def check_game(file: StrictInput, size: int, moves: list[Hole]) -> None:
    players: dict[Hole, int] = {}
    groups: dict[Hole, set[Hole]] = {}
    links: list[Link] = []
    for index, hole in enumerate(moves):
        # Black is 0 and travels along x. White is 1 and travels along y.
        player = index % 2
        is_open = hole[player] <= size and 0 < hole[1 - player] < size and hole not in players
        file.require(is_open, f"move {index + 1} is illegal")
        players[hole] = player
        group = {hole}
        for other, owner in players.items():
            new = (hole, other)
            is_near = owner == player and abs((other[0] - hole[0]) * (other[1] - hole[1])) == 2
            if is_near and not any(separates(new, old) and separates(old, new) for old in links):
                links.append(new)
                group |= groups[other]
        groups.update(dict.fromkeys(group, group))
        is_won = {0, size} <= {peg[player] for peg in group}
        file.require(not is_won or index + 1 == len(moves), f"move {index + 1} ends the game")


def main() -> None:
    file = StrictInput()
    datasets = 0
    while (header := file.fields(("N", 0, 20), ("M", 0, 249))) != [0, 0]:
        size, count = header
        datasets += 1
        file.require(datasets <= 20, "there are more than 20 datasets")
        file.require(size >= 4, "N must be at least 4")
        file.require(count >= 5 and count % 2 == 1, "M must be odd and at least 5")
        moves: list[Hole] = []
        while len(moves) < count:
            line = file.numbers()
            file.require(len(line) % 2 == 0, "a line must have whole pairs")
            moves += [(line[index], line[index + 1]) for index in range(0, len(line), 2)]
        file.require(len(moves) == count, "there are more than M moves")
        check_game(file, size, moves)
    file.require(datasets > 0, "there is no dataset")
    file.finish()


main()
