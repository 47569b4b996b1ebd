//! A server that plays a recording.

use std::path::Path;
use std::sync::mpsc::{Receiver, Sender};

use super::Request;
use super::channel::Received;
use crate::Progress;

pub(super) fn run(_: &Path, _: &Receiver<Request>, _: &Sender<Received>, _: &Progress) {}
