//! Completion inside an expression.

use super::cursor::word_end;
use super::wanted::is_live;
use super::{Completion, CompletionKind as Kind};
use sortie_language::declare::{Also, FactDeclaration, SettingDeclaration};
use sortie_language::expression::{FUNCTIONS, ITEM, Token, TokenKind, is_name, tokens};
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
        "==" | "!=" if back(2) == "." => {
            tree.facts_of_part(back(1)).flat_map(|fact| fact.words.clone()).collect()
        }
        "==" | "!=" => tree.words_named(back(1)),
        "" | "?" | ":" => setting.words.clone(),
        _ => Vec::new(),
    };
    let words = words.iter().filter(|word| !word.contains(['\'', '"', '\\']));
    let words = words.map(|word| Completion::new(Kind::Value, word).writing(format!("'{word}'"), ""));
    let item = (setting.also == Some(Also::Item)).then(|| tree.node(&tree.path_at(offset))?.item_type());
    let items = match back(0) {
        _ if follows_value => Vec::new(),
        "." => parts(tree, type_of(tree, [back(2), back(1)], item)),
        _ if is_symbol => words.collect(),
        _ => {
            let it = item.map(|holds| {
                let detail = holds.map_or("item".to_owned(), |holds| format!("item: {holds}"));
                Completion::new(Kind::Value, ITEM)
                    .about(detail, "The item of the list that is being looked at.")
            });
            words.chain(it).chain(names(tree, is_live(setting), text[end..].starts_with('('))).collect()
        }
    };
    (span, items)
}

/// Returns the type of the value that ends with the token `name`, if that name shows it. `before` is the token before
/// the name, and `item` has the type of `it`, if there is an item.
fn type_of(tree: Tree, [before, name]: [&str; 2], item: Option<Option<ValueType>>) -> Option<ValueType> {
    match (item, tree.section_of(name)) {
        _ if before == "." => {
            tree.facts_of_part(name).find(|fact| fact.takes.len() == 1).map(|fact| fact.gives)
        }
        (Some(holds), _) if name == ITEM => holds,
        (_, Some(section)) => tree.type_of(tree.value_of(section, name)?),
        _ => tree.vocabulary.fact(name).map(|(_, fact)| fact.gives),
    }
}

/// Returns what can follow a `.` after a value of the type `owner`, or of any type.
fn parts(tree: Tree, owner: Option<ValueType>) -> Vec<Completion> {
    let fits = |takes: ValueType| owner.is_none_or(|owner| owner == takes);
    let axes = ["x", "y", "z"].into_iter().filter(|_| fits(ValueType::Vector));
    let facts =
        tree.vocabulary.facts().iter().filter(|fact| matches!(fact.takes[..], [takes] if fits(takes)));
    let facts = facts.map(|declared| {
        let is_taken =
            |short: &str| tree.vocabulary.facts_named(short).any(|(_, other)| other.takes == declared.takes);
        let short = declared.name.strip_suffix("_of").filter(|short| is_name(short) && !is_taken(short));
        fact(short.unwrap_or(&declared.name), declared)
    });
    axes.map(|axis| Completion::new(Kind::Value, axis).about("number", "")).chain(facts).collect()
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
        // Facts of one name may come to the same text, of which the first is kept, so those that fit come first.
        let mut facts = Vec::from_iter(tree.vocabulary.facts());
        facts.sort_by_key(|declared| has_parens && declared.takes.is_empty());
        items.extend(facts.into_iter().filter_map(|declared| match fact(&declared.name, declared) {
            item if declared.takes.is_empty() => tree.section_of(&declared.name).is_none().then_some(item),
            item => Some(call(item)),
        }));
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

fn fact(label: &str, fact: &FactDeclaration) -> Completion {
    let takes: Vec<String> = fact.takes.iter().map(ValueType::to_string).collect();
    let takes = if takes.is_empty() { String::new() } else { format!("({}) ", takes.join(", ")) };
    let unit = fact.unit.as_ref().map(|unit| format!(", in {unit}")).unwrap_or_default();
    Completion::new(Kind::Fact, label).about(format!("{takes}fact: {}{unit}", fact.result()), &fact.doc)
}
