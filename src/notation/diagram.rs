//! A board drawn in plain text.

use crate::chess::Square;

/// A grid with White at the bottom and `cell`'s text centred in each square.
pub fn grid(cell_width: usize, cell: impl Fn(Square) -> String) -> String {
    let rule = format!("  +{}\n", format!("{}+", "-".repeat(cell_width)).repeat(8));
    let mut text = rule.clone();
    for rank in (0..8).rev() {
        let cells = (0..8).map(|file| format!("{:^cell_width$}|", cell(Square::new(file, rank))));
        text += &format!("{} |{}\n{rule}", rank + 1, cells.collect::<String>());
    }
    let files: String = ('a'..='h').map(|file| format!(" {file:^cell_width$}")).collect();
    text + "  " + files.trim_end()
}
