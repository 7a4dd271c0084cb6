//! A game's menus, each with the phrases of every `menu` and `slips` declaration of its name.

use std::collections::{HashMap, HashSet};

use super::template::Template;
use super::tokens::{Token, TokenKind, stem, tokens_of};
use crate::link::{RuleSet, bundled_text};
use crate::model::{Problem, Source, Sources, Span, did_you_mean, ids};
use crate::syntax::{self, CodeForm, DeclarationKind, MenuDecl, PhraseDecl, WordingPart};

/// The slips that people make in the language itself, whatever the game.
const COMMON_SLIPS: &str = "std/slips";

ids! {
    /// All the phrases that can fill a blank of one name.
    MenuId,
}

#[derive(Debug, Default)]
pub struct Menus {
    menus: Vec<Menu>,
    ids: HashMap<String, MenuId>,
    /// Every word of every wording.
    pub(super) vocabulary: HashSet<String>,
}

#[derive(Debug)]
pub struct Menu {
    pub label: Option<String>,
    pub phrases: Vec<MenuPhrase>,
}

#[derive(Debug)]
pub struct MenuPhrase {
    pub is_offered: bool,
    /// The first wording, which is the one that people are shown.
    pub shown: Vec<WordingPart>,
    /// The blanks, starting with those of the first wording, in order.
    pub blanks: Vec<PhraseBlank>,
    /// Every wording, as it is listened for.
    pub patterns: Vec<Vec<PatternPart>>,
    pub template: Template,
    pub span: Span,
}

#[derive(Debug)]
pub struct PhraseBlank {
    pub name: String,
    pub filler: Filler,
}

/// What fills a blank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Filler {
    Menu(MenuId),
    /// Any words, which the code has as a text. In a slip they are in quotes.
    Text,
    /// A text whose quotes may have been left out.
    LooseText,
    /// Any words, which are only for the rule's sentence.
    Sentence,
    Number,
    /// Any one name.
    Name,
    /// Any code of one form, which is kept as it was typed.
    Code(CodeForm),
}

#[derive(Debug)]
pub enum PatternPart {
    /// One of some runs of words. An empty run lets them be left out.
    Words(Vec<Vec<PatternWord>>),
    /// An index into the phrase's blanks.
    Blank(usize),
}

#[derive(Debug)]
pub struct PatternWord {
    pub heard: String,
    /// Whether the phrase's code has the word too, so that correcting it changes nothing.
    pub is_kept: bool,
}

impl Menus {
    /// The menus that a game declares.
    pub fn of(set: &RuleSet) -> Result<Menus, Problem> {
        let mut menus = Menus::default();
        let common = CommonSlips::read();
        let own: Vec<&MenuDecl> = declared_in(set).collect();
        for declaration in own.iter().copied().chain(&common.declarations) {
            menus.name(declaration);
        }
        for declaration in own {
            menus.add(declaration, &set.sources)?;
        }
        for declaration in &common.declarations {
            menus.add(declaration, &common.sources)?;
        }
        Ok(menus)
    }

    pub fn id(&self, name: &str) -> Option<MenuId> {
        self.ids.get(name).copied()
    }

    pub fn get(&self, id: MenuId) -> &Menu {
        &self.menus[id.index()]
    }

    /// Every phrase that the builder offers, in any menu.
    pub fn offered(&self) -> impl Iterator<Item = &MenuPhrase> {
        let phrases = self.menus.iter().flat_map(|menu| &menu.phrases);
        phrases.filter(|phrase| phrase.is_offered)
    }

    /// The menus so far that the builder offers something from, in alphabetical order.
    fn offered_names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for (name, &id) in &self.ids {
            if self.get(id).phrases.iter().any(|phrase| phrase.is_offered) {
                names.push(name.as_str());
            }
        }
        names.sort_unstable();
        names
    }

    fn name(&mut self, declaration: &MenuDecl) {
        let name = &declaration.name.text;
        if !self.ids.contains_key(name) {
            self.ids.insert(name.clone(), MenuId::new(self.menus.len()));
            self.menus.push(Menu {
                label: None,
                phrases: Vec::new(),
            });
        }
    }

    fn add(&mut self, declaration: &MenuDecl, sources: &Sources) -> Result<(), Problem> {
        let id = self.ids[&declaration.name.text];
        for phrase in &declaration.phrases {
            let phrase = self.phrase(phrase, declaration.is_offered, sources)?;
            self.menus[id.index()].phrases.push(phrase);
        }
        if declaration.label.is_some() {
            self.menus[id.index()].label.clone_from(&declaration.label);
        }
        Ok(())
    }

    fn phrase(
        &mut self,
        phrase: &PhraseDecl,
        is_offered: bool,
        sources: &Sources,
    ) -> Result<MenuPhrase, Problem> {
        let mut wordings = Vec::new();
        let mut blanks: Vec<PhraseBlank> = Vec::new();
        for &span in &phrase.wordings {
            let wording = wording_at(span, sources)?;
            for part in &wording {
                if let WordingPart::Blank { name, menu } = part
                    && blanks.iter().all(|known| known.name != *name)
                {
                    let filler = self.filler_named(menu, span)?;
                    let name = name.clone();
                    blanks.push(PhraseBlank { name, filler });
                }
            }
            wordings.push(wording);
        }

        let mut code = sources.text(phrase.code);
        if phrase.has_braces {
            code = without_ends(code);
        }
        let names: Vec<&str> = blanks.iter().map(|blank| blank.name.as_str()).collect();
        let template = Template::new(code, &names);

        let mut patterns = Vec::new();
        for (wording, &span) in wordings.iter().zip(&phrase.wordings) {
            let pattern = self.pattern(wording, &names, &template);
            patterns.push(pattern.ok_or_else(|| other_blanks(span))?);
        }
        Ok(MenuPhrase {
            is_offered,
            shown: wordings.swap_remove(0),
            blanks,
            patterns,
            template,
            span: phrase.wordings[0],
        })
    }

    fn filler_named(&self, name: &str, span: Span) -> Result<Filler, Problem> {
        if let Some(id) = self.id(name) {
            return Ok(Filler::Menu(id));
        }
        Ok(match name {
            "text" => Filler::Text,
            "loose_text" => Filler::LooseText,
            "sentence" => Filler::Sentence,
            "number" => Filler::Number,
            "name" => Filler::Name,
            "term" => Filler::Code(CodeForm::Term),
            "expression" => Filler::Code(CodeForm::Expression),
            "statements" => Filler::Code(CodeForm::Statements),
            "declarations" => Filler::Code(CodeForm::Declarations),
            _ => {
                let mut hint = format!("declare it with `menu {name} {{ ... }}`");
                let known = self.offered_names();
                if !known.is_empty() {
                    hint += &format!(", or use one of {}", known.join(", "));
                }
                let problem = Problem::at(span, format!("there is no menu `{name}`"))
                    .hint(hint)
                    .maybe_hint(did_you_mean(name, self.ids.keys().map(String::as_str)));
                return Err(problem);
            }
        })
    }

    /// What to listen for, if a wording has each blank that the code needs, and none twice.
    fn pattern(
        &mut self,
        wording: &[WordingPart],
        blanks: &[&str],
        template: &Template,
    ) -> Option<Vec<PatternPart>> {
        let code = &tokens_of(&template.own_code());
        let mut pattern = Vec::new();
        let mut unseen: HashSet<usize> = (0..blanks.len()).collect();
        for part in wording {
            pattern.push(match part {
                WordingPart::Words(words) => {
                    // Commas and stops are for the eye, unless they are a choice.
                    let mut tokens = tokens_of(words);
                    tokens
                        .retain(|token| !matches!(token.kind, TokenKind::Pause | TokenKind::Break));
                    PatternPart::Words(vec![self.run_of(tokens, code)])
                }
                WordingPart::Choice {
                    alternatives,
                    is_optional,
                } => {
                    let mut runs = Vec::new();
                    for alternative in alternatives {
                        runs.push(self.run_of(tokens_of(alternative), code));
                    }
                    if *is_optional {
                        runs.push(Vec::new());
                    }
                    PatternPart::Words(runs)
                }
                WordingPart::Blank { name, .. } => {
                    let index = blanks.iter().position(|blank| blank == name)?;
                    PatternPart::Blank(unseen.take(&index)?)
                }
            });
        }
        if unseen.into_iter().any(|blank| template.needs(blank)) {
            return None;
        }
        Some(pattern)
    }

    fn run_of(&mut self, mut tokens: Vec<Token>, code: &[Token]) -> Vec<PatternWord> {
        tokens.retain(|token| !token.is_article());
        let mut run = Vec::new();
        for token in tokens {
            self.vocabulary.insert(token.heard.clone());
            self.vocabulary.insert(stem(&token.heard).into());
            run.push(PatternWord {
                is_kept: code.iter().any(|kept| kept.is(&token.heard)),
                heard: token.heard,
            });
        }
        run
    }
}

/// The declarations of std/slips, which no game needs to load.
struct CommonSlips {
    sources: Sources,
    declarations: Vec<MenuDecl>,
}

impl CommonSlips {
    fn read() -> CommonSlips {
        let text = bundled_text(COMMON_SLIPS).unwrap_or_default();
        let mut sources = Sources::default();
        let file = sources.add(Source::new(COMMON_SLIPS, &text));
        let mut problems = Vec::new();
        let mut declarations = Vec::new();
        for declaration in syntax::parse(file, &text, &mut problems) {
            if let DeclarationKind::Menu(menu) = declaration.kind {
                declarations.push(menu);
            }
        }
        debug_assert!(
            problems.is_empty(),
            "{COMMON_SLIPS} should parse: {problems:?}"
        );
        CommonSlips {
            sources,
            declarations,
        }
    }
}

fn declared_in(set: &RuleSet) -> impl Iterator<Item = &MenuDecl> {
    let kinds = set.members.iter().map(|member| &member.declaration.kind);
    kinds.filter_map(|kind| match kind {
        DeclarationKind::Menu(menu) => Some(menu),
        _ => None,
    })
}

fn wording_at(span: Span, sources: &Sources) -> Result<Vec<WordingPart>, Problem> {
    syntax::parse_wording(without_ends(sources.text(span))).ok_or_else(|| {
        let hint = "write `{menu}` for a blank, `(this|that)` for a choice, and `[this]` for what \
                    may be left out";
        Problem::at(span, "the brackets of this wording cannot be read").hint(hint)
    })
}

/// What stands between a pair of quotes or braces.
fn without_ends(text: &str) -> &str {
    let mut characters = text.chars();
    characters.next();
    characters.next_back();
    characters.as_str()
}

fn other_blanks(span: Span) -> Problem {
    let message = "each wording must have every blank that the code uses, and have it once";
    let hint = "give a second blank of one menu a name of its own, as in `{other: who}`";
    Problem::at(span, message).hint(hint)
}
