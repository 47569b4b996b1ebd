//! Prints the public API in a file of rustdoc JSON. `.ci/api` runs it.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).ok_or("usage: public_api CRATE.json")?;
    print!(
        "{}",
        public_api::Builder::from_rustdoc_json(path)
            .omit_blanket_impls(true)
            .omit_auto_trait_impls(true)
            .build()?
    );
    Ok(())
}
