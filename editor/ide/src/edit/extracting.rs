//! Makes a subtree of some nodes.

use super::parents::Keep;
use super::{Draft, Edited, Fragment, Spot, used_by};
use sortie_language::syntax::quote;
use sortie_language::view::{NodePath, Section};
use sortie_language::{Source, Sources};

/// Moves sibling nodes to a new tree called `name`, and replaces them with a call of that tree. The call passes on
/// the params and vars that they use, and shared vars are declared in both trees. Returns the call's path and the
/// new file.
pub fn extract(
    draft: &mut Draft,
    paths: &[NodePath],
    name: &str,
    sources: &Sources,
) -> Edited<(NodePath, Source)> {
    let path = draft.group_siblings(paths, Keep::Trace)?;
    let (tree, node) = (draft.tree()?, draft.node(&path)?);
    let empty = Source::new(name, draft.layout.lay("Tree(\n\tversion: 1,\n)", "") + draft.layout.line_break);
    let mut new = Draft::new(&empty, draft.vocabulary)?;
    let used = used_by(tree, std::slice::from_ref(&path), sources);
    new.bring(tree, &used, sources)?;
    let body = draft.copy(std::slice::from_ref(&path))?.remove(0).body;
    new.insert(&Spot::of(&[0]), &[Fragment::new(body)])?;

    let label = node.name().map_or(String::new(), |label| format!("name: {}, ", quote(label)));
    let passed = used.iter().filter(|(section, _)| matches!(section, Section::Params | Section::Vars));
    let args =
        Vec::from_iter(passed.map(|(section, name)| format!("{}: {}", quote(name), section.reference(name))));
    let args = match args.as_slice() {
        [] => String::new(),
        [only] => format!(", args: {{{only}}}"),
        several => format!(", args: {{\n\t{},\n}}", several.join(",\n\t")),
    };
    draft.replace(&draft.route(&path)?, &format!("Subtree({label}tree: {}{args})", quote(name)))?;
    Ok((path, new.finish()))
}
