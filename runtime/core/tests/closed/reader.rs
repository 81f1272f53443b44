use hephkit::closed::{Member, Name, Reader, Refused, ValidationError};
use hephkit::{Closed, Code, ErrorCode};

#[derive(Debug, PartialEq, Closed)]
struct Data {
    size: u8,
}

/// Reads `data` out of an open object, after the rest of it.
fn data_of(mut reader: Reader<'_>) -> Result<Data, ValidationError> {
    fn read(reader: &mut Reader<'_>) -> Result<Data, Refused> {
        const MEMBERS: &[Member] = &[Member::required("data"), Member::required("id")];
        let mut object = reader.object(MEMBERS)?;
        let mut start = None;
        while let Some(name) = object.next_open(reader) {
            if name == Name::Declared(0) {
                start = Some(reader.offset());
            }
            reader.skip();
        }
        let _ = object.finish(reader);
        let end = reader.offset();
        reader.seek(start.ok_or(Refused)?);
        let data = reader.read();
        reader.seek(end);
        data
    }
    let data = read(&mut reader);
    reader.finish(data, ErrorCode::Val422.entry())
}

#[test]
fn a_skipped_value_can_be_read_later() {
    assert_eq!(data_of(Reader::new(br#"{"data":{"size":1},"other":[{}],"id":0} "#)), Ok(Data { size: 1 }));
}

#[test]
fn pointers_are_from_the_root_whatever_the_order_of_reading() {
    let error = data_of(Reader::new(br#"{"data":{"size":-1},"id":0,"id":0}"#)).unwrap_err();
    assert_eq!(error.to_string(), "/id appears more than once; /data/size must be an integer from 0 to 255");
}

#[test]
fn a_recorded_fault_fails_the_document_even_if_it_was_ignored() {
    assert_eq!(data_of(Reader::new(br#"{"data":{"size":1}}"#)).unwrap_err().to_string(), "/id is required");
}

#[test]
fn a_refusal_without_a_reason_still_has_a_fault() {
    let error = Reader::new(b"{}").finish::<()>(Err(Refused), ErrorCode::Val422.entry()).unwrap_err();
    assert_eq!(error.to_string(), "the document is not valid");
}

#[test]
fn the_fault_limit_can_be_changed() {
    let error = data_of(Reader::new(br#"{"data":{}}"#).with_fault_limit(1)).unwrap_err();
    assert_eq!(error.to_string(), "/id is required; and more");
}
