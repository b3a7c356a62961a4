//! Asks the players who are online with an adjourned game to resume it.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::Context;

const MAX_PLAYERS: usize = 20;
const FIRST_BACKOFF: Duration = Duration::from_secs(15);
const MAX_BACKOFF: Duration = Duration::from_mins(5);
/// Enough to outlast a slow game. A player who has not answered by then is left in peace.
const MAX_REQUESTS: u32 = 30;

struct Request {
    sent: u32,
    due: Instant,
}

/// By the players' names.
#[derive(Default)]
pub struct AdjournedGames(BTreeMap<String, Request>);

impl AdjournedGames {
    pub fn add(&mut self, name: String, now: Instant) {
        if self.0.len() < MAX_PLAYERS {
            self.0.insert(name, Request { sent: 0, due: now });
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.0.retain(|known, _| !known.eq_ignore_ascii_case(name));
    }

    /// Sends the requests that are due, and says whether there were any.
    pub fn ask(&mut self, context: &mut Context) -> bool {
        let (now, mut has_asked) = (context.now, false);
        for (name, request) in self.0.iter_mut().filter(|(_, request)| request.due <= now) {
            context.log(format!("Asking {name} to resume the adjourned game"));
            context.send(format!("match {name}"));
            request.due = now + (FIRST_BACKOFF * (1 << request.sent)).min(MAX_BACKOFF);
            request.sent += 1;
            has_asked = true;
        }
        self.0.retain(|_, request| request.sent < MAX_REQUESTS);
        has_asked
    }
}
