// The wrong answers that a call can be made to give. It follows trace_values.rs in the same module.
//
// A value has wrong answers only if each of its parts can be changed. A shorter list would make a test that looks at
// one part seem as strong as a test that looks at all.
//
// Each file has its own copy of this module, so the project's types take part through two traits of the standard
// library, which `own_types.py` implements for them: `ShrAssign<Turn>` alters, and `Product<Sample>` samples.
pub use self::std::iter::{Iterator, Product};
pub use self::std::ops::ShrAssign;

const MOST_ITEMS: usize = 6; // of a list or map, that are changed one by one
const MOST_ANSWERS: usize = 100; // for one call, since each takes a start of the runner

// The text of each answer so far, the position of the one to give, the part being visited, and whether all were known.
pub type Answers = (Vec<String>, usize, String, bool);
pub type Turn<'a, How> = (&'a mut Answers, [How; 0]);
pub type Sample<How> = (Answers, [How; 0]);

// `How` follows the shape of the type, and only keeps the implementations from overlapping.
pub trait Wrong<How>: Sized {
    fn alter(&mut self, answers: &mut Answers);
    fn sample() -> Self; // unwinds if there is none
}

pub struct Ways<T> {
    alter: fn(&mut T, &mut Answers),
    pub sample: fn() -> T,
}

pub trait Alterable<How, T> {
    fn ways(&self) -> Ways<T>;
}

impl<'a, H, T: Wrong<H>> Alterable<H, T> for Best<'a, T> {
    fn ways(&self) -> Ways<T> {
        Ways { alter: T::alter, sample: T::sample }
    }
}

impl<'a, H, T: Wrong<H>, E> Alterable<H, Result<T, E>> for Next<'a, Result<T, E>> {
    fn ways(&self) -> Ways<Result<T, E>> {
        let alter = |result: &mut Result<T, E>, answers: &mut Answers| match *result {
            Ok(ref mut value) => value.alter(answers),
            Err(_) => answers.3 = false,
        };
        Ways { alter, sample: || Ok(T::sample()) }
    }
}

impl<'a, H, T, E: Wrong<H>> Alterable<H, Result<T, E>> for Third<'a, Result<T, E>> {
    fn ways(&self) -> Ways<Result<T, E>> {
        let alter = |result: &mut Result<T, E>, answers: &mut Answers| match *result {
            Ok(_) => answers.3 = false,
            Err(ref mut error) => error.alter(answers),
        };
        Ways { alter, sample: no_sample }
    }
}

impl<'a, T> Last<'a, T> {
    pub fn ways(&self) -> Ways<T> {
        Ways { alter: |_, answers| answers.3 = false, sample: no_sample }
    }
}

pub fn of_type<'a, T>() -> Best<'a, T> {
    of_any(None)
}

fn no_sample<T>() -> T {
    resume_unwind(Box::new(()))
}

// Lists the wrong answers for a result, and turns it into the one at `position`, if there is one.
fn wrong_answers<R>(result: &mut std::thread::Result<R>, ways: Ways<R>, position: usize) -> Vec<String> {
    let mut answers = (Vec::new(), position, String::new(), true);
    let finished = described(|| match *result {
        Ok(ref mut value) => (ways.alter)(value, &mut answers),
        Err(_) => {
            let value = (ways.sample)();
            offer(&mut answers, "no panic", || *result = Ok(value));
            offer(&mut answers, "panic: wrong", || *result = Err(Box::new("wrong")));
        }
    });
    if finished.is_some() && answers.3 && answers.0.len() <= MOST_ANSWERS { answers.0 } else { Vec::new() }
}

fn offer<F: FnOnce()>(answers: &mut Answers, text: &str, give: F) {
    if answers.0.len() == answers.1 {
        give();
    }
    let at = if answers.2.is_empty() { "" } else { " at " };
    let text = std::format!("{}{}{}", text, at, answers.2);
    answers.0.push(text);
}

fn offer_sample<T, M: FnOnce() -> T, F: FnOnce(T)>(answers: &mut Answers, text: &str, make: M, give: F) {
    if let Some(sample) = described(make) {
        offer(answers, text, || give(sample));
    }
}

fn inside<F: FnOnce(&mut Answers)>(answers: &mut Answers, step: &str, visit: F) {
    let length = answers.2.len();
    answers.2.push_str(step);
    visit(answers);
    answers.2.truncate(length);
}

pub fn field<T>(answers: &mut Answers, step: &str, ways: Ways<T>, value: &mut T) {
    inside(answers, step, |answers| (ways.alter)(value, answers));
}

pub fn variant<T, M: FnOnce() -> T>(answers: &mut Answers, name: &str, value: &mut T, make: M) {
    if let Some(other) = described(make).filter(|other| std::mem::discriminant(other) != std::mem::discriminant(value)) {
        offer(answers, name, || *value = other);
    }
}

impl<H, T: for<'a> ShrAssign<Turn<'a, H>> + Product<Sample<H>>> Wrong<[H; 0]> for T {
    fn alter(&mut self, answers: &mut Answers) {
        *self >>= (answers, []);
    }
    fn sample() -> T {
        std::iter::empty::<Sample<H>>().product()
    }
}

macro_rules! scalars {
    ($($kind:ty),*: $sample:expr, $wrong:expr) => {$(
        impl Wrong<()> for $kind {
            fn alter(&mut self, answers: &mut Answers) {
                let wrong: fn(&$kind) -> Vec<$kind> = $wrong;
                let others: Vec<$kind> = wrong(self).into_iter().filter(|other| other != self).collect();
                for other in others {
                    offer(answers, &debug_text(&other), || *self = other);
                }
            }
            fn sample() -> $kind {
                $sample
            }
        }
    )*};
}

scalars!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize: 0, |n| {
    std::vec![n.wrapping_add(1), n.wrapping_sub(1), n.wrapping_add(10).wrapping_mul(101)]
});
scalars!(f32, f64: 0.0, |n| std::vec![n + 1e-9, n + 1e-4, n + 1.0, n - 1.0, n * 1000.0 + 1000.0]);
scalars!(bool: false, |value| std::vec![!*value]);
scalars!(char: 'x', |_| std::vec!['x', '?']);
scalars!((): (), |_| Vec::new());
scalars!(String: String::new(), |text| other_texts(text));

fn other_texts(text: &str) -> Vec<String> {
    let others = std::vec![std::format!("{}x", text), std::format!("x{}", text), text.to_uppercase(), "wrong".into()];
    others.into_iter().filter(|other| other != text).collect()
}

impl<'a> Wrong<()> for &'a str {
    fn alter(&mut self, answers: &mut Answers) {
        for other in other_texts(self) {
            offer(answers, &debug_text(&other), || *self = Box::leak(other.into_boxed_str()));
        }
    }
    fn sample() -> &'a str {
        ""
    }
}

impl<H, T: Wrong<H>> Wrong<(H,)> for Box<T> {
    fn alter(&mut self, answers: &mut Answers) {
        T::alter(self, answers);
    }
    fn sample() -> Self {
        no_sample() // the type may contain itself
    }
}

impl<H, T: Wrong<H>> Wrong<(H,)> for Option<T> {
    fn alter(&mut self, answers: &mut Answers) {
        if let Some(ref mut value) = *self {
            value.alter(answers);
            offer(answers, "None", || *self = None);
        } else {
            offer_sample(answers, "Some(..)", T::sample, |value| *self = Some(value));
        }
    }
    fn sample() -> Self {
        None
    }
}

impl<G, H, T: Wrong<G>, E: Wrong<H>> Wrong<(G, H)> for Result<T, E> {
    fn alter(&mut self, answers: &mut Answers) {
        match *self {
            Ok(ref mut value) => value.alter(answers),
            Err(ref mut error) => error.alter(answers),
        }
        if self.is_ok() {
            offer_sample(answers, "Err(..)", E::sample, |error| *self = Err(error));
        } else {
            offer_sample(answers, "Ok(..)", T::sample, |value| *self = Ok(value));
        }
    }
    fn sample() -> Self {
        Ok(T::sample())
    }
}

impl<H, T: Wrong<H>> Wrong<(H,)> for Vec<T> {
    fn alter(&mut self, answers: &mut Answers) {
        let length = self.len();
        for (at, item) in self.iter_mut().enumerate().filter(|&(at, _)| at < MOST_ITEMS - 1 || at + 1 == length) {
            inside(answers, &std::format!("[{}]", at), |answers| item.alter(answers));
        }
        offer_sample(answers, "an item more", T::sample, |item| self.push(item));
        if length > 0 {
            offer(answers, "an item fewer", || self.truncate(length - 1));
        }
        if length > 1 {
            offer(answers, "the opposite order", || self.reverse());
        }
    }
    fn sample() -> Self {
        Vec::new()
    }
}

macro_rules! map {
    ($kind:ty, $($key:tt)*) => {
        impl<G, H, K: Wrong<G> + Clone + Debug + $($key)*, V: Wrong<H>> Wrong<(G, H)> for $kind {
            fn alter(&mut self, answers: &mut Answers) {
                let mut keys: Vec<K> = self.keys().cloned().collect();
                keys.sort_by_key(debug_text);
                for key in keys.iter().take(MOST_ITEMS) {
                    inside(answers, &std::format!("[{}]", debug_text(key)), |answers| {
                        self.get_mut(key).into_iter().for_each(|value| value.alter(answers));
                        offer(answers, "no entry", || drop(self.remove(key)));
                    });
                }
                offer_sample(answers, "an entry more", || (K::sample(), V::sample()), |one| self.extend(Some(one)));
            }
            fn sample() -> Self {
                Self::new()
            }
        }
    };
}

map!(HashMap<K, V>, Eq + std::hash::Hash);
map!(std::collections::BTreeMap<K, V>, Ord);

macro_rules! tuple {
    ($($kind:ident $how:ident $at:tt),*) => {
        impl<$($how, $kind: Wrong<$how>),*> Wrong<($($how),*)> for ($($kind),*) {
            fn alter(&mut self, answers: &mut Answers) {
                $(inside(answers, &std::format!(".{}", $at), |answers| self.$at.alter(answers));)*
            }
            fn sample() -> Self {
                ($($kind::sample()),*)
            }
        }
    };
}

tuple!(A G 0, B H 1);
tuple!(A G 0, B H 1, C I 2);
