//! Keeps the library in memory until the process ends.
//!
//! Godot unloads it as it quits, while the threads that watch the trees may still be ending. That would crash them.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "linux") {
        println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");
    }
}
