//! `helm upgrade`, `install` or `template`, with the user's flags.

use std::ffi::OsStr;
use std::io::Write;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use tempfile::NamedTempFile;

use super::flags::{self, HelmArgument, HelmFlag};
use super::shown::HIDDEN;
use crate::manifest::files::{is_a_pipe, read_text};
use crate::manifest::{Document, ManifestError, parse_value};

#[derive(Clone, Debug)]
pub struct HelmCommand {
    pub(super) program: String,
    pub verb: HelmVerb,
    pub(super) arguments: Vec<HelmArgument>,
    /// What came through pipes, by the pipe's name. Helm is run several times, and a pipe can be read only once.
    pub(super) piped: Vec<(String, Arc<NamedTempFile>)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HelmVerb {
    Upgrade,
    Install,
    Template,
}

#[derive(Debug, thiserror::Error)]
pub enum HelmCommandError {
    #[error(
        "what follows `--` must be `helm upgrade`, `helm install` or `helm template`; for another command use --render"
    )]
    AnotherCommand,
    #[error("Helm's flag {0} needs a value")]
    NoValue(String),
    #[error("the Helm command must name a release and a chart")]
    NoChart,
    #[error("a Helm command with --{0} cannot be planned")]
    Unplannable(&'static str),
    #[error("{HIDDEN} stands for a value that may be secret, and was not kept; put it back in the Helm command")]
    Hidden,
    #[error(transparent)]
    Pipe(#[from] ManifestError),
}

/// With these, Helm prints something else than the release's objects, deletes their pods all at once, or replaces them and
/// drops what others have set.
const UNPLANNABLE: [&str; 7] =
    ["help", "recreate-pods", "generate-name", "name-template", "output-dir", "force", "force-replace"];

impl HelmVerb {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Upgrade => "upgrade",
            Self::Install => "install",
            Self::Template => "template",
        }
    }
}

impl HelmCommand {
    /// Reads any values that come through a pipe.
    pub fn parse(words: &[String]) -> Result<Self, HelmCommandError> {
        let (program, rest) = words.split_first().ok_or(HelmCommandError::AnotherCommand)?;
        let name = Path::new(program).file_name().and_then(OsStr::to_str).unwrap_or_default();
        if !name.contains("helm") || name.contains("helmfile") {
            return Err(HelmCommandError::AnotherCommand);
        }
        if rest.iter().any(|word| word.split(['=', ',', '/', '@', '?']).any(|part| part == HIDDEN)) {
            return Err(HelmCommandError::Hidden);
        }
        let mut arguments = flags::split(rest).map_err(HelmCommandError::NoValue)?;
        let first_word = arguments.iter().position(|argument| matches!(argument, HelmArgument::Word(_)));
        let verb = first_word.map(|position| arguments.remove(position));
        let verb = [HelmVerb::Upgrade, HelmVerb::Install, HelmVerb::Template]
            .into_iter()
            .find(|known| verb == Some(HelmArgument::Word(known.word().into())))
            .ok_or(HelmCommandError::AnotherCommand)?;

        let mut command = Self { program: program.clone(), verb, arguments, piped: Vec::new() };
        if let Some(flag) = UNPLANNABLE.into_iter().find(|flag| command.has(flag)) {
            return Err(HelmCommandError::Unplannable(flag));
        }
        if command.words().count() < if verb == HelmVerb::Template { 1 } else { 2 } {
            return Err(HelmCommandError::NoChart);
        }
        let pipes = command.files().filter(|file| is_a_pipe(Path::new(file)));
        command.piped = pipes.map(|pipe| Ok((pipe.to_owned(), keep(pipe)?))).collect::<Result<_, ManifestError>>()?;
        Ok(command)
    }

    /// Whether a switch is on.
    pub fn has(&self, name: &str) -> bool {
        self.flags(name).last().is_some_and(HelmFlag::is_on)
    }

    /// The last one given, which is the one that counts.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.flags(name).last()?.value.as_deref().filter(|value| !value.is_empty())
    }

    pub fn with(mut self, name: &str, value: Option<&str>) -> Self {
        self.arguments.push(HelmArgument::Flag(HelmFlag::new(name, value)));
        self
    }

    pub fn without(mut self, names: &[&str]) -> Self {
        self.arguments.retain(|argument| !matches!(argument, HelmArgument::Flag(flag) if names.contains(&&*flag.name)));
        self
    }

    pub fn namespace(&self) -> Option<String> {
        let from_the_environment = || std::env::var("HELM_NAMESPACE").ok().filter(|name| !name.is_empty());
        self.value("namespace").map(str::to_owned).or_else(from_the_environment)
    }

    /// Whether `-f -` has used up standard input.
    pub fn reads_stdin(&self) -> bool {
        self.piped.iter().any(|(name, _)| name == "-")
    }

    pub(super) fn chart(&self) -> &str {
        self.words().take(2).last().unwrap_or_default()
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &str> {
        self.arguments.iter().filter_map(|argument| match argument {
            HelmArgument::Word(word) => Some(word.as_str()),
            HelmArgument::Flag(_) => None,
        })
    }

    pub(super) fn all_flags(&self) -> impl Iterator<Item = &HelmFlag> {
        self.arguments.iter().filter_map(|argument| match argument {
            HelmArgument::Flag(flag) => Some(flag),
            HelmArgument::Word(_) => None,
        })
    }

    fn flags<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a HelmFlag> {
        self.all_flags().filter(move |flag| flag.name == name)
    }

    pub fn values_of(&self, name: &'static str) -> impl Iterator<Item = &str> {
        self.flags(name).filter_map(|flag| flag.value.as_deref())
    }

    pub(super) fn listed(&self, name: &'static str) -> impl Iterator<Item = &str> {
        self.values_of(name).flat_map(|list| list.split(','))
    }

    /// Those of `--values` and `--set-file`.
    pub(super) fn files(&self) -> impl Iterator<Item = &str> {
        self.listed("values").chain(self.listed("set-file").filter_map(|pair| Some(pair.split_once('=')?.1)))
    }

    /// The same command, with other paths in place of the chart's and the files'.
    pub(super) fn with_paths(mut self, new_path: impl Fn(&str) -> Option<PathBuf>) -> Self {
        let replace = |path: &str| new_path(path).map_or_else(|| path.to_owned(), |new| new.display().to_string());
        let in_pair = |pair: &str| match pair.split_once('=') {
            Some((key, path)) => format!("{key}={}", replace(path)),
            None => pair.to_owned(),
        };
        for argument in &mut self.arguments {
            match argument {
                HelmArgument::Word(word) => *word = replace(word),
                HelmArgument::Flag(HelmFlag { name, value: Some(list), .. }) => match name.as_str() {
                    "values" => *list = list.split(',').map(replace).collect::<Vec<_>>().join(","),
                    "set-file" => *list = list.split(',').map(in_pair).collect::<Vec<_>>().join(","),
                    "post-renderer" => *list = replace(list),
                    _ => {}
                },
                HelmArgument::Flag(_) => {}
            }
        }
        self
    }

    /// The values files that can be read, weakest first, for the lines of findings. Paths are from `folder`.
    pub(super) fn values(&self, folder: &Path, name: impl Fn(&str) -> String) -> Vec<Document> {
        let defaults = Path::new(self.chart()).join("values.yaml").display().to_string();
        let read = |file: &str| {
            let path = Some(folder.join(file)).filter(|path| path.is_file())?;
            parse_value(&read_text(&path).ok()?, &name(file.trim_start_matches("./"))).ok()
        };
        [defaults.as_str()].into_iter().chain(self.listed("values")).filter_map(read).collect()
    }

    /// Helm itself, with no arguments yet. It is found from the working directory, wherever it then runs.
    pub(super) fn helm(&self) -> Command {
        let program = Path::new(&self.program);
        let is_a_path = program.components().count() > 1;
        Command::new(path::absolute(program).ok().filter(|_| is_a_path).unwrap_or(program.to_owned()))
    }

    pub(super) fn process(&self) -> Command {
        let kept = |path: &str| Some(self.piped.iter().find(|(pipe, _)| pipe == path)?.1.path().to_owned());
        let mut helm = self.helm();
        helm.args(self.clone().with_paths(kept).line());
        helm
    }

    /// All that follows the program.
    pub(super) fn line(&self) -> Vec<String> {
        let words = self.arguments.iter().flat_map(|argument| match argument {
            HelmArgument::Word(word) => vec![word.clone()],
            HelmArgument::Flag(flag) => flag.words(),
        });
        [self.verb.word().to_owned()].into_iter().chain(words).collect()
    }
}

/// With no values, Helm would render the chart's defaults.
fn keep(pipe: &str) -> Result<Arc<NamedTempFile>, ManifestError> {
    let pipe = Path::new(pipe);
    let text = read_text(pipe)?;
    if text.trim().is_empty() {
        return Err(crate::manifest::Cause::EmptyPipe.in_path(pipe));
    }
    let written = NamedTempFile::new().and_then(|mut file| file.write_all(text.as_bytes()).map(|()| file));
    written.map(Arc::new).map_err(|error| ManifestError::io(pipe, error))
}
