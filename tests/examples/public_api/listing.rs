//! A crate's API as lines, each of which is a promise by itself.
//!
//! A change breaks users only if it takes a line away. So that this holds for additions too, whatever
//! users may spell out in full gets a line that does: `match` for an exhaustive enum, `construct` for
//! an exhaustive struct or variant, and `implement` for the required items of a trait.

use std::collections::{BTreeSet, HashMap, HashSet};

use public_api::tokens::Token;
use public_api::{Builder, PublicItem};
use rustdoc_types::{Attribute, Crate, Id, Impl, Item, ItemEnum, Struct, StructKind, VariantKind};

use crate::Result;

/// The auto traits that stable Rust can name.
const AUTO_TRAITS: [&str; 5] = ["Send", "Sync", "Unpin", "UnwindSafe", "RefUnwindSafe"];

pub(crate) fn of(docs: &Crate) -> Result<String> {
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, serde_json::to_vec(docs)?)?;
    let api = Builder::from_rustdoc_json(file.path()).omit_blanket_impls(true).build()?;
    let by_id: HashMap<Id, &PublicItem> = api.items().map(|item| (item.id(), item)).collect();

    let mut lines = Vec::new();
    for public in api.items() {
        let item = &docs.index[&public.id()];
        let parent = public.parent_id().map(|id| (&docs.index[&id].inner, by_id[&id]));
        match (&item.inner, parent) {
            (ItemEnum::Impl(block), _) => lines.extend(impl_line(block, public.to_string())),
            // The trait has settled these.
            (ItemEnum::Function(_), Some((ItemEnum::Impl(block), _))) if block.trait_.is_some() => {}
            (_, Some((ItemEnum::Impl(block), header)))
                if block.trait_.is_some() || !block.generics.params.is_empty() =>
            {
                lines.push(format!("{public} in {header}"));
            }
            _ => {
                lines.push(without_private_tuple(item, public.to_string()));
                lines.extend(closed_sets(docs, item, &path_of(public)));
            }
        }
    }
    // An impl comes once with its trait, and once with each type that it names.
    let mut seen = HashSet::new();
    Ok(lines.iter().filter(|line| seen.insert(*line)).map(|line| format!("{line}\n")).collect())
}

/// Nothing for an impl that no program can rely on.
fn impl_line(block: &Impl, line: String) -> Option<String> {
    let name = block.trait_.as_ref()?.path.rsplit("::").next()?;
    if block.is_negative || name == "Drop" || (block.is_synthetic && !AUTO_TRAITS.contains(&name)) {
        return None;
    }
    // An auto trait's bounds come in the order of private fields.
    let Some((head, bounds)) = line.split_once(" where ").filter(|_| block.is_synthetic) else {
        return Some(line);
    };
    let bounds = Vec::from_iter(BTreeSet::from_iter(bounds.split(", ")));
    Some(format!("{head} where {}", bounds.join(", ")))
}

/// Users cannot tell whether private fields have names.
fn without_private_tuple(item: &Item, line: String) -> String {
    match &item.inner {
        ItemEnum::Struct(Struct { kind: StructKind::Tuple(fields), .. })
            if fields.iter().all(Option::is_none) =>
        {
            line.replace(&format!("({})", vec!["_"; fields.len()].join(", ")), "")
        }
        _ => line,
    }
}

/// The first path in the item's line, which for a type, a variant or a trait is its own.
fn path_of(item: &PublicItem) -> String {
    let is_name = |token: &&Token| matches!(token, Token::Identifier(_) | Token::Type(_));
    let path = item.tokens().skip_while(|token| !is_name(token));
    path.take_while(|token| is_name(token) || token.text() == "::").map(Token::text).collect()
}

fn closed_sets(docs: &Crate, item: &Item, path: &str) -> Vec<String> {
    let names = |ids: &[Id]| ids.iter().filter_map(|id| docs.index[id].name.as_deref()).collect::<Vec<_>>();
    let line = |verb: &str, names: Vec<&str>| format!("{verb} {path} {{{}}}", names.join(", "));
    let sorted = |verb: &str, ids: &[Id]| {
        let mut names = names(ids);
        names.sort_unstable();
        line(verb, names)
    };
    // Tuples need no line, since their own shows every field.
    match &item.inner {
        _ if item.attrs.contains(&Attribute::NonExhaustive) => vec![],
        // In order, since casts and comparisons depend on it.
        ItemEnum::Enum(inner) if !inner.has_stripped_variants => vec![line("match", names(&inner.variants))],
        ItemEnum::Struct(inner) => match &inner.kind {
            StructKind::Unit => vec![format!("construct {path}")],
            StructKind::Plain { fields, has_stripped_fields: false } => vec![sorted("construct", fields)],
            _ => vec![],
        },
        ItemEnum::Variant(inner) => match &inner.kind {
            VariantKind::Plain => vec![format!("construct {path}")],
            VariantKind::Struct { fields, has_stripped_fields: false } => vec![sorted("construct", fields)],
            _ => vec![],
        },
        ItemEnum::Trait(inner) => {
            let required: Vec<Id> =
                inner.items.iter().copied().filter(|id| is_required(&docs.index[id])).collect();
            let as_object = inner.is_dyn_compatible.then(|| format!("dyn {path}"));
            [sorted("implement", &required)].into_iter().chain(as_object).collect()
        }
        _ => vec![],
    }
}

fn is_required(item: &Item) -> bool {
    match &item.inner {
        ItemEnum::Function(function) => !function.has_body,
        ItemEnum::AssocConst { value, .. } => value.is_none(),
        _ => true,
    }
}
