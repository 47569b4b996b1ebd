//! A leaf's exported properties, as the settings of its node.
//!
//! Before each call the properties get the node's values, and afterwards those in the group "Outputs" go to their vars.

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyUsageFlags};
use heck::ToSnakeCase;
use serde::{Deserialize, Serialize};
use sortie::dynamic::AnySetting;
use sortie::{Context, Input, SettingDeclaration, SettingType, Symbol, Value, ValueType};
use sortie_language::syntax::quote;

use crate::host::{Godot, Instance, Name, Scripts};
use crate::reflection::{Members, Property, entry};
use crate::values::{Contents, Type, if_alive};

/// An exported property.
#[derive(Clone)]
pub(crate) struct Export {
    pub(crate) name: String,
    pub(crate) is_output: bool,
    property: Name,
    form: Form,
}

#[derive(Clone)]
enum Form {
    Value(Type),
    /// A `Variant`, which is `null` if the tree leaves it out.
    Any,
    /// A `String` or a `NodePath`, which can be longer than a var's symbol.
    Text,
    /// A resource, which a tree gives by its path.
    Resource,
}

/// What a property has been given.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Given {
    Nothing,
    Text(String),
    Contents(Contents),
}

impl Given {
    /// Returns a copy with `NoEntity` for each node that has been freed, if there is any.
    pub(crate) fn without_freed_nodes(&self) -> Option<Self> {
        let alive = Self::Contents(match self {
            Self::Contents(Contents::Value(value)) => Contents::Value(if_alive(*value)),
            Self::Contents(Contents::List(items)) => {
                Contents::List(items.iter().copied().map(if_alive).collect())
            }
            _ => return None,
        });
        (alive != *self).then_some(alive)
    }
}

/// Returns the exports of a script with their declarations, or `None` after printing why one cannot be a setting.
pub(crate) fn declare(
    members: &Members,
    defaults: &Instance,
    scripts: &mut Scripts,
) -> Option<Vec<(Export, SettingDeclaration)>> {
    let (mut found, mut is_output) = (Vec::new(), false);
    for property in &members.properties {
        let name = &property.name;
        if property.is(PropertyUsageFlags::GROUP) || property.is(PropertyUsageFlags::CATEGORY) {
            is_output = name.eq_ignore_ascii_case("outputs");
        } else if is_export(property) {
            let declared = declare_one(property, is_output, &defaults.0.get(name))
                .map_err(|cause| members.error(name, format_args!("`{name}` cannot be a setting: {cause}")));
            found.push(declared.ok().map(|(form, mut setting)| {
                if let Some(ron) = entry(&members.constant("DEFAULTS"), name) {
                    setting.default = (!ron.is_nil()).then(|| ron.to_string());
                }
                let export = Export { name: name.clone(), is_output, property: scripts.intern(name), form };
                (export, setting.with_doc(members.doc(name)))
            }));
        }
    }
    found.into_iter().collect()
}

pub(crate) fn is_export(property: &Property) -> bool {
    property.is(PropertyUsageFlags::SCRIPT_VARIABLE) && property.is(PropertyUsageFlags::EDITOR)
}

fn declare_one(
    property: &Property,
    is_output: bool,
    default: &Variant,
) -> Result<(Form, SettingDeclaration), String> {
    let (is_enum, hints) = (property.hint == PropertyHint::ENUM, property.hint_text.split(','));
    let form = match property.godot_type {
        VariantType::NIL => Form::Any,
        VariantType::OBJECT if property.hint == PropertyHint::RESOURCE_TYPE => Form::Resource,
        VariantType::NODE_PATH => Form::Text,
        VariantType::STRING if !is_enum && !is_output => Form::Text,
        VariantType::INT if is_enum => Form::Value(Type {
            holds: Some(ValueType::Symbol),
            words: enum_words(hints.clone())?,
            ..Type::default()
        }),
        _ => Form::Value(property.value_type()?),
    };
    let optional = |inner| SettingType::Optional(Box::new(inner));
    let takes = match (&form, is_output) {
        (Form::Text | Form::Resource, true) => return Err("a var cannot hold a path or a resource".into()),
        (Form::Text, _) => SettingType::Text,
        (Form::Resource, _) => optional(SettingType::Text),
        (Form::Any, true) => SettingType::Output(None),
        (Form::Any, false) => optional(SettingType::Input(None)),
        (Form::Value(of), true) if of.is_list => SettingType::ListOutput(of.holds),
        (Form::Value(of), true) => SettingType::Output(of.holds),
        (Form::Value(of), false) if of.is_list => SettingType::ListInput(of.holds),
        (Form::Value(of), false) => SettingType::Input(of.holds),
    };
    let mut setting = SettingDeclaration::new(&property.name, takes);
    if let Form::Value(of) = &form {
        (setting.is_flat, setting.bounds.whole) = (of.is_flat, of.is_whole);
        setting.words = match property.godot_type {
            VariantType::STRING | VariantType::STRING_NAME if is_enum => {
                hints.clone().map(str::to_owned).collect()
            }
            _ => of.words.iter().map(|(word, _)| word.to_string()).collect(),
        };
    }
    if property.hint == PropertyHint::RANGE {
        let bound = |index, open: &str| {
            let is_open = hints.clone().any(|hint| hint == open);
            hints.clone().nth(index).and_then(|number| number.trim().parse().ok()).filter(|_| !is_open)
        };
        (setting.bounds.min, setting.bounds.max) = (bound(0, "or_less"), bound(1, "or_greater"));
    }
    setting.unit = hints.clone().find_map(|hint| hint.strip_prefix("suffix:")).map(str::to_owned);
    if !is_output {
        setting.default = default_of(&form, default, &setting)?;
    }
    Ok((form, setting))
}

/// Reads the hints of an enum, such as `On Edge:3`. One with no number follows the last.
fn enum_words<'h>(hints: impl Iterator<Item = &'h str>) -> Result<Vec<(Symbol, i64)>, String> {
    let mut next = 0_i64;
    let each = hints.map(|hint| {
        let (name, number) = hint.split_once(':').unwrap_or((hint, ""));
        let number = number.parse().unwrap_or(next);
        next = number.wrapping_add(1);
        let word =
            Symbol::new(&name.to_snake_case()).map_err(|cause| format!("`{name}` is too long: {cause}"))?;
        Ok((word, number))
    });
    each.collect()
}

/// Returns the property's initial value as RON. If a tree could not write that value, the setting is required.
fn default_of(
    form: &Form,
    default: &Variant,
    setting: &SettingDeclaration,
) -> Result<Option<String>, String> {
    let ron = |value: Value| match value {
        Value::Number(number) if !number.is_finite() || !setting.bounds.contains(number) => None,
        Value::Vector(parts) if !parts.iter().all(|part| part.is_finite()) => None,
        Value::Vector([x, y, _]) if setting.is_flat => Some(format!("({x}, {y})")),
        Value::Symbol(word) if !setting.words.is_empty() && !setting.words.contains(&word.to_string()) => {
            None
        }
        Value::Entity(Some(_)) => None,
        _ => Some(value.to_string()),
    };
    Ok(match form {
        Form::Any | Form::Resource if default.is_nil() => Some("None".to_owned()),
        Form::Any => ron(Type::default().value(default)?),
        Form::Text => Some(quote(&default.to_string())),
        Form::Resource => {
            let path = default.try_to::<Gd<Resource>>().map(|resource| resource.get_path().to_string());
            path.ok().filter(|path| !path.is_empty()).map(|path| quote(&path))
        }
        Form::Value(of) => match of.contents(default) {
            Ok(Contents::Value(value)) => ron(value),
            Ok(Contents::List(items)) => {
                let items: Option<Vec<String>> = items.into_iter().map(ron).collect();
                items.map(|items| format!("[{}]", items.join(", ")))
            }
            Err(_) => None,
        },
    })
}

/// An export, with what one node of a tree gives it.
pub(crate) struct Binding {
    pub(crate) export: Export,
    pub(crate) setting: AnySetting,
}

impl Binding {
    pub(crate) fn is_constant(&self) -> bool {
        matches!(self.setting, AnySetting::None | AnySetting::Text(_) | AnySetting::Input(Input::Constant(_)))
    }

    pub(crate) fn read(&self, cx: &Context<Godot>) -> Given {
        Given::Contents(match self.setting {
            AnySetting::Input(input) => Contents::Value(if_alive(cx.get(input))),
            AnySetting::Var(var) => Contents::Value(if_alive(cx.get(var))),
            AnySetting::ListInput(list) => Contents::List(cx.items(list).map(if_alive).collect()),
            AnySetting::ListVar(list) => Contents::List(cx.items(list).map(if_alive).collect()),
            AnySetting::Text(ref text) => return Given::Text(text.clone()),
            _ => return Given::Nothing,
        })
    }

    /// Sets the property. An error completes a sentence that starts with the leaf's name.
    pub(crate) fn give(
        &self,
        instance: &mut Instance,
        given: &Given,
        cx: &Context<Godot>,
    ) -> Result<(), String> {
        let (Export { name, property, form, .. }, any) = (&self.export, Type::any(cx.agent.is_flat()));
        let (property, of) = (cx.world.name(*property), if let Form::Value(of) = form { of } else { &any });
        let value = match given {
            Given::Nothing => Variant::nil(),
            Given::Text(path) if matches!(form, Form::Resource) => try_load::<Resource>(path)
                .map_err(|_| format!("cannot load {path:?} for `{name}`"))?
                .to_variant(),
            Given::Text(text) => text.to_variant(),
            Given::Contents(Contents::Value(value)) => of.to_godot(*value),
            Given::Contents(Contents::List(items)) => {
                let arguments = [property.to_variant(), of.list_to_godot(items).to_variant()];
                let fits =
                    instance.0.try_call("_sortie_assign", &arguments).is_ok_and(|fits| fits.booleanize());
                return if fits { Ok(()) } else { Err(format!("cannot hold {} in `{name}`", arguments[1])) };
            }
        };
        instance.0.set(property, &value);
        // `NoEntity` and a setting that is left out are both null. `CallMethod` tells them apart by this metadata.
        if value.is_nil() {
            instance.0.set_meta(property, &(*given != Given::Nothing).to_variant());
        }
        // Godot silently keeps the old value if the new one is of another class, or is a word that the enum lacks.
        let may_misfit = value.get_type() == VariantType::OBJECT || !of.words.is_empty();
        if may_misfit && instance.0.is_instance_valid() && instance.0.get(property) != value {
            return Err(format!("cannot hold {value} in `{name}`"));
        }
        Ok(())
    }

    /// Writes an output's property to its var, unless the script has left it as `given`.
    pub(crate) fn take(
        &self,
        instance: &Instance,
        given: &mut Given,
        cx: &mut Context<Godot>,
    ) -> Result<(), String> {
        let (Export { name, property, form, .. }, any) = (&self.export, Type::default());
        let of = if let Form::Value(of) = form { of } else { &any };
        let contents = of
            .contents(&instance.0.get(cx.world.name(*property)))
            .map_err(|cause| format!("cannot write `{name}`: {cause}"))?;
        match (&self.setting, &contents) {
            _ if of.is_unchanged(given, &contents, cx.agent.is_flat()) => return Ok(()),
            (&AnySetting::Var(var), &Contents::Value(value)) => cx.set(var, value),
            (&AnySetting::ListVar(list), Contents::List(items))
                if items.len() <= sortie_language::limits::LIST_ITEMS =>
            {
                cx.clear(list);
                items.iter().for_each(|&item| _ = cx.push(list, item));
            }
            _ => return Err(format!("cannot write `{name}`: its var cannot hold that array")),
        }
        *given = Given::Contents(contents);
        Ok(())
    }
}

impl Type {
    /// Whether a script has left a value alone. It may still have lost a fraction, or a `z`, on its way there and back.
    fn is_unchanged(&self, given: &Given, now: &Contents, is_agent_flat: bool) -> bool {
        let is_flat = if self.holds.is_some() { self.is_flat } else { is_agent_flat };
        let is_same = |(&old, &new): (&Value, &Value)| match old {
            Value::Number(_) if self.is_whole => new == <i64 as sortie::VarValue>::from_value(old).into(),
            Value::Vector([x, y, _]) if is_flat && new == Value::Vector([x, y, 0.0]) => true,
            _ => old == new,
        };
        match (given, now) {
            (Given::Contents(Contents::Value(old)), Contents::Value(new)) => is_same((old, new)),
            (Given::Contents(Contents::List(old)), Contents::List(new)) => {
                old.len() == new.len() && std::iter::zip(old, new).all(is_same)
            }
            _ => false,
        }
    }
}
