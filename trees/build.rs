//! Makes cargo notice a new file in the folder that `embed!` builds in.

fn main() {
    println!("cargo::rerun-if-changed=.");
}
