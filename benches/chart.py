"""The headline chart."""

LEFT, SCALE, BAR = 150, 7.0, 20


def draw(results: dict[str, dict[str, float]]) -> str:
    """`results` has, for each suite and each program, the nanoseconds a move."""
    parts, y = [], 56
    for suite, times in results.items():
        parts.append(f'<text x="16" y="{y}" font-weight="bold">{suite}</text>')
        y += 8
        for who, taken in times.items():
            speed = times["tuned.cpp"] / taken
            width = max(1.0, speed * SCALE)
            colour = (
                "#1f7a4d" if who.startswith("twixt") else "#d5d8dc" if who == "wc -l" else "#7b828c"
            )
            parts += [
                f'<text x="{LEFT - 8}" y="{y + 14}" text-anchor="end">{who}</text>',
                f'<rect x="{LEFT}" y="{y + 2}" width="{width:.0f}" height="{BAR - 4}" fill="{colour}"/>',
                f'<text x="{LEFT + width + 6:.0f}" y="{y + 14}">{speed:.3g}x</text>',
            ]
            y += BAR
        y += 26
    fastest = max(times["tuned.cpp"] / min(times.values()) for times in results.values())
    size = f'width="{max(560, LEFT + SCALE * fastest + 70):.0f}" height="{y - 10}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">',
            f'<rect {size} fill="#ffffff"/>',
            '<text x="16" y="26" font-size="15">Speed as a multiple of tuned.cpp (longer is faster)</text>',
            *parts,
            "</svg>\n",
        ]
    )
