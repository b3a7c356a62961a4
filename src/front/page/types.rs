//! Makes `web/types.d.ts` from the Rust types, so that the scripts are checked against what they are sent.

use std::collections::BTreeMap;
use std::{env, fs};

use ts_rs::{Config, TS, TypeVisitor};

use super::offline::{Closing, Contents};
use crate::coach::Accuracy;
use crate::front::study::Api;

fn accuracy_declaration() -> String {
    let empty = serde_json::to_value(Accuracy::default()).unwrap();
    let fields = empty.as_object().unwrap().iter();
    let fields =
        fields.map(|(name, it)| format!("{name}: number{}, ", if it.is_null() { " | null" } else { "" }));
    format!("type Accuracy = {{ {}}};", fields.collect::<String>())
}

struct Declarations(Config, BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        if T::output_path().is_some() && self.1.insert(T::ident(&self.0), T::decl(&self.0)).is_none() {
            T::visit_dependencies(self);
        }
    }
}

/// The comments stay with the Rust types.
fn compact(declaration: &str) -> String {
    let code = regex_lite::Regex::new(r"(?s)/\*\*.*?\*/").unwrap().replace_all(declaration, "");
    format!("export {}\n", code.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[test]
fn the_scripts_have_the_types_that_are_sent() {
    let known = BTreeMap::from([("Accuracy".into(), accuracy_declaration())]);
    let mut all = Declarations(Config::new().with_large_int("number"), known);
    all.visit::<Contents>();
    all.visit::<Closing>();
    all.visit::<Api>();
    let types: String = all.1.values().map(|it| compact(it)).collect();
    let types = format!("// Made from the Rust types by `UPDATE_TYPES=1 cargo test --lib types`.\n\n{types}");
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/web/types.d.ts");
    if env::var_os("UPDATE_TYPES").is_some() {
        fs::write(path, &types).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == types,
        "{path} is out of date: its first line says what to do"
    );
}
