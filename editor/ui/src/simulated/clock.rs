//! The time that the view shows. It runs smoothly, and the arena is asked to keep just ahead.

/// The most real time that one frame counts for, and that the view runs ahead of the arena.
const MOST_SECONDS: f64 = 0.1;

pub(super) struct Clock {
    /// In the battle's seconds.
    time: f64,
    /// Battle seconds in a real one: as asked for, and as lately kept.
    pub(super) speed: f64,
    pub(super) kept_speed: f64,
}

impl Clock {
    pub(super) fn new() -> Self {
        Self { time: 0.0, speed: 1.0, kept_speed: 1.0 }
    }

    pub(super) fn hold(&mut self, arena_time: f64) {
        (self.time, self.kept_speed) = (arena_time, self.speed);
    }

    /// Lets `frame` real seconds pass, and returns the steps of `step` seconds that are then due.
    pub(super) fn run(&mut self, frame: f64, arena_time: f64, step: f64) -> u64 {
        let wanted = self.time + frame * self.speed;
        let time = wanted.clamp(arena_time - step, arena_time + MOST_SECONDS * self.speed);
        if frame > 0.0 {
            self.kept_speed += ((time - self.time) / frame - self.kept_speed) * frame.min(1.0) / 2.0;
        }
        self.time = time;
        ((wanted + frame.min(MOST_SECONDS) * self.speed - arena_time) / step).ceil() as u64
    }

    /// The seconds by which to move bodies on from where the arena has them.
    pub(super) fn lead(&self, arena_time: f64) -> f32 {
        (self.time - arena_time) as f32
    }
}
