//! Which of a tree's names and words a setting can be given.

use super::{Node, Section, Tree};
use crate::ValueType;
use crate::declare::{Also, FactDeclaration, SettingDeclaration, SettingType};
use crate::syntax::Expr;

impl<'t> Tree<'t> {
    /// Returns whether a name that is declared in `section` as `value` may suit a setting of the type `takes`.
    /// False means that it is certainly wrong. Pass the setting's [`reads_vars`](SettingDeclaration::reads_vars)
    /// and `also`.
    pub fn suits(
        self,
        section: Section,
        value: &'t Expr,
        takes: &SettingType,
        (reads_vars, also): (bool, Option<Also>),
    ) -> bool {
        let (found, item, is_param) =
            (self.type_of(value), self.item_type_of(value), section == Section::Params);
        let is = |found: Option<ValueType>, wanted: &Option<ValueType>| {
            found.is_some() && (wanted.is_none() || found == *wanted)
        };
        match takes {
            SettingType::Input(_) if also == Some(Also::List) && item.is_some() => true,
            SettingType::Output(_) if also == Some(Also::List) && item.is_some() => !is_param,
            SettingType::Choice(_) if also == Some(Also::Entity) && found == Some(ValueType::Entity) => true,
            SettingType::Optional(inner) => {
                (is_param && value.as_word() == Some("None"))
                    || self.suits(section, value, inner, (reads_vars, also))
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
            Some(value) => self.words_of(value).into_iter().map(str::to_owned).collect(),
            None => self.vocabulary.fact(name).map(|(_, fact)| fact.words.clone()).unwrap_or_default(),
        }
    }

    /// Returns the facts that `x.part` could mean for some `x`, and any other fact called `part`.
    pub fn facts_of_part(self, part: &str) -> impl Iterator<Item = &'t FactDeclaration> {
        let is_meant =
            move |fact: &&FactDeclaration| fact.name == part || fact.name.strip_suffix("_of") == Some(part);
        self.vocabulary.facts().iter().filter(is_meant)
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
    /// Returns the type of `it` in this node, as far as the text of its list shows that.
    pub fn item_type(self) -> Option<ValueType> {
        let (tree, settings) = (self.tree, &self.declaration()?.settings);
        let (_, list) =
            self.given(settings.iter().find(|setting| matches!(setting.takes, SettingType::ListInput(_)))?)?;
        let Some(text) = list.unwrap_call("Var").or(list.unwrap_call("Expr")).and_then(Expr::as_text) else {
            return tree.item_type_of(list);
        };
        let name = text.split('(').next()?.trim();
        match tree.section_of(name) {
            Some(section) => tree.item_type_of(tree.value_of(section, name)?),
            None => {
                tree.facts_of_part(name.rsplit('.').next()?).find(|fact| fact.is_list).map(|fact| fact.gives)
            }
        }
    }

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
