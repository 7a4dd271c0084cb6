//! The conditions on which rules act.

use crate::model::{ActionId, KindId, Site};
use crate::types::{Def, ParameterSource, Rules, Step, StepKind, TermKind, all_steps, only_warn};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// An `after`, an `instead`, a `when`, or an `if` within one.
    Condition,
    Ban,
    Waiver,
    Movement(Option<KindId>),
    Action(ActionId),
    /// These two are judged only by reading them.
    Replacement,
    Loop,
}

impl Kind {
    /// Whether play tells when it applies.
    pub fn is_noted(self) -> bool {
        !matches!(self, Kind::Replacement | Kind::Loop)
    }

    pub fn verb(self) -> &'static str {
        match self {
            Kind::Ban => "it forbade nothing that was otherwise legal",
            Kind::Waiver => "it allowed nothing that was forbidden",
            Kind::Movement(_) => "it led to no cell",
            _ => "its condition did not once hold",
        }
    }

    pub fn why_unasked(self) -> &'static str {
        match self {
            Kind::Action(_) => "it was never legal",
            Kind::Movement(_) => "no such piece was on the board",
            Kind::Waiver => "the ban that it lifts forbade nothing",
            _ => "nothing set it off",
        }
    }

    pub fn why_impossible(self) -> &'static str {
        match self {
            Kind::Replacement => "it gives just what the older definition does",
            Kind::Loop => "there is nothing to go through",
            Kind::Movement(_) => "it can lead to no cell",
            _ => "its condition cannot hold",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Gate {
    pub site: Site,
    pub kind: Kind,
    /// The hook that it stands in, and whether it is all that the hook does.
    pub within: Option<Site>,
    is_only_step: bool,
    pub ends_round: bool,
    /// Whether its rule listens to what people type, which no bot does.
    pub hears_typing: bool,
}

impl Gate {
    /// Whether that hook does nothing unless this holds.
    pub fn is_all_of(&self, hook: Site) -> bool {
        self.is_only_step && self.within == Some(hook)
    }
}

/// Each once, in the order of the files.
pub fn gates(rules: &Rules) -> Vec<Gate> {
    let (mut gates, mut listeners) = (Vec::new(), Vec::new());
    let gate = |site, kind| Gate {
        site,
        kind,
        within: None,
        is_only_step: false,
        ends_round: false,
        hears_typing: false,
    };
    let wins = |steps: &[Step]| {
        all_steps(steps)
            .iter()
            .any(|step| matches!(step.kind, StepKind::Call(id, _) if id == rules.core.win))
    };
    let inner = |hook: Site, body: &[Step]| {
        let inner = |step: &Step| {
            // It is as it should be if nothing is ever amiss.
            if only_warn(std::slice::from_ref(step)) {
                return None;
            }
            let (kind, steps) = match &step.kind {
                StepKind::If(_, then, _) if !then.is_empty() => (Kind::Condition, then),
                // The `if` of a `for` stands for it.
                StepKind::For(_, body)
                    if body.first().is_none_or(|first| first.site != step.site) =>
                {
                    (Kind::Loop, body)
                }
                _ => return None,
            };
            Some(Gate {
                within: Some(hook),
                is_only_step: body.len() == 1,
                ends_round: wins(steps),
                ..gate(step.site, kind)
            })
        };
        all_steps(body)
            .into_iter()
            .filter_map(inner)
            .collect::<Vec<_>>()
    };
    let hooked = |site, body: &[Step]| {
        if only_warn(body) {
            return Vec::new();
        }
        [
            vec![Gate {
                ends_round: wins(body),
                ..gate(site, Kind::Condition)
            }],
            inner(site, body),
        ]
        .concat()
    };
    for procedure in &rules.procedures {
        let first = gates.len();
        let hooks = procedure
            .bodies
            .iter()
            .skip(1)
            .chain(&procedure.insteads)
            .chain(&procedure.afters);
        gates.extend(hooks.flat_map(|hook| hooked(hook.site, &hook.body)));
        gates.extend(
            procedure
                .bodies
                .iter()
                .take(1)
                .flat_map(|body| inner(body.site, &body.body)),
        );
        gates.extend(
            procedure
                .action
                .map(|action| gate(procedure.site, Kind::Action(action))),
        );
        for ban in &procedure.bans {
            gates.push(gate(ban.site, Kind::Ban));
            gates.extend(
                ban.waivers
                    .iter()
                    .map(|&(site, _)| gate(site, Kind::Waiver)),
            );
        }
        if procedure
            .parameters
            .iter()
            .any(|parameter| matches!(parameter.source, ParameterSource::Typed))
        {
            gates[first..]
                .iter_mut()
                .for_each(|gate| gate.hears_typing = true);
            listeners.extend(gates[first..].iter().filter_map(|gate| gate.site.rule));
        }
    }
    gates.extend(
        rules
            .whens
            .iter()
            .flat_map(|when| hooked(when.site, &when.body)),
    );
    gates.extend(
        rules
            .movements
            .iter()
            .filter(|movement| !movement.is_fallback)
            .map(|movement| gate(movement.site, Kind::Movement(movement.kind))),
    );

    gates.extend(
        rules
            .defs
            .iter()
            .filter(|def| replaces_anything(def))
            .map(|def| gate(def.site, Kind::Replacement)),
    );
    gates.iter_mut().for_each(|gate| {
        gate.hears_typing |= gate.site.rule.is_some_and(|rule| listeners.contains(&rule))
    });
    gates.sort_by_key(|gate| gate.site);
    gates.dedup_by_key(|gate| gate.site);
    gates
}

/// `replace def x = previous` says on purpose that the older definition still holds.
fn replaces_anything(def: &Def) -> bool {
    let Some((older, _)) = &def.replaces else {
        return false;
    };
    let TermKind::Call(called, arguments) = &*def.body.kind else {
        return true;
    };
    called != older
        || arguments
            .iter()
            .any(|argument| !matches!(*argument.kind, TermKind::Local(_)))
}
