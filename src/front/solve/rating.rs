//! The ratings that the authors of three suites define by solution times.

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Scale {
    #[serde(rename = "LCT II")]
    Lct2,
    #[serde(rename = "BT2630")]
    Bt2630,
    #[serde(rename = "BS2830")]
    Bs2830,
}

/// What LCT II awards for a solution in less than so many seconds.
const LCT2_POINTS: [(f64, f64); 6] =
    [(10.0, 30.0), (30.0, 25.0), (90.0, 20.0), (180.0, 15.0), (390.0, 10.0), (f64::INFINITY, 5.0)];

impl Scale {
    /// Knows a suite by its size together with the name of its file or of a position.
    pub fn recognise(name: &str, positions: usize) -> Option<Self> {
        let name = name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        match positions {
            35 if name.contains("lct") || name.contains("lapuce") => Some(Self::Lct2),
            30 if name.contains("bt2630") => Some(Self::Bt2630),
            27 if name.contains("bs2830") => Some(Self::Bs2830),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        ["LCT II", "BT2630", "BS2830"][self as usize]
    }

    pub fn official_seconds(self) -> f64 {
        if self == Self::Lct2 { 600.0 } else { 900.0 }
    }

    /// The rating for each position's solution time; `None` is unsolved.
    pub fn rate(self, times: &[Option<f64>]) -> i32 {
        let total: f64 = times.iter().map(|time| time.unwrap_or(self.official_seconds())).sum();
        let points =
            |time: &f64| LCT2_POINTS.iter().find(|(below, _)| time < below).map(|(_, points)| points);
        let rating = match self {
            Self::Lct2 => 1900.0 + times.iter().flatten().filter_map(points).sum::<f64>(),
            Self::Bt2630 => 2630.0 - total / 30.0,
            Self::Bs2830 => 2830.0 - (total / 60.0 / 17.0).powi(2),
        };
        rating.round() as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_formulas_give_the_ratings_published_for_umko() {
        let times = |unsolved, rest| [vec![None; unsolved], vec![Some(rest)]].concat();
        assert_eq!(Scale::Bt2630.rate(&times(3, 189.4)), 2534);
        assert_eq!(Scale::Bs2830.rate(&times(8, 647.6)), 2771);
    }

    #[test]
    fn lct2_awards_points_by_bands_of_time() {
        let times = [Some(9.9), Some(10.0), Some(30.0), Some(179.0), Some(180.0), Some(600.0), None];
        assert_eq!(Scale::Lct2.rate(&times), 1900 + 30 + 25 + 20 + 15 + 10 + 5);
    }
}
