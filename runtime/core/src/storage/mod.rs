//! How the state of agents is laid out: in pages of 64, where an agent is a row.

mod agent_data;
mod claims;
mod column;
mod encoding;
mod groups;
mod inbox;
mod interval;
mod item_budget;
mod list_column;
mod mail;
mod shared_vars;
mod state;
mod stream;
mod ties;
mod timer;
mod vars;

pub(crate) use agent_data::{AgentData, Audience, Carried, DEFAULT_WORK_LIMIT, FrozenData, RaisedFault};
pub(crate) use claims::{ClaimKey, Claims};
pub(crate) use column::{Column, StateType, States};
pub(crate) use encoding::Error as SaveError;
pub(crate) use groups::{GroupSlot, Groups, Membership, Queued, TURNS};
pub(crate) use inbox::{Inbox, Inboxes, MOST_WAITING, Mark, MarkKind, Message, Waiting};
pub(crate) use interval::Interval;
pub(crate) use item_budget::ItemBudget;
pub(crate) use list_column::{List, ListColumn};
pub(crate) use mail::Mail;
pub(crate) use shared_vars::SharedVars;
pub(crate) use sortie_language::columns::{Numbers, PAGE_ROWS, Row, Rows};
pub use state::Unsaved;
pub(crate) use state::{BuiltInState, OldState, Saved, Serde, State};
pub(crate) use stream::{Generator, Stream};
pub(crate) use ties::Ties;
pub(crate) use timer::Timer;
pub(crate) use vars::{VarId, VarInfo, VarKey, VarLayout, Vars};
