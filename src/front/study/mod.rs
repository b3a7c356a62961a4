//! `bratec study`: the user's games, errors and openings, on a live board in the browser.
//!
//! The `server` checks who is asking, and hands each request to a plain function in `api`, on a thread that
//! may block. Those use the store and the `engines` of the one `App`.

mod api;
mod app;
mod commands;
mod engines;
mod instance;
mod server;
mod sites;

use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};
#[cfg(test)]
pub(super) use api::Api;
use app::App;
use instance::Instance;
use server::Server;

use super::Outcome;
use super::arguments::parse_option_assignment;
use super::messages::{print, warn};
use crate::coach::Effort;
use crate::study::Store;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(subcommand)]
    command: Option<commands::Command>,
    /// The port to listen on [default: any that is free]
    #[arg(long)]
    port: Option<u16>,
    /// Only print the address, and start no browser
    #[arg(long)]
    no_open: bool,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    sites: sites::Addresses,
}

#[derive(clap::Args)]
struct Settings {
    /// The folder of the store [default: bratec in your data folder]
    #[arg(long, value_name = "DIR", global = true)]
    data: Option<PathBuf>,
    /// Nodes of search for each position [default: few, and more where a verdict is in doubt]
    #[arg(long, value_name = "N", global = true)]
    nodes: Option<NonZero<u64>>,
    /// How many games to review at once [default: one for each core but one, and four at most]
    #[arg(long, value_name = "N", global = true, value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// An engine option, such as SyzygyPath=tables
    #[arg(long = "option", value_name = "NAME=VALUE", global = true, value_parser = parse_option_assignment)]
    options: Vec<(String, String)>,
}

pub fn run(arguments: &Arguments) -> Outcome {
    let (settings, folder) = (&arguments.settings, arguments.settings.folder()?);
    if let Some(command) = &arguments.command {
        return commands::run(command, settings, &folder);
    }
    let store = Arc::new(Store::open(&folder)?);
    let announce = |instance: &Instance, address: &str| {
        // Nobody need read this for the server to go on.
        let _ = print(&format!("{address}\n"), true);
        if !arguments.no_open {
            instance.open_browser();
        }
    };
    let instance = Instance::new(&folder)?;
    if let Some(address) = instance.running_already()? {
        warn("bratec study is running already, at this address:");
        announce(&instance, &address);
        return Ok(ExitCode::SUCCESS);
    }
    let server = Server::bind(arguments.port.unwrap_or(0))?;
    let app = App::start(store, settings, arguments.sites.clone())?;
    instance.publish(&server.address());
    warn(format_args!("Your study is kept in {}. Ctrl-C stops it. It is open at:", folder.display()));
    announce(&instance, &server.address());
    server.serve(app)?;
    Ok(ExitCode::SUCCESS)
}

impl Settings {
    fn folder(&self) -> Result<PathBuf> {
        let usual = || Some(dirs::data_dir()?.join("bratec"));
        self.data.clone().or_else(usual).context("there is no data folder; name one with --data")
    }

    fn effort(&self) -> Effort {
        self.nodes.map_or(Effort::Auto, |nodes| Effort::Nodes(nodes.get()))
    }

    fn jobs(&self) -> usize {
        const MOST_UNASKED: usize = 4;
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        self.jobs.map_or((cores - 1).clamp(1, MOST_UNASKED), usize::from)
    }
}
