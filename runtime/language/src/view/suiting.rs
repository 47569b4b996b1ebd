//! Which of a tree's names and words a setting can be given.

use super::{Node, Section, Tree};
use crate::ValueType;
use crate::declare::{SettingDeclaration, SettingType};
use crate::syntax::Expr;

impl<'t> Tree<'t> {
    /// Returns whether a name that is declared in `section` as `value` may suit a setting of the type `takes`.
    /// False means that it is certainly wrong. Pass the setting's [`reads_vars`](SettingDeclaration::reads_vars).
    pub fn suits(self, section: Section, value: &'t Expr, takes: &SettingType, reads_vars: bool) -> bool {
        let (found, item, is_param) =
            (self.type_of(value), self.item_type_of(value), section == Section::Params);
        let is = |found: Option<ValueType>, wanted: &Option<ValueType>| {
            found.is_some() && (wanted.is_none() || found == *wanted)
        };
        match takes {
            SettingType::Optional(inner) => {
                (is_param && value.as_word() == Some("None")) || self.suits(section, value, inner, reads_vars)
            }
            SettingType::Input(wanted) => is(found, wanted),
            SettingType::ListInput(wanted) => is(item, wanted),
            SettingType::Output(wanted) => !is_param && is(found, wanted),
            SettingType::ListOutput(wanted) => !is_param && is(item, wanted),
            _ if !is_param && !reads_vars => false,
            SettingType::Count(word) if value.as_word() == Some(word) => true,
            SettingType::Text | SettingType::TreeName | SettingType::Event => {
                found == Some(ValueType::Symbol)
            }
            SettingType::Args => true,
            _ => found == takes.value_type(),
        }
    }

    /// Returns the words of the `OneOf` var or the fact that an expression means by `name`.
    pub fn words_named(self, name: &str) -> Vec<String> {
        match self.section_of(name).and_then(|section| self.value_of(section, name)) {
            Some(value) => self.words_of(value).iter().filter_map(Expr::as_text).map(str::to_owned).collect(),
            None => self.vocabulary.fact(name).map(|(_, fact)| fact.words.clone()).unwrap_or_default(),
        }
    }

    /// Describes a name that is declared as `value`, such as "var: number".
    pub fn describe(self, section: Section, value: &'t Expr) -> String {
        match (self.type_of(value), self.item_type_of(value)) {
            (Some(holds), _) => format!("{}: {holds}", section.noun()),
            (_, Some(holds)) => format!("{}: list of {holds}", section.noun()),
            _ => section.noun().to_owned(),
        }
    }
}

impl Node<'_> {
    /// Returns the allowed words of `setting`: its declared words, or the words of the var that the node assigns,
    /// compares or matches it with. An empty list allows any word.
    pub fn words_for(self, setting: &SettingDeclaration) -> Vec<String> {
        if setting.takes != SettingType::Input(None) {
            return setting.words.clone();
        }
        let reader = self.shape().and_then(|shape| shape.node_type?.rules.parent);
        let parent = || {
            let path = self.tree.path_at(self.expr.span.start);
            self.tree.node(path.split_last()?.1).filter(|parent| parent.built_in() == reader)
        };
        let leader = reader.and_then(|_| parent()).unwrap_or(self);
        let settings = leader.declaration().into_iter().flat_map(|node| &node.settings);
        let open = settings
            .filter(|other| matches!(other.takes, SettingType::Input(None) | SettingType::Output(None)));
        let names = open.filter(|other| other.name != setting.name).filter_map(|other| {
            let (_, given) = leader.given(other)?;
            given.unwrap_call("Var").or(given.unwrap_call("Expr"))?.as_text()
        });
        names
            .map(|name| self.tree.words_named(name.trim()))
            .find(|words| !words.is_empty())
            .unwrap_or_default()
    }
}
