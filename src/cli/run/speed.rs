//! How the accepted solvers compare in speed, as a table and as a chart.

use super::table::{columns, short_names};
use crate::characters::printable;
use crate::contest::running::test_file::TestFile;
use crate::contest::running::timing::{Ranked, Timing};
use crate::draw::svg::escaped;
use crate::problems::kit::Words;

fn names(ranking: &[Ranked<'_>]) -> Vec<String> {
    short_names(ranking.iter().map(|ranked| &*ranked.entry.solver.name))
}

pub fn table(ranking: &[Ranked<'_>], tests: &[TestFile], words: Words) -> String {
    let Some(fastest) = ranking.first() else { return String::new() };
    let names = names(ranking);
    let units = tests.iter().map(|test| test.totals.units).sum::<u64>();
    let mut text =
        format!("\nsolver\tmedian\tspread\ta {}\tratio\n", words.unit.trim_end_matches('s'));
    let mut warnings = String::new();
    for (place, (ranked, name)) in ranking.iter().zip(&names).enumerate() {
        let Timing { median, spread } = ranked.timing;
        let percent = 50.0 * (spread[1] - spread[0]) / median;
        let each = 1e9 * median / units as f64;
        text += &format!(
            "{name}\t{:.2} ms\t±{percent:.0}%\t{each:.2} ns\t{:.2}x\n",
            1e3 * median,
            ranked.ratio
        );
        if let Some(share) = ranked.dominant_start_up {
            warnings += &format!(
                "{name}: start-up dominates, at about {:.0}% of the time. Use a larger test.\n",
                100.0 * share
            );
        }
        if ranked.overlaps_previous {
            warnings +=
                &format!("{} and {name}: the spread hides the difference.\n", names[place - 1]);
        }
    }
    if fastest.entry.marks[0].times.len() < 3 {
        warnings += "Fewer than 3 runs say little about the spread.\n";
    }
    columns(&text) + &warnings
}

pub fn chart(ranking: &[Ranked<'_>]) -> String {
    const LEFT: f64 = 240.0;
    const LONGEST_BAR: f64 = 400.0;
    let scale =
        LONGEST_BAR / ranking.iter().map(|ranked| ranked.timing.spread[1]).fold(0.0, f64::max);
    let mut parts = Vec::new();
    for (row, (ranked, name)) in ranking.iter().zip(names(ranking)).enumerate() {
        let Timing { median, spread } = ranked.timing;
        let y = 50 + 26 * row;
        let [from, to] = spread.map(|seconds| LEFT + scale * seconds);
        let [name, whole_name] =
            [name.trim_end(), &printable(&ranked.entry.solver.name)].map(escaped);
        let label = format!("{:.2} ms, {:.2}x", 1e3 * median, ranked.ratio);
        parts.extend([
            format!(
                r#"<text x="{}" y="{}" text-anchor="end">{name}<title>{whole_name}</title></text>"#,
                LEFT - 8.0,
                y + 14
            ),
            format!(
                r##"<rect x="{LEFT}" y="{y}" width="{:.1}" height="18" fill="#5aa17f"/>"##,
                (scale * median).max(1.0)
            ),
            format!(
                r##"<path d="M{from:.1} {}H{to:.1}" stroke="#20242c" stroke-width="2"/>"##,
                y + 9
            ),
            format!(r#"<text x="{:.1}" y="{}">{label}</text>"#, to + 8.0, y + 14),
        ]);
    }
    let size = format!(r#"width="820" height="{}""#, 64 + 26 * ranking.len());
    let title = if ranking.is_empty() {
        "No solver was accepted"
    } else {
        "Median time over all tests, with the quartiles. Shorter is faster."
    };
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} font-family=\"sans-serif\" font-size=\"13\">\n\
        <rect {size} fill=\"#ffffff\"/>\n<text x=\"16\" y=\"28\" font-size=\"15\">{title}</text>\n{}\n</svg>\n",
        parts.join("\n")
    )
}
