//! How the state of agents is laid out: in pages of 64, where an agent is a row.

mod agent_data;
mod claims;
mod column;
mod frozen;
mod groups;
mod inbox;
mod interval;
mod shared_vars;
mod stream;
mod tape;
mod vars;

pub(crate) use agent_data::{AgentData, Carried, FrozenData, Outbox};
pub(crate) use claims::{ClaimKey, Claims};
pub(crate) use column::{Column, Saved, Serde, State, StateType, States};
pub(crate) use frozen::{FrozenColumn, FrozenStates};
pub(crate) use groups::{GroupSlot, Groups, Membership, Queued, TURNS};
pub(crate) use inbox::{Inbox, Inboxes, MOST_WAITING, Message};
pub(crate) use interval::Interval;
pub(crate) use shared_vars::SharedVars;
pub(crate) use sortie_language::columns::{Numbers, PAGE_ROWS, Row, Rows};
pub(crate) use stream::{Generator, Stream};
pub(crate) use vars::{List, VarId, VarInfo, VarKey, VarLayout, Vars};
