//! Edits that follow a name to all its uses, in every file.

use std::collections::BTreeSet;

use sortie::__private::syntax::{Expr, ExprKind, Span, quote};
use sortie::{Manifest, NodeKind, SettingDeclaration, SettingType, Source, Sources};

use super::items::Items;
use super::{Change, Draft, Edited, Fragment, Key, Node, NodePath, Refusal, Spot, Tree, entries};

/// The two kinds of name that a tree declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Section {
    Params,
    Vars,
}

impl Section {
    pub(crate) const BOTH: [Self; 2] = [Self::Params, Self::Vars];

    pub(crate) fn field(self) -> &'static str {
        if self == Self::Params { "params" } else { "vars" }
    }

    pub(crate) fn noun(self) -> &'static str {
        if self == Self::Params { "param" } else { "var" }
    }

    fn wrapper(self) -> &'static str {
        if self == Self::Params { "Param" } else { "Var" }
    }

    /// Such as `Param("name")`.
    pub(crate) fn reference(self, name: &str) -> String {
        format!("{}({})", self.wrapper(), quote(name))
    }

    /// The name, if `value` is a [reference](Self::reference).
    pub(crate) fn named_by(self, value: &Expr) -> Option<&str> {
        value.unwrap_call(self.wrapper())?.as_text()
    }

    /// The quoted name in each reference within `value`.
    fn references(self, value: &Expr) -> Vec<&Expr> {
        let mut found = Vec::new();
        each_value(value, &mut |inner| found.extend(inner.unwrap_call(self.wrapper())));
        found
    }
}

fn each_value<'e>(value: &'e Expr, visit: &mut impl FnMut(&'e Expr)) {
    visit(value);
    match &value.kind {
        ExprKind::Call(call) => call.args.iter().for_each(|arg| each_value(&arg.value, visit)),
        ExprKind::List(items) => items.iter().for_each(|item| each_value(item, visit)),
        ExprKind::Map(entries) => entries.iter().for_each(|(_, inner)| each_value(inner, visit)),
        _ => {}
    }
}

/// Files by name with their new text, or `None` for one that goes.
pub(crate) type Rewrites = Vec<(String, Option<Source>)>;

impl Draft<'_> {
    /// Adds a param or a var.
    pub(crate) fn declare(&mut self, section: Section, name: &str, ron: &str) -> Edited {
        refuse_taken(self.tree()?, name)?;
        let map = Key::field(section.field());
        self.change(&[], std::slice::from_ref(&map), &Change::Ensure("{}".into()))?;
        self.change(&[], &[map, Key::Entry(name.to_owned())], &Change::Set(ron.to_owned()))
    }
}

fn refuse_taken(tree: Tree, name: &str) -> Edited {
    match Section::BOTH.into_iter().find(|&section| tree.value_of(section, name).is_some()) {
        _ if name.trim().is_empty() => Err("It needs a name.".into()),
        Some(section) => Err(Refusal(format!("There is a {} called {name} already.", section.noun()))),
        None => Ok(()),
    }
}

fn subtree_calls(tree: Tree<'_>) -> Vec<Node<'_>> {
    let mut calls = Vec::new();
    tree.walk(&mut |_, node| calls.extend((node.kind() == Some(NodeKind::Subtree)).then_some(node)));
    calls
}

/// Replaces the strings that `find` gives in each file. A file that mentions `old` but does not
/// parse stops the whole rename, as its uses would be left behind.
fn requote(
    sources: &Sources,
    manifest: &Manifest,
    [old, new]: [&str; 2],
    find: impl Fn(&Source) -> Vec<Span>,
) -> Edited<Rewrites> {
    let mut rewrites = Rewrites::new();
    for source in
        sources.iter().filter(|source| source.syntax().is_ok() || source.text().contains(&quote(old)))
    {
        let mut draft = Draft::new(source, manifest)?;
        let spans = BTreeSet::from_iter(find(source));
        if !spans.is_empty() {
            draft.splice(spans.into_iter().map(|span| (span.range(), quote(new))).collect())?;
            rewrites.push((source.name().to_owned(), Some(draft.finish())));
        }
    }
    Ok(rewrites)
}

/// Renames a param or a var of `owner`, with its uses there and its callers' args.
pub(crate) fn rename_entry(
    sources: &Sources,
    owner: Tree,
    section: Section,
    [old, new]: [&str; 2],
) -> Edited<Rewrites> {
    refuse_taken(owner, new)?;
    let key_in = |source: &Source, map: Option<&Expr>| {
        let items = Items::of(source.text(), map?)?;
        let (key, value) = items.item(items.named(old)?);
        Some((key?.1, value.unwrap_call("Var").is_some()))
    };
    let has_twin = Section::BOTH.into_iter().all(|section| owner.value_of(section, old).is_some());
    requote(sources, owner.manifest, [old, new], |source| {
        let Some(tree) = Tree::of(source, owner.manifest) else { return Vec::new() };
        let calls =
            subtree_calls(tree).into_iter().filter(|call| call.called_tree() == Some(owner.source.name()));
        // Where a param and a var share the name, only a tie is the var's.
        let is_ours = |&(_, is_tie): &(Span, bool)| !has_twin || is_tie == (section == Section::Vars);
        let args = calls.filter_map(|call| key_in(source, call.field("args").map(|args| tree.resolve(args))));
        let mut spans: Vec<Span> = args.filter(is_ours).map(|(span, _)| span).collect();
        if source.name() == owner.source.name() {
            let uses =
                section.references(tree.file().expr).into_iter().filter(|name| name.as_text() == Some(old));
            spans.extend(uses.map(|name| name.span));
            spans.extend(key_in(source, tree.file().field(section.field())).map(|(span, _)| span));
        }
        spans
    })
}

/// Renames a file, with the subtree calls, params, scenarios and tests that name it.
pub(crate) fn rename_tree(sources: &Sources, manifest: &Manifest, [old, new]: [&str; 2]) -> Edited<Rewrites> {
    let names_tree = |tree: &str, param: &str| {
        let tree = sources.get(tree).and_then(|source| Tree::of(source, manifest));
        tree.and_then(|tree| use_of_param(sources, tree, param))
            .is_some_and(|setting| setting.takes == SettingType::TreeName)
    };
    let mut rewrites = requote(sources, manifest, [old, new], |source| {
        let mut values: Vec<&Expr> = Vec::new();
        if let Some(tree) = Tree::of(source, manifest) {
            let params = tree.declared(Section::Params).filter(|(name, _)| names_tree(source.name(), name));
            values.extend(params.map(|(_, value)| value));
            for call in subtree_calls(tree) {
                let args = entries(call.field("args"))
                    .filter(|(name, _)| call.called_tree().is_some_and(|called| names_tree(called, name)));
                values.extend(args.map(|(_, value)| value).chain(call.field("tree")));
            }
        } else if let Ok(syntax) = source.syntax() {
            each_value(&syntax.root, &mut |value| {
                let given = value.as_call().and_then(|call| call.field("tree"));
                values.extend(given.map(|given| given.unwrap_call("Some").unwrap_or(given)));
            });
        }
        values.into_iter().filter(|value| value.as_text() == Some(old)).map(|value| value.span).collect()
    })?;
    let rewritten = rewrites.iter().position(|(name, _)| name == old).and_then(|own| rewrites.remove(own).1);
    let source = rewritten.or_else(|| sources.get(old).cloned()).filter(Source::is_readable);
    let source =
        source.ok_or_else(|| Refusal(format!("{old}.ron cannot be read, so it is left as it is.")))?;
    rewrites.extend([(old.to_owned(), None), (new.to_owned(), Some(Source::new(new, source.text())))]);
    Ok(rewrites)
}

/// A setting that a param ends up in, here or in a subtree. It tells the param's type, unit and range.
pub(crate) fn use_of_param<'t>(
    sources: &'t Sources,
    tree: Tree<'t>,
    param: &str,
) -> Option<&'t SettingDeclaration> {
    fn among<'d>(
        settings: &'d [SettingDeclaration],
        holder: &Expr,
        param: &str,
    ) -> Option<&'d SettingDeclaration> {
        settings.iter().find_map(|setting| match (holder.as_call()?.field(&setting.name)?, &setting.takes) {
            (value, _) if Section::Params.named_by(value) == Some(param) => Some(setting),
            (value, SettingType::Record { fields, .. }) => among(fields, value, param),
            _ => None,
        })
    }
    let (mut open, mut seen) = (vec![(tree, param.to_owned())], BTreeSet::new());
    while let Some((tree, param)) = open.pop() {
        if !seen.insert((tree.source.name(), param.clone())) {
            continue;
        }
        let mut found = None;
        tree.walk(&mut |_, node| {
            found = found.or_else(|| among(&node.declaration()?.settings, node.expr, &param));
            if let Some(called) =
                node.called_tree().and_then(|name| Tree::of(sources.get(name)?, tree.manifest))
            {
                let passed = entries(node.field("args"))
                    .filter(|(_, value)| Section::Params.named_by(value) == Some(&param));
                open.extend(passed.map(|(name, _)| (called, name.to_owned())));
            }
        });
        if found.is_some() {
            return found;
        }
    }
    None
}

/// Moves siblings to a new tree called `name`, and calls that in their place, handing on the params
/// and vars that they use. Returns the call's path and the new file.
pub(crate) fn extract(draft: &mut Draft, paths: &[NodePath], name: &str) -> Edited<(NodePath, Source)> {
    let path = draft.gather(paths)?;
    let (tree, node) = (draft.tree()?, draft.node(&path)?);
    let uses = |section: Section, value: &Expr, name: &str| {
        section.references(value).iter().any(|used| used.as_text() == Some(name))
    };
    let vars: Vec<_> =
        tree.declared(Section::Vars).filter(|(name, _)| uses(Section::Vars, node.expr, name)).collect();
    let users: Vec<&Expr> = vars.iter().map(|(_, value)| *value).chain([node.expr]).collect();
    let params = tree
        .declared(Section::Params)
        .filter(|(name, _)| users.iter().any(|user| uses(Section::Params, user, name)));

    let empty = Source::new(name, draft.layout.lay("Tree(\n\tversion: 1,\n)", "") + draft.layout.line_break);
    let (mut new, mut args) = (Draft::new(&empty, draft.manifest)?, Vec::new());
    for (section, (name, value)) in
        params.map(|param| (Section::Params, param)).chain(vars.into_iter().map(|var| (Section::Vars, var)))
    {
        let indent = super::indent_at(draft.text(), value.span.start);
        new.declare(section, name, &draft.layout.lift(tree.text_of(value), indent))?;
        args.push(format!("{}: {}", quote(name), section.reference(name)));
    }
    let body = draft.copy(std::slice::from_ref(&path))?.remove(0).body;
    new.insert(&Spot::of(&[0]), &[Fragment::new(body)])?;

    let label = node.name().map_or(String::new(), |label| format!("name: {}, ", quote(label)));
    let args = match args.as_slice() {
        [] => String::new(),
        [only] => format!(", args: {{{only}}}"),
        several => format!(", args: {{\n\t{},\n}}", several.join(",\n\t")),
    };
    draft.replace(&draft.route(&path)?, &format!("Subtree({label}tree: {}{args})", quote(name)))?;
    Ok((path, new.finish()))
}
