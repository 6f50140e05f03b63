use super::*;
use crate::scylladb::keyspace::Factor;

const SHOP: &str = "CREATE KEYSPACE shop WITH replication = {'class': 'NetworkTopologyStrategy', 'eu': '3'}";

fn only(text: &str) -> Keyspace {
    let [keyspace] = keyspaces_in(text, "s.cql", &[]).unwrap().try_into().unwrap();
    keyspace
}

fn error(text: &str) -> String {
    keyspaces_in(text, "s.cql", &[]).unwrap_err().to_string()
}

fn counts<const N: usize>(factors: [(&str, u32); N]) -> Replication {
    let factors = factors.map(|(name, count)| (name.into(), Factor::Count(count)));
    Replication::PerDatacenter(factors.into())
}

#[test]
fn passes_over_everything_but_keyspaces() {
    let keyspace = only(&format!(
        "Warning: cqlsh can't find its config\n\
         /* CREATE KEYSPACE a */ -- CREATE KEYSPACE b\n\
         CREATE KEYSPACE system WITH replication = {{'class': 'LocalStrategy'}};\n\
         {SHOP} AND durable_writes = true;\n\
         CREATE TABLE shop.t (k int PRIMARY KEY) WITH comment = 'it''s; DROP KEYSPACE shop;';\n\
         CREATE FUNCTION shop.f() LANGUAGE lua AS $$ ' DROP KEYSPACE shop; $$;\n\
         GRANT ALTER ON KEYSPACE shop TO bob;"
    ));
    assert_eq!(keyspace.name, "shop");
    assert_eq!(keyspace.replication, counts([("eu", 3)]));
    assert_eq!([keyspace.distribution, only(SHOP).distribution], [Distribution::Unprinted, Distribution::Unknown]);
}

#[test]
fn reads_a_cqlsh_table() {
    let table = format!(
        " keyspace_name | type     | name | create_statement\n\
         ---------------+----------+------+-----------------\n\
                   shop | keyspace | shop | \x1b[0;1;33m{SHOP};\x1b[0m\n\n(1 rows)\n"
    );
    assert_eq!(only(&table), only(SHOP));
}

#[test]
fn later_statements_change_earlier_ones() {
    let alter = "ALTER KEYSPACE Shop WITH replication = {'class': 'NetworkTopologyStrategy'";
    let altered = only(&format!("{SHOP} AND tablets = {{'initial': 8}}; {alter}, 'eu': 3, 'us': 1}};"));
    assert_eq!(altered.replication, counts([("eu", 3), ("us", 1)]));
    assert_eq!(altered.distribution, Distribution::Tablets);

    let again = SHOP.replace("shop", "IF NOT EXISTS shop").replace('3', "1");
    assert_eq!(only(&format!("{SHOP}; {again};")), only(SHOP));
    let recreated = only(&format!("{SHOP}; DROP KEYSPACE IF EXISTS shop; {again};"));
    assert_eq!(recreated.replication, counts([("eu", 1)]));
    assert!(error(&format!("{SHOP}; {alter}, 'replication_factor': 5}};")).contains("does not name"));
}

#[test]
fn a_default_factor_applies_to_the_datacenters_not_named() {
    let text = SHOP.replace('}', ", 'replication_factor': 2}");
    let read = keyspaces_in(&text, "s.cql", &["eu", "us"]).unwrap();
    assert_eq!(read[0].replication, counts([("eu", 3), ("us", 2)]));
    assert!(error(&text).contains("name each one"));
}

#[test]
fn refuses_what_it_does_not_understand() {
    assert!(error("CREATE TABLE a.b (k int PRIMARY KEY);").starts_with("s.cql: no replicated"));
    for (from, to, cause) in [
        ("'3'", "'three'", "whole number"),
        ("'3'", "'3/1'", "whole number"),
        ("'3'", "['a', 'a']", "different racks"),
        ("'3'", "-1", "expected a string"),
        ("'3'", "'3", "never closed"),
        ("'3'", "3, 'eu': 2", "given twice"),
        (", 'eu': '3'", "", "does not state"),
        ("NetworkTopology", "Simple", "nothing else"),
        ("NetworkTopology", "Other", "'class' must be"),
        ("}", "} AND tablets = {'enabled': 'maybe'}", "`tablets` takes"),
        ("}", "} AND tablets = true", "must be a map"),
        ("}", "} tablets", "expected AND"),
    ] {
        let error = error(&format!("\n{};", SHOP.replace(from, to)));
        assert!(error.starts_with("s.cql:2: ") && error.contains(cause), "{to}: {error}");
    }
}

/// A keyspace, and one of the many ways to write it.
fn generate(rng: &mut fastrand::Rng, index: usize) -> (Keyspace, String) {
    let count = rng.u32(0..6);
    let written = if rng.bool() { format!("'{count}'") } else { count.to_string() };
    let (replication, class, factors) = match rng.u8(..4) {
        0 => (Replication::Simple(count), "Simple", format!("'replication_factor' : {written}")),
        1 => (Replication::EveryDatacenter(count), "NetworkTopology", format!("'replication_factor' : {written}")),
        2 => (counts([("o'hare", count), ("é", 1)]), "NetworkTopology", format!("'o''hare' : {written} , 'é' : 1")),
        _ => {
            let racks = [("us".into(), Factor::Racks(vec!["a".into(), "b".into()]))];
            (Replication::PerDatacenter(racks.into()), "NetworkTopology", "'us' : [ 'a' , 'b' ]".into())
        }
    };
    let mut pick = |choices: [&'static str; 2]| rng.choice(choices).unwrap();
    let create = pick(["CREATE KEYSPACE", "create keyspace if not exists"]);
    let quote = pick(["", "\""]);
    let package = pick(["", "org.apache.cassandra.locator."]);
    let tablets = pick(["false", "'true'"]);
    let text = format!(
        "{create} {quote}K{index}{quote} With REPLICATION = {{ {factors} , \
         'class' : '{package}{class}Strategy' }} and tablets = {{ 'enabled' : {tablets} }} ;"
    );
    let blanks = [" ", "\r\n\t", " /* ; ' */ ", " -- '\n", " // \"\n"];
    let text = text.split(' ').flat_map(|word| [word, rng.choice(blanks).unwrap()]).collect();
    let keyspace = Keyspace {
        origin: KeyspaceOrigin::Script,
        has_views: false,
        name: format!("{}{index}", if quote.is_empty() { 'k' } else { 'K' }),
        replication,
        distribution: if tablets == "false" { Distribution::Vnodes } else { Distribution::Tablets },
    };
    (keyspace, text)
}

#[test]
fn generated_schemas_parse_back_and_damage_is_located() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..500 {
        let (mut expected, text): (Vec<_>, String) =
            (0..rng.usize(1..4)).map(|index| generate(&mut rng, index)).unzip();
        expected.sort_by(|a, b| a.name.cmp(&b.name));
        assert_eq!(keyspaces_in(&text, "s.cql", &[]).unwrap(), expected, "{text}");

        let mut damaged: Vec<_> = text.chars().collect();
        let at = rng.usize(..damaged.len());
        damaged[at] = rng.choice(['\'', '"', '$', '{', ']', ';', '*', 'é', '\x1b']).unwrap();
        match keyspaces_in(&String::from_iter(damaged), "s.cql", &[]) {
            Ok(read) => assert!(read.len() <= expected.len()),
            Err(error) => assert!(error.location.line <= text.split('\n').count()),
        }
    }
}
