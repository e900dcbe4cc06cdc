//! Says which setting or flag a user means by a word that is misspelt, or comes from another tool.

use soupstat_message::{Message, Wording, suggestion};

const DID_YOU_MEAN: &str = "did you mean {}?";
/// Other tools put these before a word, as in `max_steps`.
const PREFIXES: [&str; 7] = ["max", "numberof", "num", "n", "total", "grid", "initial"];
const OUTPUT: &str = "o out output outdir outfile outputdir dir directory folder";
const WORKERS: &str = "j job njob core cpu worker proc nproc processe parallel";

/// What soupstat has for some words of other tools.
struct Advice {
    /// The words, each without a final s.
    words: &'static str,
    /// The wording, with a `{}` for each of `names`.
    sentence: &'static str,
    names: &'static [&'static str],
}

/// The first advice whose names are all known is given.
const OTHER_WORDS: &[Advice] = &[
    Advice {
        words: "step timestep tick gen generation epoch time duration",
        sentence: "the length of a run is {}, which counts generation 0 too",
        names: &["generations"],
    },
    Advice {
        words: "iteration iter n",
        sentence: "the number of worlds is {}, and the length of each is {}",
        names: &["runs", "generations"],
    },
    Advice {
        words: "replicate replication replica rep repeat repetition trial sample simulation",
        sentence: "the number of worlds is {}",
        names: &["runs"],
    },
    Advice {
        words: "width height row col column grid board gridsize boardsize shape",
        sentence: "width and height go together in {}, like 30x20",
        names: &["size"],
    },
    Advice {
        words: "p prob probability fill alive",
        sentence: "the chance that a cell starts alive is {}",
        names: &["density"],
    },
    Advice {
        words: "birth birthprob birthprobability birthrate pbirth pb",
        sentence: "the neighbours that cause a birth are part of {}, and the chance that it happens is {}",
        names: &["rule", "birth-chance"],
    },
    Advice {
        words: "survival survive survivalprob survivalprobability survivalrate psurvival",
        sentence: "the neighbours that let a cell survive are part of {}, and the chance that it does is {}",
        names: &["rule", "survival-chance"],
    },
    Advice {
        words: "wrap periodic toroidal torus edge border",
        sentence: "what lies past the edges is {}: dead, torus or plane",
        names: &["boundary"],
    },
    Advice {
        words: "warmup transient",
        sentence: "time averages start at the generation {}",
        names: &["burn-in"],
    },
    Advice { words: OUTPUT, sentence: DID_YOU_MEAN, names: &["out"] },
    Advice { words: OUTPUT, sentence: DID_YOU_MEAN, names: &["save"] },
    Advice { words: WORKERS, sentence: DID_YOU_MEAN, names: &["shards"] },
    Advice { words: WORKERS, sentence: DID_YOU_MEAN, names: &["threads"] },
    Advice { words: "f y ye overwrite replace clobber", sentence: DID_YOU_MEAN, names: &["force"] },
    Advice { words: "append extend expand", sentence: DID_YOU_MEAN, names: &["grow"] },
    Advice { words: "silent noprogres", sentence: DID_YOU_MEAN, names: &["quiet"] },
    Advice { words: "nochart nograph nofigure", sentence: DID_YOU_MEAN, names: &["no-plot"] },
    Advice { words: "estimate preview", sentence: DID_YOU_MEAN, names: &["dry-run"] },
];

/// Suggests some of the `known` names, each written as `mention` writes it.
pub(crate) struct Suggester<'a> {
    pub(crate) known: &'a [&'a str],
    pub(crate) mention: fn(&str) -> Message,
}

impl Suggester<'_> {
    /// The advice for another tool's word, such as `max_steps` or `outdir`.
    pub(crate) fn for_other_word(&self, typed: &str) -> Option<Message> {
        let word = typed.to_lowercase().replace(['-', '_', ' '], "");
        let mut stems = PREFIXES.iter().filter_map(|prefix| word.strip_prefix(prefix));
        // Only a setting takes a prefix, so that `ny` is not read as the flag `y`.
        let of_setting = |stem| self.advice(stem).filter(|advice| advice.sentence != DID_YOU_MEAN);
        let advice = self.advice(&word).or_else(|| stems.find_map(of_setting))?;
        Some(self.fill(advice.sentence, advice.names))
    }

    /// The advice for a word that is close to a known name.
    pub(crate) fn for_misspelling(&self, typed: &str) -> Option<Message> {
        Some(self.fill(DID_YOU_MEAN, &[suggestion(typed, self.known.iter().copied())?]))
    }

    fn advice(&self, word: &str) -> Option<&'static Advice> {
        let singular = word.strip_suffix('s').unwrap_or(word);
        OTHER_WORDS.iter().find(|advice| {
            advice.words.split(' ').any(|other| other == singular)
                && advice.names.iter().all(|name| self.known.contains(name))
        })
    }

    fn fill(&self, sentence: &'static str, names: &[&str]) -> Message {
        let mentions: Vec<_> = names.iter().map(|name| (self.mention)(name)).collect();
        let values: Vec<_> = mentions.iter().map(|mention| mention as &dyn Wording).collect();
        Message::fill(sentence, &values)
    }
}
