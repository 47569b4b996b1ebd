//! `embed!`: lists a folder's RON files, and includes each with `include_bytes!`.
//!
//! The compiler tracks an included file, but a macro has no stable way to track a folder. So a file that is added after
//! a build would be left out of the next, with no sign of it. A build script can track a folder, and the macro warns
//! if the crate's script does not.

use std::ffi::OsStr;
use std::path::Path;

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::{Error, LitStr, Result};
use walkdir::{DirEntry, WalkDir};

pub(crate) fn expand(folder: &LitStr, crate_root: &Path) -> Result<TokenStream> {
    let root = crate_root.join(folder.value());
    let refuse =
        |cause: String| Error::new(folder.span(), format!("cannot embed {}: {cause}", root.display()));
    let (names, paths): (Vec<String>, Vec<String>) = ron_files(&root).map_err(refuse)?.into_iter().unzip();
    if names.is_empty() {
        return Err(refuse("it is not a folder with .ron files".to_owned()));
    }
    let (root, warning) = (root.to_string_lossy(), warn_unless_tracked(folder, crate_root));
    // A release build has no use for the folder's path, which would give away the developer's.
    Ok(quote!({
        #warning
        ::sortie::Embedded::new(
            if ::std::cfg!(debug_assertions) { ::std::option::Option::Some(#root) } else { ::std::option::Option::None },
            &[#((#names, ::std::include_bytes!(#paths))),*],
        )
    }))
}

/// Returns the name and the path of each RON file below `root`, by the rules of `Sources::read`. Sharing its code would
/// make every game compile the language crate twice, so a test of the engine compares the two.
fn ron_files(root: &Path) -> std::result::Result<Vec<(String, String)>, String> {
    let is_clutter = |entry: &DirEntry| entry.file_name().to_string_lossy().starts_with(['.', '#', '~']);
    let is_ron =
        |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"));
    let walk = WalkDir::new(root).follow_links(true).min_depth(1).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !is_clutter(entry)) {
        let path = match entry {
            Ok(entry) if entry.file_type().is_file() && is_ron(entry.path()) => entry.into_path(),
            Ok(_) => continue,
            // A link back to an ancestor has no new files, and editors make dangling links as locks.
            Err(error) if error.loop_ancestor().is_some() || error.path().is_some_and(is_lock) => continue,
            Err(error) => return Err(error.to_string()),
        };
        let stem = path.strip_prefix(root).unwrap_or(&path).with_extension("");
        let name = stem.iter().map(OsStr::to_string_lossy).collect::<Vec<_>>().join("/");
        files.push((name, path.to_str().ok_or(format!("the path {path:?} is not UTF-8"))?.to_owned()));
    }
    Ok(files)
}

fn is_lock(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(".#"))
}

/// Generates a warning unless the crate's `build.rs` tracks `folder`. Only a deprecation lets a macro warn.
fn warn_unless_tracked(folder: &LitStr, crate_root: &Path) -> Option<TokenStream> {
    let directive = format!("rerun-if-changed={}", folder.value());
    let script = std::fs::read_to_string(crate_root.join("build.rs")).unwrap_or_default();
    let mut code = script.lines().filter(|line| !line.trim_start().starts_with("//"));
    if code.any(|line| line.contains(&format!("{directive}\""))) {
        return None;
    }
    let note = format!(
        "cargo will not notice a new file in this folder; \
         put `fn main() {{ println!(\"cargo::{directive}\"); }}` in a `build.rs` beside `Cargo.toml`"
    );
    Some(quote_spanned! {folder.span()=>
        #[deprecated = #note]
        struct UntrackedFolder;
        let _ = UntrackedFolder;
    })
}
