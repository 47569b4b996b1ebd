//! The toy game's own program, for the tests in `tests/program`. Its tree folder is `./trees`.

#[path = "../../../runtime/sim/tests/sim/toy.rs"]
mod toy;

fn main() -> std::process::ExitCode {
    sortie_sim::main::<toy::Toy>("trees")
}
