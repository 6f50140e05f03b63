//! Markdown, annotations, SARIF, and the schema of the JSON.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::common::{items, text};
use crate::project::{Project, cluster, redeployed};
use crate::support::{edited, rack, read_json};

fn losing_quorum() -> Project {
    let project = Project::new();
    project.write("my db/a,b.yaml", include_str!("../../testdata/founding/desired.yaml"));
    project.write("old.yaml", include_str!("../../testdata/founding/current.yaml"));
    project
}

const FROM_A_FOLDER: &str = "plan -f a,b.yaml --current ../old.yaml -o";

#[test]
fn annotations_point_at_the_line_from_the_root_of_the_repository() {
    let run = losing_quorum().run_in("my db", &format!("{FROM_A_FOLDER} github")).exits(3);
    run.says("::warning file=my db/a%2Cb.yaml,line=10,title=redundant-rollout::scylla/orders: The operator restarts")
        .says("::error file=my db/a%2Cb.yaml,line=10,title=quorum-loss::");
}

#[test]
fn a_file_that_cannot_be_read_is_annotated() {
    let project = Project::changing(&[], &[]);
    project
        .write("new.yaml", "a: 1\na: 2")
        .plan("-o github")
        .exits(1)
        .says("::error file=new.yaml,line=2,title=no-plan::");
}

#[test]
fn one_run_writes_several_reports() {
    let project = Project::changing(&[cluster("a/x", 2)], &[redeployed(&cluster("a/x", 2))]);
    project.plan("--report markdown=plan.md --report sarif=plan.sarif").exits(3).says("UNSAFE");
    for (format, file) in [("markdown", "plan.md"), ("sarif", "plan.sarif")] {
        assert_eq!(std::fs::read_to_string(project.path(file)).unwrap(), project.plan(&format!("-o {format}")).stdout);
    }
    project.plan("--report plan.md").exits(1).says("then `=` and a file");
}

#[test]
fn a_gate_that_refuses_without_a_finding_is_an_annotation_too() {
    let project = Project::changing(&[cluster("a/x", 3)], &[redeployed(&cluster("a/x", 3))]);
    project.plan("-o github --fail-on restart").exits(3).says("::error file=new.yaml,line=1,title=verdict::");
}

#[test]
fn sarif_has_a_rule_and_a_place_for_each_result() {
    let run = losing_quorum().run_in("my db", &format!("{FROM_A_FOLDER} sarif --allow quorum-loss")).exits(0);
    let log: Value = serde_json::from_str(&run.stdout).unwrap();
    let (rules, results) = (items(&log["runs"][0]["tool"]["driver"]["rules"]), items(&log["runs"][0]["results"]));
    assert!(results.iter().all(|result| rules.iter().any(|rule| rule["id"] == result["ruleId"])));
    let result = |id| results.iter().find(|result| result["ruleId"] == id).unwrap();
    let place = json!({"artifactLocation": {"uri": "my%20db/a%2Cb.yaml"}, "region": {"startLine": 10}});
    assert_eq!(result("redundant-rollout")["locations"][0]["physicalLocation"], place);
    assert_eq!(result("quorum-loss")["suppressions"][0]["kind"], "external");
}

#[test]
fn markdown_starts_with_the_verdict_and_fits_in_a_comment() {
    let run = losing_quorum().run_in("my db", &format!("{FROM_A_FOLDER} markdown")).exits(3);
    assert!(run.stdout.starts_with("### 🔴 UNSAFE: ScyllaCluster `scylla/orders`"), "{}", run.stdout);
    assert!(run.stdout.find("quorum-loss") < run.stdout.find("<details>"));

    let current: Vec<_> = (0..=400).map(|n| cluster(&format!("a/c{n}"), if n == 400 { 2 } else { 3 })).collect();
    let run =
        Project::changing(&current, &current.iter().map(redeployed).collect::<Vec<_>>()).plan("-o markdown --details");
    assert!(run.stdout.len() < 65_536 && run.stdout.lines().nth(4).unwrap().contains("a/c400"));
    run.says("quorum-loss").says("left out");
}

#[test]
fn text_from_a_manifest_stays_text() {
    const TEXT: &str =
        "\n::error::x\r\u{1b}[2J <img src=x> [l](x) ![i](x) *e* | ``` </details> %0A @team https://example.invalid";
    let desired = edited(&cluster("a/x", 3), |cluster| {
        cluster["spec"]["forceRedeploymentReason"] = json!(TEXT);
        cluster["spec"][TEXT] = json!(1);
        cluster["spec"][TEXT.replace("```", "`a`")] = json!(1);
        rack(cluster, 0)["name"] = json!(TEXT);
    });
    let desired =
        edited(&desired, |cluster| cluster["metadata"]["annotations"] = json!({"a": "b\n::error::x\n##[error]x"}));
    let secret =
        json!({"apiVersion": "v1", "kind": "Secret", "metadata": {"name": "s"}, "stringData": {"k": "hunter2"}});
    let project = Project::changing(&[cluster("a/x", 3)], &[desired, secret]);
    let output = |format| project.plan(&format!("--diff -o {format}")).exits(3).stdout;
    for report in ["table", "json", "markdown", "github", "sarif"].map(output) {
        assert!(
            report.contains("img src") && !report.contains(['\u{1b}', '\r']) && !report.contains("hunter2"),
            "{report}"
        );
    }

    assert!(output("table").lines().all(|line| !line.trim_start().starts_with("::") && !line.contains("##[")));
    let github = output("github");
    assert!(github.lines().rev().skip(1).all(|line| line.contains(" file=new.yaml,")) && github.contains("%250A"));
    let sarif: Value = serde_json::from_str(&output("sarif")).unwrap();
    assert!(items(&sarif["runs"][0]["results"]).iter().all(|result| !text(&result["message"]["text"]).contains("[l]")));

    let (markdown, mut is_in_a_block) = (output("markdown"), false);
    for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_in_a_block = true,
            Event::End(_) => is_in_a_block = false,
            Event::Start(Tag::Link { .. } | Tag::Image { .. } | Tag::Emphasis) => panic!("markup in {markdown}"),
            Event::InlineHtml(html) => assert!(["<code>", "</code>"].contains(&&*html), "{html}"),
            Event::Html(html) => assert!(!html.contains("img"), "{html}"),
            Event::Text(words) if !is_in_a_block => {
                assert!(!words.contains("@team") && !words.contains("://"), "{words}")
            }
            _ => {}
        }
    }
}

#[test]
fn real_plans_conform_to_the_schema_which_allows_added_keys() {
    let (mut compiler, mut schemas) = (boon::Compiler::new(), boon::Schemas::new());
    compiler.add_resource("urn:test:plan", read_json("schema/plan.schema.json")).unwrap();
    let schema = compiler.compile("urn:test:plan", &mut schemas).unwrap();
    let pairs = [
        (cluster("a/outage", 2), redeployed(&cluster("a/outage", 2))),
        (cluster("a/shrinks", 4), redeployed(&cluster("a/shrinks", 3))),
        (cluster("a/removed", 1), cluster("a/created", 1)),
        (cluster("a/rejected", 3), edited(&cluster("a/rejected", 3), |c| c["spec"]["cpuSet"] = json!(true))),
        (cluster("a/stuck", 3), edited(&cluster("a/stuck", 3), |c| c["spec"]["version"] = json!("latest"))),
    ];
    let (current, desired): (Vec<_>, Vec<_>) = pairs.into_iter().unzip();
    let project = Project::changing(&current, &desired);
    project.write(".kubectl-scylla.yaml", "version: 1\nallow: [{id: quorum-loss, reason: why}]");
    for flags in
        ["--emit-stages out", "--route safe --rf dc=3,other=2", "--to-operator-version 1.21 --operator-version 1.20"]
    {
        let mut output: Value =
            serde_json::from_str(&project.plan(&format!("--prune -o json {flags}")).stdout).unwrap();
        assert_eq!(items(&output["plans"]).len(), 6);
        output["plans"][0]["added"] = json!(1);
        schemas.validate(&output, schema).unwrap_or_else(|error| panic!("{error:#}"));
        output["plans"][0]["direct"]["outcome"] = json!("fine");
        assert!(schemas.validate(&output, schema).is_err());
    }
}
