//! Each agent's random numbers.

use std::cell::Cell;
use std::convert::Infallible;

use serde::{Deserialize, Serialize};

/// SplitMix64. It is written out because snapshots store its one word, so it may never change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Stream(u64);

impl Stream {
    /// The stream of the `serial`-th agent under `seed`.
    pub(crate) fn new(seed: u64, serial: u64) -> Self {
        Self(Self(Self(seed).next() ^ serial).next())
    }

    #[inline]
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// At least 0 and below 1.
    #[inline]
    pub(crate) fn fraction(&mut self) -> f64 {
        (self.next() >> 11) as f64 / (1_u64 << 53) as f64
    }
}

/// A stream, as `rand` takes it.
pub(crate) struct Generator<'s>(pub(crate) &'s Cell<Stream>);

impl Generator<'_> {
    #[inline]
    pub(crate) fn draw<T>(&self, draw: impl FnOnce(&mut Stream) -> T) -> T {
        let mut stream = self.0.get();
        let drawn = draw(&mut stream);
        self.0.set(stream);
        drawn
    }
}

impl rand_core::TryRng for Generator<'_> {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok((self.draw(Stream::next) >> 32) as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.draw(Stream::next))
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        rand_core::utils::fill_bytes_via_next_word(bytes, || self.try_next_u64())
    }
}

#[cfg(test)]
mod tests {
    use super::Stream;

    #[test]
    fn gives_the_published_numbers_of_splitmix64() {
        let mut stream = Stream(1_234_567);
        assert_eq!([stream.next(), stream.next()], [6_457_827_717_110_365_317, 3_203_168_211_198_807_973]);
    }
}
