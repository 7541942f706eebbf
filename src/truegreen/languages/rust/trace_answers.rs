// The wrong answers that a call can be made to give. It follows trace_values.rs in the same module.
//
// A value has wrong answers only if each of its parts can be changed. A shorter list would make a test that looks at
// one part seem as strong as a test that looks at all.
const MOST_ITEMS: usize = 6; // of a list, that are changed one by one

pub trait Wrong: Sized {
    fn wrong(&self) -> Vec<Self>;
    fn sample() -> Self;
}

impl<'a, T: Wrong> Best<'a, T> {
    pub fn wrong(&self) -> Vec<T> {
        self.value().map_or_else(|| std::vec![T::sample()], T::wrong)
    }
}

impl<'a, T: Wrong, E> Next<'a, Result<T, E>> {
    pub fn wrong(&self) -> Vec<Result<T, E>> {
        self.value().and_then(|result| result.as_ref().ok()).into_iter().flat_map(T::wrong).map(Ok).collect()
    }
}

impl<'a, T> Last<'a, T> {
    pub fn wrong(&self) -> Vec<T> {
        Vec::new()
    }
}

macro_rules! scalars {
    ($($kind:ty),*: $sample:expr, $wrong:expr) => {$(
        impl Wrong for $kind {
            fn wrong(&self) -> Vec<$kind> {
                let wrong: fn(&$kind) -> Vec<$kind> = $wrong;
                wrong(self).into_iter().filter(|other| other != self).collect()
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
scalars!(String: String::new(), |text| {
    std::vec![std::format!("{}x", text), std::format!("x{}", text), text.to_uppercase(), "wrong".to_string()]
});

impl<'a> Wrong for &'a str {
    fn wrong(&self) -> Vec<&'a str> {
        self.to_string().wrong().into_iter().map(|text| &*Box::leak(text.into_boxed_str())).collect()
    }
    fn sample() -> &'a str {
        ""
    }
}

impl<T: Wrong> Wrong for Option<T> {
    fn wrong(&self) -> Vec<Self> {
        match *self {
            Some(ref value) => value.wrong().into_iter().map(Some).chain(Some(None)).collect(),
            None => std::vec![Some(T::sample())],
        }
    }
    fn sample() -> Self {
        None
    }
}

impl<T: Wrong, E: Wrong> Wrong for Result<T, E> {
    fn wrong(&self) -> Vec<Self> {
        match *self {
            Ok(ref value) => value.wrong().into_iter().map(Ok).chain(Some(Err(E::sample()))).collect(),
            Err(ref error) => error.wrong().into_iter().map(Err).chain(Some(Self::sample())).collect(),
        }
    }
    fn sample() -> Self {
        Ok(T::sample())
    }
}

impl<T: Wrong + Clone> Wrong for Vec<T> {
    fn wrong(&self) -> Vec<Self> {
        let mut answers = std::vec![self.iter().cloned().chain(Some(T::sample())).collect::<Vec<T>>()];
        answers.extend(self.split_last().map(|(_, rest)| rest.to_vec()));
        for at in (0..self.len()).filter(|at| *at < MOST_ITEMS - 1 || at + 1 == self.len()) {
            for item in self[at].wrong() {
                answers.push([&self[..at], &[item], &self[at + 1..]].concat());
            }
        }
        answers
    }
    fn sample() -> Self {
        Vec::new()
    }
}

macro_rules! tuple {
    ($($kind:ident $at:tt),*) => {
        impl<$($kind: Wrong + Clone),*> Wrong for ($($kind),*) {
            fn wrong(&self) -> Vec<Self> {
                let mut answers = Vec::new();
                $(for part in self.$at.wrong() {
                    let mut answer = self.clone();
                    answer.$at = part;
                    answers.push(answer);
                })*
                answers
            }
            fn sample() -> Self {
                ($($kind::sample()),*)
            }
        }
    };
}

tuple!(A 0, B 1);
tuple!(A 0, B 1, C 2);
