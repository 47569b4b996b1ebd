//! `Log`

use std::fmt::Write;

use sortie_language::declare::{Also, Data, DataKind};
use sortie_language::expression::ShortValue;
use sortie_language::wording::printable;

use crate::nodes::built_in::*;
use crate::nodes::settings::AnyInput;
use crate::{Action, Note, Setting, SettingDeclaration, SettingType, Value};

/// The most items of a list that a note shows.
const MOST_ITEMS: usize = 16;

/// Makes a note for Why, the timeline and recordings, and succeeds. Unless the agent is observed or recorded, it does nothing. `Log("..")` is short for `Log(text: "..")`.
#[derive(Leaf)]
pub(crate) struct Log {
    /// The note, with any expressions in braces: `hp is {health}`. For a plain brace, double it.
    text: Template,
}

struct Template(Vec<Piece>);

enum Piece {
    Text(String),
    Value(AnyInput),
}

impl Setting for Template {
    fn setting_type() -> SettingType {
        SettingType::Text
    }

    fn narrow(setting: &mut SettingDeclaration) {
        setting.also = Some(Also::Expressions);
    }

    fn build(data: &Data) -> Self {
        let piece = |data: &Data| match &data.kind {
            DataKind::Text(text) => Piece::Text(printable(text)),
            _ => Piece::Value(AnyInput::build(data)),
        };
        Self(if let DataKind::Items(all) = &data.kind {
            all.iter().map(piece).collect()
        } else {
            vec![piece(data)]
        })
    }
}

impl BuiltIn for Log {
    const KIND: NodeKind = NodeKind::Action;
    const SHORT_SETTING: Option<&'static str> = Some("text");

    fn inspect(&self, _: &mut Inspection) -> Flow {
        SUCCEEDS
    }

    fn compile<H: Host>(self, _: &[Child]) -> Op<H> {
        Op::action(self)
    }
}

impl<H: Host> Action<H> for Log {
    fn act(&self, cx: &mut Context<H>) -> bool {
        cx.record(|| Note::Log(self.text.0.iter().map(|piece| piece.show(cx)).collect()));
        true
    }
}

impl Piece {
    /// Observing must not change a result, so a fault shows as `?` and does not fail the node.
    fn show<H: Host>(&self, cx: &Context<H>) -> String {
        let shown = match *self {
            Self::Text(ref text) => Some(text.clone()),
            Self::Value(AnyInput::One(value)) => cx.peek(value).map(in_words),
            Self::Value(AnyInput::List(list)) => cx.peek_list(list).map(|items| {
                let more = items.len().saturating_sub(MOST_ITEMS);
                let mut text = Vec::from_iter(items.into_values().take(MOST_ITEMS).map(in_words)).join(", ");
                if more > 0 {
                    // Writing to a `String` cannot fail.
                    _ = write!(text, ", and {more} more");
                }
                format!("[{text}]")
            }),
        };
        shown.unwrap_or_else(|| "?".to_owned())
    }
}

fn in_words(value: Value) -> String {
    match value {
        Value::Symbol(word) => printable(word.as_str()),
        Value::Vector(_) => format!("({})", ShortValue(Some(value))),
        _ => ShortValue(Some(value)).to_string(),
    }
}
