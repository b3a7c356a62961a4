//! The rule sets in use, and the few things in which they differ.

use std::fmt;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Rules {
    Chinese,
    Japanese,
    Aga,
    NewZealand,
    Ing,
    TrompTaylor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Counting {
    /// Living stones and the points that they surround.
    Area,
    /// Surrounded points outside seki, and prisoners.
    Territory,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Superko {
    /// No arrangement of stones may come back.
    Positional,
    /// None may come back with the same player to move.
    Situational,
}

impl Rules {
    pub fn counting(self) -> Counting {
        if self == Self::Japanese { Counting::Territory } else { Counting::Area }
    }

    pub fn superko(self) -> Option<Superko> {
        match self {
            Self::Japanese => None,
            Self::Chinese | Self::TrompTaylor => Some(Superko::Positional),
            Self::Aga | Self::NewZealand | Self::Ing => Some(Superko::Situational),
        }
    }

    pub fn allows_suicide(self) -> bool {
        matches!(self, Self::NewZealand | Self::Ing | Self::TrompTaylor)
    }

    /// Whether dead stones come off at the end without being captured.
    pub fn removes_dead_stones(self) -> bool {
        self != Self::TrompTaylor
    }

    /// The points that White gets for Black's handicap stones.
    pub fn compensation(self, handicap: usize) -> usize {
        match self {
            _ if handicap < 2 => 0,
            Self::Chinese | Self::Ing => handicap,
            Self::Aga => handicap - 1,
            Self::Japanese | Self::NewZealand | Self::TrompTaylor => 0,
        }
    }
}

/// The names that SGF's `RU` property uses.
impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Chinese => "Chinese",
            Self::Japanese => "Japanese",
            Self::Aga => "AGA",
            Self::NewZealand => "NZ",
            Self::Ing => "GOE",
            Self::TrompTaylor => "Tromp-Taylor",
        })
    }
}

impl FromStr for Rules {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name: String = text.to_lowercase().chars().filter(|symbol| symbol.is_alphabetic()).collect();
        let endings = ["rules", "rule", "规则", "ルール"];
        match endings.iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(&name) {
            "chinese" | "china" | "cn" | "chinesekgs" | "chineseogs" | "中国" => Ok(Self::Chinese),
            "japanese" | "japan" | "jp" | "jpn" | "korean" | "kr" | "日本" => Ok(Self::Japanese),
            "aga" | "bga" | "french" => Ok(Self::Aga),
            "nz" | "newzealand" => Ok(Self::NewZealand),
            "ing" | "goe" | "simplifieding" => Ok(Self::Ing),
            "tromptaylor" | "tt" => Ok(Self::TrompTaylor),
            _ => Err(format!(
                "unknown rules {text:?}; known are chinese, japanese, korean, aga, nz, ing and tromp-taylor"
            )),
        }
    }
}
