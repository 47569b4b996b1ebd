//! Finds the names that trees declare, and their uses.

use std::collections::HashMap;

use super::{Index, Mention, Name, Role, Target};
use crate::Source;
use crate::declare::{SettingDeclaration, SettingType};
use crate::syntax::{Expr, Span};
use crate::view::{Section, Tree, each_value, entries};

/// Those in one file, with the args that it gives to other trees.
pub(super) fn mentions<'s>(index: &Index<'s>, source: &'s Source) -> Vec<Mention<'s>> {
    let Some(tree) = Tree::recovered(source, index.vocabulary) else { return Vec::new() };
    let (mut found, mut targets) = (Vec::new(), HashMap::new());
    for section in Section::ALL {
        for (name, key, _) in entries(tree.file().field(section.field())) {
            let name = Name::declared(tree, section, name);
            found.push(Mention { source, span: key.span, name, role: Role::Definition });
        }
    }
    tree.walk(&mut |_, node| {
        for setting in node.declaration().into_iter().flat_map(|node| &node.settings) {
            note_setting(&mut targets, setting, node.field(&setting.name));
        }
        let Some(called) = node.called_tree().and_then(|name| index.tree(name)) else { return };
        for (name, key, value) in node.args() {
            let name = Name::declared(called, called.section_of_arg(name, value), name);
            found.push(Mention { source, span: key.span, name, role: Role::Arg });
            if let Name::Param { tree, name } = name {
                targets.insert(value.span, Target::Param { tree, name });
            }
        }
    });
    found.extend(names_in(tree, tree.file().expr).into_iter().map(|mut mention| {
        if let Role::Reference { whole, target } = &mut mention.role {
            *target = targets.get(whole).copied().unwrap_or(Target::Other);
        }
        mention
    }));
    found
}

fn note_setting<'s>(
    targets: &mut HashMap<Span, Target<'s>>,
    setting: &'s SettingDeclaration,
    value: Option<&Expr>,
) {
    let Some(value) = value else { return };
    targets.insert(value.span, Target::Setting(setting));
    if let (SettingType::Record { fields, .. }, Some(record)) = (&setting.takes, value.as_call()) {
        fields.iter().for_each(|field| note_setting(targets, field, record.field(&field.name)));
    }
}

/// The uses of names within one value of `tree`, such as a node. That takes no other file, as their
/// [targets](Target) are not looked for.
pub(crate) fn names_in<'s>(tree: Tree<'s>, value: &'s Expr) -> Vec<Mention<'s>> {
    let mut found = Vec::new();
    each_value(value, &mut |inner| {
        for section in Section::ALL {
            if let Some(quoted) = inner.unwrap_call(section.wrapper())
                && let Some(name) = quoted.as_text()
            {
                let role = Role::Reference { whole: inner.span, target: Target::Other };
                let name = Name::declared(tree, section, name);
                found.push(Mention { source: tree.source, span: quoted.span, name, role });
            }
        }
    });
    found
}
