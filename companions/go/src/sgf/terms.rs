//! The terms of a game: board, rules, komi and handicap, as servers and programs write them.

use super::record::excerpt;
use super::syntax::{Node, Property};
use super::{Error, Options, Warning};
use crate::rules::{Game, Rules, Size, parse_komi};

/// So large a komi may be meant in tenths or hundredths.
const ODD_KOMI: f32 = 25.0;

/// The game before any stone is placed.
pub fn empty_game(nodes: &[Node], options: Options, warnings: &mut Vec<Warning>) -> Result<Game, Error> {
    let find = |name: &str| nodes.iter().flatten().find(|it| it.is(name) && !it.value.is_empty());
    let value = |name: &str| find(name).map(|property| property.value);
    if let Some(kind) = value("GM").filter(|&kind| kind != "1") {
        return Err(Error::NotGo(excerpt(kind)));
    }
    let size =
        value("SZ").map_or(Ok(Size::FULL), |text| size(text).ok_or_else(|| Error::Size(excerpt(text))))?;
    let stones = |text: &str| text.parse().ok().filter(|&stones| stones < size.area());
    let handicap =
        value("HA").map_or(Ok(0), |text| stones(text).ok_or_else(|| Error::Handicap(excerpt(text))))?;

    let is_from_fox = nodes.iter().flatten().any(|property| property.is("AP") && property.value == "foxwq");
    // By the standard, `KO` has no value. The Sina server keeps the komi in it.
    let written_komi = find("KM").or_else(|| find("KO").filter(|ko| parse_komi(ko.value).is_ok()));
    let mut komi = written_komi.map_or(Ok(0.0), |property| komi(property, size, is_from_fox))?;
    // Chinese records may give komi in stones, each worth two points: 3.75 for 7.5.
    let is_in_stones = (2.0 * komi).fract().abs() == 0.5;
    if is_in_stones {
        komi *= 2.0;
    }
    match written_komi {
        Some(written)
            if !written.is("KM") || parse_komi(written.value) != Ok(komi) || komi.abs() >= ODD_KOMI =>
        {
            let counting = if is_in_stones && options.rules.is_none() && find("RU").is_none() {
                " under Chinese rules"
            } else {
                ""
            };
            warnings.push(written.warning(format!("is taken as a komi of {komi}{counting}")));
        }
        None if handicap < 2
            && let Some(first) = nodes.iter().flatten().next() =>
        {
            warnings.push(Warning { line: first.line, message: "no komi was found, so 0 is used".into() });
        }
        _ => {}
    }

    let rules = match (options.rules, find("RU")) {
        (Some(rules), _) => rules,
        (None, Some(written)) => rules(written, handicap, warnings)?,
        (None, None) if is_in_stones => Rules::Chinese,
        (None, None) => options.default_rules,
    };
    let mut game = Game::new(size, rules, komi);
    game.handicap = handicap;
    Ok(game)
}

fn size(text: &str) -> Option<Size> {
    let (width, height) = text.split_once(':').unwrap_or((text, text));
    Size::new(width.trim().parse().ok()?, height.trim().parse().ok()?)
}

/// The Fox server writes hundredths. Once another program has saved the file, only their size shows it.
fn komi(written: &Property, size: Size, is_from_fox: bool) -> Result<f32, Error> {
    /// The most that KataGo gives.
    const LARGEST_KOMI: usize = 150;
    let is_hundredths = |number: usize| match is_from_fox {
        true => number >= 25,
        false => number.is_multiple_of(25) && number > LARGEST_KOMI.min(size.area()),
    };
    match written.value.parse::<i16>() {
        Ok(number) if is_hundredths(number.unsigned_abs().into()) => Ok(f32::from(number) / 100.0),
        _ => parse_komi(&excerpt(written.value)).map_err(Error::Komi),
    }
}

fn rules(written: &Property, handicap: usize, warnings: &mut Vec<Warning>) -> Result<Rules, Error> {
    let Some((nearest, is_exact)) = katago_rules(written.value, handicap) else {
        return excerpt(written.value).parse().map_err(Error::Rules);
    };
    if !is_exact {
        warnings.push(written.warning(format!("is counted by the {nearest} rules, which are the nearest")));
    }
    Ok(nearest)
}

/// The rules nearest to a list such as `koSIMPLEscoreAREAtaxNONEsui0whbN`, and whether they count alike.
fn katago_rules(text: &str, handicap: usize) -> Option<(Rules, bool)> {
    let has = |setting: &str| text.contains(setting);
    if has("scoreTERRITORY") {
        return Some((Rules::Japanese, has("taxSEKI")));
    }
    let nearest = match has("scoreAREA").then(|| has("sui1"))? {
        _ if has("whbN-1") => Rules::Aga,
        true if has("whbN") => Rules::Ing,
        false if has("whbN") || handicap < 2 => Rules::Chinese,
        _ => Rules::NewZealand,
    };
    Some((nearest, !["taxSEKI", "taxALL", "button1"].into_iter().any(has)))
}
