//! Lists the public API of crates, from rustdoc's JSON. `.ci/api` runs it.

mod listing;
mod workspace;

use std::fs;
use std::path::Path;

use workspace::Workspace;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [docs, out, crates @ ..] = &arguments[..] else {
        return Err("usage: public_api JSON_FOLDER OUT_FOLDER CRATE...".into());
    };
    let mut workspace = Workspace::read(Path::new(docs), crates)?;
    for name in crates {
        fs::write(Path::new(out).join(format!("{name}.txt")), listing::of(workspace.seen_from(name))?)?;
    }
    Ok(())
}
