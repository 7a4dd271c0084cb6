//! A rule on its way into the game: checked, perhaps corrected, accepted, and perhaps voted on.

use super::access::not_allowed;
use super::jobs::Moment;
use super::{Access, Job, JobOutcome, Table};
use crate::analysis::{Aim, Candidate, Judgement};
use crate::game::{Error, ReadingBack, Viewer, check_lengths};
use crate::model::{Seat, printable, single_spaced};

/// A rule that has been checked, and that its author can add as it stands.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OfferedRule {
    /// The declarations.
    pub code: String,
    /// What their rules say, as the other players will be told it.
    pub sentences: Vec<String>,
    /// What each of their rules does.
    pub readings: Vec<ReadingBack>,
    /// What there is to say against it, if anything.
    pub warnings: Option<Error>,
}

/// A rule with warnings that its author has accepted, and that most of the other people must too.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RuleVote {
    /// Whose rule it is.
    pub author: Seat,
    /// The rule.
    pub rule: OfferedRule,
    /// The people who have yet to vote.
    pub undecided: Vec<Seat>,
}

/// A text that is to be judged as a rule.
pub struct TypedRule {
    pub author: Viewer,
    pub text: String,
    pub aim: Aim,
}

/// What is waiting of the last text that was judged. It counts only while the game stands still.
pub struct PendingRules {
    author: Viewer,
    moment: Moment,
    /// The text as it was typed, with what it has come to, if that has drawn warnings.
    held: Option<(String, Candidate)>,
    offers: Vec<Candidate>,
    ballot: Option<Ballot>,
}

struct Ballot {
    author: Seat,
    candidate: Candidate,
    undecided: Vec<Seat>,
    ayes_needed: usize,
}

impl OfferedRule {
    fn of(candidate: &Candidate) -> OfferedRule {
        let build = &candidate.amendment.build;
        let newest_files = build.set.newest_files();
        let rules = build.components().rules.iter();
        let new_rules = rules.filter(|rule| newest_files.contains(&rule.span.file));
        OfferedRule {
            sentences: new_rules.map(|rule| printable(&rule.sentence)).collect(),
            code: candidate.amendment.text.clone(),
            readings: candidate.amendment.readings.clone(),
            warnings: candidate.warnings.clone(),
        }
    }
}

/// Adding a rule. [`Table::submit`] does it in one step, where nothing is amiss.
impl Table {
    /// The job of judging some declarations and reading them back, without adding them.
    /// [`Table::offered_rules`] then has them, or after an error, their corrections.
    pub fn try_rule(&mut self, by: Viewer, code: &str) -> Result<Job, Error> {
        self.begin_rule(by, code.trim().into(), Aim::Try)
    }

    /// The job of finding the rules that a sentence can mean, for [`Table::offered_rules`]. The
    /// last of them is the sentence alone, which nothing enforces.
    pub fn try_sentence(&mut self, by: Viewer, sentence: &str) -> Result<Job, Error> {
        let words = single_spaced(sentence);
        if words.is_empty() {
            return Err(Error::of_input("a rule needs some words"));
        }
        self.begin_rule(by, words, Aim::PutIntoCode)
    }

    /// What a viewer has been offered for the last rule that they typed or tried, likeliest first.
    pub fn offered_rules(&self, by: Viewer) -> Vec<OfferedRule> {
        let offers = self.pending_of(by).into_iter().flat_map(|it| &it.offers);
        offers.map(OfferedRule::of).collect()
    }

    /// Adds one of the [`Table::offered_rules`], and accepts any warnings as
    /// [`Table::accept_rule`] does.
    pub fn take_offer(&mut self, by: Viewer, index: usize) -> Result<(), Error> {
        self.check_may_change_rules(by)?;
        let offer = self.pending_of(by).and_then(|it| it.offers.get(index));
        let offer = offer.ok_or_else(|| not_allowed("that rule is no longer on offer"))?;
        self.put_forward(by, offer.clone())
    }

    /// The declarations of a viewer's that have drawn warnings, if the game has not moved on since.
    pub fn held_rule(&self, by: Viewer) -> Option<&str> {
        let (text, _) = self.pending_of(by)?.held.as_ref()?;
        Some(text)
    }

    /// Adds the declarations that [`Table::held_rule`] gives, as they are. Where the game has asked
    /// one of several people for a rule, it opens a [`Table::rule_vote`] instead, unless the table
    /// is a workshop.
    pub fn accept_rule(&mut self, by: Viewer) -> Result<(), Error> {
        self.check_may_change_rules(by)?;
        let held = self.pending_of(by).and_then(|it| it.held.as_ref());
        let (_, candidate) =
            held.ok_or_else(|| not_allowed("no rule of yours is waiting to be accepted"))?;
        self.put_forward(by, candidate.clone())
    }

    /// Drops whatever a viewer has been offered, has held, or has put to the vote.
    pub fn withdraw_rule(&mut self, by: Viewer) {
        self.pending_rules.take_if(|pending| pending.author == by);
    }

    /// The vote that is open, if one is.
    pub fn rule_vote(&self) -> Option<RuleVote> {
        let ballot = self.pending()?.ballot.as_ref()?;
        Some(RuleVote {
            author: ballot.author,
            rule: OfferedRule::of(&ballot.candidate),
            undecided: ballot.undecided.clone(),
        })
    }

    /// Casts a person's vote. The rule is added as soon as most of the others have agreed. It is
    /// dropped as soon as they cannot, and its author is then still asked for a rule.
    pub fn vote_on_rule(&mut self, by: Viewer, agrees: bool) -> Result<(), Error> {
        let no_vote = || not_allowed("no rule is waiting for your vote");
        let voter = by.seat().ok_or_else(no_vote)?;
        let ballot = self.open_ballot().ok_or_else(no_vote)?;
        if !ballot.undecided.contains(&voter) {
            return Err(no_vote());
        }
        ballot.undecided.retain(|&seat| seat != voter);
        ballot.ayes_needed -= usize::from(agrees);
        if ballot.ayes_needed == 0 {
            let amendment = ballot.candidate.amendment.clone();
            self.pending_rules = None;
            return amendment.apply(&mut self.game);
        }
        if ballot.undecided.len() < ballot.ayes_needed {
            self.pending_rules = None;
        }
        Ok(())
    }

    /// Carries out a line that accepts or rejects a rule, and says whether it is such a line.
    pub(super) fn answer_about_rule(&mut self, by: Viewer, line: &str) -> Result<bool, Error> {
        let accepts = line.eq_ignore_ascii_case("accept");
        if self.rule_vote().is_some() && (accepts || line.eq_ignore_ascii_case("reject")) {
            self.vote_on_rule(by, accepts)?;
        } else if accepts && self.held_rule(by).is_some() {
            self.accept_rule(by)?;
        } else if let Some(index) = offer_named(line)
            && !self.offered_rules(by).is_empty()
        {
            self.take_offer(by, index)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    pub(super) fn begin_rule(
        &mut self,
        author: Viewer,
        text: String,
        aim: Aim,
    ) -> Result<Job, Error> {
        self.check_may_change_rules(author)?;
        check_lengths(&text)?;
        self.pending_rules = None;
        Ok(self.job_to_check_rule(TypedRule { author, text, aim }))
    }

    /// Adds a rule that has been judged, or keeps what there is to offer.
    pub(super) fn settle_rule(
        &mut self,
        rule: &TypedRule,
        judgement: Judgement,
    ) -> Result<JobOutcome, Error> {
        let mut pending = PendingRules {
            author: rule.author,
            moment: self.moment(),
            held: None,
            offers: judgement.corrections,
            ballot: None,
        };
        let outcome = match (judgement.typed, rule.aim) {
            (Err(_), Aim::PutIntoCode) if !pending.offers.is_empty() => Ok(JobOutcome::Offered),
            (Err(error), _) => Err(error),
            (Ok(candidate), Aim::Try | Aim::PutIntoCode) => {
                pending.offers.insert(0, candidate);
                Ok(JobOutcome::Offered)
            }
            (Ok(candidate), Aim::Add) => {
                let Some(warnings) = candidate.warnings.clone() else {
                    candidate.amendment.apply(&mut self.game)?;
                    return Ok(JobOutcome::Done);
                };
                pending.held = Some((rule.text.clone(), candidate));
                Err(warnings)
            }
        };
        self.pending_rules = Some(pending);
        outcome
    }

    fn put_forward(&mut self, by: Viewer, candidate: Candidate) -> Result<(), Error> {
        let Some(author) = self.author_before_voters(&candidate) else {
            return candidate.amendment.apply(&mut self.game);
        };
        let mut voters = self.people();
        voters.retain(|&seat| seat != author);
        let ballot = Ballot {
            author,
            candidate,
            ayes_needed: voters.len() / 2 + 1,
            undecided: voters,
        };
        self.pending_rules = Some(PendingRules {
            author: by,
            moment: self.moment(),
            held: None,
            offers: Vec::new(),
            ballot: Some(ballot),
        });
        Ok(())
    }

    /// The seat that has been asked for a rule, if other people must agree to this one.
    fn author_before_voters(&self, candidate: &Candidate) -> Option<Seat> {
        let is_among_people = self.access() != Access::Workshop && self.people().len() > 1;
        // The others cannot vote on what they may not read.
        let is_secret = self.game.build().set.hides_additions;
        if candidate.warnings.is_none() || !self.game.wants_rule() || !is_among_people || is_secret
        {
            return None;
        }
        self.game.decider()
    }

    fn open_ballot(&mut self) -> Option<&mut Ballot> {
        // A vote lapses once the game has moved on.
        self.pending()?;
        self.pending_rules.as_mut()?.ballot.as_mut()
    }

    fn pending(&self) -> Option<&PendingRules> {
        let pending = self.pending_rules.as_ref();
        pending.filter(|pending| self.stands_at(&pending.moment))
    }

    fn pending_of(&self, by: Viewer) -> Option<&PendingRules> {
        self.pending().filter(|pending| pending.author == by)
    }
}

/// The index of the offer that a line such as `accept 1` takes.
fn offer_named(line: &str) -> Option<usize> {
    let line = line.to_lowercase();
    let number: usize = line.strip_prefix("accept ")?.trim().parse().ok()?;
    number.checked_sub(1)
}
