//! The list of games, the report, and adding games.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use crate::coach::report::Report;
use crate::front::study::app::Call;
use crate::front::study::server::MAX_UPLOAD_BYTES;
use crate::front::study::sites::{Account, Fetch};
use crate::notation::text::{Encoding, Source};
use crate::study::{Added, Filter, GameList, Id, Import};

const ACCOUNT: &str = "account";

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Library {
    /// The user's names.
    players: Vec<String>,
    openings: Vec<String>,
    /// The one that was fetched from last.
    account: Option<Account>,
    max_upload_bytes: usize,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Page {
    filter: Filter,
    most: usize,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Upload {
    /// One more name of the user's.
    player: Option<String>,
    /// Whether to add the games that they did not play.
    others: Option<bool>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Order {
    account: Account,
    token: Option<String>,
    most: usize,
}

pub fn library(call: &Call, (): ()) -> Result<Library> {
    let (openings, account) = (call.store.openings()?, call.store.setting(ACCOUNT)?);
    Ok(Library { players: call.store.players()?, openings, account, max_upload_bytes: MAX_UPLOAD_BYTES })
}

pub fn games(call: &Call, Page { filter, most }: Page) -> Result<GameList> {
    // Another process may have added some.
    call.reviewer.wake();
    call.store.games(&filter, most)
}

pub fn report(call: &Call, filter: Filter) -> Result<Report> {
    call.store.report(&filter)
}

pub fn add_games(call: &Call, Upload { player, others }: Upload, file: &[u8]) -> Result<Added> {
    let mut import = Import::new(&call.store, player.as_deref())?;
    import.keeps_others = others == Some(true);
    let added = import.read(file).and_then(|()| import.finish());
    call.reviewer.wake();
    let added = added?;
    ensure!(added.new + added.known + added.others + added.bad > 0, "there is no game in it");
    Ok(added)
}

/// What has come before an error stays.
pub fn fetch(call: &Call, Order { account, token, most }: Order) -> Result<Added> {
    let (mut import, task) = (Import::new(&call.store, Some(&account.name))?, call.task());
    let (token, say) = (token.as_deref().map(str::trim).filter(|it| !it.is_empty()), &|text| task.say(text));
    let fetch = Fetch { addresses: &call.sites, account: &account, token, interrupt: &call.interrupt, say };
    fetch.run(most, |games| {
        for game in &games {
            import.read(Source { encoding: Encoding::for_label(b"utf-8"), ..game.as_bytes().into() })?;
        }
        import.flush().inspect(|()| call.reviewer.wake())
    })?;
    call.store.set(ACCOUNT, &account)?;
    import.finish()
}

pub fn remove_game(call: &Call, id: Id) -> Result<()> {
    call.store.remove_game(id).inspect(|()| call.reviewer.wake())
}

pub fn forget_player(call: &Call, name: String) -> Result<()> {
    call.store.forget_player(&name).inspect(|()| call.reviewer.wake())
}

pub fn pause(call: &Call, is_paused: bool) -> Result<()> {
    call.reviewer.pause(is_paused);
    Ok(())
}
