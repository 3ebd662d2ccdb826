use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

use clap::ValueEnum;

use super::console::{Exit, Failure, Output, json_line, note};
use super::options::records::{RulesOptions, without_suite};
use super::options::{FolderOption, OutputFormat, ThreadsOption};
use crate::common::diagnostic::{Cause, Diagnostic, Label, counted};
use crate::records::board::RecordBoard;
use crate::records::replay::{ASSUMED_SIZE, Replayer};
use crate::records::result::{INVALID, RESULT_NAMES, Replayed};
use crate::suite::pipeline::jobs::until_error;
use crate::suite::pipeline::ordered::{self, Next, ScratchPool};
use crate::tools::files::folder::RECORDS;
use crate::tools::files::record_batch::{GameId, RecordBatch, batches};
use crate::tools::files::source::Source;
use crate::tools::replaying::row::{OWN_LINKS, ReplayRow};

const HEADING: &str = "result      winner  moves  links  size   own links  game\n";

const EXAMPLES: &str = "\
Examples:
  twixt replay archive/
  twixt replay --own-links block --format jsonl games.tsgf.gz
  echo 'f4 swap e5 resign' | twixt replay
  twixt replay --from openspiel --size 8 --format jsonl --position actions.txt
  twixt replay --to contest games.txt | twixt judge";

#[derive(Clone, Copy, ValueEnum)]
enum ReplayOutput {
    /// A suite for `twixt judge`
    Contest,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("from", without_suite))]
#[group(skip)]
pub struct ReplayArgs {
    /// Game records, or folders or archives of them [default: standard input]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    folders: FolderOption,
    #[command(flatten)]
    rules: RulesOptions,
    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: OutputFormat,
    /// Add the pegs, the links and the legal moves to each JSON object
    #[arg(long)]
    position: bool,
    /// Print the games themselves, converted, in place of their results
    #[arg(long, value_enum, value_name = "FORMAT", conflicts_with = "format")]
    to: Option<ReplayOutput>,
    #[command(flatten)]
    threads: ThreadsOption,
}

/// Enough for most rows, so that their buffer seldom has to grow.
const ROW_BYTES: usize = 256;

#[derive(Default)]
struct ReplayTotals {
    /// By [`Replayed::kind`].
    games: [u64; RESULT_NAMES.len()],
    moves: u64,
    left_out: u64,
    /// Whether some input could not be read to its end.
    is_cut: bool,
}

/// What a batch of games comes to.
#[derive(Default)]
struct RenderedGames {
    text: Vec<u8>,
    diagnostics: Vec<Diagnostic>,
    tally: ReplayTotals,
    is_paused: bool,
}

pub fn run(args: &ReplayArgs) -> Result<Exit, Failure> {
    if args.position && args.format != OutputFormat::Jsonl {
        return Err(Failure::new("--position needs --format jsonl"));
    }
    let sources = args.folders.sources(&args.paths, RECORDS)?;
    let mut output = Output::new()?;
    let mut tally = ReplayTotals::default();
    if args.format == OutputFormat::Text && args.to.is_none() {
        output.write_all(HEADING.as_bytes())?;
    }
    let mut warned_files = HashSet::new();
    let print = |rendered: RenderedGames| {
        tally.games.iter_mut().zip(rendered.tally.games).for_each(|(total, more)| *total += more);
        tally.moves += rendered.tally.moves;
        tally.left_out += rendered.tally.left_out;
        tally.is_cut |= rendered.tally.is_cut;
        output.write_all(&rendered.text)?;
        // Once is enough for an assumed size, since every game of a file is alike in that.
        output.report(rendered.diagnostics.iter().filter(|diagnostic| {
            diagnostic.message != ASSUMED_SIZE || warned_files.insert(diagnostic.source.clone())
        }))?;
        if rendered.is_paused { output.flush() } else { Ok(()) }
    };
    let options = args.rules.get();
    let mut batches = batches(&sources, options);
    let claim = |_: &mut Replayer, _| {
        let batch = batches.next()?;
        let next = match batch {
            RecordBatch { is_last: true, .. } => Next::Nothing,
            RecordBatch { is_paused: true, .. } => Next::MoreAfterDelivery,
            _ => Next::More,
        };
        Some((batch, next))
    };
    let mut printed = Ok(());
    let _ = ordered::run(
        &args.threads.get(),
        &ScratchPool::new(|| Replayer::new(options)),
        claim,
        |replayer, batch, results| _ = results.send(replay(replayer, &batch, &sources, args), 0),
        &mut until_error(&mut printed, print),
    );
    // Whoever reads the suite takes `0 0` for proof that nothing is missing.
    let closing = if args.to.is_some() && !tally.is_cut { "0 0\n" } else { "" };
    let printed =
        printed.and_then(|()| output.write_all(closing.as_bytes())).and_then(|()| output.flush());
    let exit = if tally.games[INVALID] > 0 { Exit::FAULT } else { Exit::SUCCESS };
    if printed.is_err() {
        return Ok(exit.max(Exit::of(printed)));
    }

    let kinds: Vec<_> = tally
        .games
        .iter()
        .zip(RESULT_NAMES)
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
    args: &ReplayArgs,
) -> RenderedGames {
    let text = Vec::with_capacity(ROW_BYTES * batch.games().size_hint().0);
    let mut rendered =
        RenderedGames { text, is_paused: batch.is_paused, ..RenderedGames::default() };
    // The file's name as the format writes it.
    let mut name = (usize::MAX, String::new());
    for (GameId { source, number }, record) in batch.games() {
        let file = &sources[source];
        let place = |diagnostic: &Diagnostic| {
            diagnostic.clone().within(file).labelled(Label::Case("game", number))
        };
        let (game, line) = match record {
            Ok(record) => (replayer.replay(record, None), Some(record.origin.line + 1)),
            Err(error) => (replayer.unreadable(error.clone()), None),
        };
        rendered.tally.games[game.kind()] += 1;
        rendered.tally.moves += game.moves as u64;
        let error = game.error.as_deref().map(place);
        rendered.tally.is_cut |= line.is_none()
            || error.as_ref().is_some_and(|error| matches!(error.cause, Cause::CutShort));
        if name.0 != source {
            name = (
                source,
                if args.format == OutputFormat::Jsonl {
                    file.name().to_string()
                } else {
                    file.to_string()
                },
            );
        }
        let board = replayer.board();
        match (args.to, args.format) {
            (None, OutputFormat::Text) => {
                write_row(&mut rendered.text, &game, board, &name.1, number)
            }
            (None, OutputFormat::Jsonl) => {
                let mut row = ReplayRow::new(&game, board, &name.1, number);
                row.line = line;
                row.error = error.as_ref().map(Diagnostic::brief);
                if args.position {
                    row.add_position(&game, board.position());
                }
                json_line(&mut rendered.text, &row);
            }
            (Some(ReplayOutput::Contest), _) => match replayer.to_contest(&game) {
                Ok(dataset) => dataset.write_text(&mut rendered.text),
                Err(reason) => {
                    rendered.tally.left_out += 1;
                    rendered.diagnostics.push(
                        Diagnostic::warning(format!("left out game {number}: {reason}"))
                            .within(file),
                    );
                }
            },
        }
        rendered.diagnostics.extend(game.warning.as_deref().map(place).into_iter().chain(error));
    }
    rendered
}

/// `write!` with padding would cost as much as replaying the game.
fn write_row(text: &mut Vec<u8>, game: &Replayed, board: &RecordBoard, file: &str, number: u64) {
    let start = text.len();
    text.resize(start + HEADING.len() - "game\n".len(), b' ');
    let mut put = |column: usize, field: &str| {
        text[start + column..][..field.len()].copy_from_slice(field.as_bytes())
    };
    let mut digits = itoa::Buffer::new();
    put(0, game.result_name());
    put(12, game.winner_name().unwrap_or("-"));
    for (end, value) in [
        (25, Some(game.moves)),
        (32, game.error.is_none().then(|| board.link_count())),
        (36, Some(game.size[0].into())),
    ] {
        let value = value.map_or("-", |value| digits.format(value));
        put(end - value.len(), value);
    }
    put(36, "x");
    put(37, digits.format(game.size[1]));
    put(41, OWN_LINKS[game.own_links as usize].0);
    let [colon, prospects] = game.prospects(board).map_or([""; 2], |prospects| [": ", prospects]);
    [file, " #", digits.format(number), colon, prospects, "\n"]
        .iter()
        .for_each(|part| text.extend_from_slice(part.as_bytes()));
}
