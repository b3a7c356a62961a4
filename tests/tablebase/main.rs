//! Tablebases: against other readers, with damaged files, and in play.

mod commands;
#[path = "../common/mod.rs"]
mod common;
mod damage;
mod endings;
mod oracles;
mod queen_against_rook;
mod ranking;
mod search;
mod solved;

use bratec::internals::tablebase::Tablebases;

/// A folder of the outside test data, as an option's value.
fn folder(name: &str) -> String {
    common::test_data(name).display().to_string()
}

fn syzygy() -> Tablebases {
    let mut tablebases = Tablebases::default();
    let lines = tablebases.set_syzygy_path(&format!("{};{}", folder("syzygy"), folder("syzygy-5man")));
    assert_eq!(lines, ["found 36 WDL and 35 DTZ Syzygy tables, of up to 5 men"]);
    tablebases
}

fn gaviota() -> Tablebases {
    let mut tablebases = Tablebases::default();
    assert_eq!(tablebases.set_gaviota_path(&folder("gaviota")), ["found 35 Gaviota tables, of up to 4 men"]);
    tablebases
}
