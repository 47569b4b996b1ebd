//! Edits that follow a name to all its uses, in every file.

use super::declaring::{refuse_taken, refuse_taken_event};
use super::{Draft, Edited, Refusal, Rewrites};
use crate::index::{Index, Mention, Name, Role};
use sortie_language::declare::Vocabulary;
use sortie_language::expression::is_name;
use sortie_language::syntax::quote;
use sortie_language::view::{Section, Tree};
use sortie_language::{Source, Sources};

/// Renames every mention of `old`. Refuses if a file that may mention it does not parse, because uses there could
/// be missed.
fn respell<'s>(
    sources: &'s Sources,
    vocabulary: &'s Vocabulary,
    old: Name<'s>,
    new: &str,
) -> Edited<Rewrites> {
    for source in sources.iter().filter(|source| source.text().contains(&quote(old.text()))) {
        Draft::new(source, vocabulary)?;
    }
    let index = Index::new(sources, vocabulary);
    let mentions: Vec<_> = index.mentions(old).collect();
    let mut rewrites = Rewrites::new();
    for in_file in mentions.chunk_by(|a, b| a.source.name() == b.source.name()) {
        let mut splices = Vec::new();
        for mention in in_file {
            splices.extend(respelt(mention, new)?.map(|new| (mention.span.range(), new)));
        }
        if !splices.is_empty() {
            let mut draft = Draft::new(in_file[0].source, vocabulary)?;
            draft.splice(splices)?;
            rewrites.push((in_file[0].source.name().to_owned(), Some(draft.finish())));
        }
    }
    Ok(rewrites)
}

/// Returns the text that replaces `mention` when its name becomes `new`, or `None` if the mention needs no change.
pub(super) fn respelt(mention: &Mention, new: &str) -> Edited<Option<String>> {
    let (file, old) = (mention.source.name(), mention.name.text());
    Err(Refusal(match mention.role {
        Role::Definition if mention.name.section().is_none() => return Ok(None),
        Role::Definition | Role::Reference { .. } | Role::Arg | Role::Event | Role::Path => {
            return Ok(Some(quote(new)));
        }
        Role::Tested => {
            let quoted = quote(new);
            return Ok(Some(quoted[1..quoted.len() - 1].to_owned()));
        }
        Role::Operand if is_name(new) => return Ok(Some(new.to_owned())),
        Role::Operand => format!(
            "An expression in {file}.ron uses {old}, and cannot call it {new}. Use letters, digits and _, and no reserved word."
        ),
        Role::Default(setting) => format!(
            "A {} in {file}.ron uses {old} as the default of its {}. Write that setting out first.",
            &mention.source.text()[mention.span.range()],
            setting.name
        ),
        Role::PathAndValue { tree, param } => {
            format!(
                "The param {param} of {tree} names this tree and is used as a value too, which would change."
            )
        }
        Role::Symbol => format!("An expression in {file}.ron names this tree. Change that by hand."),
    }))
}

/// Renames a param or a var of `owner`, with its uses and its callers' args. A shared var or an event is renamed in
/// every tree that declares it.
pub fn rename_entry(
    sources: &Sources,
    owner: Tree,
    section: Section,
    [old, new]: [&str; 2],
) -> Edited<Rewrites> {
    if section == Section::Events {
        return rename_event(sources, owner, [old, new]);
    }
    refuse_taken(owner, new, sources)?;
    if owner.vocabulary.fact(new).is_some() {
        return Err(Refusal(format!("The game has a fact called {new}, which this name would hide.")));
    }
    // A test may already use the new name, for an undeclared fact or for a subtree's shared var.
    let index = Index::new(sources, owner.vocabulary);
    let mut namesakes =
        [Name::Fact(new), Name::Shared(new)].into_iter().flat_map(|name| index.mentions(name));
    if let Some(set) = namesakes.find(|mention| mention.role == Role::Tested && section != Section::Params) {
        return Err(Refusal(format!(
            "A test in {}.ron uses another {new}, which this name would hide.",
            set.source.name()
        )));
    }
    if section == Section::Shared {
        for other in sources.iter().filter_map(|source| Tree::recovered(source, owner.vocabulary)) {
            let has = |name| other.value_of(Section::Shared, name).is_some();
            // Taking the name of another tree's shared var would merge the two vars.
            if has(old) || has(new) {
                refuse_taken(other, new, sources).map_err(|Refusal(reason)| {
                    Refusal(format!("In {}.ron: {reason}", other.source.name()))
                })?;
            }
        }
    }
    respell(sources, owner.vocabulary, Name::declared(owner, section, old), new)
}

fn rename_event(sources: &Sources, owner: Tree, [old, new]: [&str; 2]) -> Edited<Rewrites> {
    if owner.vocabulary.event(old).is_some() {
        return Err(Refusal(format!("{old} is the game's event too, and is named in its code.")));
    }
    // Taking the name of another tree's event would merge the two.
    for tree in sources.iter().filter_map(|source| Tree::recovered(source, owner.vocabulary)) {
        refuse_taken_event(tree, new)
            .map_err(|Refusal(reason)| Refusal(format!("In {}.ron: {reason}", tree.source.name())))?;
    }
    respell(sources, owner.vocabulary, Name::Event(old), new)
}

/// Renames a file, with the subtree calls, params, scenarios and tests that name it.
pub fn rename_tree(sources: &Sources, vocabulary: &Vocabulary, [old, new]: [&str; 2]) -> Edited<Rewrites> {
    let is_scenario = sources.get(old).is_some_and(|source| source.kind() == Some("Scenario"));
    let name = if is_scenario { Name::Scenario(old) } else { Name::Tree(old) };
    let mut rewrites = respell(sources, vocabulary, name, new)?;
    let rewritten = rewrites.iter().position(|(name, _)| name == old).and_then(|own| rewrites.remove(own).1);
    let source = rewritten.or_else(|| sources.get(old).cloned()).filter(Source::is_readable);
    let source =
        source.ok_or_else(|| Refusal(format!("{old}.ron cannot be read, so it is left as it is.")))?;
    rewrites.extend([(old.to_owned(), None), (new.to_owned(), Some(Source::new(new, source.text())))]);
    Ok(rewrites)
}
