"""The charts of RESULTS.md, as groups of horizontal bars."""

LEFT, WIDTH, BAR = 150, 400, 20
GREEN, GREY, PALE = "#1f7a4d", "#7b828c", "#d5d8dc"
LEVELS = {
    "scalar": "no vectors",
    "sse2": "SSE2, 128 bits",
    "sse4.2": "SSE4.2, 128 bits",
    "avx2": "AVX2, 256 bits",
    "avx512": "AVX-512, 512 bits",
}

# A bar is its name, its length as a share of the longest possible, its label and its colour.
Bar = tuple[str, float, str, str]


def draw(title: str, groups: dict[str, list[Bar]]) -> str:
    parts, y = [], 56
    for heading, bars in groups.items():
        parts.append(f'<text x="16" y="{y}" font-weight="bold">{heading}</text>')
        y += 8
        for name, share, label, colour in bars:
            width = max(1.0, share * WIDTH)
            parts += [
                f'<text x="{LEFT - 8}" y="{y + 14}" text-anchor="end">{name}</text>',
                f'<rect x="{LEFT}" y="{y + 2}" width="{width:.0f}" height="{BAR - 4}" fill="{colour}"/>',
                f'<text x="{LEFT + width + 6:.0f}" y="{y + 14}">{label}</text>',
            ]
            y += BAR
        y += 26
    size = f'width="{LEFT + WIDTH + 70}" height="{y - 10}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">',
            f'<rect {size} fill="#ffffff"/>',
            f'<text x="16" y="26" font-size="15">{title}</text>',
            *parts,
            "</svg>\n",
        ]
    )


def draw_headline(results: dict[str, dict[str, float]]) -> str:
    """`results` has, for each suite and each program, the nanoseconds a move."""
    fastest = max(times["tuned.cpp"] / min(times.values()) for times in results.values())

    def bar(who: str, speed: float) -> Bar:
        colour = GREEN if who.startswith("twixt") else PALE if who == "wc -l" else GREY
        return who, speed / fastest, f"{speed:.3g}x", colour

    groups = {
        suite: [bar(who, times["tuned.cpp"] / taken) for who, taken in times.items()]
        for suite, times in results.items()
    }
    return draw("Speed as a multiple of tuned.cpp (longer is faster)", groups)


def draw_widths(costs: dict[str, float]) -> str:
    """`costs` has the nanoseconds for one move or one byte, by the name of its benchmark."""

    def bars(group: str) -> list[Bar]:
        names = {name: f"{group}/{level}" for level, name in LEVELS.items()}
        speeds = {name: 1000 / costs[key] for name, key in names.items() if key in costs}
        most = max(speeds.values())
        return [(name, speed / most, f"{speed:,.0f}", GREEN) for name, speed in speeds.items()]

    groups = {
        "The lane engine, million moves a second": bars("width"),
        "The lexer, MB a second": bars("lexer"),
    }
    return draw("Speed by vector width, on one thread (longer is faster)", groups)
