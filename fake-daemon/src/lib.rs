//! The fake daemon.
