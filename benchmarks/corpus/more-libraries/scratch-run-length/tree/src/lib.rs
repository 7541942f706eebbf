/// Run-length encodes `text`.
pub fn encode(_text: &str) -> String {
    unimplemented!()
}
