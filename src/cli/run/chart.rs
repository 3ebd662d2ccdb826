//! A benchmark as SVG: bars for one test, and time against size for several.

use super::speed::Speeds;
use crate::common::characters::printable;
use crate::draw::svg::escaped;
use crate::tools::running::marking::timing::Timing;

const COLOURS: [&str; 6] = ["#2a7f62", "#c8553d", "#3465a4", "#b08900", "#7b4b94", "#555555"];

pub fn chart(speeds: &Speeds<'_>) -> String {
    if speeds.ranking.is_empty() {
        document("No solver was accepted", 64, &[])
    } else if speeds.tests.len() > 1 {
        curves(speeds)
    } else {
        bars(speeds)
    }
}

fn document(title: &str, height: usize, parts: &[String]) -> String {
    let size = format!(r#"width="820" height="{height}""#);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} font-family=\"sans-serif\" font-size=\"13\">\n\
        <rect {size} fill=\"#ffffff\"/>\n<text x=\"16\" y=\"28\" font-size=\"15\">{title}</text>\n{}\n</svg>\n",
        parts.join("\n")
    )
}

fn bars(speeds: &Speeds<'_>) -> String {
    const LEFT: f64 = 240.0;
    const LONGEST_BAR: f64 = 400.0;
    let ranking = &speeds.ranking;
    let scale =
        LONGEST_BAR / ranking.iter().map(|ranked| ranked.timing.spread[1]).fold(0.0, f64::max);
    let mut parts = Vec::new();
    for (row, (ranked, name)) in ranking.iter().zip(speeds.names()).enumerate() {
        let Timing { median, spread } = ranked.timing;
        let y = 50 + 26 * row;
        let [from, to] = spread.map(|seconds| LEFT + scale * seconds);
        let [name, whole_name] =
            [name.trim_end(), &printable(&ranked.entry.solver.name)].map(escaped);
        let label = format!("{}, {:.2}x", speeds.cost(median), ranked.ratio);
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
    document("Median cost, with the quartiles. Shorter is faster.", 64 + 26 * ranking.len(), &parts)
}

/// A logarithmic axis, from one power of ten to another.
struct Axis {
    powers: [i32; 2],
    pixels: [f64; 2],
}

impl Axis {
    fn around(values: impl Iterator<Item = f64> + Clone, pixels: [f64; 2]) -> Self {
        let least = values.clone().fold(f64::MAX, f64::min).max(1e-9).log10().floor() as i32;
        let most = values.fold(0.0, f64::max).log10().ceil() as i32;
        Self { powers: [least, most.max(least + 1)], pixels }
    }

    fn pixel(&self, value: f64) -> f64 {
        let [least, most] = self.powers.map(f64::from);
        let share = (value.log10() - least).max(0.0) / (most - least);
        self.pixels[0] + share * (self.pixels[1] - self.pixels[0])
    }

    /// Each power of ten as a label, and where it is.
    fn ticks(&self) -> impl Iterator<Item = (String, f64)> {
        (self.powers[0]..=self.powers[1]).map(|power| {
            let value = 10f64.powi(power);
            (format!("{value:.*}", power.min(0).unsigned_abs() as usize), self.pixel(value))
        })
    }
}

/// On these axes, a solver whose time is in proportion to the size has a straight line.
fn curves(speeds: &Speeds<'_>) -> String {
    const LEFT: f64 = 80.0;
    const RIGHT: f64 = 560.0;
    const TOP: f64 = 50.0;
    const BOTTOM: f64 = 380.0;
    let order = speeds.tests_by_size();
    let sizes = Vec::from_iter(order.iter().map(|&test| speeds.tests[test].units as f64));
    let (cost_unit, scale) = speeds.unit();
    let costs = Vec::from_iter(speeds.ranking.iter().map(|ranked| {
        let cost = |&test: &usize| scale * ranked.entry.marks[test].timing(speeds.metric).median;
        Vec::from_iter(order.iter().map(cost))
    }));
    let across = Axis::around(sizes.iter().copied(), [LEFT, RIGHT]);
    let up = Axis::around(costs.iter().flatten().copied(), [BOTTOM, TOP]);
    let mut parts = Vec::new();
    for (label, x) in across.ticks() {
        parts.push(format!(r##"<path d="M{x:.1} {TOP}V{BOTTOM}" stroke="#dddddd"/>"##));
        parts.push(format!(
            r#"<text x="{x:.1}" y="{}" text-anchor="middle">{label}</text>"#,
            BOTTOM + 18.0
        ));
    }
    for (label, y) in up.ticks() {
        parts.push(format!(r##"<path d="M{LEFT} {y:.1}H{RIGHT}" stroke="#dddddd"/>"##));
        parts.push(format!(
            r#"<text x="{}" y="{:.1}" text-anchor="end">{label} {cost_unit}</text>"#,
            LEFT - 6.0,
            y + 4.0
        ));
    }
    let unit = speeds.words.unit;
    parts.push(format!(
        r#"<text x="320" y="{}" text-anchor="middle">{unit} in the test</text>"#,
        BOTTOM + 40.0
    ));
    for (row, (times, name)) in costs.iter().zip(speeds.names()).enumerate() {
        let colour = COLOURS[row % COLOURS.len()];
        let mut points = String::new();
        for (&size, &time) in sizes.iter().zip(times) {
            let [x, y] = [across.pixel(size), up.pixel(time)];
            points += &format!("{x:.1},{y:.1} ");
            parts.push(format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="3" fill="{colour}"/>"#));
        }
        parts.push(format!(
            r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="2"/>"#
        ));
        parts.push(format!(
            r#"<text x="580" y="{}" fill="{colour}">{}</text>"#,
            62 + 20 * row,
            escaped(&name)
        ));
    }
    document("Median cost against the size of the test", (62 + 20 * costs.len()).max(440), &parts)
}
