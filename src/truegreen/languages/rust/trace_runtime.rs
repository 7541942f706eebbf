// What the markers in Rust source call; see `languages/markers.py`.
//
// Each marked file gets this code as a private module, so no manifest or crate root changes. It must compile in every
// edition, under `no_std`, and with no `unsafe`. The modules share what they must through files in FOLDER.
extern crate std;
use self::std::cell::{Cell, RefCell};
use self::std::collections::{HashMap, HashSet};
use self::std::io::Write as _;
use self::std::prelude::v1::*;
use self::std::time::{Duration, Instant};

const MOST_FORCED: usize = 1_000_000; // so that a loop which is forced to go on cannot use up the memory

struct State {
    plan: String,
    alteration: String, // the plan from its `always` on; empty if there is none
    altered_site: Option<usize>,
    test: String, // as JSON
    test_read: Option<Instant>,
    seen: HashSet<(usize, bool)>,
    calls: HashMap<usize, usize>,
    forced: usize,
}

std::thread_local! {
    static STATE: RefCell<State> = RefCell::new(State::new());
    static DESCRIBING: Cell<bool> = Cell::new(false);
}

impl State {
    fn new() -> State {
        let plan = read("plan.json").unwrap_or_default();
        let alteration = after(&plan, "\"always\":{").to_string();
        let altered_site = number_after(&alteration, "\"site\":");
        let (seen, calls) = (HashSet::new(), HashMap::new());
        State { plan, alteration, altered_site, test: String::new(), test_read: None, seen, calls, forced: 0 }
    }

    // A test has a thread of its own. Any other thread or process belongs to the test that started last.
    fn follow_test(&mut self) {
        if self.test_read.map_or(true, |when| when.elapsed() > Duration::from_millis(1)) {
            let marked = read(&of_thread("test")).or_else(|| read("test"));
            let unmarked = if marked.is_none() { test_of_thread() } else { None };
            let is_unmarked = unmarked.is_some();
            let test = marked.or(unmarked).unwrap_or_else(|| "null".to_string());
            if test != self.test {
                self.seen.clear();
                self.calls.clear();
                self.test = test;
                if is_unmarked {
                    self.report("test", "");
                }
            }
            self.test_read = Some(Instant::now());
        }
    }

    fn report(&self, event: &str, fields: &str) {
        let path = path_of(&std::format!("rust-{}.jsonl", std::process::id()));
        let line = std::format!("{{\"event\":\"{}\",\"test\":{}{}}}\n", event, self.test, fields);
        if self.alteration.is_empty() {
            let file = std::fs::OpenOptions::new().create(true).append(true).open(path);
            let _ = file.and_then(|mut file| file.write_all(line.as_bytes()));
        }
    }
}

// A test that a macro declares has no marker, but the runner gives its name to its thread.
fn test_of_thread() -> Option<String> {
    let thread = std::thread::current();
    let parts: Vec<String> = thread.name().filter(|name| *name != "main")?.split("::").map(quoted).collect();
    Some(std::format!("{{\"path\":\"\",\"name\":[{}]}}", parts.join(",")))
}

// Gives None while a value is being described, or the thread is ending.
fn with_state<R, F: FnOnce(&mut State) -> R>(action: F) -> Option<R> {
    if DESCRIBING.with(Cell::get) {
        return None;
    }
    let result = STATE.try_with(|state| {
        let mut state = state.try_borrow_mut().ok()?;
        state.follow_test();
        Some(action(&mut state))
    });
    result.ok()?
}

pub fn hit(site: usize) {
    with_state(|state| {
        if state.seen.insert((site, true)) {
            state.report("hit", &std::format!(",\"site\":{}", site));
        }
    });
}

pub fn condition(site: usize, holds: bool) -> bool {
    let value = with_state(|state| {
        if state.altered_site == Some(site) {
            state.forced += 1;
            std::assert!(state.forced < MOST_FORCED, "the forced condition never ends its loop");
            return after(&state.alteration, "\"force\":").starts_with("true");
        }
        if state.seen.insert((site, holds)) {
            state.report("condition", &std::format!(",\"site\":{},\"holds\":{}", site, holds));
        }
        holds
    });
    value.unwrap_or(holds)
}

// Lives as long as its test runs.
pub struct Test(String);

// `name` is the test's path inside its file. The thread's name adds the rows that a macro such as rstest makes.
pub fn test(path: &str, name: &str) -> Test {
    let thread = std::format!("::{}", std::thread::current().name().unwrap_or(""));
    let whole = std::format!("::{}", name);
    let from = if thread.ends_with(&whole) { None } else { thread.rfind(&std::format!("{}::", whole)) };
    let parts: Vec<String> = from.map_or(name, |at| &thread[at + 2..]).split("::").map(quoted).collect();
    let test = std::format!("{{\"path\":{},\"name\":[{}]}}", quoted(path), parts.join(","));
    let own = path_of(&of_thread("test"));
    let _ = std::fs::write(&own, &test).and_then(|()| std::fs::rename(&own, path_of("test")));
    let _ = std::fs::write(&own, &test);
    with_state(|state| state.test_read = None);
    with_state(|state| state.report("test", ""));
    Test(own)
}

impl Drop for Test {
    fn drop(&mut self) {
        let _ = (std::fs::remove_file(&self.0), std::fs::remove_file(path_of("test")));
    }
}

fn path_of(name: &str) -> String {
    std::format!("{}/{}", FOLDER, name)
}

fn of_thread(name: &str) -> String {
    std::format!("{}-{}-{:?}", name, std::process::id(), std::thread::current().id())
}

fn read(name: &str) -> Option<String> {
    std::fs::read_to_string(path_of(name)).ok()
}

// A key with its quotes cannot occur inside a JSON string, so this is enough to read the plan.
fn after<'a>(json: &'a str, key: &str) -> &'a str {
    json.find(key).map_or("", |at| &json[at + key.len()..])
}

fn number_after(json: &str, key: &str) -> Option<usize> {
    after(json, key).split(|letter: char| !letter.is_ascii_digit()).next()?.parse().ok()
}

fn quoted(text: &str) -> String {
    std::format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace(char::is_control, " "))
}
