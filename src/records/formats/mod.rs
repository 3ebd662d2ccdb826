//! A parser for each format of record, and the notations for moves that they share.

pub mod json;
pub mod link_edits;
pub mod move_list;
pub mod notation;
pub mod openspiel;
pub mod sgf;
pub mod squares;
pub mod t1j;
pub mod words;
