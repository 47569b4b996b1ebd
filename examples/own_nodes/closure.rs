//! A leaf with no Rust type, as a scripting language or a plugin would add it.

use sortie::dynamic::{Behaviour, DeclarationError};
use sortie::{Declaration, Leaves, NodeKind, Refusal, SettingDeclaration};

use crate::Game;

/// Adds an action called `name`, which passes its `text` through `voice` and says the result.
pub(crate) fn declare_speech(
    leaves: &mut Leaves<Game>,
    name: &str,
    voice: impl Fn(&str) -> String + Send + Sync + 'static,
) -> Result<(), DeclarationError> {
    let declaration = Declaration::new(name, NodeKind::Action)
        .with_doc("Says something.")
        .with_setting(SettingDeclaration::of::<String>("text").with_doc("What to say."));
    leaves.declare(declaration, move |settings| {
        let line = voice(&settings.get::<String>("text")?);
        if line.is_empty() {
            return Err(Refusal::new("there is nothing to say").at("text"));
        }
        Ok(Behaviour::<Game>::action(move |cx| {
            cx.agent.push(line.clone());
            true
        }))
    })
}

#[test]
fn declared_leaf_runs_and_is_checked_like_any_other() {
    let mut leaves = Leaves::new();
    declare_speech(&mut leaves, "Ask", |text| format!("{text}?")).unwrap();
    let (mut engine, mut said) = (sortie::Engine::new(leaves), Vec::new());
    let tree = |text| sortie::Sources::new().with("main", text);
    assert_eq!(engine.load(&tree(r#"Tree(root: Ask(txet: "why"))"#)).held, ["main"]);
    assert!(!engine.load(&tree(r#"Tree(root: Ask(text: "why"))"#)).problems.has_errors());
    let id = engine.spawn("main").unwrap();
    engine.tick(id, &mut said, &crate::Yard::default(), 0.1);
    assert_eq!(said, ["why?"]);
}
