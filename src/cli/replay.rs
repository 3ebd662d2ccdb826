use std::io::Write;
use std::path::PathBuf;

use clap::ValueEnum;
use serde::Serialize;

use super::console::{Exit, Failure, Output, json_line, note};
use super::options::{
    FolderOption, InputFormat, OWN_LINKS, OutputFormat, RulesOptions, ThreadsOption, name_of,
};
use crate::diagnostic::{Diagnostic, Label, counted};
use crate::files::folder::RECORDS;
use crate::files::record_batch::{GameId, RecordBatch, batches};
use crate::files::source::Source;
use crate::game::{Board, Player, Square};
use crate::pipeline::jobs;
use crate::records::board::RecordBoard;

use crate::records::replay::Replayer;
use crate::records::{GameResult, result::Replayed};

const HEADING: &str = "result      winner  moves  links  size   own links  game\n";

const EXAMPLES: &str = "\
Examples:
  twixt replay archive/
  twixt replay --own-links block --format jsonl games.tsgf.gz
  echo 'f4 swap e5 resign' | twixt replay
  twixt replay --from openspiel --size 8 --format jsonl --position actions.txt
twixt replay --to contest games.txt | twixt judge";

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    /// A suite for `twixt judge`
    Contest,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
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
    /// Add the pegs and the links to each JSON object
    #[arg(long)]
    position: bool,
    /// Print the games themselves, converted, in place of their results
    #[arg(long, value_enum, value_name = "FORMAT", conflicts_with = "format")]
    to: Option<Target>,
    #[command(flatten)]
    threads: ThreadsOption,
}

#[derive(Default)]
struct ReplayTotals {
    /// By [`GameResult::kind`].
    games: [u64; GameResult::NAMES.len()],
    moves: u64,
    left_out: u64,
}

/// What a batch of games comes to.
#[derive(Default)]
struct Rendered {
    text: Vec<u8>,
    diagnostics: Vec<Diagnostic>,
    tally: ReplayTotals,
}

pub fn run(args: &ReplayArgs) -> Result<Exit, Failure> {
    if args.rules.from == Some(InputFormat::Suite) {
        return Err(Failure::new("a suite is not a game record; `twixt judge` reads suites"));
    } else if args.position && args.format != OutputFormat::Jsonl {
        return Err(Failure::new("--position needs --format jsonl"));
    }
    let sources = args.folders.sources(&args.paths, RECORDS)?;
    let mut output = Output::new()?;
    let mut tally = ReplayTotals::default();
    if args.format == OutputFormat::Text && args.to.is_none() {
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
    let closing = args.to.map(|_| "0 0\n").unwrap_or_default();
    let printed = jobs::try_map(
        &args.threads.get(),
        replayer,
        batches(&sources, args.rules.record_format()),
        render,
        print,
    )
    .and_then(|()| output.write_all(closing.as_bytes()))
    .and_then(|()| output.flush());
    let exit =
        if tally.games[GameResult::Invalid.kind()] > 0 { Exit::FAULT } else { Exit::SUCCESS };
    if printed.is_err() {
        return Ok(exit.max(Exit::of(printed)));
    }

    let kinds: Vec<_> = tally
        .games
        .iter()
        .zip(GameResult::NAMES)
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
            name = (
                source,
                if args.format == OutputFormat::Jsonl { file.name() } else { file.to_string() },
            );
        }
        match (args.to, args.format) {
            (None, OutputFormat::Text) => {
                write_row(&mut rendered.text, &game, replayer.board(), &name.1, number)
            }
            (None, OutputFormat::Jsonl) => {
                let position = args
                    .position
                    .then(|| PositionJson::of(replayer.board().position(), game.first_joins_sides));
                let row = ReplayRow::of(&game, replayer.board(), &name.1, [number, line]);
                json_line(
                    &mut rendered.text,
                    &ReplayRow { error: error.as_ref().map(Diagnostic::brief), position, ..row },
                );
            }
            (Some(Target::Contest), _) => match replayer.to_contest(&game) {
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
        rendered.diagnostics.extend(game.warning.as_deref().map(place).or(error));
    }
    rendered
}

fn links(game: &Replayed) -> Option<usize> {
    game.error.is_none().then_some(game.links)
}

/// `write!` with padding would cost as much as replaying the game.
fn write_row(text: &mut Vec<u8>, game: &Replayed, board: &RecordBoard, file: &str, number: u64) {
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
    let [colon, prospects] = game.prospects(board).map_or([""; 2], |prospects| [": ", prospects]);
    [file, " #", digits.format(number), colon, prospects, "\n"]
        .iter()
        .for_each(|part| text.extend_from_slice(part.as_bytes()));
}

#[derive(Serialize)]
struct ReplayRow<'a> {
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
    can_connect: &'static [&'static str],
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<PositionJson>,
}

impl<'a> ReplayRow<'a> {
    fn of(game: &Replayed, board: &RecordBoard, file: &'a str, [number, line]: [u64; 2]) -> Self {
        let Replayed { outcome, moves, size: [width, height], .. } = *game;
        let can_connect: &[_] = match board.can_connect() {
            _ if outcome == GameResult::Invalid => &[],
            [true, true] => &["first", "second"],
            [true, false] => &["first"],
            [false, true] => &["second"],
            [false, false] => &[],
        };
        Self {
            file,
            game: number,
            result: outcome.name(),
            winner: outcome.winner(),
            moves,
            links: links(game),
            width,
            height,
            own_links: name_of(&OWN_LINKS, game.own_links),
            line: (line > 0).then_some(line),
            error: None,
            can_connect,
            position: None,
        }
    }
}

#[derive(Serialize)]
struct PositionJson {
    first_joins: &'static str,
    first: Pieces,
    second: Pieces,
}

#[derive(Serialize)]
struct Pieces {
    pegs: Vec<String>,
    links: Vec<[String; 2]>,
}

impl PositionJson {
    fn of(board: &Board, first_joins_sides: bool) -> Self {
        let name = |hole| Square::of(hole, first_joins_sides).to_string();
        let [first, second] = [Player::Black, Player::White].map(|player| {
            let pegs = board.moves().iter().filter(|&&hole| board.peg(hole) == Some(player));
            let links = board.links().filter(|link| board.peg(link.ends()[0]) == Some(player));
            Pieces {
                pegs: pegs.copied().map(name).collect(),
                links: links.map(|link| link.ends().map(name)).collect(),
            }
        });
        Self { first_joins: if first_joins_sides { "columns" } else { "rows" }, first, second }
    }
}
