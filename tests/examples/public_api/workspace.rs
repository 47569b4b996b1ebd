//! The rustdoc JSON of several crates, joined into one.
//!
//! In one crate's JSON, a re-export from another is a bare name, and a foreign type is known by the
//! private module that defines it. Once joined, an item reads the same wherever it is defined.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use rustdoc_types::{Crate, Id, ItemEnum, ItemKind};
use serde_json::Value;

use crate::Result;

/// Each crate's ids are moved into a range of their own, of this size.
const IDS_PER_CRATE: u32 = 1 << 24;

pub(crate) struct Workspace {
    joined: Crate,
    roots: HashMap<String, Id>,
}

impl Workspace {
    /// Reads the `listed` crates, and the crates in `folder` that they draw on. An item that several
    /// of them export is known to the others by its path in the first.
    pub(crate) fn read(folder: &Path, listed: &[String]) -> Result<Self> {
        let mut names: Vec<String> = listed.iter().map(|name| name.replace('-', "_")).collect();
        let file = |name: &str| folder.join(format!("{name}.json"));
        let mut crates: Vec<Crate> = Vec::new();
        while let Some(name) = names.get(crates.len()) {
            let text = fs::read(file(name)).map_err(|cause| format!("{}: {cause}", file(name).display()))?;
            let next: Crate = serde_json::from_slice(&text)?;
            for used in next.external_crates.values() {
                // The derives are listed as bare names, since a macro has no signature.
                if used.name != "sortie_derive" && !names.contains(&used.name) && file(&used.name).exists() {
                    names.push(used.name.clone());
                }
            }
            crates.push(next);
        }

        let mut joined = join(&crates)?;
        let roots: Vec<Id> = (0..).zip(&crates).map(|(number, each)| shifted(number, each.root)).collect();
        for summary in joined.paths.values_mut().filter(|summary| !names.contains(&summary.path[0])) {
            summary.path = foreign_path(&summary.path);
        }
        for (name, &root) in names.iter().zip(&roots).take(listed.len()).rev() {
            name_by_export(&mut joined, root, std::slice::from_ref(name));
        }
        Ok(Self { joined, roots: listed.iter().cloned().zip(roots).collect() })
    }

    /// All the items, under the root module of a listed crate.
    pub(crate) fn seen_from(&mut self, name: &str) -> &Crate {
        self.joined.root = self.roots[name];
        &self.joined
    }
}

fn shifted(crate_number: u32, id: Id) -> Id {
    Id(crate_number * IDS_PER_CRATE + id.0)
}

fn join(crates: &[Crate]) -> Result<Crate> {
    let mut definitions: HashMap<(&[String], ItemKind), Id> = HashMap::new();
    for (number, each) in (0..).zip(crates) {
        for (&id, summary) in each.paths.iter().filter(|(_, summary)| summary.crate_id == 0) {
            definitions.insert((&summary.path, summary.kind), shifted(number, id));
        }
    }
    let mut joined = Crate { index: HashMap::new(), paths: HashMap::new(), ..crates[0].clone() };
    for (number, each) in (0..).zip(crates) {
        let new_id = |id: Id| {
            let foreign = each.paths.get(&id).filter(|summary| summary.crate_id != 0);
            let definition = foreign.and_then(|summary| definitions.get(&(&summary.path[..], summary.kind)));
            definition.copied().unwrap_or(shifted(number, id))
        };
        joined.paths.extend(each.paths.iter().map(|(&id, summary)| (new_id(id), summary.clone())));
        for (&id, item) in each.index.iter().filter(|(_, item)| item.crate_id == 0) {
            let mut item = item.clone();
            let mut inner = serde_json::to_value(&item.inner)?;
            renumber(&mut inner, &new_id)?;
            (item.id, item.inner) = (shifted(number, id), serde_json::from_value(inner)?);
            joined.index.insert(item.id, item);
        }
    }
    Ok(joined)
}

/// Every number within an `ItemEnum` is an id: rustdoc writes constants as text.
fn renumber(value: &mut Value, new_id: &impl Fn(Id) -> Id) -> Result<()> {
    match value {
        Value::Number(_) => *value = new_id(serde_json::from_value(value.take())?).0.into(),
        Value::Array(values) => values.iter_mut().try_for_each(|value| renumber(value, new_id))?,
        Value::Object(fields) => fields.values_mut().try_for_each(|value| renumber(value, new_id))?,
        _ => {}
    }
    Ok(())
}

/// Leaves out the inner modules of other people's crates, which change from version to version.
fn foreign_path(path: &[String]) -> Vec<String> {
    match path {
        [home, module, .., name] if ["core", "alloc", "std"].contains(&home.as_str()) => {
            vec!["std".into(), module.clone(), name.clone()]
        }
        [home, .., name] => vec![home.replace("serde_core", "serde"), name.clone()],
        _ => path.to_vec(),
    }
}

/// Gives each item that `module` exports the path by which users reach it.
fn name_by_export(joined: &mut Crate, module: Id, path: &[String]) {
    let Some(ItemEnum::Module(module)) = joined.index.get(&module).map(|item| item.inner.clone()) else {
        return;
    };
    for id in module.items {
        let Some(item) = joined.index.get(&id) else { continue };
        let (id, name) = match &item.inner {
            ItemEnum::Use(export) => (export.id, (!export.is_glob).then(|| export.name.clone())),
            _ => (Some(id), item.name.clone()),
        };
        let Some(id) = id.filter(|id| joined.index.contains_key(id)) else { continue };
        let path: Vec<String> = path.iter().cloned().chain(name).collect();
        name_by_export(joined, id, &path);
        joined.paths.entry(id).and_modify(|summary| summary.path = path);
    }
}
