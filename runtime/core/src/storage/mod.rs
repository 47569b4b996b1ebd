//! How the state of agents is laid out: in pages of 64, where an agent is a row.

mod agent_data;
mod column;
mod rows;
mod stream;
mod table;

pub(crate) use agent_data::AgentData;
pub(crate) use column::{Column, Saved, Serde, State, States};
pub(crate) use rows::{PAGE_ROWS, Row, Rows};
pub(crate) use stream::Stream;
pub(crate) use table::Table;
