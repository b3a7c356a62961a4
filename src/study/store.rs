//! The file: opening it, bringing it up to date, and changing it in whole steps.

use std::fs::{DirBuilder, File};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use parking_lot::{Mutex, MutexGuard};
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, OptionalExtension, Params, Row, ToSql, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The version of a store is the number of these that it has had.
const MIGRATIONS: [&str; 1] = [include_str!("migrations/1.sql")];
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"BRTS");
/// It changes with the coach's code, and then all that was worked out from the reviews is made again.
const COACH: &str = env!("BRATEC_COACH");
/// How long to wait for another process that is writing.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Store(Mutex<Connection>);

impl Store {
    pub const FILE: &str = "study.sqlite";

    /// Makes the folder and the file if they are not there, for this user's eyes only.
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(Self::FILE);
        let open = || {
            let mut folders = DirBuilder::new();
            #[cfg(unix)]
            std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
            folders.recursive(true).create(folder)?;
            if !path.exists() {
                Self::private_file().create(true).open(&path)?;
            }
            let connection = Connection::open(&path)?;
            connection.busy_timeout(PATIENCE)?;
            connection.execute_batch("PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL")?;
            let store = Self(connection.into());
            store.write(migrate)?;
            anyhow::Ok(store)
        };
        open().with_context(|| format!("cannot open {}", path.display()))
    }

    /// For writing a file that other users of the machine cannot read.
    pub fn private_file() -> std::fs::OpenOptions {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.write(true);
        options
    }

    pub(super) fn read(&self) -> MutexGuard<'_, Connection> {
        self.0.lock()
    }

    /// When this returns, all of the change is on the disk, or none of it.
    pub(super) fn write<T>(&self, change: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        let mut connection = self.0.lock();
        let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let result = change(&transaction)?;
        transaction.commit()?;
        Ok(result)
    }

    /// A small value that is kept by name.
    pub fn setting<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        self.read().setting(name)
    }

    pub fn set(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.write(|db| db.set(name, value))
    }
}

fn migrate(db: &Connection) -> Result<()> {
    let number = |name| db.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let is_empty = db.value::<usize>("SELECT count(*) FROM sqlite_schema", [])? == Some(0);
    ensure!(is_empty || number("application_id")? == APPLICATION_ID, "it is not a store of bratec study");
    let (version, known) = (number("user_version")? as usize, MIGRATIONS.len());
    ensure!(version <= known, "it is from a later Bratec (version {version}, where this one knows {known})");
    for (index, migration) in MIGRATIONS.iter().enumerate().skip(version) {
        db.execute_batch(migration)?;
        db.pragma_update(None, "user_version", index + 1)?;
        db.pragma_update(None, "application_id", APPLICATION_ID)?;
    }
    if db.setting::<String>("coach")?.as_deref() != Some(COACH) {
        db.run("UPDATE games SET is_waiting = 1 WHERE kind = 'game'", [])?;
        db.set("coach", &COACH)?;
    }
    Ok(())
}

/// The few forms of query that the store needs.
pub(super) trait Queries {
    /// Returns the number of rows changed.
    fn run(&self, sql: &str, values: impl Params) -> Result<usize>;

    fn rows<T>(&self, sql: &str, values: impl Params, read: impl FnMut(&Row) -> Result<T>) -> Result<Vec<T>>;

    /// The first column of the first row.
    fn value<T: FromSql>(&self, sql: &str, values: impl Params) -> Result<Option<T>>;

    fn setting<T: DeserializeOwned>(&self, name: &str) -> Result<Option<T>> {
        Ok(self.value("SELECT value FROM settings WHERE name = ?", [name])?.map(|Json(value)| value))
    }

    fn set(&self, name: &str, value: &impl Serialize) -> Result<()> {
        self.run("REPLACE INTO settings VALUES (?, ?)", (name, Json(value))).map(drop)
    }
}

impl Queries for Connection {
    fn run(&self, sql: &str, values: impl Params) -> Result<usize> {
        Ok(self.prepare_cached(sql)?.execute(values)?)
    }

    fn rows<T>(&self, sql: &str, values: impl Params, read: impl FnMut(&Row) -> Result<T>) -> Result<Vec<T>> {
        self.prepare_cached(sql)?.query_and_then(values, read)?.collect()
    }

    fn value<T: FromSql>(&self, sql: &str, values: impl Params) -> Result<Option<T>> {
        Ok(self.prepare_cached(sql)?.query_row(values, |row| row.get(0)).optional()?)
    }
}

/// A column that holds JSON.
pub(super) struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        let text = serde_json::to_string(&self.0);
        text.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?.into_sql(column)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}
