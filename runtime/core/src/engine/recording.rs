//! Recording, and what the game can add for the editor to show: marks and drawings.

use super::Engine;
use crate::draw::{Drawing, Mark};
use crate::recording::{RecordOptions, Tap};
use crate::{Error, Host};

impl<H: Host> Engine<H> {
    /// Records what every agent does from now on, to a file that `sortie edit` and `sortie why` open without the game.
    ///
    /// ```no_run
    /// # use sortie::{Engine, Leaves};
    /// # struct Game;
    /// # impl sortie::Host for Game { type Agent<'a> = (); type World<'w> = (); type Command = (); }
    /// # let mut engine = Engine::new(Leaves::<Game>::new());
    /// engine.record("last_game.sortie")?;
    /// # Ok::<(), sortie::Error>(())
    /// ```
    ///
    /// Another thread writes the file about once a second, so a crash loses little more than that. A disk that is slow
    /// or full leaves a gap and never stops the game; [`update`](Self::update) reports a failure. Recording changes no
    /// decision. Pass [`RecordOptions`] in place of the path to set its limits.
    ///
    /// An earlier recording at the path is kept as `NAME.previous.EXTENSION`, in place of the one before it.
    ///
    /// # Errors
    /// If the file cannot be created, or another kind of file is at the path.
    pub fn record(&mut self, options: impl Into<RecordOptions>) -> Result<(), Error> {
        self.stop_recording()?;
        let mut tap = Tap::start(options.into(), self.leaves.manifest())?;
        self.names.iter().for_each(|(&agent, name)| tap.add_name(agent, name));
        self.observer.tap = Some(Box::new(tap));
        Ok(())
    }

    /// Ends any recording, and waits until it is written. Dropping the engine does the same, but cannot tell of an
    /// error.
    ///
    /// # Errors
    /// If some of it could not be written, and [`update`](Self::update) has not said so.
    pub fn stop_recording(&mut self) -> Result<(), Error> {
        Ok(self.observer.tap.take().map_or(Ok(()), |mut tap| tap.finish())?)
    }

    /// For tools: begins the recording's next frame at the game's own `time`, even if no agent is ticked in it.
    #[doc(hidden)]
    pub fn begin_frame(&mut self, time: f64, dt: f64) {
        self.observer.tap.iter_mut().for_each(|tap| tap.begin_frame(time, dt));
    }

    /// Adds the world to a recording: where the agents are, and any scenery. Call this once a frame, after the ticks.
    /// `draw` runs only while there is a recording, and then a few times a second.
    ///
    /// ```
    /// # use sortie::{Engine, Leaves, Sources};
    /// # struct Game;
    /// # impl sortie::Host for Game { type Agent<'a> = (); type World<'w> = (); type Command = (); }
    /// # let mut engine = Engine::new(Leaves::<Game>::new());
    /// # _ = engine.load(&Sources::new().with("rest", "Tree(root: Wait(seconds: 1))"));
    /// # let colonists = [(engine.spawn("rest")?, [3.0, 4.0])];
    /// use sortie::draw::Body;
    ///
    /// engine.draw(|drawing| colonists.iter().for_each(|&(agent, at)| drawing.body(Body::agent(agent, at))));
    /// # Ok::<(), sortie::Error>(())
    /// ```
    #[inline]
    pub fn draw(&mut self, draw: impl FnOnce(&mut Drawing)) {
        if let Some(tap) = self.observer.tap.as_mut().filter(|tap| tap.wants_drawing()) {
            let mut drawing = Drawing::default();
            draw(&mut drawing);
            tap.add_drawing(drawing);
        }
    }

    /// Returns true if [`draw`](Self::draw) would call its function now. Use it if drawing needs the engine too.
    pub fn wants_drawing(&self) -> bool {
        self.observer.tap.as_ref().is_some_and(|tap| tap.wants_drawing())
    }

    /// Notes something that happened in the game, for the editor, pictures and recordings. `mark` runs only if one of
    /// those will take it.
    ///
    /// ```
    /// # use sortie::{Engine, Leaves, Sources};
    /// # struct Game;
    /// # impl sortie::Host for Game { type Agent<'a> = (); type World<'w> = (); type Command = (); }
    /// # let mut engine = Engine::new(Leaves::<Game>::new());
    /// # _ = engine.load(&Sources::new().with("rest", "Tree(root: Wait(seconds: 1))"));
    /// # let miller = engine.spawn("rest")?;
    /// use sortie::draw::Mark;
    ///
    /// engine.mark(|| Mark::new("died").on(miller).at([3.0, 4.0]).ending("of hunger", None));
    /// # Ok::<(), sortie::Error>(())
    /// ```
    #[inline]
    pub fn mark(&mut self, mark: impl FnOnce() -> Mark) {
        if self.wants_marks() {
            let mark = mark();
            self.observer.tap.iter_mut().for_each(|tap| tap.add_mark(mark.clone()));
            self.observer.marks.iter_mut().for_each(|marks| marks.push(mark.clone()));
        }
    }

    /// Returns true if anybody takes [marks](Self::mark), so that a game can skip a whole loop that makes them.
    pub fn wants_marks(&self) -> bool {
        self.observer.marks.is_some() || self.observer.tap.is_some()
    }

    /// For tools: takes the marks so far, and collects them from now on.
    #[doc(hidden)]
    pub fn take_marks(&mut self) -> Vec<Mark> {
        self.observer.marks.replace(Vec::new()).unwrap_or_default()
    }
}
