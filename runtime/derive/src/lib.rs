//! Macros that declare leaves and settings, and embed trees. Use them through the `sortie` crate.
//!
//! `Leaf` and `Setting` each generate a declaration, which the checker and the editor read, and a `build`
//! function, which creates the value from checked data. `build` reads fields and variants by their index in
//! the declaration, so both are generated together.

mod attributes;
mod embed;
mod words;

use attributes::{LeafOptions, SettingOptions, doc_of};
use proc_macro2::TokenStream;
use quote::quote;
use syn::ext::IdentExt;
use syn::{Data, DataEnum, DeriveInput, Error, Field, Fields, LitStr, Result, parse_macro_input};

/// The names of the settings that the engine reads on every node. A leaf may not reuse them.
const RESERVED: [&str; 4] = ["name", "enabled", "child", "children"];

/// Declares a struct as a leaf: its name, doc comments and fields become the node's name, docs and
/// settings.
///
/// `#[leaf(..)]` on the struct takes:
///
/// | Option | Meaning |
/// |---|---|
/// | `group = "Combat"` | Its heading in the palette and the reference. |
/// | `name = "Attack"` | What trees call it, if not the struct's name. Any expression will do, such as `format!("Has{N}")` for a generic struct. |
/// | `was = "Strike"` | A former name, so that old trees and saves still load. It may be given several times. |
/// | `prepare = Self::load` | A `fn(&mut Self) -> Result<(), Refusal>`, to work something out from the settings or to refuse them. It runs whenever a tree is checked or compiled. |
///
/// `#[setting(..)]` on a field takes:
///
/// | Option | Meaning |
/// |---|---|
/// | `default = 0.5` | The value when a tree leaves it out, written in RON; it may be a `Var("name")`. Without it the setting is required, unless it is an `Option`. |
/// | `min = 0`, `above = 0`, `max = 1` | Bounds on every number in the setting. |
/// | `unit = "m"` | Shown beside the value. |
/// | `was = "range"` | A former name of the setting, so that old trees still load. |
/// | `skip` | The field is not a setting. It starts as its `Default`, for `prepare` to fill in. |
#[proc_macro_derive(Leaf, attributes(leaf, setting))]
pub fn derive_leaf(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    let declare = quote!(fn declare(_: ::sortie::NodeKind) -> ::sortie::Declaration);
    leaf(&input).unwrap_or_else(|error| refuse(&input, error, quote!(Leaf), declare)).into()
}

/// Lets a struct, or an enum without data, be the type of a setting or of a whole RON file.
///
/// Fields take the same `#[setting(..)]` options as those of a leaf.
#[proc_macro_derive(Setting, attributes(setting))]
pub fn derive_setting(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    let declare = quote!(fn setting_type() -> ::sortie::SettingType);
    setting(&input).unwrap_or_else(|error| refuse(&input, error, quote!(Setting), declare)).into()
}

/// Lets an enum without data, or a struct with one field, be the type of a var, a fact or an event.
///
/// Each variant is a word in snake case: `Mood::OnEdge` is `"on_edge"`. The checker ensures that the var has
/// exactly these words, which a tree gets by declaring it as `Mood("on_edge")`. A struct such as `Metres(f32)` is
/// read and written as its field. Either must be `Copy`.
#[proc_macro_derive(VarValue)]
pub fn derive_var_value(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    words::var_value(&input).unwrap_or_else(Error::into_compile_error).into()
}

/// Builds a folder of trees into the program, as an `Embedded`. The path is relative to the crate's `Cargo.toml`.
///
/// Cargo rebuilds the program when one of the files is changed or deleted. It notices a new file only through a build
/// script, so the macro warns until the crate's `build.rs` has `println!("cargo::rerun-if-changed=FOLDER")`.
#[proc_macro]
pub fn embed(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let folder = parse_macro_input!(input as LitStr);
    let crate_root = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default();
    embed::expand(&folder, crate_root.as_ref()).unwrap_or_else(Error::into_compile_error).into()
}

/// Generates `error`, with an implementation of the trait that never runs. Without that, each use of the type would be
/// reported too. `declare` is the signature of the trait's function other than `build`.
fn refuse(input: &DeriveInput, error: Error, trait_name: TokenStream, declare: TokenStream) -> TokenStream {
    let (ident, error) = (&input.ident, error.into_compile_error());
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    quote! {
        #error
        impl #generics ::sortie::#trait_name for #ident #arguments #bounds {
            #declare { ::std::unreachable!() }
            fn build(_: &::sortie::__private::Data) -> Self { ::std::unreachable!() }
        }
    }
}

fn leaf(input: &DeriveInput) -> Result<TokenStream> {
    let Data::Struct(data) = &input.data else {
        return Err(Error::new_spanned(&input.ident, "a leaf is a struct"));
    };
    let is_setting = |field: &&Field| !SettingOptions::parse(&field.attrs).is_ok_and(|options| options.skip);
    let mut names = data.fields.iter().filter(is_setting).flat_map(|field| &field.ident);
    if let Some(name) = names.find(|name| RESERVED.iter().any(|reserved| name == reserved)) {
        let message = format!("`{name}` belongs to the engine; call this setting something else");
        return Err(Error::new_spanned(name, message));
    }
    let (declarations, build) = expand_fields(&data.fields)?;
    let ident = &input.ident;
    let name = ident.unraw().to_string();
    let doc = doc_of(&input.attrs);
    let LeafOptions { group, name: given_name, prepare, was } = LeafOptions::parse(&input.attrs)?;
    let name = given_name.unwrap_or_else(|| quote!(#name));
    let prepare = prepare.map(|prepare| {
        quote! {
            const SORTIE_PREPARE: ::std::option::Option<fn(&mut Self) -> ::std::result::Result<(), ::sortie::Refusal>> =
                ::std::option::Option::Some(#prepare);
        }
    });
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    Ok(quote! {
        impl #generics ::sortie::Leaf for #ident #arguments #bounds {
            #prepare
            fn declare(kind: ::sortie::NodeKind) -> ::sortie::Declaration {
                let mut node = ::sortie::Declaration::new(#name, kind).with_doc(#doc);
                (node.group, node.settings) = (#group.into(), #declarations);
                node.was = ::std::vec![#(#was.into()),*];
                node
            }
            fn build(data: &::sortie::__private::Data) -> Self { #build }
        }
    })
}

fn setting(input: &DeriveInput) -> Result<TokenStream> {
    let ident = &input.ident;
    let (shape, build) = match &input.data {
        Data::Struct(data) => {
            let name = ident.unraw().to_string();
            let (declarations, build) = expand_fields(&data.fields)?;
            let shape = quote!(::sortie::SettingType::Record { name: #name.into(), fields: #declarations });
            (shape, build)
        }
        Data::Enum(data) => expand_variants(data)?,
        Data::Union(_) => return Err(Error::new_spanned(ident, "a setting is a struct or an enum")),
    };
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    Ok(quote! {
        impl #generics ::sortie::Setting for #ident #arguments #bounds {
            fn setting_type() -> ::sortie::SettingType { #shape }
            fn build(data: &::sortie::__private::Data) -> Self { #build }
        }
    })
}

/// Generates the declarations of a struct's fields, and the code that builds the struct from `data`.
fn expand_fields(fields: &Fields) -> Result<(TokenStream, TokenStream)> {
    let mut declarations = Vec::new();
    let mut values = Vec::new();
    for field in fields {
        let Some(ident) = &field.ident else {
            return Err(Error::new_spanned(field, "settings need names"));
        };
        let (name, doc, ty) = (ident.unraw().to_string(), doc_of(&field.attrs), &field.ty);
        let SettingOptions { skip, statements } = SettingOptions::parse(&field.attrs)?;
        if skip {
            values.push(quote!(#ident: ::std::default::Default::default()));
            continue;
        }
        let index = declarations.len();
        // Every use of the type has this one form. If the type is no setting, the compiler then makes the same error
        // for each use, and shows it once.
        let as_setting = quote!(<#ty as ::sortie::Setting>);
        declarations.push(quote!({
            let mut setting = ::sortie::SettingDeclaration::new(#name, #as_setting::setting_type()).with_doc(#doc);
            #as_setting::narrow(&mut setting);
            #statements
            setting
        }));
        values.push(quote!(#ident: #as_setting::build(data.item(#index))));
    }
    Ok((quote!(::std::vec![#(#declarations),*]), quote!(let _ = data; Self { #(#values),* })))
}

/// Generates the setting type of an enum, and the code that builds a variant from `data`.
fn expand_variants(data: &DataEnum) -> Result<(TokenStream, TokenStream)> {
    if let Some(variant) = data.variants.iter().find(|variant| !variant.fields.is_empty()) {
        return Err(Error::new_spanned(variant, "a choice cannot carry data"));
    }
    let idents: Vec<_> = data.variants.iter().map(|variant| &variant.ident).collect();
    let names = idents.iter().map(|ident| ident.unraw().to_string());
    let indices = 0..idents.len();
    Ok((
        quote!(::sortie::SettingType::Choice(::std::vec![#(#names.into()),*])),
        quote!(match data.choice() {
            #(#indices => Self::#idents,)*
            _ => ::std::unreachable!("the checker allows only declared choices"),
        }),
    ))
}
