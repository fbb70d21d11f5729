//! The library's settings as flags.

use std::path::Path;

use clap::{Arg, ArgMatches, Command};
use hyperslice::Result;
use hyperslice::io::SceneFile;
use hyperslice::settings::{Declaration, Settings, Task};

/// The help for `INPUT`, which each subcommand declares itself since some can do without.
pub const INPUT: &str = "A mesh file, a .toml scene, a shape such as tesseract, or - for standard input";

/// The settings whose flags were given.
#[derive(Default)]
pub struct Flags(Settings);

impl Flags {
    /// The input with the flags in place of its own settings. This is quick: no mesh is read yet.
    pub fn open(&self, input: &Path) -> Result<SceneFile> {
        Ok(SceneFile::open(input)?.with(&self.0))
    }

    pub fn settings(&self) -> &Settings {
        &self.0
    }
}

/// Every subcommand takes every flag, so that one list of them serves all. The help has those of its task.
pub fn shown_for(task: Task) -> impl Fn(Arg) -> Arg {
    shown_if(move |setting| setting.concerns(task))
}

pub fn shown_if(is_shown: impl Fn(&Declaration) -> bool) -> impl Fn(Arg) -> Arg {
    move |flag| {
        let is_hidden = declaration(flag.get_id().as_str()).is_some_and(|setting| !is_shown(setting));
        flag.hide(is_hidden)
    }
}

fn declaration(key: &str) -> Option<&'static Declaration> {
    Settings::declarations().iter().find(|setting| setting.key == key)
}

fn flag(setting: &'static Declaration) -> Arg {
    let spelled = |part: &str| declaration(part).map_or(part.into(), |_| format!("--{part}"));
    let help: String = setting.help.trim_end_matches('.').split('`').map(spelled).collect();
    let check = |text: &str| Settings::default().set(&setting.key, text).map(|()| text.to_owned());
    let flag = Arg::new(&*setting.key)
        .long(&*setting.key)
        .value_name(setting.value_name)
        .help(help)
        .help_heading(setting.heading)
        .value_parser(check);
    match setting.is_switch {
        true => flag.require_equals(true).num_args(0..=1).default_missing_value("true"),
        false => flag.allow_hyphen_values(true),
    }
}

impl clap::Args for Flags {
    fn augment_args(command: Command) -> Command {
        command.args(Settings::declarations().iter().map(flag))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self::default();
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        let mut given = Settings::declarations()
            .iter()
            .filter_map(|it| Some((&it.key, matches.get_one::<String>(&it.key)?)));
        let refuse = |error| clap::Error::raw(clap::error::ErrorKind::ValueValidation, error);
        given.try_for_each(|(key, text)| self.0.set(key, text)).map_err(refuse)
    }
}
