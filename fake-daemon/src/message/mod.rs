//! Requests, refusals and replies, in terms that fit every wire.

mod blocks;
mod refusal;
mod reply;
mod request;
mod values;

pub(crate) use blocks::{check_media, is_content_block};
pub(crate) use refusal::{OpResult, Refusal};
pub(crate) use reply::{Content, Exchange, HttpReply, ReplyTo};
pub(crate) use request::OpRequest;
pub(crate) use values::{WORKSPACE, as_text, escape_html, merged, normalized_segments, uuid};
