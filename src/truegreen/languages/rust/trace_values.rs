// Writes a value of any type as text that is the same in every run. It follows trace_runtime.rs in the same module.
//
// Stable Rust has no specialisation. But a method whose bounds do not hold is passed over for the one behind `Deref`,
// so `Best` has the methods for the types that we know most about, then `Next` and `Third`, and `Last` those for any type.
use self::std::fmt::Debug;

const LONGEST: usize = 300;
const MOST_WRITTEN: usize = 4000; // this also ends the text of a value that contains itself

pub struct Best<'a, T: 'a>(Next<'a, T>);
pub struct Next<'a, T: 'a>(Third<'a, T>);
pub struct Third<'a, T: 'a>(Last<'a, T>);
pub struct Last<'a, T: 'a>(Option<&'a T>);

// None stands for the value that a function which panicked did not return.
pub fn of_any<T>(value: Option<&T>) -> Best<'_, T> {
    Best(Next(Third(Last(value))))
}

pub fn of<T>(value: &T) -> Best<'_, T> {
    of_any(Some(value))
}

impl<'a, T> std::ops::Deref for Best<'a, T> {
    type Target = Next<'a, T>;
    fn deref(&self) -> &Next<'a, T> {
        &self.0
    }
}

impl<'a, T> std::ops::Deref for Next<'a, T> {
    type Target = Third<'a, T>;
    fn deref(&self) -> &Third<'a, T> {
        &self.0
    }
}

impl<'a, T> std::ops::Deref for Third<'a, T> {
    type Target = Last<'a, T>;
    fn deref(&self) -> &Last<'a, T> {
        &self.0
    }
}

impl<'a, T: Debug, E: Debug> Best<'a, Result<T, E>> {
    pub fn answer(&self) -> (bool, String) {
        match self.value() {
            Some(&Err(ref error)) => (true, std::format!("Err: {}", debug_text(error))),
            _ => (false, self.text()),
        }
    }
}

impl<'a, T, E> Next<'a, Result<T, E>> {
    pub fn answer(&self) -> (bool, String) {
        let raised = self.value().map_or(false, Result::is_err);
        (raised, if raised { "Err: _" } else { "Ok(_)" }.to_string())
    }
}

impl<'a, T: Debug> Best<'a, T> {
    pub fn text(&self) -> String {
        self.value().map(debug_text).unwrap_or_default()
    }
}

impl<'a, T> Last<'a, T> {
    fn value(&self) -> Option<&'a T> {
        self.0
    }

    pub fn text(&self) -> String {
        std::format!("<{}>", std::any::type_name::<T>())
    }

    pub fn answer(&self) -> (bool, String) {
        (false, String::new())
    }
}

// The `answer` of a Result, or else the `text` of the value.
pub fn either<F: FnOnce() -> String>(answer: (bool, String), text: F) -> (bool, String) {
    if answer.1.is_empty() { (false, text()) } else { answer }
}

struct Bounded(String);

impl std::fmt::Write for Bounded {
    fn write_str(&mut self, piece: &str) -> std::fmt::Result {
        self.0.extend(piece.chars().take(MOST_WRITTEN));
        if self.0.len() < MOST_WRITTEN { Ok(()) } else { Err(std::fmt::Error) }
    }
}

fn debug_text<T: Debug>(value: &T) -> String {
    let mut text = Bounded(String::new());
    let _ = std::fmt::write(&mut text, std::format_args!("{:?}", value));
    in_order(&mut text.0.chars()).join(", ")
}

// The items up to the closing bracket, with those of each map and set in them sorted, and without addresses.
fn in_order(letters: &mut std::str::Chars<'_>) -> Vec<String> {
    let (mut items, mut item) = (Vec::new(), String::new());
    while let Some(letter) = letters.next() {
        match letter {
            ')' | ']' | '}' => break,
            ',' => items.push(std::mem::replace(&mut item, String::new())),
            ' ' if item.is_empty() && !items.is_empty() => {}
            '(' | '[' | '{' => {
                let is_map = letter == '{' && !letters.as_str().starts_with(' '); // a struct has a space there
                let mut inner = in_order(letters);
                if is_map {
                    inner.sort();
                }
                let closing = match letter { '(' => ')', '[' => ']', _ => '}' };
                item += &std::format!("{}{}{}", letter, inner.join(", "), closing);
            }
            '"' | '\'' => {
                item.push(letter);
                while let Some(next) = letters.next() {
                    item.push(next);
                    if next == '\\' {
                        item.extend(letters.next());
                    } else if next == letter {
                        break;
                    }
                }
            }
            'x' if item.ends_with('0') && letters.clone().take_while(char::is_ascii_hexdigit).count() > 8 => {
                *letters = letters.as_str().trim_start_matches(|digit: char| digit.is_ascii_hexdigit()).chars();
                item.push('x');
            }
            _ => item.push(letter),
        }
    }
    items.push(item);
    items
}

fn stable(text: &str) -> String {
    let digest = text.bytes().fold(0u32, |sum, byte| sum.wrapping_mul(16_777_619) ^ u32::from(byte));
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => std::format!("{}... #{:x}", &text[..end], digest),
        None => text.to_string(),
    }
}
