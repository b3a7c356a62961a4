//! The web page, which `review` writes to a file and `study` serves. Its markup, styles and scripts are in
//! `web/`, and it is always sent as one piece. This module also has the data that the page is told, so that
//! its scripts need no more of the rules than how pieces are moved.

mod exercise;
mod game;
mod offline;
mod remark;
mod step;
#[cfg(all(test, feature = "study"))]
mod types;

use std::collections::BTreeMap;
use std::io::{self, Write};

pub use offline::{add_game, begin, end};
use regex_lite::Regex;
use serde::Serialize;
#[cfg(feature = "study")]
pub use {
    exercise::{Exercise, Refutations},
    game::GameView,
    remark::Remark,
    step::{Legal, Standing, Step},
};

#[derive(rust_embed::Embed)]
#[folder = "web"]
struct Web;

/// The folders of `web/` that are for one source of data alone.
const OFFLINE: &str = "offline/";
const SERVED: &str = "served/";

/// The page of `bratec study`.
#[cfg(feature = "study")]
pub fn served() -> io::Result<Vec<u8>> {
    let mut page = Vec::new();
    write_frame(&mut page, SERVED)?;
    write_scripts(&mut page, SERVED)?;
    Ok(page)
}

fn text_of(path: &str) -> String {
    Web::get(path).map(|file| String::from_utf8_lossy(&file.data).into()).unwrap_or_default()
}

/// The path and the text of each file of a kind that a source needs.
fn files(source: &str, extension: &str) -> BTreeMap<String, String> {
    let is_needed = |path: &str| [OFFLINE, SERVED].iter().all(|&it| it == source || !path.starts_with(it));
    let paths = Web::iter().filter(|path| path.ends_with(extension) && is_needed(path));
    paths.map(|path| (path.to_string(), text_of(&path))).collect()
}

fn write_frame(page: &mut impl Write, source: &str) -> io::Result<()> {
    let style: String = files(source, ".css").into_values().collect();
    let frame = text_of("page.html").replace("<!-- style -->", &format!("<style>\n{style}</style>"));
    page.write_all(frame.replace("<!-- pieces -->", &text_of("pieces.svg")).as_bytes())
}

/// Each module becomes a `data:` address. No path is relative to one of those, so modules are imported by
/// their file names alone, which an import map resolves.
fn write_scripts(page: &mut impl Write, source: &str) -> io::Result<()> {
    let folders = Regex::new(r#"from "\.[./a-z]*/"#).expect("it is valid");
    let modules = files(source, ".js").into_iter().map(|(path, text)| {
        let text = format!("{}//# sourceURL={path}", folders.replace_all(&text, "from \""));
        let escaped = text.replace('%', "%25").replace('#', "%23").replace('\n', "%0A");
        let name = path.rsplit('/').next().unwrap_or_default().to_string();
        (name, format!("data:text/javascript;charset=utf-8,{escaped}"))
    });
    let map = BTreeMap::from([("imports", modules.collect::<BTreeMap<_, _>>())]);
    embed(page, r#"type="importmap""#, &map)?;
    page.write_all(b"<script type=\"module\">import \"main.js\";</script>\n</body>\n</html>\n")
}

fn embed(page: &mut impl Write, attributes: &str, data: &impl Serialize) -> io::Result<()> {
    write!(page, "<script {attributes}>")?;
    // Without this sign, no text can end the element that holds it.
    for (index, part) in serde_json::to_string(data)?.split('<').enumerate() {
        write!(page, "{}{part}", if index > 0 { r"\u003c" } else { "" })?;
    }
    writeln!(page, "</script>")
}
