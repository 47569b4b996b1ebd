//! The native half of the Godot add-on. The other half is the GDScript in `addons/sortie`.
//!
//! Every class that a user sees is GDScript, and this library has only static functions. Godot's bindings abort the
//! process if a Rust object is freed while one of its methods runs, and a leaf can free anything.

// Modules are listed in layers: each module uses only those before it.
mod output;
mod values;

mod failures;
mod hints;
mod host;
mod reflection;

mod calls;
mod settings;

mod facts;
mod leaves;
mod stock_facts;

mod scripts;

mod runtime;

mod map;
mod save;

mod api;

#[expect(unsafe_code, reason = "Godot's bindings require this one line")]
mod entry {
    use godot::prelude::{ExtensionLibrary, gdextension};

    struct Library;

    #[gdextension]
    unsafe impl ExtensionLibrary for Library {}
}
