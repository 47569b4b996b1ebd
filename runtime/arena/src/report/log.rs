//! The flight log, in JSON Lines.

use std::io::{self, BufWriter, Write};

use serde::ser::{Serialize, SerializeMap, Serializer};
use sortie_drones::Kind;

use crate::{Arena, Body, Event, EventKind};

const VERSION: u32 = 1;

/// Writes a line that describes the bodies, and then a line for each step.
#[derive(Debug)]
pub struct FlightLog<W: Write> {
    out: BufWriter<W>,
}

impl<W: Write> FlightLog<W> {
    /// Starts a log and writes its header line. The log does its own buffering.
    pub fn new(out: W, arena: &Arena) -> io::Result<Self> {
        let mut out = BufWriter::new(out);
        write_header(&mut out, arena)?;
        Ok(Self { out })
    }

    /// Writes the state after the last step. Call this once after each [`Arena::step`].
    pub fn record(&mut self, arena: &Arena) -> io::Result<()> {
        write_step(&mut self.out, arena)
    }

    /// Flushes the buffer. Dropping the log also flushes it, but discards any error.
    pub fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

pub(crate) fn write_header(out: impl Write, arena: &Arena) -> io::Result<()> {
    #[derive(serde::Serialize)]
    struct Header<'a> {
        version: u32,
        step: f64,
        bodies: Vec<BodyDescription<'a>>,
    }
    let bodies = arena.bodies().iter().map(|body| BodyDescription(arena, body)).collect();
    write_line(out, &Header { version: VERSION, step: arena.step_seconds(), bodies })
}

pub(crate) fn write_step(out: impl Write, arena: &Arena) -> io::Result<()> {
    #[derive(serde::Serialize)]
    struct Step<'a> {
        t: f64,
        bodies: Vec<BodyState<'a>>,
        events: Vec<LoggedEvent<'a>>,
    }
    let bodies =
        arena.bodies().iter().filter(|body| body.is_alive()).map(|body| BodyState(arena, body)).collect();
    let events = arena.events().iter().map(LoggedEvent).collect();
    write_line(out, &Step { t: arena.time(), bodies, events })
}

fn write_line(mut out: impl Write, value: &impl Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut out, value)?;
    out.write_all(b"\n")
}

/// Writes a map entry, unless `value` is `None`.
fn entry<M: SerializeMap>(map: &mut M, key: &str, value: Option<impl Serialize>) -> Result<(), M::Error> {
    value.map_or(Ok(()), |value| map.serialize_entry(key, &value))
}

struct BodyDescription<'a>(&'a Arena, &'a Body);

impl Serialize for BodyDescription<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(arena, body) = *self;
        let (contact, shape) = (body.contact(), arena.hull(body.id()).map(|hull| hull.shape));
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &contact.id)?;
        entry(&mut map, "name", body.name())?;
        map.serialize_entry("class", contact.class.as_str())?;
        entry(&mut map, "team", contact.team.and_then(|team| arena.team_name(team)))?;
        map.serialize_entry("radius", &contact.radius)?;
        entry(&mut map, "hull", shape.map(|shape| &shape.boxes))?;
        entry(&mut map, "zones", shape.map(|shape| &shape.zones).filter(|zones| !zones.is_empty()))?;
        entry(&mut map, "squadron", body.squadron_and_flight().map(|(squadron, _)| squadron))?;
        entry(&mut map, "flight", body.squadron_and_flight().map(|(_, flight)| flight))?;
        entry(&mut map, "on", body.mounted_on())?;
        map.end()
    }
}

struct BodyState<'a>(&'a Arena, &'a Body);

impl Serialize for BodyState<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(arena, body) = *self;
        let (contact, ship) = (body.contact(), body.ship());
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("id", &contact.id)?;
        map.serialize_entry("at", &contact.at)?;
        map.serialize_entry("velocity", &contact.velocity)?;
        map.serialize_entry("heading", &contact.heading)?;
        map.serialize_entry("up", &contact.up)?;
        if let (Some(agent), Some(pilot)) = (body.agent(), arena.pilot(contact.id)) {
            let is_alive = |id: &_| arena.body(*id).is_some_and(Body::is_alive);
            entry(&mut map, "target", pilot.target.filter(is_alive))?;
            entry(&mut map, "leader", pilot.leader().filter(is_alive))?;
            map.serialize_entry("doing", &arena.engine().running_tasks(agent).collect::<Vec<_>>())?;
            map.serialize_entry("fuel", &ship.fuel)?;
            map.serialize_entry("ammo", &ship.ammo)?;
            entry(&mut map, "gear", pilot.controls.gear_down.then_some(true))?;
        }
        entry(&mut map, "structure", (contact.kind != Kind::Asteroid).then_some(ship.structure))?;
        entry(&mut map, "disabled", contact.disabled.then_some(true))?;
        map.end()
    }
}

struct LoggedEvent<'a>(&'a Event);

impl Serialize for LoggedEvent<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("event", &self.0.kind)?;
        map.serialize_entry("by", &self.0.by)?;
        entry(&mut map, "target", self.0.target)?;
        entry(&mut map, if self.0.kind == EventKind::Hit { "with" } else { "cause" }, self.0.cause)?;
        entry(&mut map, "damage", self.0.damage)?;
        entry(&mut map, "killer", self.0.killer)?;
        map.end()
    }
}
