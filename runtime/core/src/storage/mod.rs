//! How the state of agents is laid out: in pages of 64, where an agent is a row.

mod agent_data;
mod claims;
mod column;
mod groups;
mod inbox;
mod interval;
mod rows;
mod stream;
mod table;
mod vars;

pub(crate) use agent_data::{AgentData, Carried};
pub(crate) use claims::{ClaimKey, Claims};
pub(crate) use column::{Column, Saved, Serde, State, StateType, States};
pub(crate) use groups::{Groups, Membership};
pub(crate) use inbox::{Inbox, MOST_WAITING, Message};
pub(crate) use interval::Interval;
pub(crate) use rows::{PAGE_ROWS, Row, Rows};
pub(crate) use stream::{Generator, Stream};
pub(crate) use table::Table;
pub(crate) use vars::{SharedVars, VarId, VarInfo, VarKey, VarLayout, Vars};
