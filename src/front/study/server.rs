//! HTTP. It listens on loopback, and answers only requests for its own secret address that come from its own
//! page. All asynchronous code is here. A closed connection interrupts its search.

use std::convert::Infallible;
use std::io::{self, BufWriter, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;

use anyhow::{Context, Result};
use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, Path, Query, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::sse::{Event, Sse};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{MethodRouter, get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router};
use futures_util::stream;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::mpsc;
use tokio::task::spawn_blocking;

use super::api;
use super::app::{App, Call};
use crate::coach::Interrupt;
use crate::front::page;
use crate::study::Id;

pub const MAX_UPLOAD_BYTES: usize = 64 << 20;

pub type Shared = Arc<App>;
/// Sends an event to the page.
pub type Tell<'a, A> = &'a (dyn Fn(A) + Sync);

pub struct Server {
    listener: TcpListener,
    door: Door,
}

struct Door {
    host: String,
    /// It starts the path. A cookie would also be sent to other users' servers on this machine.
    secret: String,
}

impl Server {
    pub fn bind(port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port));
        let listener = listener.with_context(|| format!("cannot listen on port {port}"))?;
        listener.set_nonblocking(true)?;
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).context("cannot make a secret")?;
        // Browsers leave the usual port out.
        let host = listener.local_addr()?.to_string().trim_end_matches(":80").into();
        Ok(Self { listener, door: Door { host, secret: format!("/{:032x}", u128::from_le_bytes(secret)) } })
    }

    pub fn address(&self) -> String {
        format!("http://{}{}/", self.door.host, self.door.secret)
    }

    pub fn serve(self, app: App) -> Result<()> {
        let (page, secret) = (Html(Bytes::from(page::served()?)), &self.door.secret);
        let api = api::routes()
            .route("/activity", get(activity))
            .route("/export", get(|app| export(app, None)))
            .route("/export/{id}", get(|app, Path(id)| export(app, Some(id))));
        let routes = Router::new()
            .route(&format!("{secret}/"), get(|| async { page }))
            .route(secret, get(axum::response::Redirect::to(&self.address())))
            .nest(&format!("{secret}/api"), api)
            .with_state(Arc::new(app))
            .layer(middleware::from_fn_with_state(Arc::new(self.door), guard));
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            // Small events must not wait for each other.
            let listener =
                tokio::net::TcpListener::from_std(self.listener)?.tap_io(|it| drop(it.set_nodelay(true)));
            Ok(axum::serve(listener, routes).await?)
        })
    }
}

impl Door {
    fn admits(&self, request: &Request) -> bool {
        let all = |name| request.headers().get_all(name).iter();
        let given = request.uri().path().as_bytes().get(..self.secret.len());
        // The time that this takes tells nothing of the secret.
        let difference =
            given.map(|it| it.iter().zip(self.secret.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b)));
        difference == Some(0)
            && all(header::HOST).eq([&self.host])
            && all(header::ORIGIN).all(|origin| *origin == format!("http://{}", self.host))
    }
}

async fn guard(State(door): State<Arc<Door>>, request: Request, next: Next) -> Response {
    if !door.admits(&request) {
        return (StatusCode::FORBIDDEN, "Open the address that bratec study has printed.\n").into_response();
    }
    let length = request.headers().get(header::CONTENT_LENGTH).and_then(|it| it.to_str().ok()?.parse().ok());
    if length > Some(MAX_UPLOAD_BYTES as u64) {
        let refusal = format!("a file may have {} MB at most", MAX_UPLOAD_BYTES >> 20);
        return (StatusCode::PAYLOAD_TOO_LARGE, refusal).into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in [
        (header::CACHE_CONTROL, "no-store"),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    ] {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Calls the work off when the connection closes, which drops this.
struct Waiter(Interrupt);

impl Waiter {
    fn for_call(app: Shared) -> (Self, Call) {
        let interrupt = Interrupt::default();
        (Self(interrupt.clone()), Call { app, interrupt })
    }
}

impl Drop for Waiter {
    fn drop(&mut self) {
        self.0.raise();
    }
}

async fn answer<A: Serialize>(
    app: Shared,
    work: impl FnOnce(&Call) -> Result<A> + Send + 'static,
) -> Response {
    let (_waiter, call) = Waiter::for_call(app);
    let respond = move || match work(&call) {
        Ok(answer) => Json(answer).into_response(),
        Err(error) => (StatusCode::UNPROCESSABLE_ENTITY, format!("{error:#}")).into_response(),
    };
    let failed = (StatusCode::INTERNAL_SERVER_ERROR, "Bratec has failed; its terminal says why");
    spawn_blocking(respond).await.unwrap_or_else(|_| failed.into_response())
}

/// JSON in, and JSON out.
pub fn question<Q, A>(work: fn(&Call, Q) -> Result<A>) -> MethodRouter<Shared>
where
    Q: DeserializeOwned + Send + 'static,
    A: Serialize + 'static,
{
    post(move |State(app), Json(question)| answer(app, move |call| work(call, question)))
}

/// A file in, with the rest of the question in the address.
pub fn upload<Q, A>(work: fn(&Call, Q, &[u8]) -> Result<A>) -> MethodRouter<Shared>
where
    Q: DeserializeOwned + Send + 'static,
    A: Serialize + 'static,
{
    let handler =
        move |State(app), Query(question), file: Bytes| answer(app, move |call| work(call, question, &file));
    post(handler).layer(DefaultBodyLimit::max(MAX_UPLOAD_BYTES))
}

/// JSON in, and server-sent events out. An error is the last event.
pub fn events<Q, A>(work: fn(&Call, Q, Tell<A>) -> Result<()>) -> MethodRouter<Shared>
where
    Q: DeserializeOwned + Send + 'static,
    A: Serialize + 'static,
{
    post(move |State(app), Json(question)| async move {
        let ((waiter, call), (sender, mut receiver)) = (Waiter::for_call(app), mpsc::unbounded_channel());
        spawn_blocking(move || {
            let send = |event: A| drop(sender.send(Event::default().json_data(event)));
            if let Err(error) = work(&call, question, &send) {
                drop(sender.send(Event::default().event("error").json_data(format!("{error:#}"))));
            }
        });
        Sse::new(stream::poll_fn(move |context| {
            let _keep = &waiter;
            receiver.poll_recv(context)
        }))
    })
}

async fn activity(State(app): State<Shared>) -> impl IntoResponse {
    let mut receiver = app.activity.subscribe();
    receiver.mark_changed();
    // Another process may have added games.
    spawn_blocking(move || app.reviewer.wake());
    Sse::new(stream::unfold(receiver, |mut receiver| async {
        receiver.changed().await.ok()?;
        let event = Event::default().json_data(&*receiver.borrow_and_update()).ok()?;
        Some((Ok::<_, Infallible>(event), receiver))
    }))
}

/// Sends what is written as the body of a response.
struct Download(mpsc::Sender<io::Result<Vec<u8>>>);

impl Write for Download {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.blocking_send(Ok(bytes.into())).map(|()| bytes.len()).map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

async fn export(State(app): State<Shared>, game: Option<Id>) -> impl IntoResponse {
    let (sender, mut receiver) = mpsc::channel(1);
    spawn_blocking(move || {
        let mut out = BufWriter::new(Download(sender.clone()));
        let written = match game {
            Some(id) => app.store.annotated(id).and_then(|game| Ok(write!(out, "{game}")?)),
            None => app.store.export(&mut out),
        };
        // This breaks the download off, so that a part is not taken for the whole.
        written.err().map(|error| sender.blocking_send(Err(io::Error::other(error))))
    });
    let body = Body::from_stream(stream::poll_fn(move |context| receiver.poll_recv(context)));
    ([(header::CONTENT_TYPE, "application/x-chess-pgn")], body)
}
