// Reports and alters the calls of marked functions. It follows trace_runtime.rs in the same module.
use self::std::panic::{catch_unwind, resume_unwind, AssertUnwindSafe};

const MOST_CALLS: usize = 100;
const MOST_ENTRIES: usize = 20_000; // that one thread tells the other modules of, since each costs a file

std::thread_local! {
    static DEPTH: Cell<usize> = Cell::new(0);
    static ENTRIES: Cell<usize> = Cell::new(0);
}

pub struct Call {
    site: usize,
    outer: bool,
    arguments: Option<String>, // None if the call is neither reported nor altered
    entry: Option<String>,     // the file which shows that this thread is inside a marked function
}

pub fn begin<F: FnOnce(&mut Vec<String>)>(site: usize, describe: F) -> Call {
    let outer = DEPTH.with(|depth| depth.replace(depth.get() + 1)) == 0;
    let mut call = Call { site, outer, arguments: None, entry: None };
    if call.outer && SEVERAL_FILES {
        if ENTRIES.with(|entries| entries.replace(entries.get() + 1)) > MOST_ENTRIES {
            return call;
        }
        let path = path_of(&of_thread("inside"));
        call.entry = std::fs::OpenOptions::new().write(true).create_new(true).open(&path).ok().map(|_| path);
        call.outer = call.entry.is_some();
    }
    if with_state(|state| is_wanted(state, &call)) == Some(true) {
        let mut texts = Vec::new();
        described(|| describe(&mut texts));
        call.arguments = Some(stable(&texts.join(", ")));
    }
    call
}

fn is_wanted(state: &mut State, call: &Call) -> bool {
    let altering = !state.alteration.is_empty();
    let calls = state.calls.entry(call.site).or_insert(0);
    if if altering { state.altered_site != Some(call.site) } else { *calls >= MOST_CALLS } {
        return false;
    }
    let mut outer_only = after(&state.plan, "\"outer_only\":[").split(']').next().unwrap_or("").split(',');
    let wanted = call.outer || !outer_only.any(|site| site.parse().ok() == Some(call.site));
    *calls += wanted as usize;
    wanted
}

impl Drop for Call {
    fn drop(&mut self) {
        DEPTH.with(|depth| depth.set(depth.get() - 1));
        if let Some(ref path) = self.entry {
            let _ = std::fs::remove_file(path);
        }
    }
}

impl Call {
    // `look` and `wrong` are written in the marked function, the only place where the traits of R are known.
    pub fn run<R, B, L, W>(self, body: B, look: L, wrong: W) -> R
    where
        B: FnOnce() -> R,
        L: Fn(&R) -> (bool, String),
        W: Fn(Option<&R>) -> Ways<R>,
    {
        let arguments = match self.arguments {
            Some(ref text) => quoted(text),
            None => return body(),
        };
        let mut result = catch_unwind(AssertUnwindSafe(body));
        let ways = wrong(result.as_ref().ok());
        let (alteration, listed) =
            with_state(|state| (state.alteration.clone(), state.plan.contains("\"list_wrong_answers\":true")))
                .unwrap_or_default();
        if alteration.is_empty() {
            let (raised, value) = shown(&result, &look);
            let answers = if listed && self.outer { wrong_answers(&mut result, ways, !0) } else { Vec::new() };
            let texts: Vec<String> = answers.iter().map(|answer| quoted(&stable(answer))).collect();
            let fields = std::format!(
                ",\"site\":{},\"outer\":{},\"arguments\":{},\"raised\":{},\"value\":{},\"wrong\":[{}]",
                self.site, self.outer, arguments, raised, value, texts.join(",")
            );
            with_state(|state| state.report("call", &fields));
        } else if after(&alteration, "\"arguments\":").starts_with(&arguments) {
            let position = number_after(&alteration, "\"answer\":").unwrap_or(std::usize::MAX);
            wrong_answers(&mut result, ways, position);
        }
        result.unwrap_or_else(|panic| resume_unwind(panic))
    }
}

// Whether the answer is an error or a panic, and its text as JSON.
fn shown<R, L: Fn(&R) -> (bool, String)>(answer: &std::thread::Result<R>, look: &L) -> (bool, String) {
    let (raised, text) = match *answer {
        Ok(ref value) => described(|| look(value)).unwrap_or_default(),
        Err(ref panic) => {
            let message = panic.downcast_ref::<String>().map(|text| &text[..]).or(panic.downcast_ref::<&str>().cloned());
            (true, std::format!("panic: {}", message.unwrap_or("")))
        }
    };
    (raised, quoted(&stable(&text)))
}

// Runs `action` without tracing the `Debug` code that it calls. None if that panics.
fn described<R, F: FnOnce() -> R>(action: F) -> Option<R> {
    let was = DESCRIBING.with(|describing| describing.replace(true));
    let result = catch_unwind(AssertUnwindSafe(action));
    DESCRIBING.with(|describing| describing.set(was));
    result.ok()
}
