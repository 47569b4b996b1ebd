//! Prints an engine's traces and profile.

use std::collections::BTreeSet;
use std::fmt;

use sortie::{Engine, Host, Leaves};

#[cfg(not(target_family = "wasm"))]
pub(crate) fn print(line: &str) {
    println!("{line}");
}

#[cfg(target_family = "wasm")]
#[allow(unsafe_code, reason = "bare wasm has no other way out")]
pub(crate) fn print(line: &str) {
    #[link(wasm_import_module = "node")]
    unsafe extern "C" {
        fn print(start: *const u8, length: usize);
    }
    // SAFETY: run.mjs only reads these bytes.
    unsafe { print(line.as_ptr(), line.len()) }
}

#[derive(Default)]
pub(crate) struct Recorder {
    traces: usize,
    /// The type of each node that the profiler has counted a visit to.
    visited: BTreeSet<String>,
}

impl Recorder {
    pub(crate) fn traces<H: Host>(&mut self, engine: &mut Engine<H>) {
        for trace in engine.take_traces() {
            let all =
                (trace.time, trace.events, trace.vars, trace.lists, trace.fates, trace.halted_by_reload);
            print(&format!("{}: {}", trace.agent, serde_json::to_string(&all).expect("it is plain data")));
            self.traces += 1;
        }
    }

    /// Prints the profiler's counts. Its times are left out, as they differ from run to run.
    pub(crate) fn profile<H: Host>(&mut self, engine: &Engine<H>) {
        for census in engine.census() {
            let counts: Vec<_> = census.nodes.iter().map(|node| (node.visits, node.running)).collect();
            print(&format!("profile of {}: {counts:?}", census.outline.call));
            let visited = census.outline.nodes.iter().zip(counts).filter(|(_, (visits, _))| *visits > 0);
            self.visited.extend(visited.map(|(node, _)| node.type_name.clone()));
        }
    }

    pub(crate) fn unvisited<H: Host>(&self, leaves: &Leaves<H>) -> Vec<String> {
        let names = leaves.manifest().nodes().map(|node| node.name.clone());
        names.filter(|name| !self.visited.contains(name)).collect()
    }
}

impl fmt::Display for Recorder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} traces, {} types of node", self.traces, self.visited.len())
    }
}
