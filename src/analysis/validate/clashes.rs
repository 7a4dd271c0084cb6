//! Added rules that undo each other.

use super::Case;
use super::sample::Sample;
use super::watcher::Seen;
use crate::game::Error;
use crate::model::{Problem, Site};
use crate::types::{Def, TermKind};

impl Case<'_> {
    /// One finding for each pair of rules.
    pub(super) fn clashes(&self, sample: &mut Sample) -> Result<Vec<Problem>, Error> {
        let (mut problems, mut pairs) = (self.replacements(), Vec::new());
        for (seen, sighting) in std::mem::take(&mut sample.sightings) {
            let (Seen::Overwritten {
                older: one,
                newer: other,
                ..
            }
            | Seen::Overruled {
                older: one,
                newer: other,
            }
            | Seen::Contradicted {
                waiver: one,
                ban: other,
            }) = seen
            else {
                continue;
            };
            let pair = (one.rule.min(other.rule), one.rule.max(other.rule));
            if !(self.is_judged(one) || self.is_judged(other))
                || pairs.contains(&pair)
                || pairs.len() >= 8
            {
                continue;
            }
            pairs.push(pair);
            let (record, often) = (
                sample.shortest(seen, sighting.record),
                sample.how_often(sighting.games),
            );
            let (first, second) = (self.name(one), self.name(other));
            let problem = match seen {
                Seen::Overwritten { store, .. } => {
                    let variable = &self.game.build.rules.stores[store.index()].name;
                    self.clash(one, other, &format!("it sets `{variable}` just after {first} has changed it ({often})")).hint(
                        format!(
                            "if that is meant, there is nothing to do; if not, keep the two apart with an `if`, or `repeal {}`",
                            first.trim_matches('`')
                        ),
                    )
                }
                Seen::Overruled { .. } => self
                    .clash(
                        one,
                        other,
                        &format!("where it applies, {first} does not run at all ({often})"),
                    )
                    .hint("call `previous` in the newer rule to let the older one run too"),
                _ => {
                    let (game, _) = self.game.retold(&record)?;
                    let disputed = sample.watcher.disputed.map_or("a move".into(), |chosen| {
                        format!("`{}`", game.spell(&chosen))
                    });
                    let message = format!(
                        "{first} allows what {second} forbids, such as {disputed} below, and the ban wins ({often})"
                    );
                    let mut marks = vec![
                        (other.span, Some("this forbids it".into())),
                        (one.span, Some("this allows it".into())),
                    ];
                    marks.rotate_left(usize::from(one.rule > other.rule));
                    let ban = second.trim_matches('`');
                    Problem { marks, ..Problem::new(message) }.hint(format!(
                        "to allow it, add `waive {ban} if ...` with the same condition; to forbid it, narrow the `waive` in {first} with `and not ...`"
                    ))
                }
            };
            problems.push(problem.warning().replayed(self.replay(&record)));
        }
        Ok(problems)
    }

    fn clash(&self, older: Site, newer: Site, how: &str) -> Problem {
        let age = if newer.rule > older.rule {
            "the newer, "
        } else {
            ""
        };
        let message = format!(
            "{} and {1} clash, and {age}{1}{2} has the last word: {how}",
            self.name(older),
            self.name(newer),
            if age.is_empty() { "" } else { "," }
        );
        Problem::at(newer.span, message).also(older.span, "this is overruled")
    }

    /// A definition that two added rules replace, of which the newer leaves nothing of the older.
    fn replacements(&self) -> Vec<Problem> {
        let (defs, rules) = (&self.game.build.rules.defs, &self.game.components().rules);
        let overruled = |def: &Def| {
            let &(older, None) = def
                .replaces
                .as_ref()
                .filter(|_| self.is_judged(def.site) && def.site.rule.is_some())?
            else {
                return None;
            };
            let passes_on = def
                .body
                .all()
                .iter()
                .any(|term| matches!(*term.kind, TermKind::Call(id, _) if id == older));
            let older = Some(&defs[older.index()])
                .filter(|older| older.replaces.is_some() && older.site.rule != def.site.rule)?;
            (!passes_on && rules[older.site.rule?.index()].added).then(|| {
                self.clash(
                    older.site,
                    def.site,
                    &format!("both replace `{}`", def.name),
                )
                .hint("use `previous` to build on the older one, or repeal it")
                .warning()
            })
        };
        defs.iter().filter_map(overruled).collect()
    }
}
