//! Checks a tree file's header: its kind, its version, and params or vars that are unused or hide another name.

use std::collections::HashSet;

use super::checked::Instance;
use super::findings::Findings;
use super::scope::VERSION;
use crate::declare::Vocabulary;
use crate::expression::names_in;
use crate::syntax::{Call, Expr, ExprKind};
use crate::view::{Section, each_value};
use crate::wording::{abridge, nearest, thousands};
use crate::{OTHER_KINDS, Problem, Source, limits};

/// Refuses a file whose `version` is above `newest`. The rest of a newer file may mean something else, so the
/// caller should report no other error for it.
pub(crate) fn refuse_newer(source: &Source, file: &Call, newest: f64) -> Result<(), Problem> {
    match file.field("version") {
        Some(Expr { span, kind: ExprKind::Number(version), .. }) if version.value() > newest => {
            let message = format!(
                "version {} is newer than this release of Sortie, which reads up to version {newest}",
                version.value()
            );
            Err(Problem::error(source, *span, message).with_help("update Sortie"))
        }
        _ => Ok(()),
    }
}

/// Returns the file's outer `Tree(..)`, or the reason why the file is not a tree that this release can read.
pub(super) fn tree_call(source: &Source) -> Result<&Call, Problem> {
    let root = &source.syntax()?.root;
    let not_a_tree = |span, cause: &str| {
        Problem::error(source, span, format!("expected `Tree(..)`{cause}"))
            .with_help("a tree file is `Tree(root: ..)`")
    };
    let call = root.as_call().ok_or_else(|| not_a_tree(root.span, ""))?;
    match &call.name {
        Some(name) if name.text == "Tree" => {}
        Some(name) if name.text.eq_ignore_ascii_case("Tree") => {
            return Err(not_a_tree(name.span, ": the letter case is wrong"));
        }
        Some(name) if let Some(kind) = nearest(&name.text, OTHER_KINDS) => {
            let cause = if kind.eq_ignore_ascii_case(&name.text) { ": the letter case is wrong" } else { "" };
            let message = format!("unknown kind of file `{}`{cause}", abridge(&name.text));
            return Err(
                Problem::error(source, name.span, message).with_help(format!("did you mean `{kind}`?"))
            );
        }
        Some(name) => return Err(not_a_tree(name.span, &format!(", found `{}`", abridge(&name.text)))),
        None => {}
    }
    refuse_newer(source, call, f64::from(VERSION))?;
    Ok(call)
}

/// Reports params, vars and events that are unused, hide a fact or share a name. None of this depends on the tree's caller.
pub(super) fn check_declared(instance: &Instance, vocabulary: &Vocabulary, findings: &mut Findings) {
    let source = instance.source;
    let (Ok(tree), Ok(file)) = (tree_call(source), source.syntax()) else { return };
    let mut in_expressions: HashSet<&str> = instance.used_names.iter().map(String::as_str).collect();
    // The checker skips some values, such as the settings of an unknown node. So in a tree with errors, treat every
    // string as a possible expression, to avoid false "unused" warnings.
    let is_sure = !instance.has_errors;
    let mut references = HashSet::new();
    each_value(&file.root, &mut |value| {
        references.extend(
            Section::OF_VALUES.iter().filter_map(|section| Some(value.unwrap_call(section.wrapper())?.span)),
        );
        let maybe = value
            .unwrap_call("Expr")
            .or(Some(value).filter(|_| !is_sure && !references.contains(&value.span)));
        if let Some(text) = maybe.and_then(Expr::as_text) {
            in_expressions.extend(names_in(text).into_iter().map(|name| &text[name.range()]));
        }
    });
    let mut unused_values = 0;
    for section in Section::OF_VALUES {
        let used: HashSet<&str> =
            section.references(&file.root).into_iter().filter_map(Expr::as_text).collect();
        for (name, key, value) in section.declared(tree) {
            if used.contains(name) || in_expressions.contains(name) {
                // A param that is only read as `Param(..)` is never mistaken for the fact.
                let is_ambiguous = section != Section::Params || in_expressions.contains(name);
                if is_ambiguous && vocabulary.fact(name).is_some_and(|(_, fact)| fact.takes.is_empty()) {
                    let message =
                        format!("the {} `{name}` hides the game's fact of that name", section.noun());
                    let help = "rename it; or delete it, so that expressions read the fact";
                    findings.add(Problem::warning(source, key.span, message).with_help(help));
                }
                continue;
            }
            let message = format!("unused {} `{}`", section.noun(), abridge(name));
            let help = format!("use it as `{}(..)`, or delete it", section.wrapper());
            // Values count towards the limit when they are read. Unused values are never read, so count them here.
            let was_within_limit = unused_values <= limits::VALUES;
            each_value(value, &mut |_| unused_values += 1);
            if was_within_limit && unused_values > limits::VALUES {
                let message =
                    format!("{message} has too many values: the limit is {}", thousands(limits::VALUES));
                findings.add(Problem::error(source, key.span, message).with_help("delete it"));
            } else {
                findings.add(Problem::warning(source, key.span, message).with_help(help));
            }
        }
    }
    for (name, key, _) in Section::Events.declared(tree) {
        if is_sure && !instance.used_events.contains(name) {
            let problem = Problem::warning(source, key.span, format!("unused event `{}`", abridge(name)));
            findings.add(problem.with_help("name it in an `On` or a `Send`, or delete it"));
        }
    }
    let params: HashSet<&str> = Section::Params.declared(tree).map(|(name, ..)| name).collect();
    for (name, key, _) in Section::Vars
        .declared(tree)
        .chain(Section::Shared.declared(tree))
        .filter(|(name, ..)| params.contains(name))
    {
        let message = format!("`{}` is both a param and a var", abridge(name));
        findings.add(Problem::warning(source, key.span, message).with_help("rename one of the two"));
    }
}
