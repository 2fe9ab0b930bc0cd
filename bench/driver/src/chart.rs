//! An SVG chart of Saphyre2's speed over the fastest peer's. The scale is logarithmic and the same
//! both ways, so a loss looks as large as a win by the same factor.

use bench_runner::Result;
use bench_scenes::Purpose;

use crate::outcome::Outcome;
use crate::output::thread_count;

const WIDTH: f64 = 900.0;
const TOP: f64 = 84.0;
const ROW_HEIGHT: f64 = 20.0;
/// Where a tie falls, and how far the scale reaches on each side of that.
const MIDDLE: f64 = 455.0;
const REACH: f64 = 215.0;

/// Blue and orange, which the colour-blind can tell apart.
const WIN: &str = "#1f6fb2";
const LOSS: &str = "#d95f02";

struct Bar<'a> {
    ours: &'a Outcome,
    peer: &'a Outcome,
    /// The peer's time over ours, as a power of two.
    doublings: f64,
}

pub fn svg(outcomes: &[Outcome]) -> Result<String> {
    let bars = bars(outcomes);
    let longest = bars.iter().map(|bar| bar.doublings.abs()).reduce(f64::max);
    let longest = longest.ok_or("a chart needs a speed scene, run on saphyre2 and on a peer")?;
    let span = longest.ceil().max(1.0);
    let bottom = TOP + ROW_HEIGHT * bars.len() as f64;
    let height = bottom + 28.0;
    let mut parts = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12">"#),
        rectangle([0.0, 0.0], [WIDTH, height], "white"),
        r#"<text x="16" y="28" font-size="17" font-weight="bold">Saphyre2 against the fastest peer on each scene</text>"#.to_owned(),
        text([MIDDLE - 12.0, 54.0], "end", LOSS, "← Saphyre2 is slower"),
        text([MIDDLE + 12.0, 54.0], "start", WIN, "Saphyre2 is faster →"),
    ];
    let top_of = |row: usize| TOP + ROW_HEIGHT * row as f64;
    let mut first_row = 0;
    for (number, scene) in
        bars.chunk_by(|a, b| a.ours.scene.label() == b.ours.scene.label()).enumerate()
    {
        let (top, shade) = (top_of(first_row), ["#f3f3f3", "white"][number % 2]);
        parts.push(rectangle([8.0, top], [WIDTH - 16.0, ROW_HEIGHT * scene.len() as f64], shade));
        parts.push(text([16.0, top + 14.0], "start", "black", &scene[0].ours.scene.label()));
        first_row += scene.len();
    }
    parts.extend(scale(span, bottom));
    parts.extend(bars.iter().enumerate().flat_map(|(row, bar)| bar.draw(top_of(row), span)));
    if bars.iter().any(|bar| !bar.ours.passes()) {
        let note = "* Saphyre2 is outside a quality gate, so its time doesn't count.";
        parts.push(text([16.0, bottom + 18.0], "start", "black", note));
    }
    Ok(parts.join("\n") + "\n</svg>\n")
}

fn bars(outcomes: &[Outcome]) -> Vec<Bar<'_>> {
    let ours =
        outcomes.iter().filter(|it| !it.engine.is_peer && it.scene.purpose == Purpose::Speed);
    ours.filter_map(|ours| {
        let peer = ours.fastest_peer(outcomes)?;
        Some(Bar { ours, peer, doublings: (peer.step_seconds / ours.step_seconds).log2() })
    })
    .collect()
}

/// Lines at powers of two, at most five of them on each side.
fn scale(span: f64, bottom: f64) -> impl Iterator<Item = String> {
    let stride = (span / 5.0).ceil() as i32;
    (-span as i32..=span as i32).filter(move |it| it % stride == 0).flat_map(move |doublings| {
        let x = MIDDLE + REACH * f64::from(doublings) / span;
        let colour = if doublings == 0 { "black" } else { "#d0d0d0" };
        let factor = format!("{}×", 2f64.powi(doublings.abs()));
        [
            rectangle([x - 0.5, TOP - 4.0], [1.0, bottom - TOP + 4.0], colour),
            text([x, TOP - 9.0], "middle", "#555", &factor),
        ]
    })
}

impl Bar<'_> {
    fn draw(&self, top: f64, span: f64) -> [String; 3] {
        let length = REACH * self.doublings.abs() / span;
        let (left, colour, word) = match self.doublings >= 0.0 {
            true => (MIDDLE, WIN, "faster"),
            false => (MIDDLE - length, LOSS, "slower"),
        };
        let (factor, peer) = (self.doublings.abs().exp2(), self.peer.engine.name);
        let mark = if self.ours.passes() { "" } else { " *" };
        let caption = format!("{factor:.2}× {word} than {peer}{mark}");
        [
            text([165.0, top + 14.0], "start", "#555", &thread_count(self.ours.threads)),
            rectangle([left, top + 3.0], [length, ROW_HEIGHT - 6.0], colour),
            text([MIDDLE + REACH + 16.0, top + 14.0], "start", colour, &caption),
        ]
    }
}

fn rectangle([x, y]: [f64; 2], [width, height]: [f64; 2], fill: &str) -> String {
    format!(
        r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" fill="{fill}"/>"#
    )
}

fn text([x, y]: [f64; 2], anchor: &str, fill: &str, words: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" fill="{fill}">{words}</text>"#)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loss_is_as_long_as_a_win_by_the_same_factor() {
        let chart = svg(&[
            Outcome::example("pile", 1, "saphyre2", 1.0),
            Outcome::example("pile", 1, "rapier", 4.0),
            Outcome::example("pile", 1, "box3d", 2.0),
            Outcome::example("rays", 1, "saphyre2", 2.0),
            Outcome::example("rays", 1, "jolt", 1.0),
        ])
        .unwrap();
        let win = rectangle([MIDDLE, TOP + 3.0], [REACH, 14.0], WIN);
        let loss = rectangle([MIDDLE - REACH, TOP + 23.0], [REACH, 14.0], LOSS);
        for part in [&win, &loss, "2.00× faster than box3d<", "2.00× slower than jolt<"] {
            assert!(chart.contains(part), "{part} is not in {chart}");
        }
    }

    #[test]
    fn a_time_outside_the_gates_is_marked() {
        let mut run = ["saphyre2", "jolt"].map(|engine| Outcome::example("pile", 1, engine, 1.0));
        run[0].figures[0].1 = 1.0;
        let chart = svg(&run).unwrap();
        assert!(chart.contains("than jolt *") && chart.contains("outside a quality gate"));
    }

    #[test]
    fn there_is_no_chart_without_a_peer() {
        assert!(svg(&[Outcome::example("pile", 1, "saphyre2", 1.0)]).is_err());
    }
}
