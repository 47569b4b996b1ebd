//! Finds entity ids in saved data, so that they can be mapped to new ids when a game is loaded.

use crate::Source;
use crate::syntax::{ExprKind, TokenKind, tokens};

/// Returns whether `number`, which the Rust type `type_name` passed to serde, is a Bevy entity.
///
/// Bevy's `Entity` serialises as a plain `u64`, so only its type tells it from a count. A `transparent` or
/// `untagged` wrapper hides even the type, and the number is then judged by its bits. An entity's low half is its
/// index inverted, and its high half is its generation. About one random number in four million passes this test.
#[cfg(feature = "bevy")]
pub fn is_foreign_entity(type_name: &str, number: u64) -> bool {
    let (index, generation) = (!(number as u32), number >> 32);
    match type_name.trim_start_matches('&') {
        "u64" | "usize" => false,
        name if name == std::any::type_name::<bevy_ecs::entity::Entity>() => {
            number != bevy_ecs::entity::Entity::PLACEHOLDER.to_bits()
        }
        _ => index < 1 << 22 && generation < 1 << 20,
    }
}

/// Returns false: without Bevy, no plain number is an entity.
#[cfg(not(feature = "bevy"))]
pub fn is_foreign_entity(_type_name: &str, _number: u64) -> bool {
    false
}

/// Maps each [`Value::Entity`](crate::Value::Entity) in a state that a snapshot of version 1 or 2 holds as RON.
pub fn map_serialised(text: &str, map: &mut impl FnMut(u64) -> u64) -> String {
    map_numbers(text, |before| before.ends_with(&["Entity", "(", "Some", "("]), map)
}

/// Maps the entities in `text`, which overrides the param or var `name` of `tree`.
pub(crate) fn map_override(
    text: &str,
    name: &str,
    tree: Option<&Source>,
    map: &mut impl FnMut(u64) -> u64,
) -> String {
    // A game may give an entity as a bare number, which only the tree's declaration identifies as an entity.
    let is_all = tree.and_then(|tree| declared(tree, name)).is_some_and(is_of_entities);
    let is_entity =
        |before: &[&str]| is_all || matches!(before, [.., "Entity", "("] | [.., "Entity", "(", "Some", "("]);
    map_numbers(text, is_entity, map)
}

/// Returns the text of the value with which `tree` declares a param or a var.
fn declared<'t>(tree: &'t Source, name: &str) -> Option<&'t str> {
    let header = tree.syntax().ok()?.root.as_call()?;
    ["params", "vars", "shared"].into_iter().find_map(|section| {
        let ExprKind::Map(entries) = &header.field(section)?.kind else { return None };
        let (_, value) = entries.iter().find(|(key, _)| key.as_text() == Some(name))?;
        tree.text().get(value.span.range())
    })
}

/// Returns whether `text` is an entity, or a list of them.
fn is_of_entities(text: &str) -> bool {
    let names = tokens(text).filter(|token| token.kind == TokenKind::Name);
    let names: Vec<&str> =
        names.map(|token| &text[token.span.range()]).filter(|&name| name != "ListOf").collect();
    !names.is_empty() && names.iter().all(|&name| matches!(name, "Entity" | "NoEntity"))
}

/// Maps each number in `text` that `is_entity` accepts. The predicate receives all the tokens before the number.
fn map_numbers(text: &str, is_entity: impl Fn(&[&str]) -> bool, map: &mut impl FnMut(u64) -> u64) -> String {
    let (mut mapped, mut copied, mut before) = (String::new(), 0, Vec::new());
    for token in tokens(text) {
        let word = &text[token.span.range()];
        if token.kind == TokenKind::Number
            && is_entity(&before)
            && let Ok(id) = word.parse()
        {
            mapped += &text[copied..token.span.start];
            mapped += &map(id).to_string();
            copied = token.span.end;
        }
        before.push(word);
    }
    mapped + &text[copied..]
}

#[cfg(test)]
mod tests {
    use crate::{Sources, TreeCall, Value};

    #[test]
    fn only_serialised_values_are_mapped() {
        let state = (
            Value::Entity(Some(1)),
            "\" Entity(Some(2))",
            '"',
            3,
            [Value::Entity(None), Value::Entity(Some(4))],
        );
        let mapped = super::map_serialised(&ron::to_string(&state).unwrap(), &mut |id| id * 100);
        assert_eq!(
            mapped,
            r#"(Entity(Some(100)),"\" Entity(Some(2))",'"',3,(Entity(None),Entity(Some(400))))"#
        );
    }

    #[test]
    fn overrides_are_mapped_in_each_form_that_a_game_can_give() {
        let tree = r#"Tree(params: {"a": NoEntity, "b": NoEntity, "n": 1}, vars: {"l": ListOf(Entity)}, root: Idle)"#;
        let call = |scale: u64| {
            let call = TreeCall::new("main").with("a", scale).with("b", Some(2 * scale)).with("n", 3);
            call.with("l", vec![4 * scale, 5 * scale]).with("undeclared", Value::Entity(Some(6 * scale)))
        };
        let mut mapped = call(1);
        mapped.map_entities(&Sources::new().with("main", tree), &mut |id| id * 100);
        assert_eq!(mapped, call(100));
    }
}
