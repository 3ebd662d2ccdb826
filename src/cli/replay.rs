use std::io::{self, Write};
use std::path::PathBuf;

use crate::input::diagnostic::Diagnostic;
use crate::input::source::Source;
use crate::pipeline::ordered::{self, ScratchPool};
use crate::problems::connect::reader::Connect;
use crate::records::RECORDS;
use crate::records::batch::{GameId, RecordBatch, batches};
use crate::records::replay::{Outcome, Replayed, Replayer};
use crate::testing::problem::Contest;
use clap::ValueEnum;

use crate::cli::console::{Exit, Failure, Output, counted, json, note, until_failure};
use crate::cli::options::{Format, OWN_LINKS, RulesOptions, ThreadsOption, name_of};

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
    let sources = Source::expand(&args.paths, RECORDS);
    let (mut output, mut tally, mut outcome) = (Output::new()?, Tally::default(), Ok(()));
    if args.format == Format::Text && args.to.is_none() {
        output.write_all(HEADING.as_bytes())?;
    }
    let print = |rendered: Rendered| {
        tally.games.iter_mut().zip(rendered.tally.games).for_each(|(total, more)| *total += more);
        (tally.moves, tally.left_out) =
            (tally.moves + rendered.tally.moves, tally.left_out + rendered.tally.left_out);
        output.write_all(&rendered.text)?;
        Ok(rendered.diagnostics.iter().try_for_each(|diagnostic| output.report(diagnostic))?)
    };
    ordered::map(
        &args.threads.get(),
        &ScratchPool::new(|| Replayer::new(args.rules.get())),
        batches(&sources),
        |replayer, batch| replay(replayer, &batch, &sources, args).expect("writing to memory"),
        &mut until_failure(&mut outcome, print),
    );
    outcome?;
    if args.to.is_some() {
        output.write_all(Connect::CLOSING.as_bytes())?;
    }
    output.flush()?;

    let kinds: Vec<_> = tally
        .games
        .iter()
        .zip(Outcome::NAMES)
        .map(|(games, name)| format!("{games} {name}"))
        .collect();
    let left_out = args.to.map_or(String::new(), |_| format!("; {} left out", tally.left_out));
    let games = counted(tally.games.iter().sum::<u64>(), "game");
    note(format_args!("{games}, {}: {}{left_out}", counted(tally.moves, "move"), kinds.join(", ")));
    Ok(if tally.games[Outcome::Invalid.kind()] > 0 { Exit::FAULT } else { Exit::SUCCESS })
}

fn replay(
    replayer: &mut Replayer,
    batch: &RecordBatch,
    sources: &[Source],
    args: &Args,
) -> io::Result<Rendered> {
    let mut rendered = Rendered::default();
    // The file's name as the format writes it.
    let mut name = (usize::MAX, String::new());
    for (GameId { source, number }, record) in batch.games() {
        let file = &sources[source];
        let place = |diagnostic: &Diagnostic| {
            diagnostic.clone().within(file).labelled(format!("game {number}"))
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
            name = (
                source,
                if args.format == Format::Jsonl { json(&file.name()) } else { file.to_string() },
            );
        }
        match (args.to, args.format) {
            (None, Format::Text) => write_row(&mut rendered.text, &game, &name.1, number),
            (None, Format::Jsonl) => {
                write_json(&mut rendered.text, &game, &name.1, [number, line], error.as_ref())?
            }
            (Some(Target::Contest), _) => match replayer.to_contest(&game) {
                Ok(dataset) => Connect::write_case(&dataset, &mut rendered.text),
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
    Ok(rendered)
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

fn write_json(
    text: &mut Vec<u8>,
    game: &Replayed,
    file: &str,
    [number, line]: [u64; 2],
    error: Option<&Diagnostic>,
) -> io::Result<()> {
    let Replayed { outcome, moves, size: [width, height], .. } = *game;
    let mut digits = itoa::Buffer::new();
    let links = links(game).map_or("null", |links| digits.format(links));
    let (result, rule) = (outcome.name(), name_of(&OWN_LINKS, game.own_links));
    let (quote, winner) = outcome.winner().map_or(("", "null"), |winner| ("\"", winner));
    write!(
        text,
        r#"{{"file":{file},"game":{number},"result":"{result}","winner":{quote}{winner}{quote},"#
    )?;
    write!(
        text,
        r#""moves":{moves},"links":{links},"width":{width},"height":{height},"own_links":"{rule}""#
    )?;
    if line > 0 {
        write!(text, r#","line":{line}"#)?;
    }
    if let Some(error) = error {
        write!(text, r#","error":{}"#, json(&error.brief()))?;
    }
    text.write_all(b"}\n")
}
