//! The messages of residents and services: a letter, the length of the body in four bytes with the
//! big end first, and the body.

/// Adds a message to `stream`.
pub fn put(stream: &mut Vec<u8>, kind: u8, body: &[u8]) {
    stream.push(kind);
    stream.extend((body.len() as u32).to_be_bytes());
    stream.extend(body);
}

/// Removes the first message from `stream`, if all of it has come.
pub fn take(stream: &mut Vec<u8>) -> Option<(u8, Vec<u8>)> {
    let [kind, a, b, c, d, rest @ ..] = &stream[..] else { return None };
    let message = (*kind, rest.get(..u32::from_be_bytes([*a, *b, *c, *d]) as usize)?.to_vec());
    stream.drain(..5 + message.1.len());
    Some(message)
}
