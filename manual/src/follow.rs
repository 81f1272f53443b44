//! `follow PAGE [FROM TO]...` follows a page in the working directory, for the scripts in `.ci/checks`.

use std::env;

fn main() {
    let arguments = Vec::from_iter(env::args().skip(1));
    let (page, replacements) = arguments.split_first().expect("usage: follow PAGE [FROM TO]...");
    let session = manual::Session::of(page);
    let session = replacements.chunks(2).fold(session, |session, pair| session.replace(&pair[0], &pair[1]));
    session.follow(".", env::current_exe().unwrap());
}
