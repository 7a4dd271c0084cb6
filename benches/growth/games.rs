//! Rule files that have any number of one thing. The benchmark times them, and the tests count
//! their instructions.
//!
//! Each game has the variables `x` and `y` and an action `go`, and ends after a few turns.

/// A game of some size.
pub type Generator = fn(usize) -> String;

const START: &str = "\
players 2
var x = 1
var y = 2
var turns = 0
rule short \"The sixth turn wins.\" {
  after end_turn { turns += 1 }
  when turns == 6 { win me }
}
";

const GO: &str = "action go { x = (x + 1) % 7; y = (y + x) % 5 }\naction stay {}\n";

const BOARD: &str = "\
use std/chessmen
board {
  r n . b k
  . . . . .
  R N . B K
}
";

/// That many lines, each made from its index.
pub fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|index| line(index) + "\n").collect()
}

/// That many rules, each with the declarations that are made from its index.
fn rules(count: usize, inside: impl Fn(usize) -> String) -> String {
    lines(count, |i| {
        format!("rule r{i} \"Rule {i}.\" {{ {} }}", inside(i))
    })
}

fn game_with_rules(count: usize, inside: impl Fn(usize) -> String) -> String {
    format!("{START}{GO}{}", rules(count, inside))
}

fn game_with_steps(steps: &str) -> String {
    format!("{START}action go {{\n{steps}\n}}\n")
}

/// That many actions, and as many rules.
fn actions_with_rules(count: usize, inside: impl Fn(usize) -> String) -> String {
    let actions = lines(count, |i| format!("action a{i}(k in 1..2) {{ x = {i} }}"));
    format!(
        "{START}action go(k in 1..2) {{}}\n{actions}{}",
        rules(count, inside)
    )
}

pub fn doubling_lets(n: usize) -> String {
    let lets = lines(n, |i| format!("let a{} = (a{i} + a{i}) % 1001", i + 1));
    game_with_steps(&format!("let a0 = x\n{lets}x = a{n}"))
}

pub fn doubling_sets(n: usize) -> String {
    let spread = |i| format!("step(forward, from: a{i}) + step(left, from: a{i})");
    let lets = lines(n, |i| format!("let a{} = {}", i + 1, spread(i)));
    BOARD.to_string() + &game_with_steps(&format!("let a0 = occupied\n{lets}x = count(a{n})"))
}

pub fn doubling_lists(n: usize) -> String {
    let lets = lines(n, |i| format!("let a{} = [a{i}[-1], a{i}[1]]", i + 1));
    game_with_steps(&format!("let a0 = [x, y]\n{lets}x = a{n}[1]"))
}

/// Every `let` is in scope at once.
pub fn lasting_lets(n: usize) -> String {
    let lets = lines(n, |i| format!("let a{i} = x + {i}"));
    let uses = lines(n, |i| format!("let b{} = (b{i} + a{i}) % 7", i + 1));
    game_with_steps(&format!("let b0 = y\n{lets}{uses}x = b{n}"))
}

pub fn statements(n: usize) -> String {
    game_with_steps(&lines(n, |i| {
        format!("if x == {i} {{ y = (y + {i}) % 7 }}")
    }))
}

pub fn long_list(n: usize) -> String {
    let entries = lines(n, |i| format!("x + {i},"));
    game_with_steps(&format!("y = sum([{entries}0])"))
}

pub fn def_versions(n: usize) -> String {
    let versions = lines(n, |i| {
        format!("replace def prize(player, k) = previous + k if x > {i} or player != me")
    });
    let go = game_with_steps("y = prize(me, y) + prize(next(me), 1)\nx = 3");
    format!("{go}def prize(player, k: number) = x\n{versions}")
}

/// Each def calls the one before in two places.
pub fn doubling_defs(n: usize) -> String {
    let defs = lines(n, |i| {
        format!(
            "def d{}: number = if x > {i} {{ d{i} + 1 }} else {{ d{i} - 1 }}",
            i + 1
        )
    });
    format!(
        "{}def d0: number = x\n{defs}",
        game_with_steps(&format!("x = d{n} % 5"))
    )
}

/// Each procedure learns the type of its parameter from the next.
pub fn procedure_chain(n: usize) -> String {
    let procedures = lines(n, |i| format!("to p{}(k) {{ p{i}(k + 1) }}", i + 1));
    format!(
        "{}to p0(k) {{ y = k }}\n{procedures}",
        game_with_steps(&format!("p{n}(x)"))
    )
}

pub fn action_versions(n: usize) -> String {
    let versions = rules(n, |i| format!("replace action go(k in 1..3) {{ y = {i} }}"));
    format!("{START}action go(k in 1..2) {{}}\naction stop {{ suspended = {{r1}} }}\n{versions}")
}

pub fn bans(n: usize) -> String {
    game_with_rules(n, |i| format!("forbid go if 10 / x + y == {}", i + 20))
}

pub fn waivers(n: usize) -> String {
    let bans = lines(n, |i| format!("forbid go if x != {i}"));
    let waivers = lines(n, |i| format!("waive strict if y == {i}"));
    format!("{START}{GO}rule strict \"Strict.\" {{\n{bans}}}\nrule lax \"Lax.\" {{\n{waivers}}}\n")
}

pub fn insteads(n: usize) -> String {
    game_with_rules(n, |i| {
        format!("instead of go if x == {} {{ y = {i} }}", i + 10)
    })
}

pub fn insteads_passing_on(n: usize) -> String {
    game_with_rules(n, |_| "instead of go if x < 9 { previous; y += 1 }".into())
}

pub fn whens(n: usize) -> String {
    game_with_rules(n, |i| format!("when me == turn and x == {i} {{ y = {i} }}"))
}

pub fn shows(n: usize) -> String {
    game_with_rules(n, |i| format!("show \"{{y}} and {i}\" if x == {i}"))
}

/// Every rule has a variable of the same name.
pub fn own_variables(n: usize) -> String {
    game_with_rules(n, |_| "var tally = 0\nafter go { tally += 1 }".into())
}

pub fn afters_on_act(n: usize) -> String {
    actions_with_rules(n, |i| {
        format!("after act if this_action == a{i} {{ y = k }}")
    })
}

pub fn bans_on_act(n: usize) -> String {
    actions_with_rules(n, |i| format!("forbid act if x == {i} and k == 2"))
}

pub fn waivers_on_act(n: usize) -> String {
    actions_with_rules(n, |i| {
        format!(
            "forbid act if k == 2\nwaive r{} if y == {i}\nwaive turn_order if x == {i}",
            (i + 1) % n
        )
    })
}

pub fn insteads_on_act(n: usize) -> String {
    actions_with_rules(n, |i| {
        format!("instead of act if x != {i} {{ previous; y += 1 }}\ninstead of a{i} {{ y = k }}")
    })
}

pub fn nested_cans(n: usize) -> String {
    let opening = "me can act where (".repeat(n);
    let closing = ")".repeat(n);
    let ban = format!("rule r \"R.\" {{ forbid stay if y > 8 and {opening}x > 9{closing} }}");
    format!("{BOARD}{START}{GO}{ban}\n")
}

pub fn bans_that_ask(n: usize) -> String {
    game_with_rules(n, |i| format!("forbid go if x > {} and me can go", i + 9))
}

pub fn foreseen_turns(n: usize) -> String {
    game_with_rules(n, |i| {
        let ban = format!("forbid go if x > 9 and on_turn_of(me, y > {i})");
        format!("after start_turn if x == {i} {{ y = 1 }}\n{ban}")
    })
}

pub fn changes(n: usize) -> String {
    game_with_rules(n, |i| format!("forbid go if changed(y) and x == {i}"))
}

/// The rules play that many turns by themselves.
pub fn stuck_turns(n: usize) -> String {
    format!(
        "\
players 2
var x = 0
action go {{}}
rule alone \"There is never a move.\" {{
  forbid go
  after stuck {{ x += 1 }}
  when x == {n} {{ win p1 }}
}}
"
    )
}
