//! The time that the view shows. It runs smoothly, and the game is asked to keep just ahead.

/// The most real time that one frame counts for, and that the view runs ahead of the game.
const MOST_SECONDS: f64 = 0.1;

pub(super) struct Clock {
    /// The time that is shown, in the game's seconds.
    time: f64,
    /// The game's seconds in a real one: as asked for, and as lately kept.
    pub(super) speed: f64,
    pub(super) kept_speed: f64,
}

impl Clock {
    pub(super) fn new() -> Self {
        Self { time: 0.0, speed: 1.0, kept_speed: 1.0 }
    }

    pub(super) fn hold(&mut self, game_time: f64) {
        (self.time, self.kept_speed) = (game_time, self.speed);
    }

    /// Lets `frame` real seconds pass, and returns the steps of `step` seconds that are then due.
    pub(super) fn run(&mut self, frame: f64, game_time: f64, step: f64) -> u64 {
        let wanted = self.time + frame * self.speed;
        let time = wanted.clamp(game_time - step, game_time + MOST_SECONDS * self.speed);
        if frame > 0.0 {
            self.kept_speed += ((time - self.time) / frame - self.kept_speed) * frame.min(1.0) / 2.0;
        }
        self.time = time;
        ((wanted + frame.min(MOST_SECONDS) * self.speed - game_time) / step).ceil() as u64
    }

    /// The seconds by which to move bodies on from where the game has them.
    pub(super) fn lead(&self, game_time: f64) -> f32 {
        (self.time - game_time) as f32
    }
}
