//! All that one run of `helm template` takes for a release, whichever tool asks for it.

use std::path::{Path, PathBuf};

use serde_json::Value;

use super::charts::{self, Charts, StandIn, WantedChart};
use super::hindrance::Hindrance;
use super::overlay::{self, Overlay, as_yaml};
use super::release::{is_application, is_helm_release};
use super::scratch::Scratch;
use super::side::{Deployed, GitOpsSide};
use super::tree;
use super::{argo, flux, is_a_database, variables};
use crate::k8s::kind::{API_VERSION, KIND};
use crate::k8s::writer::Writer;
use crate::manifest::files::decode;
use crate::manifest::tree::Located;
use crate::manifest::{Cause, Document, kustomization, parse, parse_value, program, read_text};
use crate::util::json::Lenient;

pub(super) struct Recipe {
    pub chart: WantedChart,
    pub name: String,
    pub namespace: Option<String>,
    /// Where objects that name no namespace go, if that is not the release's.
    pub destination: Option<String>,
    /// If there are any, they take the place of the chart's `values.yaml`.
    pub defaults: Vec<ValuesSource>,
    /// Weakest first.
    pub values: Vec<ValuesSource>,
    pub parameters: Vec<Parameter>,
    /// Each is one of our own, with any text of the user's after its `=`.
    pub options: Vec<String>,
    /// Fields of a kustomization.
    pub post_renderers: Vec<Value>,
    pub writer: Writer,
    /// Some values are a ConfigMap's, which Helm's errors may quote.
    pub is_confidential: bool,
    pub warnings: Vec<String>,
}

#[derive(Clone)]
pub(super) enum ValuesSource {
    /// In the release's own manifest.
    Inline(Value),
    /// In a text within an object.
    Given(Document),
    File(PathBuf),
    InChart {
        path: String,
        is_optional: bool,
    },
}

/// Each has a path into the values, and is written as Helm's `--set` takes it.
pub(super) enum Parameter {
    Typed(String, String),
    Text(String, String),
    File(String, ValuesSource),
}

impl Parameter {
    pub fn path(&self) -> &str {
        let (Self::Typed(path, _) | Self::Text(path, _) | Self::File(path, _)) = self;
        path
    }
}

#[derive(Default)]
pub(super) struct Rendering {
    pub documents: Vec<Document>,
    pub warnings: Vec<String>,
    /// The name of each.
    pub charts: Vec<String>,
}

pub(super) fn recipes(release: &Deployed, side: &GitOpsSide) -> Result<Vec<Recipe>, Hindrance> {
    let document = release.certain()?;
    if is_application(document) {
        argo::recipes(release, side)
    } else if !is_helm_release(document) {
        Err(Hindrance::NotRendered(if document.kind() == "ApplicationSet" {
            "an ApplicationSet"
        } else {
            "a HelmChart of k3s"
        }))
    } else if has_unset_variables(release, &document.value["spec"]) {
        Err(Hindrance::UnsetVariables)
    } else {
        Ok(vec![flux::recipe(release, side)?])
    }
}

/// What is left after a substitution was escaped.
fn has_unset_variables(release: &Deployed, value: &Value) -> bool {
    !variables::names_in(value).is_empty() && release.route.iter().all(|hop| !hop.substitutes)
}

impl Recipe {
    pub fn new(chart: WantedChart, name: String, writer: Writer) -> Self {
        Self {
            chart,
            name,
            writer,
            namespace: None,
            destination: None,
            defaults: Vec::new(),
            values: Vec::new(),
            parameters: Vec::new(),
            options: Vec::new(),
            post_renderers: Vec::new(),
            is_confidential: false,
            warnings: Vec::new(),
        }
    }

    pub fn render(
        &self,
        release: &Deployed,
        side: &GitOpsSide,
        charts: &Charts,
        stand_in: StandIn,
        rendering: &mut Rendering,
    ) -> Result<(), Hindrance> {
        let scratch = Scratch::new()?;
        let chart = charts.copy(&self.chart, stand_in, &side.tree, &scratch, &mut rendering.warnings)?;
        let (mut objects, sources) = self.template(&chart, release, side, &scratch)?;
        for edits in &self.post_renderers {
            if !objects.is_empty() {
                objects =
                    overlay::transform(&objects, edits)?.into_iter().map(|value| Document::new(value, "")).collect();
            }
        }
        let namespace = self.destination.as_deref().or(self.namespace.as_deref());
        for mut object in objects {
            if object.namespace().is_none() || (self.namespace.is_none() && object.namespace() == Some(fallback(side)))
            {
                crate::k8s::path::Path::of("metadata.namespace").set(&mut object.value, namespace.into());
            }
            let mut writer = self.writer.clone();
            if is_application(&release.document) {
                writer = argo::writer(&release.document, &object.value, writer.link);
            } else if is_a_database(&object) && has_unset_variables(release, &object.value) {
                return Err(Hindrance::UnsetVariables);
            }
            flux::add_common_metadata(&mut object.value, release.spec());
            let mut object = Document::new(object.value, "").traced_to(sources.clone());
            object.writer = Some(writer.into());
            rendering.documents.push(object);
        }
        let own_name = self.chart.is_here().then(|| charts::about(&chart, &scratch)).transpose()?;
        rendering
            .charts
            .push(own_name.map_or_else(|| self.chart.name.clone(), |about| about["name"].text().to_owned()));
        rendering.warnings.extend(self.warnings.iter().cloned());
        rendering.warnings.extend(self.shared_files(side));
        Ok(())
    }

    /// The objects, and the documents that their values came from, weakest first.
    fn template(
        &self,
        chart: &Path,
        release: &Deployed,
        side: &GitOpsSide,
        scratch: &Scratch,
    ) -> Result<(Vec<Document>, Vec<Document>), Hindrance> {
        let mut helm = charts::helm(scratch);
        helm.arg("template").arg(format!("--namespace={}", self.namespace.as_deref().unwrap_or(fallback(side))));
        // A chart may make its cluster only where the CRD is served.
        helm.arg(format!("--api-versions={API_VERSION},{API_VERSION}/{KIND}")).args(&self.options);

        let read = |file: &Path| parse_value(&read_text(file).ok()?, &side.tree.name(file)).ok();
        let mut sources = vec![release.document.clone()];
        if let Ok(charts::ChartOrigin::Here(folder)) = &self.chart.origin {
            sources.extend(side.tree.confine(&folder.join("values.yaml")).and_then(|file| read(&file)));
        }
        for (index, source) in self.defaults.iter().chain(&self.values).enumerate() {
            let Some(bytes) = source.bytes(chart)? else { continue };
            // Helm's errors name the file.
            let name = source.file().and_then(|file| file.file_name()).unwrap_or("values.yaml".as_ref());
            helm.arg("--values").arg(scratch.write(Path::new("values").join(index.to_string()).join(name), bytes)?);
            sources.extend(match source {
                ValuesSource::Inline(_) => Some(release.document.clone()),
                ValuesSource::Given(document) => Some(document.clone()),
                ValuesSource::File(file) => read(file),
                ValuesSource::InChart { .. } => None,
            });
        }
        for (index, parameter) in self.parameters.iter().enumerate() {
            helm.arg(match parameter {
                Parameter::Typed(path, text) => format!("--set={path}={text}"),
                Parameter::Text(path, text) => format!("--set-string={path}={text}"),
                // Either would let it name a file of its own.
                Parameter::File(path, _) if path.contains(['=', ',']) => {
                    return Err(Hindrance::unusable("name of a value", path));
                }
                Parameter::File(path, source) => {
                    let file = scratch.write(format!("files/{index}"), source.bytes(chart)?.unwrap_or_default())?;
                    format!("--set-file={path}={}", file.to_string_lossy().replace('\\', "/"))
                }
            });
        }
        if !self.defaults.is_empty() {
            scratch.write(unpacked(chart)?.join("values.yaml"), "")?;
        }
        let is_confidential = self.is_confidential || release.route.iter().any(|hop| hop.substitutes);
        let output = program::output(helm.arg("--").arg(&self.name).arg(chart));
        let output = output.map_err(|cause| if is_confidential { redact(cause) } else { cause })?;
        let objects = decode(&output, "").and_then(|text| parse(&text, ""));
        Ok((
            objects.map_err(|error| Hindrance::Failed(format!("in what its chart renders: {}", error.cause)))?,
            sources,
        ))
    }

    fn shared_files(&self, side: &GitOpsSide) -> Vec<String> {
        let values = self.defaults.iter().chain(&self.values);
        let files = values.filter_map(ValuesSource::file);
        let chart = if let Ok(charts::ChartOrigin::Here(chart)) = &self.chart.origin { Some(chart) } else { None };
        let shared = files.chain(chart).filter(|file| side.tree.is_shared(file));
        shared.map(|file| format!("both sides read {}, so a change there is not seen", side.tree.name(file))).collect()
    }
}

/// For a release whose namespace nothing tells.
fn fallback(side: &GitOpsSide) -> &str {
    side.namespace.as_deref().unwrap_or("default")
}

fn unpacked(chart: &Path) -> Result<&Path, Hindrance> {
    if chart.is_dir() {
        Ok(chart)
    } else {
        Err(Hindrance::NotRendered("an archive whose values files are chosen by name"))
    }
}

impl ValuesSource {
    pub fn file(&self) -> Option<&PathBuf> {
        if let Self::File(file) = self { Some(file) } else { None }
    }

    fn bytes(&self, chart: &Path) -> Result<Option<Vec<u8>>, Hindrance> {
        Ok(Some(match self {
            Self::Inline(value) | Self::Given(Document { value, .. }) => as_yaml(value).into_bytes(),
            Self::File(file) => tree::bytes(file)?,
            Self::InChart { path, is_optional } => {
                match unpacked(chart)?.join(path.trim_start_matches('/')).canonicalize() {
                    Ok(file) if file.starts_with(chart.canonicalize()?) => tree::bytes(&file)?,
                    _ if path.contains("..") || path.contains('*') => return Err(Hindrance::NoFile(path.clone())),
                    _ if *is_optional => return Ok(None),
                    _ => return Err(Hindrance::Failed(format!("its chart has no file {path}"))),
                }
            }
        }))
    }
}

/// The values in a text of an object, with the lines that they have in its file, or in the file that it was made of.
pub(super) fn embedded_values(holder: &Document, pointer: &str, side: &GitOpsSide) -> Result<Document, Hindrance> {
    let text = holder.value.pointer(pointer).unwrap_or(&Value::Null).text();
    let at = holder.locate(pointer);
    let values = parse_value(text, &at.file).ok().filter(|values| values.value.is_object() || values.value.is_null());
    let values = values.ok_or_else(|| Hindrance::BadValues(format!("the {} {}", holder.kind(), holder.name())))?;
    let file = side.tree.file_of(holder);
    let as_written = match file {
        Some(file) if kustomization::is_named(&file) => {
            let overlay = Overlay::gather(file.parent().unwrap_or(&file), &Value::Null, Vec::new, &side.tree);
            let part = overlay.parts.iter().find(|part| read_text(part).is_ok_and(|own| own == text));
            part.and_then(|part| parse_value(text, &side.tree.name(part)).ok())
        }
        Some(file) => {
            let whole = read_text(&file).unwrap_or_default();
            let is_a_block = whole.lines().nth(at.line.wrapping_sub(1)).is_some_and(|line| line.contains(": |"));
            is_a_block.then(|| parse_value(&("\n".repeat(at.line) + text), &at.file).ok()).flatten()
        }
        None => None,
    };
    Ok(as_written.unwrap_or_else(|| Document::from_node(Located::leaf(values.value, at.line), at.file)))
}

/// Helm's errors quote values. Only the place in a template and its usual phrases are kept.
fn redact(mut cause: Cause) -> Cause {
    const PHRASES: [&str; 9] = [
        "values don't meet the specifications of the schema",
        "execution error",
        "nil pointer evaluating",
        "wrong type for value",
        "YAML parse error",
        "parse error",
        "failed parsing --set",
        "chart requires kubeVersion",
        "missing in charts/ directory",
    ];
    if let Cause::ProgramFailed { message, .. } = &mut cause {
        let place = message.split([' ', '(', ')']).find(|word| word.contains("/templates/"));
        let phrase = PHRASES.into_iter().find(|phrase| message.contains(phrase));
        let known: String =
            place.into_iter().chain(phrase).map(|part| format!("{}: ", part.trim_end_matches(':'))).collect();
        *message = format!("{known}the rest of its message may quote a ConfigMap, and is left out");
    }
    cause
}
