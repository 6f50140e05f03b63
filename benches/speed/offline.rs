//! Plans from files.

use crate::inputs::Change;
use crate::measure::{Targets, side_by_side};

pub const THREE_RACKS: [(&str, u32); 3] = [("a", 3), ("b", 3), ("c", 3)];

pub fn run(targets: &mut Targets) {
    // First, while this process is small: on Linux a child's peak memory starts from its parent's.
    let one = Change::new(1, &THREE_RACKS, 1);
    let [cost] = side_by_side(51, [one.plan("table")]);
    targets.time("One cluster", cost, 10.0);
    targets.at_most("One cluster, peak MB", cost.peak_mb, 20.0, format!("{:.1}", cost.peak_mb));

    let fleet = |clusters| Change::new(clusters, &THREE_RACKS, 1);
    let giant = |nodes: u32| Change::new(1, &["a", "b", "c", "d", "e"].map(|rack| (rack, nodes / 5)), nodes / 10);
    let cases = [("1,000 clusters", fleet(1000), fleet(100)), ("1,000 nodes, 100 keyspaces", giant(1000), giant(100))];
    for (name, whole, tenth) in cases {
        for format in ["table", "json"] {
            let costs = side_by_side(7, [whole.plan(format), tenth.plan(format)]);
            targets.time(&format!("{name}, {format}"), costs[0], 1000.0);
            targets.ratio(&format!("{name}, {format} / a tenth of that"), costs, 12.0);
        }
    }

    let largest = [
        ("new seeds", Change::seeds_of_200_racks()),
        ("more memory", Change::of_200_racks(50, |rack| rack["resources"]["limits"]["memory"] = "16Gi".into())),
        ("grown from racks of 1", Change::of_200_racks(1, |rack| rack["members"] = 50.into())),
    ];
    for (name, change) in largest {
        let [cost] = side_by_side(3, [change.plan("json")]);
        targets.time(&format!("200 racks of 50, {name}"), cost, 2000.0);
    }
    let most = fleet(10_000);
    for (format, cost) in ["table", "json"].into_iter().zip(side_by_side(1, [most.plan("table"), most.plan("json")])) {
        let mib = cost.peak_mb * 1e6 / f64::from(1 << 20);
        targets.at_most(
            &format!("10,000 clusters, {format}, peak MiB"),
            mib,
            1024.0,
            format!("{mib:.0} in {:.0} ms", cost.wall_ms),
        );
    }

    // The checks of hosts, volumes and selectors see only an export. Quadratic work would take 100 times as long.
    let (whole, tenth) = (Change::exported(1000), Change::exported(100));
    assert_eq!([whole.restarts(), tenth.restarts()], [1000, 100]);
    let costs = side_by_side(7, [whole.plan("json"), tenth.plan("json")]);
    targets.ratio("An export of 1,000 nodes / a tenth of that", costs, 40.0);
}
