use std::io::{Cursor, Read};
use std::num::NonZero;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use super::console::{self, Exit, Failure, print_styled};
use super::hint::problem_by_layout;
use super::options::records::{InputFormat, RulesOptions};
use crate::common::diagnostic::{Diagnostic, Label, counted};
use crate::common::threads::Threads;
use crate::draw::Scene;
use crate::engine::verdict::Verdict;
use crate::game::{Game, OwnLinks, SwapKind};
use crate::problems::connect;
use crate::problems::connect::reader::game_of;
use crate::records::layout::looks_like_records;
use crate::records::replay::Replayer;
use crate::records::split::{Flow, Splitter, read_start};
use crate::suite::input::Stream;
use crate::suite::input::decode::IgnorePauses;
use crate::suite::pipeline::{Judged, Pipeline, Status};
use crate::tools::files::source::Source;
use crate::tools::files::{Destinations, FileSet, SpooledFile};

const EXAMPLES: &str = "\
Examples:
  twixt show connect.in --game 3
  twixt show big.in --game 71828 --save one.in
  twixt show game.tsgf --move 20 --svg position.svg";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[group(skip)]
pub struct ShowArgs {
    /// A suite, or game records
    #[arg(default_value = "-")]
    path: PathBuf,
    /// Which game of the file, from 1
    #[arg(long, value_name = "K", default_value = "1")]
    game: NonZero<u64>,
    /// Draw the position after this move, from 1 [default: the last]
    #[arg(long = "move", value_name = "K")]
    after_move: Option<NonZero<usize>>,
    /// Write the picture to this file as SVG; `-` prints the SVG in place of the text
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write the dataset to this file, as a suite of its own
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// List every refused link, even in a long game
    #[arg(long)]
    verbose: bool,
    #[command(flatten)]
    rules: RulesOptions,
}

struct Shown {
    scene: Scene,
    is_invalid: bool,
    /// The game as a dataset, or why it is none.
    dataset: Result<Game, &'static str>,
}

pub fn run(args: &ShowArgs) -> Result<Exit, Failure> {
    let source = Source::named(&args.path);
    Destinations::protect_from_stdout([&source])?;
    let (prints_svg, svg_path) = match args.svg.as_deref() {
        Some(path) if path.as_os_str() == "-" => (true, None),
        path => (false, path),
    };
    let mut destinations = Destinations::new([&source]);
    let svg_file = svg_path.map(|path| destinations.create(path)).transpose()?;
    let suite_file = args.save.as_deref().map(|path| destinations.create(path)).transpose()?;
    let Shown { scene, is_invalid, dataset } =
        picture(args, &source).map_err(|fault| Box::new(fault.within(&source)))?;
    if let Some(file) = svg_file {
        FileSet::write_one(file.with(scene.to_svg().as_bytes())?)?;
    }
    if let Some(file) = suite_file {
        let game = dataset.map_err(|reason| {
            Failure::new(format!("the game cannot be saved as a dataset: {reason}"))
        })?;
        let answer = connect::PROBLEM.tools().words.lines(&[(game.answer() == Some(true)).into()]);
        let input = file.with(format!("{game}\n0 0\n").as_bytes())?;
        let answers = SpooledFile::unnamed().with(&answer[..])?;
        FileSet::write_test(input, answers, &mut destinations, true, super::console::report)?;
    }
    let printed = print_styled(&match (prints_svg, args.verbose) {
        (true, _) => scene.to_svg(),
        (false, true) => scene.to_terminal(usize::MAX),
        (false, false) => scene.to_brief_terminal(),
    });
    Ok(if is_invalid { Exit::FAULT } else { Exit::SUCCESS }.max(Exit::of(printed)))
}

fn picture(args: &ShowArgs, source: &Source) -> Result<Shown, Box<Diagnostic>> {
    let mut stream = IgnorePauses(source.text().map_err(Diagnostic::unreadable)?);
    let (sample, flow) = read_start(&mut stream, None);
    let is_record = args
        .rules
        .from
        .map_or_else(|| looks_like_records(&sample), |format| format != InputFormat::Suite);
    let rest = stream.take(if flow.map_err(Diagnostic::unreadable)? != Flow::Ended {
        u64::MAX
    } else {
        0
    });
    let text = Box::new(Cursor::new(sample).chain(rest));
    if is_record { record(args, source, text) } else { dataset(args, source, text) }
}

fn too_few(
    flag: &str,
    wanted: impl std::fmt::Display,
    whole: &str,
    found: u64,
    noun: &str,
) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(format!(
        "{flag} {wanted}, but the {whole} has {}",
        counted(found, noun)
    )))
}

fn not_twixt(text: &[u8]) -> Option<String> {
    let name = problem_by_layout(text).filter(|other| other.name != connect::PROBLEM.name)?.name;
    Some(format!(
        "`show` draws only Twixt, and this looks like {name}, which `twixt judge` can explain"
    ))
}

fn dataset(args: &ShowArgs, source: &Source, text: Stream<'_>) -> Result<Shown, Box<Diagnostic>> {
    let rules = args.rules.get();
    if rules.own_links == Some(OwnLinks::Cross) {
        let message =
            "`--own-links cross` is for records, and this is a suite, in which all links block";
        return Err(Diagnostic::error(message).into());
    } else if rules.size.is_some() || rules.swap != SwapKind::default() {
        console::report(
            &Diagnostic::warning("`--size` and `--swap` mean nothing for a suite").within(source),
        );
    }
    let wanted = args.game.get();
    let pick = |judged: Judged<'_>| {
        let index = usize::try_from((wanted - 1).checked_sub(judged.earlier)?).ok()?;
        judged.verdicts.get(index).map(|&verdict| (game_of(&judged.numbers(index)), verdict))
    };
    let mut found = None;
    let mut datasets = 0;
    let mut fatal = None;
    let mut illegal = None;
    let threads = Threads::new(None);
    // Illegal games before the one wanted do not matter, and that one is drawn even if it is illegal.
    let usual = connect::PROBLEM.pipeline(&threads, Default::default(), Default::default());
    Pipeline { keep_going: true, hint: Arc::new(not_twixt), ..usual }.run_reader(
        text,
        pick,
        |mut report| {
            found = report.output;
            datasets += report.totals.cases;
            fatal = report.diagnostics.pop_if(|_| report.status == Status::Failed);
            for diagnostic in report.diagnostics {
                if !diagnostic.is_error() {
                    console::report(&diagnostic.within(source));
                } else if matches!(diagnostic.label, Some(Label::Move(_, dataset, _)) if dataset == wanted) {
                    illegal = Some(diagnostic);
                }
            }
            if found.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        },
    );
    let (mut game, verdict) = found.ok_or_else(|| {
        fatal.map_or_else(|| too_few("--game", wanted, "suite", datasets, "dataset"), Box::new)
    })?;
    if let Some(moves) = args.after_move {
        if moves.get() > game.moves.len() {
            return Err(too_few("--move", moves, "game", game.moves.len() as u64, "move"));
        }
        game.moves.truncate(moves.get());
    }
    // Moves after the one asked for do not matter, as in a record.
    let is_invalid = verdict == Verdict::Invalid && game.answer().is_none();
    illegal
        .filter(|_| is_invalid)
        .into_iter()
        .for_each(|fault| console::report(&fault.within(source)));
    let scene = Scene::of_game(&game, &format!("{source}, dataset {wanted}"));
    Ok(Shown {
        scene,
        is_invalid,
        dataset: if is_invalid { Err("it is invalid") } else { Ok(game) },
    })
}

fn record(args: &ShowArgs, source: &Source, text: Stream<'_>) -> Result<Shown, Box<Diagnostic>> {
    let wanted = args.game.get();
    let mut splitter = Splitter::new(Ok(text), args.rules.get());
    let missing = |games| too_few("--game", wanted, "file", games, "game");
    for games in 0..wanted - 1 {
        splitter.next_record().ok_or_else(|| missing(games))??;
    }
    let record = splitter.next_record().ok_or_else(|| missing(wanted - 1))??;
    let mut replayer = Replayer::new(args.rules.get());
    let game = replayer.replay(record, args.after_move.map(NonZero::get));
    match (&game.error, args.after_move) {
        (Some(error), _) => console::report(&error.clone().within(source)),
        (None, Some(moves)) if moves.get() > game.moves => {
            return Err(too_few("--move", moves, "game", game.moves as u64, "move"));
        }
        _ => {}
    }
    game.warning.iter().for_each(|warning| console::report(&warning.clone().within(source)));
    let scene = game.scene(replayer.board(), &format!("{source}, game {wanted}"));
    Ok(Shown { scene, is_invalid: game.error.is_some(), dataset: replayer.to_contest(&game) })
}
