//! The loss curve as an SVG picture.

use super::checkpoint::LossRecord;

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 420.0;
const MARGIN: f64 = 70.0;
const GRID_LINES: u32 = 4;

pub fn loss_curve(records: &[LossRecord]) -> String {
    let losses = || records.iter().flat_map(|it| [it.training_loss, it.held_out_loss]);
    let lowest = losses().fold(f64::INFINITY, f64::min);
    let span = (losses().fold(0.0, f64::max) - lowest).max(1e-6);
    let positions = records.last().map_or(1, |it| it.positions) as f64;
    let x = |share: f64| MARGIN + share * (WIDTH - 2.0 * MARGIN);
    let y = |share: f64| HEIGHT - MARGIN - share * (HEIGHT - 2.0 * MARGIN);
    let label = |x: f64, y: f64, anchor: &str, color: &str, text: &str| {
        format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" fill="{color}">{text}</text>"#)
    };

    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13">"#
        ),
        r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
        label(x(0.5), y(0.0) + 45.0, "middle", "black", "million positions"),
    ];
    for share in (0..=GRID_LINES).map(|line| f64::from(line) / f64::from(GRID_LINES)) {
        parts.push(format!(r#"<path d="M{} {}H{}" stroke="lightgray"/>"#, x(0.0), y(share), x(1.0)));
        parts.push(label(
            x(0.0) - 6.0,
            y(share) + 4.0,
            "end",
            "black",
            &format!("{:.5}", lowest + share * span),
        ));
        parts.push(label(
            x(share),
            y(0.0) + 22.0,
            "middle",
            "black",
            &format!("{:.1}", share * positions / 1e6),
        ));
    }
    for (curve, (name, color)) in
        [("training loss", "steelblue"), ("held-out loss", "chocolate")].into_iter().enumerate()
    {
        let point = |it: &LossRecord| {
            let loss = [it.training_loss, it.held_out_loss][curve];
            format!("{:.1},{:.1} ", x(it.positions as f64 / positions), y((loss - lowest) / span))
        };
        let points: String = records.iter().map(point).collect();
        parts.push(format!(r#"<polyline points="{points}" fill="none" stroke="{color}" stroke-width="2"/>"#));
        parts.push(label(x(1.0), 30.0 + 18.0 * curve as f64, "end", color, name));
    }
    parts.join("\n") + "\n</svg>\n"
}
