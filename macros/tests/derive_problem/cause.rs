use std::error::Error;
use std::io;
use std::rc::Rc;

use hephkit::{ErrorCode, Problem};

use crate::body;

fn secret() -> io::Error {
    io::Error::other("/etc/secret")
}

/// The text of the cause, once it is seen to have left no mark on the body.
fn cause(error: impl Into<Problem>) -> Option<String> {
    let problem = error.into();
    assert_eq!(body(problem.clone()), body(ErrorCode::Gen500));
    problem.source().map(ToString::to_string)
}

#[derive(Problem)]
enum Alone {
    #[problem(code = ErrorCode::Gen500)]
    Disk(u8, io::Error),
    #[problem(code = ErrorCode::Gen500)]
    Boxed(Box<dyn Error + Send + Sync>),
    #[problem(code = ErrorCode::Gen500)]
    Local(Rc<u8>, Box<NotSend>),
    #[problem(code = ErrorCode::Gen500)]
    Text(String),
    #[problem(code = ErrorCode::Gen500)]
    Marked(io::Error, #[problem(cause)] String),
}

#[derive(Debug, thiserror::Error)]
#[error("local {0}")]
struct NotSend(Rc<u8>);

#[derive(Debug, thiserror::Error, Problem)]
enum Beside {
    #[error("cannot save invoice {number}")]
    #[problem(code = ErrorCode::Gen500)]
    Save { number: u64, source: io::Error },
    #[error(transparent)]
    #[problem(transparent)]
    Kit(#[from] Problem),
}

#[derive(Debug, thiserror::Error, Problem)]
#[error("no {0}")]
#[problem(code = ErrorCode::Gen500)]
struct Borrowing<'a>(&'a str, #[source] io::Error);

#[derive(Problem)]
#[problem(code = ErrorCode::Gen500)]
struct Generic<E: Error>(E);

#[test]
fn the_first_field_that_is_an_error_is_the_cause() {
    assert!(Problem::from(Alone::Disk(1, secret())).source().unwrap().is::<io::Error>());
    assert_eq!(cause(Alone::Disk(1, secret())).unwrap(), "/etc/secret");
    assert_eq!(cause(Alone::Boxed(secret().into())).unwrap(), "/etc/secret");
    assert_eq!(cause(Alone::Local(Rc::new(0), Box::new(NotSend(Rc::new(1))))).unwrap(), "local 1");
    assert_eq!(cause(Generic(secret())).unwrap(), "/etc/secret");
}

#[test]
fn text_is_a_cause_only_when_marked() {
    assert_eq!(cause(Alone::Text("ada@example.com".into())), None);
    assert_eq!(cause(Alone::Marked(secret(), "the reason".into())).unwrap(), "the reason");
}

#[test]
fn beside_thiserror_the_whole_error_is_the_cause() {
    assert_eq!(cause(Beside::Save { number: 7, source: secret() }).unwrap(), "cannot save invoice 7");
    assert_eq!(cause(Beside::from(Problem::new(ErrorCode::Gen500))), None);
    assert_eq!(cause(Borrowing(&String::from("file"), secret())).unwrap(), "no file: /etc/secret");
}

#[test]
fn a_boxed_error_that_cannot_leave_its_thread_is_kept_as_text() {
    #[derive(Problem)]
    enum Failure<'a> {
        #[problem(code = ErrorCode::Gen500)]
        Local(Box<dyn Error>),
        #[problem(code = ErrorCode::Gen500)]
        Borrowing(Box<dyn Error + Send + Sync + 'a>),
    }

    for failure in [Failure::Local("disk full".into()), Failure::Borrowing("disk full".into())] {
        assert_eq!(cause(failure).unwrap(), "disk full");
    }
}
