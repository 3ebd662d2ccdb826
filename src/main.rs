fn main() -> std::process::ExitCode {
    twixt_judge::run_command()
}
