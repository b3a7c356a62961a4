//! Where handicap stones go.

use super::{Point, Size};

/// The fixed placement of the GTP specification, if the board has one for so many stones.
pub fn fixed(size: Size, count: usize) -> Option<Vec<Point>> {
    if !(2..=most_fixed(size)).contains(&count) {
        return None;
    }
    let side = size.width();
    let low = if side >= 13 { 3 } else { 2 };
    let (middle, high) = (side / 2, side - 1 - low);
    let corners = [(low, low), (high, high), (low, high), (high, low)];
    let sides = [(low, middle), (high, middle), (middle, low), (middle, high)];
    let centre = (count >= 5 && count % 2 == 1).then_some((middle, middle));
    let outer = corners.into_iter().chain(sides).take(count - usize::from(centre.is_some()));
    outer.chain(centre).map(|(column, row)| size.point(column, row)).collect()
}

/// The fixed points as far as they go, then the points farthest from all stones and the edge.
/// `count` must leave a point of the board empty.
pub fn free(size: Size, count: usize) -> Vec<Point> {
    let mut stones = fixed(size, count.min(most_fixed(size))).unwrap_or_default();
    while stones.len() < count {
        let room = |point: &Point| {
            let distance =
                |stone: &Point| stone.column().abs_diff(point.column()) + stone.row().abs_diff(point.row());
            stones.iter().map(distance).fold(2 * size.line(*point) - 1, usize::min)
        };
        let best = size.points().max_by_key(room);
        stones.extend(best);
    }
    stones
}

fn most_fixed(size: Size) -> usize {
    match size.width() {
        side if side < 7 || side != size.height() => 0,
        side if side == 7 || side % 2 == 0 => 4,
        _ => 9,
    }
}
