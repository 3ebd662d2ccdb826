use std::io::Write;
use std::path::PathBuf;

use clap::ValueEnum;
use serde::Serialize;

use super::console::{Exit, Failure, Output, json_line, note};
use super::options::{FolderOption, Format, OWN_LINKS, RulesOptions, ThreadsOption, name_of};
use crate::game::Game;
use crate::input::diagnostic::{Diagnostic, Label, counted};
use crate::input::source::Source;
use crate::pipeline::ordered;
use crate::records::RECORDS;
use crate::records::batch::{GameId, RecordBatch, batches};
use crate::records::replay::{Outcome, Replayed, Replayer};
use crate::testing::problem::Problem;

const HEADING: &str = "result      winner  moves  links  size   own links  game\n";

const EXAMPLES: &str = "\
Examples:
  twixt replay archive/
  twixt replay --own-links block --format jsonl games.tsgf.gz
  echo 'f4 swap e5 resign' | twixt replay
  twixt replay --to contest games.txt | twixt judge";

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    /// A suite for `twixt judge`
    Contest,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(skip)]
pub struct Args {
    /// Little Golem, T1j or move-list files, or folders of them [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    folders: FolderOption,
    #[command(flatten)]
    rules: RulesOptions,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print the games themselves, converted, in place of their results
    #[arg(long, value_enum, value_name = "FORMAT", conflicts_with = "format")]
    to: Option<Target>,
    #[command(flatten)]
    threads: ThreadsOption,
}

#[derive(Default)]
struct Tally {
    /// By [`Outcome::kind`].
    games: [u64; Outcome::NAMES.len()],
    moves: u64,
    left_out: u64,
}

/// What a batch of games comes to.
#[derive(Default)]
struct Rendered {
    text: Vec<u8>,
    diagnostics: Vec<Diagnostic>,
    tally: Tally,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let sources = args.folders.sources(&args.paths, RECORDS)?;
    let (mut output, mut tally) = (Output::new()?, Tally::default());
    if args.format == Format::Text && args.to.is_none() {
        output.write_all(HEADING.as_bytes())?;
    }
    let print = |rendered: Rendered| {
        tally.games.iter_mut().zip(rendered.tally.games).for_each(|(total, more)| *total += more);
        (tally.moves, tally.left_out) =
            (tally.moves + rendered.tally.moves, tally.left_out + rendered.tally.left_out);
        output.write_all(&rendered.text)?;
        rendered.diagnostics.iter().try_for_each(|diagnostic| output.report(diagnostic))
    };
    let replayer = || Replayer::new(args.rules.get());
    let render = |replayer: &mut _, batch| replay(replayer, &batch, &sources, args);
    let closing = args.to.map(|_| Game::opening_and_closing(0)[1].clone()).unwrap_or_default();
    let printed = ordered::try_map(&args.threads.get(), replayer, batches(&sources), render, print)
        .and_then(|()| output.write_all(closing.as_bytes()))
        .and_then(|()| output.flush());
    let exit = if tally.games[Outcome::Invalid.kind()] > 0 { Exit::FAULT } else { Exit::SUCCESS };
    if printed.is_err() {
        return Ok(exit.max(Exit::of(printed)));
    }

    let kinds: Vec<_> = tally
        .games
        .iter()
        .zip(Outcome::NAMES)
        .map(|(games, name)| format!("{games} {name}"))
        .collect();
    let left_out = args.to.map_or(String::new(), |_| format!("; {} left out", tally.left_out));
    let games = counted(tally.games.iter().sum::<u64>(), "game");
    note(format_args!("{games}, {}: {}{left_out}", counted(tally.moves, "move"), kinds.join(", ")));
    Ok(exit)
}

fn replay(
    replayer: &mut Replayer,
    batch: &RecordBatch,
    sources: &[Source],
    args: &Args,
) -> Rendered {
    let mut rendered = Rendered::default();
    // The file's name as the format writes it.
    let mut name = (usize::MAX, String::new());
    for (GameId { source, number }, record) in batch.games() {
        let file = &sources[source];
        let place = |diagnostic: &Diagnostic| {
            diagnostic.clone().within(file).labelled(Label::Case("game", number))
        };
        let (game, line) = match record {
            Ok(record) => (replayer.replay(record, None), record.origin.line + 1),
            Err(error) if error.is_error() => (replayer.unreadable(error.clone()), 0),
            Err(warning) => {
                rendered.diagnostics.push(warning.clone().within(file));
                continue;
            }
        };
        rendered.tally.games[game.outcome.kind()] += 1;
        rendered.tally.moves += game.moves as u64;
        let error = game.error.as_deref().map(place);
        if name.0 != source {
            name =
                (source, if args.format == Format::Jsonl { file.name() } else { file.to_string() });
        }
        match (args.to, args.format) {
            (None, Format::Text) => write_row(&mut rendered.text, &game, &name.1, number),
            (None, Format::Jsonl) => {
                write_json(&mut rendered.text, &game, &name.1, [number, line], error.as_ref())
            }
            (Some(Target::Contest), _) => match replayer.to_contest(&game) {
                Ok(dataset) => dataset.write(&mut rendered.text),
                Err(reason) => {
                    rendered.tally.left_out += 1;
                    rendered.diagnostics.push(
                        Diagnostic::warning(format!("left out game {number}: {reason}"))
                            .within(file),
                    );
                }
            },
        }
        rendered.diagnostics.extend(error);
    }
    rendered
}

fn links(game: &Replayed) -> Option<usize> {
    game.error.is_none().then_some(game.links)
}

/// `write!` with padding would cost as much as replaying the game.
fn write_row(text: &mut Vec<u8>, game: &Replayed, file: &str, number: u64) {
    let start = text.len();
    text.resize(start + HEADING.len() - "game\n".len(), b' ');
    let mut put = |column: usize, field: &str| {
        text[start + column..][..field.len()].copy_from_slice(field.as_bytes())
    };
    let mut digits = itoa::Buffer::new();
    put(0, game.outcome.name());
    put(12, game.outcome.winner().unwrap_or("-"));
    for (end, value) in [(25, Some(game.moves)), (32, links(game)), (36, Some(game.size[0].into()))]
    {
        let value = value.map_or("-", |value| digits.format(value));
        put(end - value.len(), value);
    }
    put(36, "x");
    put(37, digits.format(game.size[1]));
    put(41, name_of(&OWN_LINKS, game.own_links));
    [file, " #", digits.format(number), "\n"]
        .iter()
        .for_each(|part| text.extend_from_slice(part.as_bytes()));
}

#[derive(Serialize)]
struct Row<'a> {
    file: &'a str,
    game: u64,
    result: &'a str,
    winner: Option<&'a str>,
    moves: usize,
    links: Option<usize>,
    width: u8,
    height: u8,
    own_links: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

fn write_json(
    text: &mut Vec<u8>,
    game: &Replayed,
    file: &str,
    [number, line]: [u64; 2],
    error: Option<&Diagnostic>,
) {
    let Replayed { outcome, moves, size: [width, height], .. } = *game;
    let (result, winner, links) = (outcome.name(), outcome.winner(), links(game));
    let (line, error) = ((line > 0).then_some(line), error.map(Diagnostic::brief));
    let (own_links, game) = (name_of(&OWN_LINKS, game.own_links), number);
    json_line(
        text,
        &Row { file, game, result, winner, moves, links, width, height, own_links, line, error },
    );
}
