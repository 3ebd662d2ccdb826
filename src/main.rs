fn main() -> std::process::ExitCode {
    twixt_judge::cli::main()
}
