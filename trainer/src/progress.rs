//! The progress bar that all long commands show at a terminal.

use indicatif::{ProgressBar, ProgressStyle};

pub fn bar(done: u64, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos}/{human_len} {per_sec:.0} {eta} {msg}");
    let bar = ProgressBar::new(total).with_style(style.expect("the template is valid")).with_position(done);
    bar.reset_eta();
    bar
}
