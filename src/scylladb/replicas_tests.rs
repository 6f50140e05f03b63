//! The closed forms in [`crate::scylladb::replicas`], against an enumeration of every replica set.

use clap::ValueEnum;
use fastrand::Rng;

use super::database::{Database, Weight};
use super::keyspace::{Distribution, Factor, Keyspace, Replication};
use super::replicas::{Consistency, Datacenter, RackCount, margin};

#[derive(Clone, Copy)]
struct PlacedNode<'a> {
    datacenter: &'a str,
    rack: &'a str,
    up: bool,
}

fn nodes(datacenter: &Datacenter) -> Vec<PlacedNode<'_>> {
    let node_refs = datacenter.racks.iter().flat_map(|rack| (0..rack.nodes).map(move |index| (rack, index)));
    node_refs
        .map(|(rack, index)| PlacedNode { datacenter: &datacenter.name, rack: &rack.name, up: index >= rack.down })
        .collect()
}

fn subsets<'a>(nodes: &[PlacedNode<'a>], size: usize) -> Vec<Vec<PlacedNode<'a>>> {
    let masks = (0u32..1 << nodes.len()).filter(|mask| mask.count_ones() as usize == size.min(nodes.len()));
    masks.map(|mask| (0..nodes.len()).filter(|bit| mask >> bit & 1 == 1).map(|bit| nodes[bit]).collect()).collect()
}

fn racks<'a>(nodes: &[PlacedNode<'a>]) -> std::collections::BTreeSet<&'a str> {
    nodes.iter().map(|node| node.rack).collect()
}

/// NetworkTopologyStrategy spreads over as many racks as it can.
fn sets_in<'a>(datacenter: &'a Datacenter, factor: &Factor) -> Vec<Vec<PlacedNode<'a>>> {
    let mut candidates = nodes(datacenter);
    let mut size = factor.replicas() as usize;
    if let Factor::Racks(listed) = factor {
        candidates.retain(|node| listed.iter().any(|rack| rack == node.rack));
        size = racks(&candidates).len();
    }
    let spread = size.min(racks(&candidates).len());
    subsets(&candidates, size).into_iter().filter(|set| racks(set).len() == spread).collect()
}

fn replica_sets<'a>(replication: &Replication, datacenters: &'a [Datacenter]) -> Vec<Vec<PlacedNode<'a>>> {
    if let Replication::Simple(factor) = replication {
        return subsets(&datacenters.iter().flat_map(nodes).collect::<Vec<_>>(), *factor as usize);
    }
    datacenters.iter().fold(vec![Vec::new()], |sets, datacenter| {
        let own = sets_in(datacenter, &replication.factor_in(&datacenter.name));
        sets.iter().flat_map(|set| own.iter().map(move |more| [&set[..], more].concat())).collect()
    })
}

/// How many more of one range's replicas may fail, for a client of the first datacenter.
fn spare(set: &[PlacedNode], replication: &Replication, level: Consistency, datacenters: &[Datacenter]) -> i64 {
    let quorum = |of: i64| of / 2 + 1;
    let count = |test: &dyn Fn(&PlacedNode) -> bool| set.iter().filter(|node| test(node)).count() as i64;
    let live_in = |name: &str| count(&|node| node.up && node.datacenter == name);
    let factor = |name: &str| i64::from(replication.factor_in(name).replicas());
    let local = datacenters[0].name.as_str();
    let live = count(&|node| node.up);
    let names = || datacenters.iter().map(|datacenter| datacenter.name.as_str());
    let is_simple = matches!(replication, Replication::Simple(_));
    let total = if is_simple { factor(local) } else { names().map(factor).sum() };
    match level {
        Consistency::Any => live,
        Consistency::One => live - 1,
        Consistency::Two => live - 2,
        Consistency::Three => live - 3,
        Consistency::All => live - total,
        Consistency::LocalOne => live_in(local) - 1,
        Consistency::LocalQuorum => live_in(local) - quorum(factor(local)),
        Consistency::EachQuorum if !is_simple => {
            names().filter(|name| factor(name) > 0).map(|name| live_in(name) - quorum(factor(name))).min().unwrap()
        }
        Consistency::Quorum | Consistency::EachQuorum => live - quorum(total),
        Consistency::Serial => live - quorum(set.len() as i64),
        Consistency::LocalSerial => live_in(local) - quorum(count(&|node| node.datacenter == local)),
    }
}

fn any_datacenters(rng: &mut Rng) -> Vec<Datacenter> {
    let count = rng.u32(1..=3);
    let datacenter = |index| {
        let (racks, most_nodes) = [(4, 3), (3, 2), (2, 2)][count as usize - 1];
        let racks = (0..rng.u32(1..=racks)).map(|rack| {
            let nodes = rng.u32(0..=most_nodes);
            RackCount { name: format!("r{rack}"), nodes, down: if rng.bool() { 0 } else { rng.u32(0..=nodes) } }
        });
        Datacenter { name: format!("dc{index}"), racks: racks.collect(), roaming: 0 }
    };
    (0..count).map(datacenter).collect()
}

fn any_replication(rng: &mut Rng, datacenters: &[Datacenter]) -> Replication {
    match rng.u32(0..4) {
        0 => Replication::Simple(rng.u32(1..=5)),
        1 => Replication::EveryDatacenter(rng.u32(1..=5)),
        _ => {
            let factor = |datacenter: &Datacenter| {
                let listed = datacenter.racks.iter().filter(|_| rng.bool()).map(|rack| rack.name.clone()).collect();
                let factor = if rng.u32(0..4) == 0 { Factor::Racks(listed) } else { Factor::Count(rng.u32(0..=5)) };
                (datacenter.name.clone(), factor)
            };
            Replication::PerDatacenter(datacenters.iter().map(factor).collect())
        }
    }
}

#[test]
fn the_margin_is_that_of_the_worst_replica_set() {
    let mut verdicts = [0, 0];
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let datacenters = any_datacenters(&mut rng);
        let replication = any_replication(&mut rng, &datacenters);
        let sets = replica_sets(&replication, &datacenters);
        for &level in Consistency::value_variants() {
            let Some(margin) = margin(&replication, level, &datacenters[0], &datacenters[1..]) else {
                assert_eq!(replication.factor_in("dc0").replicas(), 0, "seed {seed}");
                continue;
            };
            let worst = sets.iter().map(|set| spare(set, &replication, level, &datacenters)).min().unwrap();
            // What LOCAL_SERIAL needs varies by range, so where several fail, the one shown need not fail by most.
            let floor = if level == Consistency::LocalSerial { -1 } else { i64::MIN };
            assert_eq!(
                margin.spare().max(floor),
                worst.max(floor),
                "seed {seed}: {level} on {replication:?} in {datacenters:?}"
            );
            verdicts[usize::from(margin.holds())] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 5000), "{verdicts:?}");
}

#[test]
fn a_node_down_in_an_unknown_rack_is_never_better_than_in_a_known_one() {
    for seed in 0..1000 {
        let mut rng = Rng::with_seed(seed);
        let datacenters = any_datacenters(&mut rng);
        let replication = any_replication(&mut rng, &datacenters);
        let local = &datacenters[0];
        let peers = &datacenters[1..];
        for rack in (0..local.racks.len()).filter(|&rack| local.racks[rack].down < local.racks[rack].nodes) {
            let roaming = Datacenter { roaming: 1, ..local.clone() };
            let mut placed = local.clone();
            placed.racks[rack].down += 1;
            for &level in Consistency::value_variants() {
                let spare = |local| margin(&replication, level, local, peers).map(|margin| margin.spare());
                assert!(spare(&roaming) <= spare(&placed), "seed {seed}");
            }
        }
    }
}

#[test]
fn only_the_keyspaces_that_scylladb_makes_are_internal() {
    let weight = |name: &str| {
        let keyspace = Keyspace::counted(name, Replication::Simple(2), Distribution::Vnodes);
        Database::new(&[keyspace], |_| &[Consistency::LocalQuorum], Vec::new()).requirements[0].weight
    };
    assert_eq!(["system_traces", "system_distributed"].map(weight), [Weight::Internal; 2]);
    assert_eq!(["system_auth", "system_events", "shop"].map(weight), [Weight::Essential; 3]);
}
