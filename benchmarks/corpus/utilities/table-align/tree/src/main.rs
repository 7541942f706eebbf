use std::io::{self, Read};
use std::process::ExitCode;

fn main() -> ExitCode {
    let mut check = false;
    for arg in std::env::args().skip(1) {
        if arg == "--check" {
            check = true;
        } else {
            eprintln!("usage: table-align [--check] < FILE");
            return ExitCode::from(2);
        }
    }
    let mut input = String::new();
    if let Err(error) = io::stdin().read_to_string(&mut input) {
        eprintln!("table-align: {error}");
        return ExitCode::from(2);
    }
    let output = table_align::format_document(&input);
    if check {
        return ExitCode::from(u8::from(output != input));
    }
    print!("{output}");
    ExitCode::SUCCESS
}
