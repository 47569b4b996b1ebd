//! Completion inside an expression.

use super::cursor::word_end;
use super::wanted::some;
use super::{Completion, CompletionKind as Kind};
use sortie_language::declare::{FactDeclaration, SettingDeclaration, SettingType};
use sortie_language::expression::{FUNCTIONS, Token, TokenKind, is_name, tokens};
use sortie_language::syntax::Expr;
use sortie_language::view::{Section, Tree};
use sortie_language::{Span, ValueType};

/// Completes the word at `offset` in the expression whose text is at `string`. Returns the span to replace and the
/// completions.
pub(super) fn complete(
    tree: Tree,
    setting: &SettingDeclaration,
    string: Span,
    offset: usize,
) -> (Span, Vec<Completion>) {
    let text = tree.source.text();
    let typed = &text[string.start..offset];
    let mut before: Vec<Token> = tokens(typed).collect();
    let is_word = |last: &mut Token| {
        last.span.end == typed.len()
            && matches!(last.kind, TokenKind::Name | TokenKind::Keyword | TokenKind::Unclosed)
    };
    let word = before.pop_if(is_word);
    let is_symbol = word.is_some_and(|word| word.kind == TokenKind::Unclosed);
    let end = word_end(text, offset);
    let end = end + usize::from(is_symbol && text[end..].starts_with('\''));
    let span = Span::new(word.map_or(offset, |word| string.start + word.span.start), end);
    let back = |count: usize| before.iter().nth_back(count).map_or("", |token| &typed[token.span.range()]);
    // Treat `and`, `or` and `not` as operators. They have a fix of their own, and completion should go on after them.
    let follows_value = match back(0) {
        "and" | "or" | "not" => false,
        ")" | "]" => true,
        _ => before.last().is_some_and(|last| last.kind != TokenKind::Mark),
    };
    let words = match back(0) {
        "==" | "!=" => tree.words_named(back(1)),
        "" | "?" | ":" => setting.words.clone(),
        _ => Vec::new(),
    };
    let words = words.iter().filter(|word| !word.contains(['\'', '"', '\\']));
    let words = words.map(|word| Completion::new(Kind::Value, word).writing(format!("'{word}'"), ""));
    let items = match back(0) {
        _ if follows_value => Vec::new(),
        "." => ["x", "y", "z"].map(|part| Completion::new(Kind::Value, part).about("number", "")).into(),
        _ if is_symbol => words.collect(),
        _ => {
            let is_live = matches!(some(&setting.takes), SettingType::Input(_)) || setting.reads_vars;
            words.chain(names(tree, is_live, text[end..].starts_with('('))).collect()
        }
    };
    (span, items)
}

/// Returns the names that an expression can use. Unless `is_live`, the expression is evaluated at load, and so
/// cannot read vars, facts or the time.
fn names(tree: Tree, is_live: bool, has_parens: bool) -> Vec<Completion> {
    let call = |item: Completion| if has_parens { item } else { item.clone().writing(item.label + "(", ")") };
    let mut items = Vec::new();
    for section in [Section::Vars, Section::Shared, Section::Params] {
        let usable = tree
            .declared(section)
            .filter(|(name, _)| is_name(name) && (is_live || section == Section::Params));
        items.extend(usable.map(|(name, value)| declared(tree, section, name, value)));
    }
    if is_live {
        let facts = tree.vocabulary.facts().iter().filter(|fact| tree.section_of(&fact.name).is_none());
        items.extend(
            facts.map(
                |declared| if declared.takes.is_empty() { fact(declared) } else { call(fact(declared)) },
            ),
        );
        items.push(Completion::new(Kind::Fact, "time").about("number, in s", "The agent's clock."));
    }
    items.extend(FUNCTIONS.iter().map(|function| {
        call(Completion::new(Kind::Function, function.name).about(function.signature, function.doc))
    }));
    items.extend(["true", "false", "NoEntity"].map(|word| Completion::new(Kind::Value, word)));
    items
}

pub(super) fn declared<'t>(tree: Tree<'t>, section: Section, name: &str, value: &'t Expr) -> Completion {
    Completion::new(Kind::Declared(section), name)
        .about(tree.describe(section, value), &tree.comment_on(section, name))
}

fn fact(fact: &FactDeclaration) -> Completion {
    let takes: Vec<String> = fact.takes.iter().map(ValueType::to_string).collect();
    let takes = if takes.is_empty() { String::new() } else { format!("({}) ", takes.join(", ")) };
    let unit = fact.unit.as_ref().map(|unit| format!(", in {unit}")).unwrap_or_default();
    Completion::new(Kind::Fact, &fact.name).about(format!("{takes}fact: {}{unit}", fact.gives), &fact.doc)
}
