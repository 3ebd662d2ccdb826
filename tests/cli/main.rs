//! Tests of the `twixt` command, run as its users run it.

mod check;
mod compression;
#[cfg(unix)]
mod confinement;
mod cut_input;
mod docs;
#[cfg(unix)]
mod engines;
mod folders;
#[cfg(unix)]
mod gate;
mod generate;
#[cfg(unix)]
mod harm;
mod impartial;
mod input;
mod judge;
mod outside_data;
#[cfg(unix)]
mod packages;
#[cfg(unix)]
mod pairing;
#[cfg(unix)]
mod projects;
mod replay;
#[cfg(unix)]
mod run;
#[cfg(unix)]
mod sets;
mod show;
#[cfg(unix)]
mod streams;
#[cfg(unix)]
mod stress;
#[cfg(unix)]
mod submissions;
mod support;
mod validate;
