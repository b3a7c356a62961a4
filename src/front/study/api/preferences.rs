//! How the user likes the page. The browser would forget it, since the port is new at each start.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::front::study::app::Call;

const SETTING: &str = "preferences";

pub type Preferences = BTreeMap<String, String>;

pub fn preferences(call: &Call, (): ()) -> Result<Preferences> {
    Ok(call.store.setting(SETTING)?.unwrap_or_default())
}

pub fn prefer(call: &Call, preferences: Preferences) -> Result<()> {
    call.store.set(SETTING, &preferences)
}
