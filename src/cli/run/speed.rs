//! How the accepted solvers compare in speed, as a table and as a chart.

use super::marking::name_column;
use crate::characters::printable;
use crate::contest::running::contest::{Entry, Mark, Timing};
use crate::contest::running::test_file::TestFile;
use crate::draw::svg::escaped;
use crate::problems::kit::Words;

/// The accepted entries by index, fastest first, each with its time over all the tests.
fn ranking(entries: &[Entry]) -> Vec<(usize, Timing)> {
    let accepted = entries.iter().enumerate().filter(|(_, entry)| entry.is_accepted());
    let mut ranking =
        Vec::from_iter(accepted.map(|(index, entry)| (index, Timing::of_all(&entry.marks))));
    ranking.sort_by(|a, b| a.1.median.total_cmp(&b.1.median));
    ranking
}

/// `start_ups` has each entry's runs on a trivial test.
pub fn table(entries: &[Entry], start_ups: &[Mark], tests: &[TestFile], words: Words) -> String {
    let ranking = ranking(entries);
    let Some(&(_, fastest)) = ranking.first() else { return String::new() };
    let (heading, names) = name_column(ranking.iter().map(|&(index, _)| &entries[index]));
    let units = tests.iter().map(|test| test.totals.units).sum::<u64>();
    let unit = words.unit.trim_end_matches('s');
    let mut text =
        format!("\n{heading}  {:>12}  spread  {:>14}    ratio\n", "median", format!("a {unit}"));
    let mut warnings = String::new();
    for (place, (&(index, Timing { median, spread }), name)) in
        ranking.iter().zip(&names).enumerate()
    {
        let percent = 50.0 * (spread[1] - spread[0]) / median;
        let each = 1e9 * median / units as f64;
        let milliseconds = 1e3 * median;
        let ratio = median / fastest.median;
        text += &format!(
            "{name}  {milliseconds:9.2} ms  {:>6}  {each:11.2} ns  {ratio:6.2}x\n",
            format!("±{percent:.0}%")
        );

        let start_up =
            Timing::of(start_ups[index].times.iter().copied()).median * tests.len() as f64;
        if start_up >= median / 2.0 {
            let name = name.trim_end();
            let share = (100.0 * start_up / median).min(100.0);
            warnings += &format!(
                "{name}: start-up dominates, at about {share:.0}% of the time. Use a larger test.\n"
            );
        }
        if place > 0 && spread[0] <= ranking[place - 1].1.spread[1] {
            let faster = names[place - 1].trim_end();
            let name = name.trim_end();
            warnings += &format!("{faster} and {name}: the spread hides the difference.\n");
        }
    }
    if entries[ranking[0].0].marks[0].times.len() < 3 {
        warnings += "Fewer than 3 runs say little about the spread.\n";
    }
    text + &warnings
}

pub fn chart(entries: &[Entry]) -> String {
    const LEFT: f64 = 240.0;
    const LONGEST_BAR: f64 = 400.0;
    let ranking = ranking(entries);
    let (_, names) = name_column(ranking.iter().map(|&(index, _)| &entries[index]));
    let scale =
        LONGEST_BAR / ranking.iter().map(|(_, timing)| timing.spread[1]).fold(0.0, f64::max);
    let mut parts = Vec::new();
    for (row, (&(index, Timing { median, spread }), name)) in ranking.iter().zip(names).enumerate()
    {
        let y = 50 + 26 * row;
        let [from, to] = spread.map(|seconds| LEFT + scale * seconds);
        let [name, whole_name] =
            [name.trim_end(), &printable(&entries[index].solver.name)].map(escaped);
        let label = format!("{:.2} ms, {:.2}x", 1e3 * median, median / ranking[0].1.median);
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
