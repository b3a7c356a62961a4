//! When a search ends: its limits, the signals that reach it, and time management.

pub mod control;
pub mod limit_check;
pub mod limits;
pub mod manager;
